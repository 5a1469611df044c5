// Work on the upper left 3×3 of a matrix whose columns are `stride` apart.

import type { ReadonlyMat3, ReadonlyMat4, ReadonlyQuat, WritableMat3, WritableMat4 } from '../types.ts';

export function determinant3(m: ReadonlyMat3 | ReadonlyMat4, stride: number): number {
  const b = stride;
  const c = 2 * stride;
  return (
    m[0] * (m[b + 1] * m[c + 2] - m[b + 2] * m[c + 1]) +
    m[1] * (m[b + 2] * m[c] - m[b] * m[c + 2]) +
    m[2] * (m[b] * m[c + 1] - m[b + 1] * m[c])
  );
}

/** The share of its length by which a column may be off. It leaves room for a chain of f32 products. */
const COLUMN_DRIFT = 2 ** -18;

/**
 * Whether the columns lie in one plane, give or take their rounding, so that the sign of the determinant says
 * nothing. A change to one column changes the determinant by at most its size times the area of the other two.
 */
export function isFlat(m: ReadonlyMat3 | ReadonlyMat4, stride: number): boolean {
  let drift = 0;
  let product = 1;
  for (let i = 0; i < 3; i++) {
    const a = i * stride;
    const b = ((i + 1) % 3) * stride;
    const c = ((i + 2) % 3) * stride;
    const size = Math.abs(m[a]) + Math.abs(m[a + 1]) + Math.abs(m[a + 2]);
    const area =
      Math.abs(m[b + 1] * m[c + 2] - m[b + 2] * m[c + 1]) +
      Math.abs(m[b + 2] * m[c] - m[b] * m[c + 2]) +
      Math.abs(m[b] * m[c + 1] - m[b + 1] * m[c]);
    drift += size * area;
    product *= size;
  }
  // The second term is the rounding of f64, which is all that is left where the columns lie on one line.
  const noise = COLUMN_DRIFT * drift + 2 ** -50 * product;
  return Math.abs(determinant3(m, stride)) <= noise;
}

/** Whether the matrix reverses handedness. One that flattens space does not, whichever way it was rounded. */
export function isMirror(m: ReadonlyMat3 | ReadonlyMat4, stride: number): boolean {
  return determinant3(m, stride) < 0 && !isFlat(m, stride);
}

/** Writes the rotation of a unit quaternion. */
export function writeQuatColumns(q: ReadonlyQuat, stride: number, out: WritableMat3 | WritableMat4): void {
  const { 0: x, 1: y, 2: z, 3: w } = q;
  out[0] = 1 - 2 * (y * y + z * z);
  out[1] = 2 * (x * y + w * z);
  out[2] = 2 * (x * z - w * y);
  out[stride] = 2 * (x * y - w * z);
  out[stride + 1] = 1 - 2 * (x * x + z * z);
  out[stride + 2] = 2 * (y * z + w * x);
  out[2 * stride] = 2 * (x * z + w * y);
  out[2 * stride + 1] = 2 * (y * z - w * x);
  out[2 * stride + 2] = 1 - 2 * (x * x + y * y);
}
