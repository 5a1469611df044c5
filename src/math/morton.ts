// G. M. Morton's Z-order: cells that are near in space tend to be near in a list sorted by code.

import { newVec2, newVec3 } from './internal/create.ts';
import type { Filled, ReadonlyVec2, ReadonlyVec3, Vec2, Vec3, WritableVec2, WritableVec3 } from './types.ts';

/** Two unsigned integers: a `vec2u` in WGSL. */
export type ReadonlyCell2 = ReadonlyVec2 | Readonly<Uint32Array>;
export type WritableCell2 = WritableVec2 | Uint32Array;
/** Three unsigned integers: a `vec3u` in WGSL. */
export type ReadonlyCell3 = ReadonlyVec3 | Readonly<Uint32Array>;
export type WritableCell3 = WritableVec3 | Uint32Array;

function spreadBy2(value: number): number {
  let bits = value & 0xffff;
  bits = (bits | (bits << 8)) & 0x00ff00ff;
  bits = (bits | (bits << 4)) & 0x0f0f0f0f;
  bits = (bits | (bits << 2)) & 0x33333333;
  return (bits | (bits << 1)) & 0x55555555;
}

function gatherBy2(code: number): number {
  let bits = code & 0x55555555;
  bits = (bits | (bits >> 1)) & 0x33333333;
  bits = (bits | (bits >> 2)) & 0x0f0f0f0f;
  bits = (bits | (bits >> 4)) & 0x00ff00ff;
  return (bits | (bits >> 8)) & 0xffff;
}

function spreadBy3(value: number): number {
  let bits = value & 0x3ff;
  bits = (bits | (bits << 16)) & 0x030000ff;
  bits = (bits | (bits << 8)) & 0x0300f00f;
  bits = (bits | (bits << 4)) & 0x030c30c3;
  return (bits | (bits << 2)) & 0x09249249;
}

function gatherBy3(code: number): number {
  let bits = code & 0x09249249;
  bits = (bits | (bits >> 2)) & 0x030c30c3;
  bits = (bits | (bits >> 4)) & 0x0300f00f;
  bits = (bits | (bits >> 8)) & 0x030000ff;
  return (bits | (bits >> 16)) & 0x3ff;
}

/**
 * The Morton code, or Z-order index, of a 2D cell, as for sorting by position. It interleaves the bits of two
 * integers from 0 to 65,535, with x in the lowest bit. Others wrap into that range. {@link mortonDecode2} undoes
 * it.
 */
export function mortonEncode2(cell: ReadonlyCell2): number {
  return (spreadBy2(cell[0]) | (spreadBy2(cell[1]) << 1)) >>> 0;
}

/** The cell for a code from {@link mortonEncode2}. */
export function mortonDecode2<Out extends WritableCell2 = Vec2>(
  code: number,
  out: Out = newVec2(),
): Filled<Out> {
  out[0] = gatherBy2(code);
  out[1] = gatherBy2(code >> 1);
  return out;
}

/**
 * The Morton code, or Z-order index, of a 3D cell, as for sorting by position. It interleaves three integers from 0
 * to 1,023 into 30 bits, with x in the lowest. Others wrap into that range. {@link mortonDecode3} undoes it.
 */
export function mortonEncode3(cell: ReadonlyCell3): number {
  return spreadBy3(cell[0]) | (spreadBy3(cell[1]) << 1) | (spreadBy3(cell[2]) << 2);
}

/** The cell for a code from {@link mortonEncode3}. The top two bits are ignored. */
export function mortonDecode3<Out extends WritableCell3 = Vec3>(
  code: number,
  out: Out = newVec3(),
): Filled<Out> {
  out[0] = gatherBy3(code);
  out[1] = gatherBy3(code >> 1);
  out[2] = gatherBy3(code >> 2);
  return out;
}
