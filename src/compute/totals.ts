// The middle step of every stable compaction. Its WGSL is in shaders/operations/scan.wgsl.

import { rangeOf } from '../arrays/strides.ts';
import { u32 } from '../layout/primitives.ts';
import { type BufferArgument, type BufferStream, ZERO } from './buffers.ts';
import type { Context } from './context.ts';
import { scanReduce, scanTile } from './kernels.generated.ts';
import { type Launch, launch } from './launch.ts';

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

/** The tiling of the next level, which has one element, a total, for each tile of this one. */
export function tilesOf({ count, limit, limitUnit = 1, workgroupSize, perInvocation }: Tiling): Tiling {
  const size = workgroupSize * perInvocation;
  return largeTiles(Math.ceil(count / size), limit, limitUnit * size);
}

/**
 * Writes the running sums of `values` to `sums`, and the sum of all to `sum`. Inclusive sums are the caller's result, so
 * they stop at the limit. Exclusive sums are of totals, and their last step ignores the limit: `sum` may have replaced
 * it by then, and nothing reads the totals that lie past it.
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
  // Each level of the scan needs a buffer of its own. The unit grows with the level, so it tells them apart.
  const [totals] = context.scratch(`scan ${tiles.limitUnit}`, [[u32, tiles.count]]);
  const streams = { values, totals, sums, sum: undefined };
  // No spread comes first, since V8 takes microseconds to add members to the copy that it then makes.
  return [
    launch({ kernel: scanReduce, streams, ...tiling }),
    scanTotals(totals, tiles, sum),
    launch({
      kernel: scanTile,
      params: { inclusive },
      streams,
      ...tiling,
      limit: inclusive ? tiling.limit : undefined,
    }),
  ];
}

/**
 * Replaces each of the first `count` totals by the sum of those before it, and stores the sum of all. If the totals
 * come from a launch with a limit, those past it are stale, so `count` must be {@link tilesOf} that launch's tiling.
 */
export function scanTotals(totals: BufferStream, count: number | Tiling, sum?: BufferStream): Launch {
  const tiling = typeof count === 'number' ? largeTiles(count) : count;
  const values = rangeOf(totals, 0, Math.max(1, tiling.count));
  return launch({
    kernel: scanTile,
    ...tiling,
    workgroups: 1,
    params: { inclusive: 0 },
    streams: { values, totals: ZERO, sums: values, sum },
    expand:
      tilesOf(tiling).count > 1 ? (context) => planScan(context, tiling, values, values, 0, sum) : undefined,
  });
}
