// The sort where Wasm or its memory is refused: a radix sort from the lowest digit up, in three passes for each word.

import { packingOf } from '../../../arrays/packing.ts';
import { eachPiece } from '../../../arrays/pieces.ts';
import { gather } from '../../../arrays/streams.ts';
import { f32 } from '../../../layout/primitives.ts';
import type { Ordering } from './ordering.ts';

const DIGIT_BITS = 11;
const DIGIT_MASK = (1 << DIGIT_BITS) - 1;
const LAST = 0xffffffff;

/** Moves pairs of a key and an index into the stable order of one digit. */
function sortByDigit(from: Int32Array, to: Int32Array, shift: number): void {
  const starts = new Uint32Array(DIGIT_MASK + 2);
  for (let at = 0; at < from.length; at += 2) starts[((from[at] >>> shift) & DIGIT_MASK) + 1] += 2;
  for (let digit = 1; digit <= DIGIT_MASK; digit++) starts[digit] += starts[digit - 1];
  for (let at = 0; at < from.length; at += 2) {
    const end = (starts[(from[at] >>> shift) & DIGIT_MASK] += 2);
    to[end - 2] = from[at];
    to[end - 1] = from[at + 1];
  }
}

/** Rearranges `order` into the stable order of the words that it names. */
function sortByWord(order: Uint32Array, words: Uint32Array): void {
  const [pairs, sorted] = [new Int32Array(2 * order.length), new Int32Array(2 * order.length)];
  for (let i = 0; i < order.length; i++) {
    pairs[2 * i] = words[order[i]];
    pairs[2 * i + 1] = order[i];
  }
  sortByDigit(pairs, sorted, 0);
  sortByDigit(sorted, pairs, DIGIT_BITS);
  sortByDigit(pairs, sorted, 2 * DIGIT_BITS);
  for (let i = 0; i < order.length; i++) order[i] = sorted[2 * i + 1];
}

/** A u32 in the order of a float. Negating a negative one's magnitude makes it a signed integer, and ties −0 with +0. */
function orderedFloat(bits: number, flip: number): number {
  const magnitude = bits & 0x7fffffff;
  return magnitude > 0x7f800000 ? LAST : (bits === magnitude ? magnitude : -magnitude) ^ flip;
}

/** A u32 in the order of each key of 32 bits. */
function orderedWords({ keys, flip, ceiling }: Ordering): Uint32Array {
  const given = new (packingOf(keys.type).arrayType)(keys.count);
  eachPiece([keys], keys.count, ([stream], first, count) => gather(stream, 0, count, given.subarray(first)));
  const words = new Uint32Array(given.buffer);
  for (let i = 0; i < words.length; i++)
    words[i] = keys.type === f32 ? orderedFloat(words[i], flip) : Math.min(words[i], ceiling) ^ flip;
  return words;
}

/** The two words of a u64 in the order of each key of f64. */
function orderedDoubles({ keys, flip }: Ordering): [low: Uint32Array, high: Uint32Array] {
  const [low, high] = [new Uint32Array(keys.count), new Uint32Array(keys.count)];
  const bits = new DataView(new ArrayBuffer(8));
  const reverse = -(flip & 1);
  eachPiece([keys], keys.count, ([{ data, offset, stride }], first, count) => {
    for (let i = first, at = offset; i < first + count; i++, at += stride) {
      // Adding 0 turns −0 into 0.
      const key = data[at] + 0;
      const negative = key < 0 ? -1 : 0;
      bits.setFloat64(0, key);
      low[i] = Number.isNaN(key) ? LAST : bits.getInt32(4) ^ negative ^ reverse;
      high[i] = Number.isNaN(key) ? LAST : bits.getInt32(0) ^ (negative >>> 1) ^ flip;
    }
  });
  return [low, high];
}

export function sortPlainly(ordering: Ordering): Uint32Array {
  const order = new Uint32Array(ordering.keys.count).map((_, i) => i);
  for (const words of ordering.areDoubles ? orderedDoubles(ordering) : [orderedWords(ordering)])
    sortByWord(order, words);
  return order;
}
