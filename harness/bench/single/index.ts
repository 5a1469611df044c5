import { checkAgreement, fastest, race } from '../race.ts';
import { figure, printTable, versus } from '../table.ts';
import { type Call, POOL, type SingleRow, singleRows, type Vary } from './contenders.ts';
import { freshFunction } from './loop.ts';

const CALLS = 10_000;

function answersOf(call: Call): number[] {
  return Array.from({ length: POOL }, (_, i) => call(i)).flatMap((value) =>
    'toArray' in value ? value.toArray() : Array.from(value),
  );
}

async function measure({ name, calls }: SingleRow): Promise<Record<string, number>> {
  const expected = answersOf(calls.twinmath);
  const loops = Object.entries(calls).map(([library, call]): [string, () => void] => {
    checkAgreement(`${name} by ${library}`, answersOf(call), expected, 1e-3);
    const loop = freshFunction<(call: Call) => void>(
      `(call) => { for (let i = 0; i < ${CALLS}; i++) call(i % ${POOL}); }`,
    );
    return [library, () => loop(call)];
  });
  return race(Object.fromEntries(loops), 300);
}

const each = (time: number): string => figure((1e6 * time) / CALLS);

/** A program that mixes Float32Array, Float64Array and plain arrays in every argument. */
const mixed: Vary = (usual, i) =>
  [usual, Float32Array.from(usual), Float64Array.from(usual), [...Float64Array.from(usual)]][
    i % 4
  ] as typeof usual;

export default async function run(): Promise<void> {
  const rows = [];
  for (const row of singleRows((usual) => usual)) {
    const { twinmath, ...peers } = await measure(row);
    const [peer, time] = fastest(peers, Object.keys(peers));
    rows.push({
      Function: row.name,
      'twinmath, ns': each(twinmath),
      'Best peer, ns': `${each(time)} ${peer}`,
      '×': versus(time / twinmath, row.target),
    });
  }
  // Last, because V8 does not forget the kinds of array that a function has seen.
  for (const [i, row] of singleRows(mixed).entries()) {
    const times = await measure(row);
    const [peer, time] = fastest(times, ['gl-matrix', 'wgpu-matrix', 'mathcat']);
    Object.assign(rows[i], {
      'Mixed arrays: twinmath, ns': each(times.twinmath),
      'Mixed arrays: best peer, ns': `${each(time)} ${peer}`,
    });
  }
  printTable('Single calls with out', rows);
}
