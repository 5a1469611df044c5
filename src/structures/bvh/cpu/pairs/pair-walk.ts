// A walk down two trees at once, or down one against itself, to the pairs of items that may touch. Each step meets the
// four children or items of one link with those of another. The rows of a meeting are b's, and its columns are a's.

import { HIGH, LANES, LINKS, NODE_WORDS } from '../../offsets.ts';
import type { Tree } from '../../tree.ts';
import { ABOVE_DIAGONAL, DIAGONAL, FIRST_COLUMN, FIRST_ROW } from './meetings.ts';

export interface Meeter {
  /** The meetings of all that may touch, and of nothing that is missing or nowhere. The first call is for the roots. */
  meet(linkA: number, linkB: number): number;
}

/** Takes two items by their slots, and says whether the walk is over. */
type TakePair = (slotA: number, slotB: number) => boolean;

/** Two trees. Without a matrix they are one, and each pair of its items is taken once. */
export interface TreePair {
  readonly a: Tree;
  readonly b: Tree;
  readonly bToA?: Float64Array;
}

/** A node that is this many times as large as the other opens alone. A small mesh inside a large one then stays shut. */
const MOST_RATIO = 2;
/** A link is known by the word at which its box starts in its parent. A root has no such place. */
const ROOT = -1;

export class PairWalk {
  readonly #a: Tree;
  readonly #b: Tree;
  readonly #isSelf: boolean;
  readonly #meeter: Meeter;
  readonly #take: TakePair;
  /** What a unit along each of b's axes adds to a box's girth in a's space. */
  readonly #stretch = new Float64Array(3).fill(1);

  constructor({ a, b, bToA }: TreePair, meeter: Meeter, take: TakePair) {
    this.#a = a;
    this.#b = b;
    this.#isSelf = !bToA;
    this.#meeter = meeter;
    this.#take = take;
    for (let axis = 0; bToA && axis < 3; axis++)
      this.#stretch[axis] =
        Math.abs(bToA[4 * axis]) + Math.abs(bToA[4 * axis + 1]) + Math.abs(bToA[4 * axis + 2]);
  }

  /** Gives whether `take` stopped it. */
  run(): boolean {
    return this.#visit(ROOT, ROOT);
  }

  /** 1 if a's box is much the larger, −1 if b's is, and else 0. */
  #compare(placeA: number, placeB: number): number {
    const [a, b] = [this.#a.floats, this.#b.floats];
    let girthA = 0;
    let girthB = 0;
    for (let axis = 0, at = 0; axis < 3; axis++, at += LANES) {
      girthA += a[placeA + at + HIGH] - a[placeA + at];
      girthB += (b[placeB + at + HIGH] - b[placeB + at]) * this.#stretch[axis];
    }
    return girthA > MOST_RATIO * girthB ? 1 : girthB > MOST_RATIO * girthA ? -1 : 0;
  }

  #visit(placeA: number, placeB: number): boolean {
    const isRoot = placeA === ROOT;
    const linkA = isRoot ? 0 : this.#a.words[placeA + LINKS];
    const linkB = isRoot ? 0 : this.#b.words[placeB + LINKS];
    this.#a.visits++;
    let bits = this.#meeter.meet(linkA, linkB);
    if (bits === 0) return false;
    if (this.#isSelf && linkA === linkB) bits &= linkA < 0 ? ABOVE_DIAGONAL : ABOVE_DIAGONAL | DIAGONAL;
    if (linkA < 0 && linkB < 0) return this.#takeItems(~linkA, ~linkB, bits);
    const lead = linkA < 0 ? -1 : linkB < 0 ? 1 : isRoot ? 0 : this.#compare(placeA, placeB);
    // The side that stays shut goes on as a whole, with whatever any of its lanes met.
    if (lead > 0) bits = (bits | (bits >> 4) | (bits >> 8) | (bits >> 12)) & FIRST_ROW;
    if (lead < 0) bits = (bits | (bits >> 1) | (bits >> 2) | (bits >> 3)) & FIRST_COLUMN;
    for (; bits !== 0; bits &= bits - 1) {
      const bit = 31 - Math.clz32(bits & -bits);
      const nextA = lead < 0 ? placeA : NODE_WORDS * linkA + (bit & 3);
      const nextB = lead > 0 ? placeB : NODE_WORDS * linkB + (bit >> 2);
      if (this.#visit(nextA, nextB)) return true;
    }
    return false;
  }

  #takeItems(leafA: number, leafB: number, bits: number): boolean {
    for (; bits !== 0; bits &= bits - 1) {
      const bit = 31 - Math.clz32(bits & -bits);
      if (this.#take(LANES * leafA + (bit & 3), LANES * leafB + (bit >> 2))) return true;
    }
    return false;
  }
}
