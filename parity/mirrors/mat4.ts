import * as math from '../../src/math/f64.ts';
import * as shader from '../../src/wgsl/index.ts';
import * as domains from '../domains/index.ts';
import { defineMirror } from '../mirror.ts';
import * as tolerances from '../tolerances/index.ts';
import { inverse, invertibility } from '../tolerances/inverses.ts';
import * as scales from '../tolerances/scales.ts';

const { args, oneOf } = domains;

const anyMatrices = oneOf(
  domains.mat4s,
  domains.affineMatrices,
  domains.unevenMatrices(4),
  domains.singularMatrices(4),
);

function scaled(scale: math.Vec3): [Float64Array] {
  return [math.mat4FromRotationTranslationScale([0.2, 0.4, 0.4, 0.8], [1e7, 2, 3], scale)];
}

const AFFINE_CASES: Record<string, [Float64Array]> = {
  zero: [new Float64Array(16)],
  'a collapsed axis': scaled([1, 0, 1]),
  'a determinant below the range of f32': scaled([1e-20, 1e-20, 1e-20]),
  'a determinant above the range of f32': scaled([1e20, 1e20, 1e20]),
  'very uneven': scaled([1e-20, 1, 1e20]),
};

const INVERSE_CASES: Record<string, [Float64Array]> = {
  ...AFFINE_CASES,
  'a tiny projection': [math.mat4PerspectiveDegReverseZ(60, 1, 0.1, Infinity).map((entry) => entry * 1e-20)],
  'thin in two directions': [math.mat4Multiply(scaled([1, 1e-4, 1e-4])[0], scaled([1, 1, 1])[0])],
  'affine but for its last entry': [math.mat4Identity().with(15, 2)],
};

export default [
  defineMirror({
    snippet: shader.mat4Identity,
    reference: math.mat4Identity,
    domain: args(),
    tolerance: tolerances.exact('It is a constant.'),
  }),
  defineMirror({
    snippet: shader.mat4FromMat3,
    reference: math.mat4FromMat3,
    domain: args(domains.denseMatrices(3)),
    tolerance: tolerances.exact('Entries are only moved.'),
  }),
  defineMirror({
    snippet: shader.mat4Multiply,
    reference: math.mat4Multiply,
    domain: args(domains.mat4s, domains.mat4s),
    cases: { zero: [new Float64Array(16), math.mat4Identity()] },
    tolerance: tolerances.floats({
      k: 2,
      scale: scales.terms,
      reason: 'Each entry is a sum of four products.',
    }),
  }),
  defineMirror({
    snippet: shader.mat4Inverse,
    reference: math.mat4Inverse,
    domain: args(anyMatrices),
    exactCases: INVERSE_CASES,
    tolerance: inverse(4),
  }),
  defineMirror({
    snippet: shader.mat4InverseAffine,
    reference: math.mat4InverseAffine,
    domain: args(oneOf(domains.affineMatrices, domains.denseMatrices(4), domains.unevenMatrices(4))),
    exactCases: AFFINE_CASES,
    tolerance: inverse(3),
  }),
  defineMirror({
    snippet: shader.mat4IsInvertible,
    reference: math.mat4IsInvertible,
    domain: args(anyMatrices),
    exactCases: INVERSE_CASES,
    tolerance: invertibility(4),
  }),
];
