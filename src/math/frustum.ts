import { F32_MAX } from './constants.ts';
import { newVec3, newVec4 } from './internal/create.ts';
import { toObbAxes } from './internal/shapes.ts';
import type {
  Filled,
  Frustum,
  ReadonlyAabb,
  ReadonlyFrustum,
  ReadonlyMat4,
  ReadonlyObb,
  ReadonlySphere,
  ReadonlyVec3,
  Vec3,
  WritableFrustum,
} from './types.ts';

/**
 * From {@link frustumClassifySphere} and {@link frustumClassifyAabb}: the shape is wholly outside one of the
 * planes.
 */
export const FRUSTUM_OUTSIDE = 0;
/** The shape reaches across a plane, so its parts need their own tests. */
export const FRUSTUM_CROSSING = 1;
/** The shape is inside all six planes, and so is all that it bounds. */
export const FRUSTUM_INSIDE = 2;

const localNormal = /* @__PURE__ */ newVec3<Vec3>();

function newFrustum<Out>(): Out {
  return { planes: [newVec4(), newVec4(), newVec4(), newVec4(), newVec4(), newVec4()] } as Out;
}

/** The planes of the volume in which depth runs from `leastDepth` to 1. */
function writePlanes<Out extends WritableFrustum>(viewProj: ReadonlyMat4, leastDepth: number, out: Out): Out {
  for (let i = 0; i < 6; i++) {
    const row = i >> 1;
    const sign = i & 1 ? -1 : 1;
    const w = i === 4 ? 0 - leastDepth : 1;
    const x = w * viewProj[3] + sign * viewProj[row];
    const y = w * viewProj[7] + sign * viewProj[row + 4];
    const z = w * viewProj[11] + sign * viewProj[row + 8];
    const d = w * viewProj[15] + sign * viewProj[row + 12];
    const length = Math.sqrt(x * x + y * y + z * z);
    const bounded = Math.abs(d) < length * F32_MAX;
    const plane = out.planes[i];
    plane[0] = bounded ? x / length : 0;
    plane[1] = bounded ? y / length : 0;
    plane[2] = bounded ? z / length : 0;
    if (bounded) plane[3] = d / length;
    else plane[3] = F32_MAX;
  }
  return out;
}

/**
 * Extracts the six planes of the view frustum, for culling. They bound the volume that `viewProj` maps to
 * `−w ≤ x, y ≤ w` and `0 ≤ z ≤ w`, by the method of Gribb and Hartmann. It serves `WebGPU` and `ReverseZ`
 * projections; for `GL`, see {@link frustumFromMatrixGL}.
 *
 * A plane at infinity is `[0, 0, 0, F32_MAX]`, which accepts everything.
 */
export function frustumFromMatrix<Out extends WritableFrustum = Frustum>(
  viewProj: ReadonlyMat4,
  out: Out = newFrustum(),
): Filled<Out> {
  return writePlanes(viewProj, 0, out);
}

/**
 * {@link frustumFromMatrix} for a `GL` projection, which maps the volume to `−w ≤ z ≤ w`. The cameras of
 * three.js have one until a `WebGPURenderer` draws with them.
 */
export function frustumFromMatrixGL<Out extends WritableFrustum = Frustum>(
  viewProj: ReadonlyMat4,
  out: Out = newFrustum(),
): Filled<Out> {
  return writePlanes(viewProj, -1, out);
}

/** Whether `p` is inside all six planes, or on one. The WGSL form errs toward true by its own rounding error. */
export function frustumContainsPoint(frustum: ReadonlyFrustum, p: ReadonlyVec3): boolean {
  const { 0: x, 1: y, 2: z } = p;
  for (let i = 0; i < 6; i++) {
    const plane = frustum.planes[i];
    if (plane[0] * x + plane[1] * y + plane[2] * z + plane[3] < 0) return false;
  }
  return true;
}

/**
 * The visibility test of frustum culling, for a bounding sphere. It is false if the sphere is wholly outside one of
 * the planes from {@link frustumFromMatrix}. Touching counts as inside, and a sphere just off a corner of the
 * frustum may pass, as may an empty one. The WGSL form errs toward true by its own rounding error. For many
 * spheres, see `cullSpheres` in `twinmath/bulk`.
 */
export function frustumIntersectsSphere(frustum: ReadonlyFrustum, sphere: ReadonlySphere): boolean {
  const { 0: x, 1: y, 2: z, 3: radius } = sphere;
  for (let i = 0; i < 6; i++) {
    const plane = frustum.planes[i];
    if (plane[0] * x + plane[1] * y + plane[2] * z + plane[3] < -radius) return false;
  }
  return true;
}

/**
 * The visibility test for a bounding box. It is false if the box is empty or wholly outside one of the planes, as
 * in {@link frustumIntersectsSphere}. A large box just off a corner may pass, which
 * {@link frustumIntersectsAabbExact} prevents.
 */
export function frustumIntersectsAabb(frustum: ReadonlyFrustum, box: ReadonlyAabb): boolean {
  const { min, max } = box;
  if (min[0] > max[0] || min[1] > max[1] || min[2] > max[2]) return false;
  for (let i = 0; i < 6; i++) {
    const { 0: x, 1: y, 2: z, 3: d } = frustum.planes[i];
    const reach = x * (x > 0 ? max : min)[0] + y * (y > 0 ? max : min)[1] + z * (z > 0 ? max : min)[2];
    if (reach < -d) return false;
  }
  return true;
}

/**
 * The visibility test for an oriented bounding box. It is false if the box is wholly outside one of the planes, as
 * in {@link frustumIntersectsSphere}.
 */
export function frustumIntersectsObb(frustum: ReadonlyFrustum, obb: ReadonlyObb): boolean {
  const { center, halfExtents } = obb;
  for (let i = 0; i < 6; i++) {
    const plane = frustum.planes[i];
    const { 0: x, 1: y, 2: z } = toObbAxes(obb, plane, localNormal);
    const reach = Math.abs(x) * halfExtents[0] + Math.abs(y) * halfExtents[1] + Math.abs(z) * halfExtents[2];
    if (plane[0] * center[0] + plane[1] * center[1] + plane[2] * center[2] + plane[3] < -reach) return false;
  }
  return true;
}

/**
 * Whether a sphere is outside the frustum, inside it or across it, as for walking a hierarchy of bounds. It is
 * {@link FRUSTUM_OUTSIDE} where {@link frustumIntersectsSphere} is false, and otherwise {@link FRUSTUM_INSIDE} or
 * {@link FRUSTUM_CROSSING}. Touching a plane from within is inside.
 */
export function frustumClassifySphere(frustum: ReadonlyFrustum, sphere: ReadonlySphere): number {
  const { 0: x, 1: y, 2: z, 3: radius } = sphere;
  let crossing = false;
  for (let i = 0; i < 6; i++) {
    const plane = frustum.planes[i];
    const height = plane[0] * x + plane[1] * y + plane[2] * z + plane[3];
    if (height < -radius) return FRUSTUM_OUTSIDE;
    if (!(height >= radius)) crossing = true;
  }
  return crossing ? FRUSTUM_CROSSING : FRUSTUM_INSIDE;
}

/** As {@link frustumClassifySphere}, for a box. The empty box is outside. */
export function frustumClassifyAabb(frustum: ReadonlyFrustum, box: ReadonlyAabb): number {
  if (!frustumIntersectsAabb(frustum, box)) return FRUSTUM_OUTSIDE;
  const { min, max } = box;
  for (let i = 0; i < 6; i++) {
    const { 0: x, 1: y, 2: z, 3: d } = frustum.planes[i];
    const lowest = x * (x > 0 ? min : max)[0] + y * (y > 0 ? min : max)[1] + z * (z > 0 ? min : max)[2];
    if (!(lowest >= -d)) return FRUSTUM_CROSSING;
  }
  return FRUSTUM_INSIDE;
}
