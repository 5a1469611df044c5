// Noise on a grid of unit cells. A position is split into a cell and a fraction before anything else, so
// the result is as accurate far out as at the origin.

import { hashBits } from './internal/hash.ts';
import { hashAxis, latticeSlope2, latticeSlope3, latticeValue } from './internal/lattice.ts';
import type { ReadonlyVec2, ReadonlyVec3 } from './types.ts';

/** The weight of a corner that is `offset` away on one axis: Perlin's quintic, in a form that does not cancel. */
function fade(offset: number): number {
  const s = 0.5 - Math.abs(offset);
  return 0.5 + s * (1.875 + s * s * (6 * s * s - 5));
}

/** Interpolates the corners of the cell around `p`, which hold gradients for Perlin noise, or else values. */
function gridNoise2(p: ReadonlyVec2, key: number, isGradient: boolean): number {
  const cellX = Math.floor(p[0]);
  const cellY = Math.floor(p[1]);
  let sum = 0;
  for (let i = 0; i < 2; i++) {
    const x = p[0] - cellX - i;
    const hashX = hashAxis(0, key, (cellX | 0) + i);
    for (let j = 0; j < 2; j++) {
      const y = p[1] - cellY - j;
      const hash = hashAxis(hashX, key, (cellY | 0) + j);
      sum += fade(x) * fade(y) * (isGradient ? latticeSlope2(hash, x, y) : latticeValue(hash));
    }
  }
  return sum;
}

function gridNoise3(p: ReadonlyVec3, key: number, isGradient: boolean): number {
  const cellX = Math.floor(p[0]);
  const cellY = Math.floor(p[1]);
  const cellZ = Math.floor(p[2]);
  let sum = 0;
  for (let i = 0; i < 2; i++) {
    const x = p[0] - cellX - i;
    const hashX = hashAxis(0, key, (cellX | 0) + i);
    for (let j = 0; j < 2; j++) {
      const y = p[1] - cellY - j;
      const hashXy = hashAxis(hashX, key, (cellY | 0) + j);
      const weightXy = fade(x) * fade(y);
      for (let k = 0; k < 2; k++) {
        const z = p[2] - cellZ - k;
        const hash = hashAxis(hashXy, key, (cellZ | 0) + k);
        sum += weightXy * fade(z) * (isGradient ? latticeSlope3(hash, x, y, z) : latticeValue(hash));
      }
    }
  }
  return sum;
}

/**
 * Value noise in [−1, 1]: a random value at each integer point, smoothly blended. `seed` is a u32. It is
 * the cheapest noise, and shows its grid the most; see {@link noiseSimplex2}.
 */
export function noiseValue2(p: ReadonlyVec2, seed: number): number {
  return gridNoise2(p, hashBits(seed), false);
}

/** {@link noiseValue2} in three dimensions. */
export function noiseValue3(p: ReadonlyVec3, seed: number): number {
  return gridNoise3(p, hashBits(seed), false);
}

/**
 * Ken Perlin's gradient noise, in [−1, 1]. `seed` is a u32. It is 0 at every integer point, so scale pixel
 * or tile coordinates down first. {@link noiseSimplex2} has no such points.
 */
export function noisePerlin2(p: ReadonlyVec2, seed: number): number {
  // The best gradient at every corner would give 0.660817.
  return 1.513 * gridNoise2(p, hashBits(seed), true);
}

/** {@link noisePerlin2} in three dimensions. */
export function noisePerlin3(p: ReadonlyVec3, seed: number): number {
  // The best gradient at every corner would give 1.036354.
  return 0.9649 * gridNoise3(p, hashBits(seed), true);
}
