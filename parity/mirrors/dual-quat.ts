import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';
import type { Tolerance } from '../tolerances/tolerance.ts';
import { mirror } from './shared/by-name.ts';
import { exceptAtHalfTurn } from './shared/half-turn.ts';
import { skinWeights } from './shared/weights.ts';

const { args, unitQuats, vec3s, vec4s } = domains;

const motions: domains.Domain<math.DualQuat> = (random) =>
  math.dualQuatFromRotationTranslation(unitQuats(random), vec3s()(random));
const drifted = domains.oneOf(motions, (random) => ({
  real: vec4s(1e-3, 1e3)(random),
  dual: vec4s()(random),
}));

const still = math.dualQuatIdentity();
const zeroReal: math.DualQuat = { real: [0, 0, 0, 0], dual: [1, 2, 3, 4] };
const halfTurn = math.dualQuatFromRotationTranslation([0, 0, 1, 0], [2, 4, 6]);
const negated: math.DualQuat = { real: [0, 0, 0, -1], dual: [1, 0, 0, 0] };

const sums = (k: number, reason: string): Tolerance => tolerances.floats({ k, scale: scales.terms, reason });

/** The size of a normalised dual part, before what lies along the real part cancels. */
const dualOverReal: scales.Scale = {
  name: 'the size of dq.dual over that of dq.real',
  of(quantity) {
    const [real] = scales.inputs('dq.real').of(quantity);
    return scales
      .inputs('dq.dual')
      .of(quantity)
      .map((dual) => (real > 0 ? dual / real : 0));
  },
};

/** A blend of the first `count` arguments. `anchorOf` says which of them the others take their sign from. */
function blend(k: number, count: number, anchorOf: (last: math.Vec4) => number): Tolerance {
  const reason = 'A weighted sum, and its normalisation.';
  const duals = ['a', 'b', 'c', 'd'].slice(0, count).map((name) => `${name}.dual`);
  function margin(...given: readonly unknown[]): number {
    const reals = (given.slice(0, count) as math.DualQuat[]).map(({ real }) => real);
    const anchor = reals[anchorOf(given[count] as math.Vec4)];
    return Math.min(...reals.map((real) => Math.abs(math.quatDot(real, anchor))));
  }
  return exceptAtHalfTurn(
    margin,
    tolerances.fields({
      real: tolerances.floats({ k, scale: scales.unit, reason }),
      dual: tolerances.floats({ k: 2 * k, scale: scales.inputs(...duals), reason }),
    }),
  );
}

export default [
  mirror('dualQuatIdentity', {
    domain: args(),
    tolerance: tolerances.exact('It is a constant.'),
  }),
  mirror('dualQuatFromRotationTranslation', {
    domain: args(unitQuats, vec3s()),
    tolerance: sums(2, 'Each component is a sum of three products.'),
  }),
  mirror('dualQuatGetTranslation', {
    domain: args(motions),
    tolerance: sums(2, 'Each component is a sum of four products.'),
  }),
  mirror('dualQuatMultiply', {
    domain: args(drifted, drifted),
    cases: { 'two half turns': [halfTurn, halfTurn] },
    tolerance: sums(3, 'Each component is a sum of up to eight products.'),
  }),
  mirror('dualQuatInverse', {
    domain: args(drifted),
    cases: { 'a zero real part': [zeroReal] },
    tolerance: tolerances.floats({
      k: 12,
      scale: scales.perVector(scales.terms),
      reason: 'The inverse of a quaternion, and two products with it.',
    }),
  }),
  mirror('dualQuatNormalize', {
    domain: args(drifted),
    cases: {
      'a zero real part': [zeroReal],
      'parallel parts': [{ real: [0, 3, 0, 0], dual: [0, 7, 0, 0] }],
    },
    tolerance: tolerances.fields({
      real: tolerances.floats({ k: 10, scale: scales.unit, reason: 'A length, and a division by it.' }),
      dual: tolerances.floats({ k: 32, scale: dualOverReal, reason: 'A projection, and a division.' }),
    }),
  }),
  mirror('dualQuatBlend', {
    domain: args(motions, motions, domains.fractions),
    exactCases: { 'negated ends': [still, negated, 0.25], 'a half turn': [still, halfTurn, 0.5] },
    tolerance: blend(12, 2, () => 0),
  }),
  mirror('dualQuatBlend4', {
    domain: args(motions, motions, motions, motions, skinWeights),
    exactCases: {
      'no weight': [halfTurn, still, still, still, [0, 0, 0, 0]],
      'equal weights': [still, negated, halfTurn, negated, [1, 1, 1, 1]],
      'equal first weights': [negated, still, still, still, [1, 1, 0, 0]],
      'equal last weights': [still, still, negated, still, [0, 0, 1, 1]],
    },
    tolerance: blend(16, 4, (weights) =>
      Math.max(0, weights.indexOf(Math.max(...weights, Number.MIN_VALUE))),
    ),
  }),
  mirror('dualQuatTransformPoint', {
    domain: args(motions, vec3s()),
    cases: { 'a half turn': [halfTurn, [1, 2, 3]] },
    tolerance: tolerances.floats({
      k: 20,
      scale: scales.inputs('dq.dual', 'p'),
      reason: 'A rotation, with terms up to twice the length of p, plus a sum of four products.',
    }),
  }),
  mirror('dualQuatToMat4', {
    domain: args(motions),
    cases: { 'a half turn': [halfTurn] },
    tolerance: tolerances.floats({
      k: 4,
      scale: scales.perVector(scales.terms),
      reason: 'Each entry is a sum of up to four products.',
    }),
  }),
];
