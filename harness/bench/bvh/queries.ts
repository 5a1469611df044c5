// Queries as a game makes them: from inside the data, in every direction, and near its surfaces.

import * as math from 'twinmath';
import { near, unitVec3s } from '../../../parity/domains/basic.ts';
import { Random } from '../../../parity/runner/random.ts';

export type Floats = Float32Array<ArrayBuffer>;

/** `count` seeded elements, end to end. */
export function drawn(count: number, draw: (random: Random) => readonly number[], seed = 1): Floats {
  const random = new Random(seed);
  return Float32Array.from(Array.from({ length: count }, () => draw(random)).flat());
}

export function pointIn(box: math.ReadonlyAabb, random: Random): math.Vec3 {
  return math.vec3Add(
    math.aabbCenter(box),
    math.vec3Multiply(math.aabbSize(box), near(random, [0, 0, 0], 0.5)),
  );
}

/** Rays from anywhere in the box. Without a direction, each has its own. */
export function raysIn(
  box: math.ReadonlyAabb,
  count: number,
  tMax = Infinity,
  direction?: math.Vec3,
): Floats {
  return drawn(count, (random) => [...pointIn(box, random), ...(direction ?? unitVec3s(random)), 0, tMax]);
}

/** The elements for which `keep` holds. */
export function kept(elements: Floats, width: number, keep: (element: number) => boolean): Floats {
  return elements.filter((_, at) => keep(Math.floor(at / width)));
}
