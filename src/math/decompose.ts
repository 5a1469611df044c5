import { EPSILON } from './constants.ts';
import { COLLAPSED, writeRotationOfColumns } from './internal/columns.ts';
import { newVec3, newVec4 } from './internal/create.ts';
import { length3 } from './internal/length.ts';
import { isMirror } from './internal/matrix.ts';
import type { Filled, Quat, ReadonlyMat4, Vec3, WritableQuat, WritableVec3 } from './types.ts';

/** The arguments of {@link mat4FromRotationTranslationScale}. */
export interface Decomposition {
  translation: Vec3;
  rotation: Quat;
  scale: Vec3;
}
export interface WritableDecomposition {
  translation: WritableVec3;
  rotation: WritableQuat;
  scale: WritableVec3;
}

function newDecomposition<Out>(): Out {
  return { translation: newVec3(), rotation: newVec4(), scale: newVec3() } as Out;
}

/**
 * Splits an affine matrix into translation, a unit quaternion and scale (TRS), for
 * {@link mat4FromRotationTranslationScale}. A mirror goes into a negative X scale. Shear is lost;
 * {@link mat4TryDecompose} refuses it.
 *
 * If an axis is collapsed (under 1e-12 of the longest), the rotation is the identity, and the translation and scale
 * are kept. On the CPU, the same holds for an axis that is not finite.
 */
export function mat4Decompose<Out extends WritableDecomposition = Decomposition>(
  m: ReadonlyMat4,
  out: Out = newDecomposition(),
): Filled<Out> {
  mat4GetTranslation(m, out.translation);
  writeRotationOfColumns(m, 4, out.rotation);
  mat4GetScale(m, out.scale);
  return out;
}

/** The largest cosine between two axes that is not shear. It leaves room for a chain of f32 products. */
const SHEAR_DRIFT = 1e-5;

/**
 * {@link mat4Decompose}, or `null` if the parts would not rebuild the matrix: it has a collapsed axis, axes
 * more than 1e-5 radians from perpendicular, a bottom row other than (0, 0, 0, 1), or an entry that is not
 * finite.
 *
 * @cpuOnly It may return null.
 */
export function mat4TryDecompose<Out extends WritableDecomposition = Decomposition>(
  m: ReadonlyMat4,
  out: Out = newDecomposition(),
): Filled<Out> | null {
  if (m[3] !== 0 || m[7] !== 0 || m[11] !== 0 || !(Math.abs(m[15] - 1) <= EPSILON)) return null;
  if (!Number.isFinite(m[12] + m[13] + m[14])) return null;
  for (let a = 0; a < 12; a += 4) {
    const b = (a + 4) % 12;
    const aLength = length3(m[a], m[a + 1], m[a + 2]);
    const bLength = length3(m[b], m[b + 1], m[b + 2]);
    const cosine = (m[a] * m[b] + m[a + 1] * m[b + 1] + m[a + 2] * m[b + 2]) / (aLength * bLength);
    const collapsed = Math.min(aLength, bLength) <= COLLAPSED * Math.max(aLength, bLength);
    if (collapsed || !(Math.abs(cosine) <= SHEAR_DRIFT)) return null;
  }
  return mat4Decompose(m, out);
}

/** The position in an affine matrix, which is where it takes the origin. {@link mat4WithTranslation} replaces it. */
export function mat4GetTranslation<Out extends WritableVec3 = Vec3>(
  m: ReadonlyMat4,
  out: Out = newVec3(),
): Filled<Out> {
  out[0] = m[12];
  out[1] = m[13];
  out[2] = m[14];
  return out;
}

/**
 * The scale in an affine matrix: the length of each axis, with X negative for a mirror. For the rotation, see
 * {@link quatFromRotationMatrix}.
 */
export function mat4GetScale<Out extends WritableVec3 = Vec3>(
  m: ReadonlyMat4,
  out: Out = newVec3(),
): Filled<Out> {
  out[0] = length3(m[0], m[1], m[2]) * (isMirror(m, 4) ? -1 : 1);
  out[1] = length3(m[4], m[5], m[6]);
  out[2] = length3(m[8], m[9], m[10]);
  return out;
}

function unitColumn<Out extends WritableVec3>(m: ReadonlyMat4, start: number, sign: number, out: Out): Out {
  const length = sign * (length3(m[start], m[start + 1], m[start + 2]) || 1);
  for (let i = 0; i < 3; i++) out[i] = m[start + i] / length;
  return out;
}

/** The unit direction of a model matrix's +X, or zero if it is collapsed. Invert a view matrix first. */
export function mat4GetRight<Out extends WritableVec3 = Vec3>(
  m: ReadonlyMat4,
  out: Out = newVec3(),
): Filled<Out> {
  return unitColumn(m, 0, 1, out);
}

/** The unit direction of a model matrix's +Y, or zero if it is collapsed. Invert a view matrix first. */
export function mat4GetUp<Out extends WritableVec3 = Vec3>(
  m: ReadonlyMat4,
  out: Out = newVec3(),
): Filled<Out> {
  return unitColumn(m, 4, 1, out);
}

/** The unit direction of a model matrix's −Z, or zero if it is collapsed. Invert a view matrix first. */
export function mat4GetForward<Out extends WritableVec3 = Vec3>(
  m: ReadonlyMat4,
  out: Out = newVec3(),
): Filled<Out> {
  return unitColumn(m, 8, -1, out);
}
