// Normalised integers. A packer clamps, then takes floor(0.5 + M × x), where M is the largest code. That is
// WGSL's rule, which the built-in packers of real GPUs do not all keep at a tie.

import { newVec2, newVec4 } from './internal/create.ts';
import { fromSnorm, toSnorm, toUnorm } from './internal/quantize.ts';
import type { Filled, ReadonlyVec2, ReadonlyVec4, Vec2, Vec4, WritableVec2, WritableVec4 } from './types.ts';

/**
 * Packs an RGBA colour, or any four values, into a u32. They are clamped to [0, 1], with x in the low byte, as
 * `rgba8unorm` holds them. The error is at most 1/510. A tie rounds up, on every GPU. {@link unpackUnorm4x8} reads it
 * back. WGSL's own `pack4x8unorm` is smaller, but may round a code differently from the CPU.
 */
export function packUnorm4x8(v: ReadonlyVec4): number {
  const low = toUnorm(v[0], 255) | (toUnorm(v[1], 255) << 8);
  return (low | (toUnorm(v[2], 255) << 16) | (toUnorm(v[3], 255) << 24)) >>> 0;
}

/** Reads {@link packUnorm4x8}. 0 and 1 come back exactly. */
export function unpackUnorm4x8<Out extends WritableVec4 = Vec4>(
  code: number,
  out: Out = newVec4(),
): Filled<Out> {
  out[0] = (code & 255) / 255;
  out[1] = ((code >>> 8) & 255) / 255;
  out[2] = ((code >>> 16) & 255) / 255;
  out[3] = (code >>> 24) / 255;
  return out;
}

/**
 * Packs four values into a u32. They are clamped to [−1, 1], with x in the low byte, as `rgba8snorm` holds them.
 * The error is at most 1/254. A tie rounds up, on every GPU. {@link unpackSnorm4x8} reads it back.
 */
export function packSnorm4x8(v: ReadonlyVec4): number {
  const low = (toSnorm(v[0], 127) & 255) | ((toSnorm(v[1], 127) & 255) << 8);
  return (low | ((toSnorm(v[2], 127) & 255) << 16) | (toSnorm(v[3], 127) << 24)) >>> 0;
}

/** Reads {@link packSnorm4x8}. −1, 0 and 1 come back exactly, and the code −128 is also −1. */
export function unpackSnorm4x8<Out extends WritableVec4 = Vec4>(
  code: number,
  out: Out = newVec4(),
): Filled<Out> {
  out[0] = fromSnorm((code << 24) >> 24, 127);
  out[1] = fromSnorm((code << 16) >> 24, 127);
  out[2] = fromSnorm((code << 8) >> 24, 127);
  out[3] = fromSnorm(code >> 24, 127);
  return out;
}

/**
 * Packs two values, such as UV coordinates, into a u32. They are clamped to [0, 1], with x in the low bits, as
 * `unorm16x2` holds them. The error is at most 1/131,070. A tie rounds up, on every GPU. {@link unpackUnorm2x16}
 * reads it back.
 */
export function packUnorm2x16(v: ReadonlyVec2): number {
  return (toUnorm(v[0], 65535) | (toUnorm(v[1], 65535) << 16)) >>> 0;
}

/** Reads {@link packUnorm2x16}. 0 and 1 come back exactly. */
export function unpackUnorm2x16<Out extends WritableVec2 = Vec2>(
  code: number,
  out: Out = newVec2(),
): Filled<Out> {
  out[0] = (code & 0xffff) / 65535;
  out[1] = (code >>> 16) / 65535;
  return out;
}

/**
 * Packs two values into a u32. They are clamped to [−1, 1], with x in the low bits, as `snorm16x2` holds them. The
 * error is at most 1/65,534. A tie rounds up, on every GPU. {@link unpackSnorm2x16} reads it back.
 */
export function packSnorm2x16(v: ReadonlyVec2): number {
  return ((toSnorm(v[0], 32767) & 0xffff) | (toSnorm(v[1], 32767) << 16)) >>> 0;
}

/** Reads {@link packSnorm2x16}. −1, 0 and 1 come back exactly, and the code −32,768 is also −1. */
export function unpackSnorm2x16<Out extends WritableVec2 = Vec2>(
  code: number,
  out: Out = newVec2(),
): Filled<Out> {
  out[0] = fromSnorm((code << 16) >> 16, 32767);
  out[1] = fromSnorm(code >> 16, 32767);
  return out;
}

/**
 * Packs a colour with 10 bits a channel and 2 of alpha into a u32. It is clamped to [0, 1], with red in the low
 * bits, as `rgb10a2unorm` holds them. The error is at most 1/2,046 in colour and 1/6 in alpha.
 * {@link unpackRgb10a2} reads it back.
 */
export function packRgb10a2(rgba: ReadonlyVec4): number {
  const low = toUnorm(rgba[0], 1023) | (toUnorm(rgba[1], 1023) << 10);
  return (low | (toUnorm(rgba[2], 1023) << 20) | (toUnorm(rgba[3], 3) << 30)) >>> 0;
}

/** Reads {@link packRgb10a2}. 0 and 1 come back exactly. */
export function unpackRgb10a2<Out extends WritableVec4 = Vec4>(
  code: number,
  out: Out = newVec4(),
): Filled<Out> {
  out[0] = (code & 1023) / 1023;
  out[1] = ((code >>> 10) & 1023) / 1023;
  out[2] = ((code >>> 20) & 1023) / 1023;
  out[3] = (code >>> 30) / 3;
  return out;
}
