import fc from 'fast-check';
import * as THREE from 'three';
import * as math from 'twinmath/f64';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../harness/tests/support/close.ts';
import { affine, box, plane, point, sphere, toThree, transform } from '../../harness/tests/support/shapes.ts';
import { sides } from '../../harness/tests/support/sides.ts';

const EMPTY = [0, 0, 0, -1];
const numbersOf = ({ center, radius }) => [center.toArray(), radius];

describe.each(sides)('on the $name', ({ call }) => {
  test('a sheared sphere is still bounded', async () => {
    const stretch = math.mat4FromRotationTranslationScale([0, 0, 0, 1], [0, 0, 0], [3, 1, 1]);
    const turn = math.mat4FromRotationTranslationScale(
      [0, 0, Math.sin(Math.PI / 8), Math.cos(Math.PI / 8)],
      [0, 0, 0],
      [1, 1, 1],
    );
    for (const m of [
      math.mat4Multiply(stretch, turn),
      math.mat4Multiply(stretch, turn, new Float32Array(16)),
    ]) {
      const [, , , radius] = await call('sphereTransform', m, [0, 0, 0, 1]);
      expect(radius).toBeGreaterThanOrEqual(3);
      expect(radius).toBeLessThan(3.00001);
    }
  });

  test('an empty sphere stays empty, adds nothing and meets nothing', async () => {
    expectClose(await call('sphereFromAabb', math.aabbEmpty()), EMPTY, 0);
    expectClose(await call('sphereTransform', new Float64Array(16), EMPTY), EMPTY, 0);
    expectClose(await call('sphereUnion', EMPTY, [5, 6, 7, 0]), [5, 6, 7, 0], 0);
    expect(await call('sphereContainsPoint', EMPTY, [0, 0, 0])).toBe(false);
    expect(await call('sphereIntersectsSphere', EMPTY, [0, 0, 0, 5])).toBe(false);
  });
});

test('the radius follows the largest stretch, found by power iteration', () => {
  fc.assert(
    fc.property(affine, (m) => {
      const linear = new THREE.Matrix3().setFromMatrix4(toThree.matrix(m));
      const gram = linear.clone().transpose().multiply(linear);
      for (let i = 0; i < 30; i++) gram.multiply(gram).multiplyScalar(1 / Math.hypot(...gram.elements));
      const longest = new THREE.Vector3(0.3, 0.5, 0.7).applyMatrix3(gram).normalize();
      const ratio = math.sphereTransform(m, [0, 0, 0, 1])[3] / longest.applyMatrix3(linear).length();
      expect(ratio).toBeGreaterThan(1 - 1e-14);
      expect(ratio).toBeLessThan(1.17);
    }),
  );
});

test('agrees with three.js', () => {
  fc.assert(
    fc.property(sphere, sphere, point, box, plane, transform, (a, b, p, bounds, flat, m) => {
      const twin = toThree.sphere(a);
      expect(math.sphereContainsPoint(a, p)).toBe(twin.containsPoint(toThree.vector(p)));
      expect(math.sphereIntersectsSphere(a, b)).toBe(twin.intersectsSphere(toThree.sphere(b)));
      expect(math.sphereIntersectsPlane(a, flat)).toBe(twin.intersectsPlane(toThree.plane(flat)));
      expectClose(
        math.sphereClosestPoint(a, p),
        twin.clampPoint(toThree.vector(p), new THREE.Vector3()).toArray(),
        1e-12,
      );
      expectClose(math.sphereUnion(a, b), numbersOf(twin.clone().union(toThree.sphere(b))), 1e-12);
      expectClose(math.sphereTransform(m, a), numbersOf(twin.applyMatrix4(toThree.matrix(m))), 1e-12);
      expectClose(math.sphereFromAabb(bounds), numbersOf(toThree.box(bounds).getBoundingSphere(twin)), 1e-12);
    }),
  );
});

test('a sphere grows to a point as in three.js', () => {
  fc.assert(
    fc.property(sphere, point, ([x, y, z, radius], p) => {
      const grown = new THREE.Sphere(new THREE.Vector3(x, y, z), radius).expandByPoint(
        new THREE.Vector3(...p),
      );
      expectClose(math.sphereExpandPoint([x, y, z, radius], p), numbersOf(grown), 1e-12);
    }),
  );
  expectClose(math.sphereExpandPoint(EMPTY, [1, 2, 3]), [1, 2, 3, 0]);
});
