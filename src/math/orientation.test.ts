import fc from 'fast-check';
import * as glMatrix from 'gl-matrix';
import { Matrix4, Quaternion, Vector3 } from 'three';
import * as math from 'twinmath/f64';
import { describe, expect, test } from 'vitest';
import { between, unitQuat, unitVec3, vec3 } from '../../harness/tests/support/arbitraries.ts';
import { expectClose } from '../../harness/tests/support/close.ts';
import { expectSameRotation } from '../../harness/tests/support/rotations.ts';
import { sides } from '../../harness/tests/support/sides.ts';

const { PI, SQRT1_2, cos, sin } = Math;
const [X, Y, ZERO] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 0],
];
const IDENTITY = [0, 0, 0, 1];
const ROTATION = [0.2, 0.4, 0.4, 0.8];
const scaled = (...scale) => math.mat4FromRotationTranslationScale(ROTATION, [1, 2, 3], scale);

describe.each(sides)('on the $name', ({ call }) => {
  test.each([
    [
      'a long axis does not change the angle',
      'quatFromAxisAngle',
      [[0, 2, 0], PI / 3],
      [0, 0.5, 0, cos(PI / 6)],
    ],
    ['no axis', 'quatFromAxisAngle', [ZERO, 1], IDENTITY],
    ['the axis of no turn', 'quatToAxisAngle', [[0, 0, 0, -1]], [X, 0]],
    ['the axis of a tiny turn', 'quatToAxisAngle', [[0, 3e-20, 4e-20, 1]], [[0, 0.6, 0.8], 0]],
    ['the short way round an axis', 'quatToAxisAngle', [[0, 0.5, 0, -cos(PI / 6)]], [[0, -1, 0], PI / 3]],
    ['an unevenly scaled matrix', 'quatFromRotationMatrix', [scaled(2e-6, 3, 5e3)], ROTATION],
    ['a mirrored matrix', 'quatFromRotationMatrix', [scaled(-2, 3, 5)], ROTATION],
    ['a collapsed matrix', 'quatFromRotationMatrix', [scaled(2, 0, 2)], IDENTITY],
    ['from zero', 'quatFromTo', [ZERO, [-1, -2, -3]], IDENTITY],
    [
      'turning round stays upright',
      'quatFromTo',
      [
        [0, 0, -1],
        [0, 0, 1],
      ],
      [0, 1, 0, 0],
    ],
    ['looking along −X', 'quatLookRotation', [[-1, 0, 0], Y], [0, SQRT1_2, 0, SQRT1_2]],
    ['looking nowhere', 'quatLookRotation', [ZERO, X], IDENTITY],
  ])('%s', async (_, name, args, expected) => {
    expectClose(await call(name, ...args), expected);
  });

  test.each([1e-3, 1e-4, 1e-7, 1e-20])(
    'a turn %d from none or from a half turn reaches its end',
    async (e) => {
      for (const end of [
        [-cos(e), sin(e), 0],
        [cos(e), sin(e), 0],
      ]) {
        const q = await call('quatFromTo', X, end);
        expectClose(math.quatRotateVec3(q, X), end);
        expectClose(math.quatRotateVec3(q, X)[1] / sin(e), 1, 1e-5);
      }
    },
  );

  test('opposite directions give a half turn about one axis, whatever their lengths', async () => {
    for (const [start, factors] of [
      [[0.28, 0.96, 0].map(Math.fround), [-1, -4]],
      [
        [1237, -4441, 977],
        [-1, -3, -1001],
      ],
    ]) {
      for (const factor of factors) {
        const q = await call('quatFromTo', start, math.vec3Scale(start, factor));
        expectClose(q, [...math.vec3Perpendicular(start), 0]);
      }
    }
  });

  test('directions that are opposite to within rounding still map one to the other', async () => {
    for (const [direction, length] of fc.sample(fc.tuple(unitVec3, between(0.1, 10)), 40)) {
      const start = direction.map(Math.fround);
      const end = math.vec3Scale(start, -length).map(Math.fround);
      expectClose(
        math.quatRotateVec3(await call('quatFromTo', start, end), start),
        math.vec3Normalize(end),
        2e-6,
      );
    }
  });

  test.each([
    [[1, 2, 3], Y],
    [[0, -5, 0], Y],
    [[0, 5, 0], Y],
    [
      [0, 0, 5],
      [0, 0, 1],
    ],
    [
      [1, 2, 3],
      [2, 4, 6],
    ],
    [[1, 2, 3], ZERO],
    [ZERO, X],
  ])('looking along %j with up %j undoes mat4LookAt', async (forward, up) => {
    const pose = math.mat4FromRotationTranslationScale(
      await call('quatLookRotation', forward, up),
      ZERO,
      [1, 1, 1],
    );
    expectClose(
      math.mat4Multiply(await call('mat4LookAt', ZERO, forward, up), pose),
      new Matrix4().elements,
      2e-6,
    );
  });
});

test('agrees with gl-matrix and three.js', () => {
  const peer = glMatrix.quat;
  fc.assert(
    fc.property(unitQuat, unitVec3, unitVec3, between(0.01, 3.14), (q, a, b, angle) => {
      fc.pre(Math.abs(math.vec3Dot(a, b)) < 0.999);
      expectClose(math.quatFromAxisAngle(a, angle), peer.setAxisAngle([], a, angle), 1e-12);
      expectClose(math.quatToAxisAngle(peer.setAxisAngle([], a, angle)), [a, angle], 1e-12);
      expectClose(math.quatRotate(q, Y, angle), peer.rotateY([], q, angle), 1e-12);
      expectClose(math.quatFromTo(a, b), peer.rotationTo([], a, b));
      const look = new Matrix4().lookAt(new Vector3(), new Vector3(...a), new Vector3(...b));
      expectSameRotation(
        math.quatLookRotation(a, b),
        new Quaternion().setFromRotationMatrix(look).toArray(),
        1e-12,
      );
    }),
  );
});

test('a matrix gives back its rotation, with w ≥ 0', () => {
  fc.assert(
    fc.property(unitQuat, vec3, (q, translation) => {
      const mat4 = glMatrix.mat4.fromRotationTranslation(new Float32Array(16), q, translation);
      for (const found of [
        math.quatFromMat3(glMatrix.mat3.fromQuat([], q)),
        math.quatFromRotationMatrix(mat4),
        math.quatTryFromRotationMatrix(mat4),
      ]) {
        expectSameRotation(found, q);
        expect(found[3]).toBeGreaterThanOrEqual(0);
      }
    }),
  );
});

describe('the Try variants', () => {
  const rigid = [...scaled(1, 1, 1)];
  const sheared = [1, 0, 0, 0, 1e-3, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

  test.each([
    ['scale', 'quatTryFromRotationMatrix', [scaled(1, 1.0001, 1)]],
    ['shear', 'quatTryFromRotationMatrix', [sheared]],
    ['reflection', 'quatTryFromRotationMatrix', [scaled(1, 1, -1)]],
    ['projection', 'quatTryFromRotationMatrix', [rigid.with(11, -1)]],
    ['scale by way of w', 'quatTryFromRotationMatrix', [rigid.with(15, 2)]],
    ['NaN', 'quatTryFromRotationMatrix', [rigid.with(5, NaN)]],
    ['a zero start', 'quatTryFromTo', [ZERO, X]],
    ['a zero end', 'quatTryFromTo', [X, ZERO]],
    ['a NaN direction', 'quatTryFromTo', [X, [NaN, 0, 0]]],
    ['an infinite direction', 'quatTryFromTo', [[Infinity, 0, 0], X]],
  ])('refuse %s, and leave out alone', (_, name, args) => {
    const out = [1, 2, 3, 4];
    expect(math[name](...args, out)).toBeNull();
    expect(out).toEqual([1, 2, 3, 4]);
  });

  test.each([
    ['quatTryFromRotationMatrix', [rigid], ROTATION],
    ['quatTryFromTo', [[1e-30, 0, 0], Y], [0, 0, SQRT1_2, SQRT1_2]],
    ['quatTryFromTo', [X, [-1, 0, 0]], [0, 1, 0, 0]],
  ])('%s fills out, which may share memory with an input', (name, args, expected) => {
    expectClose(math[name](...args.map((arg) => Object.freeze([...arg]))), expected);
    const memory = new Float64Array(16);
    memory.set(args[0]);
    const out = memory.subarray(0, 4);
    expect(math[name](...args.with(0, memory.subarray(0, args[0].length)), out)).toBe(out);
    expectClose(out, expected);
  });
});
