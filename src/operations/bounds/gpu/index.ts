// The box around points. The kernels are in shaders/operations/bounds.wgsl.

import type { ArrayCall } from '../../../arrays/call.ts';
import { pieceOf } from '../../../arrays/pieces.ts';
import { Aabb } from '../../../arrays/signatures.generated.ts';
import type { SomeOf } from '../../../arrays/types.ts';
import type { BufferRef, BufferStream } from '../../../compute/buffers.ts';
import type { Context } from '../../../compute/context.ts';
import { PIECE_WORDS, rangesOf, type Work } from '../../../compute/drive.ts';
import { boundsOfBoxes, boundsOfGroup } from '../../../compute/kernels.generated.ts';
import { type Launch, launch } from '../../../compute/launch.ts';
import { tilesOf, tilingOf } from '../../../compute/totals.ts';
import { vec3f } from '../../../layout/primitives.ts';
import { type Bounds, BOUNDS_OF_POINTS, emptyBounds, readPoints, writeBounds } from '../description.ts';
import { type Points, reduceArrays, reduceBuffers } from './reduction.ts';

export type { Bounds } from '../description.ts';

/** One workgroup goes through all the boxes, so a small setting must not make its loop long. */
const FEWEST_LANES = 64;

function plan(
  context: Context,
  { points, count, limit }: Points,
  [min, max]: readonly BufferStream[],
): Launch[] {
  // A point is less work than a cull's item, and each workgroup ends with a reduction.
  const tiling = tilingOf(context, count, limit, 2 * context.tuning.elementsPerInvocation);
  const tiles = tilesOf(tiling);
  const [boxes] = context.scratch('bounds', [[Aabb, tiles.count]]);
  const workgroupSize = Math.max(FEWEST_LANES, tiling.workgroupSize);
  return [
    launch({ ...tiling, kernel: boundsOfGroup, streams: { points, boxes } }),
    launch({ ...tiles, kernel: boundsOfBoxes, workgroups: 1, workgroupSize, streams: { boxes, min, max } }),
  ];
}

function* work(context: Context, call: ArrayCall): Work<void> {
  const [points, corners] = readPoints(call);
  const box = emptyBounds();
  for (const [first, count] of rangesOf(points.count, PIECE_WORDS / 3)) {
    const [min, max] = yield {
      inputs: [pieceOf(points, first, count)],
      outputs: [
        [vec3f, 1],
        [vec3f, 1],
      ],
      plan: ([uploaded], outputs) => plan(context, { points: uploaded, count }, outputs),
      progress: (first + count) / points.count,
    };
    for (let i = 0; i < 3; i++)
      [box[i], box[i + 3]] = [Math.min(box[i], min[i]), Math.max(box[i + 3], max[i])];
  }
  writeBounds(corners, box);
}

/**
 * The axis-aligned bounding box (AABB) of the points (3 floats each). A point with a NaN or an infinity in it is left
 * out, and no points give the empty box. `out` is `{ min, max }`, or one array of 6 floats.
 */
export const boundsOfPoints = reduceArrays<Bounds>(BOUNDS_OF_POINTS, work);

/**
 * Writes the axis-aligned bounding box (AABB) of the finite points (3 floats each). `out` is `{ min, max }`, or one
 * buffer that takes 6 floats.
 */
export const encodeBoundsOfPoints = reduceBuffers<BufferRef | SomeOf<Record<keyof Bounds, BufferRef>>>(
  BOUNDS_OF_POINTS,
  plan,
);
