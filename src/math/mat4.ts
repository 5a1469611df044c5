import { newMatrix } from './internal/create.ts';
import { invert4, invertAffine } from './internal/invert.ts';
import type { Mat4, MatrixFrom, ReadonlyMat3, ReadonlyMat4, WritableMat4 } from './types.ts';

/** The matrix that changes nothing. */
export function mat4Identity<Out extends WritableMat4 = Mat4>(out: Out = newMatrix(16)): NoInfer<Out> {
  for (let i = 0; i < 16; i++) out[i] = i % 5 === 0 ? 1 : 0;
  return out;
}

/** The linear transform `m`, with no translation. */
export function mat4FromMat3<M extends ReadonlyMat3, Out extends WritableMat4 = MatrixFrom<M>>(
  m: M,
  out: Out = newMatrix(16, m),
): NoInfer<Out> {
  // Backwards, so that `out` may start where `m` does.
  for (let i = 8; i >= 0; i--) out[i + ((i / 3) | 0)] = m[i];
  out[3] = out[7] = out[11] = out[12] = out[13] = out[14] = 0;
  out[15] = 1;
  return out;
}

/** The product `a × b`: the transform `b`, then `a`. */
export function mat4Multiply<
  A extends ReadonlyMat4,
  B extends ReadonlyMat4,
  Out extends WritableMat4 = MatrixFrom<A | B>,
>(a: A, b: B, out: Out = newMatrix(16, a, b)): NoInfer<Out> {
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

/**
 * The inverse, or the identity if `m` is singular. See {@link mat4IsInvertible} for what that means,
 * {@link mat4TryInverse} to be told of it, and {@link mat4InverseAffine} for a faster special case.
 */
export function mat4Inverse<M extends ReadonlyMat4, Out extends WritableMat4 = MatrixFrom<M>>(
  m: M,
  out: Out = newMatrix(16, m),
): NoInfer<Out> {
  return invert4(m, out) ? out : mat4Identity(out);
}

/**
 * {@link mat4Inverse}, or `null` if `m` is singular.
 *
 * @cpuOnly It may return null.
 */
export function mat4TryInverse<M extends ReadonlyMat4, Out extends WritableMat4 = MatrixFrom<M>>(
  m: M,
  out: Out = newMatrix(16, m),
): NoInfer<Out> | null {
  return invert4(m, out) ? out : null;
}

/**
 * The inverse of any mix of translation, rotation, scale and shear, or the identity if that is singular.
 * The bottom row is not read: it is taken to be (0, 0, 0, 1). For a projection, use {@link mat4Inverse}.
 */
export function mat4InverseAffine<M extends ReadonlyMat4, Out extends WritableMat4 = MatrixFrom<M>>(
  m: M,
  out: Out = newMatrix(16, m),
): NoInfer<Out> {
  return invertAffine(m, out) ? out : mat4Identity(out);
}

/**
 * Whether `m` has an inverse. It has none if its determinant is lost in rounding: under 1e-14 of the
 * terms that it is summed from, or about 3e-7 of them in WGSL. Scale, however small or uneven, and the
 * translation of an affine matrix make no difference.
 */
export function mat4IsInvertible(m: ReadonlyMat4): boolean {
  return invert4(m, null);
}
