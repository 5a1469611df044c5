import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import { inverse, invertibility, uncheckedInverse } from './shared/inverses.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';
import {
  algebra,
  equals,
  fromQuat,
  hardToInvert,
  moved,
  nearlyFlat,
  oneRounding,
  ORDINARY_CASES,
  ordinaryTransforms,
  products,
  scaledBy,
  sines,
  turned,
  nearlySingularArgs,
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

/** The determinant as a share of how far it moves when each column changes by its own size, less the share that is flat. */
function pastFlat(m: math.ReadonlyMat4): number {
  const columns = [0, 4, 8].map((at): math.Vec3 => [m[at], m[at + 1], m[at + 2]]);
  const size = (v: math.Vec3): number => Math.abs(v[0]) + Math.abs(v[1]) + Math.abs(v[2]);
  const drift = columns.reduce(
    (sum, column, i) => sum + size(column) * size(math.vec3Cross(columns[(i + 1) % 3], columns[(i + 2) % 3])),
    0,
  );
  return Math.abs(math.mat3Determinant(math.mat3FromMat4(m))) / drift - 2 ** -18;
}

const normalMatrix = tolerances.exceptAtJump<[math.ReadonlyMat4]>(
  { k: 2, scale: scales.unit, margin: pastFlat, reason: 'A flat matrix gives its cofactors instead.' },
  inverse(3),
);

export default [
  mirror('mat3Identity', { domain: args(), tolerance: moved }),
  mirror('mat3FromQuat', { domain: args(domains.unitQuats), tolerance: fromQuat }),
  mirror('mat3FromMat4', { domain: args(domains.mat4s), tolerance: moved }),
  mirror('mat3NormalFromMat4', {
    domain: args(oneOf(domains.affineMatrices, domains.denseMatrices(4))),
    exactCases: {
      'a collapsed axis': [scaledBy(1, 0, 1)],
      'a collapsed axis, at a tiny scale': [scaledBy(1e-25, 0, 1e-25)],
      'collapsed to a line': [scaledBy(0, 0, 1)],
      ...nearlyFlat(),
    },
    tolerance: normalMatrix,
  }),
  mirror('mat3NormalFromMat4Unchecked', {
    domain: args(ordinaryTransforms),
    cases: ORDINARY_CASES,
    tolerance: uncheckedInverse(3),
  }),
  ...algebra(3, matrices),
  mirror('mat3Inverse', {
    domain: anyMatrices,
    edges: nearlySingularArgs(3),
    exactCases: INVERSE_CASES,
    tolerance: inverse(3),
  }),
  mirror('mat3InverseUnchecked', {
    domain: (random) => [math.mat3FromMat4(ordinaryTransforms(random))],
    cases: Object.fromEntries(
      Object.entries(ORDINARY_CASES).map(([name, [m]]): [string, [Float64Array]] => [
        name,
        [math.mat3FromMat4(m)],
      ]),
    ),
    tolerance: uncheckedInverse(3),
  }),
  mirror('mat3IsInvertible', {
    domain: anyMatrices,
    edges: nearlySingularArgs(3),
    exactCases: INVERSE_CASES,
    tolerance: invertibility(3),
  }),
  equals(3),
  mirror('mat3TransformVec3', { domain: args(matrices, domains.vec3s()), tolerance: products }),
  mirror('mat3FromTranslation', { domain: args(vec2s()), tolerance: moved }),
  mirror('mat3FromRotation', { domain: args(angles), tolerance: sines }),
  mirror('mat3FromScale', { domain: args(vec2s()), tolerance: moved }),
  mirror('mat3Translate', { domain: args(matrices, vec2s()), tolerance: products }),
  mirror('mat3Rotate', { domain: args(matrices, angles), tolerance: turned(3) }),
  mirror('mat3Scale', { domain: args(matrices, vec2s()), tolerance: oneRounding }),
  mirror('mat3TransformPoint', {
    domain: args(matrices, vec2s()),
    exactCases: {
      'the third coordinate is zero': [Float64Array.of(1, 2, 1, 3, 4, -1, 5, 6, 0), [2, 2]],
      'the last row is zero': [Float64Array.of(0, 1, 0, 4, 0, 0, 4, 3, 0), [0, 1]],
    },
    tolerance: tolerances.floats({
      k: 4,
      scale: scales.terms,
      reason: 'Two sums of three products, and their quotient.',
    }),
  }),
];
