// What the registrations of the matrix families have in common.

import * as math from '../../../src/math/f64.ts';
import * as domains from '../../domains/index.ts';
import type { Mirror } from '../../runner/mirror.ts';
import * as tolerances from '../../tolerances/index.ts';
import { determinant } from './inverses.ts';
import * as scales from '../../tolerances/scales.ts';
import type { Tolerance } from '../../tolerances/tolerance.ts';
import { mirror } from './by-name.ts';
import { equality, largestGap } from './equality.ts';

const { args } = domains;

export const moved = tolerances.exact('Entries are constant, or only moved.');
export const oneRounding = tolerances.floats({
  k: 1,
  scale: scales.result,
  reason: 'Each entry rounds once.',
});
export const products = tolerances.floats({
  k: 2,
  scale: scales.terms,
  reason: 'Each entry is a sum of up to four products.',
});
export const sines = tolerances.floats({ k: 4, scale: scales.unit, reason: 'A polynomial sine and cosine.' });
export const fromQuat = tolerances.floats({
  k: 4,
  scale: scales.unit,
  reason: 'Each entry is twice a sum of two products below 1.',
});

/** The largest entry in the same row of the first argument, leaving out its last column, which is only moved. */
const sizeOfRow: scales.Scale = {
  name: 'the size of the row',
  of({ sample: { inputs } }) {
    const m = inputs[0];
    const size = Math.sqrt(m.length);
    const axes = m.slice(0, -size);
    return m.map((_, i) =>
      i < axes.length ? Math.max(...axes.filter((_, j) => j % size === i % size).map(Math.abs)) : 0,
    );
  },
};

/** For a matrix times a rotation whose entries are each within `k` × 2^-23. */
export function turned(k: number): Tolerance {
  return tolerances.floats({
    k: 3 * k + 3,
    scale: sizeOfRow,
    reason: 'Each entry sums up to three of its row, times rounded entries of a rotation.',
  });
}

/** The name of an operation at this size. With typed arrays, every size has the 4×4's signature. */
function sized<Operation extends string>(size: number, operation: Operation): `mat4${Operation}` {
  return `mat${size as 4}${operation}`;
}

/** Add, MultiplyScalar, Multiply, Transpose and Determinant. */
export function algebra(size: 2 | 3 | 4, matrices: domains.Domain<Float64Array>): Mirror[] {
  return [
    mirror<'mat4Add'>(sized(size, 'Add'), { domain: args(matrices, matrices), tolerance: oneRounding }),
    mirror<'mat4MultiplyScalar'>(sized(size, 'MultiplyScalar'), {
      domain: args(matrices, domains.floats()),
      tolerance: oneRounding,
    }),
    mirror<'mat4Multiply'>(sized(size, 'Multiply'), {
      domain: args(matrices, matrices),
      tolerance: products,
    }),
    mirror<'mat4Transpose'>(sized(size, 'Transpose'), { domain: args(matrices), tolerance: moved }),
    mirror<'mat4Determinant'>(sized(size, 'Determinant'), {
      domain: args(domains.oneOf(matrices, domains.singularMatrices(size), matrices)),
      tolerance: determinant(size),
    }),
  ];
}

export function equals(size: 2 | 3 | 4): Mirror {
  const filled = (entry: number): Float64Array => new Float64Array(size * size).fill(entry);
  return mirror<'mat4Equals'>(sized(size, 'Equals'), {
    domain: (random) => {
      const a = domains.denseMatrices(size)(random);
      const tolerance = random.magnitude(1e-7, 1e-1);
      const i = random.integer(0, a.length - 1);
      return [a, a.with(i, domains.almost(random, a[i], tolerance)), tolerance];
    },
    exactCases: { 'at the tolerance': [filled(8), filled(6), 0.25] },
    tolerance: equality<math.ReadonlyMat4>(largestGap),
  });
}

/** Dense, unevenly scaled and singular matrices. */
export function hardToInvert(size: 2 | 3 | 4): domains.Domain<Float64Array> {
  return domains.oneOf(
    domains.denseMatrices(size),
    domains.unevenMatrices(size),
    domains.singularMatrices(size),
  );
}

/** Singular matrices with one entry moved a little. Their inverses have few correct digits, or none. */
function nearlySingular(size: 2 | 3 | 4): domains.Domain<Float64Array> {
  return (random) => {
    const m = domains.singularMatrices(size)(random);
    m[random.integer(0, m.length - 1)] *= 1 + random.magnitude(2 ** -23, 2 ** -8);
    return m;
  };
}

/** Singular matrices with one more column copied, and several entries moved. Many are thin in two directions. */
function thinTwice(size: 2 | 3 | 4): domains.Domain<Float64Array> {
  return (random) => {
    const m = domains
      .singularMatrices(size)(random)
      .copyWithin(0, size, 2 * size);
    // The determinant goes as the square of a step, so with less even f64 would round it to zero now and then.
    const steps = domains.floats(2 ** -16, 2 ** -8);
    return m.map((entry) => (random.chance(0.3) ? entry * (1 + steps(random)) : entry));
  };
}

/** These go in `edges`, since they would leave the gates too few cases that can be judged. */
export function nearlySingularArgs(size: 2 | 3 | 4): domains.Domain<[Float64Array]> {
  return args(domains.oneOf(nearlySingular(size), thinTwice(size)));
}

/** Transforms, and those under a parent whose uneven scale shears them. */
export const ordinaryTransforms = domains.oneOf(domains.transforms, (random) => {
  const scale = (): number => random.magnitude(0.3, 3);
  return math.mat4Multiply(math.mat4FromScale([scale(), scale(), scale()]), domains.transforms(random));
});

/** The rotation and translation of the edge cases, with this scale. */
export function scaledBy(x: number, y: number, z: number): Float64Array {
  return math.mat4FromRotationTranslationScale([0.2, 0.4, 0.4, 0.8], [1e7, 2, 3], [x, y, z]);
}

/** The ends of the range that the unchecked inverses promise. */
export const ORDINARY_CASES: Record<string, [Float64Array]> = {
  'a collapsed axis': [scaledBy(1, 0, 1)],
  'the smallest scale': [scaledBy(1e-9, 1e-9, 1e-9)],
  'the largest scale': [scaledBy(1e9, 1e9, 1e9)],
  'both, and a mirror': [scaledBy(1e-9, -1, 1e9)],
};

/** A turned child of a parent with this scale, in f32. With a scale of zero, its determinant is rounding noise. */
export function underScale(scale: math.Vec3, degrees: number): Float64Array {
  const parent = math.mat4Scale(math.mat4Rotate(math.mat4Identity(), [1, 0, 0], Math.PI / 6), scale);
  return math.mat4Rotate(parent, [1, 2, 3], math.degToRad(degrees)).map(Math.fround);
}

/** Matrices on either side of the line between a flat one and a mirror, each followed by `rest`. */
export function nearlyFlat<Rest extends unknown[]>(...rest: Rest): Record<string, [Float64Array, ...Rest]> {
  // Its determinant is -depth, and the drift of its columns allows 6 × 2^-18, or 2.3e-5.
  const shear = (x: number, y: number, depth: number): Float64Array =>
    Float64Array.of(x, 0, 0, 0, 0, y, 0, 0, -1, -2, -depth * x * y, 0, 0, 0, 0, 1);
  return Object.fromEntries<[Float64Array, ...Rest]>([
    ...[10, 20, 30, 40, 50, 60].map((degrees): [string, [Float64Array, ...Rest]] => [
      `flattened, over a turn of ${degrees}°`,
      [underScale([1, 1, 0], degrees), ...rest],
    ]),
    ['within the drift of flat', [shear(1, 1, 2e-5), ...rest]],
    ['within the drift, with X reversed', [shear(-1, 1, 2e-5), ...rest]],
    ['within the drift, with X and Y reversed', [shear(-1, -1, 2e-5), ...rest]],
    ['a mirror just past the drift', [shear(1, 1, 2.5e-5), ...rest]],
  ]);
}
