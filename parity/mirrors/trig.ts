import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';

const anyAngle = domains.args(domains.oneOf(domains.angles, domains.angles, domains.floats(1e-30, 3e38)));
const angleCases: Record<string, [number]> = {
  zero: [0],
  'a quarter turn': [Math.PI / 2],
  'a half turn': [-Math.PI],
  'between two quadrants': [Math.PI / 4],
  'the largest float': [math.F32_MAX],
};
const wave = tolerances.floats({
  k: 2,
  scale: scales.unit,
  reason: 'The reduction is exact to 2^-30 of a turn, and the series rounds a few times.',
});

const sines = domains.args(
  domains.oneOf(
    domains.between(-1.01, 1.01),
    domains.floats(1e-30, 1),
    (random) => random.sign() * (1 - random.magnitude(1e-8, 1e-2)),
  ),
);
const sineCases: Record<string, [number]> = {
  zero: [0],
  one: [1],
  'minus one': [-1],
  'just over one': [1 + 2 ** -23],
  'far below': [-1e30],
};
const arc = tolerances.floats({
  k: 8,
  scale: scales.result,
  reason: 'A square root, two divisions and a series, none of which cancels.',
});

export default [
  mirror('scalarSin', {
    domain: anyAngle,
    cases: angleCases,
    tolerance: wave,
  }),
  mirror('scalarCos', {
    domain: anyAngle,
    cases: angleCases,
    tolerance: wave,
  }),
  mirror('scalarTan', {
    domain: domains.args(domains.angles),
    cases: angleCases,
    tolerance: tolerances.floats({
      k: 4,
      scale: scales.terms,
      reason: 'A quotient of two series. Near a pole, the slope magnifies the error of the reduction.',
    }),
  }),
  mirror('scalarAsin', {
    domain: sines,
    cases: sineCases,
    tolerance: arc,
  }),
  mirror('scalarAcos', {
    domain: sines,
    cases: sineCases,
    tolerance: arc,
  }),
  mirror('scalarAtan2', {
    domain: domains.vec2s(1e-20, 3e38),
    cases: {
      'the origin': [0, 0],
      'the negative axis': [-0, -1],
      'straight up': [1, 0],
      'the largest floats': [-math.F32_MAX, math.F32_MAX],
    },
    tolerance: arc,
  }),
];
