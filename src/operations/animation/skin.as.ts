// Skinning, one vertex at a time. Joints and weights come in their own types, of 1, 2 or 4 bytes.

import {
  multiplyAdd,
  negateWhere,
  sumOfProducts,
  swapHalves,
  timesW,
  timesX,
  timesY,
  timesZ,
} from '../../bulk/lanes.as';
import { pairSums } from '../map/slerp.as';
import { cross, dot, rotate, swapPairs } from './vector.as';

/** Four unsigned integers of that many bytes, each widened to its lane. */
function loadCodes(at: usize, bytes: usize): v128 {
  if (bytes == 1) return i32x4.extend_low_i16x8_u(v128.load8x8_u(at));
  return bytes == 2 ? v128.load16x4_u(at) : v128.load(at);
}

function largestLane(a: v128): v128 {
  const halves = i32x4.max_u(a, swapHalves(a));
  return i32x4.max_u(halves, swapPairs(halves));
}

export function largestJoint(count: i32, joints: usize, bytes: usize): i32 {
  let largest = i32x4.splat(0);
  for (; count > 0; count--, joints += 4 * bytes) largest = i32x4.max_u(largest, loadCodes(joints, bytes));
  return i32x4.extract_lane(largestLane(largest), 0);
}

function loadWeights(at: usize, bytes: usize): v128 {
  const codes = loadCodes(at, bytes);
  return bytes == 4 ? f32x4.max(codes, f32x4.splat(0)) : f32x4.convert_i32x4_s(codes);
}

/** Writes each vertex's weights as shares that sum to 1. One division serves four vertices, so `count` is a multiple of 4. */
export function weightShares(count: i32, weights: usize, bytes: usize, shares: usize): void {
  for (; count > 0; count -= 4, weights += 16 * bytes, shares += 64) {
    const a = loadWeights(weights, bytes);
    const b = loadWeights(weights + 4 * bytes, bytes);
    const c = loadWeights(weights + 8 * bytes, bytes);
    const d = loadWeights(weights + 12 * bytes, bytes);
    const totals = pairSums(pairSums(a, b), pairSums(c, d));
    const scales = f32x4.div(constant<f32>(1), totals);
    v128.store(shares, timesX(a, scales));
    v128.store(shares, timesY(b, scales), 16);
    v128.store(shares, timesZ(c, scales), 32);
    v128.store(shares, timesW(d, scales), 48);
    const unweighted = f32x4.eq(totals, f32x4.splat(0));
    if (!v128.any_true(unweighted)) continue;
    for (let lanes = i32x4.bitmask(unweighted); lanes; lanes &= lanes - 1)
      v128.store(shares + 16 * ctz(lanes), f32x4(1, 0, 0, 0));
  }
}

/** The address of a joint's entry. One with no share gets the entry of zeros, since a NaN in its own would spread. */
function entryOf(table: usize, size: u32, unused: u32, joint: usize, mask: u32, share: usize): usize {
  return table + size * select(load<u32>(joint) & mask, unused, load<i32>(share) > 0);
}

/** The sum of the vectors at four addresses, each times its share. */
function blend(
  a: usize,
  b: usize,
  c: usize,
  d: usize,
  offset: usize,
  x: v128,
  y: v128,
  z: v128,
  w: v128,
): v128 {
  return f32x4.add(
    sumOfProducts(v128.load(a + offset), x, v128.load(b + offset), y),
    sumOfProducts(v128.load(c + offset), z, v128.load(d + offset), w),
  );
}

function blendByLanes(a: usize, b: usize, c: usize, d: usize, shares: v128): v128 {
  return f32x4.add(
    f32x4.add(timesX(v128.load(a), shares), timesY(v128.load(b), shares)),
    f32x4.add(timesZ(v128.load(c), shares), timesW(v128.load(d), shares)),
  );
}

/** The dot product of `anchor` with the quaternion at each of four addresses. */
function dots(a: usize, b: usize, c: usize, d: usize, anchor: v128): v128 {
  return pairSums(
    pairSums(f32x4.mul(v128.load(a), anchor), f32x4.mul(v128.load(b), anchor)),
    pairSums(f32x4.mul(v128.load(c), anchor), f32x4.mul(v128.load(d), anchor)),
  );
}

/** Entry `unused` of the table is all zeros. Each vertex's matrix goes to `matrices`, unless that is 0. */
function skin(
  split: bool,
  count: i32,
  table: usize,
  unused: i32,
  positions: usize,
  joints: usize,
  jointBytes: usize,
  shares: usize,
  out: usize,
  matrices: usize,
): void {
  const size: u32 = split ? 80 : 64;
  const columns: usize = split ? 32 : 0;
  const mask = u32(-1) >> (32 - 8 * u32(jointBytes));
  for (; count > 0; count--, positions += 12, out += 12, joints += 4 * jointBytes, shares += 16) {
    const a = entryOf(table, size, unused, joints, mask, shares);
    const b = entryOf(table, size, unused, joints + jointBytes, mask, shares + 4);
    const c = entryOf(table, size, unused, joints + 2 * jointBytes, mask, shares + 8);
    const d = entryOf(table, size, unused, joints + 3 * jointBytes, mask, shares + 12);
    const aShare = v128.load32_splat(shares);
    const bShare = v128.load32_splat(shares, 4);
    const cShare = v128.load32_splat(shares, 8);
    const dShare = v128.load32_splat(shares, 12);
    let x = blend(a, b, c, d, columns, aShare, bShare, cShare, dShare);
    let y = blend(a, b, c, d, columns + 16, aShare, bShare, cShare, dShare);
    let z = blend(a, b, c, d, columns + 32, aShare, bShare, cShare, dShare);
    let origin: v128;
    if (split) {
      // Floats that are not negative are in the same order as their bits.
      const all = f32x4.abs(v128.load(shares));
      const heaviest = i32x4.bitmask(i32x4.eq(all, largestLane(all)));
      const anchor = v128.load(select(a, select(b, select(c, d, heaviest & 4), heaviest & 2), heaviest & 1));
      const aligned = negateWhere(f32x4.lt(dots(a, b, c, d, anchor), f32x4.splat(0)), all);
      const mean = blendByLanes(a, b, c, d, aligned);
      const scale = f32x4.splat(1 / sqrt(f32x4.extract_lane(dot(mean, mean), 0)));
      const real = f32x4.mul(mean, scale);
      const dual = f32x4.mul(blendByLanes(a + 16, b + 16, c + 16, d + 16, aligned), scale);
      const half = f32x4.add(f32x4.sub(timesW(dual, real), timesW(real, dual)), cross(real, dual));
      origin = f32x4.add(half, half);
      x = rotate(real, x);
      y = rotate(real, y);
      z = rotate(real, z);
    } else origin = blend(a, b, c, d, 48, aShare, bShare, cShare, dShare);
    const across = sumOfProducts(x, v128.load32_splat(positions), y, v128.load32_splat(positions, 4));
    // The fourth float is overwritten by the next vertex.
    v128.store(out, f32x4.add(multiplyAdd(z, v128.load32_splat(positions, 8), across), origin));
    if (matrices) {
      v128.store(matrices, x);
      v128.store(matrices, y, 16);
      v128.store(matrices, z, 32);
      matrices += 64;
    }
  }
}

export function skinByMatrices(
  count: i32,
  table: usize,
  unused: i32,
  positions: usize,
  joints: usize,
  jointBytes: usize,
  shares: usize,
  out: usize,
  matrices: usize,
): void {
  skin(false, count, table, unused, positions, joints, jointBytes, shares, out, matrices);
}

export function skinByDualQuats(
  count: i32,
  table: usize,
  unused: i32,
  positions: usize,
  joints: usize,
  jointBytes: usize,
  shares: usize,
  out: usize,
  matrices: usize,
): void {
  skin(true, count, table, unused, positions, joints, jointBytes, shares, out, matrices);
}
