// Whether time per element and extra memory stay flat from 1M to 10M elements, with `out` given.

import { type Compute, createCompute, type JobOptions } from 'twinmath/compute';
import { formatAdapter, summarizeAdapter } from 'twinmath/parity';
import { callBulk, callCompute } from '../../parity/runner/levels.ts';
import { device as shared, watchDevice } from '../tests/support/gpu.ts';
import { type Runnable, samples } from '../tests/support/samples.ts';
import { chosenOf } from './filter.ts';
import { race } from './race.ts';
import { figure, printTable } from './table.ts';
import { untilDone } from './timing.ts';

const COUNTS = [1e6, 3e6, 1e7];

interface Sides {
  readonly cpu: () => unknown;
  readonly gpu: (compute: Compute, options?: JobOptions) => Promise<unknown>;
}

function sidesOf({ operation, argsFor, outFor }: Runnable, count: number): Sides {
  const [args, out] = [argsFor(count), outFor(count)];
  return {
    cpu: () => callBulk(operation, args, out),
    gpu: (compute, options) => callCompute(compute, operation, args, out, options),
  };
}

/** The most megabytes of arrays that `work` holds, whenever it calls `sample` and when it ends. */
async function arraysHeld(work: (sample: () => void) => unknown): Promise<number> {
  const held = (): number => {
    // The second collection waits for the first to finish freeing buffers.
    gc!();
    gc!();
    return process.memoryUsage().arrayBuffers;
  };
  const before = held();
  let most = before;
  await work(() => (most = Math.max(most, held())));
  return (Math.max(most, process.memoryUsage().arrayBuffers) - before) / 1e6;
}

/** A row for each count. The counts take turns, so that they see the same machine. */
async function measure(name: string, sized: readonly Sides[]): Promise<Record<string, string>[]> {
  const watched = sized.map(() => watchDevice());
  const computes = watched.map(({ device }) => createCompute(device));
  const contenders = sized.flatMap(({ cpu, gpu }, i): [string, () => unknown][] => [
    [`cpu${i}`, cpu],
    [`gpu${i}`, untilDone(() => gpu(computes[i]))],
  ]);
  const times = await race(Object.fromEntries(contenders), 3);
  const rows: Record<string, string>[] = [];
  for (const [i, { cpu, gpu }] of sized.entries()) {
    rows.push({
      Operation: name,
      Elements: `${COUNTS[i] / 1e6}M`,
      'bulk, ns each': figure((1e6 * times[`cpu${i}`]) / COUNTS[i]),
      'bulk, MB of arrays': (await arraysHeld(cpu)).toFixed(1),
      'compute, ns each': figure((1e6 * times[`gpu${i}`]) / COUNTS[i]),
      'compute, MB of arrays': (await arraysHeld((onProgress) => gpu(computes[i], { onProgress }))).toFixed(
        1,
      ),
      'compute, MB of buffers': (
        [...watched[i].alive].reduce((sum, { size }) => sum + size, 0) / 1e6
      ).toFixed(1),
    });
    computes[i].destroy();
  }
  return rows;
}

export default async function run(filter = ''): Promise<void> {
  const rows: Record<string, string>[] = [];
  const byName = Object.fromEntries(samples.map((sample) => [sample.name, sample]));
  for (const [name, sample] of chosenOf(byName, filter))
    rows.push(
      ...(await measure(
        name,
        COUNTS.map((count) => sidesOf(sample, count)),
      )),
    );
  const adapter = formatAdapter(summarizeAdapter(shared.adapterInfo));
  printTable(
    `Time and extra memory on arrays. compute runs on ${adapter}, with its upload and readback`,
    rows,
  );
}
