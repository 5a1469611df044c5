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
