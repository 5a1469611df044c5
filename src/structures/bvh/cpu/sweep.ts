// The first contact of a moving capsule. Every kind of item comes down to `sweepCapsuleTriangle`.

import { aabbContainsPoint } from '../../../math/aabb.ts';
import { F32_MAX } from '../../../math/constants.ts';
import { newVec3 } from '../../../math/internal/create.ts';
import { sweepCapsuleTriangle, type SweepHit } from '../../../math/sweep.ts';
import type { Capsule, Vec3 } from '../../../math/types.ts';
import { vec3Copy, vec3Negate, vec3Normalize } from '../../../math/vec3.ts';
import { NO_HIT } from '../../../operations/raycast/description.ts';
import { comesFirst, copyCapsule, copyNumbers, found, given, type Query } from './batch.ts';
import { describeSweep } from '../description.ts';
import { BOXES, type Kind, TRIANGLES } from '../format.ts';
import { box, corners, itemBox, itemSphere, PADDING, type Probe, walk } from './walk.ts';

/** Where the instance is in {@link found}, after the index, `t`, the point and the normal. */
const INSTANCE = 8;

const newHit = (): SweepHit => ({ hit: false, t: -0, point: newVec3(), normal: newVec3() });
const capsule: Capsule = { a: /* @__PURE__ */ newVec3(), b: /* @__PURE__ */ newVec3(), radius: -0 };
const motion = /* @__PURE__ */ newVec3<Vec3>();
/** The box around the capsule at the start, padded. */
const reach = /* @__PURE__ */ new Float64Array(6);
const contact = /* @__PURE__ */ newHit();
const onFace = /* @__PURE__ */ newHit();

/** Takes the capsule and its motion from {@link given}, and says whether it can touch anything. */
export function loadSweep(): boolean {
  let size = 0;
  for (let k = 0; k < 10; k++) size += Math.abs(k === 6 ? Math.min(given[k], F32_MAX) : given[k]);
  capsule.radius = given[6];
  for (let axis = 0; axis < 3; axis++) {
    capsule.a[axis] = given[axis];
    capsule.b[axis] = given[axis + 3];
    motion[axis] = given[axis + 7];
    reach[axis] = Math.min(given[axis], given[axis + 3]) - given[6] - PADDING * size;
    reach[axis + 3] = Math.max(given[axis], given[axis + 3]) + given[6] + PADDING * size;
  }
  return size < Infinity && given[6] >= 0;
}

/** Whether the moving box around the capsule meets {@link box}. The probe's key is when it first does. */
export function meetsSweep(this: Probe): boolean {
  let enter = 0;
  let leave = 1;
  for (let axis = 0; axis < 3; axis++) {
    const low = box[axis] - reach[axis + 3];
    const high = box[axis + 3] - reach[axis];
    const speed = motion[axis];
    if (speed !== 0) {
      enter = Math.max(enter, (speed > 0 ? low : high) / speed);
      leave = Math.min(leave, (speed > 0 ? high : low) / speed);
    } else if (low > 0 || high < 0) return false;
  }
  this.key = enter;
  return !(enter > leave);
}

function sweepBox(): void {
  const { min, max } = itemBox;
  contact.hit = false;
  for (let axis = 0; axis < 3; axis++) {
    // Only the part that the capsule can reach matters, so a huge box costs no digits.
    min[axis] = Math.max(min[axis], reach[axis] + Math.min(motion[axis], 0), -F32_MAX);
    max[axis] = Math.min(max[axis], reach[axis + 3] + Math.max(motion[axis], 0), F32_MAX);
    if (!(min[axis] <= max[axis])) return;
  }
  if (aabbContainsPoint(itemBox, capsule.a)) {
    contact.hit = true;
    contact.t = 0;
    vec3Copy(contact.point, capsule.a);
    vec3Negate(vec3Normalize(motion, contact.normal), contact.normal);
    return;
  }
  // Each face is two triangles.
  for (let half = 0; half < 12; half++) {
    const axis = half >> 2;
    const next = (axis + 1 + (half & 1)) % 3;
    const other = 3 - axis - next;
    for (let corner = 0; corner < 3; corner++) {
      corners[corner][axis] = (half & 2 ? max : min)[axis];
      corners[corner][next] = (corner > 0 ? max : min)[next];
      corners[corner][other] = (corner > 1 ? max : min)[other];
    }
    sweepCapsuleTriangle(capsule, motion, corners[0], corners[1], corners[2], onFace);
    if (!onFace.hit || (contact.hit && contact.t <= onFace.t)) continue;
    contact.hit = true;
    contact.t = onFace.t;
    vec3Copy(contact.point, onFace.point);
    vec3Copy(contact.normal, onFace.normal);
  }
}

/** A sphere is its center, met by a capsule that is thicker by its radius. */
function sweepSphere(): void {
  const center = corners[0];
  const radius = Math.min(itemSphere[3], F32_MAX);
  for (let axis = 0; axis < 3; axis++) center[axis] = itemSphere[axis];
  capsule.radius = radius >= 0 ? given[6] + radius : -1;
  sweepCapsuleTriangle(capsule, motion, center, center, center, contact);
  capsule.radius = given[6];
  for (let axis = 0; axis < 3; axis++) contact.point[axis] += radius * contact.normal[axis];
}

/** Whether the capsule touches the loaded item on its way. */
export function touches(kind: Kind): boolean {
  if (kind === TRIANGLES) sweepCapsuleTriangle(capsule, motion, corners[0], corners[1], corners[2], contact);
  else if (kind === BOXES) sweepBox();
  else sweepSphere();
  return contact.hit;
}

const probe: Probe = {
  key: -0,
  limit: -0,
  meets: meetsSweep,
  test(kind: Kind, index: number, instance: number): void {
    if (!touches(kind)) return;
    if (!(contact.t < found[1] || (contact.t === found[1] && comesFirst(index, instance, INSTANCE)))) return;
    found[0] = index;
    found[1] = this.limit = contact.t;
    for (let axis = 0; axis < 3; axis++) {
      found[axis + 2] = contact.point[axis];
      found[axis + 5] = contact.normal[axis];
    }
    found[INSTANCE] = instance;
  },
};

export const SWEEP: Query = {
  operations: /* @__PURE__ */ describeSweep('sweepBvh'),
  copyOne: (first, second) => copyCapsule(first) && copyNumbers(second, 7, 3),
  run(tree): void {
    found.fill(0);
    found[0] = found[INSTANCE] = NO_HIT;
    found[1] = probe.limit = F32_MAX;
    if (loadSweep()) walk(tree, probe);
  },
};
