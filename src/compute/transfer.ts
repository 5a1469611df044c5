// Runs recorded work for callers who have arrays: upload, submit, read back.

import { type ArrayStream, gather } from '../arrays/streams.ts';
import type { Job } from '../arrays/job.ts';
import { packingOf } from '../arrays/packing.ts';
import { ALIGNMENT_WORDS } from './bindings.ts';
import { type BufferStream, packedStream } from './buffers.ts';
import type { Context } from './context.ts';
import { MAP_MODE_READ } from './flags.ts';

/** Arrays pass through the GPU in pieces of at most 16 MiB, so memory stays flat and each submit short. */
export const WINDOW_WORDS = 1 << 22;

export function alignWords(words: number): number {
  return Math.ceil(words / ALIGNMENT_WORDS) * ALIGNMENT_WORDS;
}

/** Uploads elements `first` to `first + count` of each input, without the gaps between them. */
export function upload(
  context: Context,
  inputs: readonly ArrayStream[],
  first: number,
  count: number,
): BufferStream[] {
  return uploadRanges(
    context,
    inputs.map((input) => [input, first, count]),
  );
}

/** {@link upload} with a range for each input. The next upload takes the same memory. */
export function uploadRanges(
  context: Context,
  ranges: readonly (readonly [input: ArrayStream, first: number, count: number])[],
): BufferStream[] {
  const lengths = ranges.map(([{ stride, width }, , count]) => (stride === 0 ? width : count * width));
  const buffer = context.scratch('upload', 4 * lengths.reduce((sum, length) => sum + alignWords(length), 0));
  context.uploadedBytes += 4 * lengths.reduce((sum, length) => sum + length, 0);
  let end = 0;
  return ranges.map(([input, first, count], i) => {
    const { data, offset, stride, width, type } = input;
    const start = end;
    end += alignWords(lengths[i]);
    // Dawn crashes on shared memory, so that is copied too.
    if (stride === width && data.BYTES_PER_ELEMENT === 4 && data.buffer instanceof ArrayBuffer) {
      context.device.queue.writeBuffer(
        buffer,
        4 * start,
        data.subarray(offset + first * width, offset + (first + count) * width),
      );
    } else {
      const packed = new (packingOf(type).arrayType)(lengths[i]);
      gather(input, first, lengths[i] / width, packed);
      context.device.queue.writeBuffer(buffer, 4 * start, packed);
    }
    const stream = packedStream(type, buffer, start, lengths[i] / width);
    return stride === 0 ? { ...stream, stride } : stream;
  });
}

const ERROR_FILTERS: readonly GPUErrorFilter[] = ['validation', 'internal', 'out-of-memory'];

interface Submitted {
  readonly readback: GPUBuffer;
  /** What was reserved for it. */
  readonly bytes: number;
  /** Why the mapping failed, and the error of each of `ERROR_FILTERS`. */
  readonly outcome: Promise<[unknown, (GPUError | null)[]]>;
}

type Encode = (encoder: GPUCommandEncoder, results: GPUBuffer) => void;

function submit(context: Context, operation: string, words: number, encode: Encode): Submitted {
  const { device, readbacks, uploadedBytes } = context;
  context.checkAlive(operation);
  let readback: GPUBuffer;
  let errors: Promise<(GPUError | null)[]>;
  let mapped: Promise<unknown>;
  for (const filter of ERROR_FILTERS) device.pushErrorScope(filter);
  try {
    const encoder = device.createCommandEncoder();
    const results = context.scratch('results', 4 * words);
    encode(encoder, results);
    readback = readbacks.take(4 * words);
    encoder.copyBufferToBuffer(results, 0, readback, 0, 4 * words);
    device.queue.submit([encoder.finish()]);
    mapped = readback.mapAsync(MAP_MODE_READ, 0, 4 * words).then(
      () => undefined,
      (cause: unknown) => cause,
    );
  } finally {
    // If a scope cannot be popped the device is gone, which the mapping reports.
    errors = Promise.all(ERROR_FILTERS.map(() => device.popErrorScope().catch(() => null)));
  }
  const bytes = readback.size + context.uploadedBytes - uploadedBytes;
  readbacks.reserve(bytes);
  return { readback, bytes, outcome: Promise.all([mapped, errors]) };
}

/**
 * Submits what `encode` records, and hands the first `words` of its results to `consume`. Calls may overlap:
 * the queue keeps their uploads and results apart, and each has its own readback buffer. When many are under
 * way, `encode` runs only once some have finished. The job is checked before either function is called.
 */
export async function roundTrip(
  context: Context,
  operation: string,
  words: number,
  encode: Encode,
  consume: (results: ArrayBuffer) => void,
  job?: Job,
): Promise<void> {
  const { readbacks } = context;
  const { readback, bytes, outcome } = await readbacks.whenRoom(() => {
    job?.check();
    return submit(context, operation, words, encode);
  });
  try {
    const [mapFailure, scoped] = await outcome;
    // The last scope is popped first, and running out of memory causes validation errors.
    const [outOfMemory] = scoped;
    const error = scoped.find(Boolean);
    if (error || mapFailure) {
      readback.destroy();
      context.forgetAfterFailure(Boolean(outOfMemory));
      // The loss of a device can be announced after the mapping that it broke.
      await new Promise((resolve) => setTimeout(resolve));
      context.checkAlive(operation);
      throw new Error(
        `${operation} failed on the GPU: ${error?.message ?? 'its results could not be read'}`,
        {
          cause: error ?? mapFailure,
        },
      );
    }
    context.checkAlive(operation);
    try {
      job?.check();
      consume(readback.getMappedRange(0, 4 * words));
    } finally {
      readback.unmap();
      readbacks.giveBack(readback);
    }
  } finally {
    readbacks.release(bytes);
  }
}
