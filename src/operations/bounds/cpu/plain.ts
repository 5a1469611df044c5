import type { ArrayStream } from '../../../arrays/streams.ts';

/** Grows a box of 6 numbers around the finite points from `from` up to `to`. */
export function expand(
  box: number[],
  { data, offset, stride, list }: ArrayStream,
  from: number,
  to: number,
): void {
  for (let i = from; i < to; i++) {
    const at = offset + (list === undefined ? i : list[i]) * stride;
    const x = data[at];
    const y = data[at + 1];
    const z = data[at + 2];
    // A quarter of each, so that the sum of finite numbers is finite.
    if (!Number.isFinite(0.25 * x + 0.25 * y + 0.25 * z)) continue;
    // Adding 0 turns −0 into 0, so the order in which the points were visited does not show.
    if (x < box[0]) box[0] = x + 0;
    if (y < box[1]) box[1] = y + 0;
    if (z < box[2]) box[2] = z + 0;
    if (x > box[3]) box[3] = x + 0;
    if (y > box[4]) box[4] = y + 0;
    if (z > box[5]) box[5] = z + 0;
  }
}
