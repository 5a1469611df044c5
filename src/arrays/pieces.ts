// A piece is a run of a call's elements. Loops and kernels see each piece of an input as one evenly spaced
// stream, so none of them has to know of indices, repeats or fields.

import { type Input, isSelected, type Part } from './forms.ts';
import { type ItemArray, packingOf } from './packing.ts';
import { type ArrayStream, ownStream } from './streams.ts';
import { rangeOf } from './strides.ts';

export type ArrayArgument = Input<ArrayStream>;

/** A piece of this many elements stays in the cache between its copy and its use. */
const COPIED_PIECE = 1024;

/** The memory that each input's pieces are copied to, one after another. */
const copies = /* @__PURE__ */ new WeakMap<ArrayArgument, ItemArray>();

function isDirect({ parts }: ArrayArgument): boolean {
  return parts.length === 1 && !isSelected(parts[0]);
}

function copyPart(
  { stream: { data, offset, stride, width }, indices, each, period }: Part<ArrayStream>,
  elements: Uint32Array | number,
  count: number,
  into: ItemArray,
  start: number,
  step: number,
): void {
  for (let i = 0, to = start; i < count; i++, to += step) {
    let source = typeof elements === 'number' ? elements + i : elements[i];
    if (each > 1) source = Math.floor(source / each);
    if (period > 0) source %= period;
    if (indices) source = indices.data[indices.offset + source * indices.stride];
    for (let k = 0, from = offset + source * stride; k < width; k++) into[to + k] = data[from + k];
  }
}

/** A packed copy of the listed elements, or of `count` from one on. It lasts until the input's next copy. */
export function copyOf(input: ArrayArgument, elements: Uint32Array | number, count: number): ArrayStream {
  const { width, arrayType, mixed } = packingOf(input.type);
  let data = copies.get(input);
  if (!data || data.length < count * width) {
    data = new (input.parts.some(({ stream }) => stream.unit > 1) ? Float64Array : arrayType)(count * width);
    if (count > 1) copies.set(input, data);
  }
  let start = 0;
  for (const part of input.parts) {
    // Where floats and integers share an element, each part goes in as the bits of its own type.
    const into = mixed ? new (packingOf(part.stream.type).arrayType)(data.buffer as ArrayBuffer) : data;
    copyPart(part, elements, count, into, start, width);
    start += part.stream.width;
  }
  return { ...ownStream(input.type, data, input.label), count, stride: input.count === 1 ? 0 : width };
}

/** `count` elements of an input, from `first` on: where they are if they are evenly spaced, and else a copy. */
export function pieceOf(input: ArrayArgument, first: number, count: number): ArrayStream {
  return isDirect(input) ? rangeOf(input.parts[0].stream, first, count) : copyOf(input, first, count);
}

/** Hands `visit` the first `total` elements of the inputs: all at once, unless some have to be copied. */
export function eachPiece(
  inputs: readonly ArrayArgument[],
  total: number,
  visit: (streams: ArrayStream[], first: number, count: number) => void,
): void {
  const step = inputs.every(isDirect) ? total : COPIED_PIECE;
  for (let first = 0; first < total; first += step) {
    const count = Math.min(step, total - first);
    visit(
      inputs.map((input) => pieceOf(input, first, count)),
      first,
      count,
    );
  }
}
