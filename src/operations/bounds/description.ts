// The arguments of boundsOfPoints, which are the same on the CPU and the GPU.

import type { ArrayCall } from '../../arrays/call.ts';
import { streamsOf } from '../../arrays/forms.ts';
import type { Operation, Sample } from '../../arrays/operation.ts';
import type { FloatArray } from '../../arrays/packing.ts';
import type { ArrayArgument } from '../../arrays/pieces.ts';
import { Aabb } from '../../arrays/signatures.generated.ts';
import type { ArrayStream } from '../../arrays/streams.ts';
import { checkSeparate } from '../../arrays/strides.ts';
import { vec3f } from '../../layout/primitives.ts';
import { F32_MAX } from '../../math/constants.ts';

/** An axis-aligned bounding box (AABB) in typed arrays, or many of them. Any function that takes an `Aabb` takes it. */
export interface Bounds<Floats extends FloatArray = Float32Array> {
  /** The lowest corner, as 3 floats for each box. */
  min: Floats;
  /** The highest corner, as 3 floats for each box. */
  max: Floats;
}

export const BOUNDS_OF_POINTS: Operation = {
  name: 'boundsOfPoints',
  parameters: [{ name: 'points', type: vec3f }],
  result: Aabb,
};

/** The points of a call that reduces them to one box or sphere, and a stream for each field of that result. */
export function readPoints(call: ArrayCall): [ArrayArgument, ArrayStream[]] {
  const points = call.input(0);
  const outputs = call.outputs(1);
  checkSeparate(streamsOf([points]), outputs, 1);
  return [points, outputs];
}

/** The empty box, as 6 numbers. */
export function emptyBounds(): number[] {
  return [F32_MAX, F32_MAX, F32_MAX, -F32_MAX, -F32_MAX, -F32_MAX];
}

/** Writes a box of 6 numbers. Where that rounds a face inward it is moved out, so that the box still holds its points. */
export function writeBounds(corners: readonly ArrayStream[], box: readonly number[]): void {
  box.forEach((face, i) => {
    const { data, offset } = corners[i < 3 ? 0 : 1];
    const at = offset + (i % 3);
    const outward = i < 3 ? -1 : 1;
    data[at] = face;
    // A step of just over half of the last place rounds to the next f32.
    if (outward * data[at] < outward * face)
      data[at] += outward * Math.max(Math.abs(face) * 2 ** -24 * 1.001, 2 ** -149);
  });
}

export const samples: readonly Sample[] = [
  { operation: BOUNDS_OF_POINTS, args: (count, floats) => [floats(3 * count)], room: () => 1 },
];
