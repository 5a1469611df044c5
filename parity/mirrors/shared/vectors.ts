// The registrations that vec2, vec3 and vec4 have in common.

import * as math from '../../../src/math/f64.ts';
import * as shader from '../../../src/wgsl/index.ts';
import { almost, args, type Domain, floats, fractions, magnitudes, oneOf } from '../../domains/index.ts';
import { defineMirror, type Mirror } from '../../runner/mirror.ts';
import * as tolerances from '../../tolerances/index.ts';
import * as scales from '../../tolerances/scales.ts';
import type { Tolerance } from '../../tolerances/tolerance.ts';
import { equality, largestGap } from './equality.ts';

type Operation<Name = keyof typeof math & keyof typeof shader> = Name extends `vec4${infer Suffix}`
  ? Suffix
  : never;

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
  function mirror<Args extends unknown[]>(
    operation: Operation,
    domain: Domain<Args>,
    tolerance: Tolerance<NoInfer<Args>>,
    exactCases: Record<string, NoInfer<Args>> = {},
  ): Mirror {
    const name = `vec${size}${operation}` as const;
    const reference = math[name] as unknown as (...args: Args) => unknown;
    return defineMirror({ snippet: shader[name], reference, domain, tolerance, exactCases });
  }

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
    mirror('Add', pairs, oneRounding),
    mirror('Subtract', pairs, oneRounding),
    mirror('Multiply', pairs, oneRounding),
    mirror('Divide', pairs, relative(3, 'A division is within 2.5 ULP.'), {
      'by zero': [of(2, -2, 0), of(0, -0)],
      'zero by zero': [of(0), of(0)],
      'by the largest float': [of(F32_MAX, -1e30), of(F32_MAX)],
    }),
    mirror('Scale', args(ordinary, floats()), oneRounding),
    mirror('AddScaled', args(ordinary, ordinary, floats()), cancelling(1, 'A product and a sum.')),
    mirror('Negate', args(extreme), picked),
    mirror('Min', pairs, picked),
    mirror('Max', pairs, picked),
    mirror('Clamp', args(ordinary, ordinary, ordinary), picked, {
      'an inverted range': [of(0, 5), of(2), of(1)],
    }),
    mirror('Abs', args(extreme), picked),
    mirror('Floor', toRound, whole, roundingCases),
    mirror('Ceil', toRound, whole, roundingCases),
    mirror('Round', toRound, whole, roundingCases),
    mirror('Dot', pairs, cancelling(2, 'A sum of products.')),
    mirror('Length', args(extreme), root, { zero: [of(0)], 'near the largest float': [of(F32_MAX / 4)] }),
    mirror('LengthSquared', args(vectors(1e-15, 1e18)), squares),
    mirror('Distance', oneOf(pairs, args(extreme, extreme)), root, { 'one point': [of(1, 2), of(1, 2)] }),
    mirror('DistanceSquared', pairs, squares),
    mirror('Normalize', args(extreme), rescaled, {
      zero: [of(0)],
      'the largest floats': [of(F32_MAX, -F32_MAX)],
    }),
    mirror('WithLength', args(extreme, floats()), rescaled, { zero: [of(0), 2] }),
    mirror(
      'ClampLength',
      args(oneOf(ordinary, extreme), magnitudes()),
      relative(14, 'A normalisation, and the rounding of the length that calls for it.'),
      {
        zero: [of(0), 0],
        'a negative limit': [of(1, 2), -1],
      },
    ),
    mirror<[number[], number[], number]>(
      'Lerp',
      (random) => [...pairs(random), fractions(random)],
      cancelling(4, 'Two differences, a product and a sum.'),
      {
        'a small end': [of(1e8), of(1), 1],
        'a small start': [of(1), of(1e8), 0],
        halfway: [of(3), of(1), 0.5],
      },
    ),
    mirror<[number[], number[], number?]>(
      'Equals',
      (random) => {
        const a = ordinary(random);
        const tolerance = random.magnitude(1e-7, 1e-1);
        return [a, a.map((x) => almost(random, x, tolerance)), tolerance];
      },
      equality<number[]>(largestGap),
      { 'at the tolerance': [of(0.5, 8), of(0.75, 6), 0.25], 'no tolerance': [of(1, 2), of(1, 2), 0] },
    ),
  ];
}
