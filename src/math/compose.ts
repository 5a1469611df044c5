import { newMatrix, newVec4 } from './internal/create.ts';
import { writeQuatColumns } from './internal/matrix.ts';
import { mat4Copy, mat4Identity } from './mat4.ts';
import { quatFromAxisAngle } from './orientation.ts';
import type {
  Filled,
  Mat4,
  MatrixFrom,
  Quat,
  ReadonlyMat4,
  ReadonlyQuat,
  ReadonlyVec3,
  WritableMat4,
} from './types.ts';

/** A translation matrix. To move a matrix that you have, see {@link mat4Translate}. */
export function mat4FromTranslation<Out extends WritableMat4 = Mat4>(
  translation: ReadonlyVec3,
  out: Out = newMatrix(16),
): Filled<Out> {
  const { 0: x, 1: y, 2: z } = translation;
  mat4Identity(out);
  out[12] = x;
  out[13] = y;
  out[14] = z;
  return out;
}

/** A matrix that scales along each axis. To scale a matrix that you have, see {@link mat4Scale}. */
export function mat4FromScale<Out extends WritableMat4 = Mat4>(
  scale: ReadonlyVec3,
  out: Out = newMatrix(16),
): Filled<Out> {
  const { 0: x, 1: y, 2: z } = scale;
  mat4Identity(out);
  out[0] = x;
  out[5] = y;
  out[10] = z;
  return out;
}

/** The change of basis that takes +X, +Y and +Z to the given vectors, as they are, with no translation. */
export function mat4FromBasis<Out extends WritableMat4 = Mat4>(
  x: ReadonlyVec3,
  y: ReadonlyVec3,
  z: ReadonlyVec3,
  out: Out = newMatrix(16),
): Filled<Out> {
  const { 0: x0, 1: x1, 2: x2 } = x;
  const { 0: y0, 1: y1, 2: y2 } = y;
  const { 0: z0, 1: z1, 2: z2 } = z;
  mat4Identity(out);
  out[0] = x0;
  out[1] = x1;
  out[2] = x2;
  out[4] = y0;
  out[5] = y1;
  out[6] = y2;
  out[8] = z0;
  out[9] = z1;
  out[10] = z2;
  return out;
}

/** The rotation matrix of a unit quaternion. {@link quatFromRotationMatrix} goes the other way. */
export function mat4FromQuat<Out extends WritableMat4 = Mat4>(
  q: ReadonlyQuat,
  out: Out = newMatrix(16),
): Filled<Out> {
  writeQuatColumns(q, 4, out);
  out[3] = out[7] = out[11] = out[12] = out[13] = out[14] = 0;
  out[15] = 1;
  return out;
}

const turn = /* @__PURE__ */ newVec4<Quat>();

/**
 * The matrix of a right-handed rotation by `angle` radians about `axis`, which need not be unit. A zero axis gives
 * the identity. To rotate a matrix that you have, see {@link mat4Rotate}.
 */
export function mat4FromAxisAngle<Out extends WritableMat4 = Mat4>(
  axis: ReadonlyVec3,
  angle: number,
  out: Out = newMatrix(16),
): Filled<Out> {
  return mat4FromQuat(quatFromAxisAngle(axis, angle, turn), out);
}

/** The matrix of a rotation by `angle` radians about X, from +Y toward +Z. See also {@link mat4RotateX}. */
export function mat4FromRotationX<Out extends WritableMat4 = Mat4>(
  angle: number,
  out: Out = newMatrix(16),
): Filled<Out> {
  return mat4RotateX(mat4Identity(out), angle, out);
}

/** The matrix of a rotation by `angle` radians about Y, from +Z toward +X. See also {@link mat4RotateY}. */
export function mat4FromRotationY<Out extends WritableMat4 = Mat4>(
  angle: number,
  out: Out = newMatrix(16),
): Filled<Out> {
  return mat4RotateY(mat4Identity(out), angle, out);
}

/** The matrix of a rotation by `angle` radians about Z, from +X toward +Y. See also {@link mat4RotateZ}. */
export function mat4FromRotationZ<Out extends WritableMat4 = Mat4>(
  angle: number,
  out: Out = newMatrix(16),
): Filled<Out> {
  return mat4RotateZ(mat4Identity(out), angle, out);
}

/**
 * The rigid transform that rotates by a unit quaternion, then translates. With a scale, it is
 * {@link mat4FromRotationTranslationScale}.
 */
export function mat4FromRotationTranslation<Out extends WritableMat4 = Mat4>(
  rotation: ReadonlyQuat,
  translation: ReadonlyVec3,
  out: Out = newMatrix(16),
): Filled<Out> {
  const { 0: x, 1: y, 2: z } = translation;
  mat4FromQuat(rotation, out);
  out[12] = x;
  out[13] = y;
  out[14] = z;
  return out;
}

/**
 * Composes a model matrix from translation, rotation and scale (TRS). It scales, then rotates by a unit quaternion,
 * then translates. {@link mat4Decompose} undoes it.
 */
export function mat4FromRotationTranslationScale<Out extends WritableMat4 = Mat4>(
  rotation: ReadonlyQuat,
  translation: ReadonlyVec3,
  scale: ReadonlyVec3,
  out: Out = newMatrix(16),
): Filled<Out> {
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

/** `m` with its translation, or position, replaced. {@link mat4GetTranslation} reads it. */
export function mat4WithTranslation<M extends ReadonlyMat4, Out extends WritableMat4 = MatrixFrom<M>>(
  m: M,
  translation: ReadonlyVec3,
  out: Out = newMatrix(16, m),
): Filled<Out> {
  const { 0: x, 1: y, 2: z } = translation;
  mat4Copy(out, m);
  out[12] = x;
  out[13] = y;
  out[14] = z;
  return out;
}

/**
 * Moves `m` along its own, local axes: `m × mat4FromTranslation(translation)`. To set its position, see
 * {@link mat4WithTranslation}.
 */
export function mat4Translate<M extends ReadonlyMat4, Out extends WritableMat4 = MatrixFrom<M>>(
  m: M,
  translation: ReadonlyVec3,
  out: Out = newMatrix(16, m),
): Filled<Out> {
  const { 0: x, 1: y, 2: z } = translation;
  for (let i = 0; i < 4; i++) {
    const a = m[i];
    const b = m[4 + i];
    const c = m[8 + i];
    out[i] = a;
    out[4 + i] = b;
    out[8 + i] = c;
    out[12 + i] = a * x + b * y + c * z + m[12 + i];
  }
  return out;
}

/** Scales `m` along its own, local axes: `m × mat4FromScale(scale)`. */
export function mat4Scale<M extends ReadonlyMat4, Out extends WritableMat4 = MatrixFrom<M>>(
  m: M,
  scale: ReadonlyVec3,
  out: Out = newMatrix(16, m),
): Filled<Out> {
  const { 0: x, 1: y, 2: z } = scale;
  for (let i = 0; i < 4; i++) {
    out[i] = m[i] * x;
    out[4 + i] = m[4 + i] * y;
    out[8 + i] = m[8 + i] * z;
    out[12 + i] = m[12 + i];
  }
  return out;
}

const turned = /* @__PURE__ */ new Float64Array(9);

/**
 * Rotates `m` by `angle` radians about an axis in its own, local space: `m × mat4FromAxisAngle(axis, angle)`. The
 * axis need not be unit, and a zero axis changes nothing.
 */
export function mat4Rotate<M extends ReadonlyMat4, Out extends WritableMat4 = MatrixFrom<M>>(
  m: M,
  axis: ReadonlyVec3,
  angle: number,
  out: Out = newMatrix(16, m),
): Filled<Out> {
  writeQuatColumns(quatFromAxisAngle(axis, angle, turn), 3, turned);
  for (let i = 0; i < 4; i++) {
    const a = m[i];
    const b = m[4 + i];
    const c = m[8 + i];
    out[i] = a * turned[0] + b * turned[1] + c * turned[2];
    out[4 + i] = a * turned[3] + b * turned[4] + c * turned[5];
    out[8 + i] = a * turned[6] + b * turned[7] + c * turned[8];
    out[12 + i] = m[12 + i];
  }
  return out;
}

/** Turns the column that starts at `first` toward the one that starts at `second`. */
function turnColumns<Out extends WritableMat4>(
  m: ReadonlyMat4,
  first: number,
  second: number,
  angle: number,
  out: Out,
): Out {
  const sine = Math.sin(angle);
  const cosine = Math.cos(angle);
  const kept = 12 - first - second;
  for (let i = 0; i < 4; i++) {
    const a = m[first + i];
    const b = m[second + i];
    out[first + i] = a * cosine + b * sine;
    out[second + i] = b * cosine - a * sine;
    out[kept + i] = m[kept + i];
    out[12 + i] = m[12 + i];
  }
  return out;
}

/** Rotates `m` by `angle` radians about its own X axis: `m × mat4FromRotationX(angle)`. */
export function mat4RotateX<M extends ReadonlyMat4, Out extends WritableMat4 = MatrixFrom<M>>(
  m: M,
  angle: number,
  out: Out = newMatrix(16, m),
): Filled<Out> {
  return turnColumns(m, 4, 8, angle, out);
}

/** Rotates `m` by `angle` radians about its own Y axis: `m × mat4FromRotationY(angle)`. */
export function mat4RotateY<M extends ReadonlyMat4, Out extends WritableMat4 = MatrixFrom<M>>(
  m: M,
  angle: number,
  out: Out = newMatrix(16, m),
): Filled<Out> {
  return turnColumns(m, 8, 0, angle, out);
}

/** Rotates `m` by `angle` radians about its own Z axis: `m × mat4FromRotationZ(angle)`. */
export function mat4RotateZ<M extends ReadonlyMat4, Out extends WritableMat4 = MatrixFrom<M>>(
  m: M,
  angle: number,
  out: Out = newMatrix(16, m),
): Filled<Out> {
  return turnColumns(m, 0, 4, angle, out);
}
