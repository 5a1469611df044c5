import { u32 } from '../layout/primitives.ts';
import type { Context } from './context.ts';
import { type Piece, roundTrip } from './drive.ts';

/** Reads back the first `count` words of a buffer that has `COPY_SRC`, after all that has been submitted. */
export function readWords(
  context: Context,
  operation: string,
  buffer: GPUBuffer,
  count: number,
): Promise<Uint32Array> {
  const piece: Piece = {
    inputs: [],
    outputs: [[u32, Math.max(1, count)]],
    plan(_, [{ memory }], encoder) {
      encoder.copyBufferToBuffer(buffer, 0, memory as GPUBuffer, 0, 4 * count);
      return [];
    },
  };
  return roundTrip(context, operation, piece, ([words]) => Uint32Array.from(words.subarray(0, count)));
}
