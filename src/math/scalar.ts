import { EPSILON } from './constants.ts';

/** Converts degrees to radians. {@link radToDeg} goes the other way. */
export function degToRad(degrees: number): number {
  return degrees * (Math.PI / 180);
}

/** Converts radians to degrees. {@link degToRad} goes the other way. */
export function radToDeg(radians: number): number {
  return radians * (180 / Math.PI);
}

/**
 * Whether two numbers are approximately equal. They may differ by `tolerance`, which is absolute below 1 and
 * relative above. An infinity equals only itself, and NaN equals nothing.
 */
export function scalarEquals(a: number, b: number, tolerance: number = EPSILON): boolean {
  return a === b || Math.abs(a - b) / Math.max(1, Math.abs(a), Math.abs(b)) <= tolerance;
}

/** Limits `x` to a range. If `low > high`, `high` wins. */
export function scalarClamp(x: number, low: number, high: number): number {
  return Math.min(Math.max(x, low), high);
}

/**
 * Linear interpolation, or mix: the number a fraction `t` of the way from `a` to `b`. It is exact at both ends, and
 * `t` is not clamped. For angles, see {@link scalarLerpAngle}.
 */
export function scalarLerp(a: number, b: number, t: number): number {
  // Measuring from the nearer end keeps a small end from being lost in a large one.
  return t < 0.5 ? a + (b - a) * t : b + (b - a) * (t - 1);
}

/** The `t` at which {@link scalarLerp} gives `x`. It is not clamped. If `a` equals `b`, it is 0. */
export function scalarInverseLerp(a: number, b: number, x: number): number {
  return a === b ? 0 : (x - a) / (b - a);
}

/** Maps `x` from one range to another, without clamping. An empty input range gives `outStart`. */
export function scalarRemap(
  x: number,
  inStart: number,
  inEnd: number,
  outStart: number,
  outEnd: number,
): number {
  const t = scalarInverseLerp(inStart, inEnd, x);
  // Next to the end, t has lost the digits of 1 − t.
  return t < 0.5
    ? scalarLerp(outStart, outEnd, t)
    : scalarLerp(outEnd, outStart, scalarInverseLerp(inEnd, inStart, x));
}

/**
 * Eases from 0 at `edge0` to 1 at `edge1`, along `3t² − 2t³`. The edges may be in either order. If they
 * are equal, it is a step that gives 1 from the edge on.
 */
export function scalarSmoothstep(edge0: number, edge1: number, x: number): number {
  if (edge0 === edge1) return x < edge0 ? 0 : 1;
  const t = scalarClamp((x - edge0) / (edge1 - edge0), 0, 1);
  return t * t * (3 - 2 * t);
}

/**
 * Wraps, or normalises, an angle in radians to [−π, π]. An angle already in that range is returned as it is, and
 * the others lose no accuracy however many turns they hold.
 */
export function scalarWrapAngle(angle: number): number {
  // Subtracting turns of a rounded 2π would drift. The sine and cosine reduce their argument exactly.
  return Math.abs(angle) <= Math.PI ? angle : Math.atan2(Math.sin(angle), Math.cos(angle));
}

/**
 * Interpolates from angle `a` toward angle `b`, in radians, the short way round. The result is not wrapped: `t = 0`
 * gives `a`.
 */
export function scalarLerpAngle(a: number, b: number, t: number): number {
  return a + scalarWrapAngle(b - a) * t;
}

/**
 * Exponential smoothing that is independent of the frame rate: it moves `a` toward `b` by the same amount however
 * the time is split into frames. The gap shrinks by a factor of e every `1 / rate` seconds. If `rate × seconds` is
 * negative, it stays at `a`.
 */
export function scalarDamp(a: number, b: number, rate: number, seconds: number): number {
  const decay = Math.max(rate * seconds, 0);
  return decay < 0.5 ? a - (b - a) * Math.expm1(-decay) : b + (a - b) * Math.exp(-decay);
}
