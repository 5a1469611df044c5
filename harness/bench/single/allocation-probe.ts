// Reads argument lists by function name, and prints the bytes that each call allocates, as JSON.
//
// It has a process to itself. The registrations hold object literals with the same keys as some results,
// and that alone makes V8 box those results' numbers.

import { readFileSync } from 'node:fs';
import { deserialize, getHeapStatistics } from 'node:v8';
import * as twinmath from 'twinmath';
import { freshFunction, packedDoubles } from './loop.ts';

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

async function bytesPerCall(name: string, given: readonly unknown[][]): Promise<number> {
  const call = Reflect.get(twinmath, name) as (...args: unknown[]) => unknown;
  const inputs = given.map((args) => args.map(usual));
  // With `out` in the list, its numbers are boxed already, so the loop itself boxes none.
  const out = call(...inputs[0]);
  const lists = inputs.map((args) => [...args, out]);
  const args = lists[0].map((_, k) => `args[${k}]`).join(', ');
  const loop = freshFunction<(call: unknown, lists: unknown) => void>(
    `(call, lists) => { for (let i = 0; i < ${CALLS}; i++) { const args = lists[i % ${lists.length}]; call(${args}); } }`,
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

const bytes: Record<string, number> = {};
for (const [name, lists] of deserialize(readFileSync(0)) as [string, unknown[][]][])
  bytes[name] = await bytesPerCall(name, lists);
console.log(JSON.stringify(bytes));
