import fc from 'fast-check';
import * as THREE from 'three';
import * as math from 'twinmath/f64';
import { describe, expect, test } from 'vitest';
import { between, unitVec3 } from '../../harness/tests/support/arbitraries.ts';
import { expectClose } from '../../harness/tests/support/close.ts';
import {
  box,
  cornersOf,
  obb,
  obbCornersOf,
  point,
  sphere,
  toThree,
} from '../../harness/tests/support/shapes.ts';
import { sides } from '../../harness/tests/support/sides.ts';

const { FRUSTUM_CROSSING, FRUSTUM_INSIDE, FRUSTUM_OUTSIDE } = math;

/** Cameras that look at the origin, with either depth direction. */
const viewProj = fc
  .tuple(
    fc.constantFrom(math.mat4PerspectiveDegWebGPU, math.mat4PerspectiveDegReverseZ),
    unitVec3,
    between(2, 20),
    between(20, 90),
    between(10, 40),
  )
  .map(([lens, back, distance, fovY, far]) =>
    math.mat4Multiply(
      lens(fovY, 1.5, 1, far),
      math.mat4LookAt(math.vec3Scale(back, distance), [0, 0, 0], [0, 1, 0]),
    ),
  );

/** For each plane, whether a point is inside it, judged in clip space. */
function clipSides(m, p) {
  const { x, y, z, w } = new THREE.Vector4(...p, 1).applyMatrix4(toThree.matrix(m));
  return [x >= -w, x <= w, y >= -w, y <= w, z >= 0, z <= w];
}

function classifyCorners(m, corners) {
  const inside = corners.map((corner) => clipSides(m, corner));
  if (inside.flat().every(Boolean)) return FRUSTUM_INSIDE;
  return inside[0].some((_, i) => inside.every((flags) => !flags[i])) ? FRUSTUM_OUTSIDE : FRUSTUM_CROSSING;
}

describe.each(sides)('on the $name', ({ call }) => {
  test.each(['WebGPU', 'ReverseZ'])('an infinite far plane, with %s depth', async (depth) => {
    const frustum = await call('frustumFromMatrix', math[`mat4PerspectiveDeg${depth}`](90, 1, 0.5, Infinity));
    expect(frustum.planes.flat().every(Number.isFinite)).toBe(true);
    const each = (name) =>
      Promise.all([-1e6, -0.25, 1, -0.5].map((z) => call(name, frustum, [0, 0, z, 0.1])));
    expect(await each('frustumIntersectsSphere')).toEqual([true, false, false, true]);
    expect(await each('frustumClassifySphere')).toEqual([
      FRUSTUM_INSIDE,
      FRUSTUM_OUTSIDE,
      FRUSTUM_OUTSIDE,
      FRUSTUM_CROSSING,
    ]);
  });

  test('the planes point inward, in their order', async () => {
    const r = Math.SQRT1_2;
    expectClose(await call('frustumFromMatrix', math.mat4PerspectiveDegWebGPU(90, 1, 1, 2)), [
      [r, 0, -r, 0],
      [-r, 0, -r, 0],
      [0, r, -r, 0],
      [0, -r, -r, 0],
      [0, 0, -1, -1],
      [0, 0, 1, 2],
    ]);
  });
});

test('points and boxes are judged as their corners are in clip space', () => {
  fc.assert(
    fc.property(viewProj, point, box, obb, (m, p, bounds, turned) => {
      const frustum = math.frustumFromMatrix(m);
      const expected = classifyCorners(m, cornersOf(bounds));
      expect(math.frustumContainsPoint(frustum, p)).toBe(clipSides(m, p).every(Boolean));
      expect(math.frustumClassifyAabb(frustum, bounds)).toBe(expected);
      expect(math.frustumIntersectsAabb(frustum, bounds)).toBe(expected !== FRUSTUM_OUTSIDE);
      expect(math.frustumIntersectsObb(frustum, turned)).toBe(
        classifyCorners(m, obbCornersOf(turned)) !== FRUSTUM_OUTSIDE,
      );
    }),
    { numRuns: 500 },
  );
});

test('agrees with three.js on spheres', () => {
  fc.assert(
    fc.property(viewProj, sphere, (m, ball) => {
      const frustum = math.frustumFromMatrix(m);
      const twin = new THREE.Frustum().setFromProjectionMatrix(
        toThree.matrix(m),
        THREE.WebGPUCoordinateSystem,
      );
      const visible = twin.intersectsSphere(toThree.sphere(ball));
      const crossing = twin.planes.some((plane) => plane.intersectsSphere(toThree.sphere(ball)));
      expect(math.frustumIntersectsSphere(frustum, ball)).toBe(visible);
      expect(math.frustumClassifySphere(frustum, ball)).toBe(
        visible ? (crossing ? FRUSTUM_CROSSING : FRUSTUM_INSIDE) : FRUSTUM_OUTSIDE,
      );
    }),
  );
});

test("frustumFromMatrixGL has the planes of three.js's frustum under WebGL", () => {
  fc.assert(
    fc.property(point, unitVec3, fc.boolean(), (eye, forward, isParallel) => {
      const projection = isParallel
        ? math.mat4OrthographicGL(-1, 2, -3, 4, 0.1, 100)
        : math.mat4PerspectiveDegGL(60, 1.5, 0.1, 100);
      const viewProj = math.mat4Multiply(
        projection,
        math.mat4LookAt(eye, math.vec3Add(eye, forward), [0, 1, 0]),
      );
      const { planes } = new THREE.Frustum().setFromProjectionMatrix(new THREE.Matrix4().fromArray(viewProj));
      // three.js lists them as right, left, bottom, top, far and near.
      const twins = [1, 0, 2, 3, 5, 4].map((i) => [planes[i].normal.toArray(), planes[i].constant]);
      expectClose(math.frustumFromMatrixGL(viewProj), twins, 1e-9);
    }),
  );
});

test.each(sides)(
  'a GL orthographic frustum keeps the near half of its depth, on the $name',
  async ({ call }) => {
    const frustum = await call('frustumFromMatrixGL', math.mat4OrthographicGL(-10, 10, -10, 10, 0.1, 100));
    const kept = [2, -10, -40, -102].map((z) => math.frustumIntersectsSphere(frustum, [0, 0, z, 1]));
    expect(kept).toEqual([false, true, true, false]);
  },
);
