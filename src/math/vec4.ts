import { EPSILON } from './constants.ts';
import { newVec4 } from './internal/create.ts';
import { divide } from './internal/divide.ts';
import { isInRange, length4 } from './internal/length.ts';
import { scalarEquals } from './scalar.ts';
import type { Filled, ReadonlyVec4, Vec4, WritableVec4 } from './types.ts';

/**
 * Writes the components to `out`.
 *
 * @cpuOnly It mutates its first argument.
 */
export function vec4Set<Out extends WritableVec4>(out: Out, x: number, y: number, z: number, w: number): Out {
  out[0] = x;
  out[1] = y;
  out[2] = z;
  out[3] = w;
  return out;
}

/**
 * Copies `v` to `out`.
 *
 * @cpuOnly It mutates its first argument.
 */
export function vec4Copy<Out extends WritableVec4>(out: Out, v: ReadonlyVec4): Out {
  out[0] = v[0];
  out[1] = v[1];
  out[2] = v[2];
  out[3] = v[3];
  return out;
}

/** The sum `a + b`. */
export function vec4Add<Out extends WritableVec4 = Vec4>(
  a: ReadonlyVec4,
  b: ReadonlyVec4,
  out: Out = newVec4(),
): Filled<Out> {
  out[0] = a[0] + b[0];
  out[1] = a[1] + b[1];
  out[2] = a[2] + b[2];
  out[3] = a[3] + b[3];
  return out;
}

/** The difference `a − b`, which points from `b` to `a`. */
export function vec4Subtract<Out extends WritableVec4 = Vec4>(
  a: ReadonlyVec4,
  b: ReadonlyVec4,
  out: Out = newVec4(),
): Filled<Out> {
  out[0] = a[0] - b[0];
  out[1] = a[1] - b[1];
  out[2] = a[2] - b[2];
  out[3] = a[3] - b[3];
  return out;
}

/** The product of each pair of components. See also {@link vec4Scale} and {@link vec4Dot}. */
export function vec4Multiply<Out extends WritableVec4 = Vec4>(
  a: ReadonlyVec4,
  b: ReadonlyVec4,
  out: Out = newVec4(),
): Filled<Out> {
  out[0] = a[0] * b[0];
  out[1] = a[1] * b[1];
  out[2] = a[2] * b[2];
  out[3] = a[3] * b[3];
  return out;
}

/** The quotient of each pair of components. Dividing by zero gives ±`F32_MAX`, and 0 / 0 is 0. */
export function vec4Divide<Out extends WritableVec4 = Vec4>(
  a: ReadonlyVec4,
  b: ReadonlyVec4,
  out: Out = newVec4(),
): Filled<Out> {
  out[0] = divide(a[0], b[0]);
  out[1] = divide(a[1], b[1]);
  out[2] = divide(a[2], b[2]);
  out[3] = divide(a[3], b[3]);
  return out;
}

/** Multiplies a vector by a scalar: `v × factor`. For a factor on each axis, see {@link vec4Multiply}. */
export function vec4Scale<Out extends WritableVec4 = Vec4>(
  v: ReadonlyVec4,
  factor: number,
  out: Out = newVec4(),
): Filled<Out> {
  out[0] = v[0] * factor;
  out[1] = v[1] * factor;
  out[2] = v[2] * factor;
  out[3] = v[3] * factor;
  return out;
}

/** `a + b × factor`, as for moving a position by a velocity over a time step. */
export function vec4AddScaled<Out extends WritableVec4 = Vec4>(
  a: ReadonlyVec4,
  b: ReadonlyVec4,
  factor: number,
  out: Out = newVec4(),
): Filled<Out> {
  out[0] = a[0] + b[0] * factor;
  out[1] = a[1] + b[1] * factor;
  out[2] = a[2] + b[2] * factor;
  out[3] = a[3] + b[3] * factor;
  return out;
}

/** The opposite vector, `−v`. */
export function vec4Negate<Out extends WritableVec4 = Vec4>(
  v: ReadonlyVec4,
  out: Out = newVec4(),
): Filled<Out> {
  out[0] = -v[0];
  out[1] = -v[1];
  out[2] = -v[2];
  out[3] = -v[3];
  return out;
}

/** The smaller of each pair of components. */
export function vec4Min<Out extends WritableVec4 = Vec4>(
  a: ReadonlyVec4,
  b: ReadonlyVec4,
  out: Out = newVec4(),
): Filled<Out> {
  out[0] = Math.min(a[0], b[0]);
  out[1] = Math.min(a[1], b[1]);
  out[2] = Math.min(a[2], b[2]);
  out[3] = Math.min(a[3], b[3]);
  return out;
}

/** The larger of each pair of components. */
export function vec4Max<Out extends WritableVec4 = Vec4>(
  a: ReadonlyVec4,
  b: ReadonlyVec4,
  out: Out = newVec4(),
): Filled<Out> {
  out[0] = Math.max(a[0], b[0]);
  out[1] = Math.max(a[1], b[1]);
  out[2] = Math.max(a[2], b[2]);
  out[3] = Math.max(a[3], b[3]);
  return out;
}

/** Limits each component to its range. Where `low > high`, `high` wins. */
export function vec4Clamp<Out extends WritableVec4 = Vec4>(
  v: ReadonlyVec4,
  low: ReadonlyVec4,
  high: ReadonlyVec4,
  out: Out = newVec4(),
): Filled<Out> {
  out[0] = Math.min(Math.max(v[0], low[0]), high[0]);
  out[1] = Math.min(Math.max(v[1], low[1]), high[1]);
  out[2] = Math.min(Math.max(v[2], low[2]), high[2]);
  out[3] = Math.min(Math.max(v[3], low[3]), high[3]);
  return out;
}

/** The absolute value of each component. */
export function vec4Abs<Out extends WritableVec4 = Vec4>(v: ReadonlyVec4, out: Out = newVec4()): Filled<Out> {
  out[0] = Math.abs(v[0]);
  out[1] = Math.abs(v[1]);
  out[2] = Math.abs(v[2]);
  out[3] = Math.abs(v[3]);
  return out;
}

/** Rounds each component down. */
export function vec4Floor<Out extends WritableVec4 = Vec4>(
  v: ReadonlyVec4,
  out: Out = newVec4(),
): Filled<Out> {
  out[0] = Math.floor(v[0]);
  out[1] = Math.floor(v[1]);
  out[2] = Math.floor(v[2]);
  out[3] = Math.floor(v[3]);
  return out;
}

/** Rounds each component up. */
export function vec4Ceil<Out extends WritableVec4 = Vec4>(
  v: ReadonlyVec4,
  out: Out = newVec4(),
): Filled<Out> {
  out[0] = Math.ceil(v[0]);
  out[1] = Math.ceil(v[1]);
  out[2] = Math.ceil(v[2]);
  out[3] = Math.ceil(v[3]);
  return out;
}

/** Rounds each component to the nearest integer. Halves go up, as in `Math.round` and unlike WGSL's `round`. */
export function vec4Round<Out extends WritableVec4 = Vec4>(
  v: ReadonlyVec4,
  out: Out = newVec4(),
): Filled<Out> {
  out[0] = Math.round(v[0]);
  out[1] = Math.round(v[1]);
  out[2] = Math.round(v[2]);
  out[3] = Math.round(v[3]);
  return out;
}

/** The dot product. For unit vectors, it is the cosine of the angle between them. */
export function vec4Dot(a: ReadonlyVec4, b: ReadonlyVec4): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

/** The length, or magnitude, even where its square would overflow or underflow. */
export function vec4Length(v: ReadonlyVec4): number {
  return length4(v[0], v[1], v[2], v[3]);
}

/** The square of {@link vec4Length}, which is cheaper. */
export function vec4LengthSquared(v: ReadonlyVec4): number {
  return v[0] * v[0] + v[1] * v[1] + v[2] * v[2] + v[3] * v[3];
}

/** The distance between two points, even where its square would overflow or underflow. */
export function vec4Distance(a: ReadonlyVec4, b: ReadonlyVec4): number {
  return length4(a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]);
}

/** The square of {@link vec4Distance}, which is cheaper. */
export function vec4DistanceSquared(a: ReadonlyVec4, b: ReadonlyVec4): number {
  const x = a[0] - b[0];
  const y = a[1] - b[1];
  const z = a[2] - b[2];
  const w = a[3] - b[3];
  return x * x + y * y + z * z + w * w;
}

/**
 * The unit vector along `v`, however long or short `v` is. Zero stays zero. For another length, see
 * {@link vec4WithLength}.
 */
export function vec4Normalize<Out extends WritableVec4 = Vec4>(
  v: ReadonlyVec4,
  out: Out = newVec4(),
): Filled<Out> {
  const { 0: x, 1: y, 2: z, 3: w } = v;
  const squared = x * x + y * y + z * z + w * w;
  const length = isInRange(squared) ? Math.sqrt(squared) : +(length4(x, y, z, w) || 1);
  out[0] = x / length;
  out[1] = y / length;
  out[2] = z / length;
  out[3] = w / length;
  return out;
}

/** The vector along `v` that is `newLength` long. Zero stays zero. */
export function vec4WithLength<Out extends WritableVec4 = Vec4>(
  v: ReadonlyVec4,
  newLength: number,
  out: Out = newVec4(),
): Filled<Out> {
  const { 0: x, 1: y, 2: z, 3: w } = v;
  const length = length4(x, y, z, w) || 1;
  out[0] = (x / length) * newLength;
  out[1] = (y / length) * newLength;
  out[2] = (z / length) * newLength;
  out[3] = (w / length) * newLength;
  return out;
}

/** Shortens `v` to `maxLength` if it is longer, as for a speed limit. A negative `maxLength` counts as 0. */
export function vec4ClampLength<Out extends WritableVec4 = Vec4>(
  v: ReadonlyVec4,
  maxLength: number,
  out: Out = newVec4(),
): Filled<Out> {
  const { 0: x, 1: y, 2: z, 3: w } = v;
  const length = length4(x, y, z, w);
  const limit = Math.max(maxLength, 0);
  const factor = length > limit ? limit / length : 1;
  out[0] = x * factor;
  out[1] = y * factor;
  out[2] = z * factor;
  out[3] = w * factor;
  return out;
}

/**
 * Linear interpolation, or mix: the point a fraction `t` of the way from `a` to `b`. It is exact at both ends, and
 * `t` is not clamped.
 */
export function vec4Lerp<Out extends WritableVec4 = Vec4>(
  a: ReadonlyVec4,
  b: ReadonlyVec4,
  t: number,
  out: Out = newVec4(),
): Filled<Out> {
  const nearer = t < 0.5 ? a : b;
  const step = t - (t < 0.5 ? 0 : 1);
  out[0] = nearer[0] + (b[0] - a[0]) * step;
  out[1] = nearer[1] + (b[1] - a[1]) * step;
  out[2] = nearer[2] + (b[2] - a[2]) * step;
  out[3] = nearer[3] + (b[3] - a[3]) * step;
  return out;
}

/** Whether two vectors are approximately equal: each pair of components passes {@link scalarEquals}. */
export function vec4Equals(a: ReadonlyVec4, b: ReadonlyVec4, tolerance: number = EPSILON): boolean {
  return (
    scalarEquals(a[0], b[0], tolerance) &&
    scalarEquals(a[1], b[1], tolerance) &&
    scalarEquals(a[2], b[2], tolerance) &&
    scalarEquals(a[3], b[3], tolerance)
  );
}
