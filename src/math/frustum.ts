import { F32_MAX } from './constants.ts';
import { newVec4 } from './internal/create.ts';
import { length3 } from './internal/length.ts';
import type {
  Frustum,
  ReadonlyAabb,
  ReadonlyFrustum,
  ReadonlyMat4,
  ReadonlySphere,
  WritableFrustum,
} from './types.ts';

function newFrustum<Out>(): Out {
  return { planes: [newVec4(), newVec4(), newVec4(), newVec4(), newVec4(), newVec4()] } as Out;
}

/**
 * The planes of the volume that `viewProj` maps to `−w ≤ x, y ≤ w` and `0 ≤ z ≤ w`, by the method of Gribb
 * and Hartmann. It serves `WebGPU` and `ReverseZ` projections, but not `GL` ones.
 *
 * A plane at infinity is `[0, 0, 0, F32_MAX]`, which accepts everything.
 */
export function frustumFromMatrix<Out extends WritableFrustum = Frustum>(
  viewProj: ReadonlyMat4,
  out: Out = newFrustum(),
): NoInfer<Out> {
  for (let i = 0; i < 6; i++) {
    const row = i >> 1;
    const sign = i & 1 ? -1 : 1;
    const w = i === 4 ? 0 : 1;
    const x = w * viewProj[3] + sign * viewProj[row];
    const y = w * viewProj[7] + sign * viewProj[row + 4];
    const z = w * viewProj[11] + sign * viewProj[row + 8];
    const d = w * viewProj[15] + sign * viewProj[row + 12];
    const length = length3(x, y, z);
    const bounded = Math.abs(d) < length * F32_MAX;
    const plane = out.planes[i];
    plane[0] = bounded ? x / length : 0;
    plane[1] = bounded ? y / length : 0;
    plane[2] = bounded ? z / length : 0;
    plane[3] = bounded ? d / length : F32_MAX;
  }
  return out;
}

/**
 * False if the sphere is wholly outside one of the planes. Touching counts as inside, and a sphere just
 * off a corner of the frustum may pass. The mirror errs toward true by its own rounding error.
 */
export function frustumIntersectsSphere(frustum: ReadonlyFrustum, sphere: ReadonlySphere): boolean {
  const { 0: x, 1: y, 2: z, 3: radius } = sphere;
  for (let i = 0; i < 6; i++) {
    const plane = frustum.planes[i];
    if (plane[0] * x + plane[1] * y + plane[2] * z + plane[3] < -radius) return false;
  }
  return true;
}

/** False if the box is empty or wholly outside one of the planes, as in {@link frustumIntersectsSphere}. */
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
