// The pyramid's levels and its test on the CPU. Each step is that of the GPU, with half of its allowance for rounding,
// so the GPU keeps all that this keeps.

import {
  aabbEmpty,
  type ReadonlyMat4,
  type ReadonlySphere,
  scalarClamp,
  sphereProjectBounds,
} from '../../../../math/index.ts';
import { levelSizes } from '../description.ts';

/** Each texel has the least nearness of the pixels under it: 1 at the near plane, and 0 at the far one. */
interface Level {
  readonly width: number;
  readonly height: number;
  readonly texels: Float32Array;
}

/** The least of the texels from `left` to `right` and from `top` to `bottom`. It is NaN if any of them is. */
function leastIn({ width, texels }: Level, left: number, right: number, top: number, bottom: number): number {
  let least = Infinity;
  for (let y = top; y <= bottom; y++)
    for (let x = left; x <= right; x++) least = Math.min(least, texels[y * width + x]);
  return least;
}

/** A level's size is rounded down, so its last row and column also take what is left over. */
function reduce(finer: Level, { width, height, texels }: Level): void {
  const { texels: from, width: across } = finer;
  for (let y = 0; y < height; y++) {
    const bottom = y === height - 1 ? finer.height - 1 : 2 * y + 1;
    const squares = bottom === 2 * y + 1 ? width - 1 : 0;
    for (let x = 0, at = 2 * y * across; x < squares; x++, at += 2)
      texels[y * width + x] = Math.min(from[at], from[at + 1], from[at + across], from[at + across + 1]);
    for (let x = squares; x < width; x++)
      texels[y * width + x] = leastIn(finer, 2 * x, x === width - 1 ? across - 1 : 2 * x + 1, 2 * y, bottom);
  }
}

function createLevels(across: number, down: number): Level[] {
  return levelSizes(across, down).map(([width, height]) => ({
    width,
    height,
    texels: new Float32Array(width * height),
  }));
}

/** The size of the terms of one clip coordinate, which bounds its error in the shader that draws. */
function termsOf(m: ReadonlyMat4, row: number, sphere: ReadonlySphere): number {
  let sum = Math.abs(m[row + 12]);
  for (let i = 0; i < 3; i++) sum += Math.abs(m[row + 4 * i]) * (Math.abs(sphere[i]) + Math.abs(sphere[3]));
  return sum;
}

/** The pixel at an NDC coordinate, moved by as much as a rasteriser moves a vertex. */
function pixelAt(ndc: number, size: number, side: number): number {
  return Math.floor(scalarClamp((ndc + 1) * 0.5 * size + side / 16, 0, size - 1));
}

export class Levels {
  readonly #reverseZ: boolean;
  readonly #bounds = aabbEmpty();
  #levels = createLevels(1, 1);

  constructor(reverseZ: boolean) {
    this.#reverseZ = reverseZ;
  }

  build(depths: Float32Array, width: number, height: number): void {
    if (this.#levels[0].width !== width || this.#levels[0].height !== height)
      this.#levels = createLevels(width, height);
    const levels = this.#levels;
    const { texels } = levels[0];
    if (this.#reverseZ) texels.set(depths);
    else for (let i = 0; i < texels.length; i++) texels[i] = 1 - depths[i] - 2 ** -23;
    for (let i = 1; i < levels.length; i++) reduce(levels[i - 1], levels[i]);
  }

  /** Whether they hide all of the sphere. */
  hide(m: ReadonlyMat4, sphere: ReadonlySphere): boolean {
    const levels = this.#levels;
    const w = m[3] * sphere[0] + m[7] * sphere[1] + m[11] * sphere[2] + m[15];
    const leastW = w - Math.abs(sphere[3]) * Math.sqrt(m[3] ** 2 + m[7] ** 2 + m[11] ** 2);
    const termsOfW = termsOf(m, 3, sphere);
    if (!(leastW > 2 ** -13 * termsOfW)) return false;
    const { min: low, max: high } = sphereProjectBounds(m, sphere, this.#bounds);
    for (let i = 0; i < 3; i++) {
      const slack = (2 ** -20 * (termsOf(m, i, sphere) + Math.max(-low[i], high[i]) * termsOfW)) / leastW;
      if (!(slack < Infinity)) return false;
      low[i] -= slack;
      high[i] += slack;
    }
    const nearness = Math.max(this.#reverseZ ? high[2] : 1 - low[2], 0);
    const left = pixelAt(low[0], levels[0].width, -1);
    const right = pixelAt(high[0], levels[0].width, 1);
    const top = pixelAt(-high[1], levels[0].height, -1);
    const bottom = pixelAt(-low[1], levels[0].height, 1);
    // The finest level at which any rectangle of that size is within 4 by 4 texels.
    const level = 32 - Math.clz32((Math.max(right - left, bottom - top, 1) - 1) / 3);
    const { width, height, texels } = levels[level];
    for (let y = Math.min(top >> level, height - 1); y <= Math.min(bottom >> level, height - 1); y++)
      for (let x = Math.min(left >> level, width - 1); x <= Math.min(right >> level, width - 1); x++)
        if (!(nearness < texels[y * width + x])) return false;
    return true;
  }
}
