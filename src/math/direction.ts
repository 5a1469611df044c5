// What vectors do as directions in space: angles, turns, projections and bounces.

import { newVec3 } from './internal/create.ts';
import { length2, length3 } from './internal/length.ts';
import { turnBetween, writePerpendicular } from './internal/turn.ts';
import { scalarAtan2 } from './trig.ts';
import type { Filled, ReadonlyVec3, Vec3, WritableVec3 } from './types.ts';
import { vec3Normalize } from './vec3.ts';

/** The right-handed cross product: +X × +Y is +Z. It is not normalised, and parallel vectors give zero. */
export function vec3Cross<Out extends WritableVec3 = Vec3>(
  a: ReadonlyVec3,
  b: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  const { 0: ax, 1: ay, 2: az } = a;
  const { 0: bx, 1: by, 2: bz } = b;
  out[0] = ay * bz - az * by;
  out[1] = az * bx - ax * bz;
  out[2] = ax * by - ay * bx;
  return out;
}

/**
 * The unit vector perpendicular, or orthogonal, to `v` that is closest to +Y. It varies smoothly, except on the Y
 * axis: there, and for zero, it is +X.
 */
export function vec3Perpendicular<Out extends WritableVec3 = Vec3>(
  v: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  writePerpendicular(v, out);
  return out;
}

/**
 * The angle between two vectors of any length, in [0, π]. It stays accurate next to 0 and π. A zero
 * vector gives 0. See also {@link vec3SignedAngle}.
 */
export function vec3Angle(a: ReadonlyVec3, b: ReadonlyVec3): number {
  const turn = turnBetween(a, b);
  return scalarAtan2(turn[3], turn[4]);
}

/**
 * The right-handed turn about `axis` that takes `a` closest to `b`, in (−π, π]: the angle between them as
 * seen down the axis. No vector need be unit. If one is zero, or `a` or `b` is along the axis, it is 0.
 */
export function vec3SignedAngle(a: ReadonlyVec3, b: ReadonlyVec3, axis: ReadonlyVec3): number {
  const { 0: ax, 1: ay, 2: az, 3: aSine } = turnBetween(axis, a);
  const { 0: bx, 1: by, 2: bz, 3: bSine } = turnBetween(axis, b);
  if (aSine === 0 || bSine === 0) return 0;
  const sine = axis[0] * (ay * bz - az * by) + axis[1] * (az * bx - ax * bz) + axis[2] * (ax * by - ay * bx);
  return scalarAtan2(sine / length3(axis[0], axis[1], axis[2]), ax * bx + ay * by + az * bz);
}

/**
 * Spherical interpolation of vectors: it turns from `a` to `b` at a constant rate, while the length changes
 * linearly. `t` is not clamped. Opposite vectors turn about {@link vec3Perpendicular} of `a`. If either is zero, it
 * is {@link vec3Lerp}.
 */
export function vec3Slerp<Out extends WritableVec3 = Vec3>(
  a: ReadonlyVec3,
  b: ReadonlyVec3,
  t: number,
  out: Out = newVec3(),
): Filled<Out> {
  const aLength = length3(a[0], a[1], a[2]);
  const bLength = length3(b[0], b[1], b[2]);
  const turn = turnBetween(a, b);
  const angle = t * scalarAtan2(turn[3], turn[4]);
  const length = (1 - t) * aLength + t * bLength;
  const start = aLength === 0 ? b : a;
  const startLength = aLength || bLength || 1;
  const x = start[0] / startLength;
  const y = start[1] / startLength;
  const z = start[2] / startLength;
  const along = Math.cos(angle) * length;
  const across = Math.sin(angle) * length;
  out[0] = along * x + across * (turn[1] * z - turn[2] * y);
  out[1] = along * y + across * (turn[2] * x - turn[0] * z);
  out[2] = along * z + across * (turn[0] * y - turn[1] * x);
  return out;
}

/**
 * The projection of `v` on `onto`, which need not be unit. A zero `onto` gives zero. The rest of `v` is
 * {@link vec3ProjectOnPlane}. To project a point with a camera, see {@link mat4TransformPoint}.
 */
export function vec3Project<Out extends WritableVec3 = Vec3>(
  v: ReadonlyVec3,
  onto: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  const length = length3(onto[0], onto[1], onto[2]) || 1;
  const x = onto[0] / length;
  const y = onto[1] / length;
  const z = onto[2] / length;
  const along = v[0] * x + v[1] * y + v[2] * z;
  out[0] = along * x;
  out[1] = along * y;
  out[2] = along * z;
  return out;
}

const projection = /* @__PURE__ */ newVec3<Vec3>();

/**
 * The part of `v` perpendicular to `normal`, as for sliding along a wall. The normal need not be unit, and a zero
 * one gives `v`. The rest of `v` is {@link vec3Project}. For a point and a plane with an offset, see
 * {@link planeProjectPoint}.
 */
export function vec3ProjectOnPlane<Out extends WritableVec3 = Vec3>(
  v: ReadonlyVec3,
  normal: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  vec3Project(v, normal, projection);
  out[0] = v[0] - projection[0];
  out[1] = v[1] - projection[1];
  out[2] = v[2] - projection[2];
  return out;
}

/**
 * The reflection of `v` as it bounces off a surface. The normal need not be unit, and may face either way. A zero
 * normal gives `v`. For a point's mirror image, see {@link planeReflectPoint}.
 */
export function vec3Reflect<Out extends WritableVec3 = Vec3>(
  v: ReadonlyVec3,
  normal: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  vec3Project(v, normal, projection);
  out[0] = v[0] - 2 * projection[0];
  out[1] = v[1] - 2 * projection[1];
  out[2] = v[2] - 2 * projection[2];
  return out;
}

const unit = /* @__PURE__ */ newVec3<Vec3>();

/**
 * Bends `v` through a surface by Snell's law, and keeps its length. `eta` is the refractive index that it
 * leaves over the one that it enters. As in WGSL's `refract`, the normal faces against `v`, and total
 * internal reflection gives zero; but neither vector need be unit. A zero normal gives `v`.
 */
export function vec3Refract<Out extends WritableVec3 = Vec3>(
  v: ReadonlyVec3,
  normal: ReadonlyVec3,
  eta: number,
  out: Out = newVec3(),
): Filled<Out> {
  const { 0: nx, 1: ny, 2: nz } = vec3Normalize(normal, unit);
  const { 0: dx, 1: dy, 2: dz } = vec3Normalize(v, unit);
  const length = dx * v[0] + dy * v[1] + dz * v[2];
  const ratio = nx === 0 && ny === 0 && nz === 0 ? 1 : eta;
  const along = dx * nx + dy * ny + dz * nz;
  const x = ratio * (dx - along * nx);
  const y = ratio * (dy - along * ny);
  const z = ratio * (dz - along * nz);
  const sineSquared = ratio === 1 ? Math.min(x * x + y * y + z * z, 1) : x * x + y * y + z * z;
  if (sineSquared > 1) {
    out[0] = out[1] = out[2] = 0;
    return out;
  }
  const inward = Math.sqrt(1 - sineSquared);
  out[0] = (x - inward * nx) * length;
  out[1] = (y - inward * ny) * length;
  out[2] = (z - inward * nz) * length;
  return out;
}

/**
 * The Cartesian point at the spherical coordinates `[radius, polar, azimuth]`, as for an orbit camera. The polar
 * angle is measured from +Y, and the azimuth turns about +Y from +Z toward +X, as in three.js.
 */
export function vec3FromSpherical<Out extends WritableVec3 = Vec3>(
  spherical: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  const { 0: radius, 1: polar, 2: azimuth } = spherical;
  const level = radius * Math.sin(polar);
  out[0] = level * Math.sin(azimuth);
  out[1] = radius * Math.cos(polar);
  out[2] = level * Math.cos(azimuth);
  return out;
}

/**
 * The spherical coordinates `[radius, polar, azimuth]` of a point. It is the inverse of {@link vec3FromSpherical},
 * with the polar angle in [0, π] and the azimuth in (−π, π]. On the Y axis the azimuth is 0, and zero gives zeros.
 */
export function vec3ToSpherical<Out extends WritableVec3 = Vec3>(
  v: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  const { 0: x, 1: y, 2: z } = v;
  out[0] = length3(x, y, z);
  out[1] = scalarAtan2(length2(x, z), y);
  out[2] = scalarAtan2(x, z);
  return out;
}
