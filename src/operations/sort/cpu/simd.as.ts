// The kernels of the radix sort that simd.ts and buckets.ts drive. Each takes the keys from `keys` to `end`, in groups of 16.

import { zipHigh, zipLow } from '../../../bulk/lanes.as';
import { advance, entriesOf, tally } from './digits.as';

export { sortBucket } from './bucket.as';
export { narrowDoubles, orderDoubles, settleTies } from './doubles.as';

/** What `rewriteKeys` does to a key. */
const enum Step {
  OrderInteger,
  OrderFloat,
  PutNaNLast,
}

/** How far apart the two infinities are, once floats are ordered. */
const FLOAT_RANGE: u32 = 0xff000000;

function rewritten(key: v128, step: Step, operand: v128, ceiling: v128): v128 {
  if (step == Step.OrderInteger) return v128.xor(i32x4.min_u(key, ceiling), operand);
  // A negative float's bits, as an i32, are its magnitude less 2^31. So this negates its magnitude, and ties −0 with 0.
  if (step == Step.OrderFloat)
    return v128.xor(v128.xor(i32x4.abs(key), v128.and(key, constant<u32>(0x80000000))), operand);
  return v128.or(key, i32x4.gt_u(i32x4.sub(key, operand), constant<u32>(FLOAT_RANGE)));
}

/** Applies a step to the keys, and stores the results at `to`, and the least and the greatest of them at `bounds`. */
function rewriteKeys(
  keys: u32,
  end: u32,
  to: u32,
  step: Step,
  operand: u32,
  ceiling: u32,
  bounds: u32,
): void {
  const operands = i32x4.splat(operand);
  const ceilings = i32x4.splat(ceiling);
  let low = i32x4.splat(-1);
  let high = i32x4.splat(0);
  for (let at = keys; at < end; at += 32, to += 32) {
    const second = rewritten(v128.load(at, 16), step, operands, ceilings);
    const first = rewritten(v128.load(at), step, operands, ceilings);
    v128.store(to, first);
    v128.store(to, second, 16);
    low = i32x4.min_u(low, i32x4.min_u(first, second));
    high = i32x4.max_u(high, i32x4.max_u(first, second));
  }
  low = i32x4.min_u(low, v128.shuffle<u32>(low, low, 2, 3, 0, 1));
  high = i32x4.max_u(high, v128.shuffle<u32>(high, high, 2, 3, 0, 1));
  store<u32>(bounds, min<u32>(i32x4.extract_lane(low, 0), i32x4.extract_lane(low, 1)));
  store<u32>(bounds, max<u32>(i32x4.extract_lane(high, 0), i32x4.extract_lane(high, 1)), 4);
}

/** Stores a u32 of the same order for each key at `to`, as `orderedWords` in plain.ts does, and stores their `bounds`. */
export function orderKeys(
  keys: u32,
  end: u32,
  to: u32,
  floats: bool,
  flip: u32,
  ceiling: u32,
  bounds: u32,
): void {
  if (!floats) return rewriteKeys(keys, end, to, Step.OrderInteger, flip, ceiling, bounds);
  rewriteKeys(keys, end, to, Step.OrderFloat, flip, ceiling, bounds);
  // NaNs now lie beyond the infinities. They are rare, so the bounds say whether to look for them.
  const first = min<u32>(0x7f800000 ^ flip, -0x7f800000 ^ flip);
  if (load<u32>(bounds) < first || load<u32>(bounds, 4) > first + FLOAT_RANGE)
    rewriteKeys(to, to + end - keys, to, Step.PutNaNLast, first, ceiling, bounds);
}

/** Writes a pair for each key, less `least`, in their order. */
export function pairKeys(keys: u32, end: u32, least: u32, pairs: u32): void {
  let indices = i32x4(0, 1, 2, 3);
  for (let at = keys; at < end; at += 16, pairs += 32, indices = i32x4.add(indices, constant<i32>(4))) {
    const four = i32x4.sub(v128.load(at), i32x4.splat(least));
    v128.store(pairs, zipLow(indices, four));
    v128.store(pairs, zipHigh(indices, four), 16);
  }
}

// A key's bin is `(key − least) >> shift`, where `shift` is at least 2. The bins are a table at address 0.

/** Adds the keys to the counts of their bins. It reads four keys out of each `4 × step`, and each counts for `step`. */
export function countBins(keys: u32, end: u32, least: u32, shift: u32, step: u32): void {
  for (let at = keys; at < end; at += 16 * step)
    tally(entriesOf(0, i32x4.shr_u(i32x4.sub(v128.load(at), i32x4.splat(least)), shift)), step);
}

function dealPair(pair: u64, shift: u32): void {
  store<u64>(advance(load<u32>(u32(pair >> u64(30 + shift)) & ~3), 8), pair);
}

function dealFour(keys: v128, indices: v128, least: u32, shift: u32): v128 {
  const offsets = i32x4.sub(keys, i32x4.splat(least));
  const first = zipLow(indices, offsets);
  const second = zipHigh(indices, offsets);
  dealPair(i64x2.extract_lane(first, 0), shift);
  dealPair(i64x2.extract_lane(first, 1), shift);
  dealPair(i64x2.extract_lane(second, 0), shift);
  dealPair(i64x2.extract_lane(second, 1), shift);
  return i32x4.add(indices, constant<i32>(4));
}

/** Appends a pair for each key, less `least`, to its bucket. Each bin holds the address of its bucket's cursor. */
export function dealKeys(keys: u32, end: u32, least: u32, shift: u32, firstIndex: u32): void {
  let indices = i32x4.add(i32x4(0, 1, 2, 3), i32x4.splat(firstIndex));
  for (let at = keys; at < end; at += 64) {
    indices = dealFour(v128.load(at), indices, least, shift);
    indices = dealFour(v128.load(at, 16), indices, least, shift);
    indices = dealFour(v128.load(at, 32), indices, least, shift);
    indices = dealFour(v128.load(at, 48), indices, least, shift);
  }
}
