import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';

function splitPair(position: math.Vec3, origin: math.Vec3): [math.Vec3, math.Vec3, math.Vec3, math.Vec3] {
  const a = math.vec3Split(position);
  const b = math.vec3Split(origin);
  return [a.cell, a.offset, b.cell, b.offset];
}

const { SPLIT_MAX } = math;

export default [
  mirror('vec3SplitSubtract', {
    domain: (random) => {
      const origin = domains.vec3s(1, SPLIT_MAX / 2)(random);
      return splitPair(domains.near(random, origin, random.magnitude(1e-3, SPLIT_MAX / 2)), origin);
    },
    cases: {
      'a centimetre, 6,400 km out': splitPair([6.4e6 + 0.01, 0, 0], [6.4e6, 0, 0]),
      'across the edge of a cell': splitPair([128.005, -128.005, 0], [127.995, -127.995, 0]),
      'from one end of the range to the other': splitPair(
        [SPLIT_MAX, -SPLIT_MAX, 0],
        [-SPLIT_MAX, SPLIT_MAX, 0],
      ),
    },
    tolerance: tolerances.floats({
      k: 4,
      scale: scales.larger(scales.result, scales.inputs('offset', 'originOffset')),
      reason: 'An exact integer difference, its conversion, and two sums in either order.',
    }),
  }),
];
