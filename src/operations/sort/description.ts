// The arguments of sortIndices, which are the same on the CPU and the GPU.

import { ArrayCall } from '../../arrays/call.ts';
import { streamsOf } from '../../arrays/forms.ts';
import type { Operation, Sample } from '../../arrays/operation.ts';
import type { ArrayArgument } from '../../arrays/pieces.ts';
import { type ArrayStream, tagOf } from '../../arrays/streams.ts';
import { checkApart } from '../../arrays/strides.ts';
import { checkFlag, checkWhole, isForm } from '../../core/options.ts';
import { f32, i32, u32 } from '../../layout/primitives.ts';
import { type Schema, typeName } from '../../layout/types.ts';

/** The options of `sortIndices`. */
export interface SortOptions {
  /** Puts the greatest key first. Ties still go to the lower index, and NaN is still last. */
  readonly descending?: boolean;
  /**
   * How many bits the keys need, from 1 to 32, if they are u32. Shorter keys sort more quickly: with 16, the GPU takes
   * two passes in place of four. A call on buffers cannot see its keys to refuse them, so on both sides a key that does
   * not fit ties with the greatest that does, 2^bits − 1.
   */
  readonly bits?: number;
}

export const SORT_OPTIONS: readonly (keyof SortOptions)[] = ['descending', 'bits'];

/** The bits of a whole key. */
export const KEY_BITS = 32;

function describeSort(type: Schema): Operation {
  const bufferOptions = { type: typeName(type) };
  return { name: 'sortIndices', parameters: [{ name: 'keys', type }], result: u32, bufferOptions };
}

/** There is a description for each type of key. */
export const SORT_F32 = /* @__PURE__ */ describeSort(f32);
export const SORT_U32 = /* @__PURE__ */ describeSort(u32);
export const SORT_I32 = /* @__PURE__ */ describeSort(i32);

/** A call on arrays. The class of the keys gives their type, and plain numbers are floats. */
export function sortCall<Out>(side: 'cpu' | 'gpu', keys: unknown, out: Out | undefined): ArrayCall<Out> {
  const tag = tagOf(isForm(keys) ? keys.data : keys) ?? '';
  // Narrow integers are refused too, but by the name of the array that would hold them.
  const operation = tag.startsWith('Uint') ? SORT_U32 : tag.startsWith('Int') ? SORT_I32 : SORT_F32;
  return new ArrayCall(side, operation, [keys], out);
}

/** The keys, and the stream for their indices. */
export function readKeys(call: ArrayCall): [ArrayArgument, ArrayStream] {
  const keys = call.input(0);
  const [indices] = call.outputs(keys.count);
  checkApart(streamsOf([keys]), indices, keys.count);
  return [keys, indices];
}

/** The bits to invert in a key of that type, so that the order of u32s is the order wanted. Floats count as signed. */
export function flipOf(type: Schema, { descending }: SortOptions = {}): number {
  return (type === u32 ? 0 : 1 << 31) ^ (checkFlag('sortIndices: descending', descending) ? -1 : 0);
}

/** How many of the low bits of a key of that type decide its place. */
export function bitsOf(type: Schema, { bits }: SortOptions = {}): number {
  if (bits === undefined) return KEY_BITS;
  if (type !== u32)
    throw new TypeError(
      'sortIndices: bits is only for u32 keys, since the sign of any other is in its top bit',
    );
  return checkWhole('sortIndices: bits', bits, 1, KEY_BITS);
}

export const samples: readonly Sample[] = [
  { operation: SORT_F32, args: (count, floats) => [floats(count)], onePiece: true },
];
