// A tight sphere around points. The kernels are in shaders/operations/sphere.wgsl.

import type { ArrayCall } from '../../../arrays/call.ts';
import type { WordArray } from '../../../arrays/packing.ts';
import { pieceOf } from '../../../arrays/pieces.ts';
import { scatter } from '../../../arrays/streams.ts';
import type { BufferRef, BufferStream } from '../../../compute/buffers.ts';
import type { Context } from '../../../compute/context.ts';
import { PIECE_WORDS, rangesOf, type Work } from '../../../compute/drive.ts';
import {
  sphereCenters,
  sphereChoose,
  sphereExtents,
  sphereRadii,
} from '../../../compute/kernels.generated.ts';
import { type Launch, launch } from '../../../compute/launch.ts';
import { u32, vec4f } from '../../../layout/primitives.ts';
import { readPoints } from '../../bounds/description.ts';
import { type Points, reduceArrays, reduceBuffers } from '../../bounds/gpu/reduction.ts';
import { SPHERE_OF_POINTS } from '../description.ts';
import { DIRECTIONS } from '../directions.ts';

/** With their opposites. */
const DIRECTION_COUNT = 66;

/** Each direction as a vec4f. Direction 65 − j is the opposite of direction j. */
function listVectors(): Float32Array {
  const opposites = DIRECTIONS.map(({ x, y, z }) => [-x, -y, -z, 0]).reverse();
  return new Float32Array([...DIRECTIONS.map(({ x, y, z }) => [x, y, z, 0]), ...opposites].flat());
}

const VECTORS = /* @__PURE__ */ listVectors();

/** One for each direction, and a radius for each of the two centres. */
const EXTENTS = DIRECTION_COUNT + 2;

/** The lanes that search for the centre together. It divides `DIRECTION_COUNT`. */
const CENTER_LANES = 11;

/** The launches of each of the two passes over the points. Both add to what `extents` holds. */
function planPasses(
  context: Context,
  { points, count, limit }: Points,
  [extents, sphere]: readonly BufferStream[],
): Launch[][] {
  const [centers] = context.scratch('centers', [[vec4f, 2]]);
  const shared = { params: { directions: VECTORS }, streams: { points, extents, centers, sphere } };
  const overPoints = { ...shared, count, limit, perInvocation: context.tuning.elementsPerInvocation };
  const once = { ...shared, count: 1, workgroupSize: 1 };
  return [
    [launch({ ...overPoints, kernel: sphereExtents })],
    [
      launch({ ...once, kernel: sphereCenters, workgroupSize: CENTER_LANES }),
      launch({ ...overPoints, kernel: sphereRadii }),
      launch({ ...once, kernel: sphereChoose }),
    ],
  ];
}

function plan(
  context: Context,
  points: Points,
  [sphere]: readonly BufferStream[],
  encoder: GPUCommandEncoder,
): Launch[] {
  const [extents] = context.scratch('extents', [[u32, EXTENTS]]);
  encoder.clearBuffer(extents.memory as GPUBuffer, 0, 4 * EXTENTS);
  return planPasses(context, points, [extents, sphere]).flat();
}

function* work(context: Context, call: ArrayCall): Work<void> {
  const [points, [out]] = readPoints(call);
  const ranges = [...rangesOf(points.count, PIECE_WORDS / 3)];
  // Points that fit one piece are uploaded once, for both passes. Any more are uploaded again for the second.
  const uploads = ranges.length > 1 ? 2 : 1;
  const extents = new Uint32Array(EXTENTS);
  let results: WordArray[] = [extents, Float32Array.of(0, 0, 0, -1)];
  let done = 0;
  for (let pass = 0; pass < uploads; pass++) {
    for (const [first, count] of ranges) {
      results = yield {
        inputs: [pieceOf(points, first, count)],
        outputs: [
          [u32, EXTENTS],
          [vec4f, 1],
        ],
        plan([uploaded], outputs) {
          context.device.queue.writeBuffer(outputs[0].memory as GPUBuffer, 0, extents);
          const passes = planPasses(context, { points: uploaded, count }, outputs);
          return uploads > 1 ? passes[pass] : passes.flat();
        },
        progress: ++done / uploads / ranges.length,
      };
      extents.set(results[0]);
    }
  }
  scatter(out, 0, 1, results[1]);
}

/**
 * A bounding sphere of the points (3 floats each), as its center and radius. The radius is typically within 1% of the
 * least. A point with a NaN or an infinity in it is left out, and no points give the empty sphere, `[0, 0, 0, −1]`.
 *
 * The result does not depend on the order of the points or on the tuning. The GPU works in f32, so it adds a millionth
 * of the radius, and 2^-120 for flushed subnormals. Its radius differs from the CPU's by at most 32 × 2^-23 of the
 * sphere's farthest distance from the origin.
 */
export const sphereOfPoints = reduceArrays<Float32Array>(SPHERE_OF_POINTS, work);

/** Writes a tight bounding sphere of the finite points (3 floats each), as 4 floats: its center and radius. */
export const encodeSphereOfPoints = reduceBuffers<BufferRef>(SPHERE_OF_POINTS, plan);
