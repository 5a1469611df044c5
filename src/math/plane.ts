import { F32_MAX } from './constants.ts';
import { newVec3, newVec4 } from './internal/create.ts';
import { length3 } from './internal/length.ts';
import { isMirror } from './internal/matrix.ts';
import { newRayHit } from './internal/shapes.ts';
import { triangleNormal } from './triangle.ts';
import type {
  Filled,
  Plane,
  RayHit,
  ReadonlyMat4,
  ReadonlyPlane,
  ReadonlyVec3,
  Vec3,
  WritablePlane,
  WritableVec3,
} from './types.ts';

const faceNormal = /* @__PURE__ */ newVec3<Vec3>();

/** The plane through `point` that faces `normal`, of any length. A zero normal gives the zero plane, `[0, 0, 0, 0]`. */
export function planeFromPointNormal<Out extends WritablePlane = Plane>(
  point: ReadonlyVec3,
  normal: ReadonlyVec3,
  out: Out = newVec4(),
): Filled<Out> {
  const { 0: x, 1: y, 2: z } = normal;
  const length = length3(x, y, z) || 1;
  const d = -(x / length) * point[0] - (y / length) * point[1] - (z / length) * point[2];
  out[0] = x / length;
  out[1] = y / length;
  out[2] = z / length;
  out[3] = d;
  return out;
}

/** The plane through three points, facing as {@link triangleNormal} does. Points on one line give the zero plane. */
export function planeFromPoints<Out extends WritablePlane = Plane>(
  a: ReadonlyVec3,
  b: ReadonlyVec3,
  c: ReadonlyVec3,
  out: Out = newVec4(),
): Filled<Out> {
  return planeFromPointNormal<Out>(a, triangleNormal(a, b, c, faceNormal), out);
}

/** The same plane with a unit normal. A zero normal gives the zero plane. */
export function planeNormalize<Out extends WritablePlane = Plane>(
  plane: ReadonlyPlane,
  out: Out = newVec4(),
): Filled<Out> {
  const { 0: x, 1: y, 2: z, 3: d } = plane;
  const length = length3(x, y, z);
  const divisor = length || 1;
  out[0] = x / divisor;
  out[1] = y / divisor;
  out[2] = z / divisor;
  out[3] = length === 0 ? 0 : d / divisor;
  return out;
}

/**
 * The distance from the plane to `p`, positive on the side that the normal points to. The normal must be unit: see
 * {@link planeNormalize}.
 */
export function planeSignedDistance(plane: ReadonlyPlane, p: ReadonlyVec3): number {
  return plane[0] * p[0] + plane[1] * p[1] + plane[2] * p[2] + plane[3];
}

/** The closest point of the plane to `p`. The normal must be unit: see {@link planeNormalize}. */
export function planeProjectPoint<Out extends WritableVec3 = Vec3>(
  plane: ReadonlyPlane,
  p: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  const height = planeSignedDistance(plane, p);
  for (let axis = 0; axis < 3; axis++) out[axis] = p[axis] - height * plane[axis];
  return out;
}

/** The mirror image of `p` in the plane. The normal must be unit. To reflect a direction, see {@link vec3Reflect}. */
export function planeReflectPoint<Out extends WritableVec3 = Vec3>(
  plane: ReadonlyPlane,
  p: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  const height = planeSignedDistance(plane, p);
  for (let axis = 0; axis < 3; axis++) out[axis] = p[axis] - 2 * height * plane[axis];
  return out;
}

/**
 * The plane under an affine matrix, with a unit normal. Pass the matrix that moves points, not its inverse.
 * Points keep their side, also under a mirror. If the matrix collapses the plane, it gives the zero plane.
 */
export function planeTransform<Out extends WritablePlane = Plane>(
  m: ReadonlyMat4,
  plane: ReadonlyPlane,
  out: Out = newVec4(),
): Filled<Out> {
  const { 0: x, 1: y, 2: z, 3: d } = plane;
  const { 0: ax, 1: ay, 2: az, 4: bx, 5: by, 6: bz, 8: cx, 9: cy, 10: cz } = m;
  // The cofactors are the inverse transpose times the determinant, and exist for any matrix.
  const bcX = by * cz - bz * cy;
  const bcY = bz * cx - bx * cz;
  const bcZ = bx * cy - by * cx;
  const nx = x * bcX + y * (cy * az - cz * ay) + z * (ay * bz - az * by);
  const ny = x * bcY + y * (cz * ax - cx * az) + z * (az * bx - ax * bz);
  const nz = x * bcZ + y * (cx * ay - cy * ax) + z * (ax * by - ay * bx);
  const volume = ax * bcX + ay * bcY + az * bcZ;
  const side = isMirror(m, 4) ? -1 : 1;
  const length = length3(nx, ny, nz);
  const divisor = side * (length || 1);
  out[3] = length === 0 ? 0 : (d * volume - (nx * m[12] + ny * m[13] + nz * m[14])) / divisor;
  out[0] = nx / divisor;
  out[1] = ny / divisor;
  out[2] = nz / divisor;
  return out;
}

/**
 * Where the segment meets the plane, as `t` from 0 at `a` to 1 at `b`, ends included. A segment that lies in the
 * plane hits at 0. For a ray, see {@link rayIntersectPlane}.
 */
export function planeIntersectSegment(
  plane: ReadonlyPlane,
  a: ReadonlyVec3,
  b: ReadonlyVec3,
  out: RayHit = newRayHit(),
): RayHit {
  const heightA = planeSignedDistance(plane, a);
  const heightB = planeSignedDistance(plane, b);
  out.hit = Math.min(heightA, heightB) <= 0 && Math.max(heightA, heightB) >= 0;
  if (out.hit) out.t = Math.abs(heightA / (heightA - heightB || 1));
  else out.t = F32_MAX;
  return out;
}
