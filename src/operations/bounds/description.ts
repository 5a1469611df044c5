// The arguments of boundsOfPoints, which are the same on the CPU and the GPU.

import type { Schema } from '../../layout/types.ts';
import { F32_MAX } from '../../math/constants.ts';
import { allocate, type ArrayStream, inputStream, outputStreams, scatter } from '../../arrays/streams.ts';
import { aabbExpandPoint } from '../../arrays/signatures.generated.ts';
import { checkSeparate } from '../../arrays/strides.ts';

/** A box in typed arrays of 3 floats each. Any function that takes an `Aabb` takes it. */
export interface Bounds {
  min: Float32Array;
  max: Float32Array;
}

export const POINT: Schema = aabbExpandPoint.parameters[1].type;
export const BOX: Schema = aabbExpandPoint.result;

export interface BoundsCall {
  readonly points: ArrayStream;
  /** `min` and `max`. */
  readonly corners: readonly ArrayStream[];
  /** What the call returns: the caller's `out`, or new arrays. */
  readonly out: unknown;
}

export function readBoundsCall(givenPoints: unknown, givenOut: unknown): BoundsCall {
  const points = inputStream(POINT, givenPoints, 'boundsOfPoints: points');
  const out = givenOut ?? allocate(BOX, 1);
  const corners = outputStreams(BOX, out, 'boundsOfPoints: out', 1);
  checkSeparate([points], corners, 1);
  return { points, corners, out };
}

/** The empty box, as 6 floats. */
export function emptyBounds(): Float32Array<ArrayBuffer> {
  return new Float32Array(6).fill(F32_MAX, 0, 3).fill(-F32_MAX, 3);
}

/** Writes a box of 6 floats to the call's `out`, and gives that. */
export function finishBounds({ corners, out }: BoundsCall, box: Float32Array): unknown {
  corners.forEach((corner, i) => scatter(corner, 0, 1, box.subarray(3 * i)));
  return out;
}
