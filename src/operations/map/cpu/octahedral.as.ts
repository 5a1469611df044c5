import { swapHalves, xs, ys, zs } from '../../../bulk/lanes.as';
import { toSnorms } from './norm.as';
import { storeWords } from '../../../bulk/streams.as';

/** One coordinate of two directions, as codes in lanes 0 and 1. `own` and `other` are shares of the sum. */
function quantize(component: v128, z: v128, own: v128, other: v128): v128 {
  const zero = constant<f64>(0);
  const one = constant<f64>(1);
  const size = v128.bitselect(f64x2.sub(one, other), own, f64x2.lt(z, zero));
  const signed = v128.bitselect(f64x2.neg(size), size, f64x2.lt(component, zero));
  return toSnorms(signed, constant<f64>(32767));
}

/** The codes of lanes 0 and 1, as x, y, x, y. These are the f64 steps of the reference, so the codes are its own. */
function encodeTwo(lanesX: v128, lanesY: v128, lanesZ: v128): v128 {
  const x = f64x2.promote_low_f32x4(lanesX);
  const y = f64x2.promote_low_f32x4(lanesY);
  const z = f64x2.promote_low_f32x4(lanesZ);
  const sum = f64x2.add(f64x2.add(f64x2.abs(x), f64x2.abs(y)), f64x2.abs(z));
  // The reference quarters a direction with NaN in it, and does not divide. Zero needs any divisor.
  const divisor = v128.bitselect(sum, constant<f64>(4), f64x2.gt(sum, constant<f64>(0)));
  const u = f64x2.div(f64x2.abs(x), divisor);
  const v = f64x2.div(f64x2.abs(y), divisor);
  return v128.shuffle<i32>(quantize(x, z, u, v), quantize(y, z, v, u), 0, 4, 1, 5);
}

export function packOctahedral(count: i32, out: usize, outStride: usize, v: usize, vStride: usize): void {
  for (; count > 0; count -= 4, out += 4 * outStride, v += 4 * vStride) {
    const v0 = v128.load(v);
    const v1 = v128.load(v + vStride);
    const v2 = v128.load(v + 2 * vStride);
    const v3 = v128.load(v + 3 * vStride);
    const x = xs(v0, v1, v2, v3);
    const y = ys(v0, v1, v2, v3);
    const z = zs(v0, v1, v2, v3);
    storeWords(
      out,
      outStride,
      i16x8.narrow_i32x4_s(encodeTwo(x, y, z), encodeTwo(swapHalves(x), swapHalves(y), swapHalves(z))),
    );
  }
}
