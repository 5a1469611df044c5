import fc from 'fast-check';
import * as THREE from 'three';
import * as math from 'twinmath/f64';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../harness/tests/support/close.ts';
import { affine, box, obb, plane, point, ray, sphere, toThree } from '../../harness/tests/support/shapes.ts';
import { sides } from '../../harness/tests/support/sides.ts';

const { F32_MAX, rayCreate } = math;
const MISSED = { hit: false, t: F32_MAX, tExit: F32_MAX };

describe.each(sides)('on the $name', ({ call }) => {
  test.each([
    [0, 0],
    [-0, 0],
    [0, -0],
    [-0, -0],
  ])('a ray in the face of a box, with direction (1, %d, %d)', async (y, z) => {
    const span = await call('rayIntersectAabb', rayCreate([-2, 1, 0.5], [1, y, z]), {
      min: [0, 0, 0],
      max: [1, 1, 1],
    });
    expectClose(span, { hit: true, t: 2, tExit: 3 });
  });

  test('a ray through a shared edge, for every order of the vertices', async () => {
    const shot = rayCreate([0, 0, 4], [0.6, 0.2, -3.6]);
    const orders = (corners) =>
      [0, 1, 2].flatMap((i) => [1, 2].map((step) => [0, 1, 2].map((k) => corners[(i + step * k) % 3])));
    const hitsOf = (corners) =>
      Promise.all(orders(corners).map((order) => call('rayIntersectTriangle', shot, ...order)));
    const first = await hitsOf([
      [3, 0, 1],
      [3, 1, 2],
      [0, 0, 0],
    ]);
    const second = await hitsOf([
      [0, 1, 1],
      [0, 0, 0],
      [3, 1, 2],
    ]);
    expect(first.every(({ hit }) => hit) || second.every(({ hit }) => hit)).toBe(true);
    for (const { hit, t } of [...first, ...second]) expectClose(t, hit ? 1 : F32_MAX);
  });

  test('a triangle 1e-6 across can be hit', async () => {
    const found = await call(
      'rayIntersectTriangle',
      rayCreate([2.5e-7, 5e-7, 1], [0, 0, -1]),
      [0, 0, 0],
      [1e-6, 0, 0],
      [0, 1e-6, 0],
    );
    expectClose(found, { hit: true, t: 1, u: 0.25, v: 0.5 });
  });

  test('a ray in the plane of a triangle, and wide of it, misses', async () => {
    const [a, b, c] = [
      [0.1, 0.2, 0.3],
      [1.3, 0.7, 0.9],
      [0.4, 1.9, 1.7],
    ];
    for (let i = 1; i <= 16; i++) {
      const shot = rayCreate(math.vec3Lerp(a, c, 1 + i / 3), math.vec3Subtract(b, a), -1e3);
      expect(await call('rayIntersectTriangle', shot, a, b, c)).toEqual({
        hit: false,
        t: F32_MAX,
        u: 0,
        v: 0,
      });
    }
  });

  test('starting inside a sphere', async () => {
    expectClose(await call('rayIntersectSphere', rayCreate([0, 0, 1], [0, 0, 1]), [0, 0, 0, 2]), {
      hit: true,
      t: 0,
      tExit: 1,
    });
  });

  test('a distant small sphere keeps its outline', async () => {
    const at = (y) => call('rayIntersectSphere', rayCreate([0, y, -1e8], [0, 0, 1]), [0, 0, 0, 0.5]);
    expect(await at(0.75)).toEqual(MISSED);
    expectClose(await at(0.25), { hit: true, t: 1e8, tExit: 1e8 });
  });

  test('the range clips a span, and t counts in directions', async () => {
    const within = (tMin, tMax) =>
      call('rayIntersectSphere', rayCreate([0, 0, -8], [0, 0, 2], tMin, tMax), [0, 0, 0, 2]);
    expectClose(await within(0, Infinity), { hit: true, t: 3, tExit: 5 });
    expectClose(await within(3.5, 4.5), { hit: true, t: 3.5, tExit: 4.5 });
    expect(await within(0, 2.5)).toEqual(MISSED);
    expect(await within(5.5, 9)).toEqual(MISSED);
  });

  test('a ray parallel to a plane hits only if it lies in it', async () => {
    const at = (y) => call('rayIntersectPlane', rayCreate([0, y, 0], [1, 0, 0], 2), [0, 1, 0, -1]);
    expect(await at(1)).toEqual({ hit: true, t: 2 });
    expect(await at(0)).toEqual({ hit: false, t: F32_MAX });
  });
});

test('rayCreate copies its vectors, and is unbounded by default', () => {
  const origin = [1, 2, 3];
  const made = rayCreate(origin, [0, 0, 2]);
  expect(made).toEqual({ origin, direction: [0, 0, 2], tMin: 0, tMax: Infinity });
  expect(made.origin).not.toBe(origin);
});

test('a transformed ray meets a transformed triangle at the same t, u and v', () => {
  fc.assert(
    fc.property(ray, point, point, point, affine, (shot, a, b, c, m) => {
      const moved = [a, b, c].map((corner) => math.mat4TransformPoint(m, corner));
      const found = math.rayIntersectTriangle(shot, a, b, c);
      expectClose(math.rayIntersectTriangle(math.rayTransform(m, shot), ...moved), found);
      const weighed = a.map((value, i) => (1 - found.u - found.v) * value + found.u * b[i] + found.v * c[i]);
      if (found.hit) expectClose(math.rayAt(shot, found.t), weighed, 1e-9);
    }),
    { numRuns: 600 },
  );
});

test('an oriented box is a box under a rigid transform', () => {
  fc.assert(
    fc.property(ray, obb, (shot, { center, halfExtents, rotation }) => {
      const m = math.mat4FromRotationTranslationScale(rotation, center, [1, 1, 1]);
      expectClose(
        math.rayIntersectObb(math.rayTransform(m, shot), { center, halfExtents, rotation }),
        math.rayIntersectAabb(shot, math.aabbFromCenterHalfExtents([0, 0, 0], halfExtents)),
      );
    }),
  );
});

test('agrees with three.js', () => {
  fc.assert(
    fc.property(ray, box, sphere, plane, point, point, point, (shot, bounds, ball, flat, a, b, c) => {
      const twin = toThree.ray(shot);
      const spare = new THREE.Vector3();
      // From inside a solid, three.js gives the way out.
      const expectSame = ({ hit, t, tExit }, theirs) =>
        expectClose(hit ? math.rayAt(shot, t || (tExit ?? 0)) : [], theirs?.toArray() ?? [], 1e-9);
      expectSame(math.rayIntersectAabb(shot, bounds), twin.intersectBox(toThree.box(bounds), spare));
      expectSame(math.rayIntersectSphere(shot, ball), twin.intersectSphere(toThree.sphere(ball), spare));
      expectSame(math.rayIntersectPlane(shot, flat), twin.intersectPlane(toThree.plane(flat), spare));
      expectSame(
        math.rayIntersectTriangle(shot, a, b, c),
        twin.intersectTriangle(...[a, b, c].map(toThree.vector), false, spare),
      );
    }),
    { numRuns: 600 },
  );
});
