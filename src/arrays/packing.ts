// How values lie in bulk data: each scalar is one 32-bit word, a bool is 0 or 1, and nothing is padded.

import { u32 } from '../layout/primitives.ts';
import { fieldsOf, type Field, type Scalar, type Schema, type StructSchema } from '../layout/types.ts';

export type WordArray = Float32Array | Uint32Array | Int32Array;
export type FloatArray = Float32Array | Float64Array;
/** The arrays that bulk data comes in. The narrow integers are for indices, joints, weights and half floats. */
export type ItemArray = WordArray | Float64Array | Uint16Array | Uint8Array;
type WordArrayType = Float32ArrayConstructor | Uint32ArrayConstructor | Int32ArrayConstructor;

/** An input of a function's SIMD kernel may be listed if its elements have more words than this, a vector's. */
export const WIDEST_PACKED = 4;

/** Whether an argument or the result of that function is the code of one half float. */
export function isHalfCode(name: string, type: Schema): boolean {
  return (name === 'floatToHalf' || name === 'halfToFloat') && type === u32;
}

/** The type of each word of one element, in order. */
function scalarsOf(type: Schema): Scalar[] {
  if (type.kind === 'struct') return fieldsOf(type).flatMap((field) => scalarsOf(field.type));
  if (type.kind === 'array') return Array<Scalar[]>(type.count).fill(scalarsOf(type.element)).flat();
  return Array<Scalar>(type.columns * type.rows).fill(type.scalar);
}

/** How elements of one type sit in a typed array. */
export interface Packing {
  readonly scalars: readonly Scalar[];
  /** Words in one element. */
  readonly width: number;
  /** Whether floats and integers share the element. It is then raw bits in a Uint32Array, or values in a Float64Array. */
  readonly mixed: boolean;
  readonly arrayType: WordArrayType;
}

const packings = /* @__PURE__ */ new WeakMap<Schema, Packing>();

export function packingOf(type: Schema): Packing {
  let packing = packings.get(type);
  if (!packing) {
    const scalars = scalarsOf(type);
    const types = new Set(scalars.map(arrayTypeOf));
    const mixed = types.size > 1;
    packing = {
      scalars,
      width: scalars.length,
      mixed,
      arrayType: mixed ? Uint32Array : arrayTypeOf(scalars[0]),
    };
    packings.set(type, packing);
  }
  return packing;
}

function arrayTypeOf(scalar: Scalar): WordArrayType {
  return scalar === 'f32' ? Float32Array : scalar === 'i32' ? Int32Array : Uint32Array;
}

/** The fields of a result that is a struct, or else the whole result, with no name. */
export function resultFields(result: Schema): readonly Field[] {
  return result.kind === 'struct' ? fieldsOf(result) : [{ name: '', type: result }];
}

/** Whether it is a struct that no one kind of array can hold, so that it is written as an array for each field. */
export function isMixedStruct(type: Schema): type is StructSchema {
  return type.kind === 'struct' && packingOf(type).mixed;
}

/** The parts of a result that each have an output. Those of a mixed struct inside it have names such as `hit.t`. */
export function outputFields(result: Schema): readonly Field[] {
  return resultFields(result).flatMap((field) =>
    isMixedStruct(field.type)
      ? outputFields(field.type).map(({ name, type }) => ({ name: `${field.name}.${name}`, type }))
      : field,
  );
}

/** The pieces of a list, as one array. */
export function join<Items extends ItemArray>(
  type: new (length: number) => Items,
  pieces: readonly ItemArray[],
): Items {
  const joined = new type(pieces.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const piece of pieces) {
    joined.set(piece, at);
    at += piece.length;
  }
  return joined;
}
