// Holds the GPU's sort of many keys, and its scans, to the CPU's. It uses nothing of Node's, so a page can run it too.

import { faultInOrder } from '../../../parity/operations/sort.ts';
import { formatAdapter, summarizeAdapter } from '../../../parity/index.ts';
import { sortIndices } from '../../../src/entries/bulk.ts';
import { createCompute } from '../../../src/entries/compute.ts';
import { Random } from '../../../parity/runner/random.ts';
import { checkAgreement } from '../race.ts';
import { figure, printTable } from '../table.ts';
import { checkScans } from './scans.ts';

const COUNTS = [1e6, 1e7];

/** Throws if an order is wrong, and else prints the time that each took. */
export async function checkSorts(stack: string, adapter: GPUAdapter): Promise<void> {
  const device = await adapter.requestDevice({
    requiredFeatures: adapter.features.has('subgroups') ? ['subgroups'] : [],
  });
  const compute = createCompute(device);
  const random = new Random(1, 'sort');
  const rows: Record<string, string>[] = [];
  // The first call compiles the kernels.
  await compute.sortIndices(new Float32Array(1e5));
  for (const count of COUNTS) {
    // Any bits at all, so there are NaNs and subnormals. A quarter of the keys are ties.
    const words = new Uint32Array(count);
    for (let i = 0; i < count; i++) words[i] = i % 4 === 3 ? words[i >> 1] : random.integer(0, 2 ** 32 - 1);
    const keys = new Float32Array(words.buffer);
    const start = performance.now();
    const order = await compute.sortIndices(keys);
    const time = performance.now() - start;
    const fault = faultInOrder(order, keys);
    if (fault) throw new Error(`On ${stack}, ${fault}`);
    checkAgreement(`The sort on ${stack}`, order, sortIndices(keys), 0);
    rows.push({ 'f32 keys': `${count / 1e6}M`, Order: "the CPU's", 'ns each': figure((1e6 * time) / count) });
  }
  const name = formatAdapter(summarizeAdapter(device.adapterInfo));
  printTable(`compute.sortIndices on ${stack} and ${name}, with its upload and readback`, rows);
  await checkScans(stack, device, COUNTS);
  device.destroy();
}

/** What a page runs. */
export default async function inPage(): Promise<void> {
  await checkSorts('Chromium', (await navigator.gpu.requestAdapter())!);
}
