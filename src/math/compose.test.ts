import fc from 'fast-check';
import * as gl from 'gl-matrix';
import * as math from 'twinmath/f64';
import { describe, test } from 'vitest';
import { between, mat4, unitQuat, unitVec3, vec3 } from '../../harness/tests/support/arbitraries.ts';
import { expectClose } from '../../harness/tests/support/close.ts';
import { sides } from '../../harness/tests/support/sides.ts';

test('translation, rotation and scale agree with gl-matrix', () => {
  fc.assert(
    fc.property(mat4, unitQuat, vec3, vec3, (m, q, t, s) => {
      expectClose(math.mat4FromTranslation(t), gl.mat4.fromTranslation([], t), 0);
      expectClose(math.mat4FromScale(s), gl.mat4.fromScaling([], s), 0);
      expectClose(math.mat4FromQuat(q), gl.mat4.fromQuat([], q), 1e-12);
      expectClose(math.mat4FromRotationTranslation(q, t), gl.mat4.fromRotationTranslation([], q, t), 1e-12);
      expectClose(
        math.mat4FromRotationTranslationScale(q, t, s),
        gl.mat4.fromRotationTranslationScale([], q, t, s),
        1e-12,
      );
      expectClose(math.mat4Translate(m, t), gl.mat4.translate([], m, t), 1e-12);
      expectClose(math.mat4Scale(m, s), gl.mat4.scale([], m, s), 0);
      expectClose(math.mat4WithTranslation(m, t), [...m].toSpliced(12, 3, ...t), 0);
    }),
  );
});

test('turns about an axis agree with gl-matrix', () => {
  fc.assert(
    fc.property(mat4, unitVec3, between(-7, 7), (m, axis, angle) => {
      expectClose(math.mat4FromAxisAngle(axis, angle), gl.mat4.fromRotation([], angle, axis), 1e-12);
      expectClose(math.mat4Rotate(m, axis, angle), gl.mat4.rotate([], m, angle, axis), 1e-12);
      for (const name of 'XYZ') {
        expectClose(math[`mat4FromRotation${name}`](angle), gl.mat4[`from${name}Rotation`]([], angle), 0);
        expectClose(math[`mat4Rotate${name}`](m, angle), gl.mat4[`rotate${name}`]([], m, angle), 1e-12);
      }
    }),
  );
});

describe.each(sides)('on the $name', ({ call }) => {
  test.each([2, 1e-20, 1e20])('an axis of length %d turns by the angle given', async (length) => {
    expectClose(
      await call('mat4FromAxisAngle', [0, 0, length], Math.PI / 3),
      math.mat4FromRotationZ(Math.PI / 3),
    );
  });

  test('a zero axis does not turn', async () => {
    const m = math.mat4FromRotationTranslationScale([0.2, 0.4, 0.4, 0.8], [1, 2, 3], [2, 3, 5]);
    expectClose(await call('mat4FromAxisAngle', [0, 0, 0], 1), math.mat4Identity(), 0);
    expectClose(await call('mat4Rotate', m, [0, 0, 0], 1), m);
  });
});

test('a basis is where the axes go', () => {
  fc.assert(
    fc.property(vec3, vec3, vec3, (x, y, z) => {
      const m = math.mat4FromBasis(x, y, z);
      expectClose(
        [
          [1, 0, 0],
          [0, 1, 0],
          [0, 0, 1],
        ].map((axis) => math.mat4TransformPoint(m, axis)),
        [x, y, z],
        0,
      );
    }),
  );
});
