// A long random walk with jumps through each scanned room. It throws if a step goes through a triangle or is frozen.

import { createBvh } from 'twinmath/bulk';
import { MESHES } from '../../tests/support/meshes.ts';
import { checkWalk } from '../../tests/support/walk.ts';
import { chosenOf } from '../filter.ts';
import { printTable } from '../table.ts';

const STEPS = 100_000;
const ROOMS = Object.fromEntries(Object.entries(MESHES).filter(([name]) => !name.startsWith('dragon')));

export default async function run(filter = ''): Promise<void> {
  const rows = [];
  for (const [name, load] of chosenOf(ROOMS, filter)) {
    const { travelled, grounded } = checkWalk(createBvh(await load()), STEPS);
    rows.push({
      Room: name,
      Metres: travelled.toFixed(0),
      'On the ground': `${Math.round(100 * grounded)}%`,
    });
  }
  printTable(`${STEPS} steps in each room, with none through a triangle and none frozen`, rows);
}
