// A character's move, in strides that are short beside its radius. Each slides, steps over what stopped it if it can, and
// settles on the ground. So one long move goes over stairs and hills as many short ones would.
//
// No call in this folder takes or gives a double, since V8 would allocate for it wherever it did not inline the call.

import { newVec3 } from '../../../../math/internal/create.ts';
import type { ReadonlyVec3, Vec3 } from '../../../../math/types.ts';
import { vec3Copy, vec3Set } from '../../../../math/vec3.ts';
import type { Tree } from '../../tree.ts';
import { CAPSULE_RADIUS } from '../exchange.ts';
import { Body } from './body.ts';
import { Gait } from './gait.ts';
import { Slide } from './slide.ts';

// These two are shares of the radius.
const STRIDE = 1 / 2;
/** Ground that is within this of its foot is what it stands on. */
const FOOTING = 2 ** -6;
/** A longer move takes longer strides. */
const MOST_STRIDES = 1024;
/** This share of a length is rounding, as of a level motion in f32 under a tilted `up`. */
const ROUNDING = 2 ** -20;

const { abs, max, min, sqrt } = Math;

export class Character {
  readonly gait = new Gait();
  readonly body: Body;
  /** The motion in world space: first what is wanted, and after `move` what was made of it. */
  readonly motion = new Float64Array(3);
  readonly groundNormal = new Float64Array(3);
  isGrounded = false;
  readonly #slide: Slide;
  /** The whole motion, one stride of it, and that stride's level part. */
  readonly #wanted = newVec3<Vec3>();
  readonly #stride = newVec3<Vec3>();
  readonly #level = newVec3<Vec3>();
  /** A motion straight up or down. Only its y is ever set. */
  readonly #vertical = newVec3<Vec3>();
  #isRising = false;
  /** How far snaps have pulled it down in this move. */
  #snapped = -0;
  /** The body's offset at the start of the stride, after its slide, and before a look for footing. */
  readonly #start = newVec3<Vec3>();
  readonly #slid = newVec3<Vec3>();
  readonly #standing = newVec3<Vec3>();

  constructor(tree: Tree) {
    this.body = new Body(tree, this.gait);
    this.#slide = new Slide(this.body, this.gait);
  }

  move(): void {
    const { body, gait } = this;
    gait.fromWorld(this.motion, 0, this.#wanted);
    body.start();
    this.#snapped = 0;
    for (let strides = this.#plan(); strides > 0; strides--) {
      vec3Copy(this.#start, body.offset);
      this.#slide.run(this.#stride);
      this.isGrounded = (this.#slide.wasBlocked && this.#stepsUp()) || this.#settles();
      if (this.#isAt(this.#start)) break;
    }
    // A motion that met nothing comes back to the bit.
    if (!this.#isAt(this.#wanted)) gait.toWorld(body.offset, this.motion, 0);
    if (this.isGrounded) gait.toWorld(body.groundNormal, this.groundNormal, 0);
    else this.groundNormal.fill(0);
  }

  #isAt({ 0: x, 1: y, 2: z }: ReadonlyVec3): boolean {
    const { offset, skin } = this.body;
    return abs(offset[0] - x) + abs(offset[1] - y) + abs(offset[2] - z) < ROUNDING * skin;
  }

  /** Cuts the motion into strides, and gives how many. A push out of an overlap counts towards a motion that goes its way. */
  #plan(): number {
    const { 0: pushX, 1: pushY, 2: pushZ } = this.body.offset;
    const stride = vec3Copy(this.#stride, this.#wanted);
    const along = stride[0] * pushX + stride[2] * pushZ;
    const used = along > 0 ? min(along / (pushX * pushX + pushZ * pushZ), 1) : 0;
    stride[0] -= used * pushX;
    stride[1] -= min(max(stride[1], min(pushY, 0)), max(pushY, 0));
    stride[2] -= used * pushZ;
    const length = sqrt(stride[0] * stride[0] + stride[2] * stride[2]);
    const strides = min(Math.ceil(length / (STRIDE * this.body.capsule[CAPSULE_RADIUS])) || 1, MOST_STRIDES);
    this.#isRising = stride[1] > ROUNDING * length;
    for (let axis = 0; axis < 3; axis++) stride[axis] /= strides;
    vec3Copy(this.#level, stride)[1] = 0;
    return strides | 0;
  }

  /** Makes the vertical motion, and says whether it ends on something to stand on. */
  #lands(): boolean {
    return this.body.cast(this.#vertical) && this.body.isSupported();
  }

  /** Makes the stride again from the height of a step, and keeps that if it gets farther and lands on a step. */
  #stepsUp(): boolean {
    const { body } = this;
    const { offset } = body;
    const { stepHeight } = this.gait;
    const { 0: x, 2: z } = this.#level;
    if (stepHeight === 0 || this.#isRising || (x === 0 && z === 0)) return false;
    const footing = FOOTING * body.capsule[CAPSULE_RADIUS];
    const slid = vec3Copy(this.#slid, offset);
    vec3Copy(offset, this.#start);
    this.#vertical[1] = -stepHeight - footing;
    if (this.#lands()) {
      // A step counts from the ground, which on a slope or an edge is above the capsule's lowest point.
      const highest = body.height + stepHeight + body.skin;
      this.#vertical[1] = highest - offset[1];
      body.cast(this.#vertical);
      this.#slide.run(this.#level);
      const isFarther =
        (offset[0] - slid[0]) * x + (offset[2] - slid[2]) * z > body.skin * sqrt(x * x + z * z);
      this.#vertical[1] = min(this.#start[1] - offset[1], 0) - footing;
      if (isFarther && this.#lands() && body.height <= highest) return true;
    }
    vec3Copy(offset, slid);
    return false;
  }

  /** Gives back the height that the slide gained or held, as far as it can. Says whether it is then on the ground. */
  #settles(): boolean {
    const { offset, skin } = this.body;
    this.#vertical[1] = this.#start[1] + this.#stride[1] - offset[1];
    if (this.#vertical[1] < -ROUNDING * skin && this.#lands()) return true;
    return !this.#isRising && (this.#hasFooting() || (this.gait.snapDistance > 0 && this.#snaps()));
  }

  /** Pulls it down to the ground, if it started on some. Over a drop that is too deep, it takes back its earlier pulls. */
  #snaps(): boolean {
    const { body, gait } = this;
    const slid = vec3Copy(this.#slid, body.offset);
    vec3Copy(body.offset, this.#start);
    const wasGrounded = this.#hasFooting();
    vec3Copy(body.offset, slid);
    if (!wasGrounded) return false;
    this.#vertical[1] = -gait.snapDistance - 2 * body.skin;
    if (this.#lands()) {
      this.#snapped += slid[1] - body.offset[1];
      return true;
    }
    vec3Copy(body.offset, slid);
    this.#vertical[1] = min(this.#snapped, gait.ledgeHeight);
    this.#snapped = 0;
    body.cast(this.#vertical);
    return false;
  }

  /** Whether it stands where it is. Steep faces that hold it between them count, or it could never jump out. */
  #hasFooting(): boolean {
    const { body } = this;
    const { cosine } = this.gait;
    const reach = FOOTING * body.capsule[CAPSULE_RADIUS];
    const standing = vec3Copy(this.#standing, body.offset);
    this.#vertical[1] = -reach;
    const isHit = body.cast(this.#vertical);
    let isHeld = isHit && body.isSupported();
    if (isHit && !isHeld) {
      this.#vertical[1] *= 1 - body.share;
      this.#slide.run(this.#vertical);
      // A slide down the steepest ground would make the square of its sine of the fall.
      const most = max((1 - cosine * cosine) * reach, 2 * body.skin);
      isHeld = this.#slide.metGround || standing[1] - body.offset[1] < most;
      vec3Set(body.groundNormal, 0, 1, 0);
    }
    vec3Copy(body.offset, standing);
    return isHeld;
  }
}
