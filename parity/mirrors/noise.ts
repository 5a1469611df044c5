import type * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';
import { exactInExactCases } from './shared/promises.ts';

const { args, gridPoints2, gridPoints3, u32s } = domains;

const tolerance = tolerances.floats({
  k: 32,
  scale: scales.unit,
  reason:
    'The cell is exact. Each weight is a product of up to three quintics, and up to eight terms are summed.',
});

export default [
  mirror('noiseValue2', {
    domain: args(gridPoints2, u32s),
    cases: domains.SEEDED_GRID_CASES_2,
    // Saved worlds depend on every bit of the values at the lattice's points.
    exactCases: Object.fromEntries(
      [0, 1, 2, 3, 4, 5].map((x): [string, [math.Vec2, number]] => [
        `the lattice point at ${x}`,
        [[x, -3], 7],
      ]),
    ),
    tolerance: exactInExactCases(tolerance),
  }),
  mirror('noiseValue3', {
    domain: args(gridPoints3, u32s),
    cases: domains.SEEDED_GRID_CASES_3,
    tolerance,
  }),
  mirror('noisePerlin2', {
    domain: args(gridPoints2, u32s),
    cases: domains.SEEDED_GRID_CASES_2,
    tolerance,
  }),
  mirror('noisePerlin3', {
    domain: args(gridPoints3, u32s),
    cases: domains.SEEDED_GRID_CASES_3,
    tolerance,
  }),
];
