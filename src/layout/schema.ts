/** A scalar or vector type. */
export interface Primitive<Value> {
  readonly kind: 'primitive';
  readonly name: string;
  readonly scalar: 'f32' | 'u32';
  readonly components: number;
  /** Never set. It carries the TypeScript type of the value. */
  readonly value?: Value;
}

export interface ArraySchema<Element extends Schema = Schema> {
  readonly kind: 'array';
  readonly element: Element;
  readonly count: number;
}

export interface StructSchema<Fields extends Record<string, Schema> = Record<string, Schema>> {
  readonly kind: 'struct';
  readonly name: string;
  readonly fields: Fields;
}

export type Schema = Primitive<unknown> | ArraySchema | StructSchema;

export type ValueOf<S> =
  S extends Primitive<infer Value>
    ? Value
    : S extends ArraySchema<infer Element>
      ? readonly ValueOf<Element>[]
      : S extends StructSchema<infer Fields>
        ? { readonly [Name in keyof Fields]: ValueOf<Fields[Name]> }
        : never;

export const f32: Primitive<number> = { kind: 'primitive', name: 'f32', scalar: 'f32', components: 1 };
export const u32: Primitive<number> = { kind: 'primitive', name: 'u32', scalar: 'u32', components: 1 };
export const vec4f: Primitive<ArrayLike<number>> = {
  kind: 'primitive',
  name: 'vec4f',
  scalar: 'f32',
  components: 4,
};

export function array<Element extends Schema>(element: Element, count: number): ArraySchema<Element> {
  return { kind: 'array', element, count };
}

export function struct<Fields extends Record<string, Schema>>(
  name: string,
  fields: Fields,
): StructSchema<Fields> {
  return { kind: 'struct', name, fields };
}
