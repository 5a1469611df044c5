import { newMatrix, newVec3 } from './internal/create.ts';
import { length3 } from './internal/length.ts';
import type {
  Mat4,
  ReadonlyMat4,
  ReadonlyQuat,
  ReadonlyVec3,
  Vec3,
  WritableMat4,
  WritableVec3,
} from './types.ts';

/** Scales, then rotates by a unit quaternion, then translates. */
export function mat4FromRotationTranslationScale<Out extends WritableMat4 = Mat4>(
  rotation: ReadonlyQuat,
  translation: ReadonlyVec3,
  scale: ReadonlyVec3,
  out: Out = newMatrix(16),
): NoInfer<Out> {
  const { 0: x, 1: y, 2: z, 3: w } = rotation;
  const { 0: tx, 1: ty, 2: tz } = translation;
  const { 0: sx, 1: sy, 2: sz } = scale;
  out[0] = (1 - 2 * (y * y + z * z)) * sx;
  out[1] = 2 * (x * y + w * z) * sx;
  out[2] = 2 * (x * z - w * y) * sx;
  out[4] = 2 * (x * y - w * z) * sy;
  out[5] = (1 - 2 * (x * x + z * z)) * sy;
  out[6] = 2 * (y * z + w * x) * sy;
  out[8] = 2 * (x * z + w * y) * sz;
  out[9] = 2 * (y * z - w * x) * sz;
  out[10] = (1 - 2 * (x * x + y * y)) * sz;
  out[3] = out[7] = out[11] = 0;
  out[12] = tx;
  out[13] = ty;
  out[14] = tz;
  out[15] = 1;
  return out;
}

/** Transforms a point and divides by w. Where w is 0, the division is left out. */
export function mat4TransformPoint<Out extends WritableVec3 = Vec3>(
  m: ReadonlyMat4,
  p: ReadonlyVec3,
  out: Out = newVec3(),
): NoInfer<Out> {
  const { 0: x, 1: y, 2: z } = p;
  const inverseW = 1 / (m[3] * x + m[7] * y + m[11] * z + m[15] || 1);
  const px = m[0] * x + m[4] * y + m[8] * z + m[12];
  const py = m[1] * x + m[5] * y + m[9] * z + m[13];
  const pz = m[2] * x + m[6] * y + m[10] * z + m[14];
  out[0] = px * inverseW;
  out[1] = py * inverseW;
  out[2] = pz * inverseW;
  return out;
}

/**
 * The view matrix of a camera at `eye` that faces `center`. `up` need not be unit or perpendicular.
 *
 * If `up` is zero or along the view, −Z stands in for it (+Y for a view close to the Z axis). If `eye`
 * is at `center`, the rotation is the identity.
 */
export function mat4LookAt<Out extends WritableMat4 = Mat4>(
  eye: ReadonlyVec3,
  center: ReadonlyVec3,
  up: ReadonlyVec3,
  out: Out = newMatrix(16),
): NoInfer<Out> {
  const { 0: ex, 1: ey, 2: ez } = eye;
  let { 0: ux, 1: uy, 2: uz } = up;
  let bx = ex - center[0];
  let by = ey - center[1];
  let bz = ez - center[2];
  let length = length3(bx, by, bz);
  if (length === 0) {
    length = bz = uy = 1;
    ux = 0;
  }
  bx /= length;
  by /= length;
  bz /= length;

  let rx = uy * bz - uz * by;
  let ry = uz * bx - ux * bz;
  let rz = ux * by - uy * bx;
  // What is left of a cross product that cancelled to rounding error points nowhere.
  if (length3(rx, ry, rz) <= 1e-15 * length3(uy * bz, uz * bx, ux * by)) {
    const nearZ = Math.abs(bz) > 0.9;
    rx = nearZ ? bz : by;
    ry = nearZ ? 0 : -bx;
    rz = nearZ ? -bx : 0;
  }
  // A short cross product is not quite perpendicular to the view.
  const along = rx * bx + ry * by + rz * bz;
  rx -= along * bx;
  ry -= along * by;
  rz -= along * bz;
  length = length3(rx, ry, rz);
  out[0] = rx /= length;
  out[4] = ry /= length;
  out[8] = rz /= length;
  out[1] = ux = by * rz - bz * ry;
  out[5] = uy = bz * rx - bx * rz;
  out[9] = uz = bx * ry - by * rx;
  out[2] = bx;
  out[6] = by;
  out[10] = bz;
  out[3] = out[7] = out[11] = 0;
  out[12] = -(rx * ex + ry * ey + rz * ez);
  out[13] = -(ux * ex + uy * ey + uz * ez);
  out[14] = -(bx * ex + by * ey + bz * ez);
  out[15] = 1;
  return out;
}
