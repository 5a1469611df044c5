// Plain numbers are f64, and the GPU sorts them as f32. Rounding keeps their order but makes ties, which the CPU settles.

import { pieceOf } from '../../../arrays/pieces.ts';
import { gather } from '../../../arrays/streams.ts';
import { isForm } from '../../../core/options.ts';
import { sortCall } from '../description.ts';

/** The keys with all their digits, if they are plain numbers. */
export function plainKeysOf(keys: unknown): Float64Array | undefined {
  if (!Array.isArray(isForm(keys) ? keys.data : keys)) return undefined;
  const input = sortCall('cpu', keys, undefined).input(0);
  const exact = new Float64Array(input.count);
  gather(pieceOf(input, 0, input.count), 0, input.count, exact);
  return exact;
}

/** Turns the stable order of the keys as f32 into their own. */
export function settleTies(order: Uint32Array, keys: Float64Array, descending = false): void {
  const sign = descending ? -1 : 1;
  const roundedAt = (i: number): number => Math.fround(keys[order[i]]);
  for (let first = 0, end = 1; first < order.length; first = end++) {
    while (end < order.length && roundedAt(end) === roundedAt(first)) end++;
    if (end - first > 1) order.subarray(first, end).sort((a, b) => sign * (keys[a] - keys[b]) || a - b);
  }
}
