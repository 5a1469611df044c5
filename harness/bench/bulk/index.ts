import { shuffledSpheres, sortedSpheres } from '../../tests/support/data.ts';
import { chosenOf } from '../filter.ts';
import { printTable } from '../table.ts';
import { boxRow, sphereRow } from './cull.ts';
import { halfRow } from './half.ts';
import { boxTransformRow, hierarchyRow } from './hierarchy.ts';
import { composeRow, multiplyRow } from './matrix.ts';
import { simplexRow } from './noise.ts';
import { rotateRow, slerpRow } from './quat.ts';
import { raycastRow } from './raycast.ts';
import { type BulkRow, measureRow } from './row.ts';
import { transformPointRow } from './transform.ts';

const COUNT = 1_000_000;
const MATRIX_COUNT = 250_000;

/** Each row's data is made only when it is run. */
const ROWS: Readonly<
  Record<string, () => BulkRow<Float32Array> | BulkRow<Uint32Array> | BulkRow<Uint16Array>>
> = {
  'cullSpheres, shuffled': () => sphereRow(shuffledSpheres(COUNT), [6, 5]),
  'cullSpheres, sorted': () => sphereRow(sortedSpheres(COUNT), [2.5, 2.2]),
  cullAabbs: () => boxRow(shuffledSpheres(COUNT)),
  mat4TransformPoint: () => transformPointRow(COUNT, 3, [4.5, 3]),
  'mat4TransformPoint, stride 8': () => transformPointRow(COUNT, 8),
  quatRotateVec3: () => rotateRow(COUNT),
  quatSlerpShortest: () => slerpRow(COUNT),
  mat4FromRotationTranslationScale: () => composeRow(MATRIX_COUNT),
  mat4Multiply: () => multiplyRow(MATRIX_COUNT),
  aabbTransform: () => boxTransformRow(MATRIX_COUNT),
  'composeHierarchy, skeletons': () => hierarchyRow(MATRIX_COUNT, 53),
  'composeHierarchy, one random tree': () => hierarchyRow(MATRIX_COUNT, MATRIX_COUNT),
  noiseSimplex3: () => simplexRow(MATRIX_COUNT),
  floatToHalf: () => halfRow(COUNT),
  'raycastAabbs, one ray': () => raycastRow('raycastAabbs', 1, COUNT, [3, 2.2]),
  'raycastSpheres, one ray': () => raycastRow('raycastSpheres', 1, COUNT),
  'raycastTriangles, one ray': () => raycastRow('raycastTriangles', 1, COUNT),
  'raycastAabbs, 1,000 × 2,000': () => raycastRow('raycastAabbs', 1000, 2000),
  'raycastSpheres, 1,000 × 2,000': () => raycastRow('raycastSpheres', 1000, 2000),
  'raycastTriangles, 1,000 × 2,000': () => raycastRow('raycastTriangles', 1000, 2000),
};

export default async function run(filter = ''): Promise<void> {
  const rows = [];
  for (const [name, make] of chosenOf(ROWS, filter)) rows.push(await measureRow(name, make() as BulkRow));
  printTable('Bulk on the CPU: time per element, and times faster than the best peer', rows);
}
