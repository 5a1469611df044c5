// Paths between rotations.

import { newVec4 } from './internal/create.ts';
import { length3, length4 } from './internal/length.ts';
import { quatConjugate, quatDot, quatMultiply, quatNormalize } from './quat.ts';
import type { Quat, ReadonlyQuat, WritableQuat } from './types.ts';
import { vec4Copy, vec4Negate } from './vec4.ts';

/**
 * Turns from one unit quaternion to another at a constant rate, the short way round, so `t = 1` may give
 * `−b`. `t` is not clamped. It stays accurate as the ends come together.
 */
export function quatSlerpShortest<Out extends WritableQuat = Quat>(
  a: ReadonlyQuat,
  b: ReadonlyQuat,
  t: number,
  out: Out = newVec4(),
): NoInfer<Out> {
  const { 0: ax, 1: ay, 2: az, 3: aw } = a;
  const { 0: bx, 1: by, 2: bz, 3: bw } = b;
  const dot = ax * bx + ay * by + az * bz + aw * bw;
  const cosine = Math.abs(dot);
  let aWeight = 1 - t;
  let bWeight = t;
  // The weights are smooth in the cosine, so a small angle that is poorly known does them no harm.
  if (cosine < 1) {
    const angle = t * Math.acos(cosine);
    bWeight = Math.sin(angle) / Math.sqrt((1 - cosine) * (1 + cosine));
    aWeight = Math.cos(angle) - cosine * bWeight;
  }
  if (dot < 0) bWeight = -bWeight;
  out[0] = aWeight * ax + bWeight * bx;
  out[1] = aWeight * ay + bWeight * by;
  out[2] = aWeight * az + bWeight * bz;
  out[3] = aWeight * aw + bWeight * bw;
  return out;
}

const blend = /* @__PURE__ */ newVec4<Quat>();

/**
 * Follows the path of {@link quatSlerpShortest} more cheaply, but not at a constant rate: it leads or lags
 * by up to 8.2° over a half turn, and 0.04° over 30°. The result is unit even if the ends have drifted.
 */
export function quatNlerpShortest<Out extends WritableQuat = Quat>(
  a: ReadonlyQuat,
  b: ReadonlyQuat,
  t: number,
  out: Out = newVec4(),
): NoInfer<Out> {
  const bWeight = quatDot(a, b) < 0 ? -t : t;
  for (let i = 0; i < 4; i++) blend[i] = (1 - t) * a[i] + bWeight * b[i];
  return quatNormalize(blend, out);
}

const step = /* @__PURE__ */ newVec4<Quat>();

/**
 * Turns the unit quaternion `a` toward `b` by at most `maxAngle`, the short way round. Within reach, the
 * result is `b` exactly. A negative `maxAngle` counts as 0.
 */
export function quatRotateTowards<Out extends WritableQuat = Quat>(
  a: ReadonlyQuat,
  b: ReadonlyQuat,
  maxAngle: number,
  out: Out = newVec4(),
): NoInfer<Out> {
  const { 0: x, 1: y, 2: z, 3: w } = quatMultiply(quatConjugate(a, step), b, step);
  const sine = length3(x, y, z);
  const halfAngle = Math.max(maxAngle, 0) / 2;
  if (Math.atan2(sine, Math.abs(w)) <= halfAngle) return vec4Copy(out, b);
  const scale = Math.sin(halfAngle) / (w < 0 ? -sine : sine);
  step[0] = x * scale;
  step[1] = y * scale;
  step[2] = z * scale;
  step[3] = Math.cos(halfAngle);
  return quatMultiply(a, step, out);
}

/**
 * The logarithm, which {@link quatExp} undoes. For a unit quaternion it is the axis times half the angle,
 * with `w = 0`. A negative real number takes +X as its axis, and the zero quaternion gives zero.
 */
export function quatLog<Out extends WritableQuat = Quat>(
  q: ReadonlyQuat,
  out: Out = newVec4(),
): NoInfer<Out> {
  const { 0: x, 1: y, 2: z, 3: w } = q;
  const sine = length3(x, y, z);
  const halfAngle = Math.atan2(sine, w + 0);
  const divisor = sine || 1;
  out[0] = sine === 0 ? halfAngle : (x / divisor) * halfAngle;
  out[1] = (y / divisor) * halfAngle;
  out[2] = (z / divisor) * halfAngle;
  out[3] = Math.log(length4(x, y, z, w) || 1);
  return out;
}

/**
 * The exponential, whose length is `exp(w)`. With `w = 0` it turns about the vector part by twice its
 * length, so `[ω × seconds / 2, 0]` gives the turn made at angular velocity ω.
 */
export function quatExp<Out extends WritableQuat = Quat>(
  q: ReadonlyQuat,
  out: Out = newVec4(),
): NoInfer<Out> {
  const { 0: x, 1: y, 2: z, 3: w } = q;
  const halfAngle = length3(x, y, z);
  const length = Math.exp(w);
  const scale = length * (halfAngle === 0 ? 1 : Math.sin(halfAngle) / halfAngle);
  out[0] = x * scale;
  out[1] = y * scale;
  out[2] = z * scale;
  out[3] = length * Math.cos(halfAngle);
  return out;
}

/** Writes `q` or `−q`, whichever is nearer to `anchor`. */
function align(q: ReadonlyQuat, anchor: ReadonlyQuat, out: Quat): Quat {
  return quatDot(q, anchor) < 0 ? vec4Negate(q, out) : vec4Copy(out, q);
}

/** Replaces `end` with the logarithm of the turn to it from `start`, which may be the long way round. */
function toTangent(start: ReadonlyQuat, end: Quat): void {
  quatLog(quatMultiply(quatConjugate(start, step), end, end), end);
  end[3] = 0;
}

const chord = /* @__PURE__ */ newVec4<Quat>();
const innerStart = /* @__PURE__ */ newVec4<Quat>();
const inner = /* @__PURE__ */ newVec4<Quat>();

/**
 * Shoemake's cubic curve from `a` to `b`, for unit quaternions and `t` from 0 to 1. With controls from
 * {@link quatSquadControl}, angular velocity is continuous from one segment to the next. Any argument may
 * be negated, and the curve never jumps; `t = 1` may give `−b`.
 */
export function quatSquad<Out extends WritableQuat = Quat>(
  a: ReadonlyQuat,
  aControl: ReadonlyQuat,
  bControl: ReadonlyQuat,
  b: ReadonlyQuat,
  t: number,
  out: Out = newVec4(),
): NoInfer<Out> {
  // Signs are settled once. Slerps that each chose the short way could change their minds along the curve.
  align(aControl, a, innerStart);
  align(bControl, align(b, a, chord), inner);
  toTangent(a, chord);
  toTangent(innerStart, inner);
  for (let i = 0; i < 3; i++) {
    chord[i] *= t;
    inner[i] *= t;
  }
  quatMultiply(a, quatExp(chord, chord), chord);
  quatMultiply(innerStart, quatExp(inner, inner), inner);
  toTangent(chord, inner);
  for (let i = 0; i < 3; i++) inner[i] *= 2 * t * (1 - t);
  return quatMultiply(chord, quatExp(inner, inner), out);
}

const behind = /* @__PURE__ */ newVec4<Quat>();
const ahead = /* @__PURE__ */ newVec4<Quat>();

/**
 * The control of {@link quatSquad} at the key `current`, for unit keys that are evenly spaced in time. At
 * the first and last key, use the key itself as its control.
 */
export function quatSquadControl<Out extends WritableQuat = Quat>(
  previous: ReadonlyQuat,
  current: ReadonlyQuat,
  next: ReadonlyQuat,
  out: Out = newVec4(),
): NoInfer<Out> {
  toTangent(current, align(previous, current, behind));
  toTangent(current, align(next, current, ahead));
  for (let i = 0; i < 3; i++) ahead[i] = -(behind[i] + ahead[i]) / 4;
  return quatMultiply(current, quatExp(ahead, ahead), out);
}
