// Every operation, and every query of a structure, in the one form that the shared tests and benchmarks need.

import { callBulk, callEncode, toBuffers } from '../../../parity/runner/levels.ts';
import type { Sample } from '../../../src/arrays/operation.ts';
import { packingOf, resultFields, type WordArray } from '../../../src/arrays/packing.ts';
import { type Compute, type CountOptions, createCompute } from '../../../src/entries/compute.ts';
import { samples as described } from '../../../src/entries/samples.generated.ts';
import type { Schema } from '../../../src/layout/types.ts';
import { randomFloats } from './data.ts';
import { samples as animation } from '../operations/structures/animation.ts';
import { samples as bvh } from '../operations/structures/bvh.ts';
import { samples as pairs } from '../operations/structures/pairs.ts';
import type { QuerySample } from '../operations/structures/sample.ts';
import { samples as scene } from '../operations/structures/scene.ts';

export interface Runnable extends Omit<QuerySample, 'args' | 'room' | 'title' | 'onCpu' | 'onGpu'> {
  readonly name: string;
  readonly onCpu: (args: unknown[], out?: unknown) => unknown;
  /** A dispatcher that has the operation, or what stands in for one. */
  readonly onGpu?: (device: GPUDevice) => Compute;
  /** The arguments before `out`, for that many elements. */
  readonly argsFor: (count: number, seed?: number) => unknown[];
  /** Which of them is the typed array that has those elements. */
  readonly main: number;
  /** The elements that `out` needs room for. */
  readonly room: (count: number) => number;
  /** New arrays that are an `out` for that many elements. */
  readonly outFor: (count: number) => WordArray | Record<string, WordArray>;
}

/** An `out` for a result of that type, from something for each field. */
export function outOf<Field>(
  result: Schema,
  make: (type: Schema, i: number) => Field,
): Field | Record<string, Field> {
  const fields = resultFields(result).map(({ name, type }, i) => [name, make(type, i)] as const);
  return result.kind === 'struct' ? Object.fromEntries(fields) : fields[0][1];
}

function runnable(sample: Sample, calls: Pick<Runnable, 'name' | 'onCpu' | 'onGpu'>): Runnable {
  const { operation } = sample;
  const argsFor = (count: number, seed = 1): unknown[] =>
    sample.args(count, (length) => randomFloats(length, -1, 1, seed++));
  const room = (count: number): number => sample.room?.(count) ?? count;
  return {
    ...sample,
    ...calls,
    argsFor,
    main: argsFor(8).findIndex((arg, i) => ArrayBuffer.isView(arg) && operation.parameters[i].type),
    room,
    outFor: (count) =>
      outOf(operation.result, (type) => new (packingOf(type).arrayType)(room(count) * packingOf(type).width)),
  };
}

/** The stateless operations. */
export const samples: readonly Runnable[] = described.map((sample) =>
  runnable(sample, {
    name: sample.operation.name,
    onCpu: (args, out) => callBulk(sample.operation, args, out),
    onGpu: createCompute,
  }),
);

/** The queries of structures. */
export const queries: readonly Runnable[] = [...bvh, ...pairs, ...scene, ...animation].map((sample) =>
  runnable(sample, {
    name: sample.title,
    onCpu: (args, out) => sample.onCpu(...(args as never[]), out as never),
    onGpu: sample.onGpu as Runnable['onGpu'],
  }),
);

export const allSamples: readonly Runnable[] = [...samples, ...queries];
/** Those that can be recorded on an encoder. */
export const onBuffers: readonly Runnable[] = allSamples.filter(({ onGpu }) => onGpu);
/** Those that the GPU also takes in arrays. */
export const onGpuArrays: readonly Runnable[] = onBuffers.filter(({ buffersOnly }) => !buffersOnly);

export interface Recorder {
  readonly inputs: readonly GPUBuffer[];
  readonly outputs: readonly GPUBuffer[];
  readonly record: (compute: Compute, encoder: GPUCommandEncoder, options?: CountOptions) => void;
}

/** A sample in buffers, which `bufferOf` makes from their data or their size in bytes. */
export function recorderOf(
  { operation, argsFor, room }: Runnable,
  count: number,
  bufferOf: (data: WordArray | number) => GPUBuffer,
): Recorder {
  const [inputs, outputs]: GPUBuffer[][] = [[], []];
  const args = toBuffers(operation, argsFor(count), (data) => inputs[inputs.push(bufferOf(data)) - 1]);
  const out = outOf(
    operation.bufferResult ?? operation.result,
    (type, i) => (outputs[i] = bufferOf(4 * room(count) * packingOf(type).width)),
  );
  return {
    inputs,
    outputs,
    record: (compute, encoder, options) => callEncode(compute, encoder, operation, args, out, options),
  };
}
