import fc from 'fast-check';
import * as math from 'twinmath/f64';
import { describe, expect, test } from 'vitest';
import { between, numbers, unitQuat, unitVec3, vec3 } from '../../harness/tests/support/arbitraries.ts';
import { expectClose } from '../../harness/tests/support/close.ts';
import { sides } from '../../harness/tests/support/sides.ts';

const [X, Y, Z] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
const CENTER = [1, 2, 3];

describe.each(sides)('on the $name', ({ call }) => {
  test.each([0, 1, -Math.PI / 2, Math.PI / 2, Math.PI / 2 + 1e-4, Math.PI])(
    'a billboard straight ahead takes the camera’s own axes, at a pitch of %d',
    async (pitch) => {
      const camera = math.rotor3Multiply(
        math.rotor3FromYawPitch(2, pitch),
        math.rotor3FromPlaneAngle(X, 0.4),
      );
      const eye = math.vec3AddScaled(CENTER, math.rotor3RotateVec3(camera, Z), 5);
      const up = math.rotor3RotateVec3(camera, Y);
      expectClose(
        math.rotor3ToMat3(await call('billboardRotation', CENTER, eye, up)),
        math.rotor3ToMat3(camera),
      );
      const corner = math.vec3Add(CENTER, math.rotor3RotateVec3(camera, [0.5, -0.25, 0]));
      expectClose(await call('billboardCorner', CENTER, eye, up, [0.5, -0.25]), corner);
    },
  );

  test.each([[[1, 9, 3]], [[1, -9, 3]], [[1.0001, 9, 3]], [CENTER]])(
    'a locked billboard keeps its axis and its size, seen from %j',
    async (eye) => {
      expectClose(math.rotor3RotateVec3(await call('billboardRotationLocked', CENTER, eye, [0, 3, 0]), Y), Y);
      const corner = await call('billboardCornerLocked', CENTER, eye, [0, 3, 0], [3, 4]);
      expectClose([corner[1], math.vec3Distance(corner, CENTER)], [6, 5]);
    },
  );

  test('a zero axis counts as +Y', async () => {
    expectClose(await call('billboardCornerLocked', CENTER, [1, 7, 9], [0, 0, 0], [3, 4]), [4, 6, 3]);
  });
});

test('anywhere in view, at any pose, a billboard faces the eye and stands upright on screen', () => {
  const angle = between(-Math.PI, Math.PI);
  fc.assert(
    fc.property(angle, angle, angle, vec3, numbers(2), (yaw, pitch, roll, eye, [x, y]) => {
      const camera = math.rotor3Multiply(
        math.rotor3FromYawPitch(yaw, pitch),
        math.rotor3FromPlaneAngle(X, roll),
      );
      const center = math.vec3Add(eye, math.rotor3RotateVec3(camera, [x, y, -5]));
      const up = math.rotor3RotateVec3(camera, Y);
      const front = math.rotor3RotateVec3(math.billboardRotation(center, eye, up), Z);
      expectClose(front, math.vec3Normalize(math.vec3Subtract(eye, center)), 1e-9);
      const onScreen = (corner) => {
        const p = math.vec3Subtract(math.billboardCorner(center, eye, up, corner), eye);
        const [px, py, pz] = math.rotor3RotateVec3(math.rotor3Reverse(camera), p);
        return [px / -pz, py / -pz];
      };
      expectClose(onScreen([0, 0.1])[0], x / 5, 1e-9);
      expect(onScreen([0, 0.1])[1]).toBeGreaterThan(y / 5);
      expect(onScreen([0.1, 0])[0]).toBeGreaterThan(x / 5);
    }),
  );
});

test('a locked billboard turns about its axis to face the eye', () => {
  fc.assert(
    fc.property(vec3, vec3, unitVec3, numbers(2), (center, eye, axis, corner) => {
      const level = math.vec3ProjectOnPlane(math.vec3Subtract(eye, center), axis);
      fc.pre(math.vec3Length(level) > 1e-2);
      const r = math.billboardRotationLocked(center, eye, axis);
      expectClose(math.rotor3RotateVec3(r, Y), axis, 1e-9);
      expectClose(math.rotor3RotateVec3(r, Z), math.vec3Normalize(level), 1e-9);
      const expected = math.vec3Add(center, math.rotor3RotateVec3(r, [...corner, 0]));
      expectClose(math.billboardCornerLocked(center, eye, axis, corner), expected, 1e-9);
    }),
  );
});

test('an aligned billboard is its own shape in view space, wherever it is, under a scaled view too', () => {
  fc.assert(
    fc.property(vec3, unitQuat, between(0.1, 10), vec3, numbers(2), (eye, turn, size, center, corner) => {
      const view = math.mat4Inverse(math.mat4FromRotationTranslationScale(turn, eye, [size, size, size]));
      const vertex = math.billboardCornerAligned(center, view, corner);
      const offset = math.vec3Subtract(vertex, center);
      expectClose(math.mat4TransformDirection(view, offset), [corner[0] / size, corner[1] / size, 0], 1e-9);
      expectClose(math.rotor3RotateVec3(math.billboardRotationAligned(view), [...corner, 0]), offset, 1e-9);
    }),
  );
});
