import { F32_MAX } from './constants.ts';
import { vec3Cross } from './direction.ts';
import { newVec3, newVec4 } from './internal/create.ts';
import { newAabb, newRay, newRayHit, toObbAxes, toObbFrame } from './internal/shapes.ts';
import { intersectSheared, newShearedRay, shearRay } from './internal/watertight.ts';
import { sphereContainsPoint } from './sphere.ts';
import type {
  Aabb,
  Filled,
  Ray,
  RayHit,
  RayInput,
  RaySpan,
  ReadonlyAabb,
  ReadonlyCapsule,
  ReadonlyMat4,
  ReadonlyObb,
  ReadonlyPlane,
  ReadonlySphere,
  ReadonlyVec3,
  Sphere,
  TriangleHit,
  Vec3,
  WritableRay,
  WritableVec3,
} from './types.ts';
import { vec3Dot, vec3Normalize, vec3Subtract } from './vec3.ts';

const localRay = /* @__PURE__ */ newRay<Ray>();
const localBox = /* @__PURE__ */ newAabb<Aabb>();
const localSphere = /* @__PURE__ */ newVec4<Sphere>();
const capsuleAxis = /* @__PURE__ */ newVec3<Vec3>();
const sphereSpan = /* @__PURE__ */ newRaySpan();
const sheared = /* @__PURE__ */ newShearedRay();

function newRaySpan(): RaySpan {
  return { hit: false, t: F32_MAX, tExit: F32_MAX };
}

function newTriangleHit(): TriangleHit {
  return { hit: false, t: F32_MAX, u: -0, v: -0 };
}

/** Sets `hit`. The span is a miss if it exits before it enters, or lies wholly beyond the range of f32. */
function finishSpan(out: RaySpan): RaySpan {
  out.hit = out.t <= out.tExit && out.t < F32_MAX && out.tExit > -F32_MAX;
  if (!out.hit) out.t = out.tExit = F32_MAX;
  return out;
}

/**
 * A ray with its own copies of the vectors. The direction keeps its length, which is the unit of `t`. For a ray
 * from the camera, see {@link rayFromViewProj}.
 */
export function rayCreate<Out extends WritableRay = Ray>(
  origin: ReadonlyVec3,
  direction: ReadonlyVec3,
  tMin: number = 0,
  tMax: number = Infinity,
  out: Out = newRay(),
): Filled<Out> {
  for (let axis = 0; axis < 3; axis++) {
    const step = direction[axis];
    out.origin[axis] = origin[axis];
    out.direction[axis] = step;
  }
  out.tMin = tMin;
  out.tMax = tMax;
  return out;
}

/** The point `origin + t * direction`, such as the position of a hit, whether or not `t` is in the ray's range. */
export function rayAt<Out extends WritableVec3 = Vec3>(
  ray: RayInput,
  t: number,
  out: Out = newVec3(),
): Filled<Out> {
  const { origin, direction } = ray;
  out[0] = origin[0] + t * direction[0];
  out[1] = origin[1] + t * direction[1];
  out[2] = origin[2] + t * direction[2];
  return out;
}

/** The point within the ray's range that is nearest to `p`. A zero direction gives the origin. */
export function rayClosestPoint<Out extends WritableVec3 = Vec3>(
  ray: RayInput,
  p: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  const { tMin = 0, tMax = Infinity } = ray;
  const { 0: x, 1: y, 2: z } = ray.origin;
  const { 0: dx, 1: dy, 2: dz } = ray.direction;
  const along = ((p[0] - x) * dx + (p[1] - y) * dy + (p[2] - z) * dz) / (dx * dx + dy * dy + dz * dz || 1);
  const t = Math.min(Math.max(along, tMin), tMax);
  out[0] = x + t * dx;
  out[1] = y + t * dy;
  out[2] = z + t * dz;
  return out;
}

/**
 * The ray under an affine matrix. The direction is not normalised, so a `t` found in one space holds in
 * the other: to pick a model, transform the ray by the inverse of its matrix.
 */
export function rayTransform<Out extends WritableRay = Ray>(
  m: ReadonlyMat4,
  ray: RayInput,
  out: Out = newRay(),
): Filled<Out> {
  const { tMin = 0, tMax = Infinity } = ray;
  const { 0: x, 1: y, 2: z } = ray.origin;
  const { 0: dx, 1: dy, 2: dz } = ray.direction;
  for (let row = 0; row < 3; row++) {
    out.origin[row] = m[row] * x + m[row + 4] * y + m[row + 8] * z + m[row + 12];
    out.direction[row] = m[row] * dx + m[row + 4] * dy + m[row + 8] * dz;
  }
  out.tMin = tMin;
  out.tMax = tMax;
  return out;
}

/**
 * Casts a ray at a plane, and gives where it hits from either side. A ray that lies in the plane hits at `tMin`,
 * and any other parallel ray misses. {@link rayAt} gives the point.
 */
export function rayIntersectPlane(ray: RayInput, plane: ReadonlyPlane, out: RayHit = newRayHit()): RayHit {
  const { origin, direction, tMin = 0, tMax = Infinity } = ray;
  const { 0: x, 1: y, 2: z, 3: d } = plane;
  const height = x * origin[0] + y * origin[1] + z * origin[2] + d;
  const climb = x * direction[0] + y * direction[1] + z * direction[2];
  const inPlane = height === 0 && climb === 0;
  const t = inPlane ? Math.max(tMin, -F32_MAX) : 0 - height / climb;
  out.hit = t >= tMin && t <= tMax && (inPlane || Math.abs(t) < F32_MAX);
  if (out.hit) out.t = t;
  else out.t = F32_MAX;
  return out;
}

/**
 * Casts a ray at a bounding box by the slab test, and gives where it enters and exits. The box is solid, faces
 * included. A ray that starts inside hits at `tMin`, and `tExit` is at most `tMax`. The empty box, and a box
 * farther than `t = F32_MAX`, are missed.
 */
export function rayIntersectAabb(ray: RayInput, box: ReadonlyAabb, out: RaySpan = newRaySpan()): RaySpan {
  const { tMin = 0, tMax = Infinity } = ray;
  let tEnter = Math.max(tMin, -F32_MAX);
  let tExit = Math.min(tMax, F32_MAX);
  for (let axis = 0; axis < 3; axis++) {
    const toMin = box.min[axis] - ray.origin[axis];
    const toMax = box.max[axis] - ray.origin[axis];
    const direction = ray.direction[axis];
    if (box.min[axis] > box.max[axis] || (direction === 0 && !(toMin <= 0 && toMax >= 0))) {
      out.t = F32_MAX;
      return finishSpan(out);
    }
    if (direction !== 0) {
      tEnter = Math.max(tEnter, (direction > 0 ? toMin : toMax) / direction);
      tExit = Math.min(tExit, (direction > 0 ? toMax : toMin) / direction);
    }
  }
  out.t = tEnter;
  out.tExit = tExit;
  return finishSpan(out);
}

/** Casts a ray at a solid oriented box, and gives where it enters and exits, as in {@link rayIntersectAabb}. */
export function rayIntersectObb(ray: RayInput, obb: ReadonlyObb, out: RaySpan = newRaySpan()): RaySpan {
  const { tMin = 0, tMax = Infinity } = ray;
  toObbFrame(obb, ray.origin, localRay.origin);
  toObbAxes(obb, ray.direction, localRay.direction);
  localRay.tMin = tMin;
  localRay.tMax = tMax;
  for (let axis = 0; axis < 3; axis++) {
    localBox.min[axis] = -obb.halfExtents[axis];
    localBox.max[axis] = obb.halfExtents[axis];
  }
  return rayIntersectAabb(localRay, localBox, out);
}

/**
 * Casts a ray at a solid sphere, and gives where it enters and exits, as in {@link rayIntersectAabb}. Grazing
 * counts as a hit, and an empty sphere is missed. It works from the ray's distance to the center, so a small sphere
 * far away keeps its outline.
 */
export function rayIntersectSphere(
  ray: RayInput,
  sphere: ReadonlySphere,
  out: RaySpan = newRaySpan(),
): RaySpan {
  const { origin, tMin = 0, tMax = Infinity } = ray;
  const { 0: dx, 1: dy, 2: dz } = ray.direction;
  const x = sphere[0] - origin[0];
  const y = sphere[1] - origin[1];
  const z = sphere[2] - origin[2];
  const radius = sphere[3];
  const speedSquared = dx * dx + dy * dy + dz * dz;
  const crossX = y * dz - z * dy;
  const crossY = z * dx - x * dz;
  const crossZ = x * dy - y * dx;
  const discriminant = speedSquared * radius * radius - (crossX * crossX + crossY * crossY + crossZ * crossZ);
  out.t = Math.max(tMin, -F32_MAX);
  out.tExit = Math.min(tMax, F32_MAX);
  if (speedSquared === 0) {
    if (!sphereContainsPoint(sphere, origin)) out.t = F32_MAX;
  } else if (discriminant >= 0 && radius >= 0) {
    const along = x * dx + y * dy + z * dz;
    const halfChord = Math.sqrt(discriminant);
    out.t = Math.max(out.t, (along - halfChord) / speedSquared);
    out.tExit = Math.min(out.tExit, (along + halfChord) / speedSquared);
  } else {
    out.t = F32_MAX;
  }
  return finishSpan(out);
}

/** Widens `out` to include the ray's span in a sphere at `center`, with the capsule's radius. */
function addSphereSpan(ray: RayInput, center: ReadonlyVec3, capsule: ReadonlyCapsule, out: RaySpan): void {
  for (let axis = 0; axis < 3; axis++) localSphere[axis] = center[axis];
  localSphere[3] = capsule.radius;
  if (!rayIntersectSphere(ray, localSphere, sphereSpan).hit) return;
  out.t = Math.min(out.t, sphereSpan.t);
  out.tExit = Math.max(out.tExit, sphereSpan.tExit);
}

/**
 * Casts a ray at a solid capsule, and gives where it enters and exits, as in {@link rayIntersectAabb}. With equal
 * ends, it is a sphere.
 */
export function rayIntersectCapsule(
  ray: RayInput,
  capsule: ReadonlyCapsule,
  out: RaySpan = newRaySpan(),
): RaySpan {
  const { tMin = 0, tMax = Infinity } = ray;
  const { a, b } = capsule;
  const { origin, direction } = localRay;
  // A capsule is convex, so the ray's spans in its two spheres and its cylinder merge into one.
  out.t = F32_MAX;
  out.tExit = -F32_MAX;
  addSphereSpan(ray, a, capsule, out);
  addSphereSpan(ray, b, capsule, out);
  vec3Normalize(vec3Subtract(b, a, direction), capsuleAxis);
  const length = vec3Dot(direction, capsuleAxis);
  const height = vec3Dot(vec3Subtract(ray.origin, a, origin), capsuleAxis);
  const climb = vec3Dot(ray.direction, capsuleAxis);
  localRay.tMin = tMin;
  localRay.tMax = tMax;
  if (climb !== 0) {
    localRay.tMin = Math.max(tMin, Math.min(-height / climb, (length - height) / climb));
    localRay.tMax = Math.min(tMax, Math.max(-height / climb, (length - height) / climb));
  }
  if (climb !== 0 || (height > 0 && height < length)) {
    // Projected along its axis, the cylinder is a circle, which the sphere test serves.
    vec3Cross(origin, capsuleAxis, origin);
    vec3Cross(ray.direction, capsuleAxis, direction);
    addSphereSpan(localRay, capsuleAxis.fill(0), capsule, out);
  }
  return finishSpan(out);
}

/**
 * Casts a ray at a triangle, and gives `t` and the barycentric coordinates of the hit. Both sides and the edges
 * count. It is watertight: a ray through an edge or a vertex hits at least one of the triangles that share it, on
 * the GPU too. A triangle that has no area as seen along the ray is missed. For picking in a whole mesh, see
 * `createBvh` in `twinmath/bulk`.
 */
export function rayIntersectTriangle(
  ray: RayInput,
  a: ReadonlyVec3,
  b: ReadonlyVec3,
  c: ReadonlyVec3,
  out: TriangleHit = newTriangleHit(),
): TriangleHit {
  return intersectSheared(shearRay(ray, sheared), a, b, c, out);
}
