// Records kernels on an encoder.

import { writeStruct } from '../layout/write.ts';
import type { Strided } from '../layout/packed/strides.ts';
import { ALIGNMENT_WORDS, planBindings } from './bindings.ts';
import type { BufferStream, InputStream } from './buffers.ts';
import type { Context, Pipeline } from './context.ts';
import { type BoundStream, compileKernel, type Kernel, type Slot } from './kernel.ts';
import { SLOT_BYTES } from './parameters.ts';

/** One dispatch. Each stream is bound up to its own `count`, which is at least 1. */
export interface Launch {
  readonly kernel: Kernel;
  /** The index of its first element in the whole call. */
  readonly first: number;
  readonly count: number;
  /** A u32 on the GPU: the index in the whole call at which to stop. */
  readonly limit?: BufferStream;
  readonly reads: Readonly<Record<string, InputStream>>;
  readonly writes: Readonly<Record<string, BufferStream>>;
  /** Values for the kernel's own `fields`. */
  readonly params?: Readonly<Record<string, unknown>>;
}

/** Splits `count` elements into ranges that each fit one dispatch, however the streams share bindings. */
export function rangesOf(
  context: Context,
  kernel: Kernel,
  streams: readonly Strided[],
  count: number,
): [first: number, count: number][] {
  const { bindingWords, workgroups } = context.limits;
  const { elementsPerWorkgroup } = kernel;
  const room = bindingWords - streams.reduce((sum, { width }) => sum + width + ALIGNMENT_WORDS, 0);
  const fit = Math.floor(room / streams.reduce((sum, { stride }) => sum + stride, 0));
  const step = Math.min(workgroups, Math.floor(fit / elementsPerWorkgroup)) * elementsPerWorkgroup;
  if (step === 0 && count > fit)
    throw new RangeError(
      `${kernel.label}: the strides are too long for a workgroup's elements to fit one binding`,
    );
  const ranges: [number, number][] = [];
  for (let first = 0; first < count; first += step || count)
    ranges.push([first, Math.min(step || count, count - first)]);
  return ranges;
}

function pipelineFor(
  context: Context,
  kernel: Kernel,
  slots: readonly Slot[],
  streams: readonly BoundStream[],
): Pipeline {
  let key = '';
  for (const { name, slot } of streams) key += name + slot + slots[slot].type + slots[slot].wide;
  let variants = context.pipelines.get(kernel);
  if (!variants) context.pipelines.set(kernel, (variants = new Map<string, Pipeline>()));
  let pipeline = variants.get(key);
  if (!pipeline) variants.set(key, (pipeline = compileKernel(context.device, kernel, slots, streams)));
  return pipeline;
}

const parameterBytes = /* @__PURE__ */ new ArrayBuffer(SLOT_BYTES);

function prepare(
  context: Context,
  encoder: GPUCommandEncoder,
  launch: Launch,
): [GPUComputePipeline, GPUBindGroup] {
  const { kernel, first, count, limit, writes } = launch;
  const reads = limit ? { ...launch.reads, limit } : launch.reads;
  const bindings = planBindings(
    Object.values(reads).filter((stream) => !stream.constant),
    Object.values(writes),
    context.limits.bindingWords,
  );
  if (bindings.length > context.limits.storageBuffers) {
    throw new RangeError(
      `${kernel.label} needs ${bindings.length} storage bindings, and the device allows ${context.limits.storageBuffers}; put some arguments in one buffer`,
    );
  }

  const slots: Slot[] = bindings.map(({ writable, wide }) => ({
    type: writable ? 'storage' : 'read-only-storage',
    wide,
  }));
  const resources: GPUBufferBinding[] = bindings.map(({ buffer, start, end }) => ({
    buffer,
    offset: 4 * start,
    size: 4 * (end - start),
  }));
  const values: Record<string, unknown> = { ...launch.params, first, count };
  const streams = Object.entries<InputStream>({ ...reads, ...writes }).map(([name, stream]): BoundStream => {
    let slot = slots.length;
    if (stream.constant) {
      slots.push({ type: 'uniform', wide: true });
      resources.push(context.parameters.upload(encoder, stream.constant));
    } else slot = bindings.findIndex((binding) => binding.streams.includes(stream));
    values[`${name}_start`] = stream.constant ? 0 : stream.start - bindings[slot].start;
    values[`${name}_stride`] = stream.stride;
    return { name, stream, written: name in writes, slot };
  });

  const { pipeline, layout, schema } = pipelineFor(context, kernel, slots, streams);
  writeStruct(schema, parameterBytes, values);
  resources.unshift(context.parameters.upload(encoder, parameterBytes));
  const entries = resources.map((resource, binding) => ({ binding, resource }));
  return [pipeline, context.device.createBindGroup({ layout, entries })];
}

/** Records the launches, in order, in one compute pass. */
export function record(
  context: Context,
  encoder: GPUCommandEncoder,
  label: string,
  launches: readonly Launch[],
): void {
  context.checkAlive(label);
  if (typeof encoder?.beginComputePass !== 'function')
    throw new TypeError(`${label}: encoder must be a GPUCommandEncoder with no open pass`);
  const prepared = launches.map((launch) => prepare(context, encoder, launch));
  const pass = encoder.beginComputePass({ label: `twinmath ${label}` });
  prepared.forEach(([pipeline, bindGroup], i) => {
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, bindGroup);
    pass.dispatchWorkgroups(
      Math.max(1, Math.ceil(launches[i].count / launches[i].kernel.elementsPerWorkgroup)),
    );
  });
  pass.end();
}
