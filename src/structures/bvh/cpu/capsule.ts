// A moving capsule against one item, in f64. Every kind of item comes down to `sweepCapsuleTriangle`.

import { aabbContainsPoint } from '../../../math/aabb.ts';
import { F32_MAX } from '../../../math/constants.ts';
import { newVec3 } from '../../../math/internal/create.ts';
import { sweepCapsuleTriangle, type SweepHit } from '../../../math/sweep.ts';
import type { Capsule, Vec3 } from '../../../math/types.ts';
import { vec3Copy, vec3Negate, vec3Normalize } from '../../../math/vec3.ts';
import { BOXES, TRIANGLES } from '../offsets.ts';
import { CAPSULE_END, CAPSULE_RADIUS, MOTION } from './exchange.ts';
import type { Item } from './item.ts';
import { PADDING } from './walk.ts';

/** The numbers of a capsule and its motion. */
export const SWEEP_LENGTH = MOTION + 3;

const newHit = (): SweepHit => ({ hit: false, t: -0, point: newVec3(), normal: newVec3() });

export class MovingCapsule {
  /** What `touches` found. */
  readonly contact = newHit();
  /** What `meets` found: when the capsule first can. */
  enter = -0;
  readonly #capsule: Capsule = { a: newVec3(), b: newVec3(), radius: -0 };
  readonly #motion = newVec3<Vec3>();
  /** The box around the capsule at the start, padded. */
  readonly #reach = new Float64Array(6);
  readonly #face = new Float64Array(6);
  readonly #onFace = newHit();

  /** Takes the capsule and its motion, and says whether it can touch anything. */
  load(given: Float64Array): boolean {
    const capsule = this.#capsule;
    const radius = (capsule.radius = given[CAPSULE_RADIUS]);
    let size = 0;
    for (let k = 0; k < SWEEP_LENGTH; k++)
      size += k === CAPSULE_RADIUS ? Math.min(radius, F32_MAX) : Math.abs(given[k]);
    for (let axis = 0; axis < 3; axis++) {
      const a = (capsule.a[axis] = given[axis]);
      const b = (capsule.b[axis] = given[CAPSULE_END + axis]);
      this.#motion[axis] = given[MOTION + axis];
      this.#reach[axis] = Math.min(a, b) - radius - PADDING * size;
      this.#reach[axis + 3] = Math.max(a, b) + radius + PADDING * size;
    }
    return size < Infinity && radius >= 0;
  }

  /** Whether the moving box around the capsule meets that one. */
  meets(box: Float64Array): boolean {
    let enter = 0;
    let leave = 1;
    for (let axis = 0; axis < 3; axis++) {
      const low = box[axis] - this.#reach[axis + 3];
      const high = box[axis + 3] - this.#reach[axis];
      const speed = this.#motion[axis];
      if (speed !== 0) {
        enter = Math.max(enter, (speed > 0 ? low : high) / speed);
        leave = Math.min(leave, (speed > 0 ? high : low) / speed);
      } else if (low > 0 || high < 0) return false;
    }
    this.enter = enter;
    return !(enter > leave);
  }

  /** Whether it touches the item on its way. It writes over the item. */
  touches(item: Item): boolean {
    const { kind, corners } = item;
    if (kind === TRIANGLES)
      sweepCapsuleTriangle(this.#capsule, this.#motion, corners[0], corners[1], corners[2], this.contact);
    else if (kind === BOXES) this.#sweepBox(item);
    else this.#sweepSphere(item);
    return this.contact.hit;
  }

  #sweepBox(item: Item): void {
    const { contact } = this;
    const { min, max } = item.box;
    const motion = this.#motion;
    const face = this.#face;
    contact.hit = false;
    for (let axis = 0; axis < 3; axis++) {
      // Only the part that the capsule can reach matters, so a huge box costs no digits.
      min[axis] = Math.max(min[axis], this.#reach[axis] + Math.min(motion[axis], 0), -F32_MAX);
      max[axis] = Math.min(max[axis], this.#reach[axis + 3] + Math.max(motion[axis], 0), F32_MAX);
      if (!(min[axis] <= max[axis])) return;
    }
    if (aabbContainsPoint(item.box, this.#capsule.a)) {
      contact.hit = true;
      contact.t = 0;
      vec3Copy(contact.point, this.#capsule.a);
      vec3Negate(vec3Normalize(motion, contact.normal), contact.normal);
      return;
    }
    const { a, b } = this.#capsule;
    for (let side = 0; side < 6; side++) {
      const axis = side % 3;
      for (let k = 0; k < 3; k++) {
        face[k] = min[k];
        face[k + 3] = max[k];
      }
      face[axis] = face[axis + 3] = face[side];
      if (!this.meets(face) || (contact.hit && contact.t <= this.enter)) continue;
      // The axis first touches the box, or is nearest to it, on a face that it is outside of by then.
      const outward = side < 3 ? -1 : 1;
      const start = Math.max(outward * a[axis], outward * b[axis]);
      if (start + Math.max(outward * motion[axis], 0) >= outward * face[side]) this.#sweepFace(item, axis);
    }
  }

  /** A face is two triangles. */
  #sweepFace({ corners }: Item, axis: number): void {
    const { contact } = this;
    const face = this.#face;
    const onFace = this.#onFace;
    for (let half = 1; half < 3; half++) {
      const next = (axis + half) % 3;
      const other = 3 - axis - next;
      for (let corner = 0; corner < 3; corner++) {
        corners[corner][axis] = face[axis];
        corners[corner][next] = face[corner > 0 ? next + 3 : next];
        corners[corner][other] = face[corner > 1 ? other + 3 : other];
      }
      sweepCapsuleTriangle(this.#capsule, this.#motion, corners[0], corners[1], corners[2], onFace);
      if (!onFace.hit || (contact.hit && contact.t <= onFace.t)) continue;
      contact.hit = true;
      contact.t = onFace.t;
      vec3Copy(contact.point, onFace.point);
      vec3Copy(contact.normal, onFace.normal);
    }
  }

  /** A sphere is its center, met by a capsule that is thicker by its radius. */
  #sweepSphere({ sphere, corners: { 0: center } }: Item): void {
    const { contact } = this;
    const capsule = this.#capsule;
    const own = capsule.radius;
    const radius = Math.min(sphere[3], F32_MAX);
    for (let axis = 0; axis < 3; axis++) center[axis] = sphere[axis];
    capsule.radius = own + radius;
    sweepCapsuleTriangle(capsule, this.#motion, center, center, center, contact);
    capsule.radius = own;
    for (let axis = 0; axis < 3; axis++) contact.point[axis] += radius * contact.normal[axis];
  }
}
