import fc from 'fast-check';
import { Box3, Line3, Vector3 } from 'three';
import * as math from 'twinmath';
import { describe, expect, test } from 'vitest';
import { between, numbers, vec3 } from '../../harness/tests/support/arbitraries.ts';
import { expectClose } from '../../harness/tests/support/close.ts';
import { sides } from '../../harness/tests/support/sides.ts';

describe.each(sides)('on the $name', ({ call }) => {
  test.each([
    ['sdfSphere', [[2, 3, 6], 2], 5],
    [
      'sdfBox',
      [
        [4, 6, 0],
        [1, 2, 3],
      ],
      5,
    ],
    [
      'sdfBox',
      [
        [0, -1.5, 0],
        [1, 2, 3],
      ],
      -0.5,
    ],
    ['sdfRoundBox', [[4, 6, 0], [2, 3, 4], 1], 4],
    ['sdfRoundBox', [[2, 3, 6], [1, 1, 1], 9], 6],
    ['sdfCapsule', [[3, 6, 0], [0, 0, 0], [0, 2, 0], 1], 4],
    ['sdfCapsule', [[3, 4, 0], [0, 0, 0], [0, 0, 0], 1], 4],
    ['sdfCylinder', [[3, -5, 4], 1, 2], 5],
    ['sdfCylinder', [[0, 0.5, 0], 1, 2], -0.5],
    ['sdfCone', [[0, 0, 0], 2, 3], -1.2],
    ['sdfCone', [[0, 5, 0], 2, 3], 3],
    ['sdfCone', [[6, -6, 0], 2, 3], 5],
    ['sdfCone', [[0, 3, 0], 1, 0], 2],
    ['sdfCone', [[3, 0, 0], 0, 1], 2],
    ['sdfTorus', [[0, 4, 0], 3, 1], 4],
    [
      'sdfPlane',
      [
        [1, 5, 1],
        [0, 1, 0, -2],
      ],
      3,
    ],
    ['sdfUnion', [1, -2], -2],
    ['sdfSubtract', [-3, -2], 2],
    ['sdfIntersect', [1, -2], 1],
    ['sdfSmoothUnion', [1, 1, 2], 0.5],
    ['sdfSmoothUnion', [1, 1, 0], 1],
    ['sdfSmoothUnion', [math.F32_MAX, 1, 2], 1],
    ['sdfSmoothSubtract', [1, -1, 2], 1.5],
    ['sdfSmoothIntersect', [1, 2, 2], 2.125],
  ])('%s of %j is %d', async (name, args, expected) => {
    expectClose(await call(name, ...args), expected, 2e-6);
  });
});

const size = between(0.5, 6);
const toSegment = (p, a, b) =>
  new Line3(new Vector3(...a), new Vector3(...b))
    .closestPointToPoint(new Vector3(...p), true, new Vector3())
    .distanceTo(new Vector3(...p));

test('outside a box, the distance is that of three.js', () => {
  fc.assert(
    fc.property(vec3, fc.tuple(size, size, size), (p, half) => {
      const box = new Box3(new Vector3(...half).negate(), new Vector3(...half));
      expectClose(Math.max(math.sdfBox(p, half), 0), box.distanceToPoint(new Vector3(...p)), 1e-12);
    }),
  );
});

test('a capsule is a thick segment of three.js', () => {
  fc.assert(
    fc.property(vec3, vec3, vec3, size, (p, a, b, radius) => {
      fc.pre(a.some((x, i) => x !== b[i]));
      expectClose(math.sdfCapsule(p, a, b, radius), toSegment(p, a, b) - radius, 1e-12);
    }),
  );
});

test.each([
  [
    'sdfCylinder',
    (h, r) => [
      [0, h, 0],
      [r, h, 0],
      [r, -h, 0],
      [0, -h, 0],
    ],
    (_, r) => r,
  ],
  [
    'sdfCone',
    (h, r) => [
      [0, h, 0],
      [r, -h, 0],
      [0, -h, 0],
    ],
    (h, r, y) => (r * (h - y)) / (2 * h),
  ],
])('%s is the distance to its outline, turned about Y', (name, outlineOf, radiusAt) => {
  fc.assert(
    fc.property(numbers(3, 4), size, size, ([x, y, z], h, r) => {
      const outline = outlineOf(h, r);
      const outward = Math.hypot(x, z);
      const distance = Math.min(
        ...outline.slice(1).map((end, i) => toSegment([outward, y, 0], outline[i], end)),
      );
      const inside = Math.abs(y) < h && outward < radiusAt(h, r, y);
      expectClose(math[name]([x, y, z], h, r), inside ? -distance : distance, 1e-12);
    }),
  );
});

test.each([
  ['sdfSphere', (p) => math.sdfSphere(p, 3)],
  ['sdfBox', (p) => math.sdfBox(p, [2, 3, 4])],
  ['sdfRoundBox', (p) => math.sdfRoundBox(p, [2, 3, 4], 1)],
  ['sdfTorus', (p) => math.sdfTorus(p, 3, 2)],
])('%s is exact: going that far down its slope ends on the surface', (_, sdf) => {
  fc.assert(
    fc.property(numbers(3, 5), (start) => {
      // Off the planes of symmetry, where there is no single slope.
      const p = start.map((x, i) => x + 0.01 * (i + 1));
      const slope = p.map((x, i) => (sdf(p.with(i, x + 1e-6)) - sdf(p.with(i, x - 1e-6))) / 2e-6);
      expectClose([Math.hypot(...slope), sdf(p.map((x, i) => x - sdf(p) * slope[i]))], [1, 0]);
    }),
  );
});

test('a smooth union is symmetric, within a quarter blend of the sharp one, and no steeper', () => {
  fc.assert(
    fc.property(numbers(2, 3), size, ([a, b], blend) => {
      const smooth = math.sdfSmoothUnion(a, b, blend);
      expect(math.sdfSmoothUnion(b, a, blend)).toBe(smooth);
      expect(smooth).toBeLessThanOrEqual(Math.min(a, b));
      expect(smooth).toBeGreaterThanOrEqual(Math.min(a, b) - blend / 4);
      expectClose(math.sdfSmoothUnion(a + 1, b + 1, blend), smooth + 1, 1e-12);
      expect(math.sdfSmoothUnion(a + 0.1, b, blend)).toBeGreaterThanOrEqual(smooth);
    }),
  );
});
