// Steven Worley's cellular noise, with one point anywhere in each unit cell. The nearest point may be two
// cells away, so the usual search of three cells on each axis leaves seams. This one is exact.

import { hashBits } from './internal/hash.ts';
import { hashAxis, latticeJitter } from './internal/lattice.ts';
import type { ReadonlyVec2, ReadonlyVec3 } from './types.ts';

/**
 * The four cells to search on one axis, nearest first: for a fraction below 1/2, then for the others. The
 * second cell on the far side is never nearer than the point in the position's own cell.
 */
const SEARCH_ORDER = /* @__PURE__ */ Int8Array.of(0, -1, 1, -2, 0, 1, -1, 2);

function nthCell(fraction: number, n: number): number {
  return SEARCH_ORDER[4 * Number(fraction >= 0.5) + n];
}

/** The squared distance to a cell on one axis. */
function squaredGap(fraction: number, cell: number): number {
  const gap = cell === 0 ? 0 : Math.abs(cell + 0.5 - fraction) - 0.5;
  return gap * gap;
}

/**
 * Worley noise, also called cellular or Voronoi noise: the distance to the nearest of a set of random points. Each
 * unit cell has one, so the result is in [0, √2]. `seed` is a u32.
 */
export function noiseWorley2(p: ReadonlyVec2, seed: number): number {
  const key = hashBits(seed);
  const x = p[0] - Math.floor(p[0]);
  const y = p[1] - Math.floor(p[1]);
  let nearest = 2;
  for (let a = 0; a < 4; a++) {
    const i = nthCell(x, a);
    const gapX = squaredGap(x, i);
    if (gapX >= nearest) break;
    const hashX = hashAxis(0, key, (Math.floor(p[0]) | 0) + i);
    for (let b = 0; b < 4; b++) {
      const j = nthCell(y, b);
      if (gapX + squaredGap(y, j) >= nearest) break;
      const hash = hashAxis(hashX, key, (Math.floor(p[1]) | 0) + j);
      const dx = i + latticeJitter(hash, 0) - x;
      const dy = j + latticeJitter(hash, 1) - y;
      nearest = Math.min(nearest, dx * dx + dy * dy);
    }
  }
  return Math.sqrt(nearest);
}

/** {@link noiseWorley2} in three dimensions, so in [0, √3]. */
export function noiseWorley3(p: ReadonlyVec3, seed: number): number {
  const key = hashBits(seed);
  const x = p[0] - Math.floor(p[0]);
  const y = p[1] - Math.floor(p[1]);
  const z = p[2] - Math.floor(p[2]);
  let nearest = 3;
  for (let a = 0; a < 4; a++) {
    const i = nthCell(x, a);
    const gapX = squaredGap(x, i);
    if (gapX >= nearest) break;
    const hashX = hashAxis(0, key, (Math.floor(p[0]) | 0) + i);
    for (let b = 0; b < 4; b++) {
      const j = nthCell(y, b);
      const gapXy = gapX + squaredGap(y, j);
      if (gapXy >= nearest) break;
      const hashXy = hashAxis(hashX, key, (Math.floor(p[1]) | 0) + j);
      for (let c = 0; c < 4; c++) {
        const k = nthCell(z, c);
        if (gapXy + squaredGap(z, k) >= nearest) break;
        const hash = hashAxis(hashXy, key, (Math.floor(p[2]) | 0) + k);
        const dx = i + latticeJitter(hash, 0) - x;
        const dy = j + latticeJitter(hash, 1) - y;
        const dz = k + latticeJitter(hash, 2) - z;
        nearest = Math.min(nearest, dx * dx + dy * dy + dz * dz);
      }
    }
  }
  return Math.sqrt(nearest);
}
