// What vectors do as directions in the plane. A positive angle turns +X toward +Y.

import { newVec2 } from './internal/create.ts';
import { length2 } from './internal/length.ts';
import { scalarAtan2 } from './trig.ts';
import type { Filled, ReadonlyVec2, Vec2, WritableVec2 } from './types.ts';

/**
 * The 2D cross product, or perp dot product: the Z of {@link vec3Cross}. It is positive if the short turn from `a`
 * to `b` goes the way of +X to +Y.
 */
export function vec2Cross(a: ReadonlyVec2, b: ReadonlyVec2): number {
  return a[0] * b[1] - a[1] * b[0];
}

/** `v` turned 90° from +X toward +Y, with its length kept. */
export function vec2Perpendicular<Out extends WritableVec2 = Vec2>(
  v: ReadonlyVec2,
  out: Out = newVec2(),
): Filled<Out> {
  const { 0: x, 1: y } = v;
  out[0] = -y;
  out[1] = x;
  return out;
}

/** Rotates `v` about the origin by `angle` radians. A positive angle turns +X toward +Y. */
export function vec2Rotate<Out extends WritableVec2 = Vec2>(
  v: ReadonlyVec2,
  angle: number,
  out: Out = newVec2(),
): Filled<Out> {
  const { 0: x, 1: y } = v;
  const sine = Math.sin(angle);
  const cosine = Math.cos(angle);
  out[0] = cosine * x - sine * y;
  out[1] = sine * x + cosine * y;
  return out;
}

/** A divisor that keeps products in range. It is 1 where it can be, so that parallel vectors stay so. */
function rangeDivisor(v: ReadonlyVec2): number {
  const size = Math.max(Math.abs(v[0]), Math.abs(v[1]));
  return size > 1e100 || (size < 1e-100 && size > 0) ? size : 1;
}

/** The turn of {@link vec2Rotate} from `a` to the direction of `b`, in (−π, π]. A zero vector gives 0. */
export function vec2SignedAngle(a: ReadonlyVec2, b: ReadonlyVec2): number {
  const aDivisor = rangeDivisor(a);
  const bDivisor = rangeDivisor(b);
  const ax = a[0] / aDivisor;
  const ay = a[1] / aDivisor;
  const bx = b[0] / bDivisor;
  const by = b[1] / bDivisor;
  return scalarAtan2(ax * by - ay * bx, ax * bx + ay * by);
}

/**
 * The angle between two vectors of any length, which is the size of {@link vec2SignedAngle}, in [0, π]. It stays
 * accurate next to 0 and π. A zero vector gives 0.
 */
export function vec2Angle(a: ReadonlyVec2, b: ReadonlyVec2): number {
  return Math.abs(vec2SignedAngle(a, b));
}

/** The projection of `v` on `onto`, which need not be unit. A zero `onto` gives zero. */
export function vec2Project<Out extends WritableVec2 = Vec2>(
  v: ReadonlyVec2,
  onto: ReadonlyVec2,
  out: Out = newVec2(),
): Filled<Out> {
  const length = length2(onto[0], onto[1]) || 1;
  const x = onto[0] / length;
  const y = onto[1] / length;
  const along = v[0] * x + v[1] * y;
  out[0] = along * x;
  out[1] = along * y;
  return out;
}

const projection = /* @__PURE__ */ newVec2<Vec2>();

/**
 * The reflection of `v` as it bounces off a line. The normal need not be unit, and may face either way. A zero
 * normal gives `v`.
 */
export function vec2Reflect<Out extends WritableVec2 = Vec2>(
  v: ReadonlyVec2,
  normal: ReadonlyVec2,
  out: Out = newVec2(),
): Filled<Out> {
  vec2Project(v, normal, projection);
  out[0] = v[0] - 2 * projection[0];
  out[1] = v[1] - 2 * projection[1];
  return out;
}
