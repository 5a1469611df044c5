// 3D rotors, which act as `R v R⁻¹`. They are quaternions under other names: `[x, y, z, w]` is `[−yz, xz, −xy, s]`.

import { newMatrix, newVec3, newVec4 } from './internal/create.ts';
import { mat3FromQuat } from './mat3.ts';
import { quatFromAxisAngle, quatFromTo } from './orientation.ts';
import { quatMultiply, quatNormalize, quatRotateVec3 } from './quat.ts';
import { quatSlerpShortest } from './slerp.ts';
import type {
  Filled,
  FloatArray,
  Mat3,
  Quat,
  ReadonlyFloatArray,
  ReadonlyQuat,
  ReadonlyVec3,
  Vec3,
  WritableMat3,
  WritableQuat,
  WritableVec3,
} from './types.ts';

/** A rotation, as a scalar and a bivector. A turn of θ from X toward Y is `[cos θ/2, −sin θ/2, 0, 0]`. */
export type Rotor3 = [s: number, xy: number, xz: number, yz: number];
export type ReadonlyRotor3 = Readonly<Rotor3> | ReadonlyFloatArray;
export type WritableRotor3 = Rotor3 | FloatArray;

/** A plane through the origin with a sense of turning. `[1, 0, 0]` turns X toward Y. */
export type Bivector3 = [xy: number, xz: number, yz: number];
export type ReadonlyBivector3 = Readonly<Bivector3> | ReadonlyFloatArray;
export type WritableBivector3 = Bivector3 | FloatArray;

const first = /* @__PURE__ */ newVec4<Quat>();
const second = /* @__PURE__ */ newVec4<Quat>();
const axis = /* @__PURE__ */ newVec3<Vec3>();

/**
 * The outer product `a ∧ b` of geometric algebra: the bivector, or plane, that turns `a` toward `b`, as large as
 * their parallelogram.
 */
export function vec3Wedge<Out extends WritableBivector3 = Bivector3>(
  a: ReadonlyVec3,
  b: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  const { 0: ax, 1: ay, 2: az } = a;
  const { 0: bx, 1: by, 2: bz } = b;
  out[0] = ax * by - ay * bx;
  out[1] = ax * bz - az * bx;
  out[2] = ay * bz - az * by;
  return out;
}

/** The rotor that does nothing: `[1, 0, 0, 0]`. */
export function rotor3Identity<Out extends WritableRotor3 = Rotor3>(out: Out = newVec4()): Filled<Out> {
  out[0] = 1;
  out[1] = out[2] = out[3] = 0;
  return out;
}

/**
 * The rotor of a quaternion's rotation. Only the order and the signs of the components change. {@link rotor3ToQuat}
 * goes the other way.
 */
export function rotor3FromQuat<Out extends WritableRotor3 = Rotor3>(
  q: ReadonlyQuat,
  out: Out = newVec4(),
): Filled<Out> {
  const { 0: x, 1: y, 2: z, 3: w } = q;
  out[0] = w;
  out[1] = -z;
  out[2] = y;
  out[3] = -x;
  return out;
}

/** The quaternion of a rotor's rotation. It undoes {@link rotor3FromQuat}. */
export function rotor3ToQuat<Out extends WritableQuat = Quat>(
  r: ReadonlyRotor3,
  out: Out = newVec4(),
): Filled<Out> {
  const { 0: s, 1: xy, 2: xz, 3: yz } = r;
  out[0] = -yz;
  out[1] = xz;
  out[2] = -xy;
  out[3] = s;
  return out;
}

/**
 * A turn in `plane`, which need not be unit. With `vec3Wedge(a, b)`, a positive angle turns `a` toward `b`.
 * A zero plane gives the identity.
 */
export function rotor3FromPlaneAngle<Out extends WritableRotor3 = Rotor3>(
  plane: ReadonlyBivector3,
  angle: number,
  out: Out = newVec4(),
): Filled<Out> {
  axis[0] = plane[2];
  axis[1] = -plane[1];
  axis[2] = plane[0];
  return rotor3FromQuat(quatFromAxisAngle(axis, angle, first), out);
}

/**
 * The shortest rotation that takes the direction of `start` exactly to that of `end`. Neither need be unit.
 * Opposite directions and zero vectors are treated as in {@link quatFromTo}.
 */
export function rotor3FromTo<Out extends WritableRotor3 = Rotor3>(
  start: ReadonlyVec3,
  end: ReadonlyVec3,
  out: Out = newVec4(),
): Filled<Out> {
  return rotor3FromQuat(quatFromTo(start, end, first), out);
}

/**
 * The geometric product `a b`, which is not normalised. For unit vectors it turns from `b` toward `a` by
 * twice the angle between them. To turn one onto the other, use {@link rotor3FromTo}.
 */
export function rotor3FromProduct<Out extends WritableRotor3 = Rotor3>(
  a: ReadonlyVec3,
  b: ReadonlyVec3,
  out: Out = newVec4(),
): Filled<Out> {
  const { 0: xy, 1: xz, 2: yz } = vec3Wedge(a, b, axis);
  out[0] = a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
  out[1] = xy;
  out[2] = xz;
  out[3] = yz;
  return out;
}

/**
 * The orientation of a camera that turns left by `yaw` and then looks up by `pitch`. Any pitch is allowed: it
 * passes through straight up and on to upside down with no flip.
 */
export function rotor3FromYawPitch<Out extends WritableRotor3 = Rotor3>(
  yaw: number,
  pitch: number,
  out: Out = newVec4(),
): Filled<Out> {
  const yawSine = Math.sin(yaw / 2);
  const yawCosine = Math.cos(yaw / 2);
  const pitchSine = Math.sin(pitch / 2);
  const pitchCosine = Math.cos(pitch / 2);
  out[0] = yawCosine * pitchCosine;
  out[1] = yawSine * pitchSine;
  out[2] = yawSine * pitchCosine;
  out[3] = -yawCosine * pitchSine;
  return out;
}

/** The geometric product: the rotation `b`, then `a`. */
export function rotor3Multiply<Out extends WritableRotor3 = Rotor3>(
  a: ReadonlyRotor3,
  b: ReadonlyRotor3,
  out: Out = newVec4(),
): Filled<Out> {
  return rotor3FromQuat(quatMultiply(rotor3ToQuat(a, first), rotor3ToQuat(b, second), first), out);
}

/** Negates the bivector. For a unit rotor that is the opposite rotation. */
export function rotor3Reverse<Out extends WritableRotor3 = Rotor3>(
  r: ReadonlyRotor3,
  out: Out = newVec4(),
): Filled<Out> {
  out[0] = r[0];
  out[1] = -r[1];
  out[2] = -r[2];
  out[3] = -r[3];
  return out;
}

/** Scales to unit length. Zero gives the identity. */
export function rotor3Normalize<Out extends WritableRotor3 = Rotor3>(
  r: ReadonlyRotor3,
  out: Out = newVec4(),
): Filled<Out> {
  return rotor3FromQuat(quatNormalize(rotor3ToQuat(r, first), first), out);
}

/**
 * Rotates `v` by a unit rotor: the sandwich product `r v r⁻¹`. See {@link rotor3Normalize} for one that has
 * drifted.
 */
export function rotor3RotateVec3<Out extends WritableVec3 = Vec3>(
  r: ReadonlyRotor3,
  v: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  return quatRotateVec3(rotor3ToQuat(r, first), v, out);
}

/**
 * Spherical interpolation: it turns from one unit rotor to another at a constant rate, the short way round, so
 * `t = 1` may give `−b`. `t` is not clamped.
 */
export function rotor3Slerp<Out extends WritableRotor3 = Rotor3>(
  a: ReadonlyRotor3,
  b: ReadonlyRotor3,
  t: number,
  out: Out = newVec4(),
): Filled<Out> {
  // A slerp treats all four components alike.
  return quatSlerpShortest(a, b, t, out);
}

/** The rotation matrix of a unit rotor. */
export function rotor3ToMat3<Out extends WritableMat3 = Mat3>(
  r: ReadonlyRotor3,
  out: Out = newMatrix(9),
): Filled<Out> {
  return mat3FromQuat(rotor3ToQuat(r, first), out);
}
