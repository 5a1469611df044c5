// The driver of every call on arrays: it uploads each piece of the work, submits it and reads it back.

import type { ArrayCall } from '../arrays/call.ts';
import { Job, type JobOptions } from '../arrays/job.ts';
import { packingOf, type WordArray } from '../arrays/packing.ts';
import { type ArrayStream, gather } from '../arrays/streams.ts';
import type { Schema } from '../layout/types.ts';
import type { BufferStream } from './buffers.ts';
import type { Context } from './context.ts';
import { catchErrors } from './errors.ts';
import { MAP_MODE_READ } from './flags.ts';
import type { Launch } from './launch.ts';
import { record } from './record.ts';
import { writeAll } from './write.ts';

/** The most that a piece uploads, and reads back: about 16 MiB, so that memory stays flat and each submit short. */
export const PIECE_WORDS = (1 << 22) - 4096;

/** One trip to the GPU and back. */
export interface Piece {
  /** They are uploaded without the gaps between their elements. */
  readonly inputs: readonly ArrayStream[];
  /** The type and count of each array to read back. */
  readonly outputs: readonly (readonly [type: Schema, count: number])[];
  /** The work, given the same streams in buffers. It may also record copies on the encoder, which run first. */
  plan(inputs: BufferStream[], outputs: BufferStream[], encoder: GPUCommandEncoder): readonly Launch[];
  /** The share of the call that is done after it. */
  readonly progress?: number;
}

/** What an operation does on arrays. Each `yield` gives the piece's outputs, which last until the next. */
export type Work<Result> = Generator<Piece, Result, WordArray[]>;

/** Ranges of at most `most` that make up `total`. */
export function* rangesOf(total: number, most: number): Generator<[first: number, count: number]> {
  for (let first = 0, step = Math.floor(most); first < total; first += step)
    yield [first, Math.min(step, total - first)];
}

function upload(context: Context, inputs: readonly ArrayStream[]): BufferStream[] {
  const streams = context.scratch(
    'upload',
    inputs.map(({ type, count }) => [type, count]),
  );
  return inputs.map((input, i) => {
    const { type, data, offset, stride, width, count } = input;
    // Dawn crashes on shared memory, so that is copied too.
    const inPlace = stride === width && data.BYTES_PER_ELEMENT === 4 && data.buffer instanceof ArrayBuffer;
    const packed = inPlace
      ? data.subarray(offset, offset + count * width)
      : new (packingOf(type).arrayType)(count * width);
    if (!inPlace) gather(input, 0, count, packed);
    writeAll(context.device, streams[i].memory as GPUBuffer, 4 * streams[i].start, packed);
    return stride === 0 ? { ...streams[i], stride } : streams[i];
  });
}

interface Submitted {
  readonly launches: readonly Launch[];
  readonly outputs: readonly BufferStream[];
  readonly readback: GPUBuffer;
  /** The length of the results. */
  readonly bytes: number;
  /** The bytes that the piece holds until it is read: its uploads, and all of `readback`. */
  readonly reserved: number;
  /** Why the mapping failed, if it did. */
  readonly mapped: Promise<unknown>;
}

function submit(context: Context, operation: string, piece: Piece): Submitted {
  const { device, memory } = context;
  const encoder = device.createCommandEncoder();
  const outputs = context.scratch('results', piece.outputs);
  const launches = piece.plan(upload(context, piece.inputs), outputs, encoder);
  record(context, encoder, operation, () => launches);
  const last = outputs.at(-1)!;
  const bytes = 4 * (last.start + last.count * last.width);
  const readback = memory.readbacks.take(bytes);
  encoder.copyBufferToBuffer(last.memory as GPUBuffer, 0, readback, 0, bytes);
  device.queue.submit([encoder.finish()]);
  const mapped = readback.mapAsync(MAP_MODE_READ, 0, bytes).catch((cause: unknown) => cause);
  const reserved = piece.inputs.reduce((sum, { count, width }) => sum + 4 * count * width, readback.size);
  memory.readbacks.reserve(reserved);
  return { launches, outputs, readback, bytes, reserved, mapped };
}

/**
 * Runs a piece, and gives what `consume` makes of its outputs. Calls may overlap: the queue keeps their uploads
 * and results apart, and each has its own readback buffer. When many are under way, a piece waits for some to end.
 */
export async function roundTrip<Result>(
  context: Context,
  operation: string,
  piece: Piece,
  consume: (outputs: WordArray[]) => Result,
  job?: Job,
): Promise<Result> {
  context.checkAlive(operation);
  const { memory } = context;
  const { readbacks, failure } = memory;
  const [submitted, scoped] = await readbacks.whenRoom(() => {
    job?.check();
    context.checkAlive(operation);
    return catchErrors(context.device, () => submit(context, operation, piece));
  });
  const { readback } = submitted;
  try {
    const [mapFailure, error] = await Promise.all([submitted.mapped, scoped]);
    if (error || mapFailure) {
      readback.destroy();
      // A pipeline that failed would give no cause the next time.
      for (const { kernel } of submitted.launches) context.runtime.pipelines.delete(kernel);
      // The loss of a device can be announced after the mapping that it broke.
      await new Promise((resolve) => setTimeout(resolve));
      context.checkAlive(operation);
      const cause = memory.failure === failure ? error : memory.failure;
      throw new Error(
        `${operation} failed on the GPU: ${cause?.message ?? 'its results could not be read'}`,
        {
          cause: cause ?? mapFailure,
        },
      );
    }
    try {
      context.checkAlive(operation);
      job?.check();
      const results = readback.getMappedRange(0, submitted.bytes);
      return consume(
        submitted.outputs.map(
          ({ type, start, width }, i) =>
            new (packingOf(type).arrayType)(results, 4 * start, piece.outputs[i][1] * width),
        ),
      );
    } finally {
      readback.unmap();
      readbacks.giveBack(readback);
    }
  } finally {
    readbacks.release(submitted.reserved);
  }
}

/** Runs all the work of a call. Its arguments are read, and single values copied, before the promise is returned. */
export async function drive<Result>(
  context: Context,
  call: ArrayCall,
  work: Work<Result>,
  options?: JobOptions,
  ownKeys?: readonly string[],
): Promise<Result> {
  const job = new Job(call, options, ownKeys);
  context.checkAlive(call.name);
  let step = work.next();
  let reported = 0;
  while (!step.done) {
    const { progress = reported } = step.value;
    step = await roundTrip(context, call.name, step.value, (outputs) => work.next(outputs), job);
    if (!step.done && progress > reported && progress < 1) job.report((reported = progress));
  }
  job.report(1);
  return step.value;
}
