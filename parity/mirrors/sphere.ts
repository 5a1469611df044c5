import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import { measured } from './shared/measured.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';

const { boxAt, planeAt, pointAt, sphereAt, together } = domains;

const HUGE = math.F32_MAX;
const EMPTY: math.Sphere = [0, 0, 0, -1];
const TRS = math.mat4FromRotationTranslationScale([0.2, 0.4, 0.4, 0.8], [1, 2, 3], [2, 3, 5]);

/** Transforms, and products of two, which shear. */
const affines: domains.Domain<Float64Array> = domains.oneOf(domains.transforms, (random) =>
  math.mat4Multiply(domains.transforms(random), domains.transforms(random)),
);

function distance(a: ArrayLike<number>, b: ArrayLike<number>): number {
  return Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

const enclosing = tolerances.floats({
  k: 16,
  scale: scales.perVector(scales.result),
  reason: 'A length and a direction, both of an offset no longer than the new diameter.',
});

const SQUARES = 'A sum of three squared differences is compared with a square.';

/** Each entry of the upper 3 × 3 must count toward the scale, whatever its sign. */
const ONE_ENTRY_CASES = Object.fromEntries(
  [0, 1, 2, 4, 5, 6, 8, 9, 10].map((entry): [string, [Float64Array, math.Sphere]] => [
    `only entry ${entry}`,
    [new Float64Array(16).with(15, 1).with(entry, -2), [1, 2, 3, 4]],
  ]),
);

export default [
  mirror('sphereFromAabb', {
    domain: together(boxAt),
    cases: {
      empty: [math.aabbEmpty()],
      everything: [{ min: [-HUGE, -HUGE, -HUGE], max: [HUGE, HUGE, HUGE] }],
      'a point': [{ min: [1, 2, 3], max: [1, 2, 3] }],
    },
    tolerance: tolerances.floats({
      k: 8,
      scale: scales.result,
      reason: 'One sum for the center, and a length for the radius.',
    }),
  }),
  mirror('sphereUnion', {
    domain: together(sphereAt, sphereAt),
    cases: {
      'one center': [
        [1, 2, 3, 1],
        [1, 2, 3, 2],
      ],
      'the first is empty': [EMPTY, [5, 6, 7, 1]],
      'the second is empty': [[5, 6, 7, 0], EMPTY],
      'both are empty': [EMPTY, [5, 6, 7, -1]],
      'two points': [
        [1, 0, 0, 0],
        [3, 0, 0, 0],
      ],
      unbounded: [
        [1, 0, 0, HUGE],
        [3, 0, 0, HUGE],
      ],
    },
    tolerance: enclosing,
  }),
  mirror('sphereExpandPoint', {
    domain: together(sphereAt, pointAt),
    cases: {
      empty: [EMPTY, [5, 6, 7]],
      'its own center': [
        [1, 2, 3, 1],
        [1, 2, 3],
      ],
    },
    tolerance: enclosing,
  }),
  mirror('sphereContainsPoint', {
    domain: together(sphereAt, pointAt),
    exactCases: {
      'on the surface': [
        [1, 1, 1, 7],
        [3, 4, 7],
      ],
      'just outside': [
        [1, 1, 1, 6.9990234375],
        [3, 4, 7],
      ],
      'a point': [
        [1, 2, 3, 0],
        [1, 2, 3],
      ],
      'too small to square': [
        [0, 0, 0, 1e-30],
        [2e-30, 0, 0],
      ],
      'too large to square': [
        [0, 0, 0, 1e30],
        [2e30, 0, 0],
      ],
      empty: [EMPTY, [0, 0, 0]],
    },
    tolerance: tolerances.decision({
      k: 4,
      scale: measured('the radius', (sphere: math.ReadonlySphere) => sphere[3]),
      margin: (sphere: math.ReadonlySphere, p: math.ReadonlyVec3) => sphere[3] - distance(sphere, p),
      reason: SQUARES,
    }),
  }),
  mirror('sphereIntersectsSphere', {
    domain: together(sphereAt, sphereAt),
    exactCases: {
      touching: [
        [1, 1, 1, 3],
        [3, 4, 7, 4],
      ],
      'a point on the surface': [
        [1, 1, 1, 0],
        [3, 4, 7, 7],
      ],
      'just apart': [
        [1, 1, 1, 3],
        [3, 4, 7, 3.9990234375],
      ],
      'the first is empty': [EMPTY, [0, 0, 0, 5]],
      'the second is empty': [[0, 0, 0, 5], EMPTY],
      unbounded: [
        [1, 0, 0, HUGE],
        [3, 0, 0, HUGE],
      ],
    },
    tolerance: tolerances.decision({
      k: 5,
      scale: measured(
        'the sum of the radii',
        (a: math.ReadonlySphere, b: math.ReadonlySphere) => a[3] + b[3],
      ),
      margin: (a: math.ReadonlySphere, b: math.ReadonlySphere) => a[3] + b[3] - distance(a, b),
      reason: SQUARES,
    }),
  }),
  mirror('sphereIntersectsPlane', {
    domain: together(sphereAt, planeAt),
    exactCases: {
      touching: [
        [0, -1, 0, 2],
        [0, 1, 0, -1],
      ],
      empty: [EMPTY, [0, 1, 0, 0]],
    },
    tolerance: tolerances.decision({
      k: 12,
      scale: scales.inputs('sphere'),
      margin: ([x, y, z, radius]: math.ReadonlySphere, plane: math.ReadonlyPlane) =>
        radius - Math.abs(math.planeSignedDistance(plane, [x, y, z])),
      reason: 'A sum of three products and the offset is compared with the radius.',
    }),
  }),
  mirror('sphereClosestPoint', {
    domain: together(sphereAt, pointAt),
    cases: {
      'the center': [
        [1, 2, 3, 1],
        [1, 2, 3],
      ],
      'a point': [
        [1, 2, 3, 0],
        [4, 5, 6],
      ],
      empty: [EMPTY, [4, 5, 6]],
    },
    tolerance: tolerances.floats({
      k: 10,
      scale: scales.inputs('sphere'),
      reason: 'A direction times the radius, added to the center.',
    }),
  }),
  mirror('sphereTransform', {
    domain: (random) => [affines(random), ...together(sphereAt)(random)],
    cases: {
      empty: [TRS, EMPTY],
      'a point': [TRS, [1, 2, 3, 0]],
      unbounded: [TRS, [1, 2, 3, HUGE]],
      'a scale too small to square': [
        math.mat4FromRotationTranslationScale([0, 0, 0, 1], [0, 0, 0], [1e-25, 2e-25, 1e-25]),
        [1, 2, 3, 4],
      ],
      ...ONE_ENTRY_CASES,
    },
    tolerance: tolerances.floats({
      k: 8,
      scale: scales.terms,
      reason:
        'The center is a sum of four terms. The radius takes dot products of columns, a root and a division.',
    }),
  }),
];
