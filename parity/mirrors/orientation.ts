import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';
import { promising } from './shared/promises.ts';

const { angles, args, oneOf, unitQuats, vec3Pairs, vec3s, vec4s } = domains;

const axes = oneOf(domains.unitVec3s, vec3s(1e-25, 1e38));

const scaledRotations: domains.Domain<Float64Array> = (random) => {
  const size = random.magnitude(1e-20, 1e30);
  const scale = random.pick<math.Vec3>([[1, 1, 1], [size, size, size], domains.scaleFactors(random)]);
  return math.mat4FromRotationTranslationScale(unitQuats(random), vec3s()(random), scale);
};
const scaled = (...scale: math.Vec3): Float64Array =>
  math.mat4FromRotationTranslationScale([0.2, 0.4, 0.4, 0.8], [1, 2, 3], scale);
const matrixCases = {
  'a mirror': scaled(2, -2, 2),
  'a collapsed axis': scaled(2, 0, 2),
  'an all but collapsed axis': scaled(1, 1, 2e-12),
  'an axis just too short': scaled(5e-13, 1, 1),
  'a collapsed axis beside tiny ones': scaled(1e-34, 1e-34, 0),
  'axes in one plane': Float64Array.of(4, 0, 0, 0, 3, 4, 0, 0, 4, 0, 0, 0, 0, 0, 0, 1),
  // Under shear the four formulas give different answers, so both sides must break a tie the same way.
  'shear, and a tie between x and y': Float64Array.of(0, 1, 0, 0, 1, 0, 1, 0, 0, 0, -1, 0, 0, 0, 0, 1),
  'shear, and a tie between z and w': Float64Array.of(0, 1, 0, 0, -1, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 1),
  zero: scaled(0, 0, 0),
};
const upperLeft = (m: Float64Array): Float64Array => m.filter((_, i) => i < 12 && i % 4 < 3);
const casesOf = (convert: (m: Float64Array) => Float64Array): Record<string, [Float64Array]> =>
  Object.fromEntries(Object.entries(matrixCases).map(([name, m]) => [name, [convert(m)]]));

/** Next to a half turn, rounding decides between `q` and `−q`. Whichever it is has no negative w. */
const fromMatrix = promising(
  'w ≥ 0',
  (value, i) => (i === 3 ? -value : 0),
  tolerances.orientation({
    k: 16,
    scale: scales.unit,
    reason:
      'Normalised columns, sums that do not cancel, and one more normalisation. At a half turn the sign is free.',
  }),
);

export default [
  mirror('quatFromAxisAngle', {
    domain: args(axes, angles),
    cases: {
      'no axis': [[0, 0, 0], 1],
      'a long axis': [[0, 2, 0], Math.PI / 3],
      'a whole turn': [[1, 0, 0], 2 * Math.PI],
    },
    tolerance: tolerances.floats({ k: 8, scale: scales.unit, reason: 'A normalisation, times a sine.' }),
  }),
  mirror('quatToAxisAngle', {
    domain: args(oneOf(unitQuats, vec4s(1e-25, 1e38))),
    cases: {
      identity: [[0, 0, 0, -1]],
      zero: [[0, 0, 0, 0]],
      'a tiny turn': [[0, 3e-30, 4e-30, 1]],
      'a half turn': [[0, -1, 0, 0]],
    },
    tolerance: tolerances.fields({
      axis: tolerances.floats({ k: 6, scale: scales.result, reason: 'A normalisation.' }),
      angle: tolerances.floats({ k: 14, scale: scales.result, reason: 'A length and an arctangent.' }),
    }),
  }),
  mirror('quatFromMat3', {
    domain: (random) => [upperLeft(scaledRotations(random))],
    cases: casesOf(upperLeft),
    tolerance: fromMatrix,
  }),
  mirror('quatFromRotationMatrix', {
    domain: args(scaledRotations),
    cases: casesOf((m) => m),
    tolerance: fromMatrix,
  }),
  mirror('quatFromTo', {
    domain: oneOf(vec3Pairs(1, 1), vec3Pairs(1e-25, 1e37)),
    cases: {
      equal: [
        [0.1, 0.2, 0.3],
        [0.1, 0.2, 0.3],
      ],
      opposite: [
        [0, 0, -1],
        [0, 0, 2],
      ],
      'opposite along Y': [
        [0, 1, 0],
        [0, -1, 0],
      ],
      'all but opposite': [
        [1, 0, 0],
        [-1, 1e-30, 0],
      ],
      'no start': [
        [0, 0, 0],
        [-1, -2, -3],
      ],
      'no end': [
        [1, 2, 3],
        [0, 0, 0],
      ],
    },
    tolerance: tolerances.floats({
      k: 16,
      scale: scales.perVector(scales.terms),
      reason:
        'A cross product, a length and two normalisations. The axis is ill-conditioned next to a half turn.',
    }),
  }),
  mirror('quatLookRotation', {
    domain: args(axes, axes),
    cases: {
      'along −X': [
        [-1, 0, 0],
        [0, 1, 0],
      ],
      backward: [
        [0, 0, 1],
        [0, 1, 0],
      ],
      'up along the view': [
        [0, -5, 0],
        [0, 1, 0],
      ],
      'up along a view down Z': [
        [0, 0, 5],
        [0, 0, 1],
      ],
      'no up': [
        [1, 2, 3],
        [0, 0, 0],
      ],
      'no direction': [
        [0, 0, 0],
        [1, 0, 0],
      ],
    },
    tolerance: tolerances.orientation({
      k: 16,
      scale: scales.terms,
      reason:
        'Three normalisations and two cross products, the first of which cancels as up nears the view. At a half turn the sign is free.',
    }),
  }),
  mirror('quatRotate', {
    domain: args(unitQuats, axes, angles),
    cases: { 'no axis': [[0.2, 0.4, 0.4, 0.8], [0, 0, 0], 1] },
    tolerance: tolerances.floats({
      k: 12,
      scale: scales.unit,
      reason: 'A normalisation, a sine, and sums of four products.',
    }),
  }),
];
