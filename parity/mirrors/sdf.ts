import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';

const { args, floats, magnitudes, near, oneOf, unitVec3s, vec3s } = domains;

/** What a scene's shapes are drawn from. */
interface Scene {
  /** Of the scene's size, or much thinner, or now and then 0. */
  length(): number;
  /** In or around the shape, or far from it. */
  point(): math.Vec3;
}

/** Arguments of one size, from far below a millimetre to beyond where squares overflow. */
function scenes<Args>(draw: (scene: Scene) => Args): domains.Domain<Args> {
  return (random) => {
    const size = oneOf(magnitudes(), magnitudes(1e-22, 1e30))(random);
    return draw({
      length: () =>
        size * (random.chance(0.8) ? random.between(0.2, 1) : random.pick([0, random.magnitude(1e-5, 1)])),
      point: () =>
        random.chance(0.6) ? near(random, [0, 0, 0], size) : vec3s(size * 1e-3, size * 1e3)(random),
    });
  };
}

const pointAndTwoLengths = scenes((s): [math.Vec3, number, number] => [s.point(), s.length(), s.length()]);
const distances = args(floats(), floats());
const blends = oneOf(
  scenes((s): [number, number, number] => [s.point()[0], s.point()[0], s.length()]),
  args(floats(), floats(), floats()),
);

const BLEND_EDGES: Record<string, [number, number, number]> = {
  'no blend': [1, 1, 0],
  'a negative blend': [1, -1, -3],
  'no shape yet': [math.F32_MAX, -1e38, 1],
};

const picked = tolerances.exact('One of the distances is picked.');
const blended = tolerances.floats({
  k: 6,
  scale: scales.larger(scales.result, scales.inputs('blend')),
  reason: 'The fillet is at most a quarter of the blend, and is taken from one of the distances.',
});

export default [
  mirror('sdfSphere', {
    domain: scenes((s): [math.Vec3, number] => [s.point(), s.length()]),
    cases: { 'the centre': [[0, 0, 0], 1] },
    tolerance: tolerances.floats({
      k: 12,
      scale: scales.inputs('p', 'radius'),
      reason: 'A length of 6 ULP, up to √3 times the largest component, less the radius.',
    }),
  }),
  mirror('sdfBox', {
    domain: scenes((s): [math.Vec3, math.Vec3] => [s.point(), [s.length(), s.length(), s.length()]]),
    cases: {
      'a corner': [
        [1, -2, 3],
        [1, 2, 3],
      ],
      'the centre': [
        [0, 0, 0],
        [3, 2, 1],
      ],
    },
    tolerance: tolerances.floats({
      k: 8,
      scale: scales.result,
      reason: 'One difference on each axis, then a length of 6 ULP.',
    }),
  }),
  mirror('sdfRoundBox', {
    domain: scenes((s): [math.Vec3, math.Vec3, number] => [
      s.point(),
      [s.length(), s.length(), s.length()],
      s.length(),
    ]),
    cases: { 'too round': [[1, 2, 3], [1, 2, 3], 5], 'a negative radius': [[2, 3, 4], [1, 2, 3], -1] },
    tolerance: tolerances.floats({
      k: 16,
      scale: scales.inputs('p', 'halfExtents'),
      reason: 'Two sums on each axis, then a length of 6 ULP, less the radius.',
    }),
  }),
  mirror('sdfCapsule', {
    domain: scenes((s): Parameters<typeof math.sdfCapsule> => [s.point(), s.point(), s.point(), s.length()]),
    cases: {
      'equal ends': [[1, 2, 3], [0, 1, 0], [0, 1, 0], 1],
      'on the axis': [[0, 0.5, 0], [0, 0, 0], [0, 1, 0], 1],
    },
    tolerance: tolerances.floats({
      k: 48,
      scale: scales.inputs('p', 'a', 'radius'),
      reason:
        'The unit axis, of 5 ULP, scales p − a twice, and that is up to 2√3 times the largest component.',
    }),
  }),
  mirror('sdfCylinder', {
    domain: pointAndTwoLengths,
    cases: { 'the centre': [[0, 0, 0], 2, 1], 'on the rim': [[3, -2, 4], 2, 5] },
    tolerance: tolerances.floats({
      k: 20,
      scale: scales.inputs('p', 'halfHeight', 'radius'),
      reason: 'A length of 6 ULP inside another.',
    }),
  }),
  mirror('sdfCone', {
    domain: pointAndTwoLengths,
    cases: {
      'the tip': [[0, 1, 0], 1, 1],
      'above a segment': [[0, 3, 0], 1, 0],
      'beside a disk': [[3, 0, 0], 0, 1],
      'a point': [[1, 2, 2], 0, 0],
    },
    tolerance: tolerances.floats({
      k: 40,
      scale: scales.inputs('p', 'halfHeight', 'radius'),
      reason: 'A length of 6 ULP, a projection on the unit side, and another length.',
    }),
  }),
  mirror('sdfTorus', {
    domain: pointAndTwoLengths,
    cases: { 'the centre': [[0, 0, 0], 2, 1], 'on the circle': [[3, 0, 4], 5, 1] },
    tolerance: tolerances.floats({
      k: 20,
      scale: scales.inputs('p', 'majorRadius', 'minorRadius'),
      reason: 'A length of 6 ULP inside another.',
    }),
  }),
  mirror('sdfPlane', {
    domain: args(vec3s(), (random): math.Plane => [...unitVec3s(random), floats()(random)]),
    cases: {
      'on the plane': [
        [1, 2, 3],
        [0, 1, 0, -2],
      ],
    },
    tolerance: tolerances.floats({ k: 4, scale: scales.terms, reason: 'A sum of four terms.' }),
  }),
  mirror('sdfUnion', { domain: distances, tolerance: picked }),
  mirror('sdfSubtract', {
    domain: distances,
    tolerance: picked,
  }),
  mirror('sdfIntersect', {
    domain: distances,
    tolerance: picked,
  }),
  mirror('sdfSmoothUnion', {
    domain: blends,
    cases: BLEND_EDGES,
    tolerance: blended,
  }),
  mirror('sdfSmoothSubtract', {
    domain: blends,
    cases: BLEND_EDGES,
    tolerance: blended,
  }),
  mirror('sdfSmoothIntersect', {
    domain: blends,
    cases: BLEND_EDGES,
    tolerance: blended,
  }),
];
