// sortIndices on the CPU against a radix sort in JavaScript, and whether its time for each key stays flat.

import { sortIndices } from 'twinmath/bulk';
import { chosenOf } from '../filter.ts';
import { checkAgreement, race } from '../race.ts';
import { randomFloats } from '../../tests/support/data.ts';
import { figure, printTable, versus } from '../table.ts';
import { cpuTimeOf } from '../timing.ts';
import type * as Radix from './radix.ts';

const TARGET = 3;

/** Each row's count, and what makes a key of a number from −1 to 1. */
const ROWS: Readonly<Record<string, readonly [number, (x: number) => number]>> = {
  '10,000, uniform': [1e4, (x) => x],
  '1M, uniform': [1e6, (x) => x],
  '1M, depths from 0.1 to 1,000': [1e6, (x) => 10 * 100 ** x],
  '3M, uniform': [3e6, (x) => x],
  '10M, uniform': [1e7, (x) => x],
};

export default async function run(filter = ''): Promise<void> {
  const rows: Record<string, string>[] = [];
  for (const [name, [count, keyOf]] of chosenOf(ROWS, filter)) {
    const keys = randomFloats(count, -1, 1).map(keyOf);
    const [ours, theirs] = [new Uint32Array(count), new Uint32Array(count)];
    // V8 makes a closure much slower once there are two of it, so each row has its own copy of the module.
    const { createRadixSort } = (await import(`./radix.ts?${rows.length}`)) as typeof Radix;
    const radixSort = createRadixSort(keys, theirs);
    const times = await race(
      {
        twinmath: async () => cpuTimeOf(() => sortIndices(keys, ours)),
        radix: async () => cpuTimeOf(radixSort),
      },
      count > 1e6 ? 3 : 15,
    );
    checkAgreement(`sortIndices of ${name}`, ours, theirs, 0);
    const gain = times.radix / times.twinmath;
    rows.push({
      'f32 keys': name,
      'Three-pass radix sort in JavaScript, ns': figure((1e6 * times.radix) / count),
      'sortIndices, ns': figure((1e6 * times.twinmath) / count),
      '×': count === 1e6 ? versus(gain, TARGET) : gain.toFixed(2),
    });
  }
  printTable('Sorting on the CPU: time per key, and times faster', rows);
}
