// One element of a stream, for the plain loops.

import type { ArrayStream } from '../../../arrays/streams.ts';

export function loadElement(
  { data, offset, stride, width }: ArrayStream,
  index: number,
  into: number[] | Float64Array,
): void {
  for (let k = 0, at = offset + index * stride; k < width; k++) into[k] = data[at + k];
}

export function storeElement(
  { data, offset, stride, width }: ArrayStream,
  index: number,
  value: ArrayLike<number>,
): void {
  for (let k = 0, at = offset + index * stride; k < width; k++) data[at + k] = value[k];
}
