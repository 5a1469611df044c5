// The one description of WGSL's types: for layouts, for bulk data, and for the values of functions.

export type Scalar = 'f32' | 'f16' | 'i32' | 'u32' | 'bool';

/** A scalar, atomic, vector or matrix type. Only a function's values may be of `bool`; no buffer holds one. */
export interface Primitive<Read = unknown> {
  readonly kind: 'scalar' | 'vector' | 'matrix';
  readonly name: string;
  readonly scalar: Scalar;
  readonly columns: number;
  readonly rows: number;
  /** Whether a writer's `origin` is subtracted from it. */
  readonly world?: boolean;
  /** Never set. It carries the TypeScript type of the value. */
  readonly value?: Read;
}

export interface ArraySchema<Element extends Schema = Schema> {
  readonly kind: 'array';
  readonly element: Element;
  /** 0 when the length is that of the buffer. */
  readonly count: number;
  readonly depth: number;
}

/** A field with WGSL's `@size` or `@align`. */
export interface Attributed<Type extends Schema = Schema> {
  readonly kind: 'attributed';
  readonly type: Type;
  readonly size?: number;
  readonly align?: number;
}

export type Fields = Readonly<Record<string, Schema | Attributed>>;

export interface StructSchema<F extends Fields = Fields> {
  readonly kind: 'struct';
  readonly name: string;
  readonly fields: F;
  /** Whether its last field is a runtime-sized array. */
  readonly runtimeSized: boolean;
  readonly depth: number;
}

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
