// The steps are those of shaders/operations/sphere.wgsl, and description.ts explains them.

import { ArrayCall } from '../../../arrays/call.ts';
import type { FloatArray } from '../../../arrays/packing.ts';
import { eachPiece } from '../../../arrays/pieces.ts';
import { type ArrayStream, isDoubles } from '../../../arrays/streams.ts';
import type { AllocatedFor, ArrayInput, ArrayOutput } from '../../../arrays/types.ts';
import { workspaceFor } from '../../../bulk/workspace.ts';
import { F32_MAX } from '../../../math/constants.ts';
import { readPoints } from '../../bounds/description.ts';
import { SPHERE_OF_POINTS } from '../description.ts';
import { middleOf } from '../directions.ts';
import { AS_GIVEN, betterCenter, extentsOf, type Frame, frameAround } from './center.ts';
import { growRadii } from './radii.ts';

/** The nearest finite number that the output can hold. */
function stored(value: number, output: ArrayStream): number {
  const most = isDoubles(output) ? Number.MAX_VALUE : F32_MAX;
  const finite = Math.max(-most, Math.min(value, most));
  return isDoubles(output) ? finite : Math.fround(finite);
}

/** A sphere of no radius at a centre in that frame. It is rounded as it will be stored, so that storing it loses no point. */
function sphereAt(center: readonly number[], { origin, size }: Frame, output: ArrayStream): number[] {
  const sphere = center.map((x, axis) => stored(origin[axis] + size * (4 * x), output));
  sphere.push(0);
  return sphere;
}

/**
 * A bounding sphere of the points (3 floats each), as its center and radius. The radius is typically within 1% of the
 * least. A point with a NaN or an infinity in it is left out, and no points give the empty sphere, `[0, 0, 0, −1]`.
 *
 * The sphere holds every finite point, even after it is rounded to f32, and does not depend on the order of the points.
 * The exact one takes an unknown number of passes, which could not be recorded on an encoder. This takes two, and to
 * within rounding is never larger than a sphere about the middle of the points' box. A radius that f32 cannot hold
 * becomes `F32_MAX`, which means unbounded.
 */
export function sphereOfPoints<
  Points extends ArrayInput<FloatArray>,
  Out extends ArrayOutput<FloatArray> = AllocatedFor<Float32Array, Points>,
>(points: Points, out?: Out): NoInfer<Out> {
  const call = new ArrayCall('cpu', SPHERE_OF_POINTS, [points], out);
  const [input, [output]] = readPoints(call);
  const workspace = workspaceFor(call.streams);
  const frame = call.precise ? frameAround(input) : AS_GIVEN;
  const extents = extentsOf(input, frame, workspace);
  let sphere = [0, 0, 0, -1];
  if (extents.ahead[0] > -Infinity) {
    const middle = middleOf(extents);
    const first = sphereAt(middle, frame, output);
    const second = sphereAt(betterCenter(extents, middle, workspace), frame, output);
    eachPiece([input], input.count, ([stream], _, count) => growRadii(first, second, stream, count));
    sphere = second[3] < first[3] ? second : first;
    // The radius is rounded up: past the error of a length, and then to the output's precision.
    const radius = sphere[3] * (1 + 2 ** -50);
    sphere[3] = stored(
      stored(radius, output) < radius ? radius * (1 + 2 ** -23) + 2 ** -149 : radius,
      output,
    );
  }
  for (let i = 0; i < 4; i++) output.data[output.offset + i] = sphere[i];
  return call.out;
}
