// Wraps a kernel's own WGSL in its bindings, parameters and entry point.

import { u32 } from '../layout/primitives.ts';
import type { Schema } from '../layout/types.ts';
import { closureOf } from '../wgsl/snippet.ts';
import { atomics, loader, type Place, READ_FLOAT, storer } from './accessors.ts';
import { BindGroups } from './bind-groups.ts';
import type { Binding, Bound } from './bindings.ts';
import { COMPUTE_STAGE } from './flags.ts';
import type { Kernel } from './kernel.ts';
import type { Tuning } from './tuning.ts';

/** A stream, and the index in `_params.words` of its start and stride or, for a single value, of the value. */
export interface Located extends Bound {
  word: number;
}

/**
 * One part of an argument. If it has indices or repeats, `selection` is the index in `_params.words` of four more
 * numbers: its `shift`, `each` and `period`, and the index of its last element.
 */
export interface LocatedPart {
  readonly data: Located;
  readonly indices?: Located;
  selection?: number;
  /** Whether the selection has an `each` or a `repeat`. */
  readonly cycles: boolean;
}

/** One of the kernel's streams, or the limit. It has no parts if the launch leaves it out. */
export interface LocatedStream {
  readonly name: string;
  readonly type: Schema;
  readonly parts: readonly LocatedPart[];
}

/** All that the shader of a dispatch depends on. */
export interface Variant {
  readonly kernel: Kernel;
  readonly tuning: Tuning;
  readonly workgroupSize: number;
  readonly perInvocation: number;
  readonly bindings: readonly Binding[];
  readonly streams: readonly LocatedStream[];
  /** The length of `_params.words`, a multiple of 4. */
  readonly words: number;
}

export interface Pipeline {
  readonly pipeline: GPUComputePipeline;
  readonly bindGroups: BindGroups;
}

/** The limit is rounded up to whole units without a sum that could overflow. */
const LIMITED_COUNT =
  'min(_params.count, max(_load_limit(0u) / _params.unit + min(_load_limit(0u) % _params.unit, 1u), _params.first) - _params.first)';

const word = (index: number): string => `_params.words[${index >> 2}][${index & 3}]`;

function placeOf({ bindings }: Variant, { stream, binding, word: at }: Located, index: string): Place {
  const { width } = stream;
  if (binding === undefined) return { variable: '_params.words', element: 'vec4u', at: `${at}u`, width };
  const { element } = bindings[binding];
  return { variable: `_binding${binding}`, element, at: `${word(at)} + ${index} * ${word(at + 1)}`, width };
}

function accessorsOf(variant: Variant, { name, type, parts }: LocatedStream): string[] {
  const access = variant.kernel.streams[name]?.access;
  if (parts.length === 0) return [storer(name, type)];
  const code: string[] = [];
  const places = parts.map(({ data, indices, selection, cycles }, p) => {
    if (selection === undefined) return placeOf(variant, data, '_index');
    const [shift, each, period, last] = [0, 1, 2, 3].map((k) => word(selection + k));
    const listed = cycles ? `((_index + ${shift}) / ${each} % ${period})` : '_index';
    if (!indices) return placeOf(variant, data, listed);
    code.push(loader(`${name}_${p}`, u32, [placeOf(variant, indices, '_index')]));
    return placeOf(variant, data, `min(_load_${name}_${p}(${listed}), ${last})`);
  });
  code.push(loader(name, type, places));
  if (variant.kernel.entry.code.includes(`_bits_${name}(`)) code.push(loader(name, undefined, places));
  if (access === 'atomic') code.push(...atomics(name, places[0]));
  if (access === 'atomic' || access === 'write') code.push(storer(name, type, places[0]));
  return code;
}

function sourceOf(variant: Variant): string {
  const { kernel, tuning, bindings, streams } = variant;
  const params = Object.entries(kernel.params ?? {}).map(([name, { type }]) => `${name}: ${type}, `);
  const limited = streams.some(({ name }) => name === 'limit');
  const variables = [
    '<uniform> _params: _Params',
    ...bindings.map(
      ({ writable, element }, i) =>
        `<storage${writable ? ', read_write' : ''}> _binding${i}: array<${element}>`,
    ),
    ...Object.entries(kernel.textures ?? {}).map(([name, [type]]) => ` _${name}: ${type}`),
  ];
  const subgroups = tuning.subgroups ? kernel.subgroups : undefined;
  const code = [
    `const _STRIPED = ${tuning.striped};`,
    `const _WORKGROUP_SIZE = ${variant.workgroupSize}u;`,
    `const _ELEMENTS_PER_INVOCATION = ${variant.perInvocation}u;`,
    `struct _Params { ${params.join('')}first: u32, count: u32, unit: u32, words: array<vec4u, ${variant.words / 4}> }`,
    ...variables.map((variable, i) => `@group(0) @binding(${i}) var${variable};`),
    READ_FLOAT,
    ...streams.flatMap((stream) => accessorsOf(variant, stream)),
    `fn _count() -> u32 { return ${limited ? LIMITED_COUNT : '_params.count'}; }`,
    '@compute @workgroup_size(_WORKGROUP_SIZE)',
    'fn _main(@builtin(workgroup_id) _group: vec3u, @builtin(local_invocation_index) _lane: u32) {',
    `  ${kernel.entry.name}(_group.${kernel.grid ? 'xy' : 'x'}, _lane);`,
    '}',
  ].join('\n');
  // As a snippet, it makes the linker refuse a user's function that hides a built-in which it calls.
  const frame = { name: 'the kernel', code, dependencies: [] };
  return [
    subgroups ? 'enable subgroups;' : '',
    ...closureOf([...(kernel.uses ?? []), kernel.entry, ...(subgroups ?? []), frame])
      .filter(({ name }) => !subgroups?.some((other) => other.name === `${name}InSubgroups`))
      .map(({ code }) => (subgroups ? code.replace('InSubgroups(', '(') : code)),
  ].join('\n');
}

export function describePipeline(
  device: GPUDevice,
  operation: string,
  variant: Variant,
): [GPUComputePipelineDescriptor, BindGroups] {
  const label = `twinmath ${operation}`;
  const entries: Omit<GPUBindGroupLayoutEntry, 'binding' | 'visibility'>[] = [
    { buffer: { type: 'uniform', hasDynamicOffset: true } },
    ...variant.bindings.map(
      ({ writable }) => ({ buffer: { type: writable ? 'storage' : 'read-only-storage' } }) as const,
    ),
    ...Object.values(variant.kernel.textures ?? {}).map(([, entry]) => entry),
  ];
  const layout = device.createBindGroupLayout({
    label,
    entries: entries.map((entry, binding) => ({ ...entry, binding, visibility: COMPUTE_STAGE })),
  });
  const descriptor = {
    label,
    layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
    compute: { module: device.createShaderModule({ label, code: sourceOf(variant) }) },
  };
  return [descriptor, new BindGroups(device, layout)];
}
