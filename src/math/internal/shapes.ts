// Default `out` values for shapes, and steps that several shapes share.
//
// A miss stores F32_MAX in a statement of its own: V8 allocates for `hit ? t : F32_MAX`.

import { F32_MAX } from '../constants.ts';
import type { RayHit, ReadonlyObb, Vec3 } from '../types.ts';
import { newVec3 } from './create.ts';

export function newAabb<Out>(): Out {
  return { min: newVec3(), max: newVec3() } as Out;
}

export function newRay<Out>(): Out {
  return { origin: newVec3(), direction: newVec3(), tMin: -0, tMax: F32_MAX } as Out;
}

export function newRayHit(): RayHit {
  return { hit: false, t: F32_MAX };
}

export function newSegmentPair<Out>(): Out {
  return { s: -0, t: -0, pointA: newVec3(), pointB: newVec3(), distanceSquared: -0 } as Out;
}

export function newSegmentTrianglePair<Out>(): Out {
  return { t: -0, onSegment: newVec3(), onTriangle: newVec3(), distanceSquared: -0 } as Out;
}

/** Turns `v` from the world's axes to the box's own. */
export function toObbAxes({ rotation }: ReadonlyObb, v: ArrayLike<number>, out: Vec3): Vec3 {
  const { 0: qx, 1: qy, 2: qz, 3: qw } = rotation;
  const { 0: x, 1: y, 2: z } = v;
  const tx = 2 * (qy * z - qz * y);
  const ty = 2 * (qz * x - qx * z);
  const tz = 2 * (qx * y - qy * x);
  out[0] = x - qw * tx + (qy * tz - qz * ty);
  out[1] = y - qw * ty + (qz * tx - qx * tz);
  out[2] = z - qw * tz + (qx * ty - qy * tx);
  return out;
}

/** The point `p` in the frame where the box is centered and axis-aligned. `out` must not be part of the box. */
export function toObbFrame(obb: ReadonlyObb, p: ArrayLike<number>, out: Vec3): Vec3 {
  for (let axis = 0; axis < 3; axis++) out[axis] = p[axis] - obb.center[axis];
  return toObbAxes(obb, out, out);
}
