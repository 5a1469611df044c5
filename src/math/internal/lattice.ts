// The random values and gradients at the lattice points of noise. Saved worlds depend on every bit of them.

import { hashBits } from './hash.ts';

/**
 * Takes one more coordinate into a point's hash, which starts at 0. The key, a hash of the seed, enters
 * with each coordinate: otherwise two seeds would be the same noise, shifted.
 */
export function hashAxis(hash: number, key: number, coordinate: number): number {
  return hashBits(((hash ^ key) + coordinate) | 0);
}

/** A value in (−1, 1). */
export function latticeValue(hash: number): number {
  return ((hash >>> 8) | 1) / 0x800000 - 1;
}

/** One coordinate of a point inside the unit cell, from 10 bits. */
export function latticeJitter(hash: number, axis: number): number {
  return (((hash >>> (10 * axis)) & 1023) + 0.5) / 1024;
}

const COS_SIN_22_5 = [0.9238795325112867, 0.3826834323650898];

/** The dot product of (x, y) with one of the 8 unit vectors at an odd multiple of 22.5°. */
export function latticeSlope2(hash: number, x: number, y: number): number {
  const swap = (hash >>> 2) & 1;
  return x * COS_SIN_22_5[swap] * (1 - 2 * (hash & 1)) + y * COS_SIN_22_5[1 - swap] * (1 - (hash & 2));
}

/** The dot product of (x, y, z) with one of the 12 vectors from a cube's centre to its edges. */
export function latticeSlope3(hash: number, x: number, y: number, z: number): number {
  const kept = 7 ^ (1 << (((hash >>> 16) * 3) >>> 16));
  const negated = hash & kept;
  return (
    x * ((kept & 1) - 2 * (negated & 1)) +
    y * (((kept >> 1) & 1) - (negated & 2)) +
    z * ((kept >> 2) - 2 * (negated >> 2))
  );
}
