// The tolerances of the ray casts. Each measures how near a ray is to missing, and how far rounding moves its hit.

import * as math from '../../../src/math/f64.ts';
import * as tolerances from '../../tolerances/index.ts';
import { measured } from './measured.ts';
import * as scales from '../../tolerances/scales.ts';
import type { Corners } from './shapes.ts';

const { vec3Cross: cross, vec3Dot: dot, vec3Length: length, vec3Subtract: subtract } = math;

export const planeHit = tolerances.fields({
  hit: tolerances.decision({
    k: 4,
    scale: scales.terms,
    margin: (ray: math.ReadonlyRay, plane: math.ReadonlyPlane) =>
      Math.min(
        ...[ray.tMin, ray.tMax].map((t) => Math.abs(math.planeSignedDistance(plane, math.rayAt(ray, t)))),
      ),
    reason: 'An end of the ray is within rounding of the plane.',
  }),
  t: tolerances.floats({ k: 4, scale: scales.terms, reason: 'The quotient of two dot products.' }),
});

/** The length of the ray's span in all three slabs, which is negative for a miss. */
function slabMargin(
  { origin, direction, tMin, tMax }: math.ReadonlyRay,
  { min, max }: math.ReadonlyAabb,
): number {
  const crossings = [0, 1, 2].map((i) => [
    (min[i] - origin[i]) / direction[i],
    (max[i] - origin[i]) / direction[i],
  ]);
  return (
    Math.min(tMax, ...crossings.map((pair) => Math.max(...pair))) -
    Math.max(tMin, ...crossings.map((pair) => Math.min(...pair)))
  );
}

const slabDistance = tolerances.floats({
  k: 4,
  scale: scales.result,
  reason: 'Each distance is one subtraction and one division.',
});

export const aabbSpan = tolerances.fields({
  hit: tolerances.decision({
    k: 4,
    scale: scales.terms,
    margin: slabMargin,
    reason: 'Two rounded distances are compared.',
  }),
  t: slabDistance,
  tExit: slabDistance,
});

/** The ray in the box's frame, and how far rounding there moves a crossing of each pair of faces. */
function measureObb(
  ray: math.ReadonlyRay,
  obb: math.ReadonlyObb,
): { margin: number; t: number; tExit: number } {
  const back = math.quatConjugate(obb.rotation);
  const origin = math.quatRotateVec3(back, subtract(ray.origin, obb.center));
  const direction = math.quatRotateVec3(back, ray.direction);
  const reach = length(origin) + length(obb.halfExtents);
  const crossings = (side: number): number[] =>
    direction.map((step, i) => (side * Math.sign(step) * obb.halfExtents[i] - origin[i]) / step);
  const drift = (t: number, i: number): number =>
    (reach + Math.abs(t) * length(direction)) / Math.abs(direction[i]);
  // A crossing matters if rounding could make it the last entry or the first exit.
  const driftAt = (side: number, limit: number): number => {
    const ts = crossings(side);
    const chosen = side * Math.min(side * limit, ...ts.map((t) => side * t).filter(Number.isFinite));
    return Math.max(
      0,
      ...ts.map((t, i) => (Math.abs(t - chosen) < 2 ** -18 * drift(t, i) ? drift(t, i) : 0)),
    );
  };
  const grown = (by: number): boolean =>
    math.rayIntersectObb(ray, { ...obb, halfExtents: math.vec3Add(obb.halfExtents, [by, by, by]) }).hit;
  // The least power of two by which the box must grow or shrink to change the answer.
  let margin = reach * 2 ** -24;
  while (margin < reach * 2 ** -16 && grown(margin) === grown(-margin)) margin *= 2;
  return { margin, t: driftAt(-1, ray.tMin), tExit: driftAt(1, ray.tMax) };
}

function obbDistance(field: 't' | 'tExit'): ReturnType<typeof tolerances.floats> {
  return tolerances.floats({
    k: 12,
    scale: measured(
      'the reach over the speed across the face',
      (ray: math.ReadonlyRay, obb: math.ReadonlyObb) => measureObb(ray, obb)[field],
    ),
    reason: 'The origin and the direction are rotated before the slab test.',
  });
}

export const obbSpan = tolerances.fields({
  hit: tolerances.decision({
    k: 32,
    scale: measured(
      'the reach',
      (ray: math.ReadonlyRay, obb: math.ReadonlyObb) =>
        math.vec3Distance(ray.origin, obb.center) + length(obb.halfExtents),
    ),
    margin: (ray: math.ReadonlyRay, obb: math.ReadonlyObb) => measureObb(ray, obb).margin,
    reason: 'Two rotations move the ray, and the margin is known to a factor of two.',
  }),
  t: obbDistance('t'),
  tExit: obbDistance('tExit'),
});

/** How deep the ray gets into the sphere, the lengths involved, and how far rounding them moves `t`. */
function measureSphere(
  ray: math.ReadonlyRay,
  [x, y, z, radius]: math.ReadonlySphere,
): { depth: number; reach: number; drift: number } {
  const offset = subtract([x, y, z], ray.origin);
  const speed = length(ray.direction);
  const t = Math.min(Math.max(dot(offset, ray.direction) / speed ** 2, ray.tMin), ray.tMax);
  const halfChord = Math.sqrt(radius ** 2 - (length(cross(offset, ray.direction)) / speed) ** 2);
  const reach = length(offset) + radius;
  return {
    depth: radius - length(math.vec3AddScaled(offset, ray.direction, -t)),
    reach,
    drift: (reach * (1 + (radius / halfChord || 0))) / speed,
  };
}

const sphereDistance = tolerances.floats({
  k: 8,
  scale: measured(
    'the reach, times the radius over the half chord',
    (ray: math.ReadonlyRay, sphere: math.ReadonlySphere) => measureSphere(ray, sphere).drift,
  ),
  reason: 'The half chord is the root of a difference, which cancels as the ray grazes.',
});

export const sphereSpan = tolerances.fields({
  hit: tolerances.decision({
    k: 8,
    scale: measured(
      'the reach',
      (ray: math.ReadonlyRay, sphere: math.ReadonlySphere) => measureSphere(ray, sphere).reach,
    ),
    margin: (ray: math.ReadonlyRay, sphere: math.ReadonlySphere) => measureSphere(ray, sphere).depth,
    reason: 'A cross product and a dot product place the center relative to the ray.',
  }),
  t: sphereDistance,
  tExit: sphereDistance,
});

/** As {@link measureSphere}, for the sphere along the capsule that the ray comes nearest to, enters or leaves. */
function measureCapsule(
  ray: math.ReadonlyRay,
  capsule: math.ReadonlyCapsule,
): { depth: number; reach: number; drift: number } {
  const { a, b, radius } = capsule;
  const reach = math.vec3Distance(ray.origin, a) + math.vec3Distance(a, b) + Math.abs(radius);
  const speed = length(ray.direction);
  const at = (t: number): math.Vec3 => math.rayAt(ray, Math.min(Math.max(t, ray.tMin), ray.tMax));
  const far = (2 * reach) / (speed || 1);
  const { t, tExit } = math.rayIntersectCapsule(ray, capsule);
  const drifts = [t, tExit]
    .filter((end) => end !== ray.tMin && end !== ray.tMax && end < math.F32_MAX)
    .map((end) => subtract(at(end), math.segmentClosestPoint(a, b, at(end))))
    .map((outward) => (reach * radius) / Math.abs(dot(outward, ray.direction)));
  return {
    depth: radius - Math.sqrt(math.segmentClosestPoints(at(-far), at(far), a, b).distanceSquared),
    reach,
    drift: Math.max(reach / speed, ...drifts),
  };
}

const capsuleDistance = tolerances.floats({
  k: 12,
  scale: measured(
    'the reach over the speed across the surface',
    (ray: math.ReadonlyRay, capsule: math.ReadonlyCapsule) => measureCapsule(ray, capsule).drift,
  ),
  reason: 'The ray is turned to look along the axis, and then meets a sphere.',
});

export const capsuleSpan = tolerances.fields({
  hit: tolerances.decision({
    k: 12,
    scale: measured(
      'the reach',
      (ray: math.ReadonlyRay, capsule: math.ReadonlyCapsule) => measureCapsule(ray, capsule).reach,
    ),
    margin: (ray: math.ReadonlyRay, capsule: math.ReadonlyCapsule) => measureCapsule(ray, capsule).depth,
    reason: 'Two cross products place the axis relative to the ray.',
  }),
  t: capsuleDistance,
  tExit: capsuleDistance,
});

/** The triangle as the ray sees it: how far inside the ray passes, and how far rounding moves the results. */
function measureTriangle(
  ray: math.ReadonlyRay,
  ...corners: Corners
): { inset: number; reach: number; uv: number; t: number } {
  const speed = length(ray.direction);
  const forward = math.vec3Normalize(ray.direction);
  const offsets = corners.map((corner) => subtract(corner, ray.origin));
  const edges = [0, 1, 2].map((i) => subtract(corners[(i + 2) % 3], corners[(i + 1) % 3]));
  const weights = edges.map((edge, i) => dot(cross(offsets[(i + 1) % 3], edge), forward));
  const area = weights[0] + weights[1] + weights[2];
  const widths = edges.map((edge) => length(cross(edge, forward)));
  const reach = Math.max(...offsets.map((offset) => length(offset)));
  const uv = (reach * Math.max(...widths)) / Math.abs(area);
  const drift = (reach + uv * Math.max(...edges.map((edge) => length(edge)))) / speed;
  const t = weights.reduce((sum, weight, i) => sum + weight * dot(offsets[i], forward), 0) / area / speed;
  const inset = Math.min(
    ...weights.map((weight, i) => (Math.sign(area) * weight) / widths[i]),
    (Math.min(t - ray.tMin, ray.tMax - t) * reach) / drift,
  );
  return { inset, reach, uv, t: drift };
}

function triangleScale(name: string, field: 'reach' | 'uv' | 't'): scales.Scale {
  return measured(
    name,
    (ray: math.ReadonlyRay, ...corners: Corners) => measureTriangle(ray, ...corners)[field],
  );
}

const SHEAR =
  'Each vertex is moved and sheared, with an error in proportion to its distance from the origin of the ray.';
const barycentric = tolerances.floats({
  k: 12,
  scale: triangleScale('the reach over the width that the ray sees', 'uv'),
  reason: SHEAR,
});

export const triangleHit = tolerances.fields({
  hit: tolerances.decision({
    k: 12,
    scale: triangleScale('the reach', 'reach'),
    margin: (ray: math.ReadonlyRay, ...corners: Corners) => measureTriangle(ray, ...corners).inset,
    reason: SHEAR,
  }),
  t: tolerances.floats({
    k: 12,
    scale: triangleScale('the reach, times the length over the width that the ray sees', 't'),
    reason: SHEAR,
  }),
  u: barycentric,
  v: barycentric,
});
