import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';
import { skinWeights } from './shared/weights.ts';

type Curve = [math.Vec3, math.Vec3, math.Vec3, math.Vec3, number];

const curves: domains.Domain<Curve> = (random) => {
  const size = random.magnitude(1e-6, 1e7);
  const point = domains.vec3s(size / 10, size);
  return [point(random), point(random), point(random), point(random), domains.fractions(random)];
};
const curveAt = (t: number): Curve => [[1, 2, 3], [4, 0, -4], [0, 8, 2], [-5, 6, 7], t];
const ends = { 'the start': curveAt(0), 'the end': curveAt(1) };
const cubic = tolerances.floats({
  k: 6,
  scale: scales.terms,
  reason: 'Each component is a sum of four products, with cubic weights.',
});

const matrices: domains.Domain<math.ReadonlyMat4> = (random) =>
  math.mat4FromRotationTranslationScale(
    domains.unitQuats(random),
    domains.vec3s()(random),
    domains.vec3s(1e-3, 1e3)(random),
  );
const [near, far] = [math.mat4Identity(), math.mat4FromTranslation([3000, 0, 0])];

export default [
  mirror('vec3Hermite', {
    domain: curves,
    exactCases: ends,
    tolerance: cubic,
  }),
  mirror('vec3Bezier', {
    domain: curves,
    exactCases: ends,
    tolerance: cubic,
  }),
  mirror('mat4Blend4', {
    domain: domains.args(matrices, matrices, matrices, matrices, skinWeights),
    cases: {
      'weights that do not sum to 1': [far, far, near, near, [0.49, 0.49, 0, 0]],
      'no weight': [far, near, near, near, [0, 0, 0, 0]],
    },
    tolerance: tolerances.floats({
      k: 8,
      scale: scales.terms,
      reason: 'A sum of four weights, a division of 2.5 ULP, and a sum of four products.',
    }),
  }),
];
