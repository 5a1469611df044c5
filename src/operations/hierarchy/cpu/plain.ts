import type { ItemArray } from '../../../arrays/packing.ts';
import type { ArrayStream } from '../../../arrays/streams.ts';
import { type Forest, NO_PARENT } from '../forest.ts';

/** Writes the product of two affine matrices. Each is an array and an index into it, and `out` may be either. */
export function multiplyAffine(
  a: ItemArray,
  aAt: number,
  b: ItemArray,
  bAt: number,
  out: ItemArray,
  outAt: number,
): void {
  const rightX = a[aAt];
  const rightY = a[aAt + 1];
  const rightZ = a[aAt + 2];
  const upX = a[aAt + 4];
  const upY = a[aAt + 5];
  const upZ = a[aAt + 6];
  const backX = a[aAt + 8];
  const backY = a[aAt + 9];
  const backZ = a[aAt + 10];
  for (let column = 0; column < 4; column++, bAt += 4, outAt += 4) {
    const x = b[bAt];
    const y = b[bAt + 1];
    const z = b[bAt + 2];
    const moves = column === 3;
    out[outAt] = rightX * x + upX * y + backX * z + (moves ? a[aAt + 12] : 0);
    out[outAt + 1] = rightY * x + upY * y + backY * z + (moves ? a[aAt + 13] : 0);
    out[outAt + 2] = rightZ * x + upZ * y + backZ * z + (moves ? a[aAt + 14] : 0);
    out[outAt + 3] = moves ? 1 : 0;
  }
}

/** Turns local matrices into world matrices, in place. The forest's nodes are the elements from `first` on. */
export function applyParents(
  { order, parentsInOrder }: Forest,
  { data, offset, stride }: ArrayStream,
  first = 0,
): void {
  const start = offset + first * stride;
  for (let i = 0; i < order.length; i++) {
    const parent = parentsInOrder[i];
    const node = start + order[i] * stride;
    if (parent !== NO_PARENT) multiplyAffine(data, start + parent * stride, data, node, data, node);
  }
}
