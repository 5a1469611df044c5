// The middle step of every stable compaction. Its WGSL is in shaders/operations/scan.wgsl.

import { rangeOf } from '../../arrays/strides.ts';
import { type BufferArgument, type BufferStream, ZERO } from '../../compute/buffers.ts';
import type { Context } from '../../compute/context.ts';
import { scanReduce, scanTile } from '../../compute/kernels.generated.ts';
import { type Launch, launch } from '../../compute/launch.ts';
import { u32 } from '../../layout/primitives.ts';

/** How a launch divides its elements, and where they end. */
export interface Tiling extends Pick<Launch, 'count' | 'limit' | 'limitUnit' | 'invocationsEach'> {
  readonly workgroupSize: number;
  readonly perInvocation: number;
}

/** Totals are few, so their tiles are large whatever the tuning, and an indirect dispatch would cost more than it saves. */
function largeTiles(count: number, limit?: BufferStream, limitUnit?: number): Tiling {
  return { count, limit, limitUnit, invocationsEach: 0, workgroupSize: 128, perInvocation: 32 };
}

export function tilingOf(
  { tuning }: Context,
  count: number,
  limit?: BufferStream,
  perInvocation = tuning.elementsPerInvocation,
): Tiling {
  return { count, limit, workgroupSize: tuning.workgroupSize, perInvocation };
}

/** The count and the limit of a launch that has an element for each of those tiles. */
export function tilesOf({ count, limit, limitUnit = 1, workgroupSize, perInvocation }: Tiling): Tiling {
  const size = workgroupSize * perInvocation;
  return largeTiles(Math.ceil(count / size), limit, limitUnit * size);
}

/**
 * Writes the running sums of `values`, and the sum of all. Only inclusive sums stop at the limit. The others are of
 * totals, where what lies past the limit is never read, and `sum` may have replaced the limit by then.
 */
export function planScan(
  context: Context,
  tiling: Tiling,
  values: BufferArgument | BufferStream,
  sums: BufferStream,
  inclusive: 0 | 1,
  sum?: BufferStream,
): Launch[] {
  const tiles = tilesOf(tiling);
  // The unit grows with each level, which so has a buffer of its own.
  const [totals] = context.scratch(`scan ${tiles.limitUnit}`, [[u32, tiles.count]]);
  const streams = { values, totals, sums, sum: undefined };
  return [
    launch({ ...tiling, kernel: scanReduce, streams }),
    scanTotals(totals, tiles, sum),
    launch({
      ...tiling,
      limit: inclusive ? tiling.limit : undefined,
      kernel: scanTile,
      params: { inclusive },
      streams,
    }),
  ];
}

/**
 * Replaces each of the first `count` totals by the sum of those before it, and stores the sum of all. If they come
 * from a launch with a limit, give {@link tilesOf} it for the count, since the totals past the limit are stale.
 */
export function scanTotals(totals: BufferStream, count: number | Tiling, sum?: BufferStream): Launch {
  const tiling = typeof count === 'number' ? largeTiles(count) : count;
  const values = rangeOf(totals, 0, Math.max(1, tiling.count));
  return launch({
    ...tiling,
    kernel: scanTile,
    workgroups: 1,
    params: { inclusive: 0 },
    streams: { values, totals: ZERO, sums: values, sum },
    expand:
      tilesOf(tiling).count > 1 ? (context) => planScan(context, tiling, values, values, 0, sum) : undefined,
  });
}
