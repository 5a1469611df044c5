// Paths between rotations.

import { newVec4 } from './internal/create.ts';
import { length3, length4 } from './internal/length.ts';
import { quatConjugate, quatDot, quatMultiply, quatNormalize } from './quat.ts';
import type { Filled, Quat, ReadonlyQuat, WritableQuat } from './types.ts';
import { vec4Copy } from './vec4.ts';

function writeBlend(
  a: ReadonlyQuat,
  aWeight: number,
  b: ReadonlyQuat,
  bWeight: number,
  out: WritableQuat,
): void {
  const x = a[0] * aWeight + b[0] * bWeight;
  const y = a[1] * aWeight + b[1] * bWeight;
  const z = a[2] * aWeight + b[2] * bWeight;
  out[3] = a[3] * aWeight + b[3] * bWeight;
  out[0] = x;
  out[1] = y;
  out[2] = z;
}

/**
 * Spherical linear interpolation (slerp): it turns from one unit quaternion to another at a constant rate, the
 * short way round, so `t = 1` may give `−b`. `t` is not clamped. It stays accurate as the ends come together. For
 * ends that may have drifted, see {@link quatTrySlerpShortest}. {@link quatNlerpShortest} is cheaper.
 */
export function quatSlerpShortest<Out extends WritableQuat = Quat>(
  a: ReadonlyQuat,
  b: ReadonlyQuat,
  t: number,
  out: Out = newVec4(),
): Filled<Out> {
  // V8 inlines up to 460 bytes of bytecode, hence the helpers. Past that, calls are slower and box `t`.
  const dot = quatDot(a, b);
  const cosine = Math.abs(dot);
  const gap = cosine < 1 ? 1 - cosine : 0;
  // The weights are smooth in the cosine, so a small angle that is poorly known does them no harm.
  let aWeight = 1 - t;
  let bWeight: number;
  const u = aWeight * aWeight;
  const v = t * t;
  if (gap + gap * v < 0.001) {
    // Eberly's series (2011), which is within 1e-13 for ends as close as the keys of an animation.
    aWeight *= (((9 - u) * gap * (1 / 630) + 1 / 30) * gap * (4 - u) + 1 / 3) * gap * (1 - u) + 1;
    bWeight = ((((9 - v) * gap * (1 / 630) + 1 / 30) * gap * (4 - v) + 1 / 3) * gap * (1 - v) + 1) * t;
  } else {
    const inverseSine = 1 / Math.sqrt((2 - gap) * gap);
    const angle = Math.acos(cosine);
    aWeight = Math.sin(angle * aWeight) * inverseSine;
    bWeight = Math.sin(angle * t) * inverseSine;
  }
  writeBlend(a, aWeight, b, dot < 0 ? -bWeight : bWeight, out);
  return out;
}

const unitA = /* @__PURE__ */ newVec4<Quat>();
const unitB = /* @__PURE__ */ newVec4<Quat>();

function isRotation(q: ReadonlyQuat): boolean {
  const length = length4(q[0], q[1], q[2], q[3]);
  return length > 0 && length < Infinity;
}

/**
 * {@link quatSlerpShortest} for ends of any length, which it normalises, so that the result is unit. It gives
 * null if an end is zero or not finite, or if `t` is not finite.
 *
 * @cpuOnly It may return null.
 */
export function quatTrySlerpShortest<Out extends WritableQuat = Quat>(
  a: ReadonlyQuat,
  b: ReadonlyQuat,
  t: number,
  out: Out = newVec4(),
): Filled<Out> | null {
  if (!isRotation(a) || !isRotation(b) || !Number.isFinite(t)) return null;
  return quatSlerpShortest(quatNormalize(a, unitA), quatNormalize(b, unitB), t, out);
}

const blend = /* @__PURE__ */ newVec4<Quat>();

/**
 * Normalised linear interpolation (nlerp). It follows the path of {@link quatSlerpShortest} more cheaply, but not
 * at a constant rate: it leads or lags by up to 8.2° over a half turn, and 0.04° over 30°. The result is unit even
 * if the ends have drifted.
 */
export function quatNlerpShortest<Out extends WritableQuat = Quat>(
  a: ReadonlyQuat,
  b: ReadonlyQuat,
  t: number,
  out: Out = newVec4(),
): Filled<Out> {
  writeBlend(a, 1 - t, b, (quatDot(a, b) < 0 ? -1 : 1) * t, blend);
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
): Filled<Out> {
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
export function quatLog<Out extends WritableQuat = Quat>(q: ReadonlyQuat, out: Out = newVec4()): Filled<Out> {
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
 * The exponential, whose length is `exp(w)`. With `w = 0` it turns about the vector part by twice its length, so
 * `[ω × seconds / 2, 0]` gives the turn made at angular velocity ω. {@link quatLog} undoes it.
 */
export function quatExp<Out extends WritableQuat = Quat>(q: ReadonlyQuat, out: Out = newVec4()): Filled<Out> {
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

/**
 * The rotation about the same axis by `t` times the angle, as a unit quaternion. Only the direction of `q` counts,
 * and zero gives the identity. With `w < 0` the angle is over half a turn, so negate `q` for the short way round.
 */
export function quatPow<Out extends WritableQuat = Quat>(
  q: ReadonlyQuat,
  t: number,
  out: Out = newVec4(),
): Filled<Out> {
  const { 0: x, 1: y, 2: z, 3: w } = q;
  const sine = length3(x, y, z);
  const halfAngle = t * Math.atan2(sine, w + 0);
  const newSine = Math.sin(halfAngle);
  const divisor = sine || 1;
  out[0] = sine === 0 ? newSine : (x / divisor) * newSine;
  out[1] = (y / divisor) * newSine;
  out[2] = (z / divisor) * newSine;
  out[3] = Math.cos(halfAngle);
  return out;
}

// These three pass only arrays. V8 stops inlining partway through a squad, and then boxes any double passed.

/** Writes `q` or `−q`, whichever is nearer to `anchor`. */
function align(q: ReadonlyQuat, anchor: ReadonlyQuat, out: Quat): Quat {
  const sign = q[0] * anchor[0] + q[1] * anchor[1] + q[2] * anchor[2] + q[3] * anchor[3] < 0 ? -1 : 1;
  for (let i = 0; i < 4; i++) out[i] = sign * q[i];
  return out;
}

/** Replaces `end` with the logarithm of the turn to it from `start`, which may be the long way round. */
function toTangent(start: ReadonlyQuat, end: Quat): void {
  const { 0: x, 1: y, 2: z, 3: w } = quatMultiply(quatConjugate(start, step), end, end);
  const sine = Math.sqrt(x * x + y * y + z * z);
  const halfAngle = Math.atan2(sine, w + 0);
  const scale = halfAngle / (sine || 1);
  end[0] = sine === 0 ? halfAngle : x * scale;
  end[1] = y * scale;
  end[2] = z * scale;
}

/** Undoes {@link toTangent}. */
function fromTangent(start: ReadonlyQuat, tangent: Quat): Quat {
  const { 0: x, 1: y, 2: z } = tangent;
  const halfAngle = Math.sqrt(x * x + y * y + z * z);
  const scale = Math.sin(halfAngle) / (halfAngle || 1);
  for (let i = 0; i < 3; i++) tangent[i] *= scale;
  tangent[3] = Math.cos(halfAngle);
  return quatMultiply(start, tangent, tangent);
}

const chord = /* @__PURE__ */ newVec4<Quat>();
const innerStart = /* @__PURE__ */ newVec4<Quat>();
const inner = /* @__PURE__ */ newVec4<Quat>();

/**
 * Shoemake's spherical cubic spline (squad) from `a` to `b`, for unit quaternions and `t` from 0 to 1. With
 * controls from {@link quatSquadControl}, angular velocity is continuous from one segment to the next. Any argument
 * may be negated, and the curve never jumps; `t = 1` may give `−b`.
 */
export function quatSquad<Out extends WritableQuat = Quat>(
  a: ReadonlyQuat,
  aControl: ReadonlyQuat,
  bControl: ReadonlyQuat,
  b: ReadonlyQuat,
  t: number,
  out: Out = newVec4(),
): Filled<Out> {
  // The signs are chosen once. If each slerp chose the short way itself, the curve would jump where a choice flips.
  align(aControl, a, innerStart);
  align(bControl, align(b, a, chord), inner);
  toTangent(a, chord);
  toTangent(innerStart, inner);
  for (let i = 0; i < 3; i++) {
    chord[i] *= t;
    inner[i] *= t;
  }
  fromTangent(a, chord);
  fromTangent(innerStart, inner);
  toTangent(chord, inner);
  for (let i = 0; i < 3; i++) inner[i] *= 2 * t * (1 - t);
  return vec4Copy(out, fromTangent(chord, inner));
}

const behind = /* @__PURE__ */ newVec4<Quat>();
const ahead = /* @__PURE__ */ newVec4<Quat>();

/**
 * The control point of {@link quatSquad} at the key `current`, for unit keys that are evenly spaced in time. At the
 * first and last key, use the key itself as its control.
 */
export function quatSquadControl<Out extends WritableQuat = Quat>(
  previous: ReadonlyQuat,
  current: ReadonlyQuat,
  next: ReadonlyQuat,
  out: Out = newVec4(),
): Filled<Out> {
  toTangent(current, align(previous, current, behind));
  toTangent(current, align(next, current, ahead));
  for (let i = 0; i < 3; i++) ahead[i] = -(behind[i] + ahead[i]) / 4;
  return vec4Copy(out, fromTangent(current, ahead));
}
