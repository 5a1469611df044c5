// Records kernels on an encoder.

import { writeStruct } from '../layout/write.ts';
import type { Strided } from '../arrays/strides.ts';
import { ALIGNMENT_WORDS, planBindings } from './bindings.ts';
import type { BufferStream, InputStream } from './buffers.ts';
import type { Context } from './context.ts';
import {
  type BoundStream,
  compileKernel,
  DYNAMIC_UNIFORMS,
  type Kernel,
  type Pipeline,
  type Slot,
} from './kernel.ts';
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
  /** The default is as many as `count` elements need. */
  readonly workgroups?: number;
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
  for (const { name, slot } of streams) {
    const { type, wide } = slots[slot];
    key += name + String.fromCharCode(slot, type.charCodeAt(0), Number(wide));
  }
  let variants = context.pipelines.get(kernel);
  if (!variants) context.pipelines.set(kernel, (variants = new Map<string, Pipeline>()));
  let pipeline = variants.get(key);
  if (!pipeline) variants.set(key, (pipeline = compileKernel(context.device, kernel, slots, streams)));
  return pipeline;
}

const parameterWords = /* @__PURE__ */ new Uint32Array(SLOT_BYTES / 4);

interface Dispatch {
  readonly pipeline: GPUComputePipeline;
  readonly bindGroup: GPUBindGroup;
  readonly offsets: number[];
  readonly workgroups: number;
}

function prepare(context: Context, encoder: GPUCommandEncoder, launch: Launch): Dispatch {
  const { kernel, first, count, limit, reads, writes } = launch;
  const names: string[] = [];
  const streams: InputStream[] = [];
  for (const name in reads) streams[names.push(name) - 1] = reads[name];
  if (limit) streams[names.push('limit') - 1] = limit;
  const firstWritten = streams.length;
  for (const name in writes) streams[names.push(name) - 1] = writes[name];

  const bindings = planBindings(streams, firstWritten, context.limits.bindingWords);
  if (bindings.length > context.limits.storageBuffers) {
    throw new RangeError(
      `${kernel.label} needs ${bindings.length} storage bindings, and the device allows ${context.limits.storageBuffers}; put some arguments in one buffer`,
    );
  }
  const slots = bindings.map(({ writable, wide }): Slot => ({
    type: writable ? 'storage' : 'read-only-storage',
    wide,
  }));
  const bound = streams.map((stream, i): BoundStream => {
    const slot = stream.constant
      ? slots.push({ type: 'uniform', wide: true }) - 1
      : bindings.findIndex((binding) => binding.streams.includes(stream));
    return { name: names[i], stream, written: i >= firstWritten, slot };
  });
  const { pipeline, bindGroups, fields, placesAt } = pipelineFor(context, kernel, slots, bound);

  if (fields) writeStruct(fields, parameterWords, launch.params ?? {});
  let at = placesAt;
  parameterWords[at++] = first;
  parameterWords[at++] = count;
  for (const { stream, slot } of bound) {
    parameterWords[at++] = stream.constant ? 0 : stream.start - bindings[slot].start;
    parameterWords[at++] = stream.stride;
  }

  const offsets: number[] = [];
  const resources = [bindUniform(context.parameters.upload(encoder, parameterWords), offsets)];
  for (const { buffer, start, end } of bindings)
    resources.push({ buffer, offset: 4 * start, size: 4 * (end - start) });
  for (const { constant } of streams)
    if (constant) resources.push(bindUniform(context.parameters.upload(encoder, constant), offsets));
  const { workgroups = Math.max(1, Math.ceil(count / kernel.elementsPerWorkgroup)) } = launch;
  return { pipeline, bindGroup: bindGroups.of(resources), offsets, workgroups };
}

/** Moves the slot's offset to `offsets` while the layout allows, so that one bind group serves every slot. */
function bindUniform(slot: GPUBufferBinding, offsets: number[]): GPUBufferBinding {
  if (offsets.length === DYNAMIC_UNIFORMS) return slot;
  offsets.push(slot.offset ?? 0);
  return { buffer: slot.buffer, offset: 0, size: slot.size };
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
  let current: GPUComputePipeline | undefined;
  for (const { pipeline, bindGroup, offsets, workgroups } of prepared) {
    if (pipeline !== current) pass.setPipeline((current = pipeline));
    pass.setBindGroup(0, bindGroup, offsets);
    pass.dispatchWorkgroups(workgroups);
  }
  pass.end();
}
