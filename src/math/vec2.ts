import { EPSILON } from './constants.ts';
import { newVec2 } from './internal/create.ts';
import { divide } from './internal/divide.ts';
import { length2 } from './internal/length.ts';
import { scalarEquals } from './scalar.ts';
import type { Filled, ReadonlyVec2, Vec2, WritableVec2 } from './types.ts';

/**
 * Writes the components to `out`.
 *
 * @cpuOnly It mutates its first argument.
 */
export function vec2Set<Out extends WritableVec2>(out: Out, x: number, y: number): Out {
  out[0] = x;
  out[1] = y;
  return out;
}

/**
 * Copies `v` to `out`.
 *
 * @cpuOnly It mutates its first argument.
 */
export function vec2Copy<Out extends WritableVec2>(out: Out, v: ReadonlyVec2): Out {
  out[0] = v[0];
  out[1] = v[1];
  return out;
}

/** The sum `a + b`. */
export function vec2Add<Out extends WritableVec2 = Vec2>(
  a: ReadonlyVec2,
  b: ReadonlyVec2,
  out: Out = newVec2(),
): Filled<Out> {
  out[0] = a[0] + b[0];
  out[1] = a[1] + b[1];
  return out;
}

/** The difference `a − b`, which points from `b` to `a`. */
export function vec2Subtract<Out extends WritableVec2 = Vec2>(
  a: ReadonlyVec2,
  b: ReadonlyVec2,
  out: Out = newVec2(),
): Filled<Out> {
  out[0] = a[0] - b[0];
  out[1] = a[1] - b[1];
  return out;
}

/** The product of each pair of components. See also {@link vec2Scale} and {@link vec2Dot}. */
export function vec2Multiply<Out extends WritableVec2 = Vec2>(
  a: ReadonlyVec2,
  b: ReadonlyVec2,
  out: Out = newVec2(),
): Filled<Out> {
  out[0] = a[0] * b[0];
  out[1] = a[1] * b[1];
  return out;
}

/** The quotient of each pair of components. Dividing by zero gives ±`F32_MAX`, and 0 / 0 is 0. */
export function vec2Divide<Out extends WritableVec2 = Vec2>(
  a: ReadonlyVec2,
  b: ReadonlyVec2,
  out: Out = newVec2(),
): Filled<Out> {
  out[0] = divide(a[0], b[0]);
  out[1] = divide(a[1], b[1]);
  return out;
}

/** Multiplies a vector by a scalar: `v × factor`. For a factor on each axis, see {@link vec2Multiply}. */
export function vec2Scale<Out extends WritableVec2 = Vec2>(
  v: ReadonlyVec2,
  factor: number,
  out: Out = newVec2(),
): Filled<Out> {
  out[0] = v[0] * factor;
  out[1] = v[1] * factor;
  return out;
}

/** `a + b × factor`, as for moving a position by a velocity over a time step. */
export function vec2AddScaled<Out extends WritableVec2 = Vec2>(
  a: ReadonlyVec2,
  b: ReadonlyVec2,
  factor: number,
  out: Out = newVec2(),
): Filled<Out> {
  out[0] = a[0] + b[0] * factor;
  out[1] = a[1] + b[1] * factor;
  return out;
}

/** The opposite vector, `−v`. */
export function vec2Negate<Out extends WritableVec2 = Vec2>(
  v: ReadonlyVec2,
  out: Out = newVec2(),
): Filled<Out> {
  out[0] = -v[0];
  out[1] = -v[1];
  return out;
}

/** The smaller of each pair of components. */
export function vec2Min<Out extends WritableVec2 = Vec2>(
  a: ReadonlyVec2,
  b: ReadonlyVec2,
  out: Out = newVec2(),
): Filled<Out> {
  out[0] = Math.min(a[0], b[0]);
  out[1] = Math.min(a[1], b[1]);
  return out;
}

/** The larger of each pair of components. */
export function vec2Max<Out extends WritableVec2 = Vec2>(
  a: ReadonlyVec2,
  b: ReadonlyVec2,
  out: Out = newVec2(),
): Filled<Out> {
  out[0] = Math.max(a[0], b[0]);
  out[1] = Math.max(a[1], b[1]);
  return out;
}

/** Limits each component to its range. Where `low > high`, `high` wins. */
export function vec2Clamp<Out extends WritableVec2 = Vec2>(
  v: ReadonlyVec2,
  low: ReadonlyVec2,
  high: ReadonlyVec2,
  out: Out = newVec2(),
): Filled<Out> {
  out[0] = Math.min(Math.max(v[0], low[0]), high[0]);
  out[1] = Math.min(Math.max(v[1], low[1]), high[1]);
  return out;
}

/** The absolute value of each component. */
export function vec2Abs<Out extends WritableVec2 = Vec2>(v: ReadonlyVec2, out: Out = newVec2()): Filled<Out> {
  out[0] = Math.abs(v[0]);
  out[1] = Math.abs(v[1]);
  return out;
}

/** Rounds each component down. */
export function vec2Floor<Out extends WritableVec2 = Vec2>(
  v: ReadonlyVec2,
  out: Out = newVec2(),
): Filled<Out> {
  out[0] = Math.floor(v[0]);
  out[1] = Math.floor(v[1]);
  return out;
}

/** Rounds each component up. */
export function vec2Ceil<Out extends WritableVec2 = Vec2>(
  v: ReadonlyVec2,
  out: Out = newVec2(),
): Filled<Out> {
  out[0] = Math.ceil(v[0]);
  out[1] = Math.ceil(v[1]);
  return out;
}

/** Rounds each component to the nearest integer. Halves go up, as in `Math.round` and unlike WGSL's `round`. */
export function vec2Round<Out extends WritableVec2 = Vec2>(
  v: ReadonlyVec2,
  out: Out = newVec2(),
): Filled<Out> {
  out[0] = Math.round(v[0]);
  out[1] = Math.round(v[1]);
  return out;
}

/** The dot product. For unit vectors, it is the cosine of the angle between them. */
export function vec2Dot(a: ReadonlyVec2, b: ReadonlyVec2): number {
  return a[0] * b[0] + a[1] * b[1];
}

/** The length, or magnitude, even where its square would overflow or underflow. */
export function vec2Length(v: ReadonlyVec2): number {
  return length2(v[0], v[1]);
}

/** The square of {@link vec2Length}, which is cheaper. */
export function vec2LengthSquared(v: ReadonlyVec2): number {
  return v[0] * v[0] + v[1] * v[1];
}

/** The distance between two points, even where its square would overflow or underflow. */
export function vec2Distance(a: ReadonlyVec2, b: ReadonlyVec2): number {
  return length2(a[0] - b[0], a[1] - b[1]);
}

/** The square of {@link vec2Distance}, which is cheaper. */
export function vec2DistanceSquared(a: ReadonlyVec2, b: ReadonlyVec2): number {
  const x = a[0] - b[0];
  const y = a[1] - b[1];
  return x * x + y * y;
}

/**
 * The unit vector along `v`, however long or short `v` is. Zero stays zero. For another length, see
 * {@link vec2WithLength}.
 */
export function vec2Normalize<Out extends WritableVec2 = Vec2>(
  v: ReadonlyVec2,
  out: Out = newVec2(),
): Filled<Out> {
  const { 0: x, 1: y } = v;
  const length = length2(x, y) || 1;
  out[0] = x / length;
  out[1] = y / length;
  return out;
}

/** The vector along `v` that is `newLength` long. Zero stays zero. */
export function vec2WithLength<Out extends WritableVec2 = Vec2>(
  v: ReadonlyVec2,
  newLength: number,
  out: Out = newVec2(),
): Filled<Out> {
  const { 0: x, 1: y } = v;
  const length = length2(x, y) || 1;
  out[0] = (x / length) * newLength;
  out[1] = (y / length) * newLength;
  return out;
}

/** Shortens `v` to `maxLength` if it is longer, as for a speed limit. A negative `maxLength` counts as 0. */
export function vec2ClampLength<Out extends WritableVec2 = Vec2>(
  v: ReadonlyVec2,
  maxLength: number,
  out: Out = newVec2(),
): Filled<Out> {
  const { 0: x, 1: y } = v;
  const length = length2(x, y);
  const limit = Math.max(maxLength, 0);
  const factor = length > limit ? limit / length : 1;
  out[0] = x * factor;
  out[1] = y * factor;
  return out;
}

/**
 * Linear interpolation, or mix: the point a fraction `t` of the way from `a` to `b`. It is exact at both ends, and
 * `t` is not clamped.
 */
export function vec2Lerp<Out extends WritableVec2 = Vec2>(
  a: ReadonlyVec2,
  b: ReadonlyVec2,
  t: number,
  out: Out = newVec2(),
): Filled<Out> {
  const nearer = t < 0.5 ? a : b;
  const step = t - (t < 0.5 ? 0 : 1);
  out[0] = nearer[0] + (b[0] - a[0]) * step;
  out[1] = nearer[1] + (b[1] - a[1]) * step;
  return out;
}

/** Whether two vectors are approximately equal: each pair of components passes {@link scalarEquals}. */
export function vec2Equals(a: ReadonlyVec2, b: ReadonlyVec2, tolerance: number = EPSILON): boolean {
  return scalarEquals(a[0], b[0], tolerance) && scalarEquals(a[1], b[1], tolerance);
}
