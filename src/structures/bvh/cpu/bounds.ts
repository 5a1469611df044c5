// The boxes of items and nodes, and the costs of nodes, where no kernel finds them.

import type { Kind } from '../items.ts';
import {
  BOXES,
  COST,
  END_LEAF,
  FIRST_LEAF,
  HIGH,
  INDEX_BITS,
  LANES,
  LINKS,
  NODE_WORDS,
  POINT_WORDS,
  RADIUS,
  SPHERES,
  UNUSED,
} from '../offsets.ts';
import type { Tree } from '../tree.ts';
import { startOfItem } from './item.ts';

/**
 * Writes the box of the item whose first float is at `at`, and gives whether the item is anywhere. One that is empty or
 * has a NaN is not, and neither is a triangle or a center that is not finite.
 */
export function boundItem(kind: Kind, floats: Float32Array, at: number, out: Float32Array): boolean {
  for (let axis = 0, from = at; axis < 3; axis++, from += LANES) {
    const first = floats[from];
    if (kind === SPHERES) {
      // It allows for a cull's normals being 0.1% short, and for the rounding of each face.
      const reach = 1.002 * floats[at + RADIUS] + 2 ** -23 * Math.abs(first);
      if (!(floats[at + RADIUS] >= 0 && Number.isFinite(first))) return false;
      out[axis] = first - reach;
      out[axis + 3] = first + reach;
    } else if (kind === BOXES) {
      out[axis] = first;
      out[axis + 3] = floats[from + HIGH];
      if (!(out[axis] <= out[axis + 3])) return false;
    } else {
      out[axis] = Math.min(first, floats[from + POINT_WORDS], floats[from + 2 * POINT_WORDS]);
      out[axis + 3] = Math.max(first, floats[from + POINT_WORDS], floats[from + 2 * POINT_WORDS]);
      if (!Number.isFinite(out[axis + 3] - out[axis])) return false;
    }
  }
  return true;
}

/** Fits the box that starts at `at`, in a node, to what its link leads to. */
function fitChild({ kind, floats, words, leaves, ids }: Tree, at: number, box: Float32Array): void {
  const link = words[at + LINKS];
  for (let k = 0; k < 6; k++) floats[at + LANES * k] = k < 3 ? Infinity : -Infinity;
  for (let lane = 0; lane < LANES && link !== 0; lane++) {
    if (link > 0) for (let k = 0; k < 6; k++) box[k] = floats[NODE_WORDS * link + LANES * k + lane];
    else {
      const slot = LANES * ~link + lane;
      const id = words[ids + slot];
      const isPresent = id !== UNUSED && boundItem(kind, floats, leaves + startOfItem(kind, slot), box);
      words[ids + slot] = isPresent ? id & INDEX_BITS : id | ~INDEX_BITS;
      if (!isPresent) continue;
    }
    for (let axis = 0, low = at; axis < 3; axis++, low += LANES) {
      floats[low] = Math.min(floats[low], box[axis]);
      floats[low + HIGH] = Math.max(floats[low + HIGH], box[axis + 3]);
    }
  }
}

/** Writes the box around all of a node's children. */
export function boundNode(floats: Float32Array, node: number, out: Float32Array | Float64Array): void {
  for (let k = 0, at = NODE_WORDS * node; k < 6; k++, at += LANES)
    out[k] = (k < 3 ? Math.min : Math.max)(floats[at], floats[at + 1], floats[at + 2], floats[at + 3]);
}

function leavesUnder(words: Int32Array, node: number): number {
  return words[NODE_WORDS * node + END_LEAF] - words[NODE_WORDS * node + FIRST_LEAF];
}

/** Fits the nodes from `end` down to `start`. build/fit.ts explains their costs. */
export function fitPlainly(tree: Tree, start: number, end: number): void {
  const { floats, words } = tree;
  const box = new Float32Array(6);
  for (let node = end - 1; node >= start; node--) {
    const first = NODE_WORDS * node;
    for (let at = first; at < first + LANES; at++) fitChild(tree, at, box);
    boundNode(floats, node, box);
    const whole = box[3] - box[0] + (box[4] - box[1]) + (box[5] - box[2]);
    let cost = 1;
    for (let at = first; at < first + LANES; at++) {
      const link = words[at + LINKS];
      if (link === 0) continue;
      let girth = 0;
      for (let low = at; low < at + HIGH; low += LANES)
        girth += Math.max(floats[low + HIGH] - floats[low], 0);
      const share = (link > 0 ? leavesUnder(words, link) : 1) / leavesUnder(words, node);
      cost += Math.max(share, (girth / whole) ** 2 || 0) * (link > 0 ? floats[NODE_WORDS * link + COST] : 1);
    }
    floats[first + COST] = cost;
  }
}
