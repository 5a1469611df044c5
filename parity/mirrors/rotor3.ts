import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';
import { exceptAtHalfTurn } from './shared/half-turn.ts';

const { angles, args, oneOf, unitVec3s, vec3Pairs, vec3s, vec4s } = domains;

const rotors: domains.Domain<math.Rotor3> = domains.unitQuats;
const moved = tolerances.exact('Only signs and places change.');

export default [
  mirror('vec3Wedge', {
    domain: vec3Pairs(),
    tolerance: tolerances.floats({ k: 2, scale: scales.terms, reason: 'A difference of two products.' }),
  }),
  mirror('rotor3Identity', {
    domain: args(),
    tolerance: tolerances.exact('It is a constant.'),
  }),
  mirror('rotor3FromQuat', {
    domain: args(vec4s()),
    tolerance: moved,
  }),
  mirror('rotor3ToQuat', {
    domain: args(vec4s()),
    tolerance: moved,
  }),
  mirror('rotor3FromPlaneAngle', {
    domain: args(oneOf(unitVec3s, vec3s(1e-25, 1e38)), angles),
    cases: { 'no plane': [[0, 0, 0], 1], 'a large plane': [[2, 0, 0], Math.PI / 3] },
    tolerance: tolerances.floats({ k: 8, scale: scales.unit, reason: 'A normalisation, times a sine.' }),
  }),
  mirror('rotor3FromTo', {
    domain: oneOf(vec3Pairs(1, 1), vec3Pairs(1e-25, 1e37)),
    cases: {
      opposite: [
        [0.28, 0.96, 0],
        [-0.28, -0.96, 0],
      ],
      'no start': [
        [0, 0, 0],
        [1, 2, 3],
      ],
    },
    tolerance: tolerances.floats({
      k: 16,
      scale: scales.perVector(scales.terms),
      reason:
        'A cross product, a length and two normalisations. The plane is ill-conditioned next to a half turn.',
    }),
  }),
  mirror('rotor3FromProduct', {
    domain: oneOf(vec3Pairs(1, 1), vec3Pairs()),
    tolerance: tolerances.floats({ k: 2, scale: scales.terms, reason: 'Sums of up to three products.' }),
  }),
  mirror('rotor3FromYawPitch', {
    domain: args(angles, angles),
    cases: { 'straight up': [1, Math.PI / 2], 'upside down': [1, Math.PI] },
    tolerance: tolerances.floats({ k: 6, scale: scales.unit, reason: 'A product of two sines.' }),
  }),
  mirror('rotor3Multiply', {
    domain: oneOf(args(rotors, rotors), args(vec4s(), vec4s())),
    tolerance: tolerances.floats({ k: 2, scale: scales.terms, reason: 'Sums of four products.' }),
  }),
  mirror('rotor3Reverse', {
    domain: args(vec4s()),
    tolerance: moved,
  }),
  mirror('rotor3Normalize', {
    domain: args(vec4s(1e-25, 1e38)),
    cases: { zero: [[0, 0, 0, 0]] },
    tolerance: tolerances.floats({
      k: 6,
      scale: scales.result,
      reason: 'A sum of squares, an inverse square root of 2 ULP, and a product.',
    }),
  }),
  mirror('rotor3RotateVec3', {
    domain: args(rotors, vec3s()),
    tolerance: tolerances.floats({
      k: 16,
      scale: scales.inputs('v'),
      reason: 'Two cross products, with terms up to twice the length of v.',
    }),
  }),
  mirror('rotor3Slerp', {
    domain: (random) => [...domains.unitQuatPairs(random), domains.fractions(random)],
    exactCases: { 'a half turn': [[1, 0, 0, 0], [0, -1, 0, 0], 0.5] },
    tolerance: exceptAtHalfTurn(
      (a: math.ReadonlyRotor3, b: math.ReadonlyRotor3, _t: number) => math.vec4Dot(a, b),
      tolerances.floats({
        k: 24,
        scale: scales.unit,
        reason: 'A square root, an arctangent, a sine and a division, for weights of up to 1.5.',
      }),
    ),
  }),
  mirror('rotor3ToMat3', {
    domain: args(rotors),
    tolerance: tolerances.floats({
      k: 5,
      scale: scales.unit,
      reason: 'Twice a sum of two products, taken from 1.',
    }),
  }),
];
