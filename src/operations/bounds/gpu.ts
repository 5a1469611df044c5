// The box around points. The kernels are in shaders/operations/bounds.wgsl.

import { ArrayCall } from '../../arrays/call.ts';
import { streamsOf } from '../../arrays/forms.ts';
import type { JobOptions } from '../../arrays/job.ts';
import { pieceOf } from '../../arrays/pieces.ts';
import { Aabb } from '../../arrays/signatures.generated.ts';
import { checkSeparate, rangeOf } from '../../arrays/strides.ts';
import type { Allocated, ArrayInput, ArrayOutput } from '../../arrays/types.ts';
import {
  type BufferArgument,
  BufferCall,
  type BufferInput,
  type BufferRef,
  type BufferStream,
  type CountOptions,
} from '../../compute/buffers.ts';
import type { Context } from '../../compute/context.ts';
import { drive, PIECE_WORDS, rangesOf, type Work } from '../../compute/drive.ts';
import { boundsOfBoxes, boundsOfGroup } from '../../compute/kernels.generated.ts';
import { type Launch, launch, rangeOfArgument } from '../../compute/launch.ts';
import { record } from '../../compute/record.ts';
import { vec3f } from '../../layout/primitives.ts';
import { tilesOf, tilingOf } from '../scan/totals.ts';
import { type Bounds, BOUNDS_OF_POINTS, emptyBounds, readBounds, writeBounds } from './description.ts';

export type { Bounds } from './description.ts';

function plan(
  context: Context,
  points: BufferArgument | BufferStream,
  count: number,
  corners: readonly BufferStream[],
  limit?: BufferStream,
): Launch[] {
  // A point is less work than a cull's item, and each workgroup ends with a reduction.
  const tiling = tilingOf(context, count, limit, 2 * context.tuning.elementsPerInvocation);
  const tiles = tilesOf(tiling);
  const [boxes] = context.scratch('bounds', [[Aabb, tiles.count]]);
  const [min, max] = corners.map((corner) => rangeOf(corner, 0, 1));
  return [
    launch({ ...tiling, kernel: boundsOfGroup, streams: { points, boxes } }),
    launch({ ...tiles, kernel: boundsOfBoxes, workgroups: 1, streams: { boxes, min, max } }),
  ];
}

function* work<Out>(context: Context, call: ArrayCall<Out>): Work<Out> {
  const [points, corners] = readBounds(call);
  const box = emptyBounds();
  for (const [first, count] of rangesOf(points.count, PIECE_WORDS / 3)) {
    const [min, max] = yield {
      inputs: [pieceOf(points, first, count)],
      outputs: [
        [vec3f, 1],
        [vec3f, 1],
      ],
      plan: ([uploaded], outputs) => plan(context, uploaded, count, outputs),
      progress: (first + count) / points.count,
    };
    for (let i = 0; i < 3; i++)
      [box[i], box[i + 3]] = [Math.min(box[i], min[i]), Math.max(box[i + 3], max[i])];
  }
  writeBounds(corners, box);
  return call.out;
}

/**
 * The axis-aligned bounding box (AABB) of the points (3 floats each). A point with a NaN or an infinity in it is left
 * out, and no points give the empty box. `out` is `{ min, max }`, or one array of 6 floats.
 */
export const boundsOfPoints =
  (context: Context) =>
  async <Out extends ArrayOutput<Bounds> = Allocated<Bounds>>(
    points: ArrayInput<Float32Array>,
    out?: Out,
    options?: JobOptions,
  ): Promise<NoInfer<Out>> => {
    const call = new ArrayCall('gpu', BOUNDS_OF_POINTS, [points], out);
    return drive(context, call, work(context, call), options);
  };

/**
 * Writes the axis-aligned bounding box (AABB) of the finite points (3 floats each). `out` is `{ min, max }`, or one
 * buffer that takes 6 floats.
 */
export const encodeBoundsOfPoints =
  (context: Context) =>
  (
    encoder: GPUCommandEncoder,
    points: BufferInput,
    out: BufferRef | { readonly min: BufferRef; readonly max: BufferRef },
    options?: CountOptions,
  ): void => {
    const call = new BufferCall(BOUNDS_OF_POINTS, options);
    const input = call.input(0, points);
    const count = call.countOf(input);
    const corners = call.outputs(out, 1);
    checkSeparate(streamsOf([rangeOfArgument(input, 0, count)]), corners, 1);
    record(context, encoder, call.name, () => plan(context, input, count, corners, call.limit));
  };
