import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';

const { boxAt, planeAt, pointAt, sphereAt, together } = domains;

const HUGE = math.F32_MAX;
const UNIT: math.Aabb = { min: [0, 0, 0], max: [1, 1, 1] };
const POINT: math.Aabb = { min: [1, 1, 1], max: [1, 1, 1] };
const EVERYTHING: math.Aabb = { min: [-HUGE, -HUGE, -HUGE], max: [HUGE, HUGE, HUGE] };
const EMPTY = math.aabbEmpty();
/** Empty on one axis only. */
const INVERTED: math.Aabb = { min: [-5, 0.75, -5], max: [5, 0.25, 5] };
const TRS = math.mat4FromRotationTranslationScale([0.2, 0.4, 0.4, 0.8], [1, 2, 3], [2, 3, 5]);

/** Mostly boxes; some are turned inside out on one axis. */
const anyBoxAt: domains.ShapeAt<math.Aabb> = (random, site) => {
  const { min, max } = boxAt(random, site);
  const axis = random.integer(0, 2);
  if (random.chance(0.1)) [min[axis], max[axis]] = [max[axis], min[axis]];
  return { min, max };
};

const smallBoxAt: domains.ShapeAt<math.Aabb> = (random, { center, size }) =>
  anyBoxAt(random, { center, size: size / 4 });

const picked = tolerances.exact('Coordinates are only compared and picked.');
const oneSum = tolerances.floats({ k: 1, scale: scales.result, reason: 'One sum, and exact scaling.' });

export default [
  mirror('aabbEmpty', {
    domain: () => [],
    tolerance: tolerances.exact('It is a constant.'),
  }),
  mirror('aabbFromCenterHalfExtents', {
    domain: together(pointAt, (random, { size }) => domains.near(random, [size, size, size], 1.1 * size)),
    exactCases: {
      flat: [
        [1, 2, 3],
        [1, 0, 1],
      ],
      'a negative extent that the sum would lose': [
        [1e7, 0, 0],
        [-1e-3, 1, 1],
      ],
    },
    tolerance: oneSum,
  }),
  mirror('aabbIsEmpty', {
    domain: together(anyBoxAt),
    exactCases: { empty: [EMPTY], 'a point': [POINT] },
    tolerance: picked,
  }),
  mirror('aabbExpandPoint', {
    domain: together(anyBoxAt, pointAt),
    exactCases: { empty: [EMPTY, [1, 2, 3]], 'a point': [POINT, [1, 2, 3]] },
    tolerance: picked,
  }),
  mirror('aabbExpandMargin', {
    domain: together(anyBoxAt, (random, { size }) => size * random.between(-1, 1)),
    exactCases: { empty: [EMPTY, 1], 'shrunk to nothing': [UNIT, -1] },
    tolerance: oneSum,
  }),
  mirror('aabbUnion', {
    domain: together(anyBoxAt, anyBoxAt),
    exactCases: { 'both empty': [EMPTY, EMPTY], 'empty on one axis': [UNIT, INVERTED] },
    tolerance: picked,
  }),
  mirror('aabbIntersection', {
    domain: together(anyBoxAt, anyBoxAt),
    exactCases: { touching: [UNIT, POINT], empty: [EVERYTHING, EMPTY] },
    tolerance: picked,
  }),
  mirror('aabbCenter', {
    domain: together(anyBoxAt),
    exactCases: { empty: [EMPTY], everything: [EVERYTHING] },
    tolerance: oneSum,
  }),
  mirror('aabbSize', {
    domain: together(anyBoxAt),
    exactCases: { empty: [EMPTY], everything: [EVERYTHING], 'a point': [POINT] },
    tolerance: oneSum,
  }),
  mirror('aabbContainsPoint', {
    domain: together(anyBoxAt, pointAt),
    exactCases: { 'on opposite faces': [UNIT, [0, 1, 0.5]], empty: [EMPTY, [0, 0, 0]] },
    tolerance: picked,
  }),
  mirror('aabbContainsAabb', {
    domain: together(anyBoxAt, smallBoxAt),
    exactCases: { itself: [UNIT, UNIT], 'an empty box': [UNIT, INVERTED], 'in an empty box': [EMPTY, POINT] },
    tolerance: picked,
  }),
  mirror('aabbIntersectsAabb', {
    domain: together(anyBoxAt, anyBoxAt),
    exactCases: {
      touching: [UNIT, POINT],
      empty: [EVERYTHING, EMPTY],
      'empty on one axis': [UNIT, INVERTED],
    },
    tolerance: picked,
  }),
  mirror('aabbIntersectsSphere', {
    domain: together(anyBoxAt, sphereAt),
    exactCases: {
      'touching an edge': [UNIT, [4, 5, 0.5, 5]],
      'just off an edge': [UNIT, [4, 5, 0.5, 4.9990234375]],
      'a point on a corner': [UNIT, [1, 1, 1, 0]],
      'an empty sphere': [UNIT, [0.5, 0.5, 0.5, -1]],
      'an empty box': [EMPTY, [0, 0, 0, HUGE]],
    },
    tolerance: tolerances.decision({
      k: 4,
      scale: scales.inputs('sphere'),
      margin: (box: math.ReadonlyAabb, [x, y, z, radius]: math.ReadonlySphere) =>
        radius - math.vec3Distance(math.aabbClosestPoint(box, [x, y, z]), [x, y, z]),
      reason: 'A sum of three squared differences is compared with a square.',
    }),
  }),
  mirror('aabbIntersectsPlane', {
    domain: together(anyBoxAt, planeAt),
    exactCases: {
      'on the top': [UNIT, [0, 1, 0, -1]],
      'on the bottom': [UNIT, [0, 1, 0, 0]],
      everything: [EVERYTHING, [0.6, 0.8, 0, 5]],
      empty: [EMPTY, [0, 1, 0, 0]],
    },
    tolerance: tolerances.decision({
      k: 6,
      scale: scales.inputs('box'),
      margin: ({ min, max }: math.ReadonlyAabb, plane: math.ReadonlyPlane) =>
        [0, 1, 2].reduce((sum, i) => sum + Math.abs(plane[i] * (max[i] - min[i])) / 2, 0) -
        Math.abs(math.planeSignedDistance(plane, math.vec3Lerp(min, max, 0.5))),
      reason: 'The dot product of a corner and a unit normal is compared with the offset.',
    }),
  }),
  mirror('aabbClosestPoint', {
    domain: together(anyBoxAt, pointAt),
    exactCases: { empty: [EMPTY, [1, 2, 3]] },
    tolerance: picked,
  }),
  mirror('aabbTransform', {
    domain: (random) => [domains.transforms(random), ...together(anyBoxAt)(random)],
    cases: {
      empty: [TRS, EMPTY],
      everything: [TRS, EVERYTHING],
      'an endless floor': [
        math.mat4FromRotationTranslationScale([0, 0.6, 0, 0.8], [1, 2, 3], [1e6, 2, 1e6]),
        { min: [-HUGE, 0, -HUGE], max: [HUGE, 1, HUGE] },
      ],
      'terms that overflow and cancel': [
        Float64Array.of(-256, 0, 0, 0, -256, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1),
        { min: [HUGE, -HUGE, 0], max: [HUGE, HUGE, 1] },
      ],
      'an endless side outweighs a far one': [
        Float64Array.of(1, 0, 0, 0, 4, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1),
        { min: [2 ** 127, -HUGE, 0], max: [2 ** 127, 0, 1] },
      ],
    },
    tolerance: tolerances.floats({
      k: 4,
      scale: scales.terms,
      reason: 'Sums of three products and the translation.',
    }),
  }),
];
