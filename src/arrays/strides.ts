// The rules for counts and overlap, which typed arrays and GPU buffers share.

import { argumentOf } from '../core/describe.ts';
import type { Schema } from '../layout/types.ts';

/** A stream: where the elements of one argument lie in memory, evenly spaced. */
export interface Strided {
  /** The operation and the argument, for error messages. */
  readonly label: string;
  readonly type: Schema;
  /** The ArrayBuffer or GPUBuffer. */
  readonly memory: object;
  /** From the start of the memory to the first element, in 32-bit words. */
  readonly start: number;
  /** The words in each of the items that `stride` and `width` count. It is 2 for f64, and a fraction for narrow integers. */
  readonly unit: number;
  /** From one element to the next, or 0 if one element is broadcast. */
  readonly stride: number;
  readonly width: number;
  /** How many elements there is room for. */
  readonly count: number;
}

/** How many whole elements fit in `length` items. The last needs no padding after it. */
export function countElements(length: number, stride: number, width: number): number {
  if (length < width) return 0;
  return stride === 0 ? 1 : Math.floor((length - width) / stride) + 1;
}

/** Whether `length` items end part of the way through an element, which is the sign of a wrong type or stride. */
export function isRagged(length: number, stride: number, width: number): boolean {
  const rest = stride === 0 ? length : length % stride;
  return rest > 0 && rest < width;
}

/** Throws unless there is room for `count` elements. */
export function checkRoom(stream: Pick<Strided, 'label' | 'count'>, count: number): void {
  if (stream.count < count) {
    throw new RangeError(
      `${stream.label} has room for ${stream.count} elements; it must have room for ${count}`,
    );
  }
}

/** One past the last word of the first `count` elements. */
export function endOf(stream: Strided, count: number): number {
  return count === 0
    ? stream.start
    : stream.start + ((count - 1) * stream.stride + stream.width) * stream.unit;
}

/** Whether the words from the first to the last element of each have any in common. */
function spansMeet(a: Strided, countA: number, b: Strided, countB: number): boolean {
  return a.memory === b.memory && Math.max(a.start, b.start) < Math.min(endOf(a, countA), endOf(b, countB));
}

/** Whether element i of `a` shares a word with some element j of `b`, leaving out j = i if `inPlace`. */
function collide(a: Strided, b: Strided, count: number, inPlace: boolean): boolean {
  if (!spansMeet(a, count, b, count)) return false;
  if (count === 1) return !inPlace;
  const stride = a.stride * a.unit;
  if (stride !== b.stride * b.unit) return true;
  const lowest = Math.floor((a.start - b.start - b.width * b.unit) / stride) + 1;
  const highest = Math.ceil((a.start - b.start + a.width * a.unit) / stride) - 1;
  return lowest <= highest && !(inPlace && lowest === 0 && highest === 0);
}

/** Throws if writing one element could change another's input, or if two outputs share a word. */
export function checkOverlap(inputs: readonly Strided[], outputs: readonly Strided[], count: number): void {
  for (const output of outputs) {
    const other =
      inputs.find((input) => collide(output, input, count, true)) ??
      outputs.find((next) => next !== output && collide(output, next, count, false));
    if (other) {
      throw new RangeError(
        `${output.label} overlaps ${argumentOf(other.label)}; an output may only replace its own element of an input, at the same stride`,
      );
    }
  }
}

/** Throws if `count` elements of the output reach into any input. */
export function checkApart(inputs: readonly Strided[], output: Strided, count: number): void {
  const input = inputs.find((next) => spansMeet(output, count, next, next.count));
  if (input) throw new RangeError(`${output.label} overlaps ${argumentOf(input.label)}; it must be separate`);
}

/** {@link checkApart} for several outputs, of which no two may share a word. */
export function checkSeparate(inputs: readonly Strided[], outputs: readonly Strided[], count: number): void {
  for (const output of outputs) checkApart(inputs, output, count);
  checkOverlap([], outputs, count);
}

/** `count` elements of a stream, from `first` on. A broadcast stream stays as it is. */
export function rangeOf<Stream extends Strided>(stream: Stream, first: number, count: number): Stream {
  if (stream.stride === 0 || (first === 0 && count === stream.count)) return stream;
  return first === 0 ? { ...stream, count } : { ...shifted(stream, first * stream.stride), count };
}

/** The stream that starts `items` later. */
export function shifted<Stream extends Strided & { readonly offset?: number }>(
  stream: Stream,
  items: number,
): Stream {
  return { ...stream, start: stream.start + items * stream.unit, offset: (stream.offset ?? 0) + items };
}
