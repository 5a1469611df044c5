// Rigid motions as dual quaternions. Blending follows Kavan, Collins, Žára and O'Sullivan, "Geometric skinning
// with approximate dual quaternion blending" (2008).

import { mat4FromQuat } from './compose.ts';
import { newMatrix, newVec3, newVec4 } from './internal/create.ts';
import { length4 } from './internal/length.ts';
import { normalizeWeights } from './internal/weights.ts';
import { quatConjugate, quatDot, quatIdentity, quatInverse, quatMultiply, quatRotateVec3 } from './quat.ts';
import type {
  Filled,
  Mat4,
  Quat,
  ReadonlyQuat,
  ReadonlyVec3,
  ReadonlyVec4,
  Vec3,
  Vec4,
  WritableMat4,
  WritableQuat,
  WritableVec3,
} from './types.ts';

/** A rotation and then a translation. It is unit if `real` is unit and perpendicular to `dual`. It has no scale. */
export interface DualQuat {
  real: Quat;
  dual: Quat;
}
export interface ReadonlyDualQuat {
  readonly real: ReadonlyQuat;
  readonly dual: ReadonlyQuat;
}
export interface WritableDualQuat {
  real: WritableQuat;
  dual: WritableQuat;
}

function newDualQuat<Out>(): Out {
  return { real: newVec4(), dual: newVec4() } as Out;
}

const real = /* @__PURE__ */ newVec4<Quat>();
const dual = /* @__PURE__ */ newVec4<Quat>();
const term = /* @__PURE__ */ newVec4<Quat>();

/** Results are built in `real` and `dual`, because either part of `out` may be any part of an input. */
function writeParts(out: WritableDualQuat): void {
  for (let i = 0; i < 4; i++) {
    out.real[i] = real[i];
    out.dual[i] = dual[i];
  }
}

function normalizeParts(): void {
  const length = length4(real[0], real[1], real[2], real[3]);
  if (length === 0) {
    quatIdentity(real);
    dual.fill(0);
    return;
  }
  for (let i = 0; i < 4; i++) real[i] /= length;
  const along = quatDot(real, dual);
  for (let i = 0; i < 4; i++) dual[i] = (dual[i] - along * real[i]) / length;
}

/** The dual quaternion that neither rotates nor translates. */
export function dualQuatIdentity<Out extends WritableDualQuat = DualQuat>(
  out: Out = newDualQuat(),
): Filled<Out> {
  quatIdentity(real);
  dual.fill(0);
  writeParts(out);
  return out;
}

/**
 * The dual quaternion of a rigid transform that rotates by a unit quaternion, and then translates.
 * {@link dualQuatGetTranslation} reads the translation back.
 */
export function dualQuatFromRotationTranslation<Out extends WritableDualQuat = DualQuat>(
  rotation: ReadonlyQuat,
  translation: ReadonlyVec3,
  out: Out = newDualQuat(),
): Filled<Out> {
  for (let i = 0; i < 4; i++) {
    real[i] = rotation[i];
    term[i] = i < 3 ? translation[i] / 2 : 0;
  }
  quatMultiply(term, real, dual);
  writeParts(out);
  return out;
}

/** The translation of a unit dual quaternion. Its rotation is `real`. */
export function dualQuatGetTranslation<Out extends WritableVec3 = Vec3>(
  dq: ReadonlyDualQuat,
  out: Out = newVec3(),
): Filled<Out> {
  quatMultiply(dq.dual, quatConjugate(dq.real, term), term);
  for (let i = 0; i < 3; i++) out[i] = 2 * term[i];
  return out;
}

/**
 * The product of two dual quaternions: the motion `b`, then `a`. After many products, see
 * {@link dualQuatNormalize}.
 */
export function dualQuatMultiply<Out extends WritableDualQuat = DualQuat>(
  a: ReadonlyDualQuat,
  b: ReadonlyDualQuat,
  out: Out = newDualQuat(),
): Filled<Out> {
  quatMultiply(a.real, b.real, real);
  quatMultiply(a.real, b.dual, dual);
  quatMultiply(a.dual, b.real, term);
  for (let i = 0; i < 4; i++) dual[i] += term[i];
  writeParts(out);
  return out;
}

/** The inverse of a dual quaternion of any length. If `real` is zero, it gives the identity. */
export function dualQuatInverse<Out extends WritableDualQuat = DualQuat>(
  dq: ReadonlyDualQuat,
  out: Out = newDualQuat(),
): Filled<Out> {
  if (length4(dq.real[0], dq.real[1], dq.real[2], dq.real[3]) === 0) return dualQuatIdentity(out);
  quatInverse(dq.real, real);
  quatMultiply(quatMultiply(real, dq.dual, dual), real, dual);
  for (let i = 0; i < 4; i++) dual[i] = -dual[i];
  writeParts(out);
  return out;
}

/** Makes `real` unit and `dual` perpendicular to it, and keeps the motion. If `real` is zero, it gives the identity. */
export function dualQuatNormalize<Out extends WritableDualQuat = DualQuat>(
  dq: ReadonlyDualQuat,
  out: Out = newDualQuat(),
): Filled<Out> {
  for (let i = 0; i < 4; i++) {
    real[i] = dq.real[i];
    dual[i] = dq.dual[i];
  }
  normalizeParts();
  writeParts(out);
  return out;
}

/**
 * Blends two unit dual quaternions the short way round, into a unit one. Its rotation is that of
 * {@link quatNlerpShortest}, and a point that both motions put in one place stays there. `t` is not clamped.
 */
export function dualQuatBlend<Out extends WritableDualQuat = DualQuat>(
  a: ReadonlyDualQuat,
  b: ReadonlyDualQuat,
  t: number,
  out: Out = newDualQuat(),
): Filled<Out> {
  const bWeight = (quatDot(a.real, b.real) < 0 ? -1 : 1) * t;
  for (let i = 0; i < 4; i++) {
    real[i] = (1 - t) * a.real[i] + bWeight * b.real[i];
    dual[i] = (1 - t) * a.dual[i] + bWeight * b.dual[i];
  }
  normalizeParts();
  writeParts(out);
  return out;
}

const normalized = /* @__PURE__ */ newVec4<Vec4>();

/**
 * Blends four unit dual quaternions into a unit one, for dual quaternion skinning, which keeps a twisted joint's
 * volume. Each takes the sign that is nearer to the first with the greatest weight. The weights are read as in
 * {@link mat4Blend4}.
 */
export function dualQuatBlend4<Out extends WritableDualQuat = DualQuat>(
  a: ReadonlyDualQuat,
  b: ReadonlyDualQuat,
  c: ReadonlyDualQuat,
  d: ReadonlyDualQuat,
  weights: ReadonlyVec4,
  out: Out = newDualQuat(),
): Filled<Out> {
  const heaviest = normalizeWeights(weights, normalized);
  const anchor = (heaviest === 0 ? a : heaviest === 1 ? b : heaviest === 2 ? c : d).real;
  real.fill(0);
  dual.fill(0);
  for (let k = 0; k < 4; k++) {
    const next = k === 0 ? a : k === 1 ? b : k === 2 ? c : d;
    const weight = quatDot(next.real, anchor) < 0 ? -normalized[k] : normalized[k];
    for (let i = 0; i < 4; i++) {
      real[i] += weight * next.real[i];
      dual[i] += weight * next.dual[i];
    }
  }
  normalizeParts();
  writeParts(out);
  return out;
}

const moved = /* @__PURE__ */ newVec3<Vec3>();

/** Moves a point by a unit dual quaternion. For a direction, give `real` to {@link quatRotateVec3}. */
export function dualQuatTransformPoint<Out extends WritableVec3 = Vec3>(
  dq: ReadonlyDualQuat,
  p: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  dualQuatGetTranslation(dq, moved);
  const { 0: x, 1: y, 2: z } = moved;
  quatRotateVec3(dq.real, p, moved);
  out[0] = moved[0] + x;
  out[1] = moved[1] + y;
  out[2] = moved[2] + z;
  return out;
}

/** The rigid transform of a unit dual quaternion, as a matrix. */
export function dualQuatToMat4<Out extends WritableMat4 = Mat4>(
  dq: ReadonlyDualQuat,
  out: Out = newMatrix(16),
): Filled<Out> {
  dualQuatGetTranslation(dq, moved);
  mat4FromQuat(dq.real, out);
  for (let i = 0; i < 3; i++) out[12 + i] = moved[i];
  return out;
}
