// The deepest contact of a capsule. The kernel of `overlapBvh` finds what it may touch, and depth.ts decides.

import { describePenetration } from '../description.ts';
import type { Tree } from '../tree.ts';
import { defineCall, type ElementQuery } from './batch.ts';
import { MovingCapsule, SWEEP_LENGTH } from './capsule.ts';
import { CapsuleDepth } from './depth.ts';
import { CAPSULE_RADIUS, FOUND_POINT, HANDS_BACK, KEY, MOTION, NORMAL } from './exchange.ts';
import type { Item } from './item.ts';
import { type Probe, Search } from './search.ts';
import { overlapCapsule } from './simd.generated.ts';
import { copyCapsule } from './single.ts';

export const PENETRATION = /* @__PURE__ */ defineCall(
  /* @__PURE__ */ describePenetration('penetrateBvh'),
  (to, capsule) => copyCapsule(capsule, to),
);

/** More than a depth is rounded by, as a share of the radius. */
const DEPTH_ROUNDING = 2 ** -40;

export class PenetrationQuery implements Probe, ElementQuery {
  readonly kernel = overlapCapsule;
  readonly width = SWEEP_LENGTH;
  readonly search: Search;
  readonly #capsule = new MovingCapsule();
  readonly #contact = new CapsuleDepth();

  constructor(tree: Tree) {
    this.search = new Search(tree, this);
  }

  run(): void {
    const { search } = this;
    search.start(HANDS_BACK, MOTION);
    search.found[KEY] = 0;
    this.#contact.load(search.given);
    if (this.#capsule.load(search.given)) search.run(search.tree);
  }

  meets(box: Float64Array): boolean {
    return this.#capsule.meets(box);
  }

  test(item: Item): void {
    const { search } = this;
    const { given, found } = search;
    const contact = this.#contact;
    contact.measure(item);
    if (!(contact.depth > found[KEY] || (contact.depth === found[KEY] && search.comesFirst(item.index))))
      return;
    search.keep(item.index);
    found[KEY] = contact.depth;
    for (let axis = 0; axis < 3; axis++) {
      found[FOUND_POINT + axis] = contact.point[axis];
      found[NORMAL + axis] = contact.normal[axis];
    }
    // Only what touches a capsule that is thinner by this depth can be as deep.
    given[CAPSULE_RADIUS] = Math.max(contact.radius * (1 + DEPTH_ROUNDING) - contact.depth, 0);
    this.#capsule.load(given);
  }
}
