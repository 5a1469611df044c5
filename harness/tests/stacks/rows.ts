// The inputs that break other libraries' sorts and scans, as checks that any WebGPU stack can run. Nothing here uses
// Node or a package's name, so that a page and Deno can import it.

import { faultInOrder } from '../../../parity/operations/sort.ts';
import { callBulk, callCompute, runOnBuffers } from '../../../parity/runner/levels.ts';
import { POISON } from '../../../parity/sides/side.ts';
import type { Operation } from '../../../src/arrays/operation.ts';
import { type Compute, createCompute } from '../../../src/entries/compute.ts';
import { COMPACT, PREFIX_SUM } from '../../../src/operations/scan/description.ts';
import { SORT_F32, SORT_U32 } from '../../../src/operations/sort/description.ts';

/** Sizes on both sides of a tile's, and ones that end part of the way through their last tile. */
const COUNTS = [0, 1, 255, 256, 257, 65_537, 1_001_000];
/** Every result has this much room to spare, which is more than a tile. It must be left alone. */
const SPARE = 5000;

interface Row {
  readonly name: string;
  readonly operation: Operation;
  readonly input: Float32Array | Uint32Array;
  /** What is wrong with all that the operation wrote, if anything is. */
  readonly judge: (written: Uint32Array) => string | undefined;
}

const equalTo =
  (expected: ArrayLike<number>): Row['judge'] =>
  (written) => {
    if (written.length !== expected.length)
      return `${written.length} words are written, not ${expected.length}`;
    const at = written.findIndex((word, i) => word !== expected[i]);
    return at < 0 ? undefined : `word ${at} is ${written[at]}, not ${expected[at]}`;
  };

function scanRows(name: string, input: Uint32Array): Row[] {
  const sums = new Uint32Array(input.length + 1);
  const kept: number[] = [];
  for (let i = 0; i < input.length; i++) {
    sums[i + 1] = sums[i] + input[i];
    if (input[i] !== 0) kept.push(i);
  }
  return [
    { name, operation: PREFIX_SUM, input, judge: equalTo(sums) },
    { name, operation: COMPACT, input, judge: equalTo(kept) },
  ];
}

function* rows(): Generator<Row> {
  const signed = Float32Array.of(0.5, -2, 3, -0.25, -Infinity, 1e-40);
  yield { name: 'signed keys', operation: SORT_F32, input: signed, judge: equalTo([4, 1, 3, 5, 0, 2]) };
  yield* scanRows('the bits of signed keys', new Uint32Array(signed.buffer));
  for (const count of COUNTS) {
    // A fifth of the words are what a sort pads with, and some are what a scan pads with.
    const input = new Uint32Array(count).map((_, i) => (i % 5 ? (i % 3) * Math.imul(i, 0x9e3779b1) : -1));
    const name = `${count} words`;
    yield { name, operation: SORT_U32, input, judge: (order) => faultInOrder(order, input) };
    yield* scanRows(name, input);
  }
}

/** Gives `out` as far as the call wrote it. */
async function onArrays({ input }: Row, call: (out: Uint32Array) => unknown): Promise<Uint32Array> {
  const out = new Uint32Array(input.length + SPARE).fill(POISON);
  await call(out);
  return out.subarray(0, out.findLastIndex((word) => word !== POISON) + 1);
}

async function onBuffers(
  device: GPUDevice,
  compute: Compute,
  { operation, input }: Row,
): Promise<Uint32Array> {
  const written = await runOnBuffers(device, compute, operation, [input], input.length + SPARE);
  if (written instanceof Uint32Array) return written;
  const { indices, count } = written as Record<string, Uint32Array>;
  if (count.join() === `${indices.length}`) return indices;
  throw new Error(`compact wrote ${indices.length} indices, and [${count.join()}] for their count`);
}

/** Runs each row on the CPU, on arrays and on buffers. Gives how many checks ran, and what was wrong. */
export async function checkRows(device: GPUDevice): Promise<{ checks: number; faults: string[] }> {
  const compute = createCompute(device);
  const faults: string[] = [];
  let checks = 0;
  for (const row of rows()) {
    const { name, operation, input, judge } = row;
    const results = {
      bulk: await onArrays(row, (out) => callBulk(operation, [input], out)),
      compute: await onArrays(row, (out) => callCompute(compute, operation, [input], out)),
      encode: await onBuffers(device, compute, row),
    };
    for (const [level, written] of Object.entries(results)) {
      const fault = judge(written);
      if (fault) faults.push(`${level}.${operation.name} of ${name}: ${fault}`);
      checks++;
    }
  }
  compute.destroy();
  return { checks, faults };
}

/** What {@link checkRows} gives if all is well: three operations at three levels, on each count and the signed keys. */
export const PASSED = { checks: 9 * (COUNTS.length + 1), faults: [] };
