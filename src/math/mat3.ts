import { EPSILON } from './constants.ts';
import { newMatrix, newVec2, newVec3 } from './internal/create.ts';
import { invert3 } from './internal/invert.ts';
import { determinant3, isFlat, writeQuatColumns } from './internal/matrix.ts';
import { scalarEquals } from './scalar.ts';
import type {
  Filled,
  Mat3,
  MatrixFrom,
  ReadonlyMat3,
  ReadonlyMat4,
  ReadonlyQuat,
  ReadonlyVec2,
  ReadonlyVec3,
  Vec2,
  Vec3,
  WritableMat3,
  WritableVec2,
  WritableVec3,
} from './types.ts';

/** The 3×3 identity matrix, which changes nothing. */
export function mat3Identity<Out extends WritableMat3 = Mat3>(out: Out = newMatrix(9)): Filled<Out> {
  for (let i = 0; i < 9; i++) out[i] = i % 4 === 0 ? 1 : 0;
  return out;
}

/**
 * Copies `m` to `out`, which may have another precision.
 *
 * @cpuOnly It mutates its first argument.
 */
export function mat3Copy<Out extends WritableMat3>(out: Out, m: ReadonlyMat3): Out {
  for (let i = 0; i < 9; i++) out[i] = m[i];
  return out;
}

/** The rotation matrix of a unit quaternion. {@link quatFromMat3} goes the other way. */
export function mat3FromQuat<Out extends WritableMat3 = Mat3>(
  q: ReadonlyQuat,
  out: Out = newMatrix(9),
): Filled<Out> {
  writeQuatColumns(q, 3, out);
  return out;
}

/**
 * The upper left 3×3: rotation, scale and shear. For the matrix that transforms normals, see
 * {@link mat3NormalFromMat4}.
 */
export function mat3FromMat4<M extends ReadonlyMat4, Out extends WritableMat3 = MatrixFrom<M>>(
  m: M,
  out: Out = newMatrix(9, m),
): Filled<Out> {
  for (let i = 0; i < 9; i++) out[i] = m[i + ((i / 3) | 0)];
  return out;
}

const cofactors = /* @__PURE__ */ new Float64Array(9);

/** The cofactors of the upper left 3×3, scaled so that their squares add up to 1, or else the identity. */
function unitCofactors<Out extends WritableMat3>(m: ReadonlyMat4, out: Out): Out {
  let squared = 0;
  for (let i = 0; i < 9; i++) {
    const b = 4 * ((((i / 3) | 0) + 1) % 3);
    const c = (b + 4) % 12;
    cofactors[i] = m[b + ((i + 1) % 3)] * m[c + ((i + 2) % 3)] - m[b + ((i + 2) % 3)] * m[c + ((i + 1) % 3)];
    squared += cofactors[i] * cofactors[i];
  }
  if (!(squared > 0 && squared < Infinity)) return mat3Identity(out);
  for (let i = 0; i < 9; i++) out[i] = cofactors[i] / Math.sqrt(squared);
  return out;
}

/**
 * The normal matrix, which keeps normals perpendicular to surfaces under `m`: the inverse transpose of its upper
 * left 3×3. It does not keep them unit; {@link mat4TransformNormal} does, and points them the same way.
 *
 * If `m` flattens space onto a plane, as a scale of zero does, the result takes each normal onto that of the plane.
 * If it collapses space to a line or a point, the result is the identity. In a shader,
 * {@link mat3NormalFromMat4Unchecked} is far smaller, and serves ordinary matrices.
 */
export function mat3NormalFromMat4<M extends ReadonlyMat4, Out extends WritableMat3 = MatrixFrom<M>>(
  m: M,
  out: Out = newMatrix(9, m),
): Filled<Out> {
  return !isFlat(m, 4) && invert3(m, 4, out) ? mat3Transpose(out, out) : unitCofactors(m, out);
}

/**
 * {@link mat3NormalFromMat4} for a shader that knows its matrix to be ordinary, as {@link mat4InverseUnchecked}
 * describes. A scale of zero gives the identity.
 */
export function mat3NormalFromMat4Unchecked<M extends ReadonlyMat4, Out extends WritableMat3 = MatrixFrom<M>>(
  m: M,
  out: Out = newMatrix(9, m),
): Filled<Out> {
  return invert3(m, 4, out) ? mat3Transpose(out, out) : mat3Identity(out);
}

/** The sum, entry by entry. */
export function mat3Add<
  A extends ReadonlyMat3,
  B extends ReadonlyMat3,
  Out extends WritableMat3 = MatrixFrom<A | B>,
>(a: A, b: B, out: Out = newMatrix(9, a, b)): Filled<Out> {
  for (let i = 0; i < 9; i++) out[i] = a[i] + b[i];
  return out;
}

/** Every entry times `factor`. To scale an object, see {@link mat3Scale}. */
export function mat3MultiplyScalar<M extends ReadonlyMat3, Out extends WritableMat3 = MatrixFrom<M>>(
  m: M,
  factor: number,
  out: Out = newMatrix(9, m),
): Filled<Out> {
  for (let i = 0; i < 9; i++) out[i] = m[i] * factor;
  return out;
}

/** The product `a × b`: the transform `b`, then `a`. */
export function mat3Multiply<
  A extends ReadonlyMat3,
  B extends ReadonlyMat3,
  Out extends WritableMat3 = MatrixFrom<A | B>,
>(a: A, b: B, out: Out = newMatrix(9, a, b)): Filled<Out> {
  const { 0: a0, 1: a1, 2: a2, 3: a3, 4: a4, 5: a5, 6: a6, 7: a7, 8: a8 } = a;
  for (let i = 0; i < 9; i += 3) {
    const x = b[i];
    const y = b[i + 1];
    const z = b[i + 2];
    out[i] = a0 * x + a3 * y + a6 * z;
    out[i + 1] = a1 * x + a4 * y + a7 * z;
    out[i + 2] = a2 * x + a5 * y + a8 * z;
  }
  return out;
}

/** Swaps rows and columns. For a pure rotation, that is the inverse. */
export function mat3Transpose<M extends ReadonlyMat3, Out extends WritableMat3 = MatrixFrom<M>>(
  m: M,
  out: Out = newMatrix(9, m),
): Filled<Out> {
  const { 1: m1, 2: m2, 5: m5 } = m;
  out[0] = m[0];
  out[4] = m[4];
  out[8] = m[8];
  out[1] = m[3];
  out[3] = m1;
  out[2] = m[6];
  out[6] = m2;
  out[5] = m[7];
  out[7] = m5;
  return out;
}

/**
 * The determinant: the factor by which `m` scales volumes. It is negative for a mirror. To ask whether there is an
 * inverse, use {@link mat3IsInvertible}.
 */
export function mat3Determinant(m: ReadonlyMat3): number {
  return determinant3(m, 3);
}

/**
 * The inverse, or the identity if `m` is singular. See {@link mat3TryInverse} to be told of that. In a shader,
 * {@link mat3InverseUnchecked} is far smaller, and serves ordinary matrices.
 */
export function mat3Inverse<M extends ReadonlyMat3, Out extends WritableMat3 = MatrixFrom<M>>(
  m: M,
  out: Out = newMatrix(9, m),
): Filled<Out> {
  return invert3(m, 3, out) ? out : mat3Identity(out);
}

/**
 * {@link mat3Inverse} for a shader that knows its matrix to be ordinary, as {@link mat4InverseUnchecked} describes.
 * A scale of zero gives the identity.
 */
export function mat3InverseUnchecked<M extends ReadonlyMat3, Out extends WritableMat3 = MatrixFrom<M>>(
  m: M,
  out: Out = newMatrix(9, m),
): Filled<Out> {
  return mat3Inverse(m, out);
}

/**
 * {@link mat3Inverse}, or `null` if `m` is singular.
 *
 * @cpuOnly It may return null.
 */
export function mat3TryInverse<M extends ReadonlyMat3, Out extends WritableMat3 = MatrixFrom<M>>(
  m: M,
  out: Out = newMatrix(9, m),
): Filled<Out> | null {
  return invert3(m, 3, out) ? out : null;
}

/** Whether `m` has an inverse, by the rule of {@link mat4IsInvertible}: scale makes no difference. */
export function mat3IsInvertible(m: ReadonlyMat3): boolean {
  return invert3(m, 3, null);
}

/** Whether two matrices are approximately equal: each pair of entries passes {@link scalarEquals}. */
export function mat3Equals(a: ReadonlyMat3, b: ReadonlyMat3, tolerance: number = EPSILON): boolean {
  for (let i = 0; i < 9; i++) if (!scalarEquals(a[i], b[i], tolerance)) return false;
  return true;
}

/** Transforms a 3D vector: the product `m × v`. For a 2D point, see {@link mat3TransformPoint}. */
export function mat3TransformVec3<Out extends WritableVec3 = Vec3>(
  m: ReadonlyMat3,
  v: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  const { 0: x, 1: y, 2: z } = v;
  out[0] = m[0] * x + m[3] * y + m[6] * z;
  out[1] = m[1] * x + m[4] * y + m[7] * z;
  out[2] = m[2] * x + m[5] * y + m[8] * z;
  return out;
}

/**
 * A 2D translation matrix, for {@link mat3TransformPoint}. To move a matrix that you have, see
 * {@link mat3Translate}.
 */
export function mat3FromTranslation<Out extends WritableMat3 = Mat3>(
  translation: ReadonlyVec2,
  out: Out = newMatrix(9),
): Filled<Out> {
  const { 0: x, 1: y } = translation;
  mat3Identity(out);
  out[6] = x;
  out[7] = y;
  return out;
}

/** The matrix of a 2D rotation by `angle` radians, from +X toward +Y. For a 3D one, see {@link mat3FromQuat}. */
export function mat3FromRotation<Out extends WritableMat3 = Mat3>(
  angle: number,
  out: Out = newMatrix(9),
): Filled<Out> {
  return mat3Rotate(mat3Identity(out), angle, out);
}

/** A 2D matrix that scales along each axis. To scale a matrix that you have, see {@link mat3Scale}. */
export function mat3FromScale<Out extends WritableMat3 = Mat3>(
  scale: ReadonlyVec2,
  out: Out = newMatrix(9),
): Filled<Out> {
  const { 0: x, 1: y } = scale;
  mat3Identity(out);
  out[0] = x;
  out[4] = y;
  return out;
}

/** Moves a 2D transform along its own axes: `m × mat3FromTranslation(translation)`. */
export function mat3Translate<M extends ReadonlyMat3, Out extends WritableMat3 = MatrixFrom<M>>(
  m: M,
  translation: ReadonlyVec2,
  out: Out = newMatrix(9, m),
): Filled<Out> {
  const { 0: x, 1: y } = translation;
  for (let i = 0; i < 6; i++) out[i] = m[i];
  for (let i = 0; i < 3; i++) out[6 + i] = m[i] * x + m[3 + i] * y + m[6 + i];
  return out;
}

/** Rotates a 2D transform by `angle` radians about its own origin: `m × mat3FromRotation(angle)`. */
export function mat3Rotate<M extends ReadonlyMat3, Out extends WritableMat3 = MatrixFrom<M>>(
  m: M,
  angle: number,
  out: Out = newMatrix(9, m),
): Filled<Out> {
  const sine = Math.sin(angle);
  const cosine = Math.cos(angle);
  for (let i = 0; i < 3; i++) {
    const x = m[i];
    const y = m[3 + i];
    out[i] = x * cosine + y * sine;
    out[3 + i] = y * cosine - x * sine;
    out[6 + i] = m[6 + i];
  }
  return out;
}

/** Scales a 2D transform along its own axes: `m × mat3FromScale(scale)`. */
export function mat3Scale<M extends ReadonlyMat3, Out extends WritableMat3 = MatrixFrom<M>>(
  m: M,
  scale: ReadonlyVec2,
  out: Out = newMatrix(9, m),
): Filled<Out> {
  const { 0: x, 1: y } = scale;
  for (let i = 0; i < 3; i++) {
    out[i] = m[i] * x;
    out[3 + i] = m[3 + i] * y;
    out[6 + i] = m[6 + i];
  }
  return out;
}

/** Transforms a 2D point and divides by its third coordinate. Where that is 0, the division is left out. */
export function mat3TransformPoint<Out extends WritableVec2 = Vec2>(
  m: ReadonlyMat3,
  p: ReadonlyVec2,
  out: Out = newVec2(),
): Filled<Out> {
  const { 0: x, 1: y } = p;
  const w = m[2] * x + m[5] * y + m[8] || 1;
  out[0] = (m[0] * x + m[3] * y + m[6]) / w;
  out[1] = (m[1] * x + m[4] * y + m[7]) / w;
  return out;
}
