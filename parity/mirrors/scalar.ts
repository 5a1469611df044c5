import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';
import { equality, largestGap } from './shared/equality.ts';
import { promising } from './shared/promises.ts';

const { angles, args, floats, fractions, oneOf } = domains;
const { F32_MAX } = math;

/** Ranges in either direction, some of them narrow and far from zero. */
const ranges: domains.Domain<[number, number]> = (random) => {
  const start = floats()(random);
  return [start, random.chance(0.3) ? start * (1 + floats(1e-6, 1)(random)) : floats()(random)];
};
const rangesWithPoint: domains.Domain<[number, number, number]> = (random) => {
  const range = ranges(random);
  return [...range, math.scalarLerp(...range, fractions(random))];
};

const conversion = tolerances.floats({
  k: 2,
  scale: scales.result,
  reason: 'A product with a rounded constant.',
});

export default [
  mirror('degToRad', {
    domain: args(floats()),
    tolerance: conversion,
  }),
  mirror('radToDeg', {
    domain: args(floats()),
    tolerance: conversion,
  }),
  mirror('scalarEquals', {
    domain: (random) => {
      const a = floats(1e-9, 1e12)(random);
      const tolerance = random.magnitude(1e-7, 1e-1);
      return [a, domains.almost(random, a, tolerance), tolerance];
    },
    exactCases: {
      'at the absolute tolerance': [0.5, 0.75, 0.25],
      'at the relative tolerance': [-8, -6, 0.25],
      'no tolerance': [3, 3, 0],
      'a negative tolerance': [3, 3, -1],
      'the largest floats': [F32_MAX, -F32_MAX, 0.5],
    },
    tolerance: equality<number>((a, b) => largestGap([a], [b])),
  }),
  mirror('scalarClamp', {
    domain: args(floats(), floats(), floats()),
    cases: { 'an inverted range': [5, 2, 1] },
    tolerance: tolerances.exact('The result is one of the inputs.'),
  }),
  mirror('scalarLerp', {
    domain: (random) => [...ranges(random), fractions(random)],
    cases: { 'a small end': [1e8, 1, 1], 'a small start': [1, 1e8, 0], halfway: [3, 1, 0.5] },
    tolerance: tolerances.floats({
      k: 4,
      scale: scales.terms,
      reason: 'Two differences, a product and a sum.',
    }),
  }),
  mirror('scalarInverseLerp', {
    domain: rangesWithPoint,
    cases: { 'an empty range': [2, 2, 3], 'the largest float': [0, 3, math.F32_MAX] },
    tolerance: tolerances.floats({
      k: 5,
      scale: scales.result,
      reason: 'Two differences of inputs, and a division of 2.5 ULP.',
    }),
  }),
  mirror('scalarRemap', {
    domain: (random) => {
      const [start, end, x] = rangesWithPoint(random);
      return [x, start, end, ...ranges(random)];
    },
    cases: { 'an empty range': [3, 2, 2, 10, 20] },
    tolerance: tolerances.floats({
      k: 8,
      scale: scales.terms,
      reason: 'An inverse lerp, whose error the lerp stretches over the output range.',
    }),
  }),
  mirror('scalarSmoothstep', {
    domain: rangesWithPoint,
    cases: {
      'before a step': [2, 2, 1],
      'on a step': [2, 2, 2],
      'far past a narrow range': [0, 1e-30, 1e30],
      'far before a narrow, falling range': [0, -1e-30, 1e30],
    },
    tolerance: tolerances.floats({
      k: 12,
      scale: scales.result,
      reason: 'An inverse lerp of 4.5 ULP, which is squared, and three more roundings.',
    }),
  }),
  mirror('scalarWrapAngle', {
    domain: args(oneOf(angles, floats(1e-30, 3e38))),
    exactCases: {
      'just under a half turn': [Math.PI - 2e-7],
      'just over a half turn': [Math.PI],
      'a turn back': [-2 * Math.PI],
      'so little short of an odd half turn that f32 would round past π': [534117.875],
    },
    tolerance: promising(
      'within ±π, and unchanged if it was already',
      (value, _, { inputs: [[angle]] }) =>
        Math.abs(angle) <= Math.PI ? Math.abs(value - angle) : Math.abs(value) - Math.PI,
      tolerances.exceptAtJump(
        {
          margin: (angle: number) => Math.PI - Math.abs(math.scalarWrapAngle(angle)),
          k: 0.1,
          scale: scales.unit,
          reason: 'Within the error of the reduction, π and −π may trade places.',
        },
        tolerances.floats({
          k: 8,
          scale: scales.unit,
          reason: 'The reduction is exact to 2^-30 of a turn, and a result of up to π rounds three times.',
        }),
      ),
    ),
  }),
  mirror('scalarLerpAngle', {
    domain: args(angles, angles, fractions),
    cases: { 'across the seam': [3, -3, 0.5] },
    tolerance: tolerances.exceptAtJump(
      {
        margin: (a: number, b: number, _t: number) => Math.PI - Math.abs(math.scalarWrapAngle(b - a)),
        k: 2,
        scale: scales.inputs('a', 'b'),
        reason: 'Half a turn apart, either way round is as short.',
      },
      tolerances.floats({
        k: 6,
        scale: scales.terms,
        reason: 'A difference, its wrap, a product and a sum.',
      }),
    ),
  }),
  mirror('scalarDamp', {
    domain: (random) => [...ranges(random), random.magnitude(1e-3, 50), random.magnitude(1e-4, 1)],
    cases: { 'no time': [1, 1e8, 5, 0], 'negative time': [1, 2, 5, -1], 'a long time': [1e8, 1, 5, 1e4] },
    tolerance: tolerances.floats({
      k: 6,
      scale: scales.terms,
      reason: 'An exponential of 3 + 2|x| ULP or a series, and a lerp.',
    }),
  }),
];
