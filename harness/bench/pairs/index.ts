// All the pairs that touch, among spheres and boxes beside a tuned grid, and between meshes beside three-mesh-bvh.

import { overlapPairs } from 'twinmath/bulk';
import { boxesAround } from '../../tests/support/data.ts';
import { MESHES } from '../../tests/support/meshes.ts';
import { type Cell, type Matrices, runMatrices } from '../matrix.ts';
import { tunedGrid } from './grid.ts';
import { meshCells } from './meshes.ts';
import { SCENES } from './scenes.ts';

/** Small scenes run several times in a round, so that each round does at least this many items. */
const LEAST_ITEMS = 20_000;

function* sceneCells(count: number, wanted: (work: string) => boolean): Generator<Cell> {
  const out = new Uint32Array(32 * count);
  const frames = (frame: () => number) => (): number[] =>
    Array.from({ length: Math.ceil(LEAST_ITEMS / count) }, frame);
  for (const shape of ['spheres', 'aabbs'] as const) {
    for (const [scene, make] of Object.entries(SCENES)) {
      const work = `${shape}, ${scene}`;
      if (!wanted(work)) continue;
      const spheres = make(count);
      const items = shape === 'spheres' ? { spheres } : { aabbs: boxesAround(spheres) };
      yield {
        work,
        count: Math.max(count, LEAST_ITEMS),
        twinmath: frames(() => overlapPairs(items, out).length / 2),
        peers: { 'a tuned grid': frames(tunedGrid(spheres, shape, out)) },
        // The grid does not round the cubes' faces to f32.
        tolerance: shape === 'spheres' ? 0 : 0.005,
      };
    }
  }
}

const MATRICES: Matrices = {
  overlapPairs: {
    '2,000 items': (wanted) => sceneCells(2000, wanted),
    '20,000 items': (wanted) => sceneCells(20_000, wanted),
    '200,000 items': (wanted) => sceneCells(200_000, wanted),
  },
  intersectBvhs: Object.fromEntries(
    ['music room', 'dragon 203k', 'dragon 871k'].map((name) => [name, () => MESHES[name]().then(meshCells)]),
  ),
};

export default function run(filter?: string): Promise<void> {
  return runMatrices(MATRICES, filter);
}
