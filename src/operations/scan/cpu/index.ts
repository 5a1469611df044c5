import { ArrayCall } from '../../../arrays/call.ts';
import { readItems } from '../../../arrays/compaction.ts';
import { eachPiece } from '../../../arrays/pieces.ts';
import type { ArrayStream } from '../../../arrays/streams.ts';
import type { ArrayInput, ArrayOutput } from '../../../arrays/types.ts';
import { SIMD_THRESHOLD } from '../../../bulk/run.ts';
import { capacity, Stage } from '../../../bulk/window.ts';
import { WINDOW_START, type Workspace, workspaceFor } from '../../../bulk/workspace.ts';
import { COMPACT, PREFIX_SUM, readSums } from '../description.ts';
import { sumAlong } from './simd.generated.ts';

/** Carries the sums on from the one at `start`, over the first `total` values, a multiple of 4. */
function sumWithSimd(
  workspace: Workspace,
  values: ArrayStream,
  total: number,
  sums: ArrayStream,
  start: number,
): void {
  const [from, to] = [new Stage(workspace, values), new Stage(workspace, sums, true)];
  const step = Math.min(total, capacity(WINDOW_START, from.footprint + to.footprint));
  to.reserve(from.reserve(WINDOW_START, step), step);
  const kernel = workspace.load(sumAlong);
  let sum = sums.data[sums.offset + start * sums.stride];
  for (let first = 0; first < total; first += step) {
    const count = Math.min(step, total - first);
    sum = kernel(
      count,
      to.open(start + first + 1, count),
      to.stride,
      from.read(first, count),
      from.stride,
      sum,
    );
    to.write(start + first + 1, count);
  }
}

/**
 * For n values, n + 1 sums: each is of the values before its index, so the first is 0 and the last is the total.
 * Sums wrap around at 2^32, as they do on the GPU.
 */
export function prefixSum<Out extends ArrayOutput<Uint32Array> = Uint32Array<ArrayBuffer>>(
  values: ArrayInput<Uint32Array>,
  out?: Out,
): NoInfer<Out> {
  const call = new ArrayCall('cpu', PREFIX_SUM, [values], out);
  const [input, sums] = readSums(call);
  const { data, offset, stride } = sums;
  data[offset] = 0;
  eachPiece([input], input.count, ([stream], first, count) => {
    const workspace = count >= SIMD_THRESHOLD && workspaceFor([sums, stream]);
    const done = workspace ? count - (count % 4) : 0;
    if (workspace) sumWithSimd(workspace, stream, done, sums, first);
    for (let i = done, at = offset + (first + done) * stride; i < count; i++, at += stride)
      data[at + stride] = data[at] + stream.data[stream.offset + i * stream.stride];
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
