// Scenes of spheres for a broad phase, as a game has them and as a grid would rather not.

import { near } from '../../../parity/domains/basic.ts';
import type { Random } from '../../../parity/runner/random.ts';
import { drawn, type Floats } from '../bvh/queries.ts';

const RADIUS = 0.5;
/** The room for each sphere, in which it touches about one other. */
const VOLUME = 4;
const CLUSTERS = 20;
const ORIGIN = [0, 0, 0] as const;

/** Half the side of a cube with room for that many. */
function reachOf(count: number): number {
  return Math.cbrt(VOLUME * count) / 2;
}

function equal(count: number, spread = 1): Floats {
  return drawn(count, (random) => [...near(random, ORIGIN, spread * reachOf(count)), RADIUS]);
}

/** From 1 to 1,000. Each doubling of the radius has a quarter as many spheres, as in rubble. */
function rubbleSize(random: Random): number {
  return random.between(1e-6, 1) ** -0.5;
}

export const SCENES: Readonly<Record<string, (count: number) => Floats>> = {
  equal,
  sparse: (count) => equal(count, 3),
  dense: (count) => equal(count, 0.5),
  flat: (count) =>
    drawn(count, (random) => [
      ...near(random, ORIGIN, Math.sqrt(count)).with(1, random.between(0, 1)),
      RADIUS,
    ]),
  mixed: (count) =>
    drawn(count, (random) => [...near(random, ORIGIN, reachOf(count)), 0.1 * rubbleSize(random)]),
  clustered(count) {
    const centers = drawn(CLUSTERS, (random) => near(random, ORIGIN, 20 * reachOf(count)), 2);
    return drawn(count, (random) => {
      const center = centers.subarray(3 * random.integer(0, CLUSTERS - 1));
      return [...near(random, [center[0], center[1], center[2]], reachOf(count / CLUSTERS)), RADIUS];
    });
  },
  outlier: (count) => equal(count).fill(1e7, 0, 3),
  ground(count) {
    const spheres = equal(count);
    spheres.set([0, -1e4 - reachOf(count), 0, 1e4]);
    return spheres;
  },
};
