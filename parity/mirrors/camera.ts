import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import type { Random } from '../runner/random.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';

const { args, between } = domains;

const sizes: domains.Domain<math.Vec2> = (random) => [random.integer(1, 8192), random.integer(1, 8192)];
const ndcs: domains.Domain<math.Vec2> = domains.oneOf(
  args(between(-1, 1), between(-1, 1)),
  domains.vec2s(1e-4, 100),
);

/** A perspective or orthographic projection, with the distances that it shows. */
function projectionOf(
  random: Random,
  reverseZ: boolean,
): { projection: Float64Array; near: number; far: number } {
  const [fovY, aspect, near, far] = domains.lenses(random);
  const depth = reverseZ ? 'ReverseZ' : 'WebGPU';
  const half = near * random.magnitude(0.1, 1e3);
  const projection =
    far < Infinity && random.chance(0.3)
      ? math[`mat4Orthographic${depth}`](-half * aspect, half * aspect, -half, half, near, far)
      : math[`mat4PerspectiveRad${depth}`](fovY, aspect, near, far);
  return { projection, near, far };
}

const FORWARD = math.mat4PerspectiveDegWebGPU(90, 1, 0.5, Infinity);
const REVERSE = math.mat4PerspectiveDegReverseZ(90, 1, 0.5, Infinity);

/** A parallel projection with these rows for x, y and z. */
function fromRows(...rows: [math.Vec4, math.Vec4, math.Vec4]): Float64Array {
  return math.mat4Transpose(Float64Array.of(...rows.flat(), 0, 0, 0, 1));
}

export default [
  mirror('ndcToScreen', {
    domain: args(ndcs, sizes),
    tolerance: tolerances.floats({ k: 2, scale: scales.terms, reason: 'A sum and a product.' }),
  }),
  mirror('screenToNdc', {
    domain: (random) => {
      const size = sizes(random);
      return [math.ndcToScreen(ndcs(random), size), size];
    },
    exactCases: {
      'no width': [
        [3, 4],
        [0, 16],
      ],
      'no height': [
        [3, 4],
        [16, 0],
      ],
    },
    tolerance: tolerances.floats({
      k: 4,
      scale: scales.larger(scales.unit, scales.result),
      reason: 'A difference and a division.',
    }),
  }),
  mirror('depthToViewDistance', {
    domain: (random) => {
      const { projection, near, far } = projectionOf(random, random.chance(0.5));
      return [
        projection,
        math.mat4TransformPoint(projection, [0, 0, -random.magnitude(near, Math.min(far, 1e6 * near))])[2],
      ];
    },
    exactCases: {
      'at infinity': [FORWARD, 1],
      'at infinity, reversed': [REVERSE, 0],
      'beyond the range of f32': [math.mat4PerspectiveDegReverseZ(90, 1, 1e3, Infinity), 1e-37],
    },
    tolerance: tolerances.floats({
      k: 4,
      scale: scales.result,
      reason: 'Each side of the division is one difference: w is 0 or ±1, so the products are exact.',
    }),
  }),
  mirror('rayFromViewProj', {
    domain: (random) => {
      const reverseZ = random.chance(0.5);
      const { projection, near } = projectionOf(random, reverseZ);
      const pose = math.mat4FromRotationTranslation(
        domains.unitQuats(random),
        domains.vec3s(0.1 * near, 1e3 * near)(random),
      );
      return [math.mat4Multiply(projection, math.mat4Inverse(pose)), ndcs(random), reverseZ];
    },
    exactCases: {
      'an infinite far plane': [FORWARD, [0.75, 0], false],
      'an infinite far plane, reversed': [REVERSE, [0.75, 0], true],
      'orthographic, with an infinite far plane': [
        math.mat4OrthographicWebGPU(-10, 10, -10, 10, 1, Infinity),
        [0.5, 0.5],
        false,
      ],
      'orthographic, with a far plane at 1e30': [
        math.mat4OrthographicReverseZ(-1e20, 1e20, -1e25, 1e25, -1e29, 1e30),
        [0.5, 0.5],
        true,
      ],
      'pixels, with Y down': [math.mat4OrthographicWebGPU(0, 1920, 1080, 0, 1, 2), [0.5, 0.5], false],
      'a slanted near plane': [fromRows([1, 0, 0, 0], [0, 1, 0, 0], [1, 0, -0.25, -1]), [0.5, 0.5], false],
      'a near plane along the view': [fromRows([1, 0, 0, 0], [0, 1, 0, 0], [1, 0, 0, -1]), [0.5, 0.5], false],
      'rows too small to multiply': [
        math.mat4Scale(fromRows([2, 2, 1, 0], [-2, 1, 2, 0], [-1, 2, -2, 0]), [1e-20, 1e-20, 1e-20]),
        [0.5, 0.5],
        false,
      ],
      'rows too large to multiply': [
        fromRows([0, 0, 1e30, 0], [0, 1, 0, 1e10], [1, 0, 0, 0]),
        [0.5, 0.5],
        false,
      ],
      'no view': [new Float64Array(16), [0.5, 0.5], false],
    },
    tolerance: tolerances.fields({
      origin: tolerances.floats({
        k: 8,
        scale: scales.perVector(scales.terms),
        reason: 'Three planes meet there, and each mixes the coordinates of the camera.',
      }),
      direction: tolerances.floats({
        k: 8,
        scale: scales.perVector(scales.terms),
        reason: 'The cross product of two normals, each a difference of two rows.',
      }),
      tMin: tolerances.exact('The bounds are constant.'),
      tMax: tolerances.exact('The bounds are constant.'),
    }),
  }),
];
