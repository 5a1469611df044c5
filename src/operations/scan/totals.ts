// The middle step of every stable compaction. Its WGSL is in shaders/operations/scan.wgsl.

import type { BufferStream } from '../../compute/buffers.ts';
import * as kernels from '../../compute/kernels.generated.ts';
import { type Launch, launch } from '../../compute/launch.ts';

/** Replaces each of the first `count` totals by the sum of those before it, and stores the sum of all. */
export function scanTotals(totals: BufferStream, count: number, sum: BufferStream): Launch {
  // There are enough lanes that none loops 65,535 times, at which lavapipe cuts an invocation off.
  return launch({
    kernel: kernels.scanTotals,
    count,
    workgroups: 1,
    workgroupSize: 128,
    streams: { totals, sum },
  });
}
