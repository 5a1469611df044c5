import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import { inverse, invertibility } from '../tolerances/inverses.ts';
import * as scales from '../tolerances/scales.ts';
import {
  algebra,
  equals,
  fromQuat,
  hardToInvert,
  mirror,
  moved,
  oneRounding,
  products,
  scaledBy,
  sines,
  turned,
  withNearlySingular,
} from './shared/matrices.ts';

const { angles, args, oneOf, vec2s } = domains;

/** The linear parts of 3D transforms, 2D transforms and dense matrices. */
const matrices = oneOf<Float64Array>(
  (random) => math.mat3FromMat4(domains.affineMatrices(random)),
  (random) =>
    math.mat3Scale(
      math.mat3Rotate(math.mat3FromTranslation(vec2s()(random)), angles(random)),
      vec2s(1e-4, 1e4)(random),
    ),
  domains.denseMatrices(3),
);
const anyMatrices = args(oneOf(matrices, hardToInvert(3)));

const INVERSE_CASES: Record<string, [Float64Array]> = {
  'a collapsed axis': [math.mat3FromMat4(scaledBy(1, 0, 1))],
  'a determinant below the range of f32': [math.mat3FromMat4(scaledBy(1e-20, 1e-20, 1e-20))],
  'one to nine': [Float64Array.of(1, 2, 3, 4, 5, 6, 7, 8, 9)],
};

export default [
  mirror('mat3Identity', args(), moved),
  mirror('mat3FromQuat', args(domains.unitQuats), fromQuat),
  mirror('mat3FromMat4', args(domains.mat4s), moved),
  mirror('mat3NormalFromMat4', args(oneOf(domains.affineMatrices, domains.denseMatrices(4))), inverse(3), {
    'a collapsed axis': [scaledBy(1, 0, 1)],
  }),
  ...algebra(3, matrices),
  withNearlySingular(3, mirror('mat3Inverse', anyMatrices, inverse(3), INVERSE_CASES)),
  withNearlySingular(3, mirror('mat3IsInvertible', anyMatrices, invertibility(3), INVERSE_CASES)),
  equals(3),
  mirror('mat3TransformVec3', args(matrices, domains.vec3s()), products),
  mirror('mat3FromTranslation', args(vec2s()), moved),
  mirror('mat3FromRotation', args(angles), sines),
  mirror('mat3FromScale', args(vec2s()), moved),
  mirror('mat3Translate', args(matrices, vec2s()), products),
  mirror('mat3Rotate', args(matrices, angles), turned(3)),
  mirror('mat3Scale', args(matrices, vec2s()), oneRounding),
  mirror(
    'mat3TransformPoint',
    args(matrices, vec2s()),
    tolerances.floats({
      k: 4,
      scale: scales.terms,
      reason: 'Two sums of three products, and their quotient.',
    }),
    {
      'the third coordinate is zero': [Float64Array.of(1, 2, 1, 3, 4, -1, 5, 6, 0), [2, 2]],
      'the last row is zero': [Float64Array.of(0, 1, 0, 4, 0, 0, 4, 3, 0), [0, 1]],
    },
  ),
];
