// Ken Perlin's simplex noise, on the axis-aligned lattices of Stefan Gustavson and Ian McEwan. Their skew
// is in whole and half cells, so it applies to the fraction of a position alone. The usual skew applies to
// the whole position, and in f32 loses accuracy with distance. A lattice point is hashed by its coordinates,
// doubled on the axes that have half cells.

import { hashBits } from './internal/hash.ts';
import { hashAxis, latticeJitter, latticeSlope2, latticeSlope3 } from './internal/lattice.ts';
import type { ReadonlyVec2, ReadonlyVec3 } from './types.ts';

/**
 * Simplex noise in [−1, 1], with features about 1 across. `seed` is a u32, which also shifts the lattice, so
 * integer points are not special. See {@link noiseFbm2} for finer detail.
 */
export function noiseSimplex2(p: ReadonlyVec2, seed: number): number {
  const key = hashBits(seed);
  const cellX = Math.floor(p[0]);
  // Odd rows are half a cell over, so rows are counted from an even one.
  const cellY = 2 * Math.floor(p[1] / 2);
  const x = p[0] - cellX + latticeJitter(key, 0);
  const y = p[1] - cellY + latticeJitter(key, 1);
  const u = Math.floor(x + y / 2) | 0;
  const v = Math.floor(y) | 0;
  const uFirst = Number(x + y / 2 - u >= y - v);
  let sum = 0;
  for (let corner = 0; corner < 3; corner++) {
    const row = v + ((corner + 1 - uFirst) >> 1);
    const halves = 2 * (u + ((corner + uFirst) >> 1)) - row;
    const hash = hashAxis(hashAxis(0, key, (cellX << 1) + halves), key, (cellY | 0) + row);
    const dx = x - halves / 2;
    const dy = y - row;
    // A corner's reach ends at the opposite edge. Any more would leave a seam there.
    const t = Math.max(0.8 - dx * dx - dy * dy, 0);
    sum += t * t * (t * t) * latticeSlope2(hash, dx, dy);
  }
  // The best gradient at every corner would give 0.0864645.
  return 11.565 * sum;
}

/** {@link noiseSimplex2} in three dimensions. */
export function noiseSimplex3(p: ReadonlyVec3, seed: number): number {
  const key = hashBits(seed);
  const cellX = Math.floor(p[0]);
  const cellY = Math.floor(p[1]);
  const cellZ = Math.floor(p[2]);
  const x = p[0] - cellX + latticeJitter(key, 0);
  const y = p[1] - cellY + latticeJitter(key, 1);
  const z = p[2] - cellZ + latticeJitter(key, 2);
  // These sums are positive, so truncating is flooring.
  const u = (y + z) | 0;
  const v = (x + z) | 0;
  const w = (x + y) | 0;
  // The corners step along the skewed axes, from the largest fraction to the smallest.
  const uOverV = Number(y + z - u >= x + z - v);
  const uOverW = Number(y + z - u >= x + y - w);
  const vOverW = Number(x + z - v >= x + y - w);
  let sum = 0;
  for (let corner = 0; corner < 4; corner++) {
    const i = u + ((corner + 1 + uOverV + uOverW) >> 2);
    const j = v + ((corner + 2 - uOverV + vOverW) >> 2);
    const k = w + ((corner + 3 - uOverW - vOverW) >> 2);
    let hash = hashAxis(0, key, (cellX << 1) + j + k - i);
    hash = hashAxis(hash, key, (cellY << 1) + i + k - j);
    hash = hashAxis(hash, key, (cellZ << 1) + i + j - k);
    const dx = x - (j + k - i) / 2;
    const dy = y - (i + k - j) / 2;
    const dz = z - (i + j - k) / 2;
    const t = Math.max(0.5 - dx * dx - dy * dy - dz * dz, 0);
    sum += t * t * (t * t) * latticeSlope3(hash, dx, dy, dz);
  }
  // The best gradient at every corner would give 0.0130072.
  return 76.88 * sum;
}

const octavePoint = /* @__PURE__ */ new Float64Array(3);

function sumOctaves(
  p: ReadonlyVec2 | ReadonlyVec3,
  dimensions: number,
  seed: number,
  octaves: number,
  gain: number,
): number {
  // A float this large is a multiple of the period, so the clamp only keeps the doubling finite.
  for (let axis = 0; axis < dimensions; axis++)
    octavePoint[axis] = Math.min(Math.max(p[axis], -(2 ** 100)), 2 ** 100);
  let sum = 0;
  let total = 0;
  let amplitude = 1;
  for (let octave = 0; octave < Math.min(octaves, 24); octave++) {
    const octaveSeed = (seed + Math.imul(octave, 0x632be5ab)) | 0;
    sum +=
      amplitude *
      (dimensions === 2 ? noiseSimplex2(octavePoint, octaveSeed) : noiseSimplex3(octavePoint, octaveSeed));
    total += amplitude;
    amplitude *= Math.min(Math.max(gain, 0), 1);
    for (let axis = 0; axis < dimensions; axis++) octavePoint[axis] *= 2;
  }
  return sum / Math.max(total, 1);
}

/**
 * Fractal Brownian motion (fBm) in [−1, 1], as for terrain or clouds: a weighted mean of `octaves` layers of
 * {@link noiseSimplex2}, each with a seed of its own, twice the frequency and `gain` times the weight of the last.
 * Doubling is exact, so fine octaves agree on CPU and GPU. `gain` is clamped to [0, 1], and 0.5 is usual. `octaves`
 * is an integer; none gives 0, and those after the 24th, finer than f32 resolves, are left out.
 */
export function noiseFbm2(p: ReadonlyVec2, seed: number, octaves: number, gain: number): number {
  return sumOctaves(p, 2, seed, octaves, gain);
}

/** {@link noiseFbm2} in three dimensions, of {@link noiseSimplex3}. */
export function noiseFbm3(p: ReadonlyVec3, seed: number, octaves: number, gain: number): number {
  return sumOctaves(p, 3, seed, octaves, gain);
}
