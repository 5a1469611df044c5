import * as math from 'twinmath/f64';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../harness/tests/support/close.ts';
import { sides } from '../../harness/tests/support/sides.ts';
import * as domains from '../../parity/domains/index.ts';
import { Random } from '../../parity/runner/random.ts';

function viewOf(random, projection) {
  const eye = domains.near(random, [0, 0, 0], 2);
  return math.mat4Multiply(projection, math.mat4LookAt(eye, domains.vec3s(1, 9)(random), [0, 1, 0]));
}

test('a corner is what the inverse matrix makes of a corner of NDC', () => {
  const viewProj = viewOf(new Random(1, 'corner'), math.mat4OffAxisReverseZ(-1, 2, -1, 3, 2, 30));
  for (let i = 0; i < 8; i++) {
    const ndc = [i & 1 ? 1 : -1, i & 2 ? 1 : -1, i >> 2];
    const corner = math.frustumCorner(math.frustumFromMatrix(viewProj), i);
    expectClose(corner, math.mat4TransformPoint(math.mat4Inverse(viewProj), ndc), 1e-10);
  }
});

/** Two convex shapes meet if some three of their planes meet in a point that is inside all the others. */
function shareAVertex({ planes }, { min, max }) {
  const faces = [0, 1, 2].flatMap((axis) => [
    [0, 0, 0, -min[axis]].with(axis, 1),
    [0, 0, 0, max[axis]].with(axis, -1),
  ]);
  const all = [...planes, ...faces];
  return all.some((a, i) =>
    all.slice(0, i).some((b, j) =>
      all.slice(0, j).some((c) => {
        const normals = math.mat3Transpose(
          Float64Array.from([a, b, c].flatMap((plane) => plane.slice(0, 3))),
        );
        if (Math.abs(math.mat3Determinant(normals)) < 1e-9) return false;
        const inverse = math.mat3Inverse(normals);
        const p = [0, 1, 2].map((k) => -inverse[k] * a[3] - inverse[k + 3] * b[3] - inverse[k + 6] * c[3]);
        return all.every((plane) => math.planeSignedDistance(plane, p) > -1e-9);
      }),
    ),
  );
}

test('the exact box test equals a search for a shared vertex, where the plain one keeps more', () => {
  const random = new Random(1, 'exact');
  const projections = [
    math.mat4PerspectiveDegWebGPU(50, 1.5, 1, 6),
    math.mat4PerspectiveDegReverseZ(30, 1, 1, Infinity),
    math.mat4OrthographicWebGPU(-1, 1, -1, 2, 0, 4),
    math.mat4ObliqueNear(math.mat4PerspectiveDegWebGPU(90, 1, 1, 6), [0.8, 0, -0.6, -1], false),
  ];
  let fewer = 0;
  for (let i = 0; i < 600; i++) {
    const frustum = math.frustumFromMatrix(viewOf(random, projections[i % 4]));
    const halfExtents = [0, 1, 2].map(() => random.magnitude(0.3, 20));
    const box = math.aabbFromCenterHalfExtents(domains.near(random, [0, 0, 0], 8), halfExtents);
    const exact = math.frustumIntersectsAabbExact(frustum, box);
    expect(exact, `case ${i}`).toBe(shareAVertex(frustum, box));
    if (!exact && math.frustumIntersectsAabb(frustum, box)) fewer++;
  }
  expect(fewer).toBeGreaterThan(30);
});

test('a sphere touches a cone from the distance of the nearest of its points', () => {
  const random = new Random(1, 'cone');
  for (let i = 0; i < 200; i++) {
    const [halfAngle, range] = [random.between(0, 1.5), random.between(0.5, 3)];
    const [x, y, z] = domains.near(random, [0, 0, 0], 4);
    let nearest = Infinity;
    for (let angle = 0; angle <= 100; angle++) {
      const turn = (halfAngle * angle) / 100;
      const tip = [range * Math.sin(turn), range * Math.cos(turn), 0];
      nearest = Math.min(nearest, math.sdfCapsule([Math.hypot(x, z), y, 0], [0, 0, 0], tip, 0));
    }
    const touches = (radius) =>
      math.sphereIntersectsCone([x + 5, y, z, radius], [5, 0, 0], [0, 7, 0], halfAngle, range);
    expect([touches(nearest - 0.03), touches(nearest + 1e-9)]).toEqual([false, true]);
  }
});

test("a sphere's bounds hold the image of each of its points, and no more", () => {
  const random = new Random(1, 'bounds');
  const offAxis = math.mat4OffAxisWebGPU(-1, 2, -1, 3, 1, 30);
  const directions = Array.from({ length: 4000 }, () => domains.unitVec3s(random));
  for (const projection of [
    offAxis,
    math.mat4ObliqueNear(offAxis, [0.6, 0, -0.8, -2], false),
    math.mat4PerspectiveDegReverseZ(70, 2, 1, Infinity),
    math.mat4OrthographicReverseZ(-4, 5, -3, 6, 1, 20),
  ]) {
    const view = math.mat4LookAt([1, 2, 8], [0, 0, 0], [0.3, 1, 0]);
    const viewProj = math.mat4Multiply(projection, view);
    const center = domains.near(random, [0, 0, 0], 3);
    const seen = math.aabbEmpty();
    for (const direction of directions)
      math.aabbExpandPoint(
        seen,
        math.mat4TransformPoint(viewProj, math.vec3AddScaled(center, direction, 2)),
        seen,
      );
    const bounds = math.sphereProjectBounds(viewProj, [...center, 2]);
    expect(math.aabbContainsAabb(bounds, seen)).toBe(true);
    expectClose(math.vec3Divide(math.aabbSize(seen), math.aabbSize(bounds)), [1, 1, 1], 0.01);
  }
});

describe.each(sides)('on the $name', ({ call }) => {
  describe.each(['WebGPU', 'ReverseZ'])('with %s depth', (depth) => {
    const projection = math[`mat4PerspectiveDeg${depth}`](90, 1, 0.1, 100);

    test('a sphere off the axis is wider than its radius over its depth', async () => {
      const { min, max } = await call('sphereProjectBounds', projection, [3, 0, -4, 1]);
      expectClose([min[0], max[0]], [0.4734, 1.1266], 1e-5);
    });

    test('a sphere that reaches the eye covers everything', async () => {
      for (const sphere of [
        [0, 0, -0.3, 0.5],
        [0, 0, 0, 2],
      ]) {
        const { min, max } = await call('sphereProjectBounds', projection, sphere);
        expect([...min, ...max]).toEqual([-1, -1, -1, 1, 1, 1].map((sign) => sign * math.F32_MAX));
      }
    });
  });
});
