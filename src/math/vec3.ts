import { EPSILON } from './constants.ts';
import { newVec3 } from './internal/create.ts';
import { divide } from './internal/divide.ts';
import { isInRange, length3 } from './internal/length.ts';
import { scalarEquals } from './scalar.ts';
import type { Filled, ReadonlyVec3, Vec3, WritableVec3 } from './types.ts';

/**
 * Writes the components to `out`.
 *
 * @cpuOnly It mutates its first argument.
 */
export function vec3Set<Out extends WritableVec3>(out: Out, x: number, y: number, z: number): Out {
  out[0] = x;
  out[1] = y;
  out[2] = z;
  return out;
}

/**
 * Copies `v` to `out`.
 *
 * @cpuOnly It mutates its first argument.
 */
export function vec3Copy<Out extends WritableVec3>(out: Out, v: ReadonlyVec3): Out {
  out[0] = v[0];
  out[1] = v[1];
  out[2] = v[2];
  return out;
}

/** The sum `a + b`. */
export function vec3Add<Out extends WritableVec3 = Vec3>(
  a: ReadonlyVec3,
  b: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  out[0] = a[0] + b[0];
  out[1] = a[1] + b[1];
  out[2] = a[2] + b[2];
  return out;
}

/** The difference `a − b`, which points from `b` to `a`. */
export function vec3Subtract<Out extends WritableVec3 = Vec3>(
  a: ReadonlyVec3,
  b: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  out[0] = a[0] - b[0];
  out[1] = a[1] - b[1];
  out[2] = a[2] - b[2];
  return out;
}

/** The product of each pair of components. See also {@link vec3Scale} and {@link vec3Dot}. */
export function vec3Multiply<Out extends WritableVec3 = Vec3>(
  a: ReadonlyVec3,
  b: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  out[0] = a[0] * b[0];
  out[1] = a[1] * b[1];
  out[2] = a[2] * b[2];
  return out;
}

/**
 * The quotient of each pair of components. Dividing by zero gives ±`F32_MAX`, and 0 / 0 is 0. WGSL's own `/` is
 * smaller, and serves where no divisor is zero and no quotient overflows.
 */
export function vec3Divide<Out extends WritableVec3 = Vec3>(
  a: ReadonlyVec3,
  b: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  out[0] = divide(a[0], b[0]);
  out[1] = divide(a[1], b[1]);
  out[2] = divide(a[2], b[2]);
  return out;
}

/** Multiplies a vector by a scalar: `v × factor`. For a factor on each axis, see {@link vec3Multiply}. */
export function vec3Scale<Out extends WritableVec3 = Vec3>(
  v: ReadonlyVec3,
  factor: number,
  out: Out = newVec3(),
): Filled<Out> {
  out[0] = v[0] * factor;
  out[1] = v[1] * factor;
  out[2] = v[2] * factor;
  return out;
}

/** `a + b × factor`, as for moving a position by a velocity over a time step. */
export function vec3AddScaled<Out extends WritableVec3 = Vec3>(
  a: ReadonlyVec3,
  b: ReadonlyVec3,
  factor: number,
  out: Out = newVec3(),
): Filled<Out> {
  out[0] = a[0] + b[0] * factor;
  out[1] = a[1] + b[1] * factor;
  out[2] = a[2] + b[2] * factor;
  return out;
}

/** The opposite vector, `−v`. */
export function vec3Negate<Out extends WritableVec3 = Vec3>(
  v: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  out[0] = -v[0];
  out[1] = -v[1];
  out[2] = -v[2];
  return out;
}

/** The smaller of each pair of components. */
export function vec3Min<Out extends WritableVec3 = Vec3>(
  a: ReadonlyVec3,
  b: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  out[0] = Math.min(a[0], b[0]);
  out[1] = Math.min(a[1], b[1]);
  out[2] = Math.min(a[2], b[2]);
  return out;
}

/** The larger of each pair of components. */
export function vec3Max<Out extends WritableVec3 = Vec3>(
  a: ReadonlyVec3,
  b: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  out[0] = Math.max(a[0], b[0]);
  out[1] = Math.max(a[1], b[1]);
  out[2] = Math.max(a[2], b[2]);
  return out;
}

/** Limits each component to its range. Where `low > high`, `high` wins. */
export function vec3Clamp<Out extends WritableVec3 = Vec3>(
  v: ReadonlyVec3,
  low: ReadonlyVec3,
  high: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  out[0] = Math.min(Math.max(v[0], low[0]), high[0]);
  out[1] = Math.min(Math.max(v[1], low[1]), high[1]);
  out[2] = Math.min(Math.max(v[2], low[2]), high[2]);
  return out;
}

/** The absolute value of each component. */
export function vec3Abs<Out extends WritableVec3 = Vec3>(v: ReadonlyVec3, out: Out = newVec3()): Filled<Out> {
  out[0] = Math.abs(v[0]);
  out[1] = Math.abs(v[1]);
  out[2] = Math.abs(v[2]);
  return out;
}

/** Rounds each component down. */
export function vec3Floor<Out extends WritableVec3 = Vec3>(
  v: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  out[0] = Math.floor(v[0]);
  out[1] = Math.floor(v[1]);
  out[2] = Math.floor(v[2]);
  return out;
}

/** Rounds each component up. */
export function vec3Ceil<Out extends WritableVec3 = Vec3>(
  v: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  out[0] = Math.ceil(v[0]);
  out[1] = Math.ceil(v[1]);
  out[2] = Math.ceil(v[2]);
  return out;
}

/** Rounds each component to the nearest integer. Halves go up, as in `Math.round` and unlike WGSL's `round`. */
export function vec3Round<Out extends WritableVec3 = Vec3>(
  v: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  out[0] = Math.round(v[0]);
  out[1] = Math.round(v[1]);
  out[2] = Math.round(v[2]);
  return out;
}

/** The dot product. For unit vectors, it is the cosine of the angle between them. */
export function vec3Dot(a: ReadonlyVec3, b: ReadonlyVec3): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/** The length, or magnitude, even where its square would overflow or underflow. */
export function vec3Length(v: ReadonlyVec3): number {
  return length3(v[0], v[1], v[2]);
}

/** The square of {@link vec3Length}, which is cheaper. */
export function vec3LengthSquared(v: ReadonlyVec3): number {
  return v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
}

/** The distance between two points, even where its square would overflow or underflow. */
export function vec3Distance(a: ReadonlyVec3, b: ReadonlyVec3): number {
  return length3(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

/** The square of {@link vec3Distance}, which is cheaper. */
export function vec3DistanceSquared(a: ReadonlyVec3, b: ReadonlyVec3): number {
  const x = a[0] - b[0];
  const y = a[1] - b[1];
  const z = a[2] - b[2];
  return x * x + y * y + z * z;
}

/**
 * The unit vector along `v`, however long or short `v` is. Zero stays zero. For another length, see
 * {@link vec3WithLength}.
 */
export function vec3Normalize<Out extends WritableVec3 = Vec3>(
  v: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  const { 0: x, 1: y, 2: z } = v;
  const squared = x * x + y * y + z * z;
  const length = isInRange(squared) ? Math.sqrt(squared) : +(length3(x, y, z) || 1);
  out[0] = x / length;
  out[1] = y / length;
  out[2] = z / length;
  return out;
}

/** The vector along `v` that is `newLength` long. Zero stays zero. */
export function vec3WithLength<Out extends WritableVec3 = Vec3>(
  v: ReadonlyVec3,
  newLength: number,
  out: Out = newVec3(),
): Filled<Out> {
  const { 0: x, 1: y, 2: z } = v;
  const length = length3(x, y, z) || 1;
  out[0] = (x / length) * newLength;
  out[1] = (y / length) * newLength;
  out[2] = (z / length) * newLength;
  return out;
}

/** Shortens `v` to `maxLength` if it is longer, as for a speed limit. A negative `maxLength` counts as 0. */
export function vec3ClampLength<Out extends WritableVec3 = Vec3>(
  v: ReadonlyVec3,
  maxLength: number,
  out: Out = newVec3(),
): Filled<Out> {
  const { 0: x, 1: y, 2: z } = v;
  const length = length3(x, y, z);
  const limit = Math.max(maxLength, 0);
  const factor = length > limit ? limit / length : 1;
  out[0] = x * factor;
  out[1] = y * factor;
  out[2] = z * factor;
  return out;
}

/**
 * Linear interpolation, or mix: the point a fraction `t` of the way from `a` to `b`. It is exact at both ends, and
 * `t` is not clamped.
 */
export function vec3Lerp<Out extends WritableVec3 = Vec3>(
  a: ReadonlyVec3,
  b: ReadonlyVec3,
  t: number,
  out: Out = newVec3(),
): Filled<Out> {
  const nearer = t < 0.5 ? a : b;
  const step = t - (t < 0.5 ? 0 : 1);
  out[0] = nearer[0] + (b[0] - a[0]) * step;
  out[1] = nearer[1] + (b[1] - a[1]) * step;
  out[2] = nearer[2] + (b[2] - a[2]) * step;
  return out;
}

/** Whether two vectors are approximately equal: each pair of components passes {@link scalarEquals}. */
export function vec3Equals(a: ReadonlyVec3, b: ReadonlyVec3, tolerance: number = EPSILON): boolean {
  return (
    scalarEquals(a[0], b[0], tolerance) &&
    scalarEquals(a[1], b[1], tolerance) &&
    scalarEquals(a[2], b[2], tolerance)
  );
}
