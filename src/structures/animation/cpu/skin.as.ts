// Skinning, in two passes. The first turns each vertex's joints and weights, which come in their own types of 1, 2 or
// 4 bytes, into its influences: for each set, four fractions and the addresses of four entries in the table. The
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
  VECTOR_WORDS,
} from '../offsets';
import { cross, dot, rotate, sum, swapPairs, transformDirection } from './vector.as';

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

/** For vertices with one set. One division serves four of them, so `count` is a multiple of 4. An entry of the table has `size` bytes. */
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

/** The fractions, negated for the dual quaternions that are on the far side from `anchor`. */
function align(a: usize, b: usize, c: usize, d: usize, anchor: v128, fractions: v128): v128 {
  return negateWhere(f32x4.lt(dots(a, b, c, d, anchor), f32x4.splat(0)), fractions);
}

/** The axes of each vertex's matrix go to `matrices`, unless that is 0. */
function skin(
  split: bool,
  count: i32,
  sets: i32,
  table: usize,
  influences: usize,
  positions: usize,
  out: usize,
  matrices: usize,
): void {
  const columns: usize = split ? 4 * SPLIT_STRETCH : 0;
  for (; count > 0; count--, influences += sets * INFLUENCE_BYTES, positions += 12, out += 12) {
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
    let anchor = f32x4.splat(0);
    let real = anchor;
    let dual = anchor;
    if (split) {
      // Floats that are not negative are in the same order as their bits.
      const heaviest = i32x4.bitmask(i32x4.eq(fractions, largestLane(fractions)));
      anchor = v128.load(select(a, select(b, select(c, d, heaviest & 4), heaviest & 2), heaviest & 1));
      const aligned = align(a, b, c, d, anchor, fractions);
      real = blend(a, b, c, d, 4 * SPLIT_REAL, aligned);
      dual = blend(a, b, c, d, 4 * SPLIT_DUAL, aligned);
    }
    for (let set = 1; sets > 1 && set < sets; set++) {
      const more = influences + set * INFLUENCE_BYTES;
      const e = table + load<u32>(more, 4 * INFLUENCE_ENTRIES);
      const f = table + load<u32>(more, 4 * (INFLUENCE_ENTRIES + 1));
      const g = table + load<u32>(more, 4 * (INFLUENCE_ENTRIES + 2));
      const h = table + load<u32>(more, 4 * (INFLUENCE_ENTRIES + 3));
      const shares = v128.load(more, 4 * INFLUENCE_FRACTIONS);
      x = f32x4.add(x, blend(e, f, g, h, columns, shares));
      y = f32x4.add(y, blend(e, f, g, h, columns + 16, shares));
      z = f32x4.add(z, blend(e, f, g, h, columns + 32, shares));
      if (!split) continue;
      const aligned = align(e, f, g, h, anchor, shares);
      real = f32x4.add(real, blend(e, f, g, h, 4 * SPLIT_REAL, aligned));
      dual = f32x4.add(dual, blend(e, f, g, h, 4 * SPLIT_DUAL, aligned));
    }
    let origin = ws(x, y, z, z);
    if (split) {
      const scale = f32x4.splat(1 / sqrt(f32x4.extract_lane(dot(real, real), 0)));
      real = f32x4.mul(real, scale);
      dual = f32x4.mul(dual, scale);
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

// Vertices with one set have kernels of their own, in which the loop over the others is compiled away.

export function skinByMatrices(
  count: i32,
  table: usize,
  influences: usize,
  positions: usize,
  out: usize,
  matrices: usize,
): void {
  skin(false, count, 1, table, influences, positions, out, matrices);
}

export function skinByDualQuats(
  count: i32,
  table: usize,
  influences: usize,
  positions: usize,
  out: usize,
  matrices: usize,
): void {
  skin(true, count, 1, table, influences, positions, out, matrices);
}

export function skinSetsByMatrices(
  count: i32,
  table: usize,
  influences: usize,
  positions: usize,
  out: usize,
  matrices: usize,
  sets: i32,
): void {
  skin(false, count, sets, table, influences, positions, out, matrices);
}

export function skinSetsByDualQuats(
  count: i32,
  table: usize,
  influences: usize,
  positions: usize,
  out: usize,
  matrices: usize,
  sets: i32,
): void {
  skin(true, count, sets, table, influences, positions, out, matrices);
}
