// Paths between rotations.

import { newVec4 } from './internal/create.ts';
import { quatDot, quatNormalize } from './quat.ts';
import type { Quat, ReadonlyQuat, WritableQuat } from './types.ts';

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
