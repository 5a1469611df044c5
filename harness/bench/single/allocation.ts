// Which functions allocate when they are given `out`, once V8 has optimised them.

import { serialize } from 'node:v8';
import { mirrors, Random } from 'twinmath/parity';
import { printTable } from '../table.ts';
import { runAlone } from './loop.ts';

export default function run(): Promise<void> {
  const inputs = mirrors
    .filter(({ signature }) => signature.result.kind !== 'scalar')
    .map(({ name, domain }) => {
      const random = new Random(1, name);
      return [name, Array.from({ length: 32 }, () => domain(random))];
    });
  const allocating = Object.entries(
    runAlone<Record<string, number>>('allocation-probe.ts', [], serialize(inputs)),
  )
    .filter(([, bytes]) => bytes >= 1)
    .map(([name, bytes]) => `${name} (${bytes.toFixed(0)} B)`);
  printTable('Allocation with out', [
    { Functions: inputs.length, 'That allocate': allocating.join(', ') || 'none' },
  ]);
  return Promise.resolve();
}
