// The BVH over a matrix of data, queries and edits, beside three-mesh-bvh and Rapier.

import { type Mesh, MESHES } from '../../tests/support/meshes.ts';
import { type Cell, type Matrices, runMatrices } from '../matrix.ts';
import { historyCells } from './history-cells.ts';
import { instanceCells } from './instance-cells.ts';
import { meshCells } from './mesh-cells.ts';
import { solidCells } from './solid-cells.ts';

/** Rapier's sweeps have cut-offs in world units, and at the dragon's own size they find contacts that are not there. */
const DRAGON_SCALE = 64;

function cellsOfMesh(name: string, mesh: Mesh): AsyncIterable<Cell> {
  if (!name.startsWith('dragon')) return meshCells(mesh, true);
  return meshCells({ ...mesh, positions: mesh.positions.map((x) => DRAGON_SCALE * x) }, false);
}

const MATRICES: Matrices = {
  Meshes: Object.fromEntries(
    Object.entries(MESHES).map(([name, load]) => [name, async () => cellsOfMesh(name, await load())]),
  ),
  Solids: {
    '1,000 spheres': () => solidCells('spheres', 1000),
    '100,000 spheres': () => solidCells('spheres', 100_000),
    '1,000 boxes': () => solidCells('boxes', 1000),
    '100,000 boxes': () => solidCells('boxes', 100_000),
  },
  Instances: {
    '1,000 instances': () => instanceCells(1000),
    '10,000 instances': () => instanceCells(10_000),
    '100,000 instances': () => instanceCells(100_000),
  },
  Edits: { edited: historyCells },
};

export default function run(filter?: string): Promise<void> {
  return runMatrices(MATRICES, filter);
}
