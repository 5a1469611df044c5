import fc from 'fast-check';
import * as THREE from 'three';
import { OBB } from 'three/addons/math/OBB.js';
import * as math from 'twinmath/f64';
import { describe, expect, test } from 'vitest';
import { between, unitQuat } from '../../harness/tests/support/arbitraries.ts';
import { expectClose } from '../../harness/tests/support/close.ts';
import { affine, obb, obbCornersOf, point, sphere, toThree } from '../../harness/tests/support/shapes.ts';
import { sides } from '../../harness/tests/support/sides.ts';

function twinOf({ center, halfExtents, rotation }) {
  const turn = new THREE.Matrix4().makeRotationFromQuaternion(new THREE.Quaternion(...rotation));
  return new OBB(
    toThree.vector(center),
    toThree.vector(halfExtents),
    new THREE.Matrix3().setFromMatrix4(turn),
  );
}

/** Two solids meet if and only if an edge of one reaches the other. */
function hasEdgeIn(a, b) {
  const corners = obbCornersOf(a);
  return corners.some((start, i) =>
    [1, 2, 4].some(
      (bit) =>
        math.rayIntersectObb(math.rayCreate(start, math.vec3Subtract(corners[i ^ bit], start), 0, 1), b).hit,
    ),
  );
}

describe.each(sides)('on the $name', ({ call }) => {
  test('rods that only a pair of edges can part', async () => {
    const [sine, cosine] = [Math.sin(Math.PI / 8), Math.cos(Math.PI / 8)];
    const alongX = { center: [0, 0, 0], halfExtents: [9, 1, 1], rotation: [sine, 0, 0, cosine] };
    const alongY = (z) => ({ center: [0, 0, z], halfExtents: [1, 9, 1], rotation: [0, sine, 0, cosine] });
    expect(await call('obbIntersectsObb', alongX, alongY(2 * Math.SQRT2 - 1e-3))).toBe(true);
    expect(await call('obbIntersectsObb', alongX, alongY(2 * Math.SQRT2 + 1e-3))).toBe(false);
  });

  test('parallel edges never part boxes that overlap', async () => {
    const turns = [
      [0, 0, 0, 1],
      [0, 0, Math.SQRT1_2, Math.SQRT1_2],
      [0.5, 0.5, 0.5, 0.5],
    ];
    for (const [rotation, size] of fc.sample(fc.tuple(unitQuat, between(-6, 6)), 8)) {
      const cube = (center, turn) => ({
        center: math.vec3Scale(math.quatRotateVec3(rotation, center), 10 ** size),
        halfExtents: [10 ** size, 10 ** size, 10 ** size],
        rotation: math.quatMultiply(rotation, turn),
      });
      for (const turn of turns)
        expect(
          await call('obbIntersectsObb', cube([0, 0, 0], turns[0]), cube([1.99, -1.99, 1.99], turn)),
        ).toBe(true);
    }
  });

  test('a point inside is its own closest point', async () => {
    const p = [0.125, 0.25, 0.375];
    expect(
      await call(
        'obbClosestPoint',
        { center: [1, 1, 1], halfExtents: [5, 5, 5], rotation: [0.2, 0.4, 0.4, 0.8] },
        p,
      ),
    ).toEqual(p);
  });
});

test('boxes meet just when an edge of one reaches the other', () => {
  fc.assert(
    fc.property(obb, obb, (a, b) => math.obbIntersectsObb(a, b) === (hasEdgeIn(a, b) || hasEdgeIn(b, a))),
    { numRuns: 1000 },
  );
});

test('agrees with three.js', () => {
  fc.assert(
    fc.property(obb, obb, point, sphere, (a, b, p, ball) => {
      const twin = twinOf(a);
      expect(math.obbContainsPoint(a, p)).toBe(twin.containsPoint(toThree.vector(p)));
      expect(math.obbIntersectsSphere(a, ball)).toBe(twin.intersectsSphere(toThree.sphere(ball)));
      expect(math.obbIntersectsObb(a, b)).toBe(twin.intersectsOBB(twinOf(b)));
      expectClose(
        math.obbClosestPoint(a, p),
        twin.clampPoint(toThree.vector(p), new THREE.Vector3()).toArray(),
        1e-12,
      );
      const { min, max } = new THREE.Box3().setFromPoints(obbCornersOf(a).map(toThree.vector));
      expectClose(math.aabbFromObb(a), [min.toArray(), max.toArray()], 1e-12);
    }),
  );
});

describe('obbTransform', () => {
  const volumeOf = ({ halfExtents: [x, y, z] }) => x * y * z;
  function expectCornersInside(m, before, after) {
    for (const corner of obbCornersOf(before).map((p) => math.mat4TransformPoint(m, p)))
      expectClose(math.obbClosestPoint(after, corner), corner, 1e-9);
  }

  test('holds every corner under any affine matrix, one that flattens included', () => {
    fc.assert(
      fc.property(
        affine,
        obb,
        fc.constantFrom([1, 1, 1], [1, 0, 1], [0, 0, 1], [0, 0, 0]),
        (any, box, scale) => {
          const m = math.mat4Scale(any, scale);
          expectCornersInside(m, box, math.obbTransform(m, box));
        },
      ),
    );
  });

  test('is the exact image under a turn and an even scale, mirrored or not', () => {
    fc.assert(
      fc.property(unitQuat, point, between(0.1, 10), fc.boolean(), obb, (turn, move, size, mirrors, box) => {
        const m = math.mat4FromRotationTranslationScale(turn, move, [size, mirrors ? -size : size, size]);
        const image = math.obbTransform(m, box);
        expectCornersInside(m, box, image);
        expectClose(image.halfExtents, math.vec3Scale(box.halfExtents, size), 1e-9);
        if (!mirrors)
          expect(math.quatEquals(image.rotation, math.quatMultiply(turn, box.rotation))).toBe(true);
      }),
    );
  });

  test.each([0, 1, 2])('a sheared rod along axis %d stays a rod', (axis) => {
    const rod = {
      center: [0, 0, 0],
      halfExtents: [1, 1, 1].with(axis, 100),
      rotation: math.quatFromAxisAngle([1, 2, 3], 1),
    };
    expect(volumeOf(math.obbTransform(math.mat4FromScale([3, 1, 1]), rod))).toBeLessThan(
      2 * 3 * volumeOf(rod),
    );
  });
});
