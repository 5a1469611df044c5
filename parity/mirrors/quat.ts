import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';
import { equality, largestGap } from './shared/equality.ts';

const { args, unitQuats, vec3s, vec4s } = domains;

export default [
  mirror('quatIdentity', {
    domain: args(),
    tolerance: tolerances.exact('It is a constant.'),
  }),
  mirror('quatMultiply', {
    domain: domains.oneOf(args(unitQuats, unitQuats), args(vec4s(), vec4s())),
    cases: {
      'i times j': [
        [1, 0, 0, 0],
        [0, 1, 0, 0],
      ],
      'a rotation and its inverse': [
        [0.2, 0.4, 0.4, 0.8],
        [-0.2, -0.4, -0.4, 0.8],
      ],
    },
    tolerance: tolerances.floats({
      k: 2,
      scale: scales.terms,
      reason: 'Each component is a sum of four products.',
    }),
  }),
  mirror('quatConjugate', {
    domain: args(vec4s()),
    tolerance: tolerances.exact('Only signs change.'),
  }),
  mirror('quatInverse', {
    domain: args(domains.oneOf(unitQuats, vec4s(1e-25, 1e25))),
    cases: { zero: [[0, 0, 0, 0]] },
    tolerance: tolerances.floats({
      k: 7,
      scale: scales.result,
      reason: 'A sum of four squares, and a division of 2.5 ULP.',
    }),
  }),
  mirror('quatNormalize', {
    domain: args(vec4s(1e-25, 1e38)),
    cases: {
      zero: [[0, 0, 0, 0]],
      'the largest floats': [[math.F32_MAX, -math.F32_MAX, math.F32_MAX, math.F32_MAX]],
    },
    tolerance: tolerances.floats({
      k: 6,
      scale: scales.result,
      reason: 'A sum of squares, an inverse square root of 2 ULP, and a product.',
    }),
  }),
  mirror('quatDot', {
    domain: domains.oneOf(domains.unitQuatPairs, args(vec4s(), vec4s())),
    tolerance: tolerances.floats({ k: 2, scale: scales.terms, reason: 'A sum of four products.' }),
  }),
  mirror('quatEquals', {
    domain: (random) => {
      const a = unitQuats(random);
      const sign = random.sign();
      const tolerance = random.magnitude(1e-7, 1e-1);
      return [a, a.map((x) => sign * domains.almost(random, x, tolerance)) as math.Quat, tolerance];
    },
    exactCases: {
      negated: [[0.2, 0.4, 0.4, 0.8], [-0.2, -0.4, -0.4, -0.8], 0],
      conjugated: [[0.2, 0.4, 0.4, 0.8], [-0.2, -0.4, -0.4, 0.8], 0.25],
      'at the tolerance': [[0, 0, 0, 1], [0.25, 0, 0, -1], 0.25],
    },
    tolerance: equality<math.ReadonlyQuat>((a, b) =>
      Math.min(largestGap(a, b), largestGap(a, math.vec4Negate(b))),
    ),
  }),
  mirror('quatAngle', {
    domain: domains.oneOf(
      domains.unitQuatPairs,
      domains.unitQuatPairs,
      args(vec4s(1e-25, 1e38), vec4s(1e-25, 1e38)),
    ),
    cases: {
      equal: [
        [0.6, 0, 0, 0.8],
        [0.6, 0, 0, 0.8],
      ],
      negated: [
        [0.6, 0, 0, 0.8],
        [-0.6, 0, 0, -0.8],
      ],
      'a tiny angle': [
        [0, 0, 0, 1],
        [0, 0, 5e-5, 1],
      ],
      'a half turn': [
        [0, 0, 0, 1],
        [0, 1, 0, 0],
      ],
      zero: [
        [0, 0, 0, 0],
        [0.6, 0, 0, 0.8],
      ],
    },
    tolerance: tolerances.floats({
      k: 32,
      scale: scales.unit,
      reason: 'Two normalisations, two lengths and an arctangent, which is multiplied by 4.',
    }),
  }),
  mirror('quatRotateVec3', {
    domain: args(unitQuats, vec3s()),
    cases: {
      identity: [
        [0, 0, 0, 1],
        [1, 2, 3],
      ],
      'a half turn': [
        [0, 1, 0, 0],
        [1, 2, 3],
      ],
      'the zero vector': [
        [0.2, 0.4, 0.4, 0.8],
        [0, 0, 0],
      ],
    },
    tolerance: tolerances.floats({
      k: 16,
      scale: scales.inputs('v'),
      reason: 'Two cross products, with terms up to twice the length of v.',
    }),
  }),
];
