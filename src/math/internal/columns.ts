import type { ReadonlyMat3, ReadonlyMat4, WritableQuat } from '../types.ts';
import { length3 } from './length.ts';
import { isFlat } from './matrix.ts';

/** An axis has collapsed if it is no longer than this fraction of the longest. */
export const COLLAPSED = 1e-12;

/**
 * Writes the rotation of the upper left 3×3 of a matrix whose columns are `stride` apart, with `w ≥ 0`.
 * This is Shepperd's method: it finds the largest component first, so that no sum is left to cancel.
 */
export function writeRotationOfColumns(
  m: ReadonlyMat3 | ReadonlyMat4,
  stride: number,
  out: WritableQuat,
): void {
  const second = stride;
  const third = 2 * stride;
  let xLength = length3(m[0], m[1], m[2]);
  const yLength = length3(m[second], m[second + 1], m[second + 2]);
  const zLength = length3(m[third], m[third + 1], m[third + 2]);
  // A length that is NaN or infinite fails the comparison too.
  if (!(Math.min(xLength, yLength, zLength) > COLLAPSED * Math.max(xLength, yLength, zLength))) {
    out[0] = out[1] = out[2] = 0;
    out[3] = 1;
    return;
  }
  const yx = m[second] / yLength;
  const yy = m[second + 1] / yLength;
  const yz = m[second + 2] / yLength;
  const zx = m[third] / zLength;
  const zy = m[third + 1] / zLength;
  const zz = m[third + 2] / zLength;
  const volume = m[0] * (yy * zz - yz * zy) + m[1] * (yz * zx - yx * zz) + m[2] * (yx * zy - yy * zx);
  if (volume < 0 && !isFlat(m, stride)) xLength = -xLength;
  const xx = m[0] / xLength;
  const xy = m[1] / xLength;
  const xz = m[2] / xLength;

  // Each branch gives the quaternion times four times a component of at least 1/2.
  let x = yz - zy;
  let y = zx - xz;
  let z = xy - yx;
  let w = 1 + xx + yy + zz;
  if (zz < 0 && xx > yy) {
    w = x;
    x = 1 + xx - yy - zz;
    y = xy + yx;
    z = zx + xz;
  } else if (zz < 0) {
    w = y;
    x = xy + yx;
    y = 1 - xx + yy - zz;
    z = yz + zy;
  } else if (xx < -yy) {
    w = z;
    x = zx + xz;
    y = yz + zy;
    z = 1 - xx - yy + zz;
  }
  const scale = (w < 0 ? -1 : 1) / Math.sqrt(x * x + y * y + z * z + w * w);
  out[0] = x * scale;
  out[1] = y * scale;
  out[2] = z * scale;
  out[3] = w * scale;
}
