// Bytes allocated by each mirrored function that is given `out`, once V8 has optimised it.

import { getHeapStatistics } from 'node:v8';
import * as twinmath from 'twinmath';
import { type Mirror, mirrors, Random } from 'twinmath/parity';
import { printTable } from '../table.ts';
import { freshFunction, packedDoubles } from './loop.ts';

const INPUTS = 32;
const CALLS = 4096;
const ATTEMPTS = 40;

/** A copy in the kinds of array that the library makes: f32 matrices, and packed doubles. */
function usual(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (ArrayBuffer.isView(value)) return Float32Array.from(value as Float64Array);
  if (!Array.isArray(value))
    return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, usual(field)]));
  return typeof value[0] === 'number' ? packedDoubles(value) : value.map(usual);
}

async function bytesPerCall({ name, domain }: Mirror): Promise<number> {
  const call = Reflect.get(twinmath, name) as (...args: unknown[]) => unknown;
  const random = new Random(1, name);
  const inputs = Array.from({ length: INPUTS }, () => domain(random).map(usual));
  // With `out` in the list, its numbers are boxed already, so the loop itself boxes none.
  const out = call(...inputs[0]);
  const lists = inputs.map((args) => [...args, out]);
  const args = lists[0].map((_, k) => `args[${k}]`).join(', ');
  const loop = freshFunction<(call: unknown, lists: unknown) => void>(
    `(call, lists) => { for (let i = 0; i < ${CALLS}; i++) { const args = lists[i % ${INPUTS}]; call(${args}); } }`,
  );

  let least = Infinity;
  for (let attempt = 0; attempt < ATTEMPTS && least >= 1; attempt++) {
    const before = getHeapStatistics().used_heap_size;
    loop(call, lists);
    const grown = getHeapStatistics().used_heap_size - before;
    // A collection in between makes the heap shrink.
    if (grown >= 0) least = Math.min(least, grown / CALLS);
    // The optimiser works on another thread.
    await new Promise((resolve) => setTimeout(resolve, attempt));
  }
  return least;
}

export default async function run(): Promise<void> {
  const withOut = mirrors.filter(({ signature }) => signature.result.kind !== 'scalar');
  const allocating: string[] = [];
  for (const mirror of withOut) {
    const bytes = await bytesPerCall(mirror);
    if (bytes >= 1) allocating.push(`${mirror.name} (${bytes.toFixed(0)} B)`);
  }
  printTable('Allocation with out', [
    { Functions: withOut.length, 'That allocate': allocating.join(', ') || 'none' },
  ]);
}
