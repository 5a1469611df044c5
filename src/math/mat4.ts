import { newMatrix } from './internal/create.ts';
import type { Mat4, MatrixFrom, ReadonlyMat4, WritableMat4 } from './types.ts';

/** The matrix that changes nothing. */
export function mat4Identity<Out extends WritableMat4 = Mat4>(out: Out = newMatrix(16)): NoInfer<Out> {
  for (let i = 0; i < 16; i++) out[i] = i % 5 === 0 ? 1 : 0;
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
