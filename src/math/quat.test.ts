import fc from 'fast-check';
import * as glMatrix from 'gl-matrix';
import * as math from 'twinmath';
import { describe, expect, test } from 'vitest';
import { between, numbers, unitQuat, unitVec3, vec3 } from '../../harness/tests/support/arbitraries.ts';
import { expectClose } from '../../harness/tests/support/close.ts';
import { sides } from '../../harness/tests/support/sides.ts';

const IDENTITY = [0, 0, 0, 1];

describe.each(sides)('on the $name', ({ call }) => {
  test.each([
    ['the identity', 'quatIdentity', [], IDENTITY],
    [
      'i times j is k',
      'quatMultiply',
      [
        [1, 0, 0, 0],
        [0, 1, 0, 0],
      ],
      [0, 0, 1, 0],
    ],
    ['zero normalises to the identity', 'quatNormalize', [[0, 0, 0, 0]], IDENTITY],
    ['zero inverts to the identity', 'quatInverse', [[0, 0, 0, 0]], IDENTITY],
    ['a tiny quaternion has an inverse', 'quatInverse', [[3e-25, 0, 0, 4e-25]], [-1.2e24, 0, 0, 1.6e24]],
    ['q equals −q', 'quatEquals', [[0.6, 0, 0, 0.8], [-0.6, 0, 0, -0.8], math.EPSILON], true],
    [
      'q does not equal its conjugate',
      'quatEquals',
      [[0.6, 0, 0, 0.8], [-0.6, 0, 0, 0.8], math.EPSILON],
      false,
    ],
    [
      'drift is not an angle',
      'quatAngle',
      [
        [0.6, 0, 0, 0.8],
        [-0.5994, 0, 0, -0.7992],
      ],
      0,
    ],
  ])('%s', async (_, name, args, expected) => {
    expectClose(await call(name, ...args), expected);
  });

  test('a rotation whose length rounds to over 1 is at no angle to itself', async () => {
    const q = [0.6, 0, 0, 0.8].map(Math.fround);
    expect(await call('quatAngle', q, q)).toBe(0);
  });

  test('a small angle does not collapse', async () => {
    expectClose((await call('quatAngle', IDENTITY, [0, 0, 5e-5, 1])) / 1e-4, 1, 1e-5);
  });
});

test('agrees with gl-matrix', () => {
  const peer = glMatrix.quat;
  fc.assert(
    fc.property(numbers(4), unitQuat, vec3, (a, q, v) => {
      fc.pre(Math.hypot(...a) > 0.1);
      expectClose(math.quatMultiply(a, q), peer.multiply([], a, q), 1e-12);
      expectClose(math.quatConjugate(a), peer.conjugate([], a), 0);
      expectClose(math.quatInverse(a), peer.invert([], a), 1e-12);
      expectClose(math.quatNormalize(a), peer.normalize([], a), 1e-12);
      expectClose(math.quatDot(a, q), peer.dot(a, q), 1e-12);
      expectClose(math.quatAngle(a, q), peer.getAngle(peer.normalize([], a), q));
      expectClose(math.quatRotateVec3(q, v), glMatrix.vec3.transformQuat([], v, q), 1e-12);
    }),
  );
});

test('the right operand acts first', () => {
  fc.assert(
    fc.property(unitQuat, unitQuat, vec3, (a, b, v) => {
      expectClose(
        math.quatRotateVec3(math.quatMultiply(a, b), v),
        math.quatRotateVec3(a, math.quatRotateVec3(b, v)),
        1e-12,
      );
    }),
  );
});

test('a turn of any size is measured, and seen by quatEquals', () => {
  fc.assert(
    fc.property(unitQuat, unitVec3, between(-9, 0.49), (q, axis, exponent) => {
      const angle = 10 ** exponent;
      const turned = math.quatRotate(q, axis, angle);
      expectClose(math.quatAngle(q, turned), angle, 1e-14);
      if (angle < 1e-6 || angle > 5e-6) expect(math.quatEquals(q, turned)).toBe(angle < 1e-6);
    }),
  );
});

test('set and copy fill their first argument', () => {
  expectClose(math.quatCopy(new Float32Array(4), math.quatSet([0, 0, 0, 0], 1, 2, 3, 4)), [1, 2, 3, 4], 0);
});
