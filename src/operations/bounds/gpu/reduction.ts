// The two methods of an operation that reduces points to one result on the GPU, as a box or a sphere does.

import { ArrayCall } from '../../../arrays/call.ts';
import { streamsOf } from '../../../arrays/forms.ts';
import type { JobOptions } from '../../../arrays/job.ts';
import type { Operation } from '../../../arrays/operation.ts';
import { checkSeparate, rangeOf } from '../../../arrays/strides.ts';
import type { Allocated, ArrayInput, ArrayOutput, OutOr } from '../../../arrays/types.ts';
import {
  type BufferArgument,
  BufferCall,
  type BufferInput,
  type BufferStream,
  type CountOptions,
} from '../../../compute/buffers.ts';
import type { Context } from '../../../compute/context.ts';
import { drive, type Work } from '../../../compute/drive.ts';
import { type Launch, rangeOfArgument } from '../../../compute/launch.ts';
import { record } from '../../../compute/record.ts';

/** The points of a reduction, in buffers. */
export interface Points {
  readonly points: BufferArgument | BufferStream;
  readonly count: number;
  /** The call's `countBuffer`. */
  readonly limit?: BufferStream;
}

export const reduceArrays =
  <Result>(operation: Operation, work: (context: Context, call: ArrayCall) => Work<void>) =>
  (context: Context) =>
  async <Out extends ArrayOutput<Result> | Allocated<Result> | undefined = undefined>(
    points: ArrayInput<Float32Array>,
    out?: Out,
    options?: JobOptions,
  ): Promise<OutOr<Out, Allocated<Result>>> => {
    const call = new ArrayCall('gpu', operation, [points], out);
    await drive(context, call, work(context, call), options);
    return call.out as never;
  };

/** `plan` gets one element of each field of the result. What it records on the encoder runs before its launches. */
export const reduceBuffers =
  <Out>(
    operation: Operation,
    plan: (context: Context, points: Points, outputs: BufferStream[], encoder: GPUCommandEncoder) => Launch[],
  ) =>
  (context: Context) =>
  (encoder: GPUCommandEncoder, points: BufferInput, out: Out, options?: CountOptions): void => {
    const call = new BufferCall(operation, options);
    const input = call.input(0, points);
    const count = call.countOf(input);
    const outputs = call.outputs(out, 1).map((output) => rangeOf(output, 0, 1));
    checkSeparate(streamsOf([rangeOfArgument(input, 0, count)]), outputs, 1);
    record(context, encoder, call.name, () =>
      plan(context, { points: input, count, limit: call.limit }, outputs, encoder),
    );
  };
