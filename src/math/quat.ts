import { newVec3, newVec4 } from './internal/create.ts';
import { length4 } from './internal/length.ts';
import type { Quat, ReadonlyQuat, ReadonlyVec3, Vec3, WritableQuat, WritableVec3 } from './types.ts';

/** The Hamilton product: the rotation `b`, then `a`. */
export function quatMultiply<Out extends WritableQuat = Quat>(
  a: ReadonlyQuat,
  b: ReadonlyQuat,
  out: Out = newVec4(),
): NoInfer<Out> {
  const { 0: ax, 1: ay, 2: az, 3: aw } = a;
  const { 0: bx, 1: by, 2: bz, 3: bw } = b;
  out[0] = aw * bx + bw * ax + (ay * bz - az * by);
  out[1] = aw * by + bw * ay + (az * bx - ax * bz);
  out[2] = aw * bz + bw * az + (ax * by - ay * bx);
  out[3] = aw * bw - ax * bx - (ay * by + az * bz);
  return out;
}

/** Scales to unit length. The zero quaternion gives the identity. */
export function quatNormalize<Out extends WritableQuat = Quat>(
  q: ReadonlyQuat,
  out: Out = newVec4(),
): NoInfer<Out> {
  const { 0: x, 1: y, 2: z, 3: w } = q;
  const length = length4(x, y, z, w);
  const divisor = length === 0 ? 1 : length;
  out[0] = x / divisor;
  out[1] = y / divisor;
  out[2] = z / divisor;
  out[3] = length === 0 ? 1 : w / divisor;
  return out;
}

/** Rotates `v` by the unit quaternion `q`. See {@link quatNormalize} for one that has drifted. */
export function quatRotateVec3<Out extends WritableVec3 = Vec3>(
  q: ReadonlyQuat,
  v: ReadonlyVec3,
  out: Out = newVec3(),
): NoInfer<Out> {
  const { 0: qx, 1: qy, 2: qz, 3: qw } = q;
  const { 0: x, 1: y, 2: z } = v;
  const tx = 2 * (qy * z - qz * y);
  const ty = 2 * (qz * x - qx * z);
  const tz = 2 * (qx * y - qy * x);
  out[0] = x + qw * tx + (qy * tz - qz * ty);
  out[1] = y + qw * ty + (qz * tx - qx * tz);
  out[2] = z + qw * tz + (qx * ty - qy * tx);
  return out;
}
