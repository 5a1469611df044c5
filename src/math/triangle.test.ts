import fc from 'fast-check';
import * as THREE from 'three';
import * as bulk from 'twinmath/bulk';
import * as math from 'twinmath/f64';
import { triangleIntersectsTriangle } from 'twinmath/wgsl';
import { describe, expect, test } from 'vitest';
import { between } from '../../harness/tests/support/arbitraries.ts';
import { expectClose } from '../../harness/tests/support/close.ts';
import { compute } from '../../harness/tests/support/gpu.ts';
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

describe('triangleIntersectsTriangle', () => {
  const state = math.pcg32Seed(30, 1);
  const whole = (size) => Math.floor(math.pcg32NextFloat(state) * size);
  const real = () => 2 * math.pcg32NextFloat(state) - 1;
  const six = (draw) => Array.from({ length: 6 }, draw);
  const swapped = (pair) => [...pair.slice(3), ...pair.slice(0, 3)];

  /** Where two triangles are nearest, one of them has an edge. */
  const distanceOf = (pair) =>
    Math.sqrt(
      Math.min(
        ...[pair, swapped(pair)].flatMap(([a, b, c, ...other]) =>
          [a, b, c].map(
            (start, i) => math.segmentTriangleClosestPoints(start, [b, c, a][i], ...other).distanceSquared,
          ),
        ),
      ),
    );

  /** The answers of TypeScript in both orders, of SIMD and of the GPU, which must all be `expected`. */
  async function expectTouching(pairs, expected) {
    const columns = six((_, k) => Float32Array.from(pairs.flatMap((pair) => pair[k])));
    for (const found of [
      pairs.map((pair) => math.triangleIntersectsTriangle(...pair)),
      pairs.map((pair) => math.triangleIntersectsTriangle(...swapped(pair))),
      bulk.triangleIntersectsTriangle(...columns),
      await compute.map(triangleIntersectsTriangle, columns),
    ])
      expect(pairs.find((pair, i) => Boolean(found[i]) !== expected[i])).toBeUndefined();
  }

  test('equals the distance between them on lattices of 1 to 3 dimensions, where contact and collapse are common', async () => {
    const pairs = Array.from({ length: 6000 }, (_, n) => {
      const basis = Array.from({ length: 1 + (n % 3) }, () => [whole(7) - 3, whole(7) - 3, whole(7) - 3]);
      const corners = six(() => basis.reduce((p, step) => math.vec3AddScaled(p, step, whole(4)), [0, 0, 0]));
      return corners.map((corner, i) => corners[i % 3 > 0 && whole(4) === 0 ? i - 1 : i]);
    });
    const expected = pairs.map((pair) => distanceOf(pair) < 1e-9);
    expect(expected.filter(Boolean).length / pairs.length).toBeCloseTo(0.5, 0);
    await expectTouching(pairs, expected);
  });

  test('rounding never parts triangles that share a corner, or that overlap in a tilted plane', async () => {
    const sharing = Array.from({ length: 1000 }, () => {
      const corners = six(() => [real(), real(), real()].map(Math.fround));
      return corners.with(3 + whole(3), corners[whole(3)]);
    });
    const nested = Array.from({ length: 1000 }, () =>
      [-8, -8, 8, -8, 0, 8, -1, -1, 1, -1, 0, 1]
        .map((n) => n * 2 ** 19 + whole(2 ** 19))
        .flatMap((x, i, all) => (i % 2 ? [] : [[x, all[i + 1], -x - all[i + 1]]])),
    );
    await expectTouching([...sharing, ...nested], Array(2000).fill(true));
  });

  test('a small gap is found between edges that are nearly parallel', async () => {
    const pairs = Array.from({ length: 1000 }, () => {
      const turn = math.quatNormalize([real(), real(), real(), real()]);
      const [slant, gap] = [10 ** (-3 + real()), 1e-5];
      return [
        [-1, 0, 0],
        [1, 0, 0],
        [0, real(), -1],
        [-1, -slant, gap],
        [1, slant, gap],
        [0, real(), 1],
      ].map((corner) => math.quatRotateVec3(turn, corner));
    });
    await expectTouching(pairs, Array(1000).fill(false));
  });

  test('a triangle with a NaN touches nothing', () => {
    for (let k = 0; k < 18; k++) {
      const pair = six((_, i) => [0, 1, 2].map((axis) => (3 * i + axis === k ? NaN : 0)));
      expect(math.triangleIntersectsTriangle(...pair)).toBe(false);
    }
  });
});
