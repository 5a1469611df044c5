// Every operation, and a scene's cull, as work on buffers.

import { mat4Identity } from 'twinmath';
import { createCompute, createScene, createSceneCuller } from 'twinmath/compute';
import { callBulk } from '../../../parity/runner/levels.ts';
import { type Runnable, recorderOf, samples } from '../../tests/support/samples.ts';
import { randomFloats } from '../../tests/support/data.ts';
import type { Rig, Work } from './timer.ts';

export interface Workload {
  readonly name: string;
  /** Makes the buffers, for `most` elements or as many as fit one binding. */
  prepare(rig: Rig, most: number): Prepared;
}

interface Prepared {
  readonly count: number;
  /** The least that any implementation must move: each input once, and the result. */
  readonly bytes: number;
  readonly work: Work;
  destroy(): void;
}

/** Under the default limit of a binding, with room to align it. */
const MOST_BYTES = 128e6;
const TRIAL_COUNT = 4096;

const bytesIn = (values: readonly unknown[]): number[] =>
  values.filter((value) => ArrayBuffer.isView(value)).map(({ byteLength }) => byteLength);
const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

function ofSample(sample: Runnable): Workload {
  return {
    name: sample.name,
    prepare(rig, most) {
      // A small call on the CPU shows how much there is for each element.
      const args = sample.argsFor(TRIAL_COUNT);
      const result = callBulk(sample.operation, args) as object;
      const sizes = bytesIn([...args, ...(ArrayBuffer.isView(result) ? [result] : Object.values(result))]);
      const count = Math.min(most, TRIAL_COUNT * Math.floor(MOST_BYTES / Math.max(...sizes)));
      const { inputs, outputs, record } = recorderOf(sample, count, (data) => rig.buffer(data));
      const compute = createCompute(rig.device);
      return {
        count,
        bytes: (sum(sizes) * count) / TRIAL_COUNT,
        work: (encoder) => record(compute, encoder),
        destroy: () => [compute, ...inputs, ...outputs].forEach((owner) => owner.destroy()),
      };
    },
  };
}

const INSTANCE_BYTES = 64;

/** One mesh with three levels, of which a view sees about an eighth. */
const sceneCull: Workload = {
  name: 'scene cull',
  prepare({ device }, most) {
    const count = Math.min(most, 1_000_000);
    const levels = [0.02, 0.01, 0].map((minSize) => ({ indexCount: 3, minSize }));
    const scene = createScene([{ bounds: [0, 0, 0, 1], capacity: count, levels }]);
    const positions = randomFloats(3 * count, -1.6, 1.6);
    for (let i = 0; i < count; i++)
      scene.add(0, { position: positions.subarray(3 * i, 3 * i + 3), scale: 0.004 * (1 + (i % 8)) });
    const culler = createSceneCuller(device, scene);
    const { lists, draws } = culler.outputDescriptors();
    const output = { lists: device.createBuffer(lists), draws: device.createBuffer(draws) };
    const views = [{ viewProj: mat4Identity() }];
    return {
      count,
      bytes: (INSTANCE_BYTES + 4 / 8) * count,
      work: (encoder) => culler.cull(encoder, views, output),
      destroy: () => [culler, output.lists, output.draws].forEach((owner) => owner.destroy()),
    };
  },
};

export const workloads: readonly Workload[] = [...samples.map(ofSample), sceneCull];
