// Reads the forms that an argument may take, which are the same for typed arrays and for GPU buffers.

import { argumentOf } from '../core/describe.ts';
import { checkFlag, checkKeys, checkWhole, isForm } from '../core/options.ts';
import { u32 } from '../layout/primitives.ts';
import { type ArraySchema, fieldsOf, primitiveOf, type Schema, type StructSchema } from '../layout/types.ts';
import { isMixedStruct, packingOf } from './packing.ts';
import { checkOverlap, checkRoom, checkSeparate, shifted, type Strided } from './strides.ts';
import { withDefaults } from './values.ts';

/** An object that is neither data nor a list: it describes where data is, or it holds a struct's fields. */
export type Form = Readonly<Record<string, unknown>>;

type Role = 'input' | 'indices' | 'output';

/** What differs between arrays and buffers. */
export interface StreamReader<Stream> {
  /** The keys of a view. The first holds the data. */
  readonly viewKeys: readonly string[];
  /** `value` is the data alone, or a view whose keys have been checked. */
  stream(type: Schema, value: unknown, label: string, role: Role): Stream;
}

/** The source of some of an input's scalars. Its element i is the stream's `indices[floor(i / each) mod period]`. */
export interface Part<Stream> {
  readonly stream: Stream;
  readonly indices?: Stream;
  readonly each: number;
  /** 0 if it does not repeat. */
  readonly period: number;
}

/** An input argument, in any form. The scalars of an element are those of its parts, in order. */
export interface Input<Stream> {
  readonly label: string;
  readonly type: Schema;
  readonly count: number;
  /** Whether it suits a call of any count, as one element or a repeating list does. */
  readonly repeats: boolean;
  readonly parts: readonly Part<Stream>[];
}

function hasKeysOf(holder: object, other: object): boolean {
  return Object.keys(other).every((key) => key in holder);
}

/**
 * Whether an object holds a struct's fields, or is a view of its data. The type decides: if it has a field
 * called `data`, an object is a view only if it also has a key that no field has, and lacks some field.
 */
export function holdsFields(type: Schema, form: Form, dataKey: string): type is StructSchema {
  if (type.kind !== 'struct') return false;
  return !(dataKey in form) || hasKeysOf(form, type.fields) || hasKeysOf(type.fields, form);
}

export function isSelected({ indices, each, period }: Part<unknown>): boolean {
  return indices !== undefined || each > 1 || period > 0;
}

/** A stream as an input, element for element. */
export function inputOf<Stream extends Strided>(stream: Stream): Input<Stream> {
  const { label, type, count } = stream;
  return { label, type, count, repeats: count === 1, parts: [{ stream, each: 1, period: 0 }] };
}

/** The number of elements that the inputs agree on. If all of them repeat, it is that of the longest. */
export function commonCount(inputs: readonly Input<unknown>[]): number {
  let first: Input<unknown> | undefined;
  let longest = 1;
  for (const input of inputs) {
    if (input.repeats) longest = Math.max(longest, input.count);
    else if (input.count !== (first ??= input).count) {
      throw new RangeError(
        `${input.label} has ${input.count} elements, but ${argumentOf(first.label)} has ${first.count}; it must have as many, or 1`,
      );
    }
  }
  return first?.count ?? longest;
}

function readView<Stream>(
  reader: StreamReader<Stream>,
  type: Schema,
  value: unknown,
  label: string,
  role: Role,
): Stream {
  if (isForm(value)) checkKeys(label, value, reader.viewKeys);
  return reader.stream(type, value, label, role);
}

/** Whether there are no indices. An unindexed geometry of three.js or glTF has `null` for them. */
function isAbsent(indices: unknown): boolean {
  return indices === undefined || indices === null;
}

function readFields<Stream extends Strided>(
  reader: StreamReader<Stream>,
  type: StructSchema,
  given: Form,
  label: string,
): Input<Stream> {
  const value = withDefaults(type, given, label);
  const fields = fieldsOf(type).map(({ name, type: part }) =>
    readInput(reader, part, value[name], `${label}.${name}`),
  );
  const count = commonCount(fields);
  // One value may be an object of the caller's that has more to it. Beside arrays, another key is a mistake.
  if (count !== 1) checkKeys(label, value, Object.keys(type.fields));
  const repeats = fields.every((field) => field.repeats);
  return { label, type, count, repeats, parts: fields.flatMap((field) => field.parts) };
}

/** Shapes, such as triangles, whose corners are consecutive vertices. */
function groupVertices<Stream extends Strided>(type: ArraySchema, vertices: Stream): Input<Stream> {
  const { label, width } = vertices;
  const count = vertices.count / type.count;
  if (!Number.isInteger(count)) {
    throw new RangeError(
      `${label} has ${vertices.count} vertices; without indices, it must have a multiple of ${type.count}`,
    );
  }
  const stride = count === 1 ? 0 : type.count * vertices.stride;
  if (vertices.stride === width)
    return inputOf({ ...vertices, type, stride, width: type.count * width, count });
  const parts = Array.from({ length: type.count }, (_, corner) => {
    return { stream: { ...shifted(vertices, corner * vertices.stride), stride, count }, each: 1, period: 0 };
  });
  return { label, type, count, repeats: count === 1, parts };
}

function readMesh<Stream extends Strided>(
  reader: StreamReader<Stream>,
  type: ArraySchema,
  mesh: Form,
  label: string,
): Input<Stream> {
  checkKeys(label, mesh, ['positions', 'indices']);
  const stream = readView(reader, type.element, mesh.positions, `${label}.positions`, 'input');
  if (isAbsent(mesh.indices)) return groupVertices(type, stream);
  const corners = readView(
    reader,
    primitiveOf('u32', type.count),
    mesh.indices,
    `${label}.indices`,
    'indices',
  );
  const parts = Array.from({ length: type.count }, (_, corner) => {
    return { stream, indices: { ...shifted(corners, corner), type: u32, width: 1 }, each: 1, period: 0 };
  });
  return { ...inputOf(corners), label, type, parts };
}

function readSelection<Stream extends Strided>(
  reader: StreamReader<Stream>,
  type: Schema,
  value: Form,
  label: string,
): Input<Stream> {
  checkKeys(label, value, [...reader.viewKeys, 'indices', 'each', 'repeat']);
  const repeat = checkFlag(`${label}.repeat`, value.repeat);
  const each = value.each === undefined ? 1 : checkWhole(`${label}.each`, value.each, 1);
  const stream = reader.stream(type, value, label, 'input');
  const indices = isAbsent(value.indices)
    ? undefined
    : readView(reader, u32, value.indices, `${label}.indices`, 'indices');
  const { count: listed } = indices ?? stream;
  const period = repeat && listed > 1 ? listed : 0;
  const count = listed * each;
  const repeats = count === 1 || (repeat && count > 0);
  return { label, type, count, repeats, parts: [{ stream, indices, each, period }] };
}

export function readInput<Stream extends Strided>(
  reader: StreamReader<Stream>,
  type: Schema,
  value: unknown,
  label: string,
): Input<Stream> {
  if (!isForm(value)) return inputOf(reader.stream(type, value, label, 'input'));
  if (holdsFields(type, value, reader.viewKeys[0])) return readFields(reader, type, value, label);
  if (type.kind === 'array' && 'positions' in value) return readMesh(reader, type, value, label);
  return readSelection(reader, type, value, label);
}

/** An output, which must have room for `count` elements. */
export function readOutput<Stream extends Strided>(
  reader: StreamReader<Stream>,
  type: Schema,
  value: unknown,
  label: string,
  count: number,
): Stream {
  const stream = readView(reader, type, value, label, 'output');
  checkRoom(stream, count);
  return stream;
}

/** The types of `outputFields`, without the cost of their names. */
function outputTypes(type: Schema, isSplit = isMixedStruct(type)): Schema[] {
  return isSplit ? fieldsOf(type as StructSchema).flatMap((field) => outputTypes(field.type)) : [type];
}

/**
 * An output for each of the result's `outputFields`. A struct takes one for each field, or one for all in order. With
 * `standIn`, which says what takes the place of a field that `out` leaves out, it needs only one of its fields.
 */
export function readOutputs<Stream extends Strided, StandIn = never>(
  reader: StreamReader<Stream>,
  result: Schema,
  out: unknown,
  label: string,
  count: number,
  standIn?: (type: Schema) => StandIn,
): (Stream | StandIn)[] {
  if (isForm(out) && holdsFields(result, out, reader.viewKeys[0])) {
    const names = Object.keys(result.fields);
    checkKeys(label, out, names);
    if (names.every((name) => out[name] === undefined))
      throw new TypeError(
        `${label} has no field to write to; it must have one or more of ${names.join(', ')}`,
      );
    const outputs: (Stream | StandIn)[] = [];
    for (const { name, type } of fieldsOf(result)) {
      if (standIn && out[name] === undefined) outputs.push(...outputTypes(type).map(standIn));
      else if (isMixedStruct(type))
        outputs.push(...readOutputs(reader, type, out[name], `${label}.${name}`, count, standIn));
      else outputs.push(readOutput(reader, type, out[name], `${label}.${name}`, count));
    }
    return outputs;
  }
  const whole = readOutput(reader, result, out, label, count);
  if (result.kind !== 'struct') return [whole];
  let end = 0;
  return outputTypes(result, true).map((type) => {
    const { width } = packingOf(type);
    end += width;
    return { ...shifted(whole, end - width), type, width };
  });
}

/** Every stream that the inputs read, some of them twice. */
export function streamsOf<Stream>(inputs: readonly Input<Stream>[]): Stream[] {
  const streams: Stream[] = [];
  for (const { parts } of inputs)
    for (const { stream, indices = stream } of parts) streams.push(stream, indices);
  return streams;
}

/** Throws if writing one element's result could change what another element reads. */
export function checkInPlace(
  inputs: readonly Input<Strided>[],
  outputs: readonly Strided[],
  count: number,
): void {
  const direct: Strided[] = [];
  for (const { parts } of inputs) {
    for (const part of parts) {
      if (!isSelected(part)) direct.push(part.stream);
      else checkSeparate(part.indices ? [part.stream, part.indices] : [part.stream], outputs, count);
    }
  }
  checkOverlap(direct, outputs, count);
}
