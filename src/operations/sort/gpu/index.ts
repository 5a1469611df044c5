// The stable order of keys, on the GPU.

import type { ArrayCall } from '../../../arrays/call.ts';
import type { JobOptions } from '../../../arrays/job.ts';
import type { WordArray } from '../../../arrays/packing.ts';
import { pieceOf } from '../../../arrays/pieces.ts';
import { scatter } from '../../../arrays/streams.ts';
import { checkApart } from '../../../arrays/strides.ts';
import type { Allocated, ArrayInput, ArrayOutput, OutOr } from '../../../arrays/types.ts';
import { BufferCall, type BufferInput, type BufferRef, type CountOptions } from '../../../compute/buffers.ts';
import type { Context } from '../../../compute/context.ts';
import { drive, type Work } from '../../../compute/drive.ts';
import { rangeOfArgument } from '../../../compute/launch.ts';
import { record } from '../../../compute/record.ts';
import { mustBe } from '../../../core/describe.ts';
import { u32 } from '../../../layout/primitives.ts';
import {
  bitsOf,
  flipOf,
  readKeys,
  SORT_F32,
  SORT_I32,
  SORT_OPTIONS,
  SORT_U32,
  sortCall,
  type SortOptions,
} from '../description.ts';
import { plainKeysOf, settleTies } from './plain-keys.ts';
import { checkSortable, planSort } from './plan.ts';

export type { SortOptions } from '../description.ts';

/** The options of `sortIndices` on GPU buffers. */
export interface BufferSortOptions extends SortOptions, CountOptions {
  /** What the keys are. It has no default, since the wrong type would give a wrong order without a word. */
  readonly type: 'f32' | 'u32' | 'i32';
}

function* work<Out>(
  context: Context,
  call: ArrayCall<Out>,
  given: unknown,
  options?: SortOptions,
): Work<Out> {
  const [keys, indices] = readKeys(call);
  const { count } = keys;
  const flip = flipOf(keys.type, options);
  const bits = bitsOf(keys.type, options);
  checkSortable(context, keys);
  if (count > 0) {
    const plainKeys = plainKeysOf(given);
    const [order] = yield {
      inputs: [pieceOf(keys, 0, count)],
      outputs: [[u32, count]],
      plan: ([uploaded], [sorted]) => planSort(context, uploaded, sorted, flip, undefined, bits),
    };
    if (plainKeys) settleTies(order as Uint32Array, plainKeys, options?.descending);
    scatter(indices, 0, count, order);
  }
  return call.out;
}

/**
 * The indices of the keys, from the least key to the greatest. Ties go to the lower index, −0 ties with +0, and NaN is
 * last. At default limits there may be 33,554,432 keys. Plain numbers keep all their digits.
 *
 * A sort needs all its keys at once, so it calls `onProgress` only at the end, and an abort cannot shorten it. It works
 * in 25 bytes a key, rounded up to powers of two, which are kept until the device's last dispatcher is freed.
 */
export const sortIndices =
  (context: Context) =>
  async <Out extends ArrayOutput<Uint32Array> | undefined = undefined>(
    keys: ArrayInput<WordArray>,
    out?: Out,
    options?: SortOptions & JobOptions,
  ): Promise<OutOr<Out, Allocated<Uint32Array>>> => {
    const call = sortCall('gpu', keys, out);
    return drive(context, call, work(context, call, keys, options), options, SORT_OPTIONS) as never;
  };

/**
 * Writes the stable order of the keys, as a u32 for each. A buffer has no type of its own, so `options.type` gives it.
 * The keys must fit one binding, which at the default limit holds 33,554,432. The sort keeps 13 bytes a key of working
 * memory.
 */
export const encodeSortIndices =
  (context: Context) =>
  (encoder: GPUCommandEncoder, keys: BufferInput, out: BufferRef, options: BufferSortOptions): void => {
    const operation = [SORT_F32, SORT_U32, SORT_I32].find(
      (sort) => sort.bufferOptions!.type === options?.type,
    );
    if (!operation) throw new TypeError(mustBe('sortIndices: type', options?.type, '"f32", "u32" or "i32"'));
    const call = new BufferCall(operation, options, ['type', ...SORT_OPTIONS]);
    const { limit } = call;
    const given = call.input(0, keys);
    const input = rangeOfArgument(given, 0, call.countOf(given));
    const [indices] = call.outputs(out, input.count);
    checkApart(call.reads(input), indices, input.count);
    record(context, encoder, call.name, () =>
      planSort(context, input, indices, flipOf(input.type, options), limit, bitsOf(input.type, options)),
    );
  };
