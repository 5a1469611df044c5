import { EPSILON } from './constants.ts';
import { newMatrix, newVec2 } from './internal/create.ts';
import { invert2 } from './internal/invert.ts';
import { scalarEquals } from './scalar.ts';
import type {
  Filled,
  Mat2,
  MatrixFrom,
  ReadonlyMat2,
  ReadonlyVec2,
  Vec2,
  WritableMat2,
  WritableVec2,
} from './types.ts';

/** The 2×2 identity matrix, which changes nothing. */
export function mat2Identity<Out extends WritableMat2 = Mat2>(out: Out = newMatrix(4)): Filled<Out> {
  for (let i = 0; i < 4; i++) out[i] = i % 3 === 0 ? 1 : 0;
  return out;
}

/**
 * Copies `m` to `out`, which may have another precision.
 *
 * @cpuOnly It mutates its first argument.
 */
export function mat2Copy<Out extends WritableMat2>(out: Out, m: ReadonlyMat2): Out {
  for (let i = 0; i < 4; i++) out[i] = m[i];
  return out;
}

/** The matrix of a 2D rotation by `angle` radians, from +X toward +Y. */
export function mat2FromRotation<Out extends WritableMat2 = Mat2>(
  angle: number,
  out: Out = newMatrix(4),
): Filled<Out> {
  const sine = Math.sin(angle);
  out[0] = out[3] = Math.cos(angle);
  out[1] = sine;
  out[2] = -sine;
  return out;
}

/** A 2D matrix that scales along each axis. */
export function mat2FromScale<Out extends WritableMat2 = Mat2>(
  scale: ReadonlyVec2,
  out: Out = newMatrix(4),
): Filled<Out> {
  const { 0: x, 1: y } = scale;
  out[0] = x;
  out[1] = out[2] = 0;
  out[3] = y;
  return out;
}

/** The sum, entry by entry. */
export function mat2Add<
  A extends ReadonlyMat2,
  B extends ReadonlyMat2,
  Out extends WritableMat2 = MatrixFrom<A | B>,
>(a: A, b: B, out: Out = newMatrix(4, a, b)): Filled<Out> {
  for (let i = 0; i < 4; i++) out[i] = a[i] + b[i];
  return out;
}

/** Every entry times `factor`. */
export function mat2MultiplyScalar<M extends ReadonlyMat2, Out extends WritableMat2 = MatrixFrom<M>>(
  m: M,
  factor: number,
  out: Out = newMatrix(4, m),
): Filled<Out> {
  for (let i = 0; i < 4; i++) out[i] = m[i] * factor;
  return out;
}

/** The product `a × b`: the transform `b`, then `a`. */
export function mat2Multiply<
  A extends ReadonlyMat2,
  B extends ReadonlyMat2,
  Out extends WritableMat2 = MatrixFrom<A | B>,
>(a: A, b: B, out: Out = newMatrix(4, a, b)): Filled<Out> {
  const { 0: a0, 1: a1, 2: a2, 3: a3 } = a;
  const { 0: b0, 1: b1, 2: b2, 3: b3 } = b;
  out[0] = a0 * b0 + a2 * b1;
  out[1] = a1 * b0 + a3 * b1;
  out[2] = a0 * b2 + a2 * b3;
  out[3] = a1 * b2 + a3 * b3;
  return out;
}

/** Swaps rows and columns. For a pure rotation, that is the inverse. */
export function mat2Transpose<M extends ReadonlyMat2, Out extends WritableMat2 = MatrixFrom<M>>(
  m: M,
  out: Out = newMatrix(4, m),
): Filled<Out> {
  const m1 = m[1];
  out[0] = m[0];
  out[3] = m[3];
  out[1] = m[2];
  out[2] = m1;
  return out;
}

/**
 * The determinant: the factor by which `m` scales areas. It is negative for a mirror. To ask whether there is an
 * inverse, use {@link mat2IsInvertible}.
 */
export function mat2Determinant(m: ReadonlyMat2): number {
  return m[0] * m[3] - m[1] * m[2];
}

/** The inverse, or the identity if `m` is singular. See {@link mat2TryInverse} to be told of that. */
export function mat2Inverse<M extends ReadonlyMat2, Out extends WritableMat2 = MatrixFrom<M>>(
  m: M,
  out: Out = newMatrix(4, m),
): Filled<Out> {
  return invert2(m, out) ? out : mat2Identity(out);
}

/**
 * {@link mat2Inverse}, or `null` if `m` is singular.
 *
 * @cpuOnly It may return null.
 */
export function mat2TryInverse<M extends ReadonlyMat2, Out extends WritableMat2 = MatrixFrom<M>>(
  m: M,
  out: Out = newMatrix(4, m),
): Filled<Out> | null {
  return invert2(m, out) ? out : null;
}

/** Whether `m` has an inverse, by the rule of {@link mat4IsInvertible}: scale makes no difference. */
export function mat2IsInvertible(m: ReadonlyMat2): boolean {
  return invert2(m, null);
}

/** Whether two matrices are approximately equal: each pair of entries passes {@link scalarEquals}. */
export function mat2Equals(a: ReadonlyMat2, b: ReadonlyMat2, tolerance: number = EPSILON): boolean {
  for (let i = 0; i < 4; i++) if (!scalarEquals(a[i], b[i], tolerance)) return false;
  return true;
}

/** Transforms a 2D vector: the product `m × v`. */
export function mat2TransformVec2<Out extends WritableVec2 = Vec2>(
  m: ReadonlyMat2,
  v: ReadonlyVec2,
  out: Out = newVec2(),
): Filled<Out> {
  const x = m[0] * v[0] + m[2] * v[1];
  out[1] = m[1] * v[0] + m[3] * v[1];
  out[0] = x;
  return out;
}
