// The boxes and spheres that are nowhere in a tree, and that the brute-force cull may still keep, such as those with a NaN.
// The unused slots of a pool may be most of its items, so they are packed, and that cull takes them all at once.

import type { FloatArray } from '../../../arrays/packing.ts';
import type { ReadonlyFrustum } from '../../../math/types.ts';
import { cullAabbs, cullSpheres } from '../../../operations/cull/cpu/index.ts';
import { BOXES, HIGH, INDEX_BITS, LANES, SPHERES, UNUSED } from '../offsets.ts';
import type { Tree } from '../tree.ts';
import { startOfItem } from './item.ts';
import { mark } from './marks.ts';

function isEmptyBox(floats: Float32Array, at: number): boolean {
  for (let low = at; low < at + HIGH; low += LANES) if (floats[low] > floats[low + HIGH]) return true;
  return false;
}

function isStray({ kind, floats, words, leaves, ids }: Tree, slot: number): boolean {
  const id = words[ids + slot];
  return id < 0 && id !== UNUSED && !(kind === BOXES && isEmptyBox(floats, leaves + startOfItem(kind, slot)));
}

export class Strays {
  /** The version of the tree that they were packed from. */
  #version = 0;
  #count = 0;
  /** Their floats, their indices in the tree, and room for a cull's answer. */
  #items = new Float32Array();
  #indices = new Uint32Array();
  #kept = new Uint32Array();

  /** Marks those that may be visible, in a tree of boxes or spheres. */
  cull(tree: Tree, frustum: ReadonlyFrustum | FloatArray): void {
    if (this.#version !== tree.version) this.#pack(tree);
    if (this.#count === 0) return;
    const items = this.#items.subarray(0, tree.kind * this.#count);
    const kept = (tree.kind === SPHERES ? cullSpheres : cullAabbs)(frustum, items, this.#kept);
    for (let i = 0; i < kept.length; i++) mark(tree, this.#indices[kept[i]]);
  }

  #pack(tree: Tree): void {
    const { kind, floats, words, leaves, ids } = tree;
    const slots = LANES * tree.leafCount;
    let count = 0;
    for (let slot = 0; slot < slots; slot++) {
      if (!isStray(tree, slot)) continue;
      if (count === this.#indices.length) this.#grow(kind, Math.min(2 * count + 1, tree.count));
      const items = this.#items;
      const at = leaves + startOfItem(kind, slot);
      for (let k = 0; k < kind; k++) items[kind * count + k] = floats[at + LANES * k];
      this.#indices[count++] = words[ids + slot] & INDEX_BITS;
    }
    this.#count = count;
    this.#version = tree.version;
  }

  #grow(width: number, room: number): void {
    const [items, indices] = [this.#items, this.#indices];
    (this.#items = new Float32Array(width * room)).set(items);
    (this.#indices = new Uint32Array(room)).set(indices);
    this.#kept = new Uint32Array(room);
  }
}
