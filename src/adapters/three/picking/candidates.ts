// A query of the tree that finds every triangle which three.js might take for a hit.
//
// An exact test would not do. Where a ray passes an edge, it might choose the triangle on one side and three.js the one
// on the other, and the ray would slip between them. So this rules out only what is missed by more than rounding.

import type { Raycaster } from 'three';
import {
  DIRECTION,
  FRONT_ONLY,
  HANDS_BACK,
  KEY,
  MIRRORED,
  T_MAX,
  T_MIN,
} from '../../../structures/bvh/cpu/exchange.ts';
import type { Item } from '../../../structures/bvh/cpu/item.ts';
import { RayQuery } from '../../../structures/bvh/cpu/raycast.ts';
import type { Instances } from '../../../structures/bvh/tree.ts';

const { abs, max, min } = Math;

/** What decides the candidates. */
export interface Judge {
  /** Whether only the front faces of a slot's triangles can be hit. */
  isOneSided(slot: number): boolean;
  decide(slot: number, triangle: number): void;
  /** The distance past which no hit is wanted. It may fall as hits are found. */
  readonly limit: number;
}

/** More than a vertex or a distance changes by when the tree holds it in f32, as a share of its size. */
const F32_ROUNDING = 2 ** -21;
/** More than the rounding of a ray's way into a mesh's space, as a share of its coordinates. */
const RAY_ROUNDING = 2 ** -42;

export class CandidateQuery extends RayQuery {
  protected override readonly ownFlags = HANDS_BACK;
  #judge: Judge | undefined;
  /** The rounding of the ray's origin, in world space. */
  #originError = -0;

  /** Shows the judge the candidates for a raycaster's ray, range and layers, mostly from near to far. */
  find({ ray: { origin, direction }, near, layers }: Raycaster, judge: Judge): void {
    const { search } = this;
    const { given } = search;
    const length = direction.length();
    for (let axis = 0; axis < 3; axis++) {
      given[axis] = origin.getComponent(axis);
      given[DIRECTION + axis] = direction.getComponent(axis) / length;
    }
    this.#originError = RAY_ROUNDING * origin.manhattanLength();
    given[T_MIN] = -this.#widened(near > 0 ? -near : 0);
    given[T_MAX] = this.#widened(judge.limit);
    search.mask = layers.mask | 0;
    this.#judge = judge;
    this.run(true);
    this.#judge = undefined;
  }

  #widened(distance: number): number {
    return distance + F32_ROUNDING * abs(distance) + this.#originError;
  }

  override enter(instances: Instances, instance: number): void {
    const { search } = this;
    const { flags } = search;
    if (this.#judge!.isOneSided(instance)) search.flags |= FRONT_ONLY;
    super.enter(instances, instance);
    search.flags = flags;
  }

  override test(item: Item): void {
    if (this.#certainlyMisses(item)) return;
    const judge = this.#judge!;
    const { found, entered } = this.search;
    judge.decide(entered, item.index);
    found[KEY] = min(found[KEY], this.#widened(judge.limit));
  }

  /** Whether the ray's line passes well outside a triangle, or meets a back face that does not count. */
  #certainlyMisses({ corners: { 0: a, 1: b, 2: c } }: Item): boolean {
    const { given, flags } = this.search;
    // The corners are projected along the line, onto the two axes that it runs along least.
    const z =
      abs(given[DIRECTION]) > max(abs(given[DIRECTION + 1]), abs(given[DIRECTION + 2]))
        ? 0
        : abs(given[DIRECTION + 1]) > abs(given[DIRECTION + 2])
          ? 1
          : 2;
    const x = (z + 1) % 3;
    const y = (z + 2) % 3;
    const speed = given[DIRECTION + z];
    const slopeX = given[DIRECTION + x] / speed;
    const slopeY = given[DIRECTION + y] / speed;
    const ax = a[x] - given[x] - slopeX * (a[z] - given[z]);
    const ay = a[y] - given[y] - slopeY * (a[z] - given[z]);
    const bx = b[x] - given[x] - slopeX * (b[z] - given[z]);
    const by = b[y] - given[y] - slopeY * (b[z] - given[z]);
    const cx = c[x] - given[x] - slopeX * (c[z] - given[z]);
    const cy = c[y] - given[y] - slopeY * (c[z] - given[z]);
    const size = max(abs(ax), abs(ay), abs(bx), abs(by), abs(cx), abs(cy));
    const error =
      F32_ROUNDING * (abs(a[x]) + abs(a[y]) + max(abs(a[z]), abs(b[z]), abs(c[z])) + size) +
      RAY_ROUNDING * abs(given[z]) +
      this.#originError * abs(speed);
    const slack = 4 * error * (size + error);
    const weightA = bx * cy - by * cx;
    const weightB = cx * ay - cy * ax;
    const weightC = ax * by - ay * bx;
    const hasPositive = max(weightA, weightB, weightC) > slack;
    const hasNegative = min(weightA, weightB, weightC) < -slack;
    if (!(flags & FRONT_ONLY)) return hasPositive && hasNegative;
    // No weight of a front face has the sign of the speed.
    return speed > 0 === !(flags & MIRRORED) ? hasPositive : hasNegative;
  }
}
