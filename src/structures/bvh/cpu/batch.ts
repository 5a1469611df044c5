// Runs a query on the CPU for each element of its arguments.

import type { Operation } from '../../../arrays/operation.ts';
import { resultFields } from '../../../arrays/packing.ts';
import { eachPiece } from '../../../arrays/pieces.ts';
import type { ArrayStream } from '../../../arrays/streams.ts';
import { rangeOf } from '../../../arrays/strides.ts';
import type { ReadonlyCapsule, ReadonlyRay } from '../../../math/types.ts';
import { type QueryOperations, operationFor, readQuery } from '../description.ts';
import type { Tree } from '../tree.ts';

/** The scalars of one element of each argument, in order. */
export const given = /* @__PURE__ */ new Float64Array(10);
/** The scalars of its result, in order. The instance is last. */
export const found = /* @__PURE__ */ new Float64Array(9);

/** One kind of query. Its arguments and results pass through {@link given} and {@link found}, so that it allocates nothing. */
export interface Query {
  readonly operations: QueryOperations;
  /** Copies the arguments to {@link given}, if they are one element in a usual form. */
  copyOne(first: unknown, second: unknown): boolean;
  /** Answers {@link given} in {@link found}. */
  run(tree: Tree, precise: boolean): void;
  /** Answers elements of f32 from `first` up to `end` in a quicker way, for as long as it can. Gives where it stopped. */
  runMany?(
    tree: Tree,
    input: ArrayStream,
    outputs: readonly ArrayStream[],
    first: number,
    end: number,
  ): number;
}

/** An `out` that has passed the checks, and is only bare arrays. */
interface Checked {
  readonly operation: Operation;
  readonly outputs: readonly ArrayStream[];
  readonly names: readonly string[];
  readonly wide: boolean;
}

const checked = /* @__PURE__ */ new WeakMap<object, Checked>();
/** Whether `copyNumbers` has met a Float64Array. */
let sawDoubles = false;

/** Forgets the types of the last query's arguments. */
export function startCopy(): void {
  sawDoubles = false;
}

/** Rounds what has been copied to f32, unless the call has a Float64Array in it. Gives whether it has. */
export function roundGiven(tree: Tree, hasWideOut: boolean): boolean {
  const precise = sawDoubles || hasWideOut || tree.instances?.wide === true;
  for (let i = 0; i < given.length && !precise; i++) given[i] = Math.fround(given[i]);
  return precise;
}

/** Copies an array of that many numbers to {@link given}, and says whether it was one. */
export function copyNumbers(value: unknown, at: number, length: number): boolean {
  if (value instanceof Float64Array) sawDoubles = true;
  else if (!(value instanceof Float32Array) && !Array.isArray(value)) return false;
  const numbers: ArrayLike<unknown> = value;
  if (numbers.length !== length) return false;
  for (let i = 0; i < length; i++) {
    const number = numbers[i];
    if (typeof number !== 'number') return false;
    given[at + i] = number;
  }
  return true;
}

export function copyRay(value: unknown): boolean {
  if (copyNumbers(value, 0, 8)) return true;
  const ray = value as ReadonlyRay | undefined;
  if (!ray || typeof ray.tMin !== 'number' || typeof ray.tMax !== 'number') return false;
  given[6] = ray.tMin;
  given[7] = ray.tMax;
  return copyNumbers(ray.origin, 0, 3) && copyNumbers(ray.direction, 3, 3);
}

export function copyCapsule(value: unknown): boolean {
  if (copyNumbers(value, 0, 7)) return true;
  const capsule = value as ReadonlyCapsule | undefined;
  if (!capsule || typeof capsule.radius !== 'number') return false;
  given[6] = capsule.radius;
  return copyNumbers(capsule.a, 0, 3) && copyNumbers(capsule.b, 3, 3);
}

function write(outputs: readonly ArrayStream[], element: number): void {
  for (let i = 0, from = 0; i < outputs.length; i++) {
    const { data, offset, stride, width } = outputs[i];
    for (let k = 0; k < width; k++) data[offset + element * stride + k] = found[from++];
  }
}

/** Whether `out` still has the arrays that were checked, and none of them has been detached. */
function isUnchanged({ outputs, names }: Checked, out: object): boolean {
  for (let i = 0; i < names.length; i++) {
    const { data, width } = outputs[i];
    if ((names[i] ? (out as Record<string, unknown>)[names[i]] : out) !== data || data.length < width)
      return false;
  }
  return true;
}

function runAll<Out>(query: Query, tree: Tree, args: readonly unknown[], out: Out | undefined): Out {
  const { call, inputs, outputs, count } = readQuery('cpu', query.operations, tree, args, out);
  eachPiece(inputs, count, (streams, first, length) => {
    const ranges = outputs.map((output) => rangeOf(output, first, length));
    for (let element = 0; element < length; element++) {
      if (query.runMany && !call.precise && length > 1)
        element = query.runMany(tree, streams[0], ranges, element, length);
      if (element === length) break;
      for (let i = 0, to = 0; i < streams.length; i++) {
        const { data, offset, stride, width } = streams[i];
        for (let k = 0; k < width; k++) given[to++] = data[offset + element * stride + k];
      }
      query.run(tree, call.precise);
      write(ranges, element);
    }
  });
  if (out && count === 1) {
    const operation = operationFor(query.operations, tree);
    const names = resultFields(operation.result).map(({ name }) => name);
    checked.set(out, { operation, outputs, names, wide: outputs.some(({ unit }) => unit > 1) });
  }
  return call.out;
}

/**
 * Reading a call's arguments takes several times as long as one query. So a single element, into an `out` that has
 * been used before, skips that and allocates nothing.
 */
export function runQuery<Result>(
  query: Query,
  tree: Tree,
  first: unknown,
  second: unknown,
  out: unknown,
): Result {
  const known = checked.get(out as object);
  const operation = operationFor(query.operations, tree);
  startCopy();
  if (known?.operation !== operation || !isUnchanged(known, out as object) || !query.copyOne(first, second))
    return runAll(
      query,
      tree,
      [first, second].slice(0, operation.parameters.length - 1),
      out as Result | undefined,
    );
  query.run(tree, roundGiven(tree, known.wide));
  write(known.outputs, 0);
  return out as Result;
}

/** Whether an item comes before the one in {@link found}, whose instance is at `at`. Ties go to the first. */
export function comesFirst(index: number, instance: number, at: number): boolean {
  return instance < found[at] || (instance === found[at] && index < found[0]);
}
