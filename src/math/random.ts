// Hashes, and maps from uniform numbers to shapes. None has any state.

import { newVec2, newVec3, newVec4 } from './internal/create.ts';
import { hashBits } from './internal/hash.ts';
import { scalarClamp } from './scalar.ts';
import type {
  Filled,
  Quat,
  ReadonlyVec2,
  ReadonlyVec3,
  Vec2,
  Vec3,
  WritableQuat,
  WritableVec2,
  WritableVec3,
} from './types.ts';

/**
 * Turns a hash or random bits into a uniform float in [0, 1), from the top 24 bits. Every result is an f32, so none
 * rounds up to 1.
 */
export function u32ToUnitFloat(bits: number): number {
  return (bits >>> 8) / 0x1000000;
}

/**
 * An integer hash, as for random numbers with no state in a shader. It maps u32 to u32, one to one, by Chris
 * Wellons's lowbias32, after adding 0x9e3779b9 so that 0 does not stay 0. It is not for cryptography. See
 * {@link hashCombine} for several values, and {@link u32ToUnitFloat} for a float.
 */
export function hashU32(value: number): number {
  return hashBits(value) >>> 0;
}

/** A hash of two u32, such as a seed and an index, in which their order matters. Nest it for more. */
export function hashCombine(a: number, b: number): number {
  return hashBits(hashBits(a) + b) >>> 0;
}

/**
 * A random point, uniform over the disk of radius 1. `u` is two uniform numbers, as from {@link pcg32NextFloat},
 * which are clamped to [0, 1].
 */
export function sampleUnitDisk<Out extends WritableVec2 = Vec2>(
  u: ReadonlyVec2,
  out: Out = newVec2(),
): Filled<Out> {
  const radius = Math.sqrt(scalarClamp(u[0], 0, 1));
  const angle = 2 * Math.PI * scalarClamp(u[1], 0, 1);
  out[0] = radius * Math.cos(angle);
  out[1] = radius * Math.sin(angle);
  return out;
}

/**
 * A random direction, uniform over the unit sphere. `u` is two uniform numbers, as from {@link pcg32NextFloat},
 * which are clamped to [0, 1]. `u[0]` runs from +Z to −Z.
 */
export function sampleUnitSphere<Out extends WritableVec3 = Vec3>(
  u: ReadonlyVec2,
  out: Out = newVec3(),
): Filled<Out> {
  const depth = scalarClamp(u[0], 0, 1);
  // Unlike √(1 − z²), this does not cancel at the poles.
  const radius = 2 * Math.sqrt(depth * (1 - depth));
  const angle = 2 * Math.PI * scalarClamp(u[1], 0, 1);
  out[0] = radius * Math.cos(angle);
  out[1] = radius * Math.sin(angle);
  out[2] = 1 - 2 * depth;
  return out;
}

/**
 * A uniform random rotation, by Ken Shoemake's method. `u` is three uniform numbers, as from
 * {@link pcg32NextFloat}, which are clamped to [0, 1].
 */
export function sampleQuat<Out extends WritableQuat = Quat>(
  u: ReadonlyVec3,
  out: Out = newVec4(),
): Filled<Out> {
  const share = scalarClamp(u[0], 0, 1);
  const xyRadius = Math.sqrt(share);
  const zwRadius = Math.sqrt(1 - share);
  const xyAngle = 2 * Math.PI * scalarClamp(u[1], 0, 1);
  const zwAngle = 2 * Math.PI * scalarClamp(u[2], 0, 1);
  out[0] = xyRadius * Math.cos(xyAngle);
  out[1] = xyRadius * Math.sin(xyAngle);
  out[2] = zwRadius * Math.sin(zwAngle);
  out[3] = zwRadius * Math.cos(zwAngle);
  return out;
}
