import { loadPairs, storeWords } from '../../../bulk/streams.as';

/**
 * Exactly floor(0.5 + (range − 1) × x) for the clamped x, where `range` is a power of two. The product by
 * `range − 1` would round, so this rounds the exact `range × x`, then sees if taking x away changes that.
 */
function quantize(signed: bool, value: v128, range: v128): v128 {
  const one = constant<f32>(1);
  const half = constant<f32>(0.5);
  // NaN becomes 0. Positive floats are in the order of their bits, and negative ones by size when unsigned.
  const kept = v128.and(value, signed ? f32x4.eq(value, value) : f32x4.gt(value, constant<f32>(0)));
  const x = i32x4.min_s(signed ? i32x4.min_u(kept, constant<f32>(-1)) : kept, one);
  const scaled = f32x4.mul(x, range);
  // Floats near 1.5 × 2^23 are whole numbers, which count up in the low bits.
  const shift = constant<f32>(12582912);
  const shifted = f32x4.add(scaled, shift);
  const rest = f32x4.sub(scaled, f32x4.sub(shifted, shift));
  // A comparison that holds is −1.
  const code = i32x4.add(i32x4.sub(shifted, shift), f32x4.lt(f32x4.add(rest, half), x));
  return signed ? i32x4.sub(code, f32x4.ge(f32x4.sub(rest, half), x)) : code;
}

/** The reference's `toSnorm` of two f64, as codes in lanes 0 and 1. */
export function toSnorms(x: v128, steps: v128): v128 {
  const clamped = f64x2.pmin(f64x2.pmax(x, constant<f64>(-1)), constant<f64>(1));
  return i32x4.trunc_sat_f64x2_s_zero(f64x2.floor(f64x2.add(constant<f64>(0.5), f64x2.mul(steps, clamped))));
}

function pack4x8(signed: bool, count: i32, out: usize, outStride: usize, v: usize, vStride: usize): void {
  const range = signed ? constant<f32>(128) : constant<f32>(256);
  for (; count > 0; count -= 4, out += 4 * outStride, v += 4 * vStride) {
    const low = i16x8.narrow_i32x4_s(
      quantize(signed, v128.load(v), range),
      quantize(signed, v128.load(v + vStride), range),
    );
    const high = i16x8.narrow_i32x4_s(
      quantize(signed, v128.load(v + 2 * vStride), range),
      quantize(signed, v128.load(v + 3 * vStride), range),
    );
    storeWords(out, outStride, signed ? i8x16.narrow_i16x8_s(low, high) : i8x16.narrow_i16x8_u(low, high));
  }
}

function pack2x16(signed: bool, count: i32, out: usize, outStride: usize, v: usize, vStride: usize): void {
  const range = signed ? constant<f32>(32768) : constant<f32>(65536);
  for (; count > 0; count -= 4, out += 4 * outStride, v += 4 * vStride) {
    const low = quantize(signed, loadPairs(v, vStride), range);
    const high = quantize(signed, loadPairs(v + 2 * vStride, vStride), range);
    storeWords(out, outStride, signed ? i16x8.narrow_i32x4_s(low, high) : i16x8.narrow_i32x4_u(low, high));
  }
}

export function packUnorm4x8(count: i32, out: usize, outStride: usize, v: usize, vStride: usize): void {
  pack4x8(false, count, out, outStride, v, vStride);
}

export function packSnorm4x8(count: i32, out: usize, outStride: usize, v: usize, vStride: usize): void {
  pack4x8(true, count, out, outStride, v, vStride);
}

export function packUnorm2x16(count: i32, out: usize, outStride: usize, v: usize, vStride: usize): void {
  pack2x16(false, count, out, outStride, v, vStride);
}

export function packSnorm2x16(count: i32, out: usize, outStride: usize, v: usize, vStride: usize): void {
  pack2x16(true, count, out, outStride, v, vStride);
}
