// One step of a walk down two trees, in f64. It serves where Wasm is refused, and where numbers are past the kernels' range.

import { LANES, NODE_WORDS } from '../../offsets.ts';
import type { Tree } from '../../tree.ts';
import { boundItem } from '../bounds.ts';
import { startOfItem } from '../item.ts';
import { transformBox } from '../matrices.ts';
import type { Meeter, TreePair } from './pair-walk.ts';
import { PADDING } from '../walk.ts';

/** The four boxes under one link of a tree, in f64. */
class FourBoxes {
  /** `min` and then `max`. */
  readonly boxes = Array.from({ length: LANES }, () => new Float64Array(6));
  /** A bit for each lane that holds something. */
  lanes = 0;
  readonly #tree: Tree;
  readonly #matrix: Float64Array | undefined;
  readonly #own = new Float32Array(6);
  readonly #local = new Float64Array(6);
  #link: number | undefined;

  constructor(tree: Tree, matrix?: Float64Array) {
    this.#tree = tree;
    this.#matrix = matrix;
  }

  load(link: number): this {
    if (link === this.#link) return this;
    this.#link = link;
    this.lanes = 0;
    for (let lane = 0; lane < LANES; lane++) {
      if (!this.#bound(link, lane)) continue;
      this.lanes |= 1 << lane;
      const box = this.boxes[lane];
      for (let k = 0; k < 6; k++) box[k] = this.#local[k] = this.#own[k];
      if (!this.#matrix) continue;
      transformBox(this.#local, this.#matrix, 0, box);
      for (let k = 0; k < 6; k++) box[k] += (k < 3 ? -PADDING : PADDING) * Math.abs(box[k]);
    }
    return this;
  }

  /** Finds one box in the tree's own space, and gives whether it holds anything. */
  #bound(link: number, lane: number): boolean {
    const { kind, floats, words, leaves, ids } = this.#tree;
    const own = this.#own;
    const slot = LANES * ~link + lane;
    if (link < 0)
      return words[ids + slot] >= 0 && boundItem(kind, floats, leaves + startOfItem(kind, slot), own);
    for (let k = 0; k < 6; k++) own[k] = floats[NODE_WORDS * link + LANES * k + lane];
    return own[0] <= own[3];
  }
}

/** A NaN, from a matrix that overflows, parts nothing. */
function areApart(a: Float64Array, b: Float64Array): boolean {
  return a[0] > b[3] || b[0] > a[3] || a[1] > b[4] || b[1] > a[4] || a[2] > b[5] || b[2] > a[5];
}

export class PlainMeeter implements Meeter {
  readonly #a: FourBoxes;
  readonly #b: FourBoxes;

  constructor({ a, b, bToA }: TreePair) {
    this.#a = new FourBoxes(a);
    this.#b = new FourBoxes(b, bToA);
  }

  meet(linkA: number, linkB: number): number {
    const a = this.#a.load(linkA);
    const b = this.#b.load(linkB);
    let bits = 0;
    for (let row = 0; row < LANES; row++) {
      for (let column = 0; column < LANES; column++) {
        if ((b.lanes >> row) & (a.lanes >> column) & 1 && !areApart(a.boxes[column], b.boxes[row]))
          bits |= 1 << (LANES * row + column);
      }
    }
    return bits;
  }
}
