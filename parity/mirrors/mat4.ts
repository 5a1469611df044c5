import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import { inverse, invertibility } from '../tolerances/inverses.ts';
import { algebra, equals, hardToInvert, mirror, moved, scaledBy } from './shared/matrices.ts';

const { affineMatrices, args, mat4s, oneOf } = domains;
const anyMatrices = args(
  oneOf(mat4s, affineMatrices, domains.viewProjections, hardToInvert(4), hardToInvert(4)),
);

const AFFINE_CASES: Record<string, [Float64Array]> = {
  zero: [new Float64Array(16)],
  'a collapsed axis': [scaledBy(1, 0, 1)],
  'a determinant below the range of f32': [scaledBy(1e-20, 1e-20, 1e-20)],
  'a determinant above the range of f32': [scaledBy(1e20, 1e20, 1e20)],
  'very uneven': [scaledBy(1e-20, 1, 1e20)],
  'thin in two directions': [math.mat4Multiply(scaledBy(1, 1e-4, 1e-4), scaledBy(1, 1, 1))],
};

const INVERSE_CASES: Record<string, [Float64Array]> = {
  ...AFFINE_CASES,
  'a tiny projection': [
    math.mat4MultiplyScalar(math.mat4PerspectiveDegReverseZ(60, 1, 0.1, Infinity), 1e-20),
  ],
  'a long lens, where the largest entry is a poor pivot': [
    Float64Array.of(-1100, 0, 0, 0, 3, 0, -2.68, -1, 0, 1, 0, 0, 40000, 0, 85, 31.8),
  ],
  'affine but for its last entry': [math.mat4Identity().with(15, 2)],
};

export default [
  mirror('mat4Identity', args(), moved),
  mirror('mat4FromMat3', args(domains.denseMatrices(3)), moved),
  ...algebra(4, mat4s),
  mirror('mat4Inverse', anyMatrices, inverse(4), INVERSE_CASES),
  mirror(
    'mat4InverseAffine',
    args(oneOf(affineMatrices, domains.denseMatrices(4), domains.unevenMatrices(4))),
    inverse(3),
    AFFINE_CASES,
  ),
  mirror('mat4IsInvertible', anyMatrices, invertibility(4), INVERSE_CASES),
  equals(4),
];
