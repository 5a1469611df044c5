import type { ReadonlyVec4, Vec4 } from '../types.ts';

/**
 * Scales four weights to sum to 1, and gives the index of the first that is greatest. A negative weight
 * counts as 0, and if none is positive the first takes all.
 */
export function normalizeWeights(weights: ReadonlyVec4, out: Vec4): number {
  let sum = 0;
  let heaviest = 0;
  for (let i = 0; i < 4; i++) {
    sum += out[i] = Math.max(weights[i], 0);
    if (out[i] > out[heaviest]) heaviest = i;
  }
  if (sum === 0) sum = out[0] = 1;
  for (let i = 0; i < 4; i++) out[i] /= sum;
  return heaviest;
}
