// Reads and checks the array arguments of bulk and GPU operations, before anything is written.

import { describe } from '../core/describe.ts';
import { type Field, fieldsOf, type Schema, type Signature, typeName } from '../layout/types.ts';
import { isHalfCode, type ItemArray, packingOf, type WordArray, type WordArrayType } from './packing.ts';
import { checkOverlap, checkRoom, commonCount, countElements, type Strided } from './strides.ts';
import { checkScalars, flattenValue, packNumbers } from './values.ts';

/** Elements among other data, as in a vertex buffer. Distances count items of `data`, not bytes. */
export interface Interleaved<Data> {
  readonly data: Data;
  /** From one element to the next. The default is the element's own length. */
  readonly stride?: number;
  /** To the first element. The default is 0. */
  readonly offset?: number;
}

/** Many elements, or one `Value` that is used for all. */
export type ArrayInput<Data, Value = never> = Data | Interleaved<Data> | readonly number[] | Value;

/** Where a result goes. A struct takes an array per field, or a single array for all fields in order. */
export type ArrayOutput<Result> = Result extends ItemArray
  ? Result | Interleaved<Result>
  : | { readonly [Name in keyof Result]: Result[Name] | Interleaved<Result[Name]> }
    | ArrayOutput<Extract<Result[keyof Result], Float32Array>>;

/** A result in arrays that the library made. */
export type Allocated<Result> = Result extends Float32Array
  ? Float32Array<ArrayBuffer>
  : Result extends Uint32Array
    ? Uint32Array<ArrayBuffer>
    : Result extends Int32Array
      ? Int32Array<ArrayBuffer>
      : Result extends Uint16Array
        ? never
        : { [Name in keyof Result]: Allocated<Result[Name]> };

/** Its `stride` and `width` count items of `data`, which are words unless it is a Uint16Array. */
export interface ArrayStream extends Strided {
  readonly type: Schema;
  readonly data: ItemArray;
  /** The index in `data` of the first element. */
  readonly offset: number;
}

function isInterleaved(value: unknown): value is Interleaved<unknown> {
  return typeof value === 'object' && value !== null && 'data' in value && typeof value.data === 'object';
}

/** A u32 that a Uint16Array may also hold. */
const HALF_CODE: Schema = { kind: 'scalar', name: 'u32', scalar: 'u32', columns: 1, rows: 1 };

function checkData(type: Schema, arrayType: WordArrayType, data: unknown, label: string): ItemArray {
  if (data instanceof arrayType || (type === HALF_CODE && data instanceof Uint16Array))
    return checkAttached(data, label);
  const names = type === HALF_CODE ? [arrayType.name, 'Uint16Array'] : [arrayType.name];
  // An array from another realm has another prototype, but the same tag.
  if (!ArrayBuffer.isView(data) || !names.includes(Reflect.get(data, Symbol.toStringTag))) {
    const advice =
      data instanceof Float64Array && arrayType === Float32Array
        ? '. Subtract a nearby origin, then narrow it'
        : '';
    throw new TypeError(`${label} is ${describe(data)}; it must be a ${names.join(' or a ')}${advice}`);
  }
  return checkAttached(data as ItemArray, label);
}

/** A detached array looks empty, but its methods throw. */
export function checkAttached<Items extends ItemArray>(words: Items, label: string): Items {
  try {
    if (words.length === 0) words.at(0);
  } catch {
    throw new TypeError(`${label} is detached: its buffer was transferred or unmapped`);
  }
  return words;
}

/** A `fresh` array is the library's own. It overlaps nothing, so its buffer, which V8 makes on demand, is not asked for. */
function streamOver(
  type: Schema,
  value: unknown,
  label: string,
  written: boolean,
  fresh = false,
): ArrayStream {
  const { width, arrayType } = packingOf(type);
  const view = !ArrayBuffer.isView(value) && isInterleaved(value) ? value : { data: value };
  const data = checkData(type, arrayType, view.data, label);
  const { stride = width, offset = 0 } = view;
  if (!Number.isInteger(stride) || stride < width) {
    throw new RangeError(
      `${label} has stride ${describe(stride)}; it must be a whole number of at least ${width}`,
    );
  }
  if (!Number.isInteger(offset) || offset < 0 || (offset > data.length && data.length > 0)) {
    throw new RangeError(
      `${label} has offset ${describe(offset)}; it must be a whole number from 0 to ${data.length}`,
    );
  }
  if (!written && view.stride === undefined && (data.length - offset) % width !== 0) {
    throw new RangeError(
      `${label} has length ${data.length - offset}; it must be a multiple of ${width}, the length of a ${typeName(type)}`,
    );
  }
  const count = countElements(data.length - offset, stride, width);
  const start = (data.byteOffset + offset * data.BYTES_PER_ELEMENT) / 4;
  return {
    label,
    type,
    data,
    offset,
    memory: fresh ? data : data.buffer,
    start,
    stride: count === 1 && !written ? 0 : stride,
    width,
    count,
  };
}

/** An input argument: a typed array, an interleaved view, plain numbers, or a single value. */
export function inputStream(type: Schema, value: unknown, label: string): ArrayStream {
  if (ArrayBuffer.isView(value) || isInterleaved(value)) return streamOver(type, value, label, false);
  const flat =
    Array.isArray(value) && (type.kind !== 'array' || typeof value[0] !== 'object')
      ? checkScalars(type, value, label)
      : flattenValue(type, value, label);
  return streamOver(type, packNumbers(type, flat), label, false, true);
}

/** An output argument, which must have room for `count` elements. */
export function outputStream(type: Schema, value: unknown, label: string, count: number): ArrayStream {
  const stream = streamOver(type, value, label, true);
  checkRoom(stream, count);
  return stream;
}

/** The parts of a result that come back as separate arrays: a struct's fields, or else the whole. */
export function resultFields(result: Schema): readonly Field[] {
  return result.kind === 'struct' ? fieldsOf(result) : [{ name: '', type: result }];
}

/** One stream for each field of a struct whose fields share `whole`. */
export function splitFields<Stream extends Strided>(
  result: Schema,
  whole: Stream,
  move: (words: number) => Partial<Stream>,
): Stream[] {
  let words = 0;
  return resultFields(result).map(({ type }) => {
    const { width } = packingOf(type);
    words += width;
    return { ...whole, type, width, start: whole.start + words - width, ...move(words - width) };
  });
}

/** New arrays for `count` results: one for each field of a struct. */
export function allocate(result: Schema, count: number): unknown {
  const arrays = resultFields(result).map(({ name, type }): [string, WordArray] => {
    const { arrayType, width } = packingOf(type);
    return [name, new arrayType(count * width)];
  });
  return result.kind === 'struct' ? Object.fromEntries(arrays) : arrays[0][1];
}

/** One output for each of the result's fields. */
export function outputStreams(result: Schema, out: unknown, label: string, count: number): ArrayStream[] {
  if (result.kind !== 'struct') return [outputStream(result, out, label, count)];
  if (typeof out === 'object' && out !== null && !ArrayBuffer.isView(out) && !isInterleaved(out)) {
    return fieldsOf(result).map(({ name, type }) =>
      outputStream(type, Reflect.get(out, name), `${label}.${name}`, count),
    );
  }
  if (packingOf(result).mixed) {
    const names = fieldsOf(result)
      .map((field) => field.name)
      .join(', ');
    throw new TypeError(
      `${label} is ${describe(out)}; it must be an object with an array for each of ${names}`,
    );
  }
  const whole = outputStream(result, out, label, count);
  return splitFields(result, whole, (words) => ({ offset: whole.offset + words }));
}

/** A checked call of one function over arrays. */
export interface ArrayCall {
  readonly count: number;
  readonly inputs: readonly ArrayStream[];
  /** One for each of `resultFields`. */
  readonly outputs: readonly ArrayStream[];
  /** What the call returns: the caller's `out`, or new arrays. */
  readonly out: unknown;
}

/** Throws unless `args` is a list with an entry for each parameter. */
export function checkArity({ name, parameters }: Signature, args: unknown): void {
  if (!Array.isArray(args) || args.length !== parameters.length) {
    const names = parameters.map((parameter) => parameter.name).join(', ');
    throw new TypeError(`${name}: the argument list is ${describe(args)}; it must be [${names}]`);
  }
}

/** A parameter or the result, with its name in error messages. */
interface Slot {
  readonly type: Schema;
  readonly label: string;
}

const slots = /* @__PURE__ */ new WeakMap<Signature, readonly Slot[]>();

/** The parameters, then the result. They are kept, since small calls would spend most of their time on labels. */
function slotsOf(signature: Signature): readonly Slot[] {
  let known = slots.get(signature);
  if (!known) {
    const { name, parameters, result } = signature;
    known = [...parameters, { name: 'out', type: result }].map((field) => ({
      type: isHalfCode(name, field.type) ? HALF_CODE : field.type,
      label: `${name}: ${field.name}`,
    }));
    slots.set(signature, known);
  }
  return known;
}

/** The stream with its distances in words, as the rules for overlap take them. */
function inWords(stream: ArrayStream): Strided {
  return stream.data.BYTES_PER_ELEMENT === 4
    ? stream
    : { ...stream, stride: stream.stride / 2, width: stream.width / 2 };
}

export function readArrayCall(signature: Signature, args: readonly unknown[], given: unknown): ArrayCall {
  checkArity(signature, args);
  const known = slotsOf(signature);
  const inputs: ArrayStream[] = [];
  for (let i = 0; i < args.length; i++) inputs.push(inputStream(known[i].type, args[i], known[i].label));
  const { type: result, label } = known[args.length];
  const common = commonCount(inputs) ?? 1;
  const out = given ?? allocate(result, common);
  // With no inputs to count, as for an identity, the whole of `out` is filled.
  const count =
    inputs.length > 0
      ? common
      : Math.min(...outputStreams(result, out, label, 0).map((output) => output.count));
  const outputs = outputStreams(result, out, label, count);
  checkOverlap(inputs.map(inWords), outputs.map(inWords), count);
  return { count, inputs, outputs, out };
}

/** Copies `count` elements, from element `first` on, into `packed` with no gaps. */
export function gather(stream: ArrayStream, first: number, count: number, packed: ItemArray): void {
  const { data, stride, width } = stream;
  let from = stream.offset + first * stride;
  if (stride === width) return packed.set(data.subarray(from, from + count * width));
  for (let to = 0; to < count * width; to += width, from += stride) {
    for (let k = 0; k < width; k++) packed[to + k] = data[from + k];
  }
}

/** The reverse of {@link gather}. What lies between the stream's elements is left alone. */
export function scatter(stream: ArrayStream, first: number, count: number, packed: ItemArray): void {
  const { data, stride, width } = stream;
  let to = stream.offset + first * stride;
  if (stride === width) return data.set(packed.subarray(0, count * width), to);
  for (let from = 0; from < count * width; from += width, to += stride) {
    for (let k = 0; k < width; k++) data[to + k] = packed[from + k];
  }
}
