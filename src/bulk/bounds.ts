import type { Allocated, ArrayInput, ArrayOutput, ArrayStream } from '../layout/packed/arrays.ts';
import { type Bounds, emptyBounds, finishBounds, readBoundsCall } from '../layout/packed/bounds.ts';

/** Grows a box of 6 floats around the finite points from `from` up to `to`. */
function expand(box: Float32Array, { data, offset, stride }: ArrayStream, from: number, to: number): void {
  let { 0: minX, 1: minY, 2: minZ, 3: maxX, 4: maxY, 5: maxZ } = box;
  for (let i = from, at = offset + from * stride; i < to; i++, at += stride) {
    const x = data[at];
    const y = data[at + 1];
    const z = data[at + 2];
    if (!Number.isFinite(x + y + z)) continue;
    if (x < minX) minX = x;
    if (y < minY) minY = y;
    if (z < minZ) minZ = z;
    if (x > maxX) maxX = x;
    if (y > maxY) maxY = y;
    if (z > maxZ) maxZ = z;
  }
  box.set([minX, minY, minZ, maxX, maxY, maxZ]);
}

/**
 * The least box around the points (3 floats each). A point with a NaN or an infinity in it is left out, and no
 * points give the empty box. `out` is `{ min, max }`, or one array of 6 floats.
 */
export function boundsOfPoints<Out extends ArrayOutput<Bounds> = Allocated<Bounds>>(
  points: ArrayInput<Float32Array>,
  out?: Out,
): NoInfer<Out> {
  const call = readBoundsCall(points, out);
  const box = emptyBounds();
  expand(box, call.points, 0, call.points.count);
  return finishBounds(call, box) as Out;
}
