// The search of search.as.ts in f64. It serves where Wasm is refused and where numbers are past the kernels' range, and
// tests hold the kernels to it.

import { HIGH, LANES, LINKS, MOST_LEVELS, NODE_WORDS, SPHERES } from '../offsets.ts';
import type { Tree } from '../tree.ts';
import { KEY } from './exchange.ts';
import type { Item } from './item.ts';
import { transformBox } from './matrices.ts';

/** Far more than any query's f64 steps round by, as a share of the coordinates. */
export const PADDING = 2 ** -40;

/** What a walk needs of its search. */
export interface Visitor {
  readonly tree: Tree;
  readonly found: Float64Array;
  readonly item: Item;
  readonly probe: { meets(box: Float64Array): boolean; startWalk?(): void };
  readonly isOver: boolean;
  bound: number;
  visit(tree: Tree, slot: number, matrices: Float64Array | undefined): void;
}

/** The stack has two halves: one for a tree of items, and one for a tree of instances that it may be in. */
const HALF_STACK = (LANES - 1) * MOST_LEVELS + 1;

export class Walk {
  readonly #search: Visitor;
  readonly #box = new Float64Array(6);
  readonly #local = new Float64Array(6);
  readonly #links = new Int32Array(2 * HALF_STACK);
  readonly #bounds = new Float64Array(2 * HALF_STACK);

  constructor(search: Visitor) {
    this.#search = search;
  }

  /** Visits every item that may count, those in the boxes with the least bounds first. */
  run(tree: Tree, matrices: Float64Array | undefined, instance: number): void {
    const { floats, words } = tree;
    const search = this.#search;
    const links = this.#links;
    const bounds = this.#bounds;
    const bottom = tree.instances ? HALF_STACK : 0;
    search.probe.startWalk?.();
    links[bottom] = 0;
    bounds[bottom] = -Infinity;
    for (let top = bottom + 1; top > bottom && !search.isOver;) {
      const link = links[--top];
      if (bounds[top] > search.found[KEY]) continue;
      search.tree.visits++;
      if (link < 0) this.#visitLeaf(tree, ~link, matrices, instance);
      for (let at = NODE_WORDS * link, first = top, end = at + LANES; link >= 0 && at < end; at++) {
        if (floats[at] > floats[at + HIGH]) continue;
        for (let k = 0; k < 6; k++) this.#box[k] = this.#local[k] = floats[at + LANES * k];
        if (matrices) transformBox(this.#local, matrices, instance, this.#box);
        if (!this.#mayHoldAnswer()) continue;
        let place = top++;
        for (; place > first && bounds[place - 1] < search.bound; place--) {
          links[place] = links[place - 1];
          bounds[place] = bounds[place - 1];
        }
        links[place] = words[at + LINKS];
        bounds[place] = search.bound;
      }
    }
  }

  #visitLeaf(tree: Tree, leaf: number, matrices: Float64Array | undefined, instance: number): void {
    const search = this.#search;
    for (let slot = LANES * leaf; slot < LANES * (leaf + 1) && !search.isOver; slot++) {
      if (tree.words[tree.ids + slot] < 0) continue;
      if (tree.kind !== SPHERES) {
        const { min, max } = search.item.load(tree, slot, matrices, instance).box;
        for (let axis = 0; axis < 3; axis++) {
          this.#box[axis] = min[axis];
          this.#box[axis + 3] = max[axis];
        }
        if (!this.#mayHoldAnswer()) continue;
      }
      search.visit(tree, slot, matrices);
      if (tree.instances) search.probe.startWalk?.();
    }
  }

  /** Pads the box, and asks the probe about it. */
  #mayHoldAnswer(): boolean {
    const search = this.#search;
    const box = this.#box;
    let size = 0;
    for (let k = 0; k < 6; k++) size += Math.abs(box[k]);
    for (let axis = 0; axis < 3; axis++) {
      box[axis] = size < Infinity ? box[axis] - PADDING * size : -Infinity;
      box[axis + 3] = size < Infinity ? box[axis + 3] + PADDING * size : Infinity;
    }
    search.bound = -Infinity;
    return search.probe.meets(box) && !(search.bound > search.found[KEY]);
  }
}
