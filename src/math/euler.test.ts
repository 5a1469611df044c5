import fc from 'fast-check';
import { Euler, Quaternion } from 'three';
import * as math from 'twinmath';
import { describe, test } from 'vitest';
import { numbers, unitQuat } from '../../harness/tests/support/arbitraries.ts';
import { expectClose } from '../../harness/tests/support/close.ts';
import { expectSameRotation } from '../../harness/tests/support/rotations.ts';
import { sides } from '../../harness/tests/support/sides.ts';

describe.each(['XYZ', 'XZY', 'YZX', 'YXZ', 'ZXY', 'ZYX'])('in the order %s', (name) => {
  const order = math[`EULER_${name}`];
  /** Puts the first, second and third angle with their axes. */
  const byAxis = (...angles) => ['X', 'Y', 'Z'].map((axis) => angles[name.indexOf(axis)]);

  test('agrees with three.js', () => {
    fc.assert(
      fc.property(numbers(3, 7), unitQuat, (angles, q) => {
        expectClose(
          math.quatFromEuler(angles, order),
          new Quaternion().setFromEuler(new Euler(...angles, name)).toArray(),
          1e-12,
        );
        const { x, y, z } = new Euler().setFromQuaternion(new Quaternion(...q), name);
        const found = math.quatToEuler(q, order);
        expectSameRotation(math.quatFromEuler(found, order), q, 1e-14);
        // At a half turn either sign is right, and next to gimbal lock three.js snaps.
        fc.pre([x, y, z].every((angle) => Math.abs(Math.sin(2 * angle)) > 1e-2));
        expectClose(found, [x, y, z], 1e-9);
      }),
    );
  });

  test('at gimbal lock the third angle is 0', () => {
    for (const second of [Math.PI / 2, -Math.PI / 2]) {
      const angles = byAxis(0.3, second, 0);
      expectClose(math.quatToEuler(math.quatFromEuler(angles, order), order), angles, 1e-12);
    }
  });

  describe.each(sides)('on the $name', ({ call }) => {
    test.each([4e-4, 1e-6, 0, Math.PI - 1e-5])(
      'a rotation %d short of a quarter turn survives a round trip',
      async (gap) => {
        const q = await call('quatFromEuler', byAxis(2, Math.PI / 2 - gap, -1), order);
        expectSameRotation(await call('quatFromEuler', await call('quatToEuler', q, order), order), q);
      },
    );

    test('tiny angles survive a round trip', async () => {
      const q = await call('quatFromEuler', [1e-12, -2e-12, 3e-12], order);
      expectClose(math.vec3Scale(await call('quatToEuler', q, order), 1e12), [1, -2, 3], 1e-5);
    });
  });
});
