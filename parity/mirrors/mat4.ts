import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import { inverse, invertibility, uncheckedInverse } from './shared/inverses.ts';
import { mirror } from './shared/by-name.ts';
import {
  algebra,
  equals,
  hardToInvert,
  moved,
  ORDINARY_CASES,
  ordinaryTransforms,
  scaledBy,
  nearlySingularArgs,
} from './shared/matrices.ts';

const { affineMatrices, args, mat4s, oneOf } = domains;
const anyMatrices = args(
  oneOf(mat4s, affineMatrices, domains.viewProjections, hardToInvert(4), hardToInvert(4)),
);

/** Dense matrices whose diagonal outweighs the rest of each row. */
const farFromSingular: domains.Domain<Float64Array> = (random) => {
  const scale = random.magnitude(1e-6, 1e6);
  return math.mat4Identity().map((one) => scale * (5 * one + random.between(-1, 1)));
};

const AFFINE_CASES: Record<string, [Float64Array]> = {
  zero: [new Float64Array(16)],
  'a collapsed axis': [scaledBy(1, 0, 1)],
  'a determinant below the range of f32': [scaledBy(1e-20, 1e-20, 1e-20)],
  'a determinant above the range of f32': [scaledBy(1e20, 1e20, 1e20)],
  'very uneven': [scaledBy(1e-20, 1, 1e20)],
  'thin in two directions': [math.mat4Multiply(scaledBy(1, 1e-4, 1e-4), scaledBy(1, 1, 1))],
};

/** In each of these, a single one of the determinant's 24 terms is not zero. */
function permutations(): Record<string, [Float64Array]> {
  const orders = Array.from({ length: 256 }, (_, n) => [0, 2, 4, 6].map((shift) => (n >> shift) & 3));
  return Object.fromEntries(
    orders
      .filter((rows) => new Set(rows).size === 4)
      .map((rows) => [
        `the permutation ${rows.join('')}`,
        [Float64Array.from({ length: 16 }, (_, i) => Number(rows[i >> 2] === i % 4))],
      ]),
  );
}

/**
 * Blocks with a determinant of ±2^-121, in which nothing cancels, with their rows and columns in every order.
 * Cofactors invert them, but elimination takes so small a pivot for zero.
 */
function tinyVolumes(): Record<string, [Float64Array]> {
  const columns = [
    [1, 0, 0],
    [0, 1, 1],
    [1, 2 ** -121, 0],
  ];
  const orders = ['012', '021', '102', '120', '201', '210'];
  return Object.fromEntries(
    orders.flatMap((across) =>
      orders.map((down) => [
        `a tiny volume, with columns ${across} and rows ${down}`,
        [
          math.mat4FromMat3(
            Float64Array.from({ length: 9 }, (_, i) => columns[+across[Math.floor(i / 3)]][+down[i % 3]]),
          ),
        ],
      ]),
    ),
  );
}

const INVERSE_CASES: Record<string, [Float64Array]> = {
  ...AFFINE_CASES,
  'a tiny projection': [
    math.mat4MultiplyScalar(math.mat4PerspectiveDegReverseZ(60, 1, 0.1, Infinity), 1e-20),
  ],
  'a long lens, where the largest entry is a poor pivot': [
    Float64Array.of(-1100, 0, 0, 0, 3, 0, -2.68, -1, 0, 1, 0, 0, 40000, 0, 85, 31.8),
  ],
  'affine but for its last entry': [math.mat4Identity().with(15, 2)],
  'affine but for its last row, at X': [math.mat4Identity().with(3, 1)],
  'affine but for its last row, at Y': [math.mat4Identity().with(7, 1)],
  'affine but for its last row, at Z': [math.mat4Identity().with(11, 1)],
  'far out, with a zero for a first entry': [
    Float64Array.of(0, 4, 1, 3, -1, 0, 0, 0, 1, 0, 3, 0, 1e7, 2, 0, 1),
  ],
  'far out, with a full first column': [Float64Array.of(1, 1, 1, 1, 0, 1, -1, 0, 3, 0, 0, 0, 1e7, -2, 3, 1)],
  'two large entries in one row': [
    Float64Array.of(7e6, -1, -2, -1, 0.5, -1, -2, -1, -1, 0.5, -1, 2, 1.6e7, 1, 1, 0),
  ],
  'a tiny pivot': [Float64Array.of(1, 0, 0, 0, 0, 1, 1, 0, 1, 1.5 * 2 ** -60, 0, 0, 0, 0, 0, 2)],
  'the smallest pivot': [Float64Array.of(1, 0, 0, 0, 0, 1, 1, 0, 1, 2 ** -120, 0, 0, 0, 0, 0, 2)],
  'two columns that are nearly parallel': [
    Float64Array.from(
      [
        [-4.46875, -0.09375, 9.90625, 10.59375],
        [-9.189362, 79.6875, 57.9375, 78.9375],
        [-10.9375, 29.1875, -1.03125, 1.5625],
        [3.0625, -26.5625, -19.3125, -26.3125],
      ].flat(),
    ),
  ],
  'nearly of rank 2, where refinement diverges': [
    Float64Array.of(-0.75, -1.5, 1.5, 0, 0.500003, 1, -1, 0, 0, -1.00001, 1, -0.5000027, -1, 0, 0, 1),
  ],
  'nearly of rank 2, and dense': [
    Float64Array.of(-1, 1.5, 1, -1, -1, 1.5000165, 1, -1, 1, 1, -1, -1.5, 0.25, 0.875, -0.2500028, -1),
  ],
  'entries over 36 orders of magnitude': [
    Float64Array.of(-0.004, 0, 8, -9e7, -2, -5, -3e-8, 0, -2e-16, 6e-13, 4e20, -6, -1, -7, 3e20, 0),
  ],
  'entries over 20 orders of magnitude': [
    Float64Array.of(0, -1e7, -6, 6, 7e18, 0, 8, 0, 5, 0.03, 5e9, 0, 9e18, 4, 0, 0),
  ],
  ...permutations(),
};

export default [
  mirror('mat4Identity', { domain: args(), tolerance: moved }),
  mirror('mat4FromMat3', { domain: args(domains.denseMatrices(3)), tolerance: moved }),
  ...algebra(4, mat4s),
  mirror('mat4Inverse', {
    domain: anyMatrices,
    edges: nearlySingularArgs(4),
    exactCases: INVERSE_CASES,
    tolerance: inverse(4),
  }),
  mirror('mat4InverseUnchecked', {
    domain: args(oneOf(ordinaryTransforms, domains.viewProjections, farFromSingular)),
    cases: { ...ORDINARY_CASES, ...permutations() },
    tolerance: uncheckedInverse(4),
  }),
  mirror('mat4InverseAffine', {
    domain: args(oneOf(affineMatrices, domains.denseMatrices(4), domains.unevenMatrices(4))),
    exactCases: { ...AFFINE_CASES, ...tinyVolumes() },
    tolerance: inverse(3),
  }),
  mirror('mat4IsInvertible', {
    domain: anyMatrices,
    edges: nearlySingularArgs(4),
    exactCases: INVERSE_CASES,
    tolerance: invertibility(4),
  }),
  equals(4),
];
