// The capsule's functions, and the triangle's that they rest on, against searches and three.js.

import { Box3, Ray, Triangle, Vector3 } from 'three';
import * as math from 'twinmath';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../harness/tests/support/close.ts';
import { sides } from '../../harness/tests/support/sides.ts';
import { near } from '../../parity/domains/index.ts';
import { Random } from '../../parity/runner/random.ts';

const random = new Random(19);
const point = (size = 1) => near(random, [0, 0, 0], size);
const times = (count, check) => Array.from({ length: count }, check);
const vector = (p) => new Vector3(...p);

/** The least of a convex function on [0, 1]. */
function least(f) {
  let [low, high] = [0, 1];
  for (let i = 0; i < 50; i++) {
    const [left, right] = [0.55 * low + 0.45 * high, 0.45 * low + 0.55 * high];
    if (f(left) < f(right)) high = right;
    else low = left;
  }
  return f(low);
}

function distanceByThree(start, end, corners) {
  const triangle = new Triangle(...corners.map(vector));
  return least((s) => {
    const p = vector(math.vec3Lerp(start, end, s));
    return triangle.closestPointToPoint(p, new Vector3()).distanceTo(p);
  });
}

test("rayClosestPoint is three.js's, and stops at the end of the range", () => {
  times(200, () => {
    const [origin, direction, p] = [point(), point(5), point()];
    const expected = new Ray(vector(origin), vector(direction).normalize()).closestPointToPoint(
      vector(p),
      new Vector3(),
    );
    expectClose(math.rayClosestPoint(math.rayCreate(origin, direction), p), expected.toArray(), 1e-12);
  });
  expect(math.rayClosestPoint(math.rayCreate([0, 0, 0], [2, 0, 0], 0, 1), [9, 1, 0])).toEqual([2, 0, 0]);
});

test('a ray is in a capsule just where the signed distance is negative', () => {
  const hits = times(500, () => {
    const capsule = { a: point(), b: point(), radius: random.between(0.05, 0.8) };
    const ray = math.rayCreate(point(2), point(3), 0, 1);
    const height = (t) => math.sdfCapsule(math.rayAt(ray, t), capsule.a, capsule.b, capsule.radius);
    const { hit, t, tExit } = math.rayIntersectCapsule(ray, capsule);
    expect(hit).toBe(least(height) <= 0);
    if (hit && t > 0) expect(height(t)).toBeCloseTo(0, 10);
    if (hit && tExit < 1) expect(height(tExit)).toBeCloseTo(0, 10);
    if (hit) expect([t === 0, tExit === 1]).toEqual([height(0) <= 0, height(1) <= 0]);
    return hit;
  });
  expect(hits.filter(Boolean).length).toBeGreaterThan(30);
});

test('the nearest points of a segment and a triangle lie on them, and no pair is nearer', () => {
  times(500, () => {
    const [start, end, ...corners] = times(5, () => point());
    const { t, onSegment, onTriangle, distanceSquared } = math.segmentTriangleClosestPoints(
      start,
      end,
      ...corners,
    );
    expectClose(onSegment, math.vec3Lerp(start, end, t), 1e-12);
    expectClose(onTriangle, math.triangleClosestPoint(...corners, onSegment), 1e-9);
    expect(Math.sqrt(distanceSquared)).toBeCloseTo(distanceByThree(start, end, corners), 9);
  });
});

test("triangleIntersectsAabb is three.js's", () => {
  const answers = times(2000, () => {
    const [min, ...corners] = times(4, () => point());
    const max = math.vec3Add(min, math.vec3Abs(point()));
    const meets = math.triangleIntersectsAabb(...corners, { min, max });
    expect(meets).toBe(
      new Box3(vector(min), vector(max)).intersectsTriangle(new Triangle(...corners.map(vector))),
    );
    return meets;
  });
  expect(new Set(answers).size).toBe(2);
});

test.each(['sphere', 'capsule'])('a swept %s stops where it first touches', (shape) => {
  const hits = times(150, () => {
    const corners = times(3, () => point());
    const [a, radius] = [point(3), random.between(0.01, 0.5)];
    const b = shape === 'sphere' ? a : math.vec3Add(a, point());
    const motion = math.vec3AddScaled(point(), a, -1.5);
    const ends = (t) => [a, b].map((end) => math.vec3AddScaled(end, motion, t));
    const gap = (t) => distanceByThree(...ends(t), corners) - radius;
    const {
      hit,
      t,
      point: contact,
      normal,
    } = shape === 'sphere'
      ? math.sweepSphereTriangle([...a, radius], motion, ...corners)
      : math.sweepCapsuleTriangle({ a, b, radius }, motion, ...corners);
    expect(hit).toBe(least(gap) <= 0);
    if (!hit) return false;
    expect(t === 0).toBe(gap(0) <= 0);
    if (t === 0) return false;
    expect(gap(t)).toBeCloseTo(0, 9);
    expect(gap(t - 1e-5)).toBeGreaterThan(0);
    expectClose(
      math.vec3AddScaled(contact, normal, radius),
      math.segmentClosestPoint(...ends(t), contact),
      1e-9,
    );
    return true;
  });
  expect(hits.filter(Boolean).length).toBeGreaterThan(20);
});

test('a thin, fast sphere does not pass through, far from the origin', () => {
  const far = 6_400_000;
  const corners = [
    [far, 0, 0],
    [far + 1, 0, 0],
    [far, 0, 1],
  ];
  const { t, normal } = math.sweepSphereTriangle([far + 0.25, 1, 0.25, 1e-6], [0, -1e6, 0], ...corners);
  expect(t * 1e6).toBeCloseTo(1 - 1e-6, 12);
  expectClose(normal, [0, 1, 0], 1e-9);
});

describe.each(sides)('a small shape by a large one, on the $name', ({ call, name: side }) => {
  const RADIUS = 0.02;
  const UP = [0, 1, 0];

  describe.each([500, 5000])('of half-size %i', (size) => {
    // The first edge runs along X, through the origin.
    const ledge = [
      [-size, 0, 0],
      [size, 0, 0],
      [0.3 * size, 0, -size],
    ];
    const floor = [
      [-size, 0, size],
      [size, 0, 0.9 * size],
      [0.1 * size, 0, -size],
    ];
    const SPOTS = [
      [0.3, 0.7],
      [-1.234, 0.011],
      [17.77, -3.21],
    ];

    test.each(SPOTS)('a contact inside a face has its normal, at %f, %f', async (x, z) => {
      const leaning = { a: [x, 1, z], b: [x + 0.3, 2, z], radius: RADIUS };
      const lying = { ...leaning, b: [x + 1, 1, z + 1] };
      for (const [name, shape] of [
        ['sweepSphereTriangle', [x, 1, z, RADIUS]],
        ['sweepCapsuleTriangle', leaning],
        ['sweepCapsuleTriangle', lying],
      ]) {
        const { t, normal } = await call(name, shape, [0.1, -2, 0.2], ...floor);
        expectClose([t, ...normal], [(1 - RADIUS) / 2, ...UP], 1e-6);
        if (side === 'CPU') expect(normal).toEqual(UP);
      }
    });

    test.each(SPOTS)('so it has on a slope, at %f, %f', async (x, z) => {
      const slope = floor.map(([across, , along]) => [across, across / 2 + along / 4, along]);
      const { normal } = await call('sweepSphereTriangle', [x, 20, z, RADIUS], [0, -40, 0], ...slope);
      expectClose(normal, math.vec3Normalize([-2, 4, -1]), 1e-6);
    });

    test.each(SPOTS)('a contact inside an edge is square to it, at %f', async (x) => {
      const ball = await call('sweepSphereTriangle', [x, 1, 0.6 * RADIUS, RADIUS], [0, -2, 0], ...ledge);
      expectClose(ball.normal[0], 0, 1e-6);
      const pole = { a: [x, -0.4, 1], b: [x + 0.5, 0.7, 1], radius: RADIUS };
      const { normal } = await call('sweepCapsuleTriangle', pole, [0, 0, -2], ...ledge);
      expectClose(normal, [0, 0, 1], 1e-6);
    });

    test.each(SPOTS)('the nearest point is straight below, at %f, %f', async (x, z) => {
      const [p, top] = [
        [x, RADIUS, z],
        [x + 0.3, 2, z],
      ];
      expectClose(await call('triangleClosestPoint', ...floor, p), [x, 0, z], 1e-6);
      expectClose((await call('segmentTriangleClosestPoints', p, top, ...floor)).onTriangle, [x, 0, z], 1e-6);
      const beside = [x, RADIUS, RADIUS];
      const edge = ledge.slice(0, 2);
      expectClose(await call('triangleClosestPoint', ...ledge, beside), [x, 0, 0], 1e-6);
      expectClose(await call('segmentClosestPoint', ...edge, beside), [x, 0, 0], 1e-6);
      expectClose((await call('segmentClosestPoints', ...edge, beside, [x, 2, 2])).pointA, [x, 0, 0], 1e-6);
      expectClose((await call('segmentClosestPoints', beside, [x, 2, 2], ...edge)).pointB, [x, 0, 0], 1e-6);
    });
  });
});
