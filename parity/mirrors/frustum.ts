import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import { measured } from './shared/measured.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';
import {
  CUBE,
  ENDLESS,
  frustumsAndBoxes,
  frustumsAndObbs,
  frustumsAndPoints,
  frustumsAndSpheres,
} from './shared/frustums.ts';

/** How far `p` is inside the nearest plane. */
function height({ planes }: math.ReadonlyFrustum, p: math.ReadonlyVec3): number {
  return Math.min(...planes.map((plane) => math.planeSignedDistance(plane, p)));
}

/** The same for the corner of a box that `pick` takes for each plane: the innermost or the outermost. */
function boxHeight(
  { planes }: math.ReadonlyFrustum,
  { min, max }: math.ReadonlyAabb,
  pick: (a: number, b: number) => number,
): number {
  return Math.min(
    ...planes.map((plane) =>
      [0, 1, 2].reduce((sum, i) => sum + pick(plane[i] * min[i], plane[i] * max[i]), plane[3]),
    ),
  );
}

function sphereHeight(frustum: math.ReadonlyFrustum, [x, y, z, radius]: math.ReadonlySphere): number {
  return height(frustum, [x, y, z]) + radius;
}

function aabbHeight(frustum: math.ReadonlyFrustum, box: math.ReadonlyAabb): number {
  return boxHeight(frustum, box, Math.max);
}

function obbHeight(
  { planes }: math.ReadonlyFrustum,
  { center, halfExtents, rotation }: math.ReadonlyObb,
): number {
  return Math.min(
    ...planes.map((plane) => {
      const normal = math.quatRotateVec3(math.quatConjugate(rotation), [plane[0], plane[1], plane[2]]);
      return math.planeSignedDistance(plane, center) + math.vec3Dot(math.vec3Abs(normal), halfExtents);
    }),
  );
}

/** Moves one side plane to within rounding of the shape, and the others out of its way. */
function grazing<Shape>(
  domain: domains.Domain<[math.Frustum, Shape]>,
  heightOf: (frustum: math.ReadonlyFrustum, shape: Shape) => number,
): domains.Domain<[math.Frustum, Shape]> {
  return (random) => {
    const [frustum, shape] = domain(random);
    const grazed = random.integer(0, 3);
    frustum.planes.forEach((plane, i) => {
      const above = heightOf({ planes: [plane, plane, plane, plane, plane, plane] }, shape);
      if (i === grazed) plane[3] = (plane[3] - above) * (1 + random.sign() * random.magnitude(1e-8, 1e-4));
      else plane[3] -= 2 * Math.min(above, 0);
    });
    return [frustum, shape];
  };
}

const HUGE = math.F32_MAX;
/** Everything on one side of a plane that is far from the origin, and that leans on every axis. */
const SLANTED: math.Frustum = { planes: CUBE.planes.map(() => [2 / 3, 2 / 3, 1 / 3, 1e38]) } as math.Frustum;
const UNTURNED: math.Quat = [0, 0, 0, 1];

const sumOfRows = tolerances.floats({
  k: 12,
  scale: scales.result,
  reason: 'One correctly rounded sum of two rows, then a normalisation.',
});

export default [
  mirror('frustumFromMatrix', {
    domain: domains.args(domains.viewProjections),
    cases: {
      'an infinite far plane': [math.mat4PerspectiveDegWebGPU(90, 1, 0.5, Infinity)],
      'an infinite far plane, reversed': [math.mat4PerspectiveDegReverseZ(90, 1, 0.5, Infinity)],
      zero: [new Float64Array(16)],
      'planes beyond the range of f32': [
        Float64Array.of(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1e-20, 0, 0, 0, -1e30, 1),
      ],
    },
    tolerance: sumOfRows,
  }),
  mirror('frustumFromMatrixGL', {
    domain: (random) => [
      math.mat4Multiply(math.mat4PerspectiveRadGL(...domains.lenses(random)), domains.transforms(random)),
    ],
    cases: {
      orthographic: [math.mat4OrthographicGL(-1, 2, -3, 4, 0.1, 100)],
      'an infinite far plane': [math.mat4PerspectiveDegGL(90, 1, 0.5, Infinity)],
      zero: [new Float64Array(16)],
    },
    tolerance: sumOfRows,
  }),
  mirror('frustumContainsPoint', {
    domain: frustumsAndPoints,
    edges: grazing(frustumsAndPoints, height),
    exactCases: {
      'a corner': [CUBE, [1, -1, 1]],
      'just outside': [CUBE, [0, 0, 1.0009765625]],
      'far outside': [SLANTED, [-HUGE, -HUGE, HUGE]],
    },
    tolerance: tolerances.culling({
      k: 32,
      scale: scales.inputs('p'),
      margin: height,
      reason: 'The mirror grows the point by 2^-20 of the sum of its coordinates, to outweigh its rounding.',
    }),
  }),
  mirror('frustumIntersectsSphere', {
    domain: frustumsAndSpheres,
    edges: grazing(frustumsAndSpheres, sphereHeight),
    exactCases: {
      touching: [CUBE, [3, 0, 0, 2]],
      'a point on a corner': [CUBE, [1, -1, 1, 0]],
      'just outside': [CUBE, [0, 0, -3, 1.9990234375]],
      'far along an endless view': [ENDLESS, [0, 0, -1e6, 0.1]],
      'before the near plane': [ENDLESS, [0, 0, -0.25, 0.1]],
      'behind the camera': [ENDLESS, [0, 0, 1, 0.1]],
      'an unbounded radius': [ENDLESS, [0, 0, 1e30, HUGE]],
      'huge and far': [CUBE, [1.2e38, 0, 0, 1.6e38]],
      'a radius over half of the range': [CUBE, [0, 0, 2e38, 3e38]],
      'huge, and too far': [CUBE, [0, 0, 3e38, 2e38]],
      'a height that overflows part way': [SLANTED, [-3e38, -3e38, 3e38, 2.1e38]],
      'just short of that': [SLANTED, [-3e38, -3e38, 3e38, 1.9e38]],
    },
    tolerance: tolerances.culling({
      k: 48,
      scale: scales.inputs('sphere'),
      margin: sphereHeight,
      reason:
        'The mirror grows the radius by 2^-20 of the sum of all four numbers, to outweigh its rounding.',
    }),
  }),
  mirror('frustumIntersectsAabb', {
    domain: frustumsAndBoxes,
    edges: grazing(frustumsAndBoxes, aabbHeight),
    exactCases: {
      touching: [CUBE, { min: [1, 1, 1], max: [2, 2, 2] }],
      'just outside': [CUBE, { min: [0, 1.0009765625, 0], max: [1, 2, 1] }],
      'a huge floor below': [CUBE, { min: [-1e30, -3, -1e30], max: [1e30, -2, 1e30] }],
      everything: [ENDLESS, { min: [-HUGE, -HUGE, -HUGE], max: [HUGE, HUGE, HUGE] }],
      empty: [CUBE, { min: [HUGE, HUGE, HUGE], max: [-HUGE, -HUGE, -HUGE] }],
      'empty on one axis': [CUBE, { min: [0, 0, 0.5], max: [1, 1, 0.25] }],
      flat: [CUBE, { min: [0, 0.5, 0], max: [1, 0.5, 1] }],
      'a deep pit below': [CUBE, { min: [0, -1e30, 0], max: [1, -2, 1] }],
      'a tall tower above': [CUBE, { min: [0, 2, 0], max: [1, 1e30, 1] }],
    },
    tolerance: tolerances.culling({
      k: 16,
      scale: scales.terms,
      margin: aabbHeight,
      reason: 'The mirror grows the box by 2^-20 of each coordinate, to outweigh its rounding.',
    }),
  }),
  mirror('frustumIntersectsObb', {
    domain: frustumsAndObbs,
    edges: grazing(frustumsAndObbs, obbHeight),
    exactCases: {
      touching: [CUBE, { center: [4, 0, 0], halfExtents: [1, 2, 3], rotation: [0.5, 0.5, 0.5, 0.5] }],
      'just outside': [
        CUBE,
        { center: [0, 2.0009765625, 0], halfExtents: [1, 2, 3], rotation: [0.5, 0.5, 0.5, 0.5] },
      ],
      'a height that overflows part way': [
        SLANTED,
        { center: [-3e38, -3e38, 3e38], halfExtents: [3.1e38, 0, 0], rotation: UNTURNED },
      ],
      'huge, and too far': [
        CUBE,
        { center: [3e38, 0, 0], halfExtents: [2e38, HUGE, HUGE], rotation: UNTURNED },
      ],
    },
    tolerance: tolerances.culling({
      k: 32,
      scale: measured(
        'the sum of the center and the half extents',
        (_: unknown, { center, halfExtents }: math.ReadonlyObb) =>
          [...center, ...halfExtents].reduce((sum, value) => sum + Math.abs(value), 0),
      ),
      margin: obbHeight,
      reason:
        'The mirror grows the box by 2^-20 of its center and 2^-19 of its extents, to outweigh its rounding.',
    }),
  }),
  mirror('frustumClassifySphere', {
    domain: frustumsAndSpheres,
    exactCases: {
      'touching from within': [CUBE, [0, 0, 0, 1]],
      'just across': [CUBE, [0, 0, 0.0009765625, 1]],
      'touching from without': [CUBE, [3, 0, 0, 2]],
      'far along an endless view': [ENDLESS, [0, 0, -1e6, 0.1]],
      'an unbounded radius': [ENDLESS, [0, 0, -1e6, HUGE]],
      'a radius over half of the range': [CUBE, [0, 0, 2e38, 3e38]],
      'huge, and inside': [SLANTED, [3e38, 3e38, -3e38, HUGE]],
    },
    tolerance: tolerances.decision({
      k: 48,
      scale: scales.inputs('sphere'),
      margin: (frustum: math.ReadonlyFrustum, [x, y, z, radius]: math.ReadonlySphere) =>
        Math.abs(height(frustum, [x, y, z])) - radius,
      reason: 'It is outside only where `frustumIntersectsSphere` is false, which grows the radius.',
    }),
  }),
  mirror('frustumClassifyAabb', {
    domain: frustumsAndBoxes,
    exactCases: {
      'touching from within': [CUBE, { min: [-1, -1, -1], max: [1, 1, 1] }],
      'just across': [CUBE, { min: [-1, -1, -1], max: [1, 1, 1.0009765625] }],
      'touching from without': [CUBE, { min: [1, 1, 1], max: [2, 2, 2] }],
      everything: [ENDLESS, { min: [-HUGE, -HUGE, -HUGE], max: [HUGE, HUGE, HUGE] }],
      empty: [CUBE, math.aabbEmpty()],
    },
    tolerance: tolerances.decision({
      k: 24,
      scale: scales.inputs('box'),
      margin: (frustum: math.ReadonlyFrustum, box: math.ReadonlyAabb) =>
        Math.min(Math.abs(boxHeight(frustum, box, Math.max)), Math.abs(boxHeight(frustum, box, Math.min))),
      reason: 'It is outside only where `frustumIntersectsAabb` is false, which grows the box.',
    }),
  }),
];
