// Skinning, in two passes. The first turns each vertex's joints and weights, which come in their own types of 1, 2 or
// 4 bytes, into its influences: four fractions that sum to 1, and the addresses of four entries in the table. The
// second blends them.
//
// Where the engine checks bounds, each load costs several instructions. So an entry of matrices is read as three
// vectors: the axes, each with one component of the translation in its last lane.

import {
  negateWhere,
  pairSums,
  swapHalves,
  timesW,
  timesX,
  timesY,
  timesZ,
  ws,
} from '../../../bulk/lanes.as';
import {
  INFLUENCE_ENTRIES,
  INFLUENCE_FRACTIONS,
  INFLUENCE_WORDS,
  MATRIX_WORDS,
  SPLIT_DUAL,
  SPLIT_REAL,
  SPLIT_STRETCH,
} from '../offsets';
import { cross, dot, rotate, swapPairs, transformDirection } from './vector.as';

const INFLUENCE_BYTES = 4 * INFLUENCE_WORDS;

/** Four unsigned integers of that many bytes, each widened to its lane. */
function loadCodes(at: usize, bytes: usize): v128 {
  if (bytes == 1) return i32x4.extend_low_i16x8_u(v128.load8x8_u(at));
  return bytes == 2 ? v128.load16x4_u(at) : v128.load(at);
}

function largestLane(a: v128): v128 {
  const halves = i32x4.max_u(a, swapHalves(a));
  return i32x4.max_u(halves, swapPairs(halves));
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

/** One division serves four vertices, so `count` is a multiple of 4. An entry of the table has `size` bytes. */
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

/** The sum of the vectors at four addresses, each times its fraction. */
function blend(a: usize, b: usize, c: usize, d: usize, offset: usize, fractions: v128): v128 {
  return f32x4.add(
    f32x4.add(timesX(v128.load(a + offset), fractions), timesY(v128.load(b + offset), fractions)),
    f32x4.add(timesZ(v128.load(c + offset), fractions), timesW(v128.load(d + offset), fractions)),
  );
}

/** The dot product of `anchor` with the quaternion at each of four addresses. */
function dots(a: usize, b: usize, c: usize, d: usize, anchor: v128): v128 {
  return pairSums(
    pairSums(f32x4.mul(v128.load(a), anchor), f32x4.mul(v128.load(b), anchor)),
    pairSums(f32x4.mul(v128.load(c), anchor), f32x4.mul(v128.load(d), anchor)),
  );
}

/** The axes of each vertex's matrix go to `matrices`, unless that is 0. */
function skin(
  split: bool,
  count: i32,
  table: usize,
  influences: usize,
  positions: usize,
  out: usize,
  matrices: usize,
): void {
  const columns: usize = split ? 4 * SPLIT_STRETCH : 0;
  for (; count > 0; count--, influences += INFLUENCE_BYTES, positions += 12, out += 12) {
    const low = load<u64>(influences, 4 * INFLUENCE_ENTRIES);
    const high = load<u64>(influences, 4 * (INFLUENCE_ENTRIES + 2));
    const a = table + usize(low);
    const b = table + usize(low >> 32);
    const c = table + usize(high);
    const d = table + usize(high >> 32);
    const fractions = v128.load(influences, 4 * INFLUENCE_FRACTIONS);
    let x = blend(a, b, c, d, columns, fractions);
    let y = blend(a, b, c, d, columns + 16, fractions);
    let z = blend(a, b, c, d, columns + 32, fractions);
    let origin = ws(x, y, z, z);
    if (split) {
      // Floats that are not negative are in the same order as their bits.
      const heaviest = i32x4.bitmask(i32x4.eq(fractions, largestLane(fractions)));
      const anchor = v128.load(select(a, select(b, select(c, d, heaviest & 4), heaviest & 2), heaviest & 1));
      const aligned = negateWhere(f32x4.lt(dots(a, b, c, d, anchor), f32x4.splat(0)), fractions);
      const mean = blend(a, b, c, d, 4 * SPLIT_REAL, aligned);
      const scale = f32x4.splat(1 / sqrt(f32x4.extract_lane(dot(mean, mean), 0)));
      const real = f32x4.mul(mean, scale);
      const dual = f32x4.mul(blend(a, b, c, d, 4 * SPLIT_DUAL, aligned), scale);
      const half = f32x4.add(f32x4.sub(timesW(dual, real), timesW(real, dual)), cross(real, dual));
      origin = f32x4.add(half, half);
      x = rotate(real, x);
      y = rotate(real, y);
      z = rotate(real, z);
    }
    // The fourth float is overwritten by the next vertex.
    v128.store(out, f32x4.add(transformDirection(x, y, z, v128.load(positions)), origin));
    if (matrices) {
      v128.store(matrices, x);
      v128.store(matrices, y, 16);
      v128.store(matrices, z, 32);
      matrices += 4 * MATRIX_WORDS;
    }
  }
}

export function skinByMatrices(
  count: i32,
  table: usize,
  influences: usize,
  positions: usize,
  out: usize,
  matrices: usize,
): void {
  skin(false, count, table, influences, positions, out, matrices);
}

export function skinByDualQuats(
  count: i32,
  table: usize,
  influences: usize,
  positions: usize,
  out: usize,
  matrices: usize,
): void {
  skin(true, count, table, influences, positions, out, matrices);
}
