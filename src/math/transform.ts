import { newMatrix, newVec3, newVec4 } from './internal/create.ts';
import { length3 } from './internal/length.ts';
import { isMirror } from './internal/matrix.ts';
import { mat4Transpose } from './mat4.ts';
import type {
  Filled,
  Mat4,
  ReadonlyMat4,
  ReadonlyVec3,
  ReadonlyVec4,
  Vec3,
  Vec4,
  WritableMat4,
  WritableVec3,
  WritableVec4,
} from './types.ts';

/**
 * Transforms a point, translation included, and divides by w. With a view-projection matrix, it projects a world
 * position to NDC, and with the inverse it unprojects one. Where w is 0, the division is left out. See also
 * {@link mat4TransformDirection} and {@link mat4TransformNormal}.
 */
export function mat4TransformPoint<Out extends WritableVec3 = Vec3>(
  m: ReadonlyMat4,
  p: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  const { 0: x, 1: y, 2: z } = p;
  const w = m[3] * x + m[7] * y + m[11] * z + m[15];
  // Most matrices are affine, and a division costs as much as the rest.
  const inverseW = w === 1 || w === 0 ? 1 : 1 / w;
  const px = m[0] * x + m[4] * y + m[8] * z + m[12];
  const py = m[1] * x + m[5] * y + m[9] * z + m[13];
  const pz = m[2] * x + m[6] * y + m[10] * z + m[14];
  out[0] = px * inverseW;
  out[1] = py * inverseW;
  out[2] = pz * inverseW;
  return out;
}

/**
 * Transforms a direction or an offset: translation is left out, and the result is not normalised. For the
 * normal of a surface, see {@link mat4TransformNormal}.
 */
export function mat4TransformDirection<Out extends WritableVec3 = Vec3>(
  m: ReadonlyMat4,
  v: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  const { 0: x, 1: y, 2: z } = v;
  out[0] = m[0] * x + m[4] * y + m[8] * z;
  out[1] = m[1] * x + m[5] * y + m[9] * z;
  out[2] = m[2] * x + m[6] * y + m[10] * z;
  return out;
}

/**
 * The unit normal of a surface after the affine transform `m`. It stays perpendicular under uneven scale
 * and shear, and on the same side under a mirror. `m` need not be invertible: one that flattens space is
 * never a mirror, and a surface that collapses to a line gives zero. For many normals and one matrix, see
 * {@link mat3NormalFromMat4}.
 */
export function mat4TransformNormal<Out extends WritableVec3 = Vec3>(
  m: ReadonlyMat4,
  normal: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  const { 0: x, 1: y, 2: z } = normal;
  const { 0: a0, 1: a1, 2: a2, 4: b0, 5: b1, 6: b2, 8: c0, 9: c1, 10: c2 } = m;
  // The cofactors are the inverse transpose times the determinant.
  const nx = (b1 * c2 - b2 * c1) * x + (c1 * a2 - c2 * a1) * y + (a1 * b2 - a2 * b1) * z;
  const ny = (b2 * c0 - b0 * c2) * x + (c2 * a0 - c0 * a2) * y + (a2 * b0 - a0 * b2) * z;
  const nz = (b0 * c1 - b1 * c0) * x + (c0 * a1 - c1 * a0) * y + (a0 * b1 - a1 * b0) * z;
  const length = (length3(nx, ny, nz) || 1) * (isMirror(m, 4) ? -1 : 1);
  out[0] = nx / length;
  out[1] = ny / length;
  out[2] = nz / length;
  return out;
}

/**
 * Transforms homogeneous coordinates, as into clip space: the product `m × v`, with no division by w.
 * {@link mat4TransformPoint} divides.
 */
export function mat4TransformVec4<Out extends WritableVec4 = Vec4>(
  m: ReadonlyMat4,
  v: ReadonlyVec4,
  out: Out = newVec4(),
): Filled<Out> {
  const { 0: x, 1: y, 2: z, 3: w } = v;
  out[0] = m[0] * x + m[4] * y + m[8] * z + m[12] * w;
  out[1] = m[1] * x + m[5] * y + m[9] * z + m[13] * w;
  out[2] = m[2] * x + m[6] * y + m[10] * z + m[14] * w;
  out[3] = m[3] * x + m[7] * y + m[11] * z + m[15] * w;
  return out;
}

/**
 * The look-at view matrix, from world space to that of a camera at `eye` which faces the target `center`. `up` need
 * not be unit or perpendicular.
 *
 * If `up` is zero or along the view, −Z stands in for it (+Y for a view close to the Z axis). If `eye` is at
 * `center`, the rotation is the identity. An `up` within f32's rounding of the view counts as along it, so that
 * TypeScript and WGSL agree. For the camera's own matrix, see {@link mat4TargetTo}.
 */
export function mat4LookAt<Out extends WritableMat4 = Mat4>(
  eye: ReadonlyVec3,
  center: ReadonlyVec3,
  up: ReadonlyVec3,
  out: Out = newMatrix(16),
): Filled<Out> {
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
  // If `up` is along the view to within f32's rounding, the direction of their cross product is noise.
  if (length3(rx, ry, rz) <= 1e-6 * length3(uy * bz, uz * bx, ux * by)) {
    const nearZ = Math.abs(bz) > 0.9;
    rx = nearZ ? bz : by;
    ry = nearZ ? 0 : -bx;
    rz = nearZ ? -bx : 0;
  }
  // Rounding tilts a short cross product, so it is made perpendicular to the view again.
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

/**
 * Makes an object look at a target. It gives the model matrix at `eye` whose −Z faces `center`: the inverse of
 * {@link mat4LookAt}, with the same fallbacks. For the rotation alone, see {@link quatLookRotation}.
 */
export function mat4TargetTo<Out extends WritableMat4 = Mat4>(
  eye: ReadonlyVec3,
  center: ReadonlyVec3,
  up: ReadonlyVec3,
  out: Out = newMatrix(16),
): Filled<Out> {
  const { 0: x, 1: y, 2: z } = eye;
  mat4Transpose(mat4LookAt(eye, center, up, out), out);
  out[3] = out[7] = out[11] = 0;
  out[12] = x;
  out[13] = y;
  out[14] = z;
  return out;
}
