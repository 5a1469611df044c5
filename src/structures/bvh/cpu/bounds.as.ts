// The boxes of a leaf's items, as in bounds.ts, with room for rounding.
//
// The f64 steps that decide an item may misplace it by 2^-46 of its distance from the query's origin, and a ray's way
// into an instance's space by 2^-34. So each face moves out by 2^-32 of the item's largest coordinate, and space.as.ts
// pads the origin in the same way. A face also moves out by enough for three roundings of it to f32: two here, and that
// of an origin near it.

import { BOXES, SPHERES } from '../offsets';
import { HIGH, POINT, RADIUS, X, Y, Z } from './layout.as';
import { greatest, largestAt, least3, most3 } from './vectors.as';

/** Writes the faces on one axis. They stop at `farthest`, where a NaN from infinities also goes. */
function putFaces(at: usize, low: v128, high: v128, size: v128, farthest: v128): void {
  const growth = f32x4.mul(size, constant<f32>(2.0 ** -32));
  const share = constant<f32>(3.0 * 2.0 ** -24);
  low = f32x4.sub(low, f32x4.add(f32x4.mul(f32x4.abs(low), share), growth));
  high = f32x4.add(high, f32x4.add(f32x4.mul(f32x4.abs(high), share), growth));
  v128.store(at, f32x4.pmax(f32x4.neg(farthest), low));
  v128.store(at, f32x4.pmin(farthest, high), HIGH);
}

function isFinite4(size: v128): v128 {
  return f32x4.lt(size, constant<f32>(Infinity));
}

function boundSphereOn(axis: usize, leaf: usize, to: usize, reach: v128, size: v128): void {
  const center = v128.load(leaf + axis);
  putFaces(to + axis, f32x4.sub(center, reach), f32x4.add(center, reach), size, constant<f32>(Infinity));
}

function boundBoxOn(axis: usize, leaf: usize, to: usize, size: v128): v128 {
  const low = v128.load(leaf + axis);
  const high = v128.load(leaf + axis, HIGH);
  putFaces(to + axis, low, high, size, constant<f32>(Infinity));
  return f32x4.le(low, high);
}

function boundTriangleOn(axis: usize, leaf: usize, to: usize, size: v128): void {
  const a = v128.load(leaf + axis);
  const b = v128.load(leaf + axis, POINT);
  const c = v128.load(leaf + axis, 2 * POINT);
  putFaces(to + axis, least3(a, b, c), most3(a, b, c), size, constant<f32>(f32.MAX_VALUE));
}

/** Writes the boxes of a leaf's items to `to`, as in a node, and gives the lanes whose item is anywhere. */
export function boundLeaf(kind: i32, leaf: usize, to: usize): v128 {
  let size = largestAt(leaf);
  if (kind == SPHERES) {
    const radius = v128.load(leaf, RADIUS);
    // A cull's normals may be 0.1% short.
    const reach = f32x4.mul(radius, constant<f32>(1.002));
    boundSphereOn(X, leaf, to, reach, size);
    boundSphereOn(Y, leaf, to, reach, size);
    boundSphereOn(Z, leaf, to, reach, size);
    return v128.and(isFinite4(size), f32x4.ge(radius, i32x4.splat(0)));
  }
  if (kind == BOXES) {
    size = i32x4.max_s(size, largestAt(leaf + HIGH));
    const isSound = v128.and(boundBoxOn(X, leaf, to, size), boundBoxOn(Y, leaf, to, size));
    return v128.and(isSound, boundBoxOn(Z, leaf, to, size));
  }
  size = greatest(size, largestAt(leaf + POINT), largestAt(leaf + 2 * POINT));
  boundTriangleOn(X, leaf, to, size);
  boundTriangleOn(Y, leaf, to, size);
  boundTriangleOn(Z, leaf, to, size);
  return isFinite4(size);
}
