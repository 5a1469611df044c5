// Moves a body along what it meets. As in Quake's slide move, it gathers the planes that it touches in one place, and
// goes on along one of them or along the crease of two. Each turn starts from the motion that was asked for, and not from
// the last turn's, so it comes to rest in a corner and does not bounce between the walls.

import { vec3Cross } from '../../../../math/direction.ts';
import { newVec3 } from '../../../../math/internal/create.ts';
import type { ReadonlyVec3, Vec3 } from '../../../../math/types.ts';
import { vec3Copy } from '../../../../math/vec3.ts';
import type { Body } from './body.ts';
import type { Gait } from './gait.ts';

const MOST_TURNS = 12;
/** After a move of more than this many skins, the planes that it touched are behind it. */
const SKINS_IN_PLACE = 8;
/** A heading may lean into a plane by this share of the motion, which is rounding. */
const LEAN = 2 ** -40;

const { abs, max, min } = Math;

export class Slide {
  /** Whether the last run met ground, and whether it met anything else. */
  metGround = false;
  wasBlocked = false;
  readonly #body: Body;
  readonly #gait: Gait;
  readonly #planes = Array.from({ length: MOST_TURNS }, () => newVec3<Vec3>());
  #count = 0;
  /** What is left of the motion, and what the planes let it make of that. */
  readonly #wanted = newVec3<Vec3>();
  readonly #heading = newVec3<Vec3>();

  constructor(body: Body, gait: Gait) {
    this.#body = body;
    this.#gait = gait;
  }

  run(motion: ReadonlyVec3): void {
    const body = this.#body;
    const wanted = vec3Copy(this.#wanted, motion);
    const heading = vec3Copy(this.#heading, motion);
    this.metGround = this.wasBlocked = false;
    this.#count = 0;
    for (let turn = 0; turn < MOST_TURNS && body.cast(heading); turn++) {
      const moved = body.share * max(abs(heading[0]), abs(heading[1]), abs(heading[2]));
      if (moved > SKINS_IN_PLACE * body.skin) this.#count = 0;
      vec3Copy(this.#planes[this.#count++], body.normal);
      for (let axis = 0; axis < 3; axis++) wanted[axis] *= 1 - body.share;
      if (body.normal[1] >= this.#gait.cosine) this.metGround = true;
      else this.wasBlocked = true;
      // What it can stand on takes all of its fall, so it does not creep downhill.
      if (wanted[1] < 0 && body.isSupported()) wanted[1] = 0;
      if (!this.#turn()) return;
    }
  }

  /** Finds a heading that no plane stops, and says whether that goes anywhere. */
  #turn(): boolean {
    const planes = this.#planes;
    let isFree = false;
    for (let i = this.#count - 1; i >= 0 && !isFree; i--) isFree = this.#headAlong(planes[i]);
    for (let i = this.#count - 1; i > 0 && !isFree; i--)
      for (let k = i - 1; k >= 0 && !isFree; k--) isFree = this.#headBetween(planes[i], planes[k]);
    const { 0: x, 1: y, 2: z } = this.#heading;
    return isFree && x * x + y * y + z * z > LEAN * this.#body.skin ** 2;
  }

  #headAlong(normal: ReadonlyVec3): boolean {
    const { 0: x, 1: y, 2: z } = normal;
    const heading = vec3Copy(this.#heading, this.#wanted);
    const into = max(-(x * heading[0] + y * heading[1] + z * heading[2]), 0);
    // On ground it keeps its level speed.
    if (y >= this.#gait.cosine) heading[1] += into / y;
    else {
      // A steep slope turns only a fall aside. It stops level motion as a wall would, so that pushing gains no height.
      const pushing = y > 0 ? max(into + y * min(heading[1], 0), 0) : 0;
      const back = pushing / (x * x + z * z || 1);
      heading[0] += back * x;
      heading[2] += back * z;
      for (let axis = 0; axis < 3; axis++) heading[axis] += (into - pushing) * normal[axis];
    }
    return this.#isFree();
  }

  #headBetween(first: ReadonlyVec3, second: ReadonlyVec3): boolean {
    const { cosine } = this.#gait;
    const wanted = this.#wanted;
    const { 0: x, 1: y, 2: z } = vec3Cross(first, second, this.#heading);
    const squared = x * x + y * y + z * z;
    if (squared < LEAN) return false;
    let along = (x * wanted[0] + y * wanted[1] + z * wanted[2]) / squared;
    // Nor does pushing gain height in a steep gully.
    const isSteep = max(first[1], second[1]) < cosine && x * x + z * z < cosine * cosine * squared;
    if (isSteep && along * y > max(wanted[1], 0)) along = (wanted[1] * y) / squared;
    for (let axis = 0; axis < 3; axis++) this.#heading[axis] *= along;
    return this.#isFree();
  }

  #isFree(): boolean {
    const wanted = this.#wanted;
    const { 0: x, 1: y, 2: z } = this.#heading;
    const least = -LEAN * (abs(wanted[0]) + abs(wanted[1]) + abs(wanted[2]));
    for (let i = 0; i < this.#count; i++) {
      const normal = this.#planes[i];
      if (normal[0] * x + normal[1] * y + normal[2] * z < least) return false;
    }
    return true;
  }
}
