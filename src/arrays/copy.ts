// The loops that move elements between typed arrays.

import type { ItemArray } from './packing.ts';

/** Where some elements are in an array. Every stream of an array is one. */
export interface Places {
  readonly data: ItemArray;
  /** The index in `data` of the first element. */
  readonly offset: number;
  readonly stride: number;
  /** Only in a piece that is listed: element i of the piece is then element `list[i]` of the array. */
  readonly list?: Uint32Array;
}

/** Making a view takes longer than copying this many items one by one. */
const SHORT_COPY = 16;

/** Copies `length` consecutive items. */
export function copyRun(from: ItemArray, start: number, to: ItemArray, at: number, length: number): void {
  if (length === from.length) to.set(from, at);
  else if (length > SHORT_COPY) to.set(from.subarray(start, start + length), at);
  else for (let i = 0; i < length; i++) to[at + i] = from[start + i];
}

/** Most elements are vec3s, which take twice as long in a loop over their items. */
function copyTriples({ data: from, offset, stride, list }: Places, target: Places, count: number): void {
  const { data: to, stride: step } = target;
  for (let i = 0, at = target.offset; i < count; i++, at += step) {
    const start = offset + (list === undefined ? i : list[i]) * stride;
    const x = from[start];
    const y = from[start + 1];
    const z = from[start + 2];
    to[at] = x;
    to[at + 1] = y;
    to[at + 2] = z;
  }
}

/** Copies `count` elements of `width` items to evenly spaced places. What lies between those is left alone. */
export function copyElements(source: Places, target: Places, width: number, count: number): void {
  const { data: from, offset, stride, list } = source;
  const { data: to, stride: step } = target;
  if (!list && stride === width && step === width)
    return copyRun(from, offset, to, target.offset, count * width);
  if (width === 3) return copyTriples(source, target, count);
  for (let i = 0, at = target.offset; i < count; i++, at += step) {
    const start = offset + (list === undefined ? i : list[i]) * stride;
    let k = 0;
    for (; k + 4 <= width; k += 4) {
      const x = from[start + k];
      const y = from[start + k + 1];
      const z = from[start + k + 2];
      const w = from[start + k + 3];
      to[at + k] = x;
      to[at + k + 1] = y;
      to[at + k + 2] = z;
      to[at + k + 3] = w;
    }
    for (; k < width; k++) to[at + k] = from[start + k];
  }
}
