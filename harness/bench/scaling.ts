// Whether time per element and extra memory stay flat from 1M to 10M elements, with `out` given.

import * as bulk from 'twinmath/bulk';
import { type Compute, createCompute } from 'twinmath/compute';
import { formatAdapter, summarizeAdapter } from 'twinmath/parity';
import * as shader from 'twinmath/wgsl';
import { device as shared, watchDevice } from '../tests/support/gpu.ts';
import { race } from './race.ts';
import { frustum, raysAt, shuffledSpheres } from './scene.ts';
import { figure, printTable } from './table.ts';

const COUNTS = [1e6, 3e6, 1e7];
const TURN = [0.2, 0.4, 0.4, 0.8];

interface Sides {
  readonly cpu: () => unknown;
  readonly gpu: (compute: Compute, options?: bulk.JobOptions) => Promise<unknown>;
}

/** Each takes 4 floats an element, and makes everything else that its calls need. */
const OPERATIONS: Readonly<Record<string, (data: Float32Array, count: number) => Sides>> = {
  quatRotateVec3(data, count) {
    const [points, out] = [data.subarray(0, 3 * count), new Float32Array(3 * count)];
    return {
      cpu: () => bulk.quatRotateVec3(TURN, points, out),
      gpu: (compute, options) => compute.map(shader.quatRotateVec3, [TURN, points], out, options),
    };
  },
  cullSpheres(spheres, count) {
    const out = new Uint32Array(count);
    return {
      cpu: () => bulk.cullSpheres(frustum, spheres, out),
      gpu: (compute, options) => compute.cullSpheres(frustum, spheres, out, options),
    };
  },
  raycastSpheres(spheres) {
    const ray = raysAt(spheres, 1);
    return {
      cpu: () => bulk.raycastSpheres(ray, spheres),
      gpu: (compute, options) => compute.raycastSpheres(ray, spheres, undefined, options),
    };
  },
  boundsOfPoints(data, count) {
    const points = data.subarray(0, 3 * count);
    return {
      cpu: () => bulk.boundsOfPoints(points),
      gpu: (compute, options) => compute.boundsOfPoints(points, undefined, options),
    };
  },
  composeHierarchy(data, count) {
    const tree = bulk.createHierarchy(new Int32Array(count).map((_, node) => (node - 1) >> 3));
    const args = [TURN, data.subarray(0, 3 * count), [1, 1, 1], tree, new Float32Array(16 * count)] as const;
    return {
      cpu: () => bulk.composeHierarchy(...args),
      gpu: (compute, options) => compute.composeHierarchy(...args, options),
    };
  },
};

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
    [
      `gpu${i}`,
      async () => {
        const start = performance.now();
        await gpu(computes[i]);
        return performance.now() - start;
      },
    ],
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
  const spheres = shuffledSpheres(Math.max(...COUNTS));
  const rows: Record<string, string>[] = [];
  for (const [name, prepare] of Object.entries(OPERATIONS).filter(([key]) => key.includes(filter))) {
    rows.push(
      ...(await measure(
        name,
        COUNTS.map((count) => prepare(spheres.subarray(0, 4 * count), count)),
      )),
    );
  }
  const adapter = formatAdapter(summarizeAdapter(shared.adapterInfo));
  printTable(
    `Time and extra memory on arrays. compute runs on ${adapter}, with its upload and readback`,
    rows,
  );
}
