// The mirror may be one code off next to a boundary. These are the f64 steps of the reference, so the codes are its own.

import { swapHalves, ws, xs, ys, zs } from '../../../bulk/lanes.as';
import { storeWords } from '../../../bulk/streams.as';
import { toSnorms } from './norm.as';

/** The three fields of lanes 0 and 1. */
function encodeTwo(first: v128, second: v128, third: v128, largest: v128): v128 {
  const pivot = f64x2.promote_low_f32x4(largest);
  const a = f64x2.div(f64x2.promote_low_f32x4(first), pivot);
  const b = f64x2.div(f64x2.promote_low_f32x4(second), pivot);
  const c = f64x2.div(f64x2.promote_low_f32x4(third), pivot);
  const sum = f64x2.add(
    f64x2.add(f64x2.add(constant<f64>(1), f64x2.mul(a, a)), f64x2.mul(b, b)),
    f64x2.mul(c, c),
  );
  const scale = f64x2.sqrt(f64x2.div(constant<f64>(2), sum));
  return v128.or(
    v128.or(fieldOf(a, scale), i32x4.shl(fieldOf(b, scale), 10)),
    i32x4.shl(fieldOf(c, scale), 20),
  );
}

function fieldOf(ratio: v128, scale: v128): v128 {
  return v128.and(toSnorms(f64x2.mul(ratio, scale), constant<f64>(511)), constant<u32>(1023));
}

function isLarger(a: v128, b: v128): v128 {
  return f32x4.gt(f32x4.abs(a), f32x4.abs(b));
}

export function packQuatSmallestThree(
  count: i32,
  out: usize,
  outStride: usize,
  q: usize,
  qStride: usize,
): void {
  for (; count > 0; count -= 4, out += 4 * outStride, q += 4 * qStride) {
    const q0 = v128.load(q);
    const q1 = v128.load(q + qStride);
    const q2 = v128.load(q + 2 * qStride);
    const q3 = v128.load(q + 3 * qStride);
    const x = xs(q0, q1, q2, q3);
    const y = ys(q0, q1, q2, q3);
    const z = zs(q0, q1, q2, q3);
    const w = ws(q0, q1, q2, q3);
    const isZ = isLarger(z, w);
    let largest = v128.bitselect(z, w, isZ);
    const isY = isLarger(y, largest);
    largest = v128.bitselect(y, largest, isY);
    const isX = isLarger(x, largest);
    largest = v128.bitselect(x, largest, isX);
    largest = v128.bitselect(largest, constant<f32>(1), isLarger(largest, constant<f32>(0)));
    const beforeZ = v128.or(isX, isY);
    const beforeW = v128.or(beforeZ, isZ);
    const a = v128.bitselect(y, x, isX);
    const b = v128.bitselect(z, y, beforeZ);
    const c = v128.bitselect(w, z, beforeW);
    const upper = encodeTwo(swapHalves(a), swapHalves(b), swapHalves(c), swapHalves(largest));
    const fields = v128.shuffle<i64>(encodeTwo(a, b, c, largest), upper, 0, 2);
    // A comparison that holds is −1.
    const fromEnd = i32x4.neg(i32x4.add(i32x4.add(isX, beforeZ), beforeW));
    storeWords(out, outStride, v128.or(fields, i32x4.shl(fromEnd, 30)));
  }
}
