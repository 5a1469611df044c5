import { aabbIsEmpty } from './aabb.ts';
import { F32_MAX } from './constants.ts';
import { newVec3, newVec4 } from './internal/create.ts';
import { length3 } from './internal/length.ts';
import type {
  Filled,
  ReadonlyAabb,
  ReadonlyMat4,
  ReadonlyPlane,
  ReadonlySphere,
  ReadonlyVec3,
  Sphere,
  Vec3,
  WritableSphere,
  WritableVec3,
} from './types.ts';

/**
 * The bounding sphere through the corners of a box, with a radius up to `F32_MAX`. An empty box gives
 * `[0, 0, 0, −1]`.
 */
export function sphereFromAabb<Out extends WritableSphere = Sphere>(
  box: ReadonlyAabb,
  out: Out = newVec4(),
): Filled<Out> {
  const { min, max } = box;
  const empty = aabbIsEmpty(box);
  const diagonal = length3(max[0] - min[0], max[1] - min[1], max[2] - min[2]);
  for (let axis = 0; axis < 3; axis++) out[axis] = empty ? 0 : 0.5 * min[axis] + 0.5 * max[axis];
  out[3] = empty ? -1 : Math.min(0.5 * diagonal, F32_MAX);
  return out;
}

/**
 * Merges two bounding spheres into the smallest that holds both. An empty sphere adds nothing, and a point is a
 * sphere of radius 0.
 */
export function sphereUnion<Out extends WritableSphere = Sphere>(
  a: ReadonlySphere,
  b: ReadonlySphere,
  out: Out = newVec4(),
): Filled<Out> {
  const large = a[3] >= b[3] ? a : b;
  const small = a[3] >= b[3] ? b : a;
  const x = small[0] - large[0];
  const y = small[1] - large[1];
  const z = small[2] - large[2];
  const distance = length3(x, y, z);
  // The large sphere moves toward the small one by as much as it grows.
  const growth = small[3] < 0 ? 0 : Math.max(0.5 * (distance + small[3] - large[3]), 0);
  const share = growth / (distance || 1);
  out[0] = large[0] + share * x;
  out[1] = large[1] + share * y;
  out[2] = large[2] + share * z;
  out[3] = large[3] + growth;
  return out;
}

const point = /* @__PURE__ */ newVec4<Sphere>();

/** Grows a bounding sphere into the smallest that also holds `p`. An empty sphere becomes the point. */
export function sphereExpandPoint<Out extends WritableSphere = Sphere>(
  sphere: ReadonlySphere,
  p: ReadonlyVec3,
  out: Out = newVec4(),
): Filled<Out> {
  for (let axis = 0; axis < 3; axis++) point[axis] = p[axis];
  point[3] = 0;
  return sphereUnion(sphere, point, out);
}

/** Whether `p` is in the sphere, surface included. An empty sphere contains no point. */
export function sphereContainsPoint(sphere: ReadonlySphere, p: ReadonlyVec3): boolean {
  const x = p[0] - sphere[0];
  const y = p[1] - sphere[1];
  const z = p[2] - sphere[2];
  return x * x + y * y + z * z <= sphere[3] * sphere[3] && sphere[3] >= 0;
}

/** Whether two spheres overlap, as in a collision test. Touching counts, and an empty sphere meets nothing. */
export function sphereIntersectsSphere(a: ReadonlySphere, b: ReadonlySphere): boolean {
  const x = b[0] - a[0];
  const y = b[1] - a[1];
  const z = b[2] - a[2];
  const reach = a[3] + b[3];
  return x * x + y * y + z * z <= reach * reach && a[3] >= 0 && b[3] >= 0;
}

/** Whether the plane cuts or touches the sphere. The plane's normal must be unit, and an empty sphere meets nothing. */
export function sphereIntersectsPlane(sphere: ReadonlySphere, plane: ReadonlyPlane): boolean {
  return Math.abs(plane[0] * sphere[0] + plane[1] * sphere[1] + plane[2] * sphere[2] + plane[3]) <= sphere[3];
}

/** The point of the solid sphere that is nearest to `p`. An empty sphere gives `p`. */
export function sphereClosestPoint<Out extends WritableVec3 = Vec3>(
  sphere: ReadonlySphere,
  p: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  const radius = sphere[3];
  const distance = length3(p[0] - sphere[0], p[1] - sphere[1], p[2] - sphere[2]);
  const outside = distance > radius && radius >= 0;
  for (let axis = 0; axis < 3; axis++)
    out[axis] = outside ? sphere[axis] + ((p[axis] - sphere[axis]) / distance) * radius : p[axis];
  return out;
}

/**
 * A bounding sphere around `sphere` under an affine matrix, as for a model's bounds in world space. For
 * translation, rotation and scale it is the smallest. Under shear, where the longest column is not enough, it still
 * bounds and is at most 17% too large. An empty sphere keeps its radius, and no radius passes `F32_MAX`.
 */
export function sphereTransform<Out extends WritableSphere = Sphere>(
  m: ReadonlyMat4,
  sphere: ReadonlySphere,
  out: Out = newVec4(),
): Filled<Out> {
  const { 0: x, 1: y, 2: z, 3: radius } = sphere;
  const { 0: ax, 1: ay, 2: az, 4: bx, 5: by, 6: bz, 8: cx, 9: cy, 10: cz } = m;
  // The squared stretch is the largest eigenvalue of MᵀM, which Gershgorin's row sums bound. The shear terms
  // are rounded up, because a shear that meets the bound exactly would be cut short by rounding.
  const roundUp = 1 + 2 ** -20;
  const ab = roundUp * Math.abs(ax * bx + ay * by + az * bz);
  const bc = roundUp * Math.abs(bx * cx + by * cy + bz * cz);
  const ca = roundUp * Math.abs(cx * ax + cy * ay + cz * az);
  const stretchSquared = Math.max(
    ax * ax + ay * ay + az * az + ab + ca,
    bx * bx + by * by + bz * bz + ab + bc,
    cx * cx + cy * cy + cz * cz + bc + ca,
  );
  out[0] = ax * x + bx * y + cx * z + m[12];
  out[1] = ay * x + by * y + cy * z + m[13];
  out[2] = az * x + bz * y + cz * z + m[14];
  out[3] = radius < 0 ? radius : Math.min(Math.min(radius, F32_MAX) * Math.sqrt(stretchSquared), F32_MAX);
  return out;
}
