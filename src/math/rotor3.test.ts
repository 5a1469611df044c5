import fc from 'fast-check';
import { quat, vec3 as glVec3 } from 'gl-matrix';
import * as math from 'twinmath/f64';
import { describe, expect, test } from 'vitest';
import { between, unitQuat, unitVec3, vec3 } from '../../harness/tests/support/arbitraries.ts';
import { expectClose } from '../../harness/tests/support/close.ts';
import { geometricProduct, multivector } from '../../harness/tests/support/clifford.ts';
import { sides } from '../../harness/tests/support/sides.ts';

const [X, Y, Z] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
const rotor = (r) => multivector(['', 'xy', 'xz', 'yz'], r);
const vector = (v) => multivector(['x', 'y', 'z'], v);

describe.each(sides)('on the $name', ({ call }) => {
  const rotate = async (r, v) => call('rotor3RotateVec3', await r, v);

  test('the product of two vectors turns twice as far as from one to the other', async () => {
    expectClose(await rotate(call('rotor3FromProduct', Y, X), X), [-1, 0, 0]);
    expectClose(await rotate(call('rotor3FromTo', X, Y), X), Y);
  });

  test.each([0, 1e-6, 1e-4, 1e-3])('directions %d from opposite are turned onto each other', async (e) => {
    const start = [0.28, 0.96, 0];
    const end = math.vec3Normalize([-0.28, -0.96, e]);
    expectClose(await rotate(call('rotor3FromTo', start, end), start), end);
  });

  test('each plane turns its first axis toward its second, whatever its size', async () => {
    expectClose(await rotate(call('rotor3FromPlaneAngle', [2, 0, 0], Math.PI / 2), X), Y);
    expectClose(await rotate(call('rotor3FromPlaneAngle', [0, 1e-9, 0], Math.PI / 2), X), Z);
    expectClose(await rotate(call('rotor3FromPlaneAngle', [0, 0, 1], Math.PI / 2), Y), Z);
  });

  test('a yaw-and-pitch camera goes over the top with no flip', async () => {
    const yaw = 0.7;
    const [sine, cosine] = [Math.sin(yaw), Math.cos(yaw)];
    for (const pitch of [0, 1.5, Math.PI / 2 - 1e-4, Math.PI / 2, Math.PI / 2 + 1e-4, 2, Math.PI, 5]) {
      const r = await call('rotor3FromYawPitch', yaw, pitch);
      expectClose(await rotate(r, X), [cosine, 0, -sine]);
      const level = Math.cos(pitch);
      expectClose(await rotate(r, [0, 0, -1]), [-sine * level, Math.sin(pitch), -cosine * level]);
    }
  });
});

test('rotors are the even part of the geometric algebra, and act as R v R⁻¹', () => {
  fc.assert(
    fc.property(unitQuat, unitQuat, vec3, vec3, (a, b, u, v) => {
      expectClose(rotor(math.rotor3Multiply(a, b)), geometricProduct(rotor(a), rotor(b)), 1e-12);
      expectClose(rotor(math.rotor3FromProduct(u, v)), geometricProduct(vector(u), vector(v)), 1e-12);
      const sandwich = geometricProduct(rotor(a), vector(v), rotor(math.rotor3Reverse(a)));
      expectClose(vector(math.rotor3RotateVec3(a, v)), sandwich, 1e-12);
    }),
  );
});

test('random rotors agree with the quaternions of gl-matrix', () => {
  fc.assert(
    fc.property(unitQuat, unitQuat, vec3, between(0, 1), (p, q, v, t) => {
      const [a, b] = [math.rotor3FromQuat(p), math.rotor3FromQuat(q)];
      expect(math.rotor3ToQuat(a)).toEqual(p);
      const expected = glVec3.transformQuat([], glVec3.transformQuat([], v, q), p);
      const both = math.rotor3Multiply(a, b);
      expectClose(math.rotor3RotateVec3(both, v), expected, 1e-12);
      expectClose(math.mat3TransformVec3(math.rotor3ToMat3(both), v), expected, 1e-12);
      expectClose(math.rotor3ToQuat(math.rotor3Slerp(a, b, t)), quat.slerp([], p, q, t));
      expectClose(math.rotor3Normalize(math.vec4Scale(a, 7)), a, 1e-12);
    }),
  );
});

test('a turn in the plane of two directions, by the angle between them, is the turn from one to the other', () => {
  fc.assert(
    fc.property(unitVec3, unitVec3, (a, b) => {
      fc.pre(math.vec3Length(math.vec3Cross(a, b)) > 1e-3);
      const r = math.rotor3FromPlaneAngle(math.vec3Wedge(a, b), math.vec3Angle(a, b));
      expectClose(r, math.rotor3FromTo(a, b), 1e-9);
      expectClose(math.rotor3RotateVec3(r, a), b, 1e-9);
    }),
  );
});
