// The stateless calls of twinmath/bulk one step off the usual path: each form of argument and kind of data, against
// each kind of array and size of batch.

import { createArena, sphereOfPoints } from 'twinmath/bulk';
import { copyInto } from '../../arena.ts';
import { matches } from '../../filter.ts';
import { measure, type Measured, printMatrix } from '../../matrix.ts';
import { race } from '../../race.ts';
import { randomFloats } from '../../../tests/support/data.ts';
import { figure, printTable } from '../../table.ts';
import { repeated, warmUp } from '../../timing.ts';
import type { Store, Work } from './work.ts';

const USUAL_COUNT = 84_000;

function arenaStore(): Store {
  const arena = createArena(2 ** 26);
  return (floats) => copyInto(arena, floats);
}

/** Each column's count, which every `each` divides, and where it keeps its floats. */
const COLUMNS: Readonly<Record<string, readonly [count: number, open: () => Store]>> = {
  '84,000': [USUAL_COUNT, () => (floats) => floats],
  '1,008': [1008, () => (floats) => floats],
  '840,000': [10 * USUAL_COUNT, () => (floats) => floats],
  Arena: [USUAL_COUNT, arenaStore],
  f64: [USUAL_COUNT, () => (floats) => new Float64Array(floats)],
};

/** V8 slows a loop that has met several kinds of array, so the peers get a copy of their modules for each column. */
async function worksFor(column: number): Promise<Readonly<Record<string, Work>>> {
  const modules = ['functions', 'operations'].map(
    (file) => import(/* @vite-ignore */ `./${file}.ts?${column}`),
  );
  return Object.assign({}, ...(await Promise.all(modules)).map((module) => module.default));
}

/** Few points are mostly the fixed cost of a call. */
async function printSmallSpheres(): Promise<void> {
  const [calls, out] = [1000, new Float32Array(4)];
  const contenders = Object.fromEntries(
    [1, 24, 100, 500].map((count) => {
      const points = randomFloats(3 * count, -10, 10);
      return [count, repeated(() => sphereOfPoints(points, out), calls)];
    }),
  );
  const times = Object.entries(await race(contenders));
  printTable(
    'sphereOfPoints of few points',
    times.map(([count, time]) => ({ Points: count, 'µs a call': figure((1000 * time) / calls) })),
  );
}

/** Runs the cells whose work and column, as in "cullSpheres (f64)", match `filter`. */
export default async function run(filter = ''): Promise<void> {
  const cells: Measured[] = [];
  for (const [i, [column, [count, open]]] of Object.entries(COLUMNS).entries()) {
    const repeats = Math.ceil(USUAL_COUNT / count);
    for (const [work, prepare] of Object.entries(await worksFor(i))) {
      if (!matches(`${work} (${column})`, filter)) continue;
      const { twinmath, peers, tolerance } = prepare(count, open());
      const cell = {
        work,
        count: count * repeats,
        twinmath: repeated(twinmath, repeats),
        peers: Object.fromEntries(
          Object.entries(peers).map(([name, peer]) => [name, repeated(peer, repeats)]),
        ),
        tolerance,
      };
      for (const contender of [twinmath, ...Object.values(peers)]) warmUp(contender);
      cells.push(await measure(column, cell));
    }
  }
  if (matches('sphereOfPoints', filter)) await printSmallSpheres();
  printMatrix('Forms, data and batches in bulk', cells);
}
