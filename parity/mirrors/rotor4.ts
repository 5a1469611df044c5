import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import type { Random } from '../runner/random.ts';
import * as tolerances from '../tolerances/index.ts';
import { measured } from './shared/measured.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';

const { angles, args, oneOf, vec4s } = domains;

const planes = domains.integers(0, 5) as domains.Domain<math.RotationPlane>;

function turnedBy(random: Random, start: math.Rotor4, turns: number, reach: number): math.Rotor4 {
  let r = start;
  for (let i = 0; i < turns; i++)
    r = math.rotor4Multiply(math.rotor4FromPlaneAngle(planes(random), random.between(-reach, reach)), r);
  return r;
}

/** Tiny turns, turns in one or two coordinate planes, and general double rotations. */
const rotors: domains.Domain<math.Rotor4> = (random) =>
  turnedBy(
    random,
    math.rotor4Identity(),
    random.pick([1, 2, 12, 12, 12]),
    random.chance(0.1) ? random.magnitude(1e-6, 1) : 2 * Math.PI,
  );

/** Any eight numbers. */
const multivectors =
  (low: number, high: number): domains.Domain<math.Rotor4> =>
  (random) => {
    const size = random.magnitude(low, high);
    return [...vec4s(size, size)(random), ...vec4s(size / 10, size)(random)];
  };

const scaledBy = (r: math.Rotor4, factor: number): math.Rotor4 => r.map((x) => x * factor) as math.Rotor4;

const IDENTITY: math.Rotor4 = [1, 0, 0, 0, 0, 0, 0, 0];
/** Quarter turns in XY and ZW. */
const DOUBLE: math.Rotor4 = [0.5, -0.5, 0, 0, 0, 0, -0.5, 0.5];

type Path = [a: math.ReadonlyRotor4, b: math.ReadonlyRotor4, t: number];

/** One pair in three is close together, or close to negating each other's vectors. */
const paths: domains.Domain<Path> = (random) => {
  const a = rotors(random);
  const opposite = math.rotor4Multiply([0, 0, 0, 0, 0, 0, 0, 1], a);
  const b = random.chance(2 / 3)
    ? rotors(random)
    : random.chance(2 / 3)
      ? turnedBy(random, a, 12, random.magnitude(1e-8, 0.3))
      : turnedBy(random, opposite, 12, random.magnitude(0.01, 0.3));
  return [a, scaledBy(b, random.sign()), domains.fractions(random)];
};

const between = (...[a, b]: Path): math.Rotor4 => math.rotor4Multiply(math.rotor4Reverse(a), b);

/** How much rounding is magnified as one half nears a whole turn, where every axis serves. */
function slerpCondition(...path: Path): number {
  const [s, xy, xz, xw, yz, yw, zw, xyzw] = between(...path);
  const sign = s * xyzw > 0 ? -1 : 1;
  const sine = Math.hypot(yz - sign * xw, xz + sign * yw, xy - sign * zw);
  return Math.abs(s) >= Math.abs(xyzw) || (sine === 0 && s === 0) ? 1 : 1 / Math.max(sine, 1e-30);
}

/** The same, as two directions near opposite. Exact opposites have a plane of their own. */
function turnCondition(start: math.ReadonlyVec4, end: math.ReadonlyVec4): number {
  const gap = math.vec4Length(math.vec4Add(math.vec4Normalize(start), math.vec4Normalize(end)));
  // From an axis nothing cancels, so only the mirror's threshold for opposites is in doubt.
  const isFromAxis = start.filter((x) => x !== 0).length === 1;
  return gap < 5e-16 || (isFromAxis && gap > 5e-7) ? 1 : 2 / gap;
}

export default [
  mirror('rotor4Identity', {
    domain: args(),
    tolerance: tolerances.exact('It is a constant.'),
  }),
  mirror('rotor4FromRotor3', {
    domain: args(domains.unitQuats),
    tolerance: tolerances.exact('Only places change.'),
  }),
  mirror('rotor4FromPlaneAngle', {
    domain: args(planes, angles),
    cases: { 'a plane past the last': [7 as math.RotationPlane, 1] },
    tolerance: tolerances.floats({ k: 4, scale: scales.unit, reason: 'A sine and a cosine.' }),
  }),
  mirror('rotor4FromTo', {
    domain: (random) => {
      if (random.chance(0.05)) {
        const whole = math.vec4Round(vec4s(2, 1e4)(random));
        return [whole, math.vec4Scale(whole, -random.integer(1, 1000))];
      }
      const [start, end] = domains.unitQuatPairs(random);
      const length = (): number => (random.chance(0.5) ? 1 : random.magnitude(1e-25, 1e37));
      return [math.vec4Scale(start, length()), math.vec4Scale(end, length())];
    },
    cases: {
      equal: [
        [0.1, 0.2, 0.3, 0.4],
        [0.1, 0.2, 0.3, 0.4],
      ],
      opposite: [
        [0.1, 0.2, 0.3, 0.7],
        [-0.1, -0.2, -0.3, -0.7],
      ],
      'opposite along W': [
        [0, 0, 0, 1],
        [0, 0, 0, -1],
      ],
      'all but opposite': [
        [1, 0, 0, 0],
        [-1, 7e-7, 0, 0],
      ],
      'no start': [
        [0, 0, 0, 0],
        [1, 2, 3, 4],
      ],
      'no end': [
        [1, 2, 3, 4],
        [0, 0, 0, 0],
      ],
      'opposite, of other lengths': [
        [0, 0, 0, 3],
        [0, 0, 0, -41],
      ],
    },
    tolerance: tolerances.floats({
      k: 20,
      scale: measured('2 / the length of the sum of the directions', turnCondition),
      reason:
        'Four normalisations, a product and a rotation. The plane is ill-conditioned next to a half turn.',
    }),
  }),
  mirror('rotor4Multiply', {
    domain: oneOf(args(rotors, rotors), args(multivectors(1e-6, 1e7), multivectors(1e-6, 1e7))),
    cases: { 'two double rotations': [DOUBLE, DOUBLE] },
    tolerance: tolerances.floats({
      k: 32,
      scale: scales.product(scales.inputs('a'), scales.inputs('b')),
      reason: 'Sums of four products of halves, whose components are up to twice the largest of the rotor.',
    }),
  }),
  mirror('rotor4Reverse', {
    domain: args(rotors),
    tolerance: tolerances.exact('Only signs change.'),
  }),
  mirror('rotor4Normalize', {
    domain: args(oneOf(rotors, multivectors(1e-25, 1e38))),
    cases: {
      zero: [scaledBy(IDENTITY, 0)],
      'a zero half': [[1, 2, 0, 0, 0, 0, -2, 1]],
      'the largest floats': [scaledBy([1, 1, 0, 0, 0, 0, 1, 1], math.F32_MAX)],
    },
    tolerance: tolerances.floats({ k: 8, scale: scales.unit, reason: 'A sum, a normalisation and a mean.' }),
  }),
  mirror('rotor4RotateVec4', {
    domain: args(rotors, vec4s()),
    cases: { 'a double rotation': [DOUBLE, [1, 2, 3, 4]] },
    tolerance: tolerances.floats({
      k: 20,
      scale: scales.inputs('v'),
      reason: 'Two sums of four products in turn, with terms up to the length of v.',
    }),
  }),
  mirror('rotor4Slerp', {
    domain: paths,
    exactCases: {
      'to a double rotation': [IDENTITY, DOUBLE, 0.5],
      'negated ends': [DOUBLE, scaledBy(DOUBLE, -1), 0.25],
      'a half turn': [IDENTITY, [0, -1, 0, 0, 0, 0, 0, 0], 0.5],
      'half turns in two planes': [IDENTITY, [0, 0, 0, 0, 0, 0, 0, 1], 0.5],
    },
    tolerance: tolerances.exceptAtJump(
      {
        margin: (...path: Path) => between(...path)[0],
        k: 6,
        scale: scales.unit,
        reason: 'Half a turn apart in one plane, either way round is as short.',
      },
      tolerances.floats({
        k: 40,
        scale: measured('1 / the sine of a half that turns the long way', slerpCondition),
        reason: 'For each half, two products, and the sine of an angle of up to 1.5π from an arctangent.',
      }),
    ),
  }),
  mirror('rotor4ToMat4', {
    domain: args(rotors),
    cases: { 'a double rotation': [DOUBLE] },
    tolerance: tolerances.floats({ k: 6, scale: scales.unit, reason: 'Sums of four products of sums.' }),
  }),
];
