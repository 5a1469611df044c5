// Reads and checks the buffer arguments of one recorded call, before anything is recorded.

import {
  type Form,
  type Input,
  readInput,
  readOutput,
  readOutputs,
  type StreamReader,
  streamsOf,
} from '../arrays/forms.ts';
import { labelsOf, type Operation } from '../arrays/operation.ts';
import { packingOf, type WordArray } from '../arrays/packing.ts';
import { arrayStream } from '../arrays/streams.ts';
import { checkRoom, countElements, isRagged, type Strided } from '../arrays/strides.ts';
import type { RangeOptional, Selection } from '../arrays/types.ts';
import { describe, mustBe } from '../core/describe.ts';
import { checkKeys, checkWhole, isForm } from '../core/options.ts';
import { u32 } from '../layout/primitives.ts';
import { fieldsOf, type Schema, type StructSchema, typeName } from '../layout/types.ts';
import { STORAGE } from './flags.ts';

/** Part of a buffer. All three numbers are in bytes, and are multiples of 4. */
export interface BufferView {
  /** The buffer that holds the elements. It needs `STORAGE` usage. */
  readonly buffer: GPUBuffer;
  /** To the first element. The default is 0. */
  readonly offset?: number;
  /**
   * The default is the rest of the buffer. An input that ends inside an element throws, unless the call has a `count`.
   */
  readonly size?: number;
  /** From one element to the next. The default is the element's own size; 0 broadcasts an input. */
  readonly stride?: number;
}

/** A buffer with `STORAGE` usage, or part of one. */
export type BufferRef = GPUBuffer | BufferView;

/**
 * Elements in a buffer, or one `Value` from the CPU that is used for all. A struct may have either for each field.
 * Indices are u32s, and one that is out of range reads the last element. The values from the CPU in one call may take
 * about 4,000 bytes in all.
 */
export type BufferInput<Value = never> =
  | GPUBuffer
  | (BufferView & Selection<BufferRef>)
  | Value
  | (Value extends number | boolean | ArrayLike<unknown> | { readonly data: unknown }
      ? never
      : RangeOptional<{ readonly [Name in keyof Value]: BufferInput<Value[Name]> }>);

/** How many elements a call on GPU buffers takes: a number from the CPU, or one that the GPU computed. */
export interface CountOptions {
  /** How many elements to process. The default is as many as the inputs hold. */
  readonly count?: number;
  /**
   * A u32 that earlier GPU work leaves in a buffer. Elements from that index on are left out, and so are their outputs.
   * The GPU reads it to decide how many workgroups to run.
   */
  readonly countBuffer?: BufferRef;
}

/** A stream in a buffer or, if its memory is a typed array, one element that travels with the call's parameters. */
export interface BufferStream extends Strided {
  readonly memory: GPUBuffer | WordArray;
}

export type BufferArgument = Input<BufferStream>;

/** `count` tightly packed elements in one of our own buffers, from word `start` on. */
export function packedStream(
  type: Schema,
  memory: GPUBuffer,
  start: number,
  count: number,
): BufferStream & { readonly memory: GPUBuffer } {
  const { width } = packingOf(type);
  return { label: 'scratch', type, memory, start, unit: 1, stride: width, width, count };
}

/** A u32 that is 0 at every index. */
export const ZERO: BufferStream = {
  label: 'zero',
  type: u32,
  memory: /* @__PURE__ */ new Uint32Array(1),
  start: 0,
  unit: 1,
  stride: 0,
  width: 1,
  count: 1,
};

/** Stands for a field that `out` leaves out. It is in no buffer, so the stores to it do nothing. */
function discarded(type: Schema): BufferStream {
  return { ...ZERO, label: 'discarded', type, memory: new Uint32Array(0), width: packingOf(type).width };
}

function isBuffer(value: unknown): value is GPUBuffer {
  return typeof value === 'object' && value !== null && 'mapAsync' in value;
}

function toWords(label: string, name: string, bytes: unknown, most: number): number {
  if (typeof bytes === 'number' && bytes % 4 === 0 && bytes >= 0 && bytes <= most) return bytes / 4;
  throw new RangeError(
    `${label} has ${name} ${describe(bytes)}; it must be a multiple of 4 bytes, from 0 to ${most}`,
  );
}

function constantStream(type: Schema, value: unknown, label: string): BufferStream {
  const { data, offset, width, count } = arrayStream(type, value, label, { written: false, precise: false });
  if (count !== 1) throw new RangeError(mustBe(label, value, 'a GPUBuffer, or one element'));
  const memory = new (packingOf(type).arrayType)(data.subarray(offset, offset + width));
  return { label, type, memory, start: 0, unit: 1, stride: 0, width, count };
}

export class BufferCall implements StreamReader<BufferStream> {
  readonly name: string;
  readonly viewKeys = ['buffer', 'offset', 'size', 'stride'];
  /** The `countBuffer` option: a u32 on the GPU, from which index on the elements are left out. */
  readonly limit: BufferStream | undefined;
  readonly #operation: Operation;
  readonly #givenCount: number | undefined;
  /** The labels of the inputs that end part of the way through an element, each with its error. */
  readonly #ragged = new Map<string, RangeError>();

  /** `ownKeys` are the options that the operation reads itself. */
  constructor(operation: Operation, options?: CountOptions, ownKeys: readonly string[] = []) {
    const { name } = operation;
    checkKeys<object>(`${name}: options`, options, ['count', 'countBuffer', ...ownKeys]);
    const { count, countBuffer } = options ?? {};
    this.name = name;
    this.#operation = operation;
    this.#givenCount = count === undefined ? count : checkWhole(`${name}: count`, count);
    if (countBuffer === undefined) return;
    const limit = readOutput(this, u32, countBuffer, `${name}: countBuffer`, 1);
    this.limit = { ...limit, stride: 0, count: 1 };
  }

  stream(type: Schema, value: unknown, label: string, role: string): BufferStream {
    const view = isForm(value) ? value : { buffer: value };
    const { buffer } = view;
    if (!isBuffer(buffer)) {
      if (role === 'input' && view !== value) return constantStream(type, value, label);
      throw new TypeError(mustBe(label, value, 'a GPUBuffer or { buffer, offset, size, stride }'));
    }
    if (!(buffer.usage & STORAGE))
      throw new TypeError(
        `${label} has usage 0x${buffer.usage.toString(16)}; it must include GPUBufferUsage.STORAGE`,
      );
    if (buffer.mapState !== 'unmapped')
      throw new TypeError(`${label} is still mapped; it must be unmapped first`);
    const written = role === 'output';
    const { width } = packingOf(type);
    const bytes = buffer.size - (buffer.size % 4);
    const start = toWords(label, 'offset', view.offset ?? 0, bytes);
    const words = toWords(label, 'size', view.size ?? bytes - 4 * start, bytes - 4 * start);
    const given = toWords(label, 'stride', view.stride ?? 4 * width, 2 ** 20);
    if (given < width && (written || given > 0)) {
      throw new RangeError(
        `${label} has stride ${4 * given}; it must be at least ${4 * width} bytes, the size of an element`,
      );
    }
    const count = countElements(words, given, width);
    const stride = count === 1 && !written ? 0 : given;
    const stream = { label, type, memory: buffer, start, unit: 1, stride, width, count };
    if (!written && isRagged(words, given, width)) {
      const message = `${label} has ${4 * words} bytes, which ends inside a ${typeName(type)} of ${4 * width}; give its stride or its size`;
      this.#ragged.set(label, new RangeError(message));
    }
    return stream;
  }

  /** The argument at that position. If it is `counted`, the `count` option says how much of it is used. */
  input(position: number, value: unknown, counted = true): BufferArgument {
    const operation = this.#operation;
    const givenCount = this.#givenCount;
    const input = readInput(this, operation.parameters[position].type!, value, labelsOf(operation)[position]);
    const bounded = counted && givenCount !== undefined;
    for (const { stream, indices, period } of input.parts) {
      // Where a count is given, what follows it in the buffer does not matter, unless the list's length is used.
      const error = (!bounded || period > 0) && this.#ragged.get((indices ?? stream).label);
      if (error) throw error;
      if (indices && this.#ragged.has(stream.label)) throw this.#ragged.get(stream.label)!;
      if (indices?.count) checkRoom(stream, 1);
    }
    if (bounded && !input.repeats) checkRoom(input, givenCount);
    return input;
  }

  /** How many elements to process: the `count` option, or else as many as `held` says that the inputs hold. */
  count(held: () => number): number {
    return this.#givenCount ?? held();
  }

  /** The count of a call whose elements are those of one input, which is never broadcast. */
  countOf(input: BufferArgument): number {
    const count = this.#givenCount ?? input.count;
    if (input.count === 1) checkRoom(input, count);
    return count;
  }

  /** Every stream that the inputs read, and the `countBuffer`: all that an output must be apart from. */
  reads(...inputs: readonly BufferArgument[]): BufferStream[] {
    const streams = streamsOf(inputs);
    if (this.limit) streams.push(this.limit);
    return streams;
  }

  /** A stream for each field of an `out` whose fields differ in length, so that one buffer cannot stand for them all. */
  fields(type: StructSchema, out: unknown, label = `${this.name}: out`): BufferStream[] {
    checkKeys<object>(label, (out ?? null) as object, Object.keys(type.fields));
    return fieldsOf(type).map((field) =>
      readOutput(this, field.type, (out as Form)[field.name], `${label}.${field.name}`, 0),
    );
  }

  /** A stream for each of the result's fields, with room for `count` elements. Kernels may not read them back. */
  outputs(out: unknown, count: number): BufferStream[] {
    const operation = this.#operation;
    return readOutputs(this, operation.result, out, labelsOf(operation).at(-1)!, count, discarded);
  }
}
