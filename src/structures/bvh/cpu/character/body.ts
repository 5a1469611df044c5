// A character's capsule among a tree's items: where it is, how it leaves an overlap, and how far it gets in a line. Its
// vectors are in the gait's frame, where y is up.
//
// A sweep that starts in contact hits whichever way it moves. So the body stays a thin skin away from everything.

import { newVec3 } from '../../../../math/internal/create.ts';
import type { ReadonlyVec3, Vec3 } from '../../../../math/types.ts';
import { vec3Copy, vec3Set } from '../../../../math/vec3.ts';
import { NO_HIT } from '../../../../operations/raycast/description.ts';
import type { Tree } from '../../tree.ts';
import { CAPSULE_END, CAPSULE_RADIUS, FOUND_POINT, INDEX, KEY, MOTION, NORMAL } from '../exchange.ts';
import { PenetrationQuery } from '../penetrate.ts';
import type { Search } from '../search.ts';
import { SweepQuery } from '../sweep.ts';
import type { Gait } from './gait.ts';

// Lengths are shares of the radius, so that no unit of the world is assumed.
/** It is too thin to see, and thick enough for the kernel to rule out a floor that the capsule glides over. */
const SKIN = 2 ** -14;
/** A capsule this thin passes through nothing, even while the whole one is pushed out of an overlap. */
const CORE = 2 ** -4;
/** The ball that tells a ledge from a steep slope. It is large enough to overlook a bevel. */
const LEDGE_BALL = 1 / 2;

const MOST_PUSHES = 12;
/** Faces are too near to opposite for a push along one if the square of the sine between them is below this. */
const LEAST_LEVERAGE = 2 ** -6;

export class Body {
  /** The capsule as it was given, in world space. */
  readonly capsule = new Float64Array(CAPSULE_RADIUS + 1);
  skin = -0;
  /** How far it has moved. */
  readonly offset = newVec3<Vec3>();
  /** What `cast` met: its normal, and its height above where the capsule's lowest point was given. */
  readonly normal = newVec3<Vec3>();
  height = -0;
  /** The share of its motion that `cast` made. */
  share = -0;
  /** What `isSupported` found it to stand on. */
  readonly groundNormal = newVec3<Vec3>();
  readonly #gait: Gait;
  readonly #sweep: SweepQuery;
  readonly #penetration: PenetrationQuery;
  /** The radius with which it is swept. */
  #radius = -0;
  readonly #push = newVec3<Vec3>();
  readonly #lastNormal = newVec3<Vec3>();
  readonly #shallowest = newVec3<Vec3>();

  constructor(tree: Tree, gait: Gait) {
    this.#gait = gait;
    this.#sweep = new SweepQuery(tree);
    this.#penetration = new PenetrationQuery(tree);
  }

  /**
   * Starts a move by leaving any overlap. Where there is no room for that, it takes the shallowest place that it found and
   * moves on as a capsule that is thin enough to be free there, so it is never frozen.
   */
  start(): void {
    const { offset } = this;
    const radius = this.capsule[CAPSULE_RADIUS];
    const skin = (this.skin = SKIN * radius);
    const { search } = this.#penetration;
    search.mask = this.#sweep.search.mask = this.#gait.mask;
    this.#radius = CORE * radius;
    this.#sweep.passesOverlaps = true;
    vec3Set(offset, 0, 0, 0);
    vec3Set(this.#lastNormal, 0, 0, 0);
    let least = Infinity;
    for (let pushes = 0; least > skin / 2 && pushes <= MOST_PUSHES; pushes++) {
      if (pushes > 0) this.#pushOut();
      this.#place(search);
      search.given[CAPSULE_RADIUS] = radius + skin;
      this.#penetration.run();
      if (search.found[KEY] < least) vec3Copy(this.#shallowest, offset);
      least = Math.min(least, search.found[KEY]);
    }
    vec3Copy(offset, this.#shallowest);
    // The depths are those of the capsule with its skin, so one that is less than the skin leaves a gap.
    const hasGap = least < skin * (1 - SKIN);
    this.#sweep.passesOverlaps = radius - least < this.#radius;
    this.#radius = hasGap ? radius : Math.max(radius - least + skin / 2, this.#radius);
  }

  /** Moves in a line until it is a skin short of something, and says whether it met anything. */
  cast(motion: ReadonlyVec3): boolean {
    const { normal, offset, capsule } = this;
    const { search } = this.#sweep;
    const { given, found } = search;
    this.#place(search);
    given[CAPSULE_RADIUS] = this.#radius;
    this.#gait.toWorld(motion, given, MOTION);
    this.#sweep.run();
    this.#gait.fromWorld(found, NORMAL, normal);
    const isHit = found[INDEX] !== NO_HIT;
    let closing = 0;
    let aboveA = 0;
    let aboveB = 0;
    for (let axis = 0; axis < 3; axis++) {
      closing -= normal[axis] * motion[axis];
      aboveA += (found[FOUND_POINT + axis] - capsule[axis]) * this.#gait.up[axis];
      aboveB += (found[FOUND_POINT + axis] - capsule[CAPSULE_END + axis]) * this.#gait.up[axis];
    }
    this.height = Math.max(aboveA, aboveB) + capsule[CAPSULE_RADIUS];
    this.share = !isHit ? 1 : closing > 0 ? Math.max(found[KEY] - this.skin / closing, 0) : 0;
    for (let axis = 0; axis < 3; axis++) offset[axis] += this.share * motion[axis];
    return isHit;
  }

  /**
   * Whether it can stand on what `cast` has just met. Its round foot meets the edge of a step at a steep angle, as it
   * would a steep slope. The two differ in that a ball which is dropped on the edge stays there.
   */
  isSupported(): boolean {
    const gait = this.#gait;
    const radius = this.capsule[CAPSULE_RADIUS];
    const upward = vec3Copy(this.groundNormal, this.normal)[1];
    if (upward >= gait.cosine) return true;
    if (!(upward > 0 && radius * (1 - upward) <= gait.ledgeHeight + this.skin)) return false;
    const { given, found } = this.#sweep.search;
    given[CAPSULE_RADIUS] = LEDGE_BALL * radius;
    for (let axis = 0; axis < 3; axis++) {
      given[MOTION + axis] = -2 * LEDGE_BALL * radius * gait.up[axis];
      given[axis] = given[CAPSULE_END + axis] = found[FOUND_POINT + axis] - given[MOTION + axis];
    }
    this.#sweep.run();
    gait.fromWorld(found, NORMAL, this.groundNormal);
    return found[KEY] > 0 && this.groundNormal[1] >= gait.cosine;
  }

  #place({ given }: Search): void {
    this.#gait.toWorld(this.offset, given, 0);
    for (let k = CAPSULE_RADIUS - 1; k >= 0; k--) given[k] = this.capsule[k] + given[k % 3];
  }

  /** Leaves the deepest contact. */
  #pushOut(): void {
    const { normal } = this;
    const { found } = this.#penetration.search;
    const last = this.#lastNormal;
    const push = this.#push;
    this.#gait.fromWorld(found, NORMAL, normal);
    const against = normal[0] * last[0] + normal[1] * last[1] + normal[2] * last[2];
    const leverage = 1 - against * against;
    // Between two faces, it keeps to the one that it has just left. Ground lifts it straight up, so that it does not creep.
    const isBetween = against < 0 && leverage > LEAST_LEVERAGE;
    for (let axis = 0; axis < 3; axis++) {
      if (isBetween) push[axis] = (found[KEY] * (normal[axis] - against * last[axis])) / leverage;
      else if (normal[1] < this.#gait.cosine) push[axis] = found[KEY] * normal[axis];
      else push[axis] = axis === 1 ? found[KEY] / normal[1] : 0;
    }
    vec3Copy(last, normal);
    this.cast(push);
  }
}
