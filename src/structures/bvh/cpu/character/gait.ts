// The options of a character's move, and the frame in which its `up` is +Y.

import { checkKeys } from '../../../../core/options.ts';
import { vec3Cross, vec3Perpendicular } from '../../../../math/direction.ts';
import { newVec3 } from '../../../../math/internal/create.ts';
import type { ReadonlyVec3, Vec3 } from '../../../../math/types.ts';
import { vec3Normalize } from '../../../../math/vec3.ts';
import { type BvhQueryOptions, readMask } from '../../options.ts';
import { ALL_BITS, type Tree } from '../../tree.ts';
import { vectorMustBe } from '../refusals.ts';
import { copyNumbers, OTHER } from '../single.ts';

/** How a capsule gets over the ground. */
export interface MoveCapsuleOptions extends BvhQueryOptions {
  /** The direction against gravity, of any length. The default is +Y. */
  readonly up?: ReadonlyVec3;
  /**
   * The highest step that it walks up. The default is 0. Its round foot also rolls over any edge that it meets at less
   * than the slope limit.
   */
  readonly stepHeight?: number;
  /**
   * The steepest slope that is ground, from 0 to 90. The default is 45. On ground it keeps its level speed and does not
   * creep. It cannot walk up a steeper slope, and a fall slides down one.
   */
  readonly maxSlopeDeg?: number;
  /**
   * How far it is pulled down to stay on the ground, as on the way downstairs. It must have started on the ground, and must
   * not be rising. A platform that has sunk since the last move has left it in the air, so add that to your motion. The
   * default is 0.
   */
  readonly snapDistance?: number;
}

const KEYS = ['up', 'stepHeight', 'maxSlopeDeg', 'snapDistance', 'mask'] as const;
const DEFAULTS: MoveCapsuleOptions = {};
const UP: ReadonlyVec3 = [-0, 1, -0];
/** A slope of just the limit is ground, though its corners were rounded to f32. */
const COSINE_ROUNDING = 2 ** -16;
/** A wall is never ground, as a stride along the ground would rise without end. */
const LEAST_COSINE = 2 ** -6;

function refuse(name: keyof MoveCapsuleOptions, options: MoveCapsuleOptions, wanted: string): never {
  throw new RangeError(vectorMustBe(`moveCapsule: ${name}`, options[name], wanted));
}

export class Gait {
  readonly up = newVec3<Vec3>();
  stepHeight = -0;
  snapDistance = -0;
  /** It can stand on an edge that is this far above its lowest point. */
  ledgeHeight = -0;
  /** The cosine of the steepest ground. */
  cosine = -0;
  mask = ALL_BITS;
  /** The frame's level axes. */
  readonly #x = newVec3<Vec3>();
  readonly #z = newVec3<Vec3>();
  readonly #given = new Float64Array(3);

  read(options: MoveCapsuleOptions = DEFAULTS, tree: Tree): void {
    checkKeys('moveCapsule: options', options, KEYS);
    const { up = UP, stepHeight = 0, maxSlopeDeg = 45, snapDistance = 0 } = options;
    const storage = copyNumbers(up, 3, this.#given, 0);
    for (let axis = 0; axis < 3; axis++) this.up[axis] = this.#given[axis];
    const { 0: x, 1: y, 2: z } = vec3Normalize(this.up, this.up);
    if (storage & OTHER || !(x * x + y * y + z * z > 0))
      refuse('up', options, 'three finite numbers, not all zero');
    vec3Cross(vec3Perpendicular(this.up, this.#x), this.up, this.#z);
    if (!(typeof stepHeight === 'number' && stepHeight >= 0 && stepHeight < Infinity))
      refuse('stepHeight', options, 'a finite number that is not negative');
    if (!(typeof snapDistance === 'number' && snapDistance >= 0 && snapDistance < Infinity))
      refuse('snapDistance', options, 'a finite number that is not negative');
    if (!(typeof maxSlopeDeg === 'number' && maxSlopeDeg >= 0 && maxSlopeDeg <= 90))
      refuse('maxSlopeDeg', options, 'a number from 0 to 90');
    this.stepHeight = stepHeight;
    this.snapDistance = snapDistance;
    this.ledgeHeight = Math.max(stepHeight, snapDistance);
    this.cosine = Math.max(Math.cos((Math.PI / 180) * maxSlopeDeg) - COSINE_ROUNDING, LEAST_COSINE);
    this.mask = readMask('moveCapsule', options, tree);
  }

  /** Writes a vector of the frame in world space, from `at` on. */
  toWorld({ 0: x, 1: y, 2: z }: ReadonlyVec3, to: Float64Array, at: number): void {
    for (let axis = 0; axis < 3; axis++)
      to[at + axis] = x * this.#x[axis] + y * this.up[axis] + z * this.#z[axis] + 0;
  }

  /** Reads a vector in world space, from `at` on, into the frame. */
  fromWorld(from: Float64Array, at: number, to: Vec3): void {
    to[0] = to[1] = to[2] = 0;
    for (let axis = 0; axis < 3; axis++) {
      to[0] += from[at + axis] * this.#x[axis];
      to[1] += from[at + axis] * this.up[axis];
      to[2] += from[at + axis] * this.#z[axis];
    }
  }
}
