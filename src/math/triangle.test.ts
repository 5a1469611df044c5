import fc from 'fast-check';
import * as THREE from 'three';
import * as math from 'twinmath/f64';
import { describe, expect, test } from 'vitest';
import { between } from '../../harness/tests/support/arbitraries.ts';
import { expectClose } from '../../harness/tests/support/close.ts';
import { point, toThree } from '../../harness/tests/support/shapes.ts';
import { sides } from '../../harness/tests/support/sides.ts';

const orders = (a, b, c) => [
  [a, b, c],
  [b, c, a],
  [c, a, b],
  [c, b, a],
  [b, a, c],
  [a, c, b],
];

describe.each(sides)('on the $name', ({ call }) => {
  test('a collapsed triangle acts as its longest side, in every order', async () => {
    for (const middle of [
      [0, 0, 0],
      [0.5, 0, 0],
      [4, 0, 0],
    ]) {
      for (const corners of orders([0, 0, 0], middle, [4, 0, 0])) {
        expectClose(await call('triangleClosestPoint', ...corners, [1, 3, 0]), [1, 0, 0]);
        expectClose(await call('triangleNormal', ...corners), [0, 0, 0], 0);
        expectClose(await call('triangleBarycentric', ...corners, [1, 3, 0]), [1, 0, 0], 0);
      }
    }
  });

  test('a tiny triangle has a normal and weights', async () => {
    const corners = [
      [0, 0, 0],
      [1e-12, 0, 0],
      [0, 1e-12, 0],
    ];
    expectClose(await call('triangleNormal', ...corners), [0, 0, 1]);
    expectClose(await call('triangleBarycentric', ...corners, [2.5e-13, 5e-13, 1]), [0.25, 0.25, 0.5]);
  });

  test('from far away, a point just short of a corner is told from the corner', async () => {
    for (const corners of orders([0, 0, 0], [4, 0, 0], [1, 2, 0]))
      expectClose(await call('triangleClosestPoint', ...corners, [1e-3, -1e3, 0]), [1e-3, 0, 0]);
  });
});

test('on slivers, the closest point is on the triangle and no corner lies beyond it', () => {
  fc.assert(
    fc.property(
      point,
      point,
      point,
      point,
      between(-1, 2),
      between(-18, 0),
      (a, b, wobble, p, along, exponent) => {
        const c = math.vec3AddScaled(math.vec3Lerp(a, b, along), wobble, 10 ** exponent);
        const sidesOf = (q) =>
          [
            [a, b],
            [b, c],
            [c, a],
          ].map((ends) => math.vec3Distance(math.segmentClosestPoint(...ends, q), q));
        for (const corners of orders(a, b, c)) {
          const nearest = math.triangleClosestPoint(...corners, p);
          const away = math.vec3Subtract(p, nearest);
          expect(Math.min(...sidesOf(nearest))).toBeLessThan(7 * 10 ** exponent + 1e-13);
          expect(
            Math.max(...corners.map((corner) => math.vec3Dot(math.vec3Subtract(corner, nearest), away))),
          ).toBeLessThan(1e-6);
        }
      },
    ),
  );
});

test('agrees with three.js', () => {
  fc.assert(
    fc.property(point, point, point, point, (a, b, c, p) => {
      const twin = toThree.triangle(a, b, c);
      fc.pre(twin.getArea() > 0.01);
      const spare = new THREE.Vector3();
      expectClose(math.triangleArea(a, b, c), twin.getArea(), 1e-12);
      expectClose(math.triangleNormal(a, b, c), twin.getNormal(spare).toArray(), 1e-9);
      expectClose(
        math.triangleBarycentric(a, b, c, p),
        twin.getBarycoord(toThree.vector(p), spare).toArray(),
        1e-8,
      );
      expectClose(
        math.triangleClosestPoint(a, b, c, p),
        twin.closestPointToPoint(toThree.vector(p), spare).toArray(),
        1e-9,
      );
    }),
    { numRuns: 1000 },
  );
});
