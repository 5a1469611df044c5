import { newVec3 } from './internal/create.ts';
import { newSegmentPair } from './internal/shapes.ts';
import type { Filled, ReadonlyVec3, Vec3, WritableVec3 } from './types.ts';

/** The nearest points of two segments: `pointA` at `s` along the first, `pointB` at `t` along the second. */
export interface SegmentPair {
  s: number;
  t: number;
  pointA: Vec3;
  pointB: Vec3;
  distanceSquared: number;
}
export interface WritableSegmentPair {
  s: number;
  t: number;
  pointA: WritableVec3;
  pointB: WritableVec3;
  distanceSquared: number;
}

/**
 * The point of the line segment from `a` to `b` that is nearest to `p`. Past an end, it is exactly that end. For
 * two segments, see {@link segmentClosestPoints}.
 */
export function segmentClosestPoint<Out extends WritableVec3 = Vec3>(
  a: ReadonlyVec3,
  b: ReadonlyVec3,
  p: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  const x = b[0] - a[0];
  const y = b[1] - a[1];
  const z = b[2] - a[2];
  const along = (p[0] - a[0]) * x + (p[1] - a[1]) * y + (p[2] - a[2]) * z;
  const t = Math.max(along / (x * x + y * y + z * z || 1), 0);
  out[0] = t >= 1 ? b[0] : a[0] + t * x;
  out[1] = t >= 1 ? b[1] : a[1] + t * y;
  out[2] = t >= 1 ? b[2] : a[2] + t * z;
  return out;
}

/**
 * The nearest points of the segments from `a0` to `a1` and from `b0` to `b1`, with `s` and `t` from 0 to 1. Two
 * capsules collide if this distance is within the sum of their radii. Where several pairs tie, as on parallel or
 * collapsed segments, it takes the lowest `s`, then the lowest `t`. There is no threshold for parallel, so the
 * distance is right for long segments that barely converge.
 */
export function segmentClosestPoints<Out extends WritableSegmentPair = SegmentPair>(
  a0: ReadonlyVec3,
  a1: ReadonlyVec3,
  b0: ReadonlyVec3,
  b1: ReadonlyVec3,
  out: Out = newSegmentPair(),
): Filled<Out> {
  const ax = a1[0] - a0[0];
  const ay = a1[1] - a0[1];
  const az = a1[2] - a0[2];
  const bx = b1[0] - b0[0];
  const by = b1[1] - b0[1];
  const bz = b1[2] - b0[2];
  const x = b0[0] - a0[0];
  const y = b0[1] - a0[1];
  const z = b0[2] - a0[2];
  // Lumelsky's method: solve for the lines, then clamp and project each way. The lines are solved with cross
  // products, which lose half as many digits near parallel as the usual determinant of dot products.
  const nx = ay * bz - az * by;
  const ny = az * bx - ax * bz;
  const nz = ax * by - ay * bx;
  const across = (y * bz - z * by) * nx + (z * bx - x * bz) * ny + (x * by - y * bx) * nz;
  let s = Math.min(Math.max(across / (nx * nx + ny * ny + nz * nz || 1), 0), 1);
  const alongB = (s * ax - x) * bx + (s * ay - y) * by + (s * az - z) * bz;
  const t = Math.min(Math.max(alongB / (bx * bx + by * by + bz * bz || 1), 0), 1);
  if (t === 0 || t === 1) {
    const alongA = (x + t * bx) * ax + (y + t * by) * ay + (z + t * bz) * az;
    s = Math.min(Math.max(alongA / (ax * ax + ay * ay + az * az || 1), 0), 1);
  }
  for (let axis = 0; axis < 3; axis++) {
    const onB = t === 1 ? b1[axis] : b0[axis] + t * (b1[axis] - b0[axis]);
    out.pointA[axis] = s === 1 ? a1[axis] : a0[axis] + s * (a1[axis] - a0[axis]);
    out.pointB[axis] = onB;
  }
  const gapX = x + t * bx - s * ax;
  const gapY = y + t * by - s * ay;
  const gapZ = z + t * bz - s * az;
  out.s = s;
  out.t = t;
  out.distanceSquared = gapX * gapX + gapY * gapY + gapZ * gapZ;
  return out;
}
