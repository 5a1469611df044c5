// Euler angles are `[x, y, z]`: the turn about each axis, whatever the order. Orders are intrinsic, so
// each turn is about an axis that the turns before it have carried along.

import { newVec3, newVec4 } from './internal/create.ts';
import { length2 } from './internal/length.ts';
import { quatNormalize } from './quat.ts';
import type { Filled, Quat, ReadonlyQuat, ReadonlyVec3, Vec3, WritableQuat, WritableVec3 } from './types.ts';

// An order's number is twice the index of its first axis, plus 1 if its axes run against the cycle X, Y, Z.

/** About X, then the turned Y, then the turned Z: `Rx × Ry × Rz`. It is the default in three.js. */
export const EULER_XYZ = 0;
/** About X, then the turned Z, then the turned Y: `Rx × Rz × Ry`. */
export const EULER_XZY = 1;
/** About Y, then the turned Z, then the turned X: `Ry × Rz × Rx`. */
export const EULER_YZX = 2;
/** About Y, then the turned X, then the turned Z: `Ry × Rx × Rz`. It is a camera's yaw, pitch and roll. */
export const EULER_YXZ = 3;
/** About Z, then the turned X, then the turned Y: `Rz × Rx × Ry`. */
export const EULER_ZXY = 4;
/** About Z, then the turned Y, then the turned X: `Rz × Ry × Rx`. It is the default in gl-matrix. */
export const EULER_ZYX = 5;

/** One of the `EULER_` constants. It is a `u32` in WGSL. */
export type EulerOrder =
  | typeof EULER_XYZ
  | typeof EULER_XZY
  | typeof EULER_YZX
  | typeof EULER_YXZ
  | typeof EULER_ZXY
  | typeof EULER_ZYX;

/**
 * The quaternion of Euler angles: `[x, y, z]` radians about the three axes, in an intrinsic order such as
 * {@link EULER_XYZ}. For yaw, pitch and roll, pass `[pitch, yaw, roll]` and {@link EULER_YXZ}. {@link quatToEuler}
 * goes the other way.
 */
export function quatFromEuler<Out extends WritableQuat = Quat>(
  angles: ReadonlyVec3,
  order: EulerOrder,
  out: Out = newVec4(),
): Filled<Out> {
  const handedness = 1 - 2 * (order & 1);
  const first = (order >>> 1) % 3;
  const second = (first + 3 + handedness) % 3;
  const third = 3 - first - second;
  const s1 = Math.sin(angles[first] / 2);
  const c1 = Math.cos(angles[first] / 2);
  const s2 = Math.sin(angles[second] / 2);
  const c2 = Math.cos(angles[second] / 2);
  const s3 = Math.sin(angles[third] / 2);
  const c3 = Math.cos(angles[third] / 2);
  out[first] = s1 * c2 * c3 + handedness * c1 * s2 * s3;
  out[second] = c1 * s2 * c3 - handedness * s1 * c2 * s3;
  out[third] = c1 * c2 * s3 + handedness * s1 * s2 * c3;
  out[3] = c1 * c2 * c3 - handedness * s1 * s2 * s3;
  return out;
}

const unit = /* @__PURE__ */ newVec4<Quat>();

/**
 * The Euler angles `[x, y, z]` that {@link quatFromEuler} turns back into this rotation, even next to gimbal lock.
 * The angle that comes second in the order is in [−π/2, π/2], and the others in [−π, π]. At gimbal lock the third
 * is 0. `q` may have any length; zero gives zeros.
 */
export function quatToEuler<Out extends WritableVec3 = Vec3>(
  q: ReadonlyQuat,
  order: EulerOrder,
  out: Out = newVec3(),
): Filled<Out> {
  const handedness = 1 - 2 * (order & 1);
  const first = (order >>> 1) % 3;
  const second = (first + 3 + handedness) % 3;
  const third = 3 - first - second;
  const { [first]: x, [second]: y, [third]: rawZ, 3: w } = quatNormalize(q, unit);
  const z = handedness * rawZ;

  // After Bernardes and Viollet (2022): these two complex numbers point at half the sum and half the
  // difference of the outer angles. Toward gimbal lock one shrinks, and its direction matters as little.
  let sumCos = w + y;
  let sumSin = x + z;
  let differenceCos = w - y;
  let differenceSin = x - z;
  const sumLength = length2(sumCos, sumSin);
  const differenceLength = length2(differenceCos, differenceSin);
  if (differenceLength < 1e-15 * sumLength) {
    differenceCos = sumCos;
    differenceSin = sumSin;
  } else if (sumLength < 1e-15 * differenceLength) {
    sumCos = differenceCos;
    sumSin = differenceSin;
  }
  const sinCos = sumSin * differenceCos;
  const cosSin = sumCos * differenceSin;
  const cosCos = sumCos * differenceCos;
  const sinSin = sumSin * differenceSin;
  // Adding zero clears the sign of a zero, so that a half turn is +π.
  out[first] = Math.atan2(sinCos + cosSin + 0, cosCos - sinSin);
  out[second] = Math.atan2(2 * (w * y + x * z), sumLength * differenceLength);
  out[third] = Math.atan2(handedness * (sinCos - cosSin) + 0, cosCos + sinSin);
  return out;
}
