import { newVec2 } from './internal/create.ts';
import { toSmallFloat } from './internal/quantize.ts';
import type { Filled, ReadonlyVec2, Vec2, WritableVec2 } from './types.ts';

/**
 * The bits of the half-precision float (f16, float16 or IEEE 754 binary16) nearest to `x`, ties to even. From
 * 65,520 up it is infinity, and any NaN is 0x7e00. The error is at most 2^-11 of `x`, or 2^-25 below 2^-14.
 * {@link halfToFloat} reads it back.
 */
export function floatToHalf(x: number): number {
  if (Number.isNaN(x)) return 0x7e00;
  const sign = x < 0 || Object.is(x, -0) ? 0x8000 : 0;
  const magnitude = Math.abs(x);
  return sign | (magnitude >= 65520 ? 0x7c00 : toSmallFloat(magnitude, 10));
}

/** The exact value of the half-precision float (f16) in the low 16 bits of `code`, as from {@link floatToHalf}. */
export function halfToFloat(code: number): number {
  const exponent = (code >> 10) & 31;
  const fraction = code & 0x3ff;
  const sign = code & 0x8000 ? -1 : 1;
  if (exponent === 31) return fraction === 0 ? sign * Infinity : NaN;
  return (sign * (exponent === 0 ? 2 * fraction : (fraction + 0x400) * (1 << exponent))) / 0x2000000;
}

/**
 * Two half-precision floats (f16) in a u32, x in the low bits, as `float16x2` holds them. Each is rounded by
 * {@link floatToHalf}. WGSL's own `pack2x16float` is smaller, but may round differently from the CPU, and needs both
 * values to be in range.
 */
export function packHalf2(v: ReadonlyVec2): number {
  return (floatToHalf(v[0]) | (floatToHalf(v[1]) << 16)) >>> 0;
}

/** The exact values of the two half-precision floats from {@link packHalf2}. */
export function unpackHalf2<Out extends WritableVec2 = Vec2>(
  code: number,
  out: Out = newVec2(),
): Filled<Out> {
  out[0] = halfToFloat(code & 0xffff);
  out[1] = halfToFloat(code >>> 16);
  return out;
}
