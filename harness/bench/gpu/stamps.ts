// Timestamps on the passes of the work itself. Passes of our own before and after it would not do: Metal gives
// zeros for a pass with no dispatch, and may run passes that share no buffer side by side.

import { COPY_SRC } from '../../../src/compute/flags.ts';

const QUERY_RESOLVE = 0x200;
const MOST_STAMPS = 256;
export const STAMP_BYTES = 8 * MOST_STAMPS;

export class Stamps {
  private readonly querySet: GPUQuerySet;
  private readonly resolved: GPUBuffer;
  private count = 0;

  constructor(device: GPUDevice) {
    this.querySet = device.createQuerySet({ type: 'timestamp', count: MOST_STAMPS });
    this.resolved = device.createBuffer({ size: STAMP_BYTES, usage: QUERY_RESOLVE | COPY_SRC });
  }

  /** Stamps both ends of each compute pass that `record` begins on the encoder. */
  during(encoder: GPUCommandEncoder, record: () => void): void {
    const begin = encoder.beginComputePass.bind(encoder);
    encoder.beginComputePass = (descriptor) =>
      begin({
        ...descriptor,
        timestampWrites: {
          querySet: this.querySet,
          beginningOfPassWriteIndex: this.count++,
          endOfPassWriteIndex: this.count++,
        },
      });
    record();
    encoder.beginComputePass = begin;
  }

  /** Copies the stamps so far into `target`, and starts afresh. Gives how many there are. */
  copyTo(encoder: GPUCommandEncoder, target: GPUBuffer): number {
    const { querySet, resolved, count } = this;
    if (count === 0) return 0;
    this.count = 0;
    encoder.resolveQuerySet(querySet, 0, count, resolved, 0);
    encoder.copyBufferToBuffer(resolved, 0, target, 0, STAMP_BYTES);
    return count;
  }
}

/**
 * The milliseconds from the first pass's start to the last one's end, unless the stamps cannot be right. WebGPU lets the
 * counter be reset at any time, and a wrong time that is short would be kept as the best.
 */
export function spanOf(stamps: BigUint64Array, wall: number): number | undefined {
  if (stamps.length === 0 || stamps.includes(0n)) return undefined;
  const span = Number(stamps.at(-1)! - stamps[0]) / 1e6;
  // Some browsers round their own clock to a millisecond.
  return span >= 0 && span <= 1.1 * wall + 2 ? span : undefined;
}
