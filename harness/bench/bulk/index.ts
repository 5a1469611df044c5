import { shuffledSpheres, sortedSpheres } from '../scene.ts';
import { printTable } from '../table.ts';
import { boxRow, sphereRow } from './cull.ts';
import { measureRow } from './row.ts';
import { transformPointRow } from './transform.ts';

const COUNT = 1_000_000;

export default async function run(): Promise<void> {
  printTable('Bulk on the CPU: time per element, and times faster than the best peer', [
    await measureRow(sphereRow('shuffled', shuffledSpheres(COUNT), [6, 5])),
    await measureRow(sphereRow('sorted', sortedSpheres(COUNT), [2.5, 2.2])),
    await measureRow(boxRow(shuffledSpheres(COUNT))),
    await measureRow(transformPointRow(COUNT)),
  ]);
}
