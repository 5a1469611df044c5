import { F32_MAX } from './constants.ts';
import { newVec3 } from './internal/create.ts';
import { newAabb } from './internal/shapes.ts';
import type {
  Aabb,
  Filled,
  ReadonlyAabb,
  ReadonlyMat4,
  ReadonlyPlane,
  ReadonlySphere,
  ReadonlyVec3,
  Vec3,
  WritableAabb,
  WritableVec3,
} from './types.ts';

/**
 * The empty axis-aligned bounding box (AABB), from `F32_MAX` down to `−F32_MAX`: the start for
 * {@link aabbExpandPoint} and {@link aabbUnion}.
 */
export function aabbEmpty<Out extends WritableAabb = Aabb>(out: Out = newAabb()): Filled<Out> {
  for (let axis = 0; axis < 3; axis++) {
    out.min[axis] = F32_MAX;
    out.max[axis] = -F32_MAX;
  }
  return out;
}

/**
 * The bounding box that reaches `halfExtents` from `center` each way. A negative half extent makes it empty.
 * {@link aabbCenter} and {@link aabbSize} go the other way.
 */
export function aabbFromCenterHalfExtents<Out extends WritableAabb = Aabb>(
  center: ReadonlyVec3,
  halfExtents: ReadonlyVec3,
  out: Out = newAabb(),
): Filled<Out> {
  if (halfExtents[0] < 0 || halfExtents[1] < 0 || halfExtents[2] < 0) return aabbEmpty<Out>(out);
  for (let axis = 0; axis < 3; axis++) {
    const middle = center[axis];
    const reach = halfExtents[axis];
    out.min[axis] = middle - reach;
    out.max[axis] = middle + reach;
  }
  return out;
}

/** Whether `min > max` on any axis. A box around one point is not empty. See {@link aabbEmpty}. */
export function aabbIsEmpty(box: ReadonlyAabb): boolean {
  const { min, max } = box;
  return min[0] > max[0] || min[1] > max[1] || min[2] > max[2];
}

/**
 * Grows a bounding box just enough to hold `p`. An empty box becomes the point, so start from {@link aabbEmpty}.
 * For the box around many points, see `boundsOfPoints` in `twinmath/bulk`.
 */
export function aabbExpandPoint<Out extends WritableAabb = Aabb>(
  box: ReadonlyAabb,
  p: ReadonlyVec3,
  out: Out = newAabb(),
): Filled<Out> {
  const empty = aabbIsEmpty(box);
  for (let axis = 0; axis < 3; axis++) {
    const low = empty ? p[axis] : Math.min(box.min[axis], p[axis]);
    const high = empty ? p[axis] : Math.max(box.max[axis], p[axis]);
    out.min[axis] = low;
    out.max[axis] = high;
  }
  return out;
}

/** Pads a box: it moves every face out by `margin`, or in if it is negative. An empty box stays empty. */
export function aabbExpandMargin<Out extends WritableAabb = Aabb>(
  box: ReadonlyAabb,
  margin: number,
  out: Out = newAabb(),
): Filled<Out> {
  if (aabbIsEmpty(box)) return aabbEmpty<Out>(out);
  for (let axis = 0; axis < 3; axis++) {
    const high = box.max[axis] + margin;
    out.min[axis] = box.min[axis] - margin;
    out.max[axis] = high;
  }
  return out;
}

/** Merges two bounding boxes into the smallest that holds both. An empty box adds nothing, wherever its corners are. */
export function aabbUnion<Out extends WritableAabb = Aabb>(
  a: ReadonlyAabb,
  b: ReadonlyAabb,
  out: Out = newAabb(),
): Filled<Out> {
  const first = aabbIsEmpty(a) ? b : a;
  const second = aabbIsEmpty(b) ? first : b;
  for (let axis = 0; axis < 3; axis++) {
    const high = Math.max(first.max[axis], second.max[axis]);
    out.min[axis] = Math.min(first.min[axis], second.min[axis]);
    out.max[axis] = high;
  }
  return out;
}

/**
 * The overlap of two boxes, which is empty if they are apart. To ask only whether they overlap, use
 * {@link aabbIntersectsAabb}.
 */
export function aabbIntersection<Out extends WritableAabb = Aabb>(
  a: ReadonlyAabb,
  b: ReadonlyAabb,
  out: Out = newAabb(),
): Filled<Out> {
  for (let axis = 0; axis < 3; axis++) {
    const high = Math.min(a.max[axis], b.max[axis]);
    out.min[axis] = Math.max(a.min[axis], b.min[axis]);
    out.max[axis] = high;
  }
  return out;
}

/** The middle of the box. An empty box gives zero. */
export function aabbCenter<Out extends WritableVec3 = Vec3>(
  box: ReadonlyAabb,
  out: Out = newVec3(),
): Filled<Out> {
  const empty = aabbIsEmpty(box);
  for (let axis = 0; axis < 3; axis++) out[axis] = empty ? 0 : 0.5 * box.min[axis] + 0.5 * box.max[axis];
  return out;
}

/** The width, height and depth of the box, each up to `F32_MAX`. An empty box gives zero. */
export function aabbSize<Out extends WritableVec3 = Vec3>(
  box: ReadonlyAabb,
  out: Out = newVec3(),
): Filled<Out> {
  const empty = aabbIsEmpty(box);
  for (let axis = 0; axis < 3; axis++)
    out[axis] = empty ? 0 : Math.min(box.max[axis] - box.min[axis], F32_MAX);
  return out;
}

/** Whether `p` is in the box, faces included. An empty box contains no point. */
export function aabbContainsPoint(box: ReadonlyAabb, p: ReadonlyVec3): boolean {
  const { min, max } = box;
  const { 0: x, 1: y, 2: z } = p;
  return x >= min[0] && x <= max[0] && y >= min[1] && y <= max[1] && z >= min[2] && z <= max[2];
}

/** Whether all of `inner` is in `outer`. Every box contains an empty one. */
export function aabbContainsAabb(outer: ReadonlyAabb, inner: ReadonlyAabb): boolean {
  return aabbIsEmpty(inner) || (aabbContainsPoint(outer, inner.min) && aabbContainsPoint(outer, inner.max));
}

/**
 * Whether two axis-aligned boxes overlap, as in a collision test. Touching counts, and an empty box meets nothing.
 * For the overlap itself, see {@link aabbIntersection}, and for rotated boxes, {@link obbIntersectsObb}.
 */
export function aabbIntersectsAabb(a: ReadonlyAabb, b: ReadonlyAabb): boolean {
  for (let axis = 0; axis < 3; axis++) {
    if (!(Math.max(a.min[axis], b.min[axis]) <= Math.min(a.max[axis], b.max[axis]))) return false;
  }
  return true;
}

/** Whether the box and the sphere overlap. Touching counts, and an empty one meets nothing. */
export function aabbIntersectsSphere(box: ReadonlyAabb, sphere: ReadonlySphere): boolean {
  let distanceSquared = 0;
  for (let axis = 0; axis < 3; axis++) {
    const gap = Math.max(box.min[axis] - sphere[axis], sphere[axis] - box.max[axis], 0);
    distanceSquared += gap * gap;
  }
  return distanceSquared <= sphere[3] * sphere[3] && sphere[3] >= 0 && !aabbIsEmpty(box);
}

/** Whether the plane cuts or touches the box. An empty box meets nothing. */
export function aabbIntersectsPlane(box: ReadonlyAabb, plane: ReadonlyPlane): boolean {
  let lowest = 0;
  let highest = 0;
  for (let axis = 0; axis < 3; axis++) {
    const n = plane[axis];
    lowest += n * (n > 0 ? box.min : box.max)[axis];
    highest += n * (n > 0 ? box.max : box.min)[axis];
  }
  return lowest <= -plane[3] && highest >= -plane[3] && !aabbIsEmpty(box);
}

/** The point of the solid box that is nearest to `p`, which is `p` clamped to the box. An empty box gives `p`. */
export function aabbClosestPoint<Out extends WritableVec3 = Vec3>(
  box: ReadonlyAabb,
  p: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  const empty = aabbIsEmpty(box);
  for (let axis = 0; axis < 3; axis++)
    out[axis] = empty ? p[axis] : Math.min(Math.max(p[axis], box.min[axis]), box.max[axis]);
  return out;
}

/**
 * The smallest axis-aligned box around `box` under an affine matrix, by Arvo's method, as for a model's bounds in
 * world space. An empty box gives {@link aabbEmpty}, and coordinates stop at `±F32_MAX`, so an unbounded box stays
 * finite. {@link obbTransform} stays tighter under a rotation.
 */
export function aabbTransform<Out extends WritableAabb = Aabb>(
  m: ReadonlyMat4,
  box: ReadonlyAabb,
  out: Out = newAabb(),
): Filled<Out> {
  if (aabbIsEmpty(box)) return aabbEmpty<Out>(out);
  // An infinite corner would give NaN where the matrix holds a zero.
  const x0 = Math.max(box.min[0], -F32_MAX);
  const y0 = Math.max(box.min[1], -F32_MAX);
  const z0 = Math.max(box.min[2], -F32_MAX);
  const x1 = Math.min(box.max[0], F32_MAX);
  const y1 = Math.min(box.max[1], F32_MAX);
  const z1 = Math.min(box.max[2], F32_MAX);
  for (let row = 0; row < 3; row++) {
    const x = m[row];
    const y = m[row + 4];
    const z = m[row + 8];
    const low = Math.min(x * x0, x * x1) + Math.min(y * y0, y * y1) + Math.min(z * z0, z * z1);
    const high = Math.max(x * x0, x * x1) + Math.max(y * y0, y * y1) + Math.max(z * z0, z * z1);
    out.min[row] = Math.min(Math.max(low + m[row + 12], -F32_MAX), F32_MAX);
    out.max[row] = Math.min(Math.max(high + m[row + 12], -F32_MAX), F32_MAX);
  }
  return out;
}
