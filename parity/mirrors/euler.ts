import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';

const { angles, args } = domains;

const orders = domains.integers(math.EULER_XYZ, math.EULER_ZYX) as domains.Domain<math.EulerOrder>;

/** Angles among which any may be at or next to a quarter turn, which locks the gimbal if it comes second. */
const nearLock: domains.Domain<number> = (random) =>
  random.chance(0.5) ? angles(random) : random.sign() * (Math.PI / 2 - random.magnitude(1e-9, 1e-1));

export default [
  mirror('quatFromEuler', {
    domain: args(args(angles, angles, angles), orders),
    tolerance: tolerances.floats({
      k: 10,
      scale: scales.unit,
      reason: 'Two products of three sines and cosines.',
    }),
  }),
  mirror('quatToEuler', {
    domain: (random) => {
      const order = orders(random);
      if (random.chance(0.1)) return [domains.vec4s(1e-25, 1e38)(random), order];
      return [math.quatFromEuler(args(nearLock, nearLock, nearLock)(random), order), order];
    },
    exactCases: {
      zero: [[0, 0, 0, 0], math.EULER_XYZ],
      'locked upward': [[0.1, 0.7, 0.1, 0.7], math.EULER_XYZ],
      'locked downward': [[-0.7, 0.1, 0.1, 0.7], math.EULER_YXZ],
      'all but locked': [[1e-12, 0.7, -3e-12, 0.7], math.EULER_XYZ],
      'locked within rounding': [[1e-17, 0.7, -3e-17, 0.7], math.EULER_XYZ],
      'a half turn about the first axis': [[-1, 0, 0, 0], math.EULER_XZY],
      'a half turn about the third axis': [[0, 1, 0, 0], math.EULER_XZY],
      'the identity, negated and long': [[0, 0, 0, -16], math.EULER_XYZ],
      'just inside the lock': [[5e-16, 0.7, -5e-16, 0.7], math.EULER_XYZ],
      'just outside the lock': [[1e-17, 0.7, -1.92e-15, 0.7], math.EULER_XYZ],
    },
    tolerance: tolerances.exceptAtJump(
      {
        margin: (q: math.ReadonlyQuat, order: math.EulerOrder, _out?: math.WritableVec3) =>
          Math.PI - Math.max(...math.vec3Abs(math.quatToEuler(q, order))),
        k: 4,
        scale: scales.unit,
        reason: 'A half turn is π or −π.',
      },
      tolerances.floats({
        k: 16,
        scale: scales.unit,
        reason: 'Sums of inputs, their products, and an arctangent of up to π.',
      }),
    ),
  }),
];
