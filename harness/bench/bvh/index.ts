// The BVH over a matrix of data, queries and edits, beside three-mesh-bvh and Rapier.

import { type Mesh, MESHES } from '../../tests/support/meshes.ts';
import { type Cell, measure, type Measured, printMatrix } from '../matrix.ts';
import { historyCells } from './history-cells.ts';
import { instanceCells } from './instance-cells.ts';
import { meshCells } from './mesh-cells.ts';
import { solidCells } from './solid-cells.ts';

/** The cells for each kind of data, by its name. */
type Columns = Readonly<
  Record<string, () => Iterable<Cell> | Promise<AsyncIterable<Cell>> | AsyncIterable<Cell>>
>;

/** Rapier's sweeps have cut-offs in world units, and at the dragon's own size they find contacts that are not there. */
const DRAGON_SCALE = 64;

function cellsOfMesh(name: string, mesh: Mesh): AsyncIterable<Cell> {
  if (!name.startsWith('dragon')) return meshCells(mesh, true);
  return meshCells({ ...mesh, positions: mesh.positions.map((x) => DRAGON_SCALE * x) }, false);
}

const TABLES: Readonly<Record<string, Columns>> = {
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

/** The filter is a part of a column's name, and then perhaps a slash and a part of a row's: `room/Rays`. */
export default async function run(filter = ''): Promise<void> {
  const [column, row = ''] = filter.split('/');
  const names = Object.values(TABLES).flatMap(Object.keys);
  if (!names.some((name) => name.includes(column)))
    throw new Error(`Nothing has "${column}" in its name. Choose from: ${names.join('; ')}`);
  for (const [title, columns] of Object.entries(TABLES)) {
    const measured: Measured[] = [];
    for (const [data, cells] of Object.entries(columns).filter(([name]) => name.includes(column)))
      for await (const cell of await cells())
        if (cell.work.includes(row)) measured.push(await measure(data, cell));
    printMatrix(title, measured);
  }
}
