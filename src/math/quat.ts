import { EPSILON } from './constants.ts';
import { newVec3, newVec4 } from './internal/create.ts';
import { isInRange, length4 } from './internal/length.ts';
import { scalarEquals } from './scalar.ts';
import type { Filled, Quat, ReadonlyQuat, ReadonlyVec3, Vec3, WritableQuat, WritableVec3 } from './types.ts';
import { vec4Copy, vec4Set } from './vec4.ts';

/** The identity quaternion, which does not rotate: `[0, 0, 0, 1]`. */
export function quatIdentity<Out extends WritableQuat = Quat>(out: Out = newVec4()): Filled<Out> {
  out[0] = out[1] = out[2] = 0;
  out[3] = 1;
  return out;
}

/**
 * Writes the components to `out`.
 *
 * @cpuOnly It mutates its first argument.
 */
export function quatSet<Out extends WritableQuat>(out: Out, x: number, y: number, z: number, w: number): Out {
  return vec4Set(out, x, y, z, w);
}

/**
 * Copies `q` to `out`.
 *
 * @cpuOnly It mutates its first argument.
 */
export function quatCopy<Out extends WritableQuat>(out: Out, q: ReadonlyQuat): Out {
  return vec4Copy(out, q);
}

/** Combines two rotations by the Hamilton product: `b`, then `a`. After many products, see {@link quatNormalize}. */
export function quatMultiply<Out extends WritableQuat = Quat>(
  a: ReadonlyQuat,
  b: ReadonlyQuat,
  out: Out = newVec4(),
): Filled<Out> {
  const { 0: ax, 1: ay, 2: az, 3: aw } = a;
  const { 0: bx, 1: by, 2: bz, 3: bw } = b;
  out[0] = aw * bx + bw * ax + (ay * bz - az * by);
  out[1] = aw * by + bw * ay + (az * bx - ax * bz);
  out[2] = aw * bz + bw * az + (ax * by - ay * bx);
  out[3] = aw * bw - ax * bx - (ay * by + az * bz);
  return out;
}

/** Negates the vector part. For a unit quaternion that is {@link quatInverse}, and cheaper. */
export function quatConjugate<Out extends WritableQuat = Quat>(
  q: ReadonlyQuat,
  out: Out = newVec4(),
): Filled<Out> {
  out[0] = -q[0];
  out[1] = -q[1];
  out[2] = -q[2];
  out[3] = q[3];
  return out;
}

/**
 * The inverse of a quaternion of any length, which is the opposite rotation. The zero quaternion gives the
 * identity. For a unit one, {@link quatConjugate} is cheaper.
 */
export function quatInverse<Out extends WritableQuat = Quat>(
  q: ReadonlyQuat,
  out: Out = newVec4(),
): Filled<Out> {
  const { 0: x, 1: y, 2: z, 3: w } = q;
  const length = length4(x, y, z, w);
  if (length === 0) return quatIdentity(out);
  // Dividing twice keeps the square of the length from overflowing.
  const inverse = 1 / length;
  out[0] = -x * inverse * inverse;
  out[1] = -y * inverse * inverse;
  out[2] = -z * inverse * inverse;
  out[3] = w * inverse * inverse;
  return out;
}

/** Scales to unit length. The zero quaternion gives the identity. */
export function quatNormalize<Out extends WritableQuat = Quat>(
  q: ReadonlyQuat,
  out: Out = newVec4(),
): Filled<Out> {
  const { 0: x, 1: y, 2: z, 3: w } = q;
  const squared = x * x + y * y + z * z + w * w;
  const length = isInRange(squared) ? Math.sqrt(squared) : +length4(x, y, z, w);
  const divisor = length === 0 ? 1 : length;
  out[0] = x / divisor;
  out[1] = y / divisor;
  out[2] = z / divisor;
  out[3] = length === 0 ? 1 : w / divisor;
  return out;
}

/** The dot product. For unit quaternions, it is ± the cosine of half of {@link quatAngle}. */
export function quatDot(a: ReadonlyQuat, b: ReadonlyQuat): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

/**
 * Whether two rotations are approximately equal: the components of `a` pass {@link scalarEquals} with those of `b`
 * or of `−b`, which is the same rotation.
 */
export function quatEquals(a: ReadonlyQuat, b: ReadonlyQuat, tolerance: number = EPSILON): boolean {
  for (let sign = 1; sign >= -1; sign -= 2) {
    let matches = 0;
    while (matches < 4 && scalarEquals(a[matches], sign * b[matches], tolerance)) matches++;
    if (matches === 4) return true;
  }
  return false;
}

const unitA = /* @__PURE__ */ newVec4<Quat>();
const unitB = /* @__PURE__ */ newVec4<Quat>();

/**
 * The angle of the shortest turn from one rotation to the other, in [0, π]. It stays accurate for tiny
 * angles. Both are normalised first, so drift does not read as an angle and zero counts as the identity.
 */
export function quatAngle(a: ReadonlyQuat, b: ReadonlyQuat): number {
  quatNormalize(a, unitA);
  quatNormalize(b, unitB);
  // The diagonals of the rhombus that a and b span. An arccosine of their dot product would lose half the digits.
  let difference = 0;
  let sum = 0;
  for (let i = 0; i < 4; i++) {
    difference += (unitA[i] - unitB[i]) ** 2;
    sum += (unitA[i] + unitB[i]) ** 2;
  }
  return 4 * Math.atan(Math.sqrt(difference < sum ? difference / sum : sum / difference));
}

/** Rotates `v` by the unit quaternion `q`. See {@link quatNormalize} for one that has drifted. */
export function quatRotateVec3<Out extends WritableVec3 = Vec3>(
  q: ReadonlyQuat,
  v: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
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
