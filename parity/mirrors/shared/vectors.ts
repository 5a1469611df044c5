// The registrations that vec2, vec3 and vec4 have in common.

import * as math from '../../../src/math/f64.ts';
import { almost, args, type Domain, floats, fractions, magnitudes, oneOf } from '../../domains/index.ts';
import type { Mirror } from '../../runner/mirror.ts';
import * as tolerances from '../../tolerances/index.ts';
import * as scales from '../../tolerances/scales.ts';
import type { Tolerance } from '../../tolerances/tolerance.ts';
import { mirror, type Name, type Trial } from './by-name.ts';
import { equality, largestGap } from './equality.ts';

type Operation<N = Name> = N extends `vec4${infer Suffix}` ? Suffix : never;

const { F32_MAX } = math;

const relative = (k: number, reason: string): Tolerance =>
  tolerances.floats({ k, scale: scales.result, reason });
const cancelling = (k: number, reason: string): Tolerance =>
  tolerances.floats({ k, scale: scales.terms, reason });

const oneRounding = relative(1, 'Each component rounds once.');
const picked = tolerances.exact('Each component is picked from the inputs, at most with another sign.');
const whole = tolerances.exact('A float rounded to an integer is a float.');
const root = relative(8, 'A sum of squares, and a square root of 4.5 ULP.');
const squares = relative(6, 'A sum of squares, in which nothing cancels.');
const rescaled = relative(8, 'A sum of squares, an inverse square root of 2 ULP, and products.');

export function vectorMirrors(
  size: 2 | 3 | 4,
  vectors: (low?: number, high?: number) => Domain<number[]>,
): Mirror[] {
  /** Registers an operation at this size. The types cannot tell that its vectors are that long. */
  const sized = <Args extends unknown[]>(operation: Operation, trial: Trial<Args>): Mirror =>
    mirror(`vec${size}${operation}`, trial as never);

  /** A vector that repeats the given components. */
  const of = (...components: number[]): number[] =>
    Array.from({ length: size }, (_, i) => components[i % components.length]);
  const ordinary = vectors();
  const extreme = vectors(1e-25, 1e38);
  const neighbours: Domain<[number[], number[]]> = (random) => {
    const a = ordinary(random);
    const spread = random.magnitude(1e-7, 10);
    return [a, a.map((x) => x * (1 + spread * random.gaussian()))];
  };
  const pairs = oneOf(args(ordinary, ordinary), neighbours);
  const toRound = args(oneOf(vectors(0.1, 100), vectors(1e-6, 1e10)));
  const roundingCases: Record<string, [number[]]> = {
    halves: [of(0.5, -0.5, 2.5, -1.5)],
    'next to halves': [of(0.5 - 2 ** -25, -0.5 - 2 ** -24)],
    'odd integers with no room for a half': [of(2 ** 23 + 1, -(2 ** 23) - 1)],
  };

  return [
    sized('Add', { domain: pairs, tolerance: oneRounding }),
    sized('Subtract', { domain: pairs, tolerance: oneRounding }),
    sized('Multiply', { domain: pairs, tolerance: oneRounding }),
    sized('Divide', {
      domain: pairs,
      exactCases: {
        'by zero': [of(2, -2, 0), of(0, -0)],
        'zero by zero': [of(0), of(0)],
        'by the largest float': [of(F32_MAX, -1e30), of(F32_MAX)],
      },
      tolerance: relative(3, 'A division is within 2.5 ULP.'),
    }),
    sized('Scale', { domain: args(ordinary, floats()), tolerance: oneRounding }),
    sized('AddScaled', {
      domain: args(ordinary, ordinary, floats()),
      tolerance: cancelling(1, 'A product and a sum.'),
    }),
    sized('Negate', { domain: args(extreme), tolerance: picked }),
    sized('Min', { domain: pairs, tolerance: picked }),
    sized('Max', { domain: pairs, tolerance: picked }),
    sized('Clamp', {
      domain: args(ordinary, ordinary, ordinary),
      exactCases: {
        'an inverted range': [of(0, 5), of(2), of(1)],
      },
      tolerance: picked,
    }),
    sized('Abs', { domain: args(extreme), tolerance: picked }),
    sized('Floor', {
      domain: toRound,
      exactCases: roundingCases,
      tolerance: whole,
    }),
    sized('Ceil', {
      domain: toRound,
      exactCases: roundingCases,
      tolerance: whole,
    }),
    sized('Round', {
      domain: toRound,
      exactCases: roundingCases,
      tolerance: whole,
    }),
    sized('Dot', { domain: pairs, tolerance: cancelling(2, 'A sum of products.') }),
    sized('Length', {
      domain: args(extreme),
      exactCases: { zero: [of(0)], 'near the largest float': [of(F32_MAX / 4)] },
      tolerance: root,
    }),
    sized('LengthSquared', { domain: args(vectors(1e-15, 1e18)), tolerance: squares }),
    sized('Distance', {
      domain: oneOf(pairs, args(extreme, extreme)),
      exactCases: { 'one point': [of(1, 2), of(1, 2)] },
      tolerance: root,
    }),
    sized('DistanceSquared', { domain: pairs, tolerance: squares }),
    sized('Normalize', {
      domain: args(extreme),
      exactCases: {
        zero: [of(0)],
        'the largest floats': [of(F32_MAX, -F32_MAX)],
      },
      tolerance: rescaled,
    }),
    sized('WithLength', {
      domain: args(extreme, floats()),
      exactCases: { zero: [of(0), 2] },
      tolerance: rescaled,
    }),
    sized('ClampLength', {
      domain: args(oneOf(ordinary, extreme), magnitudes()),
      exactCases: {
        zero: [of(0), 0],
        'a negative limit': [of(1, 2), -1],
      },
      tolerance: relative(14, 'A normalisation, and the rounding of the length that calls for it.'),
    }),
    sized<[number[], number[], number]>('Lerp', {
      domain: (random) => [...pairs(random), fractions(random)],
      exactCases: {
        'a small end': [of(1e8), of(1), 1],
        'a small start': [of(1), of(1e8), 0],
        halfway: [of(3), of(1), 0.5],
      },
      tolerance: cancelling(4, 'Two differences, a product and a sum.'),
    }),
    sized<[number[], number[], number?]>('Equals', {
      domain: (random) => {
        const a = ordinary(random);
        const tolerance = random.magnitude(1e-7, 1e-1);
        return [a, a.map((x) => almost(random, x, tolerance)), tolerance];
      },
      exactCases: {
        'at the tolerance': [of(0.5, 8), of(0.75, 6), 0.25],
        'no tolerance': [of(1, 2), of(1, 2), 0],
      },
      tolerance: equality<number[]>(largestGap),
    }),
  ];
}
