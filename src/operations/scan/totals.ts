// The middle step of every stable compaction. Its WGSL is in shaders/operations/scan.wgsl.

import { rangeOf } from '../../arrays/strides.ts';
import { type BufferArgument, type BufferStream, ZERO } from '../../compute/buffers.ts';
import type { Context } from '../../compute/context.ts';
import { scanReduce, scanTile } from '../../compute/kernels.generated.ts';
import { type Launch, launch } from '../../compute/launch.ts';
import { u32 } from '../../layout/primitives.ts';

/** Totals are few, so their tiles are large whatever the tuning. Every device allows this size. */
const TILE = { workgroupSize: 128, perInvocation: 32 };

/**
 * Writes the running sums of `values`, in tiles of the given shape, and the sum of all. Each level of totals has a
 * scratch buffer of its own.
 */
export function planScan(
  context: Context,
  shape: typeof TILE & Pick<Launch, 'count' | 'limit'>,
  values: BufferArgument | BufferStream,
  sums: BufferStream,
  inclusive: number,
  sum?: BufferStream,
  level = 0,
): Launch[] {
  const count = Math.ceil(shape.count / (shape.workgroupSize * shape.perInvocation));
  const [totals] = context.scratch(`scan ${level}`, [[u32, count]]);
  const streams = { values, totals, sums, sum: undefined };
  return [
    launch({ ...shape, kernel: scanReduce, streams }),
    scanTotals(totals, count, sum, level + 1),
    launch({ ...shape, kernel: scanTile, params: { inclusive }, streams }),
  ];
}

/** Replaces each of the first `count` totals by the sum of those before it, and stores the sum of all. */
export function scanTotals(totals: BufferStream, count: number, sum?: BufferStream, level = 0): Launch {
  const values = rangeOf(totals, 0, Math.max(1, count));
  return launch({
    ...TILE,
    kernel: scanTile,
    count,
    workgroups: 1,
    params: { inclusive: 0 },
    streams: { values, totals: ZERO, sums: values, sum },
    expand:
      count > TILE.workgroupSize * TILE.perInvocation
        ? (context) => planScan(context, { ...TILE, count }, values, values, 0, sum, level)
        : undefined,
  });
}
