// Reads and checks the buffer arguments of recorded operations, before anything is recorded.

import { inputStream, splitFields } from '../arrays/streams.ts';
import { packingOf, type WordArray } from '../arrays/packing.ts';
import { checkRoom, countElements, type Strided } from '../arrays/strides.ts';
import { describe } from '../core/describe.ts';
import { u32 } from '../layout/primitives.ts';
import { fieldsOf, type Schema } from '../layout/types.ts';
import { STORAGE } from './flags.ts';
import { SLOT_BYTES } from './parameters.ts';

/** Part of a buffer. All three numbers are in bytes, and are multiples of 4. */
export interface BufferView {
  readonly buffer: GPUBuffer;
  /** To the first element. The default is 0. */
  readonly offset?: number;
  /** The default is the rest of the buffer. */
  readonly size?: number;
  /** From one element to the next. The default is the element's own size; 0 broadcasts an input. */
  readonly stride?: number;
}

/** A buffer with `STORAGE` usage, or part of one. */
export type BufferRef = GPUBuffer | BufferView;

export interface CountOptions {
  /** How many elements to process. The default is as many as the inputs hold. */
  readonly count?: number;
  /** A u32 that earlier GPU work leaves in a buffer. Elements from that index on are left out. */
  readonly countBuffer?: BufferRef;
}

export interface BufferStream extends Strided {
  readonly type: Schema;
  readonly memory: GPUBuffer;
  readonly constant?: undefined;
}

/** One element from the CPU, which travels with the call's parameters. */
export interface ConstantStream extends Strided {
  readonly type: Schema;
  readonly constant: WordArray;
}

export type InputStream = BufferStream | ConstantStream;

function isBuffer(value: unknown): value is GPUBuffer {
  return typeof value === 'object' && value !== null && 'mapAsync' in value;
}

function isBufferRef(value: unknown): value is BufferRef {
  return (
    isBuffer(value) ||
    (typeof value === 'object' && value !== null && 'buffer' in value && isBuffer(value.buffer))
  );
}

function checkBytes(label: string, name: string, bytes: number, most: number): number {
  if (typeof bytes !== 'number' || bytes % 4 !== 0 || bytes < 0 || bytes > most) {
    throw new RangeError(
      `${label} has ${name} ${describe(bytes)}; it must be a multiple of 4 bytes, from 0 to ${most}`,
    );
  }
  return bytes / 4;
}

function streamIn(type: Schema, value: unknown, label: string, written: boolean): BufferStream {
  if (!isBufferRef(value))
    throw new TypeError(
      `${label} is ${describe(value)}; it must be a GPUBuffer or { buffer, offset, size, stride }`,
    );
  const view: BufferView = isBuffer(value) ? { buffer: value } : value;
  const { buffer, offset = 0 } = view;
  if (!(buffer.usage & STORAGE))
    throw new TypeError(
      `${label} has usage 0x${buffer.usage.toString(16)}; it must include GPUBufferUsage.STORAGE`,
    );
  if (buffer.mapState !== 'unmapped')
    throw new TypeError(`${label} is still mapped; it must be unmapped first`);
  const { width } = packingOf(type);
  const bytes = buffer.size - (buffer.size % 4);
  const start = checkBytes(label, 'offset', offset, bytes);
  const words = checkBytes(label, 'size', view.size ?? bytes - offset, bytes - offset);
  const stride = checkBytes(label, 'stride', view.stride ?? 4 * width, 2 ** 20);
  if (stride < width && (written || stride > 0)) {
    throw new RangeError(
      `${label} has stride ${4 * stride}; it must be at least ${4 * width} bytes, the size of an element`,
    );
  }
  const count = countElements(words, stride, width);
  return { label, type, memory: buffer, start, stride: count === 1 && !written ? 0 : stride, width, count };
}

/** `count` tightly packed elements in one of our own buffers, from word `start` on. */
export function packedStream(type: Schema, memory: GPUBuffer, start: number, count: number): BufferStream {
  const { width } = packingOf(type);
  return { label: 'scratch', type, memory, start, stride: width, width, count };
}

export function bufferInput(type: Schema, value: unknown, label: string): BufferStream {
  return streamIn(type, value, label, false);
}

/** A buffer, or a single value from the CPU. */
export function bufferOrConstant(type: Schema, value: unknown, label: string): InputStream {
  if (isBufferRef(value)) return bufferInput(type, value, label);
  const { data, offset, width, count } = inputStream(type, value, label);
  if (count !== 1 || 4 * width > SLOT_BYTES) {
    throw new RangeError(
      `${label} is ${describe(value)}; it must be a GPUBuffer, or one element of at most ${SLOT_BYTES} bytes`,
    );
  }
  const constant = new (packingOf(type).arrayType)(data.subarray(offset, offset + width));
  return { label, type, constant, memory: constant, start: 0, stride: 0, width, count };
}

/** An output, which must have room for `count` elements. */
export function bufferOutput(type: Schema, value: unknown, label: string, count: number): BufferStream {
  const stream = streamIn(type, value, label, true);
  checkRoom(stream, count);
  return stream;
}

/** One output for each of the result's fields. A struct takes a buffer per field, or one for all. */
export function bufferOutputs(result: Schema, out: unknown, label: string, count: number): BufferStream[] {
  if (result.kind === 'struct' && typeof out === 'object' && out !== null && !isBufferRef(out)) {
    return fieldsOf(result).map(({ name, type }) =>
      bufferOutput(type, Reflect.get(out, name), `${label}.${name}`, count),
    );
  }
  return splitFields(result, bufferOutput(result, out, label, count), () => ({}));
}

/** The caller's count, checked against the inputs, and the buffer that may lower it. */
export function readCount(
  operation: string,
  inputs: readonly Strided[],
  { count, countBuffer }: CountOptions,
): { count?: number; limit?: BufferStream } {
  if (count !== undefined) {
    if (!Number.isInteger(count) || count < 0)
      throw new RangeError(`${operation}: count is ${describe(count)}; it must be a whole number`);
    for (const input of inputs) if (input.count !== 1) checkRoom(input, count);
  }
  if (countBuffer === undefined) return { count };
  const limit = bufferInput(u32, countBuffer, `${operation}: countBuffer`);
  checkRoom(limit, 1);
  return { count, limit: { ...limit, stride: 0, count: 1 } };
}

/** Elements `first` to `first + count` of a stream. A broadcast one stays as it is. */
export function slice<Stream extends Strided>(stream: Stream, first: number, count: number): Stream {
  if (stream.stride === 0 || (first === 0 && count === stream.count)) return stream;
  return { ...stream, start: stream.start + first * stream.stride, count };
}
