// Skinning, one vertex at a time. Joints and weights come in their own types, of 1, 2 or 4 bytes.

import { negateWhere, swapHalves, timesW, timesX, timesY, timesZ } from '../../bulk/lanes.as';
import { cross, dot, rotate, sum, swapPairs, turn } from './vector.as';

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

/** The sum of the vectors at four addresses, each times its share. */
function blend(a: usize, b: usize, c: usize, d: usize, offset: usize, shares: v128): v128 {
  return f32x4.add(
    f32x4.add(timesX(v128.load(a + offset), shares), timesY(v128.load(b + offset), shares)),
    f32x4.add(timesZ(v128.load(c + offset), shares), timesW(v128.load(d + offset), shares)),
  );
}

/** The dot product of `anchor` with the quaternion at each of four addresses. */
function dots(a: usize, b: usize, c: usize, d: usize, anchor: v128): v128 {
  const low = v128.shuffle<f32>(dot(v128.load(a), anchor), dot(v128.load(b), anchor), 0, 4, 0, 4);
  const high = v128.shuffle<f32>(dot(v128.load(c), anchor), dot(v128.load(d), anchor), 0, 4, 0, 4);
  return v128.shuffle<f32>(low, high, 0, 1, 4, 5);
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
  weights: usize,
  weightBytes: usize,
  out: usize,
  matrices: usize,
): void {
  const zero = f32x4.splat(0);
  for (
    ;
    count > 0;
    count--, positions += 12, out += 12, joints += 4 * jointBytes, weights += 4 * weightBytes
  ) {
    let given = loadCodes(weights, weightBytes);
    given = weightBytes == 4 ? f32x4.pmax(given, zero) : f32x4.convert_i32x4_s(given);
    let total = sum(given);
    if (f32x4.extract_lane(total, 0) == 0) {
      given = f32x4(1, 0, 0, 0);
      total = f32x4.splat(1);
    }
    const shares = f32x4.div(given, total);
    // A joint with no weight is not read, since a NaN in it would spread.
    const used = v128.bitselect(loadCodes(joints, jointBytes), i32x4.splat(unused), f32x4.gt(given, zero));
    const entries = i32x4.add(i32x4.mul(used, i32x4.splat(split ? 80 : 64)), i32x4.splat(i32(table)));
    const a: usize = i32x4.extract_lane(entries, 0);
    const b: usize = i32x4.extract_lane(entries, 1);
    const c: usize = i32x4.extract_lane(entries, 2);
    const d: usize = i32x4.extract_lane(entries, 3);
    const columns: usize = split ? 32 : 0;
    let x = blend(a, b, c, d, columns, shares);
    let y = blend(a, b, c, d, columns + 16, shares);
    let z = blend(a, b, c, d, columns + 32, shares);
    let origin = zero;
    if (split) {
      // Floats that are not negative are in the same order as their bits.
      const sizes = f32x4.abs(given);
      const heaviest = i32x4.bitmask(i32x4.eq(sizes, largestLane(sizes)));
      const anchor = v128.load(heaviest & 1 ? a : heaviest & 2 ? b : heaviest & 4 ? c : d);
      const aligned = negateWhere(f32x4.lt(dots(a, b, c, d, anchor), zero), shares);
      const mean = blend(a, b, c, d, 0, aligned);
      const length = f32x4.sqrt(dot(mean, mean));
      const real = f32x4.div(mean, length);
      const dual = f32x4.div(blend(a, b, c, d, 16, aligned), length);
      const half = f32x4.add(f32x4.sub(timesW(dual, real), timesW(real, dual)), cross(real, dual));
      origin = f32x4.add(half, half);
      x = rotate(real, x);
      y = rotate(real, y);
      z = rotate(real, z);
    } else origin = blend(a, b, c, d, 48, shares);
    // The fourth float is overwritten by the next vertex.
    v128.store(out, f32x4.add(turn(x, y, z, v128.load(positions)), origin));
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
  weights: usize,
  weightBytes: usize,
  out: usize,
  matrices: usize,
): void {
  skin(false, count, table, unused, positions, joints, jointBytes, weights, weightBytes, out, matrices);
}

export function skinByDualQuats(
  count: i32,
  table: usize,
  unused: i32,
  positions: usize,
  joints: usize,
  jointBytes: usize,
  weights: usize,
  weightBytes: usize,
  out: usize,
  matrices: usize,
): void {
  skin(true, count, table, unused, positions, joints, jointBytes, weights, weightBytes, out, matrices);
}
