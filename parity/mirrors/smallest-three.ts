import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';

const { args, oneOf, u32s, unitQuats, vec4s } = domains;

/** The three stored components, scaled to [−1, 1]. */
function smallestThree(q: math.ReadonlyQuat): number[] {
  const sizes = Array.from(q, Math.abs);
  const largest = sizes.lastIndexOf(Math.max(...sizes));
  const scale = Math.sign(q[largest]) * Math.SQRT2;
  return math
    .quatNormalize(q)
    .toSpliced(largest, 1)
    .map((component) => component * scale);
}

export default [
  mirror('packQuatSmallestThree', {
    domain: args(oneOf(unitQuats, vec4s(1e-25, 1e38))),
    cases: {
      zero: [[0, 0, 0, 0]],
      'the identity, negated': [[0, 0, 0, -1]],
      'four equal components': [[0.5, -0.5, 0.5, -0.5]],
      'x and y equal': [[-1, 1, 0, 0]],
      'y and z equal': [[0, 1, -1, 0]],
      'the largest floats': [[math.F32_MAX, -math.F32_MAX, math.F32_MAX, 0]],
    },
    tolerance: tolerances.quantised({
      k: 8,
      scale: scales.result,
      reason: 'A sum of squares, an inverse square root of 2 ULP, and two products.',
      fields: Array.from({ length: 3 }, () => ({ bits: 10, steps: 511 })),
      unrounded: smallestThree,
    }),
  }),
  mirror('unpackQuatSmallestThree', {
    domain: args(u32s),
    cases: { zero: [0], 'nothing left for the largest': [0x0007fdff], 'too long to be unit': [0xe0080200] },
    tolerance: tolerances.floats({
      k: 12,
      scale: scales.result,
      reason: 'A square root of 4.5 ULP, then normalising.',
    }),
  }),
];
