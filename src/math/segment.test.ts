import fc from 'fast-check';
import * as THREE from 'three';
import * as math from 'twinmath/f64';
import { describe, expect, test } from 'vitest';
import { between } from '../../harness/tests/support/arbitraries.ts';
import { expectClose } from '../../harness/tests/support/close.ts';
import { point, toThree } from '../../harness/tests/support/shapes.ts';
import { sides } from '../../harness/tests/support/sides.ts';

describe.each(sides)('on the $name', ({ call }) => {
  const pair = (...ends) => call('segmentClosestPoints', ...ends);

  test('parallel segments, apart and overlapping', async () => {
    expectClose(await pair([0, 0, 0], [2, 0, 0], [5, 4, 0], [9, 4, 0]), [1, 0, [2, 0, 0], [5, 4, 0], 25]);
    expectClose(await pair([0, 0, 0], [2, 0, 0], [1, 3, 0], [7, 3, 0]), [0.5, 0, [1, 0, 0], [1, 3, 0], 9]);
  });

  test('a tie takes the lowest s, then the lowest t', async () => {
    const at = (along) => [3 * along + 5, 5 * along - 3, 7 * along];
    const shares = async (from, to) =>
      Object.values(await pair([0, 0, 0], [12, 20, 28], at(from), at(to))).slice(0, 2);
    expectClose(await shares(-1, 7), [0, 1 / 8]);
    expectClose(await shares(7, -1), [0, 7 / 8]);
    expectClose(await shares(1, 3), [1 / 4, 0]);
    expectClose(await shares(3, 1), [1 / 4, 1]);
    expectClose(await shares(2, 2), [1 / 2, 0]);
  });

  test('long segments that barely converge still cross', async () => {
    const { s, t, distanceSquared } = await pair([-1e3, 0, 0], [1e3, 0, 0], [-1e3, -0.01, 0], [1e3, 0.03, 0]);
    expectClose([s, t], [0.25, 0.25]);
    expect(distanceSquared).toBeLessThan(1e-7);
  });

  test('past an end, the closest point is exactly that end', async () => {
    const end = [0.1, 0.2, 0.3].map(Math.fround);
    expect(await call('segmentClosestPoint', [1e7, 0, 0], end, [-1e3, 0, 0])).toEqual(end);
  });
});

/** The least distance among the four ends and the nearest points of the two lines, if those are on the segments. */
function leastDistance(a0, a1, b0, b1) {
  const fromEnd = (p, start, end) =>
    new THREE.Line3(toThree.vector(start), toThree.vector(end))
      .closestPointToPoint(toThree.vector(p), true, new THREE.Vector3())
      .distanceTo(toThree.vector(p));
  const [a, b, offset] = [math.vec3Subtract(a1, a0), math.vec3Subtract(b1, b0), math.vec3Subtract(b0, a0)];
  const [aa, ab, bb, ao, bo] = [
    [a, a],
    [a, b],
    [b, b],
    [a, offset],
    [b, offset],
  ].map(([u, v]) => math.vec3Dot(u, v));
  const [s, t] = [ao * bb - bo * ab, ao * ab - bo * aa].map((value) =>
    math.scalarClamp(value / (aa * bb - ab * ab) || 0, 0, 1),
  );
  const interior = math.vec3Distance(math.vec3Lerp(a0, a1, s), math.vec3Lerp(b0, b1, t));
  return Math.min(
    interior,
    fromEnd(a0, b0, b1),
    fromEnd(a1, b0, b1),
    fromEnd(b0, a0, a1),
    fromEnd(b1, a0, a1),
  );
}

test('no end and no interior solution is nearer, at any angle', () => {
  fc.assert(
    fc.property(
      point,
      point,
      point,
      point,
      between(-16, 1),
      between(-2, 2),
      (a0, a1, b0, wobble, exponent, length) => {
        const b1 = math.vec3AddScaled(
          math.vec3AddScaled(b0, math.vec3Subtract(a1, a0), length),
          wobble,
          10 ** exponent,
        );
        fc.pre(math.vec3Distance(a0, a1) > 0 && math.vec3Distance(b0, b1) > 0);
        const { s, t, pointA, pointB, distanceSquared } = math.segmentClosestPoints(a0, a1, b0, b1);
        expectClose(
          [pointA, pointB],
          [
            math.vec3Lerp(a0, a1, math.scalarClamp(s, 0, 1)),
            math.vec3Lerp(b0, b1, math.scalarClamp(t, 0, 1)),
          ],
          1e-13,
        );
        expectClose(Math.sqrt(distanceSquared), math.vec3Distance(pointA, pointB), 1e-13);
        expect(Math.sqrt(distanceSquared)).toBeLessThan(leastDistance(a0, a1, b0, b1) + 1e-13);
      },
    ),
    { numRuns: 1000 },
  );
});

test('agrees with three.js', () => {
  fc.assert(
    fc.property(point, point, point, point, (a0, a1, b0, b1) => {
      fc.pre(math.vec3Distance(a0, a1) > 0.1 && math.vec3Distance(b0, b1) > 0.1);
      const [first, second] = [
        [a0, a1],
        [b0, b1],
      ].map((ends) => new THREE.Line3(...ends.map(toThree.vector)));
      expectClose(
        math.segmentClosestPoint(a0, a1, b0),
        first.closestPointToPoint(second.start, true, new THREE.Vector3()).toArray(),
        1e-12,
      );
      expectClose(
        math.segmentClosestPoints(a0, a1, b0, b1).distanceSquared,
        first.distanceSqToLine3(second),
        1e-9,
      );
    }),
  );
});
