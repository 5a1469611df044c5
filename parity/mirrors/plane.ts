import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import { measured } from './shared/measured.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';
import { nearlyFlat } from './shared/matrices.ts';

const { args, planeAt, pointAt, together, triangleAt, vec3s } = domains;

const FLOOR: math.Plane = [0, 1, 0, -1];

function scaling(x: number, y: number, z: number): Float64Array {
  return math.mat4FromRotationTranslationScale([0, 0, 0, 1], [1, 2, 3], [x, y, z]);
}

const planes: domains.Domain<math.Plane> = (random) => [
  ...domains.unitVec3s(random),
  domains.floats()(random),
];

export default [
  mirror('planeFromPointNormal', {
    domain: args(vec3s(), vec3s(1e-25, 1e30)),
    cases: {
      'a zero normal': [
        [1, 2, 3],
        [0, 0, 0],
      ],
    },
    tolerance: tolerances.floats({
      k: 6,
      scale: scales.terms,
      reason: 'A normalisation, then a dot product with the point.',
    }),
  }),
  mirror('planeFromPoints', {
    domain: (random) => together(triangleAt)(random)[0],
    cases: {
      collinear: [
        [1, 1, 1],
        [4, 6, 8],
        [10, 16, 22],
      ],
    },
    tolerance: tolerances.floats({
      k: 16,
      scale: scales.product(measured('1 over the sine of the widest angle', domains.flatnessOf), {
        name: '1 for the normal and the size of a for the offset',
        of: (quantity) => [1, 1, 1, scales.inputs('a').of(quantity)[3]],
      }),
      reason: 'The normal of the triangle, then its dot product with a corner.',
    }),
  }),
  mirror('planeNormalize', {
    domain: args((random): math.Plane => [...vec3s(1e-20, 1e20)(random), domains.floats()(random)]),
    cases: { 'a zero normal': [[0, 0, 0, 5]] },
    tolerance: tolerances.floats({
      k: 10,
      scale: scales.result,
      reason: 'A normalisation, and a division by the length that it gives.',
    }),
  }),
  mirror('planeSignedDistance', {
    domain: args(planes, vec3s()),
    cases: {
      'on the plane': [
        [0.6, 0.8, 0, -5],
        [3, 4, 7],
      ],
    },
    tolerance: tolerances.floats({
      k: 3,
      scale: scales.terms,
      reason: 'A sum of three products and the offset.',
    }),
  }),
  mirror('planeProjectPoint', {
    domain: together(planeAt, pointAt),
    cases: {
      'the zero plane': [
        [0, 0, 0, 0],
        [1, 2, 3],
      ],
    },
    tolerance: tolerances.floats({
      k: 4,
      scale: scales.terms,
      reason: 'A signed distance, then a step along the normal.',
    }),
  }),
  mirror('planeReflectPoint', {
    domain: together(planeAt, pointAt),
    cases: {
      'the zero plane': [
        [0, 0, 0, 0],
        [1, 2, 3],
      ],
    },
    tolerance: tolerances.floats({
      k: 6,
      scale: scales.terms,
      reason: 'A signed distance, then a step along the normal.',
    }),
  }),
  mirror('planeTransform', {
    domain: args(domains.transforms, planes),
    cases: {
      'an uneven scale': [scaling(4, 3, 1), [Math.SQRT1_2, Math.SQRT1_2, 0, -Math.SQRT2]],
      'flattened onto itself': [scaling(2, 0, 2), FLOOR],
      sheared: [
        math.mat4Multiply(
          scaling(3, 1, 1),
          math.mat4FromRotationTranslationScale([0.2, 0.4, 0.4, 0.8], [1, 2, 3], [1, 1, 1]),
        ),
        FLOOR,
      ],
      collapsed: [scaling(0, 2, 2), FLOOR],
      ...nearlyFlat<[math.Plane]>([0, 0, 1, -1]),
      'too small to cube': [scaling(1e-20, 2e-20, 1e-20), FLOOR],
    },
    tolerance: tolerances.floats({
      k: 16,
      scale: {
        name: '1 for the normal, and the stretched offset plus the translation for the offset',
        of({ sample, values }) {
          const [m, plane] = sample.args as [Float64Array, math.Plane];
          const lengths = [0, 4, 8].map((at) => Math.hypot(m[at], m[at + 1], m[at + 2]));
          const stretch = 1 / Math.hypot(...lengths.map((length, i) => plane[i] / length || 0));
          return [
            1,
            1,
            1,
            Math.abs(plane[3]) * stretch + Math.hypot(m[12], m[13], m[14]) + Math.abs(values[3]),
          ];
        },
      },
      reason:
        'Three cross products of columns are summed and normalised, and the offset takes a dot product with the translation.',
    }),
  }),
  mirror('planeIntersectSegment', {
    domain: together(planeAt, pointAt, pointAt),
    exactCases: {
      'starting on it': [FLOOR, [0, 1, 0], [0, 3, 0]],
      'ending on it': [FLOOR, [0, -3, 0], [0, 1, 0]],
      'lying in it': [FLOOR, [0, 1, 0], [5, 1, 0]],
      parallel: [FLOOR, [0, 2, 0], [5, 2, 0]],
    },
    tolerance: tolerances.fields({
      hit: tolerances.decision({
        k: 8,
        scale: scales.inputs('a', 'b'),
        margin: (plane: math.ReadonlyPlane, ...ends: [math.ReadonlyVec3, math.ReadonlyVec3]) =>
          Math.min(...ends.map((end) => Math.abs(math.planeSignedDistance(plane, end)))),
        reason: 'An end is within rounding of the plane.',
      }),
      t: tolerances.floats({ k: 4, scale: scales.terms, reason: 'A quotient of signed distances.' }),
    }),
  }),
];
