import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';

const { args, between, gridPoints2, gridPoints3, integers, oneOf, u32s } = domains;

const octaves = oneOf(integers(1, 8), integers(0, 26));
const gains = between(-0.1, 1.1);

const oneOctave = tolerances.floats({
  k: 40,
  scale: scales.unit,
  reason:
    'The cell is exact. The position inside it is rounded once, under a slope of up to 7, and each falloff is a fourth power.',
});
const manyOctaves = tolerances.floats({
  k: 64,
  scale: scales.unit,
  reason: 'Doubling is exact, so this is a mean of up to 24 errors of simplex noise, with its own rounding.',
});

export default [
  mirror('noiseSimplex2', {
    domain: args(gridPoints2, u32s),
    cases: domains.SEEDED_GRID_CASES_2,
    tolerance: oneOctave,
  }),
  mirror('noiseSimplex3', {
    domain: args(gridPoints3, u32s),
    cases: domains.SEEDED_GRID_CASES_3,
    tolerance: oneOctave,
  }),
  mirror('noiseFbm2', {
    domain: args(gridPoints2, u32s, octaves, gains),
    cases: {
      'no octaves': [[0.3, -1.7], 1, 0, 0.5],
      'too many octaves': [[0.3, -1.7], 1, 0xffffffff, 1],
      'the largest floats': [[math.F32_MAX, -math.F32_MAX], 1, 24, 1],
    },
    tolerance: manyOctaves,
  }),
  mirror('noiseFbm3', {
    domain: args(gridPoints3, u32s, octaves, gains),
    cases: {
      'no octaves': [[0.3, -1.7, 5.1], 1, 0, 0.5],
      'too many octaves': [[0.3, -1.7, 5.1], 1, 0xffffffff, 1],
      'the largest floats': [[math.F32_MAX, -math.F32_MAX, 0.25], 1, 24, 1],
    },
    tolerance: manyOctaves,
  }),
];
