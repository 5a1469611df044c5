// The normals of hits, and the list of all of a ray's hits, against brute force.

import * as math from 'twinmath/f64';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { bothWays } from '../../../harness/tests/support/trees.ts';
import { randomRay, randomWorld } from '../../../harness/tests/support/worlds.ts';
import { Random } from '../../../parity/runner/random.ts';

const ways = await bothWays();
afterAll(() => vi.resetModules());

const closeTo = (numbers, digits = 9) => [...numbers].map((x) => expect.closeTo(x, digits));

describe.each(ways)('with %s', (_, bulk) => {
  const random = new Random(2);
  const { bvh, triangles } = randomWorld(bulk, random);
  const rays = Array.from({ length: 60 }, () => randomRay(random));
  const flat = bulk.createBvh({ positions: triangles.flatMap(({ corners }) => corners.flat()) });
  const hitsOf = (ray) =>
    triangles
      .map((triangle) => ({ ...triangle, ...math.rayIntersectTriangle(ray, ...triangle.corners) }))
      .filter(({ hit }) => hit)
      .toSorted((a, b) => a.t - b.t);
  const normalAt = (ray, tree) => [...bulk.raycastBvh(ray, tree, { normal: new Float64Array(3) }).normal];

  test('a normal is that of the front face in world space, under any matrix', () => {
    const expected = rays.flatMap((ray) => {
      const [first] = hitsOf(ray);
      return first ? math.triangleNormal(...first.corners) : [0, 0, 0];
    });
    const packed = rays.flatMap(({ origin, direction }) => [...origin, ...direction, 0, Infinity]);
    expect(rays.flatMap((ray) => normalAt(ray, bvh))).toEqual(closeTo(expected));
    const { normal } = bulk.raycastBvh(packed, flat, { normal: new Float32Array(expected.length) });
    expect([...normal]).toEqual(closeTo(expected, 4));
    expect(bulk.raycastBvh(rays[0], bvh)).not.toHaveProperty('normal');
  });

  test('a solid has its outward normal, or from inside the way back', () => {
    const box = bulk.createBvh({ aabbs: [9, 9, 9, 10, 10, 10, -1, -1, -1, 1, 1, 1] });
    const ball = bulk.createBvh({ spheres: [9, 9, 9, 1, 0, 0, 0, 5] });
    expect(normalAt({ origin: [0, 3, 0], direction: [0.3, -2, 0] }, box)).toEqual([0, 1, 0]);
    expect(normalAt({ origin: [-1, 0, 0], direction: [1, 1, 0] }, box)).toEqual([-1, 0, 0]);
    expect(normalAt({ origin: [3, 0, 1e6], direction: [0, 0, -7] }, ball)).toEqual(closeTo([0.6, 0, 0.8]));
    for (const tree of [box, ball])
      expect(normalAt({ origin: [0.5, 0, 0], direction: [0, 3, 4] }, tree)).toEqual([0, -0.6, -0.8]);
  });
});
