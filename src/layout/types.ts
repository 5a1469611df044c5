// The one description of WGSL's types: for layouts, for bulk data, and for the values of functions.

/** The name of a WGSL scalar type. */
export type Scalar = 'f32' | 'f16' | 'i32' | 'u32' | 'bool';

/** A scalar, atomic, vector or matrix type. Only a function's values may be of `bool`; no buffer holds one. */
export interface Primitive<Read = unknown> {
  /** An atomic counts as a scalar. */
  readonly kind: 'scalar' | 'vector' | 'matrix';
  /** The type as WGSL spells it, such as `vec3f`. */
  readonly name: string;
  /** The type of each component. */
  readonly scalar: Scalar;
  /** The columns of a matrix, and 1 for any other type. */
  readonly columns: number;
  /** The components of a vector, or of each column of a matrix. It is 1 for a scalar. */
  readonly rows: number;
  /** Whether a writer's `origin` is subtracted from it. */
  readonly world?: boolean;
  /** Never set. It carries the TypeScript type of the value. */
  readonly value?: Read;
}

/** A WGSL array type, as `array` makes it. */
export interface ArraySchema<Element extends Schema = Schema> {
  /** Tells it from the other kinds of schema. */
  readonly kind: 'array';
  /** The type of each element. */
  readonly element: Element;
  /** The number of elements, or 0 for a runtime-sized array, whose length is that of the buffer. */
  readonly count: number;
  /** How many levels of arrays and structs it has, counting itself. */
  readonly depth: number;
}

/** A struct's field with WGSL's `@size` or `@align`, as `sized` and `aligned` make it. */
export interface Attributed<Type extends Schema = Schema> {
  /** Tells it from a schema. */
  readonly kind: 'attributed';
  /** The field's own type. */
  readonly type: Type;
  /** The bytes that the field takes up, if they are set. */
  readonly size?: number;
  /** The field's alignment in bytes, if it is set. */
  readonly align?: number;
}

/** The fields of a struct, by name and in order. */
export type Fields = Readonly<Record<string, Schema | Attributed>>;

/** A WGSL struct type, as `struct` makes it or `structFromWgsl` reads it. */
export interface StructSchema<F extends Fields = Fields> {
  /** Tells it from the other kinds of schema. */
  readonly kind: 'struct';
  /** The struct's name in WGSL. */
  readonly name: string;
  /** The type of each field, by name and in order. */
  readonly fields: F;
  /** Whether its last field is a runtime-sized array. */
  readonly runtimeSized: boolean;
  /** How many levels of arrays and structs it has, counting itself. */
  readonly depth: number;
}

/** The description of a WGSL type, from which its layout in a uniform or storage buffer follows. */
export type Schema = Primitive | ArraySchema | StructSchema;

/** A struct's field or a function's parameter. */
export interface Field {
  readonly name: string;
  readonly type: Schema;
}

export interface Signature {
  readonly name: string;
  readonly parameters: readonly Field[];
  readonly result: Schema;
}

const primitives = /* @__PURE__ */ new Map<string, Primitive>();

/** A scalar, a vector of `rows` of them, or a matrix. The same type is always the same object. */
export function primitiveOf<Read>(scalar: Scalar, rows = 1, columns = 1): Primitive<Read> {
  const kind = columns > 1 ? 'matrix' : rows > 1 ? 'vector' : 'scalar';
  const suffix = scalar === 'bool' ? '<bool>' : scalar === 'f16' ? 'h' : scalar[0];
  const name = rows > 1 ? (columns > 1 ? `mat${columns}x` : 'vec') + rows + suffix : scalar;
  if (!primitives.has(name)) primitives.set(name, Object.freeze({ kind, name, scalar, columns, rows }));
  return primitives.get(name) as Primitive<Read>;
}

export function atomicOf(scalar: 'i32' | 'u32'): Primitive<number> {
  return Object.freeze({ ...primitiveOf<number>(scalar), name: `atomic<${scalar}>` });
}

/** The type as WGSL spells it. */
export function typeName(schema: Schema): string {
  if (schema.kind !== 'array') return schema.name;
  return `array<${typeName(schema.element)}${schema.count ? `, ${schema.count}` : ''}>`;
}

/** What JavaScript must give for a scalar, as an error message says it. */
export function describeScalar(scalar: Scalar | undefined): string {
  if (scalar === 'u32') return 'an integer from 0 to 2^32 − 1';
  if (scalar === 'i32') return 'an integer from −2^31 to 2^31 − 1';
  return scalar === 'bool' ? 'a boolean' : 'a number';
}

export function typeOfField(field: Schema | Attributed): Schema {
  return field.kind === 'attributed' ? field.type : field;
}

const fieldLists = /* @__PURE__ */ new WeakMap<StructSchema, readonly Field[]>();

/** A struct's fields in order, without their attributes. */
export function fieldsOf(struct: StructSchema): readonly Field[] {
  let list = fieldLists.get(struct);
  if (!list) {
    list = Object.entries(struct.fields).map(([name, field]) => ({ name, type: typeOfField(field) }));
    fieldLists.set(struct, list);
  }
  return list;
}
