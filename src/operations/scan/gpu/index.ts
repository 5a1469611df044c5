// Running sums and compaction. The kernels are in shaders/operations/scan.wgsl and compact.wgsl.

import { ArrayCall } from '../../../arrays/call.ts';
import type { JobOptions } from '../../../arrays/job.ts';
import { pieceOf } from '../../../arrays/pieces.ts';
import { _Compacted } from '../../../arrays/signatures.generated.ts';
import { checkApart, rangeOf } from '../../../arrays/strides.ts';
import type { ArrayInput, ArrayOutput, OutOr } from '../../../arrays/types.ts';
import { BufferCall, type BufferInput, type BufferRef, type CountOptions } from '../../../compute/buffers.ts';
import { compactArrays, compactBuffers } from '../../../compute/compaction.ts';
import type { Context } from '../../../compute/context.ts';
import { drive, PIECE_WORDS, rangesOf, type Work } from '../../../compute/drive.ts';
import { specialize } from '../../../compute/kernel.ts';
import { compactMark } from '../../../compute/kernels.generated.ts';
import { rangeOfArgument } from '../../../compute/launch.ts';
import { record } from '../../../compute/record.ts';
import { planScan, scanTotals, tilingOf } from '../../../compute/totals.ts';
import { u32 } from '../../../layout/primitives.ts';
import { COMPACT, PREFIX_SUM, readSums } from '../description.ts';

/** The buffers that stream compaction writes to on the GPU. */
export interface CompactOutput {
  /** Takes the indices, ascending. It needs room for a u32 per flag; the rest is left alone. */
  readonly indices: BufferRef;
  /** Takes how many there are. It may be the `countBuffer` of a later call, or of this one. */
  readonly count: BufferRef;
}

const NOT_ZERO = {
  kernel: /* @__PURE__ */ specialize(compactMark, 'fn _isKept(flag: u32) -> bool { return flag != 0u; }', []),
};

function* sumArrays<Out>(context: Context, call: ArrayCall<Out>): Work<Out> {
  const [values, { data, offset, stride }] = readSums(call);
  for (const [first, count] of rangesOf(values.count, PIECE_WORDS)) {
    const [sums] = yield {
      inputs: [pieceOf(values, first, count)],
      outputs: [[u32, count]],
      plan: ([uploaded], [written]) => planScan(context, tilingOf(context, count), uploaded, written, 1),
      progress: (first + count) / values.count,
    };
    const before = first && data[offset + first * stride];
    for (let i = 0; i < count; i++) data[offset + (first + i + 1) * stride] = before + sums[i];
  }
  data[offset] = 0;
  return call.out;
}

/** For n values, n + 1 sums: each is of the values before its index, so the last is the total. They wrap at 2^32. */
export const prefixSum =
  (context: Context) =>
  async <Out extends ArrayOutput<Uint32Array> | undefined = undefined>(
    values: ArrayInput<Uint32Array>,
    out?: Out,
    options?: JobOptions,
  ): Promise<OutOr<Out, Uint32Array<ArrayBuffer>>> => {
    const call = new ArrayCall('gpu', PREFIX_SUM, [values], out);
    return drive(context, call, sumArrays(context, call), options) as never;
  };

/**
 * Writes n + 1 sums of n u32 values, of which the last is the total. With a `countBuffer`, n is its count. The total is
 * then at that index, and the rest of `out` is left alone.
 */
export const encodePrefixSum =
  (context: Context) =>
  (encoder: GPUCommandEncoder, values: BufferInput, out: BufferRef, options?: CountOptions): void => {
    const call = new BufferCall(PREFIX_SUM, options);
    const input = call.input(0, values);
    const count = call.countOf(input);
    const [sums] = call.outputs(out, count + 1);
    checkApart(call.reads(rangeOfArgument(input, 0, count)), sums, count + 1);
    record(context, encoder, call.name, () => [
      // The first is the sum of no values.
      scanTotals(sums, 0, rangeOf(sums, 0, 1)),
      ...planScan(context, tilingOf(context, count, call.limit), input, rangeOf(sums, 1, count), 1),
    ]);
  };

/** The ascending indices of the flags that are not zero. `out` needs room for all of them. */
export const compact =
  (context: Context) =>
  async (flags: ArrayInput<Uint32Array>, out?: Uint32Array, options?: JobOptions): Promise<Uint32Array> => {
    const call = new ArrayCall<typeof out>('gpu', COMPACT, [flags], out);
    return drive(context, call, compactArrays(context, NOT_ZERO, call, 0), options);
  };

/** Lists the indices of the u32 flags that are not zero. */
export const encodeCompact =
  (context: Context) =>
  (encoder: GPUCommandEncoder, flags: BufferInput, out: CompactOutput, options?: CountOptions): void => {
    const call = new BufferCall(COMPACT, options);
    compactBuffers(context, encoder, NOT_ZERO, call, call.input(0, flags), call.fields(_Compacted, out));
  };
