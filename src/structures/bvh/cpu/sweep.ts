// The first contact of a moving capsule.

import { describeSweep } from '../description.ts';
import type { Instances, Tree } from '../tree.ts';
import { defineCall, type ElementQuery } from './batch.ts';
import { MovingCapsule, SWEEP_LENGTH } from './capsule.ts';
import { FOUND_POINT, KEY, MOTION, NORMAL } from './exchange.ts';
import type { Item } from './item.ts';
import { type Probe, Search } from './search.ts';
import { sweepCapsule } from './simd.generated.ts';
import { copyCapsule, copyNumbers } from './single.ts';

export const SWEEP = /* @__PURE__ */ defineCall(
  /* @__PURE__ */ describeSweep('sweepBvh'),
  (to, capsule, motion) => copyCapsule(capsule, to) | copyNumbers(motion, 3, to, MOTION),
);

export class SweepQuery implements Probe, ElementQuery {
  readonly kernel = sweepCapsule;
  readonly width = SWEEP_LENGTH;
  readonly search: Search;
  /** Whether it goes through the items that it starts in. */
  passesOverlaps = false;
  readonly #capsule = new MovingCapsule();

  constructor(tree: Tree) {
    this.search = new Search(tree, this);
  }

  run(): void {
    const { search } = this;
    search.start(0, this.width);
    if (this.#capsule.load(search.given)) search.run(search.tree);
  }

  /** After a contact at the very start, only an item that comes before it can be the answer. */
  #isTooLate(index: number): boolean {
    return this.search.found[KEY] === 0 && !this.search.comesFirst(index);
  }

  enter(instances: Instances, instance: number): void {
    if (!this.#isTooLate(0)) this.search.enter(instances, instance);
  }

  meets(box: Float64Array): boolean {
    const meets = this.#capsule.meets(box);
    this.search.bound = this.#capsule.enter;
    return meets;
  }

  test(item: Item): void {
    if (this.#isTooLate(item.index) || !this.#capsule.touches(item)) return;
    const { search } = this;
    const { found } = search;
    const { contact } = this.#capsule;
    if (contact.t === 0 && this.passesOverlaps) return;
    if (!(contact.t < found[KEY] || (contact.t === found[KEY] && search.comesFirst(item.index)))) return;
    search.keep(item.index);
    found[KEY] = contact.t;
    for (let axis = 0; axis < 3; axis++) {
      found[FOUND_POINT + axis] = contact.point[axis];
      found[NORMAL + axis] = contact.normal[axis];
    }
  }
}
