/** A scalar as bulk data holds it: one 32-bit word, with a bool as 0 or 1. */
export type ScalarName = 'f32' | 'u32' | 'i32' | 'bool';

/** The type of an argument or a result. In bulk data its scalars follow each other with no padding. */
export type Shape =
  | { readonly kind: 'scalar'; readonly scalar: ScalarName }
  | { readonly kind: 'vector'; readonly scalar: ScalarName; readonly size: number }
  | { readonly kind: 'matrix'; readonly columns: number; readonly rows: number }
  | { readonly kind: 'array'; readonly element: Shape; readonly count: number }
  | { readonly kind: 'struct'; readonly name: string; readonly fields: readonly Field[] };

/** A struct's field or a function's parameter. */
export interface Field {
  readonly name: string;
  readonly shape: Shape;
}

export interface Signature {
  readonly name: string;
  readonly parameters: readonly Field[];
  readonly result: Shape;
}

export const U32: Shape = { kind: 'scalar', scalar: 'u32' };

export type WordArray = Float32Array | Uint32Array | Int32Array;
/** The arrays that bulk data comes in. Only the codes of half floats may be in a Uint16Array. */
export type ItemArray = WordArray | Uint16Array;
export type WordArrayType = Float32ArrayConstructor | Uint32ArrayConstructor | Int32ArrayConstructor;

/** Whether an argument or the result of that function is the code of one half float. */
export function isHalfCode(name: string, shape: Shape): boolean {
  return (
    (name === 'floatToHalf' || name === 'halfToFloat') && shape.kind === 'scalar' && shape.scalar === 'u32'
  );
}

/** The type of each word of one element, in order. */
function scalarsOf(shape: Shape): ScalarName[] {
  switch (shape.kind) {
    case 'scalar':
      return [shape.scalar];
    case 'vector':
      return Array<ScalarName>(shape.size).fill(shape.scalar);
    case 'matrix':
      return Array<ScalarName>(shape.columns * shape.rows).fill('f32');
    case 'array':
      return Array<ScalarName[]>(shape.count).fill(scalarsOf(shape.element)).flat();
    case 'struct':
      return shape.fields.flatMap((field) => scalarsOf(field.shape));
  }
}

/** How elements of one shape sit in a typed array. */
export interface Packing {
  readonly scalars: readonly ScalarName[];
  /** Words in one element. */
  readonly width: number;
  /** Whether floats and integers share the element, which is then held as raw bits. */
  readonly mixed: boolean;
  readonly arrayType: WordArrayType;
}

const packings = /* @__PURE__ */ new WeakMap<Shape, Packing>();

export function packingOf(shape: Shape): Packing {
  let packing = packings.get(shape);
  if (!packing) {
    const scalars = scalarsOf(shape);
    const types = new Set(scalars.map(arrayTypeOf));
    const mixed = types.size > 1;
    packing = {
      scalars,
      width: scalars.length,
      mixed,
      arrayType: mixed ? Uint32Array : arrayTypeOf(scalars[0]),
    };
    packings.set(shape, packing);
  }
  return packing;
}

function arrayTypeOf(scalar: ScalarName): WordArrayType {
  return scalar === 'f32' ? Float32Array : scalar === 'i32' ? Int32Array : Uint32Array;
}

/** The shape as WGSL spells it. */
export function wgslTypeOf(shape: Shape): string {
  switch (shape.kind) {
    case 'scalar':
      return shape.scalar;
    case 'vector':
      return `vec${shape.size}<${shape.scalar}>`;
    case 'matrix':
      return `mat${shape.columns}x${shape.rows}<f32>`;
    case 'array':
      return `array<${wgslTypeOf(shape.element)}, ${shape.count}>`;
    case 'struct':
      return shape.name;
  }
}
