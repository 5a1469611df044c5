// The sort where Wasm is refused: a radix sort in three passes, from the lowest digit up.

import type { Sorter } from './sorter.ts';

/** A u32 in the order of a key. Negating a negative float's magnitude makes it a signed integer, and ties −0 with +0. */
function orderedKey(bits: number, floats: boolean, flip: number): number {
  if (!floats) return bits ^ flip;
  const magnitude = bits & 0x7fffffff;
  return magnitude > 0x7f800000 ? -1 : (bits === magnitude ? magnitude : -magnitude) ^ flip;
}

/** Keys that have indices are copied twice, and this bounds the first copy. */
const PIECE_KEYS = 8192;
const DIGIT_BITS = 11;
const DIGIT_MASK = (1 << DIGIT_BITS) - 1;

/** Moves pairs of a key and an index into the stable order of one digit. */
function sortByDigit(
  from: Int32Array,
  to: Int32Array,
  count: number,
  shift: number,
  starts: Uint32Array,
): void {
  starts.fill(0);
  for (let at = 0; at < 2 * count; at += 2) starts[((from[at] >>> shift) & DIGIT_MASK) + 1] += 2;
  for (let digit = 1; digit <= DIGIT_MASK; digit++) starts[digit] += starts[digit - 1];
  for (let at = 0; at < 2 * count; at += 2) {
    const end = (starts[(from[at] >>> shift) & DIGIT_MASK] += 2);
    to[end - 2] = from[at];
    to[end - 1] = from[at + 1];
  }
}

export function createPlainSorter(capacity: number): Sorter {
  const words = new Uint32Array(capacity);
  const halves = [new Int32Array(2 * capacity), new Int32Array(2 * capacity)];
  const starts = new Uint32Array(DIGIT_MASK + 2);
  return {
    capacity,
    sort(count, floats, flip, give, take) {
      for (let first = 0; first < count; first += PIECE_KEYS)
        give(words.subarray(first, Math.min(first + PIECE_KEYS, count)), first);
      const [pairs, sorted] = halves;
      for (let i = 0; i < count; i++) {
        pairs[2 * i] = orderedKey(words[i], floats, flip);
        pairs[2 * i + 1] = i;
      }
      for (let pass = 0; pass < 3; pass++)
        sortByDigit(halves[pass & 1], halves[~pass & 1], count, pass * DIGIT_BITS, starts);
      for (let i = 0; i < count; i++) words[i] = sorted[2 * i + 1];
      take(words.subarray(0, count), 0);
    },
  };
}
