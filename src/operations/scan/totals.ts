// The middle step of every stable compaction. Its WGSL is in shaders/operations/scan.wgsl.

import { _scanTotals } from '../../wgsl/declarations.generated.ts';
import type { BufferStream } from '../../compute/buffers.ts';
import type { Kernel } from '../../compute/kernel.ts';
import type { Launch } from '../../compute/launch.ts';

/** One workgroup, with enough lanes that none loops 65,535 times, at which lavapipe cuts an invocation off. */
const SCAN: Kernel = { label: 'scan', entry: _scanTotals, workgroupSize: 128, elementsPerWorkgroup: 2 ** 31 };

/** Replaces each of the first `count` totals by the sum of those before it, and stores the sum of all. */
export function scanTotals(totals: BufferStream, count: number, sum: BufferStream): Launch {
  return { kernel: SCAN, first: 0, count, reads: {}, writes: { totals, sum } };
}
