// A matrix that flattens space has a determinant that is rounding noise. No function may take a side from it.

import * as math from 'twinmath';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../harness/tests/support/close.ts';
import { sides } from '../../harness/tests/support/sides.ts';

const placed = (axis, degrees, scale) =>
  math.mat4FromRotationTranslationScale(
    math.quatFromAxisAngle(axis, math.degToRad(degrees)),
    [0, 0, 0],
    scale,
  );
const childrenOf = (scale) =>
  Array.from({ length: 60 }, (_, i) =>
    math.mat4Multiply(placed([1, 0, 0], 30, scale), placed([1, 2, 3], i + 1, [1, 1, 1])),
  );

const Z = [0, 0, 1];
const FRONT = [0, -0.5, Math.sqrt(0.75)];
const BACK = math.vec3Scale(FRONT, -1);

describe.each(sides)('on the $name', ({ call }) => {
  test.each([
    ['a flattened parent keeps one side', 0, FRONT],
    ['a thin mirror is still a mirror', -1e-4, BACK],
  ])('%s, at every angle of its child', async (_, thickness, normal) => {
    for (const world of childrenOf([1, 1, thickness])) {
      const tolerance = 1e-6 + 2 * Math.abs(thickness);
      expectClose(await call('mat4TransformNormal', world, Z), normal, tolerance);
      expectClose(await call('planeTransform', world, [...Z, 0]), [...normal, 0], tolerance);
      const normals = await call('mat3NormalFromMat4', world);
      expectClose(math.vec3Normalize(math.mat3TransformVec3(normals, Z)), normal, tolerance);
      expect((await call('mat4Decompose', world)).scale[0] < 0).toBe(thickness < 0);
    }
  });

  test('a flattened matrix has the rotation of one that is nearly flattened', async () => {
    const thin = childrenOf([1, 1, 1e-4]);
    for (const [i, world] of childrenOf([1, 1, 0]).entries())
      expectClose(await call('quatFromRotationMatrix', world), math.quatFromRotationMatrix(thin[i]), 0.01);
  });

  test('a mirror that is thin in two directions is a mirror, and a line is none', async () => {
    for (const world of childrenOf([1, 1e-4, -1e-4]))
      expect((await call('mat4GetScale', world))[0]).toBeLessThan(0);
    for (const world of childrenOf([0, 0, 1]))
      expect((await call('mat4GetScale', world))[0]).toBeGreaterThan(0);
  });

  test('the normal matrix of a flat object turns with it', async () => {
    const normals = await call('mat3NormalFromMat4', placed([0, 1, 0], 90, [1, 1, 0]));
    expectClose(math.mat3TransformVec3(normals, Z), [1, 0, 0]);
  });
});

test.each([NaN, Infinity, -Infinity])('a scale of %d gives the identity rotation', (bad) => {
  for (const axis of [0, 1, 2]) {
    const m = placed([1, 2, 3], 40, [1, 1, 1].with(axis, bad));
    expect(math.mat4Decompose(m).rotation).toEqual([0, 0, 0, 1]);
    expect(math.quatFromRotationMatrix(m)).toEqual([0, 0, 0, 1]);
    expect(math.quatFromMat3(math.mat3FromMat4(m))).toEqual([0, 0, 0, 1]);
    expect(math.mat3NormalFromMat4(m)).toEqual(math.mat3Identity());
  }
});

test.each([NaN, Infinity, -Infinity])('a Try function refuses an entry of %d, wherever it is', (bad) => {
  const rigid = placed([1, 2, 3], 40, [1, 1, 1]);
  for (const [name, m] of Object.entries({
    mat2TryInverse: math.mat2FromRotation(1),
    mat3TryInverse: math.mat3FromMat4(rigid),
    mat4TryInverse: rigid,
    mat4TryDecompose: rigid,
  }))
    m.forEach((_, i) => expect(math[name](m.with(i, bad)), `${name}, entry ${i}`).toBeNull());
});
