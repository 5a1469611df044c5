// The first pass of skinning. It turns each vertex's joints and weights, which come in their own types of 1, 2 or 4 bytes,
// into its influences: for each set, four fractions and the addresses of four entries in the table.

import { pairSums, timesW, timesX, timesY, timesZ } from '../../../bulk/lanes.as';
import { INFLUENCE_ENTRIES, INFLUENCE_FRACTIONS, INFLUENCE_WORDS, VECTOR_WORDS } from '../offsets';
import { largestLane, sum } from './vector.as';

export const INFLUENCE_BYTES = 4 * INFLUENCE_WORDS;

/** Four unsigned integers of that many bytes, each widened to its lane. */
function loadCodes(at: usize, bytes: usize): v128 {
  if (bytes == 1) return i32x4.extend_low_i16x8_u(v128.load8x8_u(at));
  return bytes == 2 ? v128.load16x4_u(at) : v128.load(at);
}

/** The largest of the joints in that many vectors. */
export function largestJoint(vectors: i32, joints: usize, bytes: usize): i32 {
  let most = i32x4.splat(0);
  for (; vectors > 0; vectors--, joints += 16) {
    const codes = v128.load(joints);
    most =
      bytes == 1
        ? i8x16.max_u(most, codes)
        : bytes == 2
          ? i16x8.max_u(most, codes)
          : i32x4.max_u(most, codes);
  }
  if (bytes == 1) most = i16x8.max_u(i16x8.extend_low_i8x16_u(most), i16x8.extend_high_i8x16_u(most));
  if (bytes <= 2) most = i32x4.max_u(i32x4.extend_low_i16x8_u(most), i32x4.extend_high_i16x8_u(most));
  return i32x4.extract_lane(largestLane(most), 0);
}

function loadWeights(at: usize, bytes: usize): v128 {
  const codes = loadCodes(at, bytes);
  return bytes == 4 ? f32x4.max(codes, f32x4.splat(0)) : f32x4.convert_i32x4_s(codes);
}

/** Entry 0 is all zeros, and stands in for a joint with no weight, since a NaN in its own would spread. */
function storeInfluences(at: usize, fractions: v128, joints: v128, sizes: v128): void {
  const offsets = i32x4.add(i32x4.mul(joints, sizes), sizes);
  v128.store(at, v128.and(offsets, i32x4.gt_s(fractions, i32x4.splat(0))), 4 * INFLUENCE_ENTRIES);
  v128.store(at, fractions, 4 * INFLUENCE_FRACTIONS);
}

/**
 * For vertices with one set. One division serves four of them, so `count` is a multiple of 4. An entry of the table has
 * `size` bytes.
 */
export function findInfluences(
  count: i32,
  joints: usize,
  jointBytes: usize,
  weights: usize,
  weightBytes: usize,
  size: i32,
  out: usize,
): void {
  const sizes = i32x4.splat(size);
  for (
    ;
    count > 0;
    count -= 4, joints += 16 * jointBytes, weights += 16 * weightBytes, out += 4 * INFLUENCE_BYTES
  ) {
    const a = loadWeights(weights, weightBytes);
    const b = loadWeights(weights + 4 * weightBytes, weightBytes);
    const c = loadWeights(weights + 8 * weightBytes, weightBytes);
    const d = loadWeights(weights + 12 * weightBytes, weightBytes);
    const totals = pairSums(pairSums(a, b), pairSums(c, d));
    const scales = f32x4.div(constant<f32>(1), totals);
    storeInfluences(out, timesX(a, scales), loadCodes(joints, jointBytes), sizes);
    storeInfluences(
      out + INFLUENCE_BYTES,
      timesY(b, scales),
      loadCodes(joints + 4 * jointBytes, jointBytes),
      sizes,
    );
    storeInfluences(
      out + 2 * INFLUENCE_BYTES,
      timesZ(c, scales),
      loadCodes(joints + 8 * jointBytes, jointBytes),
      sizes,
    );
    storeInfluences(
      out + 3 * INFLUENCE_BYTES,
      timesW(d, scales),
      loadCodes(joints + 12 * jointBytes, jointBytes),
      sizes,
    );
    const unweighted = f32x4.eq(totals, f32x4.splat(0));
    if (!v128.any_true(unweighted)) continue;
    for (let lanes = i32x4.bitmask(unweighted); lanes; lanes &= lanes - 1) {
      const codes = loadCodes(joints + 4 * jointBytes * ctz(lanes), jointBytes);
      storeInfluences(out + INFLUENCE_BYTES * ctz(lanes), f32x4(1, 0, 0, 0), codes, sizes);
    }
  }
}

/** Copies one of each vertex's `sets` to its place among the influences, with its joints in place of its entries. */
export function readInfluences(
  count: i32,
  joints: usize,
  jointBytes: usize,
  weights: usize,
  weightBytes: usize,
  scale: f32,
  sets: i32,
  out: usize,
): void {
  for (
    ;
    count > 0;
    count--, joints += 4 * jointBytes, weights += 4 * weightBytes, out += sets * INFLUENCE_BYTES
  ) {
    v128.store(
      out,
      f32x4.mul(loadWeights(weights, weightBytes), f32x4.splat(scale)),
      4 * INFLUENCE_FRACTIONS,
    );
    v128.store(out, loadCodes(joints, jointBytes), 4 * INFLUENCE_ENTRIES);
  }
}

/** Finishes what `readInfluences` wrote. The set with the greatest weight comes first, since dual quaternions follow it. */
export function shareInfluences(count: i32, sets: i32, size: i32, first: usize): void {
  const sizes = i32x4.splat(size);
  for (; count > 0; count--, first += sets * INFLUENCE_BYTES) {
    const end = first + sets * INFLUENCE_BYTES;
    let totals = f32x4.splat(0);
    let heaviest = first;
    let most: u32 = 0;
    for (let set = first; set < end; set += INFLUENCE_BYTES) {
      const weights = v128.load(set, 4 * INFLUENCE_FRACTIONS);
      const largest = u32(i32x4.extract_lane(largestLane(weights), 0));
      totals = f32x4.add(totals, weights);
      heaviest = select(set, heaviest, largest > most);
      most = max(largest, most);
    }
    if (most == 0) v128.store(first, (totals = f32x4(1, 0, 0, 0)), 4 * INFLUENCE_FRACTIONS);
    for (let word = 0; word < INFLUENCE_WORDS; word += VECTOR_WORDS) {
      const own = v128.load(first + 4 * word);
      v128.store(first + 4 * word, v128.load(heaviest + 4 * word));
      v128.store(heaviest + 4 * word, own);
    }
    const scale = f32x4.div(constant<f32>(1), sum(totals));
    for (let set = first; set < end; set += INFLUENCE_BYTES) {
      const fractions = f32x4.mul(v128.load(set, 4 * INFLUENCE_FRACTIONS), scale);
      storeInfluences(set, fractions, v128.load(set, 4 * INFLUENCE_ENTRIES), sizes);
    }
  }
}
