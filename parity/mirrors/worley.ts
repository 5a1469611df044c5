import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';

const { args, gridPoints2, gridPoints3, u32s } = domains;

const tolerance = tolerances.floats({
  k: 12,
  scale: scales.unit,
  reason: 'The cell is exact. A sum of squares and a square root of 4.5 ULP give a distance of up to √3.',
});

export default [
  mirror('noiseWorley2', {
    domain: args(gridPoints2, u32s),
    cases: {
      ...domains.SEEDED_GRID_CASES_2,
      'two cells down': [[0, 0], 4005],
      'two cells up': [[63 / 64, 63 / 64], 3823],
      'two cells down X': [[0, 63 / 64], 20977],
      'two cells up Y': [[0, 63 / 64], 51428],
    },
    tolerance,
  }),
  mirror('noiseWorley3', {
    domain: args(gridPoints3, u32s),
    cases: {
      ...domains.SEEDED_GRID_CASES_3,
      'two cells down': [[0, 0, 0], 1793],
      'two cells up': [[63 / 64, 63 / 64, 63 / 64], 1433],
      'two cells down X': [[0, 63 / 64, 0], 115789],
      'two cells up Y': [[0, 63 / 64, 0], 58474],
      'two cells down Z': [[0, 63 / 64, 0], 63501],
    },
    tolerance,
  }),
];
