import type { ArrayStream } from '../../../arrays/streams.ts';
import { type Forest, NO_PARENT } from '../forest.ts';

/** Turns local matrices into world matrices, in place. All are affine, so their last rows stay. */
export function applyParents({ order, links }: Forest, { data, offset, stride }: ArrayStream): void {
  for (let i = 0; i < order.length; i++) {
    const node = order[i];
    const parent = links[2 * node];
    if (parent === NO_PARENT) continue;
    const p = offset + parent * stride;
    const rightX = data[p];
    const rightY = data[p + 1];
    const rightZ = data[p + 2];
    const upX = data[p + 4];
    const upY = data[p + 5];
    const upZ = data[p + 6];
    const backX = data[p + 8];
    const backY = data[p + 9];
    const backZ = data[p + 10];
    for (let column = 0, at = offset + node * stride; column < 4; column++, at += 4) {
      const x = data[at];
      const y = data[at + 1];
      const z = data[at + 2];
      const moves = column === 3;
      data[at] = rightX * x + upX * y + backX * z + (moves ? data[p + 12] : 0);
      data[at + 1] = rightY * x + upY * y + backY * z + (moves ? data[p + 13] : 0);
      data[at + 2] = rightZ * x + upZ * y + backZ * z + (moves ? data[p + 14] : 0);
    }
  }
}
