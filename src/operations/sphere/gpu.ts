// A tight sphere around points. The kernels are in shaders/operations/sphere.wgsl.

import { ArrayCall } from '../../arrays/call.ts';
import { streamsOf } from '../../arrays/forms.ts';
import type { JobOptions } from '../../arrays/job.ts';
import type { WordArray } from '../../arrays/packing.ts';
import { pieceOf } from '../../arrays/pieces.ts';
import { scatter } from '../../arrays/streams.ts';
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
import { sphereCenters, sphereChoose, sphereExtents, sphereRadii } from '../../compute/kernels.generated.ts';
import { type Launch, launch, rangeOfArgument } from '../../compute/launch.ts';
import { record } from '../../compute/record.ts';
import { u32, vec4f } from '../../layout/primitives.ts';
import { DIRECTION_COUNT, DIRECTIONS, readSphere, SPHERE_OF_POINTS } from './description.ts';

/** One for each direction, and a radius for each of the two centres. */
const EXTENTS = DIRECTION_COUNT + 2;

/** The first launch is the first pass, and the rest are the second. Both add to what `extents` holds. */
function plan(
  context: Context,
  points: BufferArgument | BufferStream,
  count: number,
  [extents, sphere]: readonly BufferStream[],
  limit?: BufferStream,
): Launch[] {
  const [centers] = context.scratch('centers', [[vec4f, 2]]);
  const shared = { params: { directions: DIRECTIONS }, streams: { points, extents, centers, sphere } };
  const overPoints = { ...shared, count, limit, perInvocation: 32 };
  const once = { ...shared, count: 1, workgroupSize: 1 };
  return [
    launch({ ...overPoints, kernel: sphereExtents }),
    launch({ ...once, kernel: sphereCenters }),
    launch({ ...overPoints, kernel: sphereRadii }),
    launch({ ...once, kernel: sphereChoose }),
  ];
}

function* work<Out>(context: Context, call: ArrayCall<Out>): Work<Out> {
  const [points, out] = readSphere(call);
  const ranges = [...rangesOf(points.count, PIECE_WORDS / 3)];
  // Points that fit one piece are uploaded once, for both passes.
  const passes = ranges.length > 1 ? [[0, 1], [1]] : [[0]];
  const extents = new Uint32Array(EXTENTS);
  let results: WordArray[] = [extents, Float32Array.of(0, 0, 0, -1)];
  let done = 0;
  for (const pass of passes) {
    for (const [first, count] of ranges) {
      results = yield {
        inputs: [pieceOf(points, first, count)],
        outputs: [
          [u32, EXTENTS],
          [vec4f, 1],
        ],
        plan([uploaded], outputs) {
          context.device.queue.writeBuffer(outputs[0].memory as GPUBuffer, 0, extents);
          return plan(context, uploaded, count, outputs).slice(...pass);
        },
        progress: ++done / passes.length / ranges.length,
      };
      extents.set(results[0]);
    }
  }
  scatter(out, 0, 1, results[1]);
  return call.out;
}

/**
 * A bounding sphere of the points (3 floats each), as its center and radius. The radius is typically within 1% of the
 * least. A point with a NaN or an infinity in it is left out, and no points give the empty sphere, `[0, 0, 0, −1]`.
 */
export const sphereOfPoints =
  (context: Context) =>
  async <Out extends ArrayOutput<Float32Array> = Allocated<Float32Array>>(
    points: ArrayInput<Float32Array>,
    out?: Out,
    options?: JobOptions,
  ): Promise<NoInfer<Out>> => {
    const call = new ArrayCall('gpu', SPHERE_OF_POINTS, [points], out);
    return drive(context, call, work(context, call), options);
  };

/** Writes a tight bounding sphere of the finite points (3 floats each), as 4 floats: its center and radius. */
export const encodeSphereOfPoints =
  (context: Context) =>
  (encoder: GPUCommandEncoder, points: BufferInput, out: BufferRef, options?: CountOptions): void => {
    const call = new BufferCall(SPHERE_OF_POINTS, options);
    const input = call.input(0, points);
    const count = call.countOf(input);
    const outputs = call.outputs(out, 1);
    checkSeparate(streamsOf([rangeOfArgument(input, 0, count)]), outputs, 1);
    record(context, encoder, call.name, () => {
      const [extents] = context.scratch('extents', [[u32, EXTENTS]]);
      encoder.clearBuffer(extents.memory as GPUBuffer, 0, 4 * EXTENTS);
      return plan(context, input, count, [extents, rangeOf(outputs[0], 0, 1)], call.limit);
    });
  };
