// Stable compaction by any test, on arrays and on buffers. The kernels are in shaders/operations/compact.wgsl.

import type { ArrayCall } from '../arrays/call.ts';
import { readItems } from '../arrays/compaction.ts';
import { streamsOf } from '../arrays/forms.ts';
import { join, packingOf } from '../arrays/packing.ts';
import { pieceOf } from '../arrays/pieces.ts';
import { checkApart, checkRoom, rangeOf } from '../arrays/strides.ts';
import { u32, vec2u } from '../layout/primitives.ts';
import { ALIGNMENT_WORDS } from './bindings.ts';
import type { BufferArgument, BufferCall, BufferStream } from './buffers.ts';
import type { Context } from './context.ts';
import { PIECE_WORDS, rangesOf, type Work } from './drive.ts';
import { compactScatter } from './kernels.generated.ts';
import { launch, type Launch, rangeOfArgument } from './launch.ts';
import { record } from './record.ts';
import { scanTotals, tilesOf, tilingOf } from './totals.ts';

/** `compactMark`, or a kernel that calls it, with an `_isKept` and whatever that needs. */
export type Filter = Pick<Launch, 'kernel' | 'params'>;

function plan(
  context: Context,
  filter: Filter,
  items: BufferArgument | BufferStream,
  count: number,
  [indices, sum]: readonly BufferStream[],
  limit?: BufferStream,
): Launch[] {
  const tiling = tilingOf(context, count, limit);
  const tiles = tilesOf(tiling);
  const [totals, marks] = context.scratch('marks', [
    [u32, tiles.count],
    [vec2u, tiles.count * tiling.workgroupSize],
  ]);
  return [
    { streams: { items, marks, totals }, ...filter, ...tiling },
    scanTotals(totals, tiles, rangeOf(sum, 0, 1)),
    launch({
      kernel: compactScatter,
      streams: { marks, totals, indices: rangeOf(indices, 0, count) },
      ...tiling,
    }),
  ];
}

/** Lists the items that pass the filter, piece by piece. They are the call's argument at `position`. */
export function* compactArrays(
  context: Context,
  filter: Filter,
  call: ArrayCall<Uint32Array | undefined>,
  position: number,
): Work<Uint32Array> {
  const items = readItems(call, position);
  const pieces: Uint32Array[] = [];
  let found = 0;
  for (const [first, count] of rangesOf(items.count, PIECE_WORDS / packingOf(items.type).width)) {
    const [indices, [counted]] = yield {
      inputs: [pieceOf(items, first, count)],
      outputs: [
        [u32, count],
        [u32, 1],
      ],
      plan: ([uploaded], outputs) => plan(context, filter, uploaded, count, outputs),
      progress: (first + count) / items.count,
    };
    // A faulty kernel could give any count, and memory is about to be allocated by it.
    const kept = Math.min(counted, count);
    const piece = call.out?.subarray(found, found + kept) ?? new Uint32Array(kept);
    for (let i = 0; i < kept; i++) piece[i] = first + indices[i];
    pieces.push(piece);
    found += kept;
  }
  return call.out?.subarray(0, found) ?? join(Uint32Array, pieces);
}

/** Records the same on buffers. The last argument has the streams for the indices and for their count. */
export function compactBuffers(
  context: Context,
  encoder: GPUCommandEncoder,
  filter: Filter,
  call: BufferCall,
  items: BufferArgument,
  [indices, sum]: readonly BufferStream[],
): void {
  const count = call.countOf(items);
  checkRoom(indices, count);
  checkRoom(sum, 1);
  const most = Math.floor((context.limits.bindingWords - ALIGNMENT_WORDS) / indices.stride);
  if (count > most)
    throw new RangeError(
      `${items.label} has ${count} elements; one binding holds the indices of at most ${most}`,
    );
  const read = streamsOf([rangeOfArgument(items, 0, count)]);
  checkApart(read, indices, count);
  checkApart([...read, rangeOf(indices, 0, count)], sum, 1);
  record(context, encoder, call.name, () => plan(context, filter, items, count, [indices, sum], call.limit));
}
