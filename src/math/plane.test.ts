import fc from 'fast-check';
import * as THREE from 'three';
import * as math from 'twinmath/f64';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../harness/tests/support/close.ts';
import { affine, plane, point, toThree } from '../../harness/tests/support/shapes.ts';
import { sides } from '../../harness/tests/support/sides.ts';

const scaling = (scale) => math.mat4FromRotationTranslationScale([0, 0, 0, 1], [0, 0, 0], scale);
const numbersOf = ({ normal, constant }) => [normal.toArray(), constant];
const FLOOR = [0, 1, 0, -1];

describe.each(sides)('on the $name', ({ call }) => {
  test('a plane under an uneven scale', async () => {
    const diagonal = await call('planeNormalize', [1, 1, 0, -2]);
    expectClose(await call('planeTransform', scaling([4, 3, 1]), diagonal), [0.6, 0.8, 0, -4.8]);
  });

  test('points keep their side under a mirror', async () => {
    expectClose(await call('planeTransform', scaling([1, -1, 1]), FLOOR), [0, -1, 0, -1]);
    expectClose(await call('planeTransform', scaling([-1, 1, 1]), FLOOR), FLOOR);
  });

  test('what has no normal gives the zero plane', async () => {
    expectClose(await call('planeFromPointNormal', [1, 2, 3], [0, 0, 0]), [0, 0, 0, 0], 0);
    expectClose(await call('planeFromPoints', [1, 2, 3], [0.1, 0.2, 0.7], [0.1, 0.2, 0.7]), [0, 0, 0, 0], 0);
    expectClose(await call('planeTransform', scaling([0, 1, 1]), FLOOR), [0, 0, 0, 0], 0);
  });

  test('a segment hits with either end, and at its start if it lies in the plane', async () => {
    expectClose(await call('planeIntersectSegment', FLOOR, [0, 1, 0], [0, 3, 0]), { hit: true, t: 0 });
    expectClose(await call('planeIntersectSegment', FLOOR, [0, 3, 0], [0, 1, 0]), { hit: true, t: 1 });
    expectClose(await call('planeIntersectSegment', FLOOR, [0, 1, 0], [5, 1, 0]), { hit: true, t: 0 });
    expect(await call('planeIntersectSegment', FLOOR, [0, 2, 0], [5, 2, 0])).toEqual({
      hit: false,
      t: math.F32_MAX,
    });
  });
});

test('a reflection is as far behind as the point is in front', () => {
  fc.assert(
    fc.property(plane, point, (flat, p) => {
      expectClose(
        math.vec3Lerp(p, math.planeReflectPoint(flat, p), 0.5),
        math.planeProjectPoint(flat, p),
        1e-12,
      );
    }),
  );
});

test('agrees with three.js', () => {
  fc.assert(
    fc.property(plane, point, point, point, affine, (flat, a, b, c, m) => {
      fc.pre(math.triangleArea(a, b, c) > 1e-3);
      const twin = toThree.plane(flat);
      const [p, q, r] = [a, b, c].map(toThree.vector);
      expectClose(math.planeSignedDistance(flat, a), twin.distanceToPoint(p), 1e-12);
      expectClose(
        math.planeProjectPoint(flat, a),
        twin.projectPoint(p, new THREE.Vector3()).toArray(),
        1e-12,
      );
      const crossing = twin.intersectLine(new THREE.Line3(p, q), new THREE.Vector3());
      const { hit, t } = math.planeIntersectSegment(flat, a, b);
      expectClose(hit ? math.vec3Lerp(a, b, t) : [], crossing?.toArray() ?? [], 1e-9);
      expectClose(math.planeNormalize(math.vec4Scale(flat, 7)), flat, 1e-12);
      expectClose(
        math.planeFromPointNormal(a, [7 * flat[0], 7 * flat[1], 7 * flat[2]]),
        numbersOf(new THREE.Plane().setFromNormalAndCoplanarPoint(twin.normal, p)),
        1e-12,
      );
      expectClose(math.planeTransform(m, flat), numbersOf(twin.applyMatrix4(toThree.matrix(m))), 1e-9);
      expectClose(math.planeFromPoints(a, b, c), numbersOf(twin.setFromCoplanarPoints(p, q, r)), 1e-9);
    }),
  );
});
