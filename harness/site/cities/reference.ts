// The scalar f64 answer for a frame, and how another answer compares with it.

import { type Frustum, mat4TransformPoint, planeSignedDistance, type Vec3 } from 'twinmath';
import { EARTH_RADIUS } from './globe.ts';

export interface Frame {
  /** Turns the Earth. */
  readonly model: Float32Array;
  readonly frustum: Frustum;
}

export interface Answer {
  /** The turned spheres. */
  readonly spheres: Float32Array;
  readonly visible: Uint32Array;
}

export interface Reference {
  readonly centers: Float64Array;
  /** How far each sphere reaches into the frustum. It is visible from 0 up. */
  readonly margins: Float64Array;
}

/** What f32 may lose at the Earth's radius: in a transform, and in the slack of a cull. */
const POSITION_BOUND = 4 * 2 ** -23 * EARTH_RADIUS;
const MARGIN_BOUND = 32 * 2 ** -23 * EARTH_RADIUS;

export function referenceFor({ model, frustum }: Frame, spheres: Float32Array): Reference {
  const centers = new Float64Array((spheres.length / 4) * 3);
  const margins = new Float64Array(spheres.length / 4);
  const center: Vec3 = [0.5, 0.5, 0.5];
  for (let i = 0; i < margins.length; i++) {
    for (let k = 0; k < 3; k++) center[k] = spheres[4 * i + k];
    centers.set(mat4TransformPoint(model, center, center), 3 * i);
    let nearest = Infinity;
    for (const plane of frustum.planes) nearest = Math.min(nearest, planeSignedDistance(plane, center));
    margins[i] = nearest + spheres[4 * i + 3];
  }
  return { centers, margins };
}

/** How many cities are misplaced, dropped though visible, kept though clearly hidden, or out of order. */
export function countMismatches({ centers, margins }: Reference, { spheres, visible }: Answer): number {
  let mismatches = 0;
  let next = 0;
  margins.forEach((margin, i) => {
    const kept = visible[next] === i;
    if (kept) next++;
    const placed = [0, 1, 2].every(
      (k) => Math.abs(spheres[4 * i + k] - centers[3 * i + k]) <= POSITION_BOUND,
    );
    if (!placed || (kept ? margin < -MARGIN_BOUND : margin >= 0)) mismatches++;
  });
  return mismatches + visible.length - next;
}
