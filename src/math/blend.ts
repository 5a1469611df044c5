// Weighted sums that animation is made of: cubic curves, and the matrix of linear skinning.

import { newMatrix, newVec3, newVec4 } from './internal/create.ts';
import { normalizeWeights } from './internal/weights.ts';
import type {
  Filled,
  MatrixFrom,
  ReadonlyMat4,
  ReadonlyVec3,
  ReadonlyVec4,
  Vec3,
  Vec4,
  WritableMat4,
  WritableVec3,
} from './types.ts';

/**
 * The cubic Hermite spline from `a` to `b` that leaves and arrives with the given tangents. They are per unit of
 * `t`, so multiply a velocity by the segment's duration. `t` is not clamped, and 0 and 1 give the ends exactly. For
 * control points in place of tangents, see {@link vec3Bezier}.
 */
export function vec3Hermite<Out extends WritableVec3 = Vec3>(
  a: ReadonlyVec3,
  aTangent: ReadonlyVec3,
  bTangent: ReadonlyVec3,
  b: ReadonlyVec3,
  t: number,
  out: Out = newVec3(),
): Filled<Out> {
  const s = 1 - t;
  for (let i = 0; i < 3; i++)
    out[i] = s * s * ((1 + 2 * t) * a[i] + t * aTangent[i]) + t * t * ((1 + 2 * s) * b[i] - s * bTangent[i]);
  return out;
}

/**
 * The cubic Bézier curve from `a` to `b`, with two control points. `t` is not clamped, and 0 and 1 give the ends
 * exactly. For tangents in place of control points, see {@link vec3Hermite}.
 */
export function vec3Bezier<Out extends WritableVec3 = Vec3>(
  a: ReadonlyVec3,
  aControl: ReadonlyVec3,
  bControl: ReadonlyVec3,
  b: ReadonlyVec3,
  t: number,
  out: Out = newVec3(),
): Filled<Out> {
  const s = 1 - t;
  for (let i = 0; i < 3; i++)
    out[i] = s * s * (s * a[i] + 3 * t * aControl[i]) + t * t * (t * b[i] + 3 * s * bControl[i]);
  return out;
}

const normalized = /* @__PURE__ */ newVec4<Vec4>();

/**
 * The weighted mean of four matrices, as linear blend skinning takes it from four joints or bones. The weights are
 * divided by their sum, so quantised ones do not pull a vertex toward the origin. A negative weight counts as 0,
 * and if none is positive the result is `a`. It shrinks a joint that twists, which {@link dualQuatBlend4} does not.
 */
export function mat4Blend4<
  A extends ReadonlyMat4,
  B extends ReadonlyMat4,
  C extends ReadonlyMat4,
  D extends ReadonlyMat4,
  Out extends WritableMat4 = MatrixFrom<A | B | C | D>,
>(
  a: A,
  b: B,
  c: C,
  d: D,
  weights: ReadonlyVec4,
  out: Out = newMatrix(16, a instanceof Float64Array ? a : b, c instanceof Float64Array ? c : d),
): Filled<Out> {
  normalizeWeights(weights, normalized);
  const { 0: x, 1: y, 2: z, 3: w } = normalized;
  for (let i = 0; i < 16; i++) out[i] = x * a[i] + y * b[i] + z * c[i] + w * d[i];
  return out;
}
