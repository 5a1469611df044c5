import { type Capsule, vec3AddScaled, vec3Length, vec3ProjectOnPlane, vec3Scale, type Vec3 } from 'twinmath';
import { type Bvh, NO_HIT, sweepBvh } from 'twinmath/bulk';

export type Walker = Capsule & { rising: number; grounded: boolean };

/** The capsule stops this short of a contact, so that its next sweep does not start in one. */
const SKIN = 1e-3;
const [t, point, normal] = [1, 3, 3].map((length) => new Float64Array(length));
const contact = { index: new Uint32Array(1), t, point, normal };

/** Moves the capsule, sliding along what it meets. Gives whether it ended on ground that is flatter than `slope`. */
function slide(capsule: Capsule, motion: Vec3, bvh: Bvh, slope = Infinity): boolean {
  for (let turn = 0; turn < 4 && vec3Length(motion) > 0; turn++) {
    const isFree = sweepBvh(capsule, motion, bvh, contact).index[0] === NO_HIT;
    const share = isFree ? 1 : Math.max(t[0] - SKIN / vec3Length(motion), 0);
    for (const end of [capsule.a, capsule.b]) vec3AddScaled(end, motion, share, end);
    if (isFree || normal[1] > slope) return !isFree;
    vec3ProjectOnPlane(vec3Scale(motion, 1 - share, motion), normal, motion);
    vec3AddScaled(motion, normal, SKIN, motion);
  }
  return false;
}

/** Walks at a level velocity for that long, and falls. */
export function walk(walker: Walker, velocity: Vec3, seconds: number, bvh: Bvh): void {
  slide(walker, vec3Scale(velocity, seconds), bvh);
  walker.rising = Math.max(walker.rising - 9.8 * seconds, -10);
  walker.grounded = slide(walker, [0, walker.rising * seconds, 0], bvh, 0.7);
  if (walker.grounded) walker.rising = 0;
}

export const createWalker = (): Walker => ({
  a: [0, 0.5, 0],
  b: [0, 1.1, 0],
  radius: 0.22,
  rising: 0,
  grounded: false,
});
