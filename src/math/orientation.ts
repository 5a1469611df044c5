// Quaternions to and from the other ways of stating a rotation. Euler angles have a file of their own.

import { writeRotationOfColumns } from './internal/columns.ts';
import { newVec3, newVec4 } from './internal/create.ts';
import { length3 } from './internal/length.ts';
import { determinant3 } from './internal/matrix.ts';
import { turnBetween } from './internal/turn.ts';
import { quatConjugate, quatIdentity, quatMultiply } from './quat.ts';
import { mat4LookAt } from './transform.ts';
import type {
  Filled,
  Quat,
  ReadonlyMat3,
  ReadonlyMat4,
  ReadonlyQuat,
  ReadonlyVec3,
  Vec3,
  WritableQuat,
  WritableVec3,
} from './types.ts';

/** A right-handed turn of `angle` radians about a unit axis. */
export interface AxisAngle {
  axis: Vec3;
  angle: number;
}
export interface WritableAxisAngle {
  axis: WritableVec3;
  angle: number;
}

/**
 * The quaternion of a right-handed rotation by `angle` radians about `axis`, which need not be unit. A zero axis
 * gives the identity. {@link quatToAxisAngle} goes the other way.
 */
export function quatFromAxisAngle<Out extends WritableQuat = Quat>(
  axis: ReadonlyVec3,
  angle: number,
  out: Out = newVec4(),
): Filled<Out> {
  const { 0: x, 1: y, 2: z } = axis;
  const length = length3(x, y, z);
  if (length === 0) return quatIdentity(out);
  const sine = Math.sin(angle / 2);
  out[0] = (x / length) * sine;
  out[1] = (y / length) * sine;
  out[2] = (z / length) * sine;
  out[3] = Math.cos(angle / 2);
  return out;
}

/**
 * The unit axis and the angle, in [0, π], of a quaternion of any length. The axis of a tiny turn is accurate too.
 * The identity and the zero quaternion give +X and 0. {@link quatFromAxisAngle} goes the other way.
 */
export function quatToAxisAngle<Out extends WritableAxisAngle = AxisAngle>(
  q: ReadonlyQuat,
  out: Out = { axis: newVec3(), angle: -0 } as Out,
): Filled<Out> {
  const { 0: x, 1: y, 2: z, 3: w } = q;
  const sine = length3(x, y, z);
  const divisor = (w < 0 ? -sine : sine) || 1;
  out.axis[0] = sine === 0 ? 1 : x / divisor;
  out.axis[1] = y / divisor;
  out.axis[2] = z / divisor;
  out.angle = 2 * Math.atan2(sine, Math.abs(w));
  return out;
}

/**
 * The rotation of a matrix, as a unit quaternion with `w ≥ 0`. Scale is divided out, and a mirror counts
 * as a negative X scale. A collapsed axis (under 1e-12 of the longest) gives the identity. Under shear
 * the result is only near the rotation.
 */
export function quatFromMat3<Out extends WritableQuat = Quat>(
  m: ReadonlyMat3,
  out: Out = newVec4(),
): Filled<Out> {
  writeRotationOfColumns(m, 3, out);
  return out;
}

/**
 * The rotation of a 4×4 matrix: {@link quatFromMat3} of its upper left 3×3. {@link quatTryFromRotationMatrix} takes
 * pure rotations only, and {@link mat4Decompose} also gives the translation and scale.
 */
export function quatFromRotationMatrix<Out extends WritableQuat = Quat>(
  m: ReadonlyMat4,
  out: Out = newVec4(),
): Filled<Out> {
  writeRotationOfColumns(m, 4, out);
  return out;
}

/** How far a rotation's columns may be from orthonormal. It leaves room for a chain of f32 products. */
const ROTATION_DRIFT = 1e-5;

/**
 * {@link quatFromRotationMatrix}, or null if the matrix scales or shears by more than 1e-5, reflects,
 * projects or holds NaN in its first three columns. Translation is ignored.
 *
 * @cpuOnly It returns null.
 */
export function quatTryFromRotationMatrix<Out extends WritableQuat = Quat>(
  m: ReadonlyMat4,
  out: Out = newVec4(),
): Filled<Out> | null {
  for (let a = 0; a < 12; a += 4) {
    for (let b = a; b < 12; b += 4) {
      const dot = m[a] * m[b] + m[a + 1] * m[b + 1] + m[a + 2] * m[b + 2];
      if (!(Math.abs(a === b ? (dot - 1) / 2 : dot) <= ROTATION_DRIFT)) return null;
    }
    if (!(Math.abs(m[a + 3]) <= ROTATION_DRIFT)) return null;
  }
  return determinant3(m, 4) > 0 && Math.abs(m[15] - 1) <= ROTATION_DRIFT
    ? quatFromRotationMatrix(m, out)
    : null;
}

/**
 * The shortest rotation between two vectors, which takes the direction of `start` to that of `end`. Neither need be
 * unit, and it is accurate at every angle. Opposite directions give a half turn about `vec3Perpendicular(start)`,
 * which is +Y for a level one. A zero vector gives the identity; see {@link quatTryFromTo}.
 */
export function quatFromTo<Out extends WritableQuat = Quat>(
  start: ReadonlyVec3,
  end: ReadonlyVec3,
  out: Out = newVec4(),
): Filled<Out> {
  const { 0: x, 1: y, 2: z, 3: sine, 4: cosine } = turnBetween(start, end);
  // tan(θ/2) is both sin / (1 + cos) and (1 − cos) / sin. One of them never cancels.
  const halfSine = cosine < 0 ? 1 - cosine : sine;
  const halfCosine = cosine < 0 ? sine : 1 + cosine;
  const length = Math.sqrt(halfSine * halfSine + halfCosine * halfCosine);
  const scale = halfSine / length;
  out[0] = x * scale;
  out[1] = y * scale;
  out[2] = z * scale;
  out[3] = halfCosine / length;
  return out;
}

/**
 * {@link quatFromTo}, or null if a vector is zero or not finite. Opposite directions still give a half turn.
 *
 * @cpuOnly It returns null.
 */
export function quatTryFromTo<Out extends WritableQuat = Quat>(
  start: ReadonlyVec3,
  end: ReadonlyVec3,
  out: Out = newVec4(),
): Filled<Out> | null {
  const startLength = length3(start[0], start[1], start[2]);
  const endLength = length3(end[0], end[1], end[2]);
  const usable = Math.min(startLength, endLength) > 0 && Math.max(startLength, endLength) < Infinity;
  return usable ? quatFromTo(start, end, out) : null;
}

const origin = /* @__PURE__ */ newVec3<Vec3>();
const view = /* @__PURE__ */ new Float64Array(16);

/**
 * The look-at rotation, which points −Z along `forward`, with +Y as close to `up` as it can be, and `w ≥ 0`.
 * Neither need be unit. It is the inverse of the rotation in {@link mat4LookAt}, and has the same fallbacks: for an
 * `up` that is zero or along `forward`, and the identity for a zero `forward`.
 */
export function quatLookRotation<Out extends WritableQuat = Quat>(
  forward: ReadonlyVec3,
  up: ReadonlyVec3,
  out: Out = newVec4(),
): Filled<Out> {
  writeRotationOfColumns(mat4LookAt(origin, forward, up, view), 4, out);
  return quatConjugate(out, out);
}

const localTurn = /* @__PURE__ */ newVec4<Quat>();

/**
 * Rotates `q` by `angle` radians about an axis in its own, local space: `q × quatFromAxisAngle(axis, angle)`. The
 * axis need not be unit, and a zero axis changes nothing. To rotate a vector, see {@link quatRotateVec3}.
 */
export function quatRotate<Out extends WritableQuat = Quat>(
  q: ReadonlyQuat,
  axis: ReadonlyVec3,
  angle: number,
  out: Out = newVec4(),
): Filled<Out> {
  return quatMultiply(q, quatFromAxisAngle(axis, angle, localTurn), out);
}
