// The second pass of sphereOfPoints: how far the points are from each of two centres.

import type { ArrayStream } from '../../../arrays/streams.ts';
import { length3 } from '../../../math/internal/length.ts';

/** A squared distance below this is certainly within the radius, whatever has rounded or underflowed. */
function safeSquareOf(radius: number): number {
  return radius > 1e-140 ? Math.min(radius * radius, Number.MAX_VALUE) * (1 - 2 ** -48) : 0;
}

/** Grows the radius of a sphere to reach a point, if that is finite. */
function growTo(sphere: number[], x: number, y: number, z: number): void {
  if (Number.isFinite(0.25 * x + 0.25 * y + 0.25 * z))
    sphere[3] = Math.max(sphere[3], length3(x - sphere[0], y - sphere[1], z - sphere[2]));
}

/** Grows the radii of two spheres to their farthest finite points. Most points need only their squared distances. */
export function growRadii(
  a: number[],
  b: number[],
  { data, offset, stride }: ArrayStream,
  count: number,
): void {
  const { 0: ax, 1: ay, 2: az } = a;
  const { 0: bx, 1: by, 2: bz } = b;
  let withinA = safeSquareOf(a[3]);
  let withinB = safeSquareOf(b[3]);
  for (let i = 0, at = offset; i < count; i++, at += stride) {
    const x = data[at];
    const y = data[at + 1];
    const z = data[at + 2];
    if ((x - ax) * (x - ax) + (y - ay) * (y - ay) + (z - az) * (z - az) >= withinA) {
      growTo(a, x, y, z);
      withinA = safeSquareOf(a[3]);
    }
    if ((x - bx) * (x - bx) + (y - by) * (y - by) + (z - bz) * (z - bz) >= withinB) {
      growTo(b, x, y, z);
      withinB = safeSquareOf(b[3]);
    }
  }
}
