// A seeded random walk with jumps, which checks each of a character's moves by other queries.

import * as math from 'twinmath';
import * as bulk from 'twinmath/bulk';
import { Random } from '../../../parity/runner/random.ts';

export const WALKER = { radius: 0.22, height: 1.1, stepHeight: 0.25, snapDistance: 0.2 };
const SECONDS = 1 / 60;
const STEPS_IN_A_LEG = 40;
/** Metres a second. The last makes 10 m in a step. */
const SPEEDS = [0, 1.5, 1.5, 3, 3, 3, 6, 6, 600];
const ESCAPE = 0.01;
const DIRECTIONS: readonly math.Vec3[] = [
  [ESCAPE, 0, 0],
  [-ESCAPE, 0, 0],
  [0, 0, ESCAPE],
  [0, 0, -ESCAPE],
  [0, ESCAPE, 0],
];

export interface Walk {
  /** In metres, with no step counting for more than a tenth of one. */
  readonly travelled: number;
  /** The share of the steps that ended on the ground. */
  readonly grounded: number;
  /** For each step, the capsule and then its motion. */
  readonly moves: Float64Array;
}

/** A free place that has a floor below and a ceiling above. */
function startIn(bvh: bulk.Bvh, random: Random): math.Capsule {
  for (;;) {
    const [x, z] = [random.between(-2, 2), random.between(-2, 2)];
    const capsule: math.Capsule = {
      a: [x, 0.5, z],
      b: [x, 0.5 + WALKER.height - 2 * WALKER.radius, z],
      radius: WALKER.radius,
    };
    if (isIndoors(capsule.a, bvh) && bulk.overlapBvh(capsule, bvh).length === 0) return capsule;
  }
}

/** A scan is a closed surface, so a ray from inside it crosses it an odd number of times. */
function isIndoors(origin: math.Vec3, bvh: bulk.Bvh): boolean {
  return bulk.raycastBvhAll({ origin, direction: [0.31, 0.9, 0.17] }, bvh).index.length % 2 === 1;
}

/** It throws at the first step that ends in contact, goes through the room's surface, or has no way on. */
export function checkWalk(bvh: bulk.Bvh, steps: number, seed = 1): Walk {
  const random = new Random(seed);
  const capsule = startIn(bvh, random);
  const options = { stepHeight: WALKER.stepHeight, snapDistance: WALKER.snapDistance };
  const moves = new Float64Array(10 * steps);
  let [heading, speed, rising, travelled, grounded] = [0, 0, 0, 0, 0];
  for (let step = 0; step < steps; step++) {
    if (step % STEPS_IN_A_LEG === 0) [heading, speed] = [random.between(0, 2 * Math.PI), random.pick(SPEEDS)];
    if (speed > 100 && step % STEPS_IN_A_LEG > 0) speed = 3;
    rising -= 9.8 * SECONDS;
    const wanted = math.vec3Scale([speed * Math.sin(heading), rising, speed * Math.cos(heading)], SECONDS);
    moves.set([...capsule.a, ...capsule.b, capsule.radius, ...wanted], 10 * step);
    const move = bulk.moveCapsule(capsule, wanted, bvh, undefined, options);
    for (const end of [capsule.a, capsule.b]) math.vec3Add(end, move.motion, end);
    if (move.grounded) rising = random.chance(0.02) ? 4 : 0;
    const distance = math.vec3Length(move.motion);
    travelled += Math.min(distance, 0.1);
    grounded += Number(move.grounded);

    const canMove = (motion: math.Vec3): boolean =>
      math.vec3Length(bulk.moveCapsule(capsule, motion, bvh, undefined, options).motion) > ESCAPE / 4;
    if (bulk.overlapBvh(capsule, bvh).length > 0) throw new Error(`Step ${step} ends in contact`);
    if (!isIndoors(capsule.a, bvh)) throw new Error(`Step ${step} passes through a triangle`);
    if (rising < -20) throw new Error(`Step ${step} hangs in the air`);
    if (distance < ESCAPE / 4 && !DIRECTIONS.some(canMove)) throw new Error(`Step ${step} is frozen`);
  }
  return { travelled, grounded: grounded / steps, moves };
}
