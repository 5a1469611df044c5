import { readItems } from '../../../arrays/compaction.ts';
import { ArrayCall } from '../../../arrays/call.ts';
import { eachPiece } from '../../../arrays/pieces.ts';
import type { ArrayInput, ArrayOutput } from '../../../arrays/types.ts';
import { COMPACT, PREFIX_SUM, readSums } from '../description.ts';

/**
 * For n values, n + 1 sums: each is of the values before its index, so the first is 0 and the last is the total.
 * Sums wrap around at 2^32, as they do on the GPU.
 */
export function prefixSum<Out extends ArrayOutput<Uint32Array> = Uint32Array<ArrayBuffer>>(
  values: ArrayInput<Uint32Array>,
  out?: Out,
): NoInfer<Out> {
  const call = new ArrayCall('cpu', PREFIX_SUM, [values], out);
  const [input, { data: sums, offset: start, stride: step }] = readSums(call);
  sums[start] = 0;
  eachPiece([input], input.count, ([{ data, offset, stride }], first, count) => {
    let to = start + first * step;
    let sum = sums[to] | 0;
    for (let i = 0, at = offset; i < count; i++, at += stride)
      sums[(to += step)] = sum = (sum + data[at]) | 0;
  });
  return call.out;
}

/**
 * The ascending indices of the flags that are not zero. `out` needs room for all of them; the result is then a view
 * of its start, and the rest is left alone.
 */
export function compact(flags: ArrayInput<Uint32Array>, out?: Uint32Array): Uint32Array {
  const input = readItems(new ArrayCall('cpu', COMPACT, [flags], out), 0);
  const indices = out ?? new Uint32Array(input.count);
  let found = 0;
  eachPiece([input], input.count, ([{ data, offset, stride }], first, count) => {
    // Every index is stored and only a kept one is stepped over, since a branch on the flags would be mispredicted.
    // The loop ends at the last that is kept, so that nothing is stored past the result.
    let end = count;
    while (end > 0 && data[offset + (end - 1) * stride] === 0) end--;
    let to = found;
    for (let i = 0, at = offset; i < end; i++, at += stride) {
      indices[to] = first + i;
      to += +(data[at] !== 0);
    }
    found = to;
  });
  return out ? indices.subarray(0, found) : indices.slice(0, found);
}
