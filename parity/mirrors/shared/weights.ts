import type { Vec4 } from '../../../src/math/index.ts';
import type { Domain } from '../../domains/index.ts';

/** The weights of a vertex's joints: fractions or 8-bit codes, of any sum, some of them zero or negative. */
export const skinWeights: Domain<Vec4> = (random) => {
  const coded = random.chance(0.3);
  return [0, 1, 2, 3].map(() => {
    if (random.chance(0.25)) return random.pick([0, 0, -0.5]);
    return coded ? random.integer(1, 255) : random.between(0.001, 1);
  }) as Vec4;
};
