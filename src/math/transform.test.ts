import fc from 'fast-check';
import * as gl from 'gl-matrix';
import { Matrix3, Matrix4, Vector3 } from 'three';
import * as math from 'twinmath/f64';
import { describe, expect, test } from 'vitest';
import { mat4, numbers, unitVec3, vec3 } from '../../harness/tests/support/arbitraries.ts';
import { expectClose } from '../../harness/tests/support/close.ts';
import { sides } from '../../harness/tests/support/sides.ts';

test('points, directions and normals agree with gl-matrix and three.js', () => {
  fc.assert(
    fc.property(mat4, vec3, numbers(4), unitVec3, (m, p, v, normal) => {
      expectClose(math.mat4TransformPoint(m, p), gl.vec3.transformMat4([], p, m), 1e-12);
      expectClose(math.mat4TransformVec4(m, v), gl.vec4.transformMat4([], v, m), 1e-12);
      expectClose(
        math.mat4TransformDirection(m, p),
        gl.vec4.transformMat4([], [...p, 0], m).slice(0, 3),
        1e-12,
      );
      const normalMatrix = new Matrix3().getNormalMatrix(new Matrix4().fromArray(m));
      fc.pre(Math.abs(math.mat3Determinant(math.mat3FromMat4(m))) > 1);
      expectClose(
        math.mat4TransformNormal(m, normal),
        new Vector3(...normal).applyNormalMatrix(normalMatrix).toArray(),
        1e-10,
      );
    }),
  );
});

test('views agree with gl-matrix', () => {
  fc.assert(
    fc.property(vec3, vec3, unitVec3, (eye, center, up) => {
      fc.pre(Math.hypot(...math.vec3Cross(math.vec3Subtract(eye, center), up)) > 0.1);
      expectClose(math.mat4LookAt(eye, center, up), gl.mat4.lookAt([], eye, center, up), 1e-11);
      expectClose(math.mat4TargetTo(eye, center, up), gl.mat4.targetTo([], eye, center, up), 1e-11);
    }),
  );
});

describe.each(sides)('on the $name', ({ call }) => {
  test('a point with w = 0 is not divided', async () => {
    expectClose(
      await call('mat4TransformPoint', math.mat4PerspectiveDegWebGPU(90, 1, 1, 2), [1, 2, 0]),
      [1, 2, -2],
    );
  });

  test('a normal survives uneven scale, a mirror and flattening', async () => {
    const normal = (scale) => call('mat4TransformNormal', math.mat4FromScale(scale), [1, 1, 0]);
    expectClose(await normal([4, 3, 1]), [0.6, 0.8, 0]);
    expectClose(await normal([-4, 3, 1]), [-0.6, 0.8, 0]);
    expectClose(await normal([4, 0, 1]), [0, 1, 0]);
    expectClose(await normal([4, 3, 0]), [0, 0, 0], 0);
  });

  test('up along the view still gives a rotation', async () => {
    const view = await call('mat4LookAt', [0, 5, 0], [0, 0, 0], [0, 1, 0]);
    expectClose(math.mat4Determinant(view), 1);
    expectClose(math.mat4TransformPoint(view, [0, 0, 0]), [0, 0, -5]);
  });

  test('up along an off-axis view takes the documented stand-in, exact or rounded to f32', async () => {
    for (const eye of [
      [1, 2, 3],
      [-7, 11, 13],
      [3, -1, 0],
      [0.1, 0.2, 0.3],
      [1, 2, 30],
      [4e6, 3e6, -4e6],
    ]) {
      const standIn = Math.abs(math.vec3Normalize(eye)[2]) > 0.9 ? [0, 1, 0] : [0, 0, -1];
      const expected = math.mat3FromMat4(gl.mat4.lookAt([], eye, [0, 0, 0], standIn));
      for (const up of [eye, math.vec3Scale(eye, -3), math.vec3Normalize(eye).map(Math.fround), [0, 0, 0]])
        expectClose(math.mat3FromMat4(await call('mat4LookAt', eye, [0, 0, 0], up)), expected);
    }
  });

  test('a view a hair from straight down keeps its heading', async () => {
    const view = await call('mat4LookAt', [1e-9, 5, 0], [0, 0, 0], [0, 1, 0]);
    expectClose([view[0], view[4], view[8]], [0, 0, -1]);
  });

  test('no direction gives no rotation', async () => {
    expectClose(
      await call('mat4LookAt', [1, 2, 3], [1, 2, 3], [1, 0, 1]),
      math.mat4FromTranslation([-1, -2, -3]),
      0,
    );
    expectClose(
      await call('mat4TargetTo', [1, 2, 3], [1, 2, 3], [1, 0, 1]),
      math.mat4FromTranslation([1, 2, 3]),
      0,
    );
  });
});

test('a view is orthonormal however close up is to it', () => {
  fc.assert(
    fc.property(unitVec3, unitVec3, fc.integer({ min: 0, max: 17 }), (eye, nudge, digits) => {
      const view = math.mat3FromMat4(
        math.mat4LookAt(eye, [0, 0, 0], math.vec3AddScaled(eye, nudge, 10 ** -digits)),
      );
      expect(
        math.mat3Equals(math.mat3Multiply(view, math.mat3Transpose(view)), math.mat3Identity(), 1e-14),
      ).toBe(true);
    }),
  );
});
