// Conversions that let a float addition do the work for subnormals, as Fabian Giesen describes.

import { loadPairs, loadShorts, loadWords, storeShorts, storeWords } from '../../../bulk/streams.as';

function toHalves(x: v128): v128 {
  const magnitude = f32x4.abs(x);
  // Floats from 0.5 to 1 are as far apart as subnormal halves, so this sum rounds to one.
  const subnormal = i32x4.sub(f32x4.add(magnitude, constant<f32>(0.5)), constant<f32>(0.5));
  const odd = v128.and(i32x4.shr_u(magnitude, 13), constant<u32>(1));
  // This moves the exponent's bias from 127 to 15, and adds just under half of the last place.
  const rebiased = i32x4.add(i32x4.add(magnitude, constant<u32>(0xc8000fff)), odd);
  const normal = i32x4.min_s(i32x4.shr_u(rebiased, 13), constant<u32>(0x7c00));
  const code = v128.bitselect(subnormal, normal, f32x4.lt(magnitude, constant<f32>(2.0 ** -14)));
  const signed = v128.or(code, i32x4.shr_u(v128.xor(x, magnitude), 16));
  return v128.bitselect(signed, constant<u32>(0x7e00), f32x4.eq(x, x));
}

/** Reads the low 16 bits of each lane. */
function fromHalves(code: v128): v128 {
  const bits = i32x4.shl(v128.and(code, constant<u32>(0x7fff)), 13);
  const normal = i32x4.add(bits, constant<u32>(0x38000000));
  const subnormal = f32x4.sub(i32x4.add(bits, constant<f32>(2.0 ** -14)), constant<f32>(2.0 ** -14));
  const finite = v128.bitselect(subnormal, normal, i32x4.lt_s(bits, constant<u32>(0x00800000)));
  const magnitude = v128.or(
    finite,
    v128.and(i32x4.gt_s(bits, constant<u32>(0x0f7fffff)), constant<u32>(0x7f800000)),
  );
  return v128.bitselect(i32x4.shl(code, 16), magnitude, constant<u32>(0x80000000));
}

export function floatToHalf(count: i32, out: usize, outStride: usize, x: usize, xStride: usize): void {
  for (; count > 0; count -= 4, out += 4 * outStride, x += 4 * xStride)
    storeWords(out, outStride, toHalves(loadWords(x, xStride)));
}

/** {@link floatToHalf} into a Uint16Array. */
export function floatToHalfShorts(count: i32, out: usize, outStride: usize, x: usize, xStride: usize): void {
  for (; count > 0; count -= 4, out += 4 * outStride, x += 4 * xStride)
    storeShorts(out, outStride, toHalves(loadWords(x, xStride)));
}

/** `halfToFloat` from a Uint16Array. */
export function halfToFloatShorts(
  count: i32,
  out: usize,
  outStride: usize,
  code: usize,
  codeStride: usize,
): void {
  for (; count > 0; count -= 4, out += 4 * outStride, code += 4 * codeStride)
    storeWords(out, outStride, fromHalves(loadShorts(code, codeStride)));
}

export function packHalf2(count: i32, out: usize, outStride: usize, v: usize, vStride: usize): void {
  for (; count > 0; count -= 4, out += 4 * outStride, v += 4 * vStride) {
    const first = toHalves(loadPairs(v, vStride));
    storeWords(out, outStride, i16x8.narrow_i32x4_u(first, toHalves(loadPairs(v + 2 * vStride, vStride))));
  }
}
