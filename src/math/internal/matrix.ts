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

/** The fraction of its length by which a column may be off. It leaves room for a chain of f32 products. */
const COLUMN_DRIFT = 2 ** -18;

/**
 * Whether the columns lie in one plane, give or take their rounding, so that the sign of the determinant says
 * nothing. A change to one column changes the determinant by at most its size times the area of the other two.
 */
export function isFlat(m: ReadonlyMat3 | ReadonlyMat4, stride: number): boolean {
  const { 0: a0, 1: a1, 2: a2 } = m;
  const b0 = m[stride];
  const b1 = m[stride + 1];
  const b2 = m[stride + 2];
  const c0 = m[2 * stride];
  const c1 = m[2 * stride + 1];
  const c2 = m[2 * stride + 2];
  const a = Math.abs(a0) + Math.abs(a1) + Math.abs(a2);
  const b = Math.abs(b0) + Math.abs(b1) + Math.abs(b2);
  const c = Math.abs(c0) + Math.abs(c1) + Math.abs(c2);
  const bc0 = b1 * c2 - b2 * c1;
  const bc1 = b2 * c0 - b0 * c2;
  const bc2 = b0 * c1 - b1 * c0;
  const volume = Math.abs(a0 * bc0 + a1 * bc1 + a2 * bc2);
  // No area is more than the product of its two sizes, which settles most matrices.
  if (volume > 3 * COLUMN_DRIFT * a * b * c) return false;
  const drift =
    a * (Math.abs(bc0) + Math.abs(bc1) + Math.abs(bc2)) +
    b * (Math.abs(c1 * a2 - c2 * a1) + Math.abs(c2 * a0 - c0 * a2) + Math.abs(c0 * a1 - c1 * a0)) +
    c * (Math.abs(a1 * b2 - a2 * b1) + Math.abs(a2 * b0 - a0 * b2) + Math.abs(a0 * b1 - a1 * b0));
  // The second term is the rounding of f64, which is all that is left where the columns lie on one line.
  return volume <= COLUMN_DRIFT * drift + 2 ** -50 * a * b * c;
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
