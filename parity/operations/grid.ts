// A grid must change nothing but the speed, so a loop over its neighbours is held to a loop over all the points.

import { createPointGrid } from '../../src/entries/compute.ts';
import * as domains from '../domains/index.ts';
import { defineCheck, inRounds, type Problem, type Run } from '../runner/check.ts';
import type { Random } from '../runner/random.ts';
import { submitChecked } from '../runner/read-back.ts';
import { packed } from '../runner/twin.ts';
import { faultInListing, K, listersOf } from './shared/neighbours.ts';

const CASES_PER_ROUND = 512;
const CAPACITY = 400;
/** Centers that are none of the points. */
const OTHER_CENTERS = 16;

interface Scene {
  readonly count: number;
  readonly radius: number;
  readonly draw: () => readonly number[];
  /** Whether every squared distance is exact in f32, so that a point at just the radius must count. */
  readonly exact?: boolean;
}

const triple = (draw: () => number): number[] => [draw(), draw(), draw()];

/** Points within `reach` radii of a place that is `distance` radii from the origin on each axis. */
function cloud(random: Random, count: number, reach: number, distance: number): Scene {
  const radius = random.magnitude(1e-12, 1e12);
  const [x, y, z] = triple(() => random.sign() * distance * radius);
  return { count, radius, draw: () => domains.near(random, [x, y, z], reach * radius) };
}

const SCENES: Readonly<Record<string, (random: Random) => Scene>> = {
  'a cloud': (random) => cloud(random, CAPACITY, 4, 0),
  // With so few buckets, rows share them and run off the end of the table.
  'a few points': (random) => cloud(random, random.integer(1, 8), 1.5, 1),
  'far from the origin': (random) => cloud(random, 200, 4, random.magnitude(1e5, 1e9)),
  'a lattice': (random) => {
    const radius = random.pick([1, 3, 5, 63]);
    const draw = (): number[] => triple(() => radius * random.integer(-2, 2) + random.pick([0, 0, 0, 1]));
    return { count: 300, radius, draw, exact: true };
  },
  'where floats are as coarse as cells': (random) => {
    const middle = random.sign() * 2 ** random.integer(23, 27);
    const draw = (): number[] => triple(() => middle + random.integer(-4, 4));
    return { count: 200, radius: random.pick([1, 1.984375, 2, 4]), draw, exact: true };
  },
  'with outliers and points that are not finite': (random) => {
    const { draw, radius } = cloud(random, 0, 2, 0);
    const odd = [NaN, Infinity, -Infinity, 1e7 * radius, 1e37, -1e37];
    return { count: 200, radius, draw: () => draw().map((x) => (random.chance(0.1) ? random.pick(odd) : x)) };
  },
};

async function checkGrid(run: Run): Promise<Problem[]> {
  const { device, resources, random } = run;
  const grid = resources.keep(createPointGrid(device, { capacity: CAPACITY }));
  const listerFor = listersOf(device, grid);
  const [buffer, countBuffer] = [resources.buffer(12 * CAPACITY), resources.buffer(4)];
  return inRounds(run, CASES_PER_ROUND, async (_, round) => {
    const problems: string[] = [];
    for (const [name, sceneOf] of Object.entries(SCENES)) {
      const { count, radius, draw, exact } = sceneOf(random);
      // Points go on past the count, where they would be found if it were ignored.
      const all = packed(CAPACITY + OTHER_CENTERS, draw).slice();
      const centers = all.subarray(0, 3 * (count + OTHER_CENTERS));
      device.queue.writeBuffer(buffer, 0, all, 0, 3 * CAPACITY);
      device.queue.writeBuffer(countBuffer, 0, Uint32Array.of(count));
      const lister = listerFor(centers, count);
      await submitChecked(device, (encoder) => {
        grid.build(encoder, buffer, radius, round % 2 ? { countBuffer } : { count });
        lister.record(encoder);
      });
      const fault = faultInListing(
        await lister.finish(),
        all.subarray(0, 3 * count),
        centers,
        radius,
        exact ? 0 : K,
      );
      if (fault) problems.push(`${name}: ${fault}`);
    }
    return problems;
  });
}

export default defineCheck({
  name: 'grid',
  rule: `each point within the radius once and no other, unless its squared distance is within ${K} × 2^-23 of the radius's`,
  reason: 'Cells are found in exact arithmetic, so only the distance itself rounds.',
  run: checkGrid,
});
