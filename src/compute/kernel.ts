// Wraps a kernel's own WGSL in its bindings, parameters and entry point.

import { declareWgsl } from '../layout/declare.ts';
import { layoutOf } from '../layout/offsets.ts';
import { u32 } from '../layout/primitives.ts';
import { struct } from '../layout/schema.ts';
import type { Schema, StructSchema } from '../layout/types.ts';
import { link } from '../wgsl/link.ts';
import type { Snippet } from '../wgsl/snippet.ts';
import { loader, type Place, READ_FLOAT, storer } from './accessors.ts';
import { BindGroups } from './bind-groups.ts';
import type { InputStream } from './buffers.ts';
import { COMPUTE_STAGE } from './flags.ts';
import { SLOT_BYTES } from './parameters.ts';

/**
 * A compute shader over named streams. Its code can use `_WORKGROUP_SIZE`, `_params`, `_count()` (the
 * elements in this dispatch), `_load_<stream>(index)` and, for those it writes, `_store_<stream>(index, value)`.
 */
export interface Kernel {
  readonly label: string;
  /** A function of the workgroup's index and the invocation's index in it. */
  readonly entry: Snippet;
  /** More declarations that the entry needs. */
  readonly uses?: readonly Snippet[];
  readonly workgroupSize: number;
  readonly elementsPerWorkgroup: number;
  /** Fields of `_params`, besides `first` and `count`. */
  readonly fields?: Readonly<Record<string, Schema>>;
}

export interface BoundStream {
  readonly name: string;
  readonly stream: InputStream;
  readonly written: boolean;
  /** The index in the list of slots. */
  readonly slot: number;
}

/** A binding after the parameters. */
export interface Slot {
  readonly type: GPUBufferBindingType;
  readonly wide: boolean;
}

export interface Pipeline {
  readonly pipeline: GPUComputePipeline;
  readonly bindGroups: BindGroups;
  /** The start of `_params`: the kernel's own fields. */
  readonly fields: StructSchema | undefined;
  /** The word of `_params` at which `first`, `count` and each stream's start and stride follow. */
  readonly placesAt: number;
}

/** How many of a kernel's uniform bindings take their offset at the dispatch. Core WebGPU allows no more. */
export const DYNAMIC_UNIFORMS = 8;

function parameterSchema(kernel: Kernel, streams: readonly BoundStream[]): StructSchema {
  const places = streams
    .flatMap(({ name }) => [`${name}_start`, `${name}_stride`])
    .map((field) => [field, u32]);
  return struct('_Params', { ...kernel.fields, first: u32, count: u32, ...Object.fromEntries(places) });
}

function declareSlot({ type, wide }: Slot, i: number): string {
  const space = { uniform: 'uniform', storage: 'storage, read_write', 'read-only-storage': 'storage, read' }[
    type
  ];
  const array = type === 'uniform' ? `array<vec4u, ${SLOT_BYTES / 16}>` : `array<${wide ? 'vec4u' : 'u32'}>`;
  return `@group(0) @binding(${i + 1}) var<${space}> _slot${i}: ${array};`;
}

function kernelSource(kernel: Kernel, slots: readonly Slot[], streams: readonly BoundStream[]): string {
  const accessors = streams.flatMap(({ name, stream, written, slot }) => {
    const place: Place = { variable: `_slot${slot}`, wide: slots[slot].wide };
    const at = stream.constant ? '0u' : `_params.${name}_start + _index * _params.${name}_stride`;
    return [loader, ...(written ? [storer] : [])].map((accessor) => accessor(name, stream.type, place, at));
  });
  const limited = streams.some(({ name }) => name === 'limit');
  return [
    link([...(kernel.uses ?? []), kernel.entry]),
    `const _WORKGROUP_SIZE = ${kernel.workgroupSize}u;`,
    `const _ELEMENTS_PER_INVOCATION = ${Math.ceil(kernel.elementsPerWorkgroup / kernel.workgroupSize)}u;`,
    declareWgsl(parameterSchema(kernel, streams)),
    '@group(0) @binding(0) var<uniform> _params: _Params;',
    ...slots.map(declareSlot),
    READ_FLOAT,
    ...accessors,
    `fn _count() -> u32 { return ${limited ? 'min(_params.count, max(_load_limit(0u), _params.first) - _params.first)' : '_params.count'}; }`,
    '@compute @workgroup_size(_WORKGROUP_SIZE)',
    'fn _main(@builtin(workgroup_id) _group: vec3u, @builtin(local_invocation_index) _lane: u32) {',
    `  ${kernel.entry.name}(_group.x, _lane);`,
    '}',
  ].join('\n');
}

export function compileKernel(
  device: GPUDevice,
  kernel: Kernel,
  slots: readonly Slot[],
  streams: readonly BoundStream[],
): Pipeline {
  const label = `twinmath ${kernel.label}`;
  const { size, offsets } = layoutOf(parameterSchema(kernel, streams));
  if (size > SLOT_BYTES) {
    throw new RangeError(
      `${kernel.label} has ${streams.length} arguments and results, which is too many; put some in a struct`,
    );
  }
  const module = device.createShaderModule({ label, code: kernelSource(kernel, slots, streams) });
  const types: GPUBufferBindingType[] = ['uniform', ...slots.map(({ type }) => type)];
  let uniforms = 0;
  const layout = device.createBindGroupLayout({
    label,
    entries: types.map((type, binding) => ({
      binding,
      visibility: COMPUTE_STAGE,
      buffer: { type, hasDynamicOffset: type === 'uniform' && uniforms++ < DYNAMIC_UNIFORMS },
    })),
  });
  const pipeline = device.createComputePipeline({
    label,
    layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
    compute: { module },
  });
  return {
    pipeline,
    bindGroups: new BindGroups(device, layout),
    fields: kernel.fields && struct('_Params', kernel.fields),
    placesAt: offsets.first / 4,
  };
}
