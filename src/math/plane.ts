import { newVec4 } from './internal/create.ts';
import { length3 } from './internal/length.ts';
import type { Plane, ReadonlyPlane, ReadonlyVec3, WritablePlane } from './types.ts';

/** The plane through `point` that faces `normal`, of any length. A zero normal gives the zero plane. */
export function planeFromPointNormal<Out extends WritablePlane = Plane>(
  point: ReadonlyVec3,
  normal: ReadonlyVec3,
  out: Out = newVec4(),
): NoInfer<Out> {
  const { 0: x, 1: y, 2: z } = normal;
  const length = length3(x, y, z) || 1;
  const d = -(x / length) * point[0] - (y / length) * point[1] - (z / length) * point[2];
  out[0] = x / length;
  out[1] = y / length;
  out[2] = z / length;
  out[3] = d;
  return out;
}

/** The same plane with a unit normal. A zero normal gives the zero plane. */
export function planeNormalize<Out extends WritablePlane = Plane>(
  plane: ReadonlyPlane,
  out: Out = newVec4(),
): NoInfer<Out> {
  const { 0: x, 1: y, 2: z, 3: d } = plane;
  const length = length3(x, y, z) || Infinity;
  out[0] = x / length;
  out[1] = y / length;
  out[2] = z / length;
  out[3] = d / length;
  return out;
}

/** The distance from the plane to `p`, positive on the side that the normal points to. */
export function planeSignedDistance(plane: ReadonlyPlane, p: ReadonlyVec3): number {
  return plane[0] * p[0] + plane[1] * p[1] + plane[2] * p[2] + plane[3];
}
