import fc from 'fast-check';
import * as glMatrix from 'gl-matrix';
import { Quaternion } from 'three';
import * as math from 'twinmath';
import { describe, expect, test } from 'vitest';
import { between, numbers, unitQuat, unitVec3 } from '../../harness/tests/support/arbitraries.ts';
import { expectClose } from '../../harness/tests/support/close.ts';
import { expectSameRotation } from '../../harness/tests/support/rotations.ts';
import { sides } from '../../harness/tests/support/sides.ts';

const { PI, SQRT1_2 } = Math;
const IDENTITY = [0, 0, 0, 1];
const Q = [0.6, 0, 0, 0.8].map(Math.fround);
const aboutZ = (angle) => math.quatFromAxisAngle([0, 0, 1], angle);

describe.each(sides)('on the $name', ({ call }) => {
  test.each([
    ['a slerp of equal ends', 'quatSlerpShortest', [Q, Q, 0.25], Q],
    ['a slerp of negated ends', 'quatSlerpShortest', [Q, math.vec4Negate(Q), 0.25], Q],
    ['half of a half turn', 'quatSlerpShortest', [IDENTITY, [0, 0, 1, 0], 0.5], [0, 0, SQRT1_2, SQRT1_2]],
    ['an nlerp of negated ends', 'quatNlerpShortest', [Q, math.vec4Negate(Q), 0.5], Q],
    ['a limited turn', 'quatRotateTowards', [IDENTITY, aboutZ(5), 0.5], aboutZ(-0.5)],
    ['a negative limit', 'quatRotateTowards', [Q, IDENTITY, -1], Q],
    ['the logarithm of −1', 'quatLog', [[0, 0, 0, -1]], [PI, 0, 0, 0]],
    ['the logarithm of zero', 'quatLog', [[0, 0, 0, 0]], [0, 0, 0, 0]],
    ['the exponential of zero', 'quatExp', [[0, 0, 0, 0]], IDENTITY],
  ])('%s', async (_, name, args, expected) => {
    expectClose(await call(name, ...args), expected);
  });

  test('a turn within reach arrives exactly', async () => {
    expect(await call('quatRotateTowards', IDENTITY, Q, 2)).toEqual(Q);
  });
});

test('a slerp may write over its end', () => {
  const b = [0, 0, 1, 0];
  expect(math.quatSlerpShortest(IDENTITY, b, 0.5, b)).toBe(b);
  expectClose(b, [0, 0, SQRT1_2, SQRT1_2]);
});

test('agrees with gl-matrix and three.js', () => {
  const peer = glMatrix.quat;
  fc.assert(
    fc.property(unitQuat, unitQuat, numbers(4, 3), between(0, 1), (a, b, any, t) => {
      fc.pre(Math.abs(math.quatDot(a, b)) > 1e-6 && Math.hypot(...any.slice(0, 3)) > 0.01);
      expectClose(math.quatSlerpShortest(a, b, t), peer.slerp([], a, b, t));
      expectSameRotation(
        math.quatRotateTowards(a, b, 3 * t),
        new Quaternion(...a).rotateTowards(new Quaternion(...b), 3 * t).toArray(),
        1e-5,
      );
      expectClose(math.quatLog(any), peer.ln([], any), 1e-12);
      expectClose(math.quatExp(any), peer.exp([], any), 1e-12);
      const keys = [a, b, math.quatNormalize(any), IDENTITY].map((q) => math.quatNlerpShortest(a, q, 0.3));
      expectClose(math.quatSquad(...keys, t), peer.sqlerp([], ...keys, t));
    }),
  );
});

test('a slerp turns at a constant rate, however small the turn', () => {
  fc.assert(
    fc.property(
      unitQuat,
      unitVec3,
      fc.oneof(between(-12, -2), between(-2, 0.49)),
      between(-0.5, 1.5),
      (a, axis, exponent, t) => {
        const angle = 10 ** exponent;
        const b = math.vec4Negate(math.quatRotate(a, axis, angle));
        expectClose(math.quatSlerpShortest(a, b, t), math.quatRotate(a, axis, t * angle), 1e-13);
      },
    ),
  );
});

test.each([
  [180, 8.2],
  [30, 0.04],
])('over %d°, an nlerp strays from a slerp by up to %d°', (degrees, limit) => {
  const end = aboutZ(math.degToRad(degrees));
  const gaps = Array.from({ length: 101 }, (_, i) =>
    math.radToDeg(
      math.quatAngle(
        math.quatNlerpShortest(IDENTITY, end, i / 100),
        math.quatSlerpShortest(IDENTITY, end, i / 100),
      ),
    ),
  );
  expect(Math.max(...gaps)).toBeLessThan(limit);
  expect(Math.max(...gaps)).toBeGreaterThan(0.75 * limit);
});

describe('a squad spline through keys of any sign', () => {
  const fiveKeys = fc
    .array(unitQuat, { minLength: 5, maxLength: 5 })
    .filter((keys) => keys.slice(1).every((key, i) => Math.abs(math.quatDot(key, keys[i])) > 1e-3));
  const segment = (keys, i, t) =>
    math.quatSquad(
      keys[i],
      math.quatSquadControl(...keys.slice(i - 1, i + 2)),
      math.quatSquadControl(...keys.slice(i, i + 3)),
      keys[i + 1],
      t,
    );

  test('passes through each key with one angular velocity', () => {
    const h = 1e-7;
    const velocity = (from, to) => {
      const { axis, angle } = math.quatToAxisAngle(math.quatMultiply(to, math.quatConjugate(from)));
      return math.vec3Scale(axis, angle / h);
    };
    fc.assert(
      fc.property(fiveKeys, (keys) => {
        expectSameRotation(segment(keys, 1, 1), keys[2], 1e-12);
        expectClose(segment(keys, 2, 0), keys[2], 1e-12);
        expectClose(velocity(segment(keys, 1, 1 - h), keys[2]), velocity(keys[2], segment(keys, 2, h)), 1e-4);
      }),
    );
  });

  test('never jumps', () => {
    fc.assert(
      fc.property(fiveKeys, (keys) => {
        const path = Array.from({ length: 101 }, (_, i) => segment(keys, 1, i / 100));
        expect(Math.max(...path.slice(1).map((q, i) => math.quatAngle(q, path[i])))).toBeLessThan(0.1);
      }),
    );
  });
});

describe('quatTrySlerpShortest', () => {
  test('gives the unit slerp of ends of any length', () => {
    const lengths = fc.constantFrom(1, 1.01, 1e-200, 1e200);
    fc.assert(
      fc.property(unitQuat, unitQuat, lengths, lengths, between(0, 1), (a, b, aLength, bLength, t) => {
        fc.pre(Math.abs(math.quatDot(a, b)) > 1e-6);
        const got = math.quatTrySlerpShortest(math.vec4Scale(a, aLength), math.vec4Scale(b, bLength), t);
        expectClose(math.vec4Length(got), 1, 1e-12);
        expectClose(math.quatAngle(a, got), t * math.quatAngle(a, b), 1e-9);
        expectClose(math.quatAngle(got, b), (1 - t) * math.quatAngle(a, b), 1e-9);
      }),
    );
  });

  test.each([
    [[0, 0, 0, 0], IDENTITY, 0.5],
    [IDENTITY, [0, 0, 0, 0], 0],
    [[NaN, 0, 0, 1], IDENTITY, 0.5],
    [IDENTITY, [0, Infinity, 0, 1], 0.5],
    [IDENTITY, IDENTITY, NaN],
    [IDENTITY, IDENTITY, Infinity],
  ])('gives null for %o, %o and %d, and leaves out alone', (a, b, t) => {
    const out = [7, 7, 7, 7];
    expect(math.quatTrySlerpShortest(a, b, t, out)).toBeNull();
    expect(out).toEqual([7, 7, 7, 7]);
  });
});
