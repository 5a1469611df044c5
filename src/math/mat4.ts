import { EPSILON } from './constants.ts';
import { newMatrix } from './internal/create.ts';
import { invert4, invertAffine } from './internal/invert.ts';
import { scalarEquals } from './scalar.ts';
import type { Filled, Mat4, MatrixFrom, ReadonlyMat3, ReadonlyMat4, WritableMat4 } from './types.ts';

/** The 4×4 identity matrix, which changes nothing. */
export function mat4Identity<Out extends WritableMat4 = Mat4>(out: Out = newMatrix(16)): Filled<Out> {
  for (let i = 0; i < 16; i++) out[i] = i % 5 === 0 ? 1 : 0;
  return out;
}

/**
 * Copies `m` to `out`, which may have another precision.
 *
 * @cpuOnly It mutates its first argument.
 */
export function mat4Copy<Out extends WritableMat4>(out: Out, m: ReadonlyMat4): Out {
  for (let i = 0; i < 16; i++) out[i] = m[i];
  return out;
}

/** The 4×4 matrix with `m` in its upper left, and no translation. {@link mat3FromMat4} goes the other way. */
export function mat4FromMat3<M extends ReadonlyMat3, Out extends WritableMat4 = MatrixFrom<M>>(
  m: M,
  out: Out = newMatrix(16, m),
): Filled<Out> {
  for (let i = 0; i < 9; i++) out[i + ((i / 3) | 0)] = m[i];
  out[3] = out[7] = out[11] = out[12] = out[13] = out[14] = 0;
  out[15] = 1;
  return out;
}

/** The sum, entry by entry. For a weighted sum of joints, see {@link mat4Blend4}. */
export function mat4Add<
  A extends ReadonlyMat4,
  B extends ReadonlyMat4,
  Out extends WritableMat4 = MatrixFrom<A | B>,
>(a: A, b: B, out: Out = newMatrix(16, a, b)): Filled<Out> {
  for (let i = 0; i < 16; i++) out[i] = a[i] + b[i];
  return out;
}

/** Every entry times `factor`. To scale an object, see {@link mat4Scale}. */
export function mat4MultiplyScalar<M extends ReadonlyMat4, Out extends WritableMat4 = MatrixFrom<M>>(
  m: M,
  factor: number,
  out: Out = newMatrix(16, m),
): Filled<Out> {
  for (let i = 0; i < 16; i++) out[i] = m[i] * factor;
  return out;
}

/**
 * The product `a × b`: the transform `b`, then `a`. So a view-projection is `projection × view`, and a world matrix
 * is `parent × local`.
 */
export function mat4Multiply<
  A extends ReadonlyMat4,
  B extends ReadonlyMat4,
  Out extends WritableMat4 = MatrixFrom<A | B>,
>(a: A, b: B, out: Out = newMatrix(16, a, b)): Filled<Out> {
  const { 0: a0, 1: a1, 2: a2, 3: a3, 4: a4, 5: a5, 6: a6, 7: a7 } = a;
  const { 8: a8, 9: a9, 10: a10, 11: a11, 12: a12, 13: a13, 14: a14, 15: a15 } = a;
  for (let i = 0; i < 16; i += 4) {
    const x = b[i];
    const y = b[i + 1];
    const z = b[i + 2];
    const w = b[i + 3];
    out[i] = a0 * x + a4 * y + a8 * z + a12 * w;
    out[i + 1] = a1 * x + a5 * y + a9 * z + a13 * w;
    out[i + 2] = a2 * x + a6 * y + a10 * z + a14 * w;
    out[i + 3] = a3 * x + a7 * y + a11 * z + a15 * w;
  }
  return out;
}

/** Swaps rows and columns. For a pure rotation, that is the inverse. */
export function mat4Transpose<M extends ReadonlyMat4, Out extends WritableMat4 = MatrixFrom<M>>(
  m: M,
  out: Out = newMatrix(16, m),
): Filled<Out> {
  const { 1: m1, 2: m2, 3: m3, 6: m6, 7: m7, 11: m11 } = m;
  out[0] = m[0];
  out[5] = m[5];
  out[10] = m[10];
  out[15] = m[15];
  out[1] = m[4];
  out[4] = m1;
  out[2] = m[8];
  out[8] = m2;
  out[3] = m[12];
  out[12] = m3;
  out[6] = m[9];
  out[9] = m6;
  out[7] = m[13];
  out[13] = m7;
  out[11] = m[14];
  out[14] = m11;
  return out;
}

/**
 * The determinant. For an affine matrix it is the factor by which volumes scale, and negative for a mirror.
 * Its size says nothing about whether the inverse exists: ask {@link mat4IsInvertible}.
 */
export function mat4Determinant(m: ReadonlyMat4): number {
  const { 0: a0, 1: a1, 2: a2, 3: a3, 4: b0, 5: b1, 6: b2, 7: b3 } = m;
  const { 8: c0, 9: c1, 10: c2, 11: c3, 12: d0, 13: d1, 14: d2, 15: d3 } = m;
  return (
    (a0 * b1 - a1 * b0) * (c2 * d3 - c3 * d2) -
    (a0 * b2 - a2 * b0) * (c1 * d3 - c3 * d1) +
    (a0 * b3 - a3 * b0) * (c1 * d2 - c2 * d1) +
    (a1 * b2 - a2 * b1) * (c0 * d3 - c3 * d0) -
    (a1 * b3 - a3 * b1) * (c0 * d2 - c2 * d0) +
    (a2 * b3 - a3 * b2) * (c0 * d1 - c1 * d0)
  );
}

/**
 * The inverse, or the identity if `m` is singular. See {@link mat4IsInvertible} for what that means,
 * {@link mat4TryInverse} to be told of it, and {@link mat4InverseAffine} for a faster special case. In a
 * shader, {@link mat4InverseUnchecked} is far smaller, and serves ordinary matrices.
 */
export function mat4Inverse<M extends ReadonlyMat4, Out extends WritableMat4 = MatrixFrom<M>>(
  m: M,
  out: Out = newMatrix(16, m),
): Filled<Out> {
  return invert4(m, out) ? out : mat4Identity(out);
}

/**
 * {@link mat4Inverse}, or `null` if `m` is singular or has an entry that is not finite.
 *
 * @cpuOnly It may return null.
 */
export function mat4TryInverse<M extends ReadonlyMat4, Out extends WritableMat4 = MatrixFrom<M>>(
  m: M,
  out: Out = newMatrix(16, m),
): Filled<Out> | null {
  return invert4(m, out) ? out : null;
}

/**
 * {@link mat4Inverse} for a shader that knows its matrix to be ordinary: a camera, or a transform that is not nearly
 * flat, with scales from 1e-9 to 1e9. The WGSL form is plain cofactors, and checks neither of those. A scale of zero
 * still gives the identity, but another singular matrix may give huge entries. In TypeScript the two are the same.
 */
export function mat4InverseUnchecked<M extends ReadonlyMat4, Out extends WritableMat4 = MatrixFrom<M>>(
  m: M,
  out: Out = newMatrix(16, m),
): Filled<Out> {
  return mat4Inverse(m, out);
}

/**
 * The inverse of any mix of translation, rotation, scale and shear, or the identity if that is singular.
 * The bottom row is not read: it is taken to be (0, 0, 0, 1). For a projection, use {@link mat4Inverse}. In a
 * shader, {@link mat4InverseUnchecked} is smaller.
 */
export function mat4InverseAffine<M extends ReadonlyMat4, Out extends WritableMat4 = MatrixFrom<M>>(
  m: M,
  out: Out = newMatrix(16, m),
): Filled<Out> {
  return invertAffine(m, out) ? out : mat4Identity(out);
}

/**
 * Whether `m` has an inverse. It has none if its determinant is lost in rounding: under 1e-14 of the terms that it
 * is summed from, or in WGSL, if changing each entry by about 4e-7 of itself could make it zero. Scale, however
 * small or uneven, and the translation of an affine matrix make no difference. WGSL also needs a determinant of at
 * least 2^-120 once each row and column has been scaled to about 1. Entries are taken as they are: a matrix that
 * was singular only before they were rounded may have an inverse, with huge entries.
 */
export function mat4IsInvertible(m: ReadonlyMat4): boolean {
  return invert4(m, null);
}

/** Whether two matrices are approximately equal: each pair of entries passes {@link scalarEquals}. */
export function mat4Equals(a: ReadonlyMat4, b: ReadonlyMat4, tolerance: number = EPSILON): boolean {
  for (let i = 0; i < 16; i++) if (!scalarEquals(a[i], b[i], tolerance)) return false;
  return true;
}
