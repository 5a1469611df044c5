// Reads and checks the array arguments of one call, on the CPU or the GPU, before anything is written.

import { argumentOf, mustBe } from '../core/describe.ts';
import { isForm } from '../core/options.ts';
import { fieldsOf, type Schema, type StructSchema } from '../layout/types.ts';
import {
  type Form,
  holdsFields,
  inputOf,
  type Part,
  readInput,
  readOutputs,
  type StreamReader,
} from './forms.ts';
import { labelsOf, type Operation } from './operation.ts';
import { isHalfCode, isMixedStruct, type ItemArray, packingOf } from './packing.ts';
import { type ArrayArgument, copyOf } from './pieces.ts';
import { type ArrayStream, arrayStream, ownStream, type StreamRules, tagOf } from './streams.ts';

/** What an argument keeps its numbers in. The greatest among a call's arguments decides its precision. */
const PLAIN = 0;
const TYPED = 1;
const DOUBLES = 2;
const VIEW_KEYS = ['data', 'stride', 'offset'];

/** `DOUBLES` if an argument has a Float64Array in it, `TYPED` if it has another typed array, or `PLAIN`. Indices do not count. */
function storageOf(type: Schema | undefined, value: unknown): number {
  if (!type || typeof value !== 'object' || !value) return PLAIN;
  const tag = tagOf(value);
  if (tag) return tag === 'Float64Array' ? DOUBLES : TYPED;
  let storage = PLAIN;
  if (Array.isArray(value)) {
    if (type.kind === 'array')
      for (let i = 0; i < type.count; i++) storage = Math.max(storage, storageOf(type.element, value[i]));
  } else if (holdsFields(type, value as Form, 'data')) {
    for (const field of fieldsOf(type))
      storage = Math.max(storage, storageOf(field.type, (value as Form)[field.name]));
  } else storage = storageOf(type, (value as Form).data ?? (value as Form).positions);
  return storage;
}

/** The place in their array of the first of the indices that is not below `limit`, or −1. */
function findBeyond({ data, offset, stride, count }: ArrayStream, limit: number): number {
  const end = offset + count * stride;
  let at = offset;
  // Four at a time take little longer than two.
  for (; at + 3 * stride < end; at += 4 * stride)
    if (
      data[at] >= limit ||
      data[at + stride] >= limit ||
      data[at + 2 * stride] >= limit ||
      data[at + 3 * stride] >= limit
    )
      break;
  // A lone index has a stride of 0.
  for (let left = stride === 0 ? count : (end - at) / stride; left > 0; left--, at += stride)
    if (data[at] >= limit) return at;
  return -1;
}

function checkIndices({ stream, indices }: Part<ArrayStream>): void {
  if (!indices) return;
  const at = findBeyond(indices, stream.count);
  if (at < 0) return;
  const wanted = `below ${stream.count}, the count of ${argumentOf(stream.label)}`;
  throw new RangeError(mustBe(`${indices.label}[${at}]`, indices.data[at], wanted));
}

export class ArrayCall<Out = unknown> implements StreamReader<ArrayStream> {
  readonly name: string;
  readonly viewKeys = VIEW_KEYS;
  /** Whether it computes in f64: on the CPU, if an argument is a Float64Array or if none is a typed array. */
  readonly precise: boolean;
  /** Every array that has been read from the arguments. */
  readonly streams: ArrayStream[] = [];
  /** The caller's `out` or, once `outputs` has made them, new arrays. */
  out: Out;
  /** Whether new arrays of floats are Float64Arrays. */
  readonly wide: boolean;
  readonly #operation: Operation;
  readonly #args: readonly unknown[];
  readonly #onCpu: boolean;

  constructor(side: 'cpu' | 'gpu', operation: Operation, args: readonly unknown[], out: Out | undefined) {
    const { name, parameters, result } = operation;
    let storage = PLAIN;
    for (let i = 0; i < args.length; i++) storage = Math.max(storage, storageOf(parameters[i].type, args[i]));
    this.name = name;
    this.#operation = operation;
    this.#args = args;
    this.out = out as Out;
    this.#onCpu = side === 'cpu';
    this.wide = this.#onCpu && storage === DOUBLES;
    this.precise = this.#onCpu && (storage !== TYPED || storageOf(result, out) === DOUBLES);
  }

  stream(type: Schema, value: unknown, label: string, role: string): ArrayStream {
    const written = role === 'output';
    if (written && isMixedStruct(type)) throw new TypeError(mustBe(label, value, 'an array for each field'));
    let also: StreamRules['also'];
    if (role === 'indices') also = ['Uint16Array', 'Uint8Array'];
    else if (isHalfCode(this.name, type)) also = ['Uint16Array'];
    else if (this.#onCpu && packingOf(type).arrayType === Float32Array) also = ['Float64Array'];
    const stream = arrayStream(type, value, label, { written, also, precise: this.precise });
    this.streams.push(stream);
    return stream;
  }

  /** The argument at that position. A single value is copied if it is in parts, or if a GPU call will read it later. */
  input(position: number): ArrayArgument {
    const operation = this.#operation;
    const value = this.#args[position];
    const input = readInput(this, operation.parameters[position].type!, value, labelsOf(operation)[position]);
    input.parts.forEach(checkIndices);
    return input.count === 1 && (!this.#onCpu || isForm(value)) ? inputOf(copyOf(input, 0, 1)) : input;
  }

  /**
   * A stream for each of the result's fields, with room for `count` elements. Without an `out`, the arrays are new.
   * A field that `out` leaves out gets an array that the caller never sees. If the operation never reads its results
   * back, it can say `writeOnly`. All of that field then goes to one element, with a stride of 0.
   */
  outputs(count: number, { writeOnly = false } = {}): ArrayStream[] {
    const { result } = this.#operation;
    if (this.out === undefined)
      this.out = (
        result.kind === 'struct' ? this.#newFields(result, count) : this.#newArray(result, count)
      ) as Out;
    return readOutputs(this, result, this.out, labelsOf(this.#operation).at(-1)!, count, (type) =>
      writeOnly
        ? { ...ownStream(type, this.#newArray(type, 1)), stride: 0, count }
        : ownStream(type, this.#newArray(type, count)),
    );
  }

  #newFields(struct: StructSchema, count: number): object {
    const fields: Record<string, object> = {};
    for (const { name, type } of fieldsOf(struct))
      fields[name] = isMixedStruct(type) ? this.#newFields(type, count) : this.#newArray(type, count);
    return fields;
  }

  #newArray(type: Schema, count: number): ItemArray {
    const { arrayType, width } = packingOf(type);
    return new (this.wide && arrayType === Float32Array ? Float64Array : arrayType)(count * width);
  }
}
