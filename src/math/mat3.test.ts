// What is particular to 2×2 and 3×3 matrices. Their algebra is in mat4.test.ts.

import fc from 'fast-check';
import * as gl from 'gl-matrix';
import * as math from 'twinmath/f64';
import { expect, test } from 'vitest';
import { between, mat4, numbers, unitQuat, vec3 } from '../../harness/tests/support/arbitraries.ts';
import { expectClose } from '../../harness/tests/support/close.ts';

test('2D transforms agree with gl-matrix', () => {
  fc.assert(
    fc.property(numbers(9), numbers(2), between(-7, 7), (m, v, angle) => {
      expectClose(math.mat2FromRotation(angle), gl.mat2.fromRotation([], angle), 0);
      expectClose(math.mat2FromScale(v), gl.mat2.fromScaling([], v), 0);
      expectClose(math.mat2TransformVec2(m.slice(0, 4), v), gl.vec2.transformMat2([], v, m), 1e-12);
      expectClose(math.mat3FromTranslation(v), gl.mat3.fromTranslation([], v), 0);
      expectClose(math.mat3FromRotation(angle), gl.mat3.fromRotation([], angle), 0);
      expectClose(math.mat3FromScale(v), gl.mat3.fromScaling([], v), 0);
      expectClose(math.mat3Translate(m, v), gl.mat3.translate([], m, v), 1e-12);
      expectClose(math.mat3Rotate(m, angle), gl.mat3.rotate([], m, angle), 1e-12);
      expectClose(math.mat3Scale(m, v), gl.mat3.scale([], m, v), 0);
    }),
  );
});

test('a 2D point is divided by its third coordinate, unless that is zero', () => {
  fc.assert(
    fc.property(numbers(9), numbers(2), (m, p) => {
      const [x, y, w] = gl.vec3.transformMat3([], [...p, 1], m);
      expectClose(math.mat3TransformPoint(m, p), [x / (w || 1), y / (w || 1)], 1e-9);
    }),
  );
  expect(math.mat3TransformPoint([1, 0, 0, 0, 1, 0, 5, 6, 0], [1, 2])).toEqual([6, 8]);
});

test('3D rotations and conversions agree with gl-matrix', () => {
  fc.assert(
    fc.property(unitQuat, vec3, mat4, (q, v, m) => {
      expectClose(math.mat3FromQuat(q), gl.mat3.fromQuat([], q), 1e-12);
      expectClose(math.mat3TransformVec3(math.mat3FromQuat(q), v), gl.vec3.transformQuat([], v, q), 1e-12);
      expectClose(math.mat3FromMat4(m), gl.mat3.fromMat4([], m), 0);
      expectClose(math.mat4FromMat3(math.mat3FromQuat(q)), gl.mat4.fromQuat([], q), 1e-12);
      const affine = m.map((entry, i) => (i === 15 ? 1 : i % 4 === 3 ? 0 : entry));
      fc.pre(Math.abs(gl.mat4.determinant(affine)) > 1);
      expectClose(math.mat3NormalFromMat4(m), gl.mat3.normalFromMat4([], affine), 1e-10);
    }),
  );
});

test('a collapsed axis has the identity for a normal matrix', () => {
  expect(math.mat3NormalFromMat4(math.mat4FromScale([2, 0, 0]))).toEqual(math.mat3Identity());
});
