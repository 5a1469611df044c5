import fc from 'fast-check';
import { Matrix4, Quaternion, Vector3 } from 'three';
import * as math from 'twinmath/f64';
import { describe, expect, test } from 'vitest';
import { between, unitQuat, vec3 } from '../../harness/tests/support/arbitraries.ts';
import { expectClose, numbersIn } from '../../harness/tests/support/close.ts';
import { sides } from '../../harness/tests/support/sides.ts';

const trs = (scale) => math.mat4FromRotationTranslationScale([0.2, 0.4, 0.4, 0.8], [1, 2, 3], scale);
const rebuild = ({ rotation, translation, scale }) =>
  math.mat4FromRotationTranslationScale(rotation, translation, scale);
const factor = fc
  .tuple(between(-3, 3), fc.boolean())
  .map(([power, mirrored]) => (mirrored ? -1 : 1) * 10 ** power);
const transforms = fc
  .tuple(unitQuat, vec3, fc.tuple(factor, factor, factor))
  .map((parts) => math.mat4FromRotationTranslationScale(...parts));

describe.each(sides)('on the $name', ({ call }) => {
  test.each([
    [
      [2, 3, 5],
      [2, 3, 5],
    ],
    [
      [2, -2, 2],
      [-2, 2, 2],
    ],
    [
      [-2, -3, 5],
      [2, 3, 5],
    ],
  ])('the parts of scale %j rebuild the matrix', async (scale, found) => {
    const parts = await call('mat4Decompose', trs(scale));
    expectClose(Math.hypot(...parts.rotation), 1);
    expectClose(parts.scale, found);
    expectClose(rebuild(parts), trs(scale), 2e-6);
  });

  test('a collapsed axis gives the identity rotation, and keeps the rest', async () => {
    expectClose(await call('mat4Decompose', trs([2, 0, 2])), [
      [1, 2, 3],
      [0, 0, 0, 1],
      [2, 0, 2],
    ]);
    expectClose(await call('mat4GetUp', trs([2, 0, 2])), [0, 0, 0], 0);
  });

  test('collapsed is relative to the longest axis', async () => {
    expectClose((await call('mat4Decompose', trs([1e-20, 1e-20, 1e-20]))).rotation, [0.2, 0.4, 0.4, 0.8]);
    expectClose((await call('mat4Decompose', trs([1e13, 1, 1e13]))).rotation, [0, 0, 0, 1]);
  });
});

test('decomposition agrees with three.js, and undoes composition', () => {
  fc.assert(
    fc.property(transforms, (m) => {
      const [translation, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];
      new Matrix4().fromArray(m).decompose(translation, rotation, scale);
      const parts = math.mat4Decompose(m);
      expectClose([parts.translation, parts.scale], [translation.toArray(), scale.toArray()], 1e-12);
      expect(math.quatEquals(parts.rotation, rotation.toArray())).toBe(true);
      expectClose(rebuild(parts), m, 1e-10);
      expect(math.mat4TryDecompose(m)).toEqual(parts);
      expect(math.mat4TryDecompose(Float32Array.from(m))).not.toBeNull();
    }),
  );
});

test('right, up and forward are the rotated axes, whatever the scale', () => {
  fc.assert(
    fc.property(unitQuat, vec3, (q, translation) => {
      const m = math.mat4FromRotationTranslationScale(q, translation, [1e-3, 3, 500]);
      expectClose(math.mat4GetRight(m), math.quatRotateVec3(q, [1, 0, 0]), 1e-12);
      expectClose(math.mat4GetUp(m), math.quatRotateVec3(q, [0, 1, 0]), 1e-12);
      expectClose(math.mat4GetForward(m), math.quatRotateVec3(q, [0, 0, -1]), 1e-12);
    }),
  );
});

describe('mat4TryDecompose', () => {
  test.each([
    ['a collapsed axis', trs([2, 0, 2])],
    ['an all but collapsed axis', trs([2, 2, 1e-13])],
    ['a point', trs([0, 0, 0])],
    ...[1, 2, 6].map((i) => [`shear in entry ${i}`, math.mat4Identity().with(i, 1e-4)]),
    ['shear in a tiny object', math.mat4RotateZ(trs([1e-6, 2e-6, 1e-6]), 1)],
    ['a projection', math.mat4PerspectiveDegWebGPU(60, 1, 1, 2)],
    ['a scaled w', math.mat4Identity().with(15, 2)],
    ['NaN in an axis', trs([NaN, 1, 1])],
    ['an infinite axis', math.mat4Identity().with(0, Infinity)],
    ['an infinite translation', math.mat4FromTranslation([0, Infinity, 0])],
  ])('refuses %s, and leaves out alone', (_, m) => {
    const out = { translation: [7, 7, 7], rotation: [7, 7, 7, 7], scale: [7, 7, 7] };
    expect(math.mat4TryDecompose(m, out)).toBeNull();
    expect(new Set(numbersIn(out))).toEqual(new Set([7]));
  });

  test('fills and returns out', () => {
    const out = math.mat4Decompose(math.mat4Identity());
    expect(math.mat4TryDecompose(Object.freeze([...trs([2, 3, 5])]), out)).toBe(out);
    expectClose(out, [
      [1, 2, 3],
      [0.2, 0.4, 0.4, 0.8],
      [2, 3, 5],
    ]);
  });
});
