import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import type { Random } from '../runner/random.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';
import type { Tolerance } from '../tolerances/tolerance.ts';
import { mirror } from './shared/by-name.ts';
import { exceptAtHalfTurn } from './shared/half-turn.ts';

const { args, oneOf, unitQuats, vec4s } = domains;

type Path = [a: math.ReadonlyQuat, b: math.ReadonlyQuat, t: number];

const paths: domains.Domain<Path> = (random) => [...domains.unitQuatPairs(random), domains.fractions(random)];
const pathCases: Record<string, Path> = {
  'equal ends': [[0.6, 0, 0, 0.8], [0.6, 0, 0, 0.8], 0.25],
  'negated ends': [[0, 0, 0, 1], [0, 0, 0, -1], 0.25],
  'a half turn': [[0, 0, 0, 1], [0, 0, 1, 0], 0.5],
};

/** Keys of an animation: each is up to a half turn from the one before, and has either sign. */
function keys(random: Random, count: number): math.Quat[] {
  const reach = random.pick([Math.PI, random.magnitude(1e-6, Math.PI)]);
  let key = unitQuats(random);
  return Array.from({ length: count }, () => {
    key = math.quatRotate(key, domains.unitVec3s(random), random.between(0, reach));
    return math.vec4Scale(key, random.sign());
  });
}

/** Allows either way round between those arguments that are half a turn apart. */
function shortestWay(pairs: readonly [number, number][], tolerance: Tolerance): Tolerance {
  const margin = (...given: readonly unknown[]): number =>
    Math.min(...pairs.map(([i, j]) => Math.abs(math.quatDot(given[i] as math.Quat, given[j] as math.Quat))));
  return exceptAtHalfTurn(margin, tolerance);
}

const shortestPath = (k: number, reason: string): Tolerance =>
  shortestWay([[0, 1]], tolerances.floats({ k, scale: scales.unit, reason }));

export default [
  mirror('quatSlerpShortest', {
    domain: paths,
    exactCases: pathCases,
    tolerance: shortestPath(
      24,
      'A square root, an arctangent, a sine and a division, for weights of up to 1.5.',
    ),
  }),
  mirror('quatNlerpShortest', {
    domain: paths,
    exactCases: pathCases,
    tolerance: shortestPath(10, 'A blend that is at least 0.7 long, and its normalisation.'),
  }),
  mirror('quatRotateTowards', {
    domain: (random) => [
      ...domains.unitQuatPairs(random),
      random.pick([random.between(0, 3), random.magnitude(1e-7, 1)]),
    ],
    exactCases: {
      ...pathCases,
      'a negative limit': [[0, 0, 0, 1], [0.6, 0, 0, 0.8], -1],
      'no limit': [[0, 0, 0, 1], [0.6, 0, 0, 0.8], Infinity],
    },
    tolerance: shortestWay(
      [[0, 1]],
      tolerances.orientation({
        k: 24,
        scale: scales.unit,
        reason: 'Two products, a normalisation and a sine. On arrival the sign becomes that of b.',
      }),
    ),
  }),
  mirror('quatLog', {
    domain: args(oneOf(unitQuats, vec4s(1e-25, 1e38))),
    cases: { identity: [[0, 0, 0, 1]], 'a negative real': [[0, 0, 0, -2]], zero: [[0, 0, 0, 0]] },
    tolerance: tolerances.floats({
      k: 20,
      scale: scales.larger(scales.unit, scales.result),
      reason:
        'A normalisation times an arctangent of a length; and a logarithm, whose error is absolute next to 1.',
    }),
  }),
  mirror('quatExp', {
    domain: args<[math.Quat]>((random) => [
      ...domains.vec3s(1e-9, 100)(random),
      random.pick([0, random.between(-30, 30)]),
    ]),
    cases: { zero: [[0, 0, 0, 0]], 'a whole turn': [[0, Math.PI, 0, 0]] },
    tolerance: tolerances.floats({
      k: 16,
      scale: scales.terms,
      reason: 'The sine of a rounded length, a normalisation, and an exponential of 3 + 2|x| ULP.',
    }),
  }),
  mirror('quatPow', {
    domain: args(oneOf(unitQuats, vec4s(1e-25, 1e25)), oneOf(domains.fractions, domains.floats(1e-3, 30))),
    cases: {
      identity: [[0, 0, 0, 1], 0.5],
      'a whole turn': [[0, 0, 0, -1], 0.5],
      zero: [[0, 0, 0, 0], 2],
    },
    tolerance: tolerances.floats({
      k: 48,
      scale: scales.larger(scales.unit, scales.inputs('t')),
      reason:
        'An angle of up to π from an arctangent and two lengths, whose error t multiplies, and its sine.',
    }),
  }),
  mirror('quatSquad', {
    domain: (random) => {
      const [before, a, b, after] = keys(random, 4);
      const aControl = math.vec4Scale(math.quatSquadControl(before, a, b), random.sign());
      const bControl = math.vec4Scale(math.quatSquadControl(a, b, after), random.sign());
      return [a, aControl, bControl, b, random.between(0, 1)];
    },
    exactCases: {
      'a half turn': [[0, 0, 0, 1], [0, 0, 0, 1], [0, 0, 1, 0], [0, 0, 1, 0], 0.25],
      'opposite controls': [[0, 0, 0, 1], [-0.6, 0, 0, 0.8], [0.6, 0, 0, -0.8], [1, 0, 0, 0], 0.25],
    },
    tolerance: shortestWay(
      [
        [0, 3],
        [0, 1],
        [2, 3],
      ],
      tolerances.floats({
        k: 32,
        scale: scales.perVector(scales.terms),
        reason:
          'Three slerps, of which the one between the controls is ill-conditioned as they become opposite.',
      }),
    ),
  }),
  mirror('quatSquadControl', {
    domain: (random) => keys(random, 3) as [math.Quat, math.Quat, math.Quat],
    exactCases: {
      'half turns': [
        [1, 0, 0, 0],
        [0, 0, 0, 1],
        [0, 1, 0, 0],
      ],
    },
    tolerance: shortestWay(
      [
        [0, 1],
        [1, 2],
      ],
      tolerances.floats({
        k: 24,
        scale: scales.unit,
        reason: 'A quarter of two logarithms, an exponential and a product.',
      }),
    ),
  }),
];
