// Fits a tree's boxes to its items.

import { BOXES, INDEX_BITS, type Kind, LINKS, NODE_WORDS, SPHERES } from '../format.ts';
import { type Gather, LEAVES_AT_ONCE, withGather } from './gather.ts';
import type { Items } from '../items.ts';
import { fitNodes } from './simd.generated.ts';
import type { Tree } from '../tree.ts';

/** How many fits there have been, of any tree. While it stays the same, no tree of instances is out of date. */
export const fits = { count: 0 };

const box = /* @__PURE__ */ new Float32Array(6);

/**
 * Writes the box of the item whose first float is at `at`, and gives whether the item is anywhere. An empty box is
 * not, and neither is a triangle that is not finite. Any other item with a NaN may be anywhere, so that queries
 * treat it as brute force does. A sphere's box also allows for a cull's normals being 0.1% short.
 */
export function boundItem(kind: Kind, floats: Float32Array, at: number, out: Float32Array): boolean {
  let isSound = true;
  for (let axis = 0, from = at; axis < 3; axis++, from += 4) {
    if (kind === SPHERES) {
      const size = Math.abs(floats[at]) + Math.abs(floats[at + 4]) + Math.abs(floats[at + 8]);
      const reach = 1.002 * Math.abs(floats[at + 12]) + 2 ** -22 * size;
      out[axis] = floats[from] - reach;
      out[axis + 3] = floats[from] + reach;
    } else if (kind === BOXES) {
      out[axis] = floats[from];
      out[axis + 3] = floats[from + 12];
      if (out[axis] > out[axis + 3]) return false;
    } else {
      out[axis] = Math.min(floats[from], floats[from + 12], floats[from + 24]);
      out[axis + 3] = Math.max(floats[from], floats[from + 12], floats[from + 24]);
      if (!Number.isFinite(out[axis + 3] - out[axis])) return false;
    }
    isSound &&= out[axis] <= out[axis + 3];
  }
  if (!isSound) out.fill(-Infinity, 0, 3).fill(Infinity, 3);
  return true;
}

function fitPlainly({ kind, nodeCount, floats, words, leaves, ids }: Tree): void {
  for (let slot = 4 * nodeCount - 1; slot >= 0; slot--) {
    const at = NODE_WORDS * (slot >> 2) + (slot & 3);
    const link = words[at + LINKS];
    for (let k = 0; k < 6; k++) floats[at + 4 * k] = k < 3 ? Infinity : -Infinity;
    for (let lane = 0; lane < 4 && link !== 0; lane++) {
      if (link > 0) for (let k = 0; k < 6; k++) box[k] = floats[NODE_WORDS * link + 4 * k + lane];
      else {
        const id = ids + 4 * ~link + lane;
        const isPresent = words[id] !== -1 && boundItem(kind, floats, leaves + 4 * kind * ~link + lane, box);
        words[id] = isPresent ? words[id] & INDEX_BITS : words[id] | ~INDEX_BITS;
        if (!isPresent) continue;
      }
      for (let k = 0; k < 3; k++) {
        floats[at + 4 * k] = Math.min(floats[at + 4 * k], box[k]);
        floats[at + 4 * k + 12] = Math.max(floats[at + 4 * k + 12], box[k + 3]);
      }
    }
  }
}

/** Fits the boxes to what the leaves hold, after filling them if there is a `gather`. */
export function fit(tree: Tree, gather?: Gather): void {
  const { kind, nodeCount, leafCount, floats, words, leaves, ids, nodesAt, leavesAt, idsAt, bounds, slab } =
    tree;
  const kernel = slab.workspace?.load(fitNodes);
  // Going backwards, the nodes over each batch of leaves are fitted while it is still in the cache.
  for (let end = leafCount, unfitted = nodeCount, first = 1; first > 0; end = first) {
    first = Math.max(0, end - LEAVES_AT_ONCE);
    gather?.(words.subarray(ids + 4 * first, ids + 4 * end), floats, leaves + 4 * kind * first);
    if (kernel) unfitted = kernel(unfitted, first, kind, nodesAt, leavesAt, idsAt);
  }
  if (!kernel) fitPlainly(tree);
  for (let k = 0; k < 6; k++) bounds[k] = (k < 3 ? Math.min : Math.max)(...floats.subarray(4 * k, 4 * k + 4));
  tree.version = ++fits.count;
}

export function refit(tree: Tree, items: Items): void {
  withGather(items, (gather) => fit(tree, gather));
}
