import * as domains from '../domains/index.ts';
import { inverse, invertibility } from './shared/inverses.ts';
import { mirror } from './shared/by-name.ts';
import {
  algebra,
  equals,
  hardToInvert,
  moved,
  products,
  sines,
  nearlySingularArgs,
} from './shared/matrices.ts';

const { args, vec2s } = domains;
const matrices = domains.oneOf(domains.denseMatrices(2), domains.unevenMatrices(2));

const INVERSE_CASES: Record<string, [Float64Array]> = {
  'a determinant below the range of f32': [Float64Array.of(1e-30, 2e-30, 3e-30, 4e-30)],
  'a determinant above the range of f32': [Float64Array.of(1e30, 2e30, 3e30, 4e30)],
  'a pivot just clear of rounding': [Float64Array.of(1, 1, 1, 1 + 1.5 * 2 ** -20)],
  'equal columns': [Float64Array.of(0.1, 0.7, 0.1, 0.7)],
};

export default [
  mirror('mat2Identity', { domain: args(), tolerance: moved }),
  mirror('mat2FromRotation', { domain: args(domains.angles), tolerance: sines }),
  mirror('mat2FromScale', { domain: args(vec2s()), tolerance: moved }),
  ...algebra(2, matrices),
  mirror('mat2Inverse', {
    domain: args(hardToInvert(2)),
    edges: nearlySingularArgs(2),
    exactCases: INVERSE_CASES,
    tolerance: inverse(2),
  }),
  mirror('mat2IsInvertible', {
    domain: args(hardToInvert(2)),
    edges: nearlySingularArgs(2),
    exactCases: INVERSE_CASES,
    tolerance: invertibility(2),
  }),
  equals(2),
  mirror('mat2TransformVec2', { domain: args(matrices, vec2s()), tolerance: products }),
];
