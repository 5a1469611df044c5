import { packingOf, type WordArray } from '../../../arrays/packing.ts';
import { type ArrayArgument, pieceOf } from '../../../arrays/pieces.ts';
import { gather, scatter } from '../../../arrays/streams.ts';
import type { Allocated, ArrayInput, ArrayOutput } from '../../../arrays/types.ts';
import { checkKeys } from '../../../core/options.ts';
import { f32 } from '../../../layout/primitives.ts';
import { flipOf, readKeys, sortCall, type SortOptions } from '../description.ts';
import { type GiveKeys, type Sorter, sorterFor, type TakeOrder } from './sorter.ts';

export type { SortOptions } from '../description.ts';

/** Sorts keys of 32 bits. They are copied as their own type, so that their bits are kept. */
function sortWords(sorter: Sorter, keys: ArrayArgument, flip: number, take: TakeOrder): void {
  const { arrayType } = packingOf(keys.type);
  const give: GiveKeys = ({ buffer, byteOffset, length }, first) =>
    gather(pieceOf(keys, first, length), 0, length, new arrayType(buffer, byteOffset, length));
  sorter.sort(keys.count, keys.type === f32, flip, give, take);
}

const DOUBLE = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

/** Sorts by the low word of each key, and then by the high. */
function sortDoubles(sorter: Sorter, keys: ArrayArgument, flip: number, take: TakeOrder): void {
  // The even entries are the keys' high words, and the odd ones are the order of their low words.
  const spare = (sorter.spare ??= new Uint32Array(2 * sorter.capacity));
  const reverse = -(flip & 1);
  const giveLow: GiveKeys = (words, first) => {
    const { data, offset, stride } = pieceOf(keys, first, words.length);
    for (let i = 0, at = offset; i < words.length; i++, at += stride) {
      // Adding 0 turns −0 into 0.
      const key = data[at] + 0;
      DOUBLE.setFloat64(0, key);
      const negative = key < 0 ? -1 : 0;
      const last = Number.isNaN(key) ? -1 : 0;
      words[i] = (DOUBLE.getInt32(4) ^ negative ^ reverse) | last;
      spare[2 * (first + i)] = (DOUBLE.getInt32(0) ^ (negative >>> 1) ^ flip) | last;
    }
  };
  sorter.sort(keys.count, false, 0, giveLow, (order, first) => {
    for (let i = 0; i < order.length; i++) spare[2 * (first + i) + 1] = order[i];
  });
  const giveHigh: GiveKeys = (words, first) => {
    for (let i = 0; i < words.length; i++) words[i] = spare[2 * spare[2 * (first + i) + 1]];
  };
  sorter.sort(keys.count, false, 0, giveHigh, (order, first) => {
    for (let i = 0; i < order.length; i++) order[i] = spare[2 * order[i] + 1];
    take(order, first);
  });
}

/**
 * The indices of the keys, from the least key to the greatest. Ties go to the lower index, −0 ties with +0, and NaN
 * is last. The keys are f32, f64, u32 or i32, as their array is; plain numbers are f64.
 */
export function sortIndices<Out extends ArrayOutput<Uint32Array> = Allocated<Uint32Array>>(
  keys: ArrayInput<WordArray | Float64Array>,
  out?: Out,
  options?: SortOptions,
): NoInfer<Out> {
  checkKeys('sortIndices: options', options, ['descending']);
  const call = sortCall('cpu', keys, out);
  const [input, indices] = readKeys(call);
  const flip = flipOf(input.type, options);
  if (input.count > 0) {
    const sort = input.parts[0].stream.unit > 1 ? sortDoubles : sortWords;
    sort(sorterFor(input.count), input, flip, (order, first) => scatter(indices, first, order.length, order));
  }
  return call.out;
}
