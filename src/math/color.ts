import { halfToFloat } from './half.ts';
import { newVec3 } from './internal/create.ts';
import { toSmallFloat } from './internal/quantize.ts';
import type { Filled, ReadonlyVec3, Vec3, WritableVec3 } from './types.ts';

/** NaN becomes 0. */
function clampChannel(x: number, largest: number): number {
  return x > 0 ? Math.min(x, largest) : 0;
}

/**
 * An HDR colour as `rg11b10ufloat` holds it, rounded to nearest with ties to even. Red and green are clamped to
 * [0, 65,024] and blue to [0, 64,512]. The error is at most 2^-7 of red and green and 2^-6 of blue, or 2^-21 and
 * 2^-20 below 2^-14. {@link packRgb9e5} is finer where the channels are of like size. {@link unpackRg11b10} reads
 * it back.
 */
export function packRg11b10(rgb: ReadonlyVec3): number {
  const red = toSmallFloat(clampChannel(rgb[0], 65024), 6);
  const green = toSmallFloat(clampChannel(rgb[1], 65024), 6);
  const blue = toSmallFloat(clampChannel(rgb[2], 64512), 5);
  return (red | (green << 11) | (blue << 22)) >>> 0;
}

/** The exact value of an `rg11b10ufloat` texel. The format has infinity and NaN, which {@link packRg11b10} never writes. */
export function unpackRg11b10<Out extends WritableVec3 = Vec3>(
  code: number,
  out: Out = newVec3(),
): Filled<Out> {
  // Each channel is a half without its sign and the end of its fraction.
  out[0] = halfToFloat((code << 4) & 0x7ff0);
  out[1] = halfToFloat((code >>> 7) & 0x7ff0);
  out[2] = halfToFloat((code >>> 17) & 0x7fe0);
  return out;
}

/**
 * An HDR colour as `rgb9e5ufloat` holds it: three 9-bit channels that share an exponent, clamped to [0, 65,408]. A
 * tie goes up. The error is at most 1/511 of the largest channel, or 2^-25 below 2^-16. {@link unpackRgb9e5} reads
 * it back.
 */
export function packRgb9e5(rgb: ReadonlyVec3): number {
  // In units of the finest step.
  const red = clampChannel(rgb[0], 65408) * 0x1000000;
  const green = clampChannel(rgb[1], 65408) * 0x1000000;
  const blue = clampChannel(rgb[2], 65408) * 0x1000000;
  // The smallest exponent at which the largest channel rounds to less than 512.
  const exponent = 32 - Math.clz32(Math.max(red, green, blue) / 511.5);
  const step = (1 << exponent) >>> 0;
  const low = (red / step + 0.5) | ((green / step + 0.5) << 9);
  return (low | ((blue / step + 0.5) << 18) | (exponent << 27)) >>> 0;
}

/** The exact value of an `rgb9e5ufloat` texel, as from {@link packRgb9e5}. Every code is finite. */
export function unpackRgb9e5<Out extends WritableVec3 = Vec3>(
  code: number,
  out: Out = newVec3(),
): Filled<Out> {
  const step = ((1 << (code >>> 27)) >>> 0) / 0x1000000;
  out[0] = (code & 511) * step;
  out[1] = ((code >>> 9) & 511) * step;
  out[2] = ((code >>> 18) & 511) * step;
  return out;
}

/**
 * Removes the gamma from one channel of an sRGB colour, by the piecewise curve of IEC 61966-2-1. Nothing is
 * clamped: the curve goes on above 1 and is mirrored below 0, as in extended sRGB. Alpha is linear already. See
 * {@link linearToSrgb}.
 */
export function srgbToLinear(x: number): number {
  const magnitude = Math.abs(x);
  return magnitude <= 0.04045 ? x / 12.92 : Math.sign(x) * ((magnitude + 0.055) / 1.055) ** 2.4;
}

/**
 * Applies sRGB's gamma to one channel of a linear colour. It is the inverse of {@link srgbToLinear}, and clamps
 * nothing either.
 */
export function linearToSrgb(x: number): number {
  const magnitude = Math.abs(x);
  if (magnitude <= 0.0031308) return x * 12.92;
  const power = magnitude ** (1 / 2.4);
  // Unlike 1.055 × power − 0.055, this takes 1 to exactly 1.
  return Math.sign(x) * (power + 0.055 * (power - 1));
}
