// Arithmetic on one vector or quaternion, whose components are the lanes.

import { multiplyAdd, swapHalves, timesW, timesX, timesY, timesZ } from '../../../bulk/lanes.as';

/** Lanes 1, 0, 3 and 2. */
function swapPairs(a: v128): v128 {
  return v128.shuffle<f32>(a, a, 1, 0, 3, 2);
}

/** The sum of the lanes, in every lane. */
export function sum(a: v128): v128 {
  const halves = f32x4.add(a, swapHalves(a));
  return f32x4.add(halves, swapPairs(halves));
}

/** The largest lane as an unsigned integer, in every lane. */
export function largestLane(a: v128): v128 {
  const halves = i32x4.max_u(a, swapHalves(a));
  return i32x4.max_u(halves, swapPairs(halves));
}

export function dot(a: v128, b: v128): v128 {
  return sum(f32x4.mul(a, b));
}

function yzx(a: v128): v128 {
  return v128.shuffle<f32>(a, a, 1, 2, 0, 3);
}

export function cross(a: v128, b: v128): v128 {
  return yzx(f32x4.sub(f32x4.mul(a, yzx(b)), f32x4.mul(yzx(a), b)));
}

/** The image of the direction `v` under the matrix whose first columns are `x`, `y` and `z`. */
export function transformDirection(x: v128, y: v128, z: v128, v: v128): v128 {
  return f32x4.add(f32x4.add(timesX(x, v), timesY(y, v)), timesZ(z, v));
}

/** Rotates `v` by the unit quaternion `q`. */
export function rotate(q: v128, v: v128): v128 {
  const half = cross(q, v);
  const t = f32x4.add(half, half);
  return f32x4.add(multiplyAdd(v128.shuffle<f32>(q, q, 3, 3, 3, 3), t, v), cross(q, t));
}

/** The product of two quaternions, which turns by `b` and then by `a`. */
export function multiplyQuats(a: v128, b: v128): v128 {
  const vector = f32x4.add(f32x4.add(timesW(b, a), timesW(a, b)), cross(a, b));
  // The last lane has twice the product of the scalars, so taking off all four products leaves what it should.
  return f32x4.sub(vector, v128.and(dot(a, b), i32x4(0, 0, 0, -1)));
}
