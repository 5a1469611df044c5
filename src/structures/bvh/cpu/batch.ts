// Runs a query on the CPU for each element of its arguments.

import type { Operation } from '../../../arrays/operation.ts';
import { type ItemArray, packingOf, resultFields } from '../../../arrays/packing.ts';
import { eachPiece } from '../../../arrays/pieces.ts';
import type { ArrayStream } from '../../../arrays/streams.ts';
import { rangeOf } from '../../../arrays/strides.ts';
import { type ByTree, forTree, type QueryOperations, readQuery } from '../description.ts';
import { FOUND_POINT, HIT_ANY, HIT_U, HIT_V, INDEX, INSTANCE, KEY, NORMAL } from './exchange.ts';
import type { Search } from './search.ts';
import { F32, F64, OTHER } from './single.ts';

/** Where a field of the result goes, and its place in `found`. */
export interface Output {
  readonly stream: ArrayStream;
  readonly place: number;
}

/** A query that answers elements one by one. */
export interface ElementQuery {
  readonly search: Search;
  /** Answers the search's `given` in its `found`. Unless it is `precise`, the call's arrays are all f32. */
  run(precise: boolean): void;
  /** Answers elements from `first` up to `end` in a quicker way, for as long as it can. Gives where it stopped. */
  runMany?(
    precise: boolean,
    input: ArrayStream,
    outputs: readonly Output[],
    first: number,
    end: number,
  ): number;
}

/** Where each field of a result is in `found`. A result that is one number has no name. */
const PLACES: Readonly<Record<string, number>> = {
  '': HIT_ANY,
  index: INDEX,
  instance: INSTANCE,
  t: KEY,
  distance: KEY,
  depth: KEY,
  u: HIT_U,
  v: HIT_V,
  point: FOUND_POINT,
  normal: NORMAL,
};

export interface Field {
  readonly name: string;
  readonly place: number;
  readonly width: number;
  readonly isFloat: boolean;
}

/** The arrays of an `out` that has passed the checks, with undefined for a field that it leaves out. */
interface Checked {
  readonly fields: readonly Field[];
  readonly arrays: readonly (ItemArray | undefined)[];
  readonly wide: boolean;
}

/** One of the public calls. */
export interface Call {
  readonly operations: QueryOperations;
  readonly fields: ByTree<readonly Field[]>;
  /** Copies the arguments if they are one element, as in single.ts. */
  readonly copyOne: (to: Float64Array, first: unknown, second: unknown) => number;
  /** Each `out` that has passed the checks in a call for one element, by its first array. */
  readonly checked: WeakMap<object, Checked>;
}

function fieldsIn({ result }: Operation): Field[] {
  return resultFields(result).map(({ name, type }) => {
    const { width, arrayType } = packingOf(type);
    return { name, place: PLACES[name], width, isFloat: arrayType === Float32Array };
  });
}

export function defineCall(operations: QueryOperations, copyOne: Call['copyOne']): Call {
  const fields = { ofItems: fieldsIn(operations.ofItems), ofInstances: fieldsIn(operations.ofInstances) };
  return { operations, fields, copyOne, checked: new WeakMap() };
}

function arrayIn(out: unknown, { name }: Field): unknown {
  return name ? (out as Record<string, unknown>)[name] : out;
}

function firstArrayIn(out: unknown, fields: readonly Field[]): unknown {
  let array: unknown;
  for (let i = 0; i < fields.length && array === undefined; i++) array = arrayIn(out, fields[i]);
  return array;
}

/** What was checked, if `out` has just the same arrays, and none of them has been detached. */
function checkedAs({ checked }: Call, fields: readonly Field[], out: unknown): Checked | undefined {
  const known = out ? checked.get(firstArrayIn(out, fields) as object) : undefined;
  if (known?.fields !== fields) return undefined;
  let keys = 0;
  for (let i = 0; i < fields.length; i++) {
    const array = known.arrays[i];
    if (arrayIn(out, fields[i]) !== array || (array && array.length < fields[i].width)) return undefined;
    if (array && fields[i].name) keys++;
  }
  if (keys > 0) for (const _ in out as object) keys--;
  return keys === 0 ? known : undefined;
}

function remember({ checked }: Call, fields: readonly Field[], out: unknown): void {
  const arrays = fields.map((field) => arrayIn(out, field) as ItemArray | undefined);
  const first = firstArrayIn(out, fields);
  if (first && arrays.every((array) => array === undefined || ArrayBuffer.isView(array)))
    checked.set(first, { fields, arrays, wide: arrays.some((array) => array instanceof Float64Array) });
}

function newResult(fields: readonly Field[], found: Float64Array, wide: boolean): unknown {
  const result: Record<string, ItemArray> = {};
  for (const { name, place, width, isFloat } of fields) {
    const array = !isFloat ? new Uint32Array(1) : wide ? new Float64Array(width) : new Float32Array(width);
    for (let k = 0; k < width; k++) array[k] = found[place + k];
    if (!name) return array;
    result[name] = array;
  }
  return result;
}

function answerAll(
  query: ElementQuery,
  precise: boolean,
  inputs: readonly ArrayStream[],
  outputs: readonly Output[],
  count: number,
): void {
  const { given, found } = query.search;
  for (let element = 0; element < count; element++) {
    element = query.runMany?.(precise, inputs[0], outputs, element, count) ?? element;
    if (element === count) return;
    for (let i = 0, to = 0; i < inputs.length; i++) {
      const { data, offset, stride, width } = inputs[i];
      for (let k = 0, from = offset + element * stride; k < width; k++) given[to++] = data[from + k];
    }
    query.run(precise);
    for (let i = 0; i < outputs.length; i++) {
      const { data, offset, stride, width } = outputs[i].stream;
      const { place } = outputs[i];
      for (let k = 0, to = offset + element * stride; k < width; k++) data[to + k] = found[place + k];
    }
  }
}

function runAll(
  call: Call,
  query: ElementQuery,
  fields: readonly Field[],
  args: unknown[],
  out: unknown,
): unknown {
  const read = readQuery('cpu', call.operations, query.search.tree, args, out);
  eachPiece(read.inputs, read.count, (inputs, first, count) => {
    const outputs = read.outputs.map((stream, i) => ({
      stream: rangeOf(stream, first, count),
      place: fields[i].place,
    }));
    answerAll(query, read.call.precise, inputs, outputs, count);
  });
  if (out && read.count === 1) remember(call, fields, out);
  return read.call.out;
}

/**
 * Reading a call's arguments takes several times as long as one query. So a single element skips that if it has no `out`,
 * or one whose arrays have been used before. With those, it allocates nothing.
 */
export function runQuery<Result>(
  call: Call,
  query: ElementQuery,
  first: unknown,
  second: unknown,
  out: unknown,
): Result {
  const { tree, given, found } = query.search;
  const fields = forTree(call.fields, tree);
  const known = checkedAs(call, fields, out);
  const storage = known || out === undefined ? call.copyOne(given, first, second) : OTHER;
  if (storage & OTHER) {
    const args = [first, second].slice(0, call.operations.ofItems.parameters.length - 1);
    return runAll(call, query, fields, args, out) as Result;
  }
  const wide = (storage & F64) !== 0 || tree.instances?.wide === true;
  query.run(wide || !(storage & F32) || known?.wide === true);
  if (!known) return newResult(fields, found, wide) as Result;
  for (let i = 0; i < fields.length; i++) {
    const array = known.arrays[i];
    const { place, width } = fields[i];
    for (let k = 0; array && k < width; k++) array[k] = found[place + k];
  }
  return out as Result;
}
