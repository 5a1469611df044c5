import fc from 'fast-check';
import * as THREE from 'three';
import * as math from 'twinmath/f64';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../harness/tests/support/close.ts';
import { affine, box, plane, point, sphere, toThree } from '../../harness/tests/support/shapes.ts';
import { sides } from '../../harness/tests/support/sides.ts';

const HUGE = math.F32_MAX;
const TRS = math.mat4FromRotationTranslationScale([0.2, 0.4, 0.4, 0.8], [1, 2, 3], [2, 3, 5]);
const UNIT = { min: [0, 0, 0], max: [1, 1, 1] };
const INVERTED = { min: [-5, 0.75, -5], max: [5, 0.25, 5] };

describe.each(sides)('on the $name', ({ call }) => {
  test('the empty box stays empty and finite under a transform', async () => {
    const moved = await call('aabbTransform', TRS, await call('aabbEmpty'));
    expect(moved).toEqual({ min: [HUGE, HUGE, HUGE], max: [-HUGE, -HUGE, -HUGE] });
    expect(await call('aabbIsEmpty', moved)).toBe(true);
  });

  test('a box that is empty on one axis adds nothing and meets nothing', async () => {
    expect(await call('aabbUnion', INVERTED, UNIT)).toEqual(UNIT);
    expect(await call('aabbUnion', UNIT, INVERTED)).toEqual(UNIT);
    expect(await call('aabbExpandPoint', INVERTED, [1, 2, 3])).toEqual({ min: [1, 2, 3], max: [1, 2, 3] });
    expect(await call('aabbIsEmpty', await call('aabbExpandMargin', INVERTED, 1))).toBe(true);
    expect(await call('aabbIntersectsAabb', UNIT, INVERTED)).toBe(false);
    expect(await call('aabbIntersectsSphere', INVERTED, [0, 0, 0, 100])).toBe(false);
    expect(await call('aabbIntersectsPlane', INVERTED, [1, 0, 0, 0])).toBe(false);
    expectClose(await call('aabbSize', INVERTED), [0, 0, 0], 0);
  });

  test('an endless floor keeps its height', async () => {
    const m = math.mat4FromRotationTranslationScale([0, 0.6, 0, 0.8], [1, 2, 3], [5, 2, 5]);
    const floor = await call('aabbTransform', m, { min: [-HUGE, 0, -HUGE], max: [HUGE, 1, HUGE] });
    expectClose(floor, { min: [-HUGE, 2, -HUGE], max: [HUGE, 4, HUGE] });
  });

  test('touching counts', async () => {
    expect(await call('aabbContainsPoint', UNIT, [0, 1, 1])).toBe(true);
    expect(await call('aabbIntersectsAabb', UNIT, { min: [1, 1, 1], max: [2, 2, 2] })).toBe(true);
    expect(await call('aabbIntersectsSphere', UNIT, [4, 5, 0, 5])).toBe(true);
    expect(await call('aabbIntersectsPlane', UNIT, [0, 1, 0, -1])).toBe(true);
  });
});

test('infinite corners transform like unbounded ones', () => {
  const m = math.mat4FromRotationTranslationScale([0, 0, 0, 1], [0, 2, 0], [1, 1, 1]);
  expect(math.aabbTransform(m, { min: [-Infinity, 0, 0], max: [Infinity, 1, 1] })).toEqual({
    min: [-HUGE, 2, 0],
    max: [HUGE, 3, 1],
  });
});

describe('agrees with three.js', () => {
  const bounds = ({ min, max }) => [min.toArray(), max.toArray()];
  const spare = () => new THREE.Vector3();

  test('on the boxes that it makes', () => {
    fc.assert(
      fc.property(box, box, point, affine, (a, b, p, m) => {
        expectClose(math.aabbUnion(a, b), bounds(toThree.box(a).union(toThree.box(b))), 0);
        expectClose(math.aabbExpandPoint(a, p), bounds(toThree.box(a).expandByPoint(toThree.vector(p))), 0);
        expectClose(math.aabbExpandMargin(a, p[0]), bounds(toThree.box(a).expandByScalar(p[0])), 0);
        expectClose(math.aabbTransform(m, a), bounds(toThree.box(a).applyMatrix4(toThree.matrix(m))), 1e-12);
        const shared = toThree.box(a).intersect(toThree.box(b));
        expectClose(math.aabbSize(math.aabbIntersection(a, b)), shared.getSize(spare()).toArray(), 0);
        expectClose(math.aabbCenter(math.aabbIntersection(a, b)), shared.getCenter(spare()).toArray(), 1e-15);
        expectClose(
          math.aabbFromCenterHalfExtents(math.aabbCenter(a), math.vec3Scale(math.aabbSize(a), 0.5)),
          a,
          1e-12,
        );
      }),
    );
  });

  test('on its queries', () => {
    fc.assert(
      fc.property(box, box, point, sphere, plane, (a, b, p, ball, flat) => {
        const twin = toThree.box(a);
        expect(math.aabbContainsPoint(a, p)).toBe(twin.containsPoint(toThree.vector(p)));
        expect(math.aabbContainsAabb(a, b)).toBe(twin.containsBox(toThree.box(b)));
        expect(math.aabbContainsAabb(math.aabbUnion(a, b), b)).toBe(true);
        expect(math.aabbIntersectsAabb(a, b)).toBe(twin.intersectsBox(toThree.box(b)));
        expect(math.aabbIntersectsSphere(a, ball)).toBe(twin.intersectsSphere(toThree.sphere(ball)));
        expect(math.aabbIntersectsPlane(a, flat)).toBe(twin.intersectsPlane(toThree.plane(flat)));
        expectClose(math.aabbClosestPoint(a, p), twin.clampPoint(toThree.vector(p), spare()).toArray(), 0);
      }),
    );
  });
});
