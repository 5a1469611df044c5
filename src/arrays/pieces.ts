// A piece is a run of a call's elements. Loops and kernels see each piece of an input as one stream, so none of them
// has to know of indices, repeats or fields. The stream is evenly spaced, unless they ask for a listed one.

import { copyElements } from './copy.ts';
import { type Input, isSelected, type Part } from './forms.ts';
import { type ItemArray, packingOf } from './packing.ts';
import { type ArrayStream, type Batch, gather, isDoubles, ownStream } from './streams.ts';
import { rangeOf } from './strides.ts';

export type ArrayArgument = Input<ArrayStream>;

/** A piece of this many elements stays in the cache between its copy and its use. */
export const PIECE_ELEMENTS = 4096;
/** A run that is no longer than this is quicker to go through one by one than to hand to a typed array's method. */
const SHORTEST_RUN = 16;

/** The memory that each input's pieces are copied to, one after another. */
const copies = /* @__PURE__ */ new WeakMap<ArrayArgument, ItemArray>();
/** The elements that one step of a copy moves. */
const LIST = /* @__PURE__ */ new Uint32Array(PIECE_ELEMENTS);

export function isDirect({ parts }: ArrayArgument): boolean {
  return parts.length === 1 && !isSelected(parts[0]);
}

/** Whether the elements that a part selects follow one another in its array, in long runs. */
export function comesInRuns({ indices, each, period }: Part<ArrayStream>): boolean {
  return !indices && each === 1 && (period === 0 || period > SHORTEST_RUN);
}

/** Where a list that starts again after `period`, unless that is 0, has got to. */
function placeIn(period: number, steps: number): number {
  return period > 0 ? steps % period : steps;
}

/** Notes which element of the part's stream each of `count` elements of a call reads, from `first` on. */
function listElements(
  { indices, each, period }: Part<ArrayStream>,
  first: number,
  count: number,
  list: Uint32Array,
): void {
  if (indices && each === 1 && period === 0) return gather(indices, first, count, list);
  const cycle = Math.min(count, each * period || count);
  let place = placeIn(period, Math.floor(first / each));
  for (let i = 0, end = each - (first % each); i < cycle; end += each) {
    const element = indices ? indices.data[indices.offset + place * indices.stride] : place;
    const last = end < cycle ? end : cycle;
    if (each > SHORTEST_RUN) list.fill(element, i, (i = last));
    else while (i < last) list[i++] = element;
    if (++place === period) place = 0;
  }
  for (let done = cycle; done < count; done *= 2) list.copyWithin(done, 0, Math.min(done, count - done));
}

/** Copies what a part has of the listed elements, or of `count` from one on. */
function copyPart(
  part: Part<ArrayStream>,
  elements: Uint32Array | number,
  count: number,
  into: ItemArray,
  start: number,
  step: number,
): void {
  const { data, offset, stride, width } = part.stream;
  const { period } = part;
  for (let done = 0, length = 0; done < count; done += length) {
    const target = { data: into, offset: start + done * step, stride: step };
    if (typeof elements === 'number' && comesInRuns(part)) {
      const from = placeIn(period, elements + done);
      length = period > 0 ? Math.min(count - done, period - from) : count;
      copyElements({ data, offset: offset + from * stride, stride }, target, width, length);
    } else if (typeof elements === 'number' && step === 1 && !part.indices && part.each > SHORTEST_RUN) {
      // One number for each of many elements, as a weight is for a character's joints.
      const from = placeIn(period, Math.floor((elements + done) / part.each));
      length = Math.min(count - done, part.each - ((elements + done) % part.each));
      into.fill(data[offset + from * stride], done, done + length);
    } else {
      length = typeof elements === 'number' ? Math.min(count - done, PIECE_ELEMENTS) : 1;
      listElements(part, typeof elements === 'number' ? elements + done : elements[done], length, LIST);
      copyElements({ data, offset, stride, list: LIST }, target, width, length);
    }
  }
}

/** A packed copy of the listed elements, or of `count` from one on. It lasts until the input's next copy. */
export function copyOf(input: ArrayArgument, elements: Uint32Array | number, count: number): ArrayStream {
  const { width, arrayType, mixed } = packingOf(input.type);
  const isDouble = input.parts.some(({ stream }) => isDoubles(stream));
  let data = copies.get(input);
  if (!data || data.length < count * width) {
    data = new (isDouble ? Float64Array : arrayType)(count * width);
    if (count > 1) copies.set(input, data);
  }
  let start = 0;
  for (const part of input.parts) {
    // Where floats and integers share an element of words, each part goes in as the bits of its own type.
    const into =
      mixed && !isDouble ? new (packingOf(part.stream.type).arrayType)(data.buffer as ArrayBuffer) : data;
    copyPart(part, elements, count, into, start, width);
    start += part.stream.width;
  }
  return { ...ownStream(input.type, data, input.label), count, stride: input.count === 1 ? 0 : width };
}

/** `count` elements of an input, from `first` on: where they are if they are evenly spaced, and else a copy. */
export function pieceOf(input: ArrayArgument, first: number, count: number): ArrayStream {
  return isDirect(input) ? rangeOf(input.parts[0].stream, first, count) : copyOf(input, first, count);
}

/** Gives `count` elements of one input, from `first` on. The stream lasts until the next call. */
export type PieceReader = (first: number, count: number) => ArrayStream;

/** A list for each place among a call's inputs. Making one would take as long as listing a thousand elements. */
const lists: Uint32Array[] = [];

/**
 * Reads the input at that place in a call as {@link pieceOf} does, but lists the elements that are selected from one
 * array in place of a copy.
 */
export function listedPieces(input: ArrayArgument, position: number): PieceReader {
  const [part] = input.parts;
  if (input.parts.length > 1 || !isSelected(part)) return (first, count) => pieceOf(input, first, count);
  const list = (lists[position] ??= new Uint32Array(PIECE_ELEMENTS));
  const { label, type, data, offset, memory, start, unit, stride, width, count: held } = part.stream;
  // A spread that adds a key is slow in V8.
  const listed = { label, type, data, offset, memory, start, unit, stride, width, count: held, list };
  return (first, count) => {
    listElements(part, first, count, list);
    return listed;
  };
}

/** Hands `visit` the first `total` elements of the inputs: all at once, unless some have to be copied. */
export function eachPiece(
  inputs: readonly ArrayArgument[],
  total: number,
  visit: (streams: ArrayStream[], first: number, count: number) => void,
  readers?: readonly PieceReader[],
): void {
  const step = inputs.every(isDirect) ? total : PIECE_ELEMENTS;
  for (let first = 0; first < total; first += step) {
    const count = Math.min(step, total - first);
    visit(
      inputs.map((input, i) => (readers ? readers[i](first, count) : pieceOf(input, first, count))),
      first,
      count,
    );
  }
}

/** {@link eachPiece} for a function, with the same piece of each output. */
export function eachBatch(
  { count: total, inputs, outputs }: Batch<ArrayArgument>,
  run: (batch: Batch) => void,
  readers?: readonly PieceReader[],
): void {
  eachPiece(
    inputs,
    total,
    (streams, first, count) => {
      const written = count === total ? outputs : outputs.map((output) => rangeOf(output, first, count));
      run({ count, inputs: streams, outputs: written });
    },
    readers,
  );
}
