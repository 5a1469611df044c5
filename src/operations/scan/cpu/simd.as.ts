import { runningSums } from '../../../bulk/lanes.as';
import { loadWords, storeWords } from '../../../bulk/streams.as';

/** Stores the sum of `before` and the values up to and including each, and gives the last of those. */
export function sumAlong(
  count: i32,
  sums: usize,
  sumStride: usize,
  values: usize,
  stride: usize,
  before: i32,
): i32 {
  let total = i32x4.splat(before);
  for (; count > 0; count -= 4, sums += 4 * sumStride, values += 4 * stride) {
    const own = runningSums(loadWords(values, stride));
    storeWords(sums, sumStride, i32x4.add(total, own));
    total = i32x4.add(total, v128.shuffle<u32>(own, own, 3, 3, 3, 3));
  }
  return i32x4.extract_lane(total, 0);
}
