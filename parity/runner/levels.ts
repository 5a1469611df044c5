// Calls any operation at each of its three levels, from its description alone.

import type { Operation } from '../../src/arrays/operation.ts';
import { packingOf, resultFields, type WordArray } from '../../src/arrays/packing.ts';
import * as bulk from '../../src/entries/bulk.ts';
import type { Compute } from '../../src/entries/compute.ts';
import * as shader from '../../src/wgsl/index.ts';
import { POISON } from '../sides/side.ts';
import { readBack, submitChecked } from './read-back.ts';
import { withResources } from './resources.ts';

type Method = (...args: unknown[]) => unknown;

/** A function is called through `map`, and an operation by its own name. `rest` is `out`, and then the options. */
function callOn(
  methods: object,
  { name }: Operation,
  first: unknown[],
  args: unknown[],
  rest: unknown[],
): unknown {
  if (name in methods) return (Reflect.get(methods, name) as Method)(...first, ...args, ...rest);
  return (Reflect.get(methods, 'map') as Method)(...first, Reflect.get(shader, name), args, ...rest);
}

export function callBulk(operation: Operation, args: unknown[], ...rest: unknown[]): unknown {
  return callOn(bulk, operation, [], args, rest);
}

export function callCompute(
  compute: Compute,
  operation: Operation,
  args: unknown[],
  ...rest: unknown[]
): Promise<unknown> {
  return callOn(compute, operation, [], args, rest) as Promise<unknown>;
}

export function callEncode(
  compute: Compute,
  encoder: GPUCommandEncoder,
  operation: Operation,
  args: unknown[],
  out: unknown,
  options?: object,
): void {
  callOn(compute.encode, operation, [encoder], args, [out, { ...operation.bufferOptions, ...options }]);
}

/** The arguments of a call on arrays, for a call on buffers: each typed array is uploaded, and forms keep their meaning. */
export function toBuffers(
  operation: Operation,
  args: unknown[],
  upload: (data: WordArray) => GPUBuffer,
): unknown[] {
  function convert(value: unknown): unknown {
    if (ArrayBuffer.isView(value))
      return upload(value instanceof Uint16Array ? new Uint32Array(value) : (value as WordArray));
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
    const entries = Object.entries(value).map(([key, part]: [string, unknown]) => {
      if ('data' in value && (key === 'stride' || key === 'offset')) return [key, 4 * Number(part)];
      return [key === 'data' ? 'buffer' : key, convert(part)];
    });
    return Object.fromEntries(entries);
  }
  return operation.parameters.map(({ type, single }, i) => (type && !single ? convert(args[i]) : args[i]));
}

/**
 * Runs an operation on buffers with room for `room` elements of each field of its result. They start as
 * poison, and each is read back as far as it was written, so a stray store shows as a result that is too long.
 */
export async function runOnBuffers(
  device: GPUDevice,
  compute: Compute,
  operation: Operation,
  args: unknown[],
  room: number,
  options?: object,
): Promise<unknown> {
  const fields = resultFields(operation.bufferResult ?? operation.result);
  const shaped = <Value>(values: Value[]): unknown =>
    fields[0].name ? Object.fromEntries(fields.map(({ name }, i) => [name, values[i]])) : values[0];
  return withResources(device, async (resources) => {
    const outputs = fields.map(({ type }) => resources.poisoned(room * packingOf(type).width));
    const inputs = toBuffers(operation, args, (data) => resources.upload(data));
    await submitChecked(device, (encoder) =>
      callEncode(compute, encoder, operation, inputs, shaped(outputs), options),
    );
    const results: WordArray[] = [];
    for (const [i, { type }] of fields.entries()) {
      const bytes = await readBack(device, outputs[i]);
      const written = new Uint32Array(bytes).findLastIndex((word) => word !== POISON) + 1;
      results.push(new (packingOf(type).arrayType)(bytes, 0, written));
    }
    return shaped(results);
  });
}
