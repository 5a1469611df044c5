// The normals of hits, and the list of all of a ray's hits, against brute force.

import * as math from 'twinmath/f64';
import { describe, expect, test } from 'vitest';
import { bothWays } from '../../../harness/tests/support/trees.ts';
import { randomRay, randomWorld } from '../../../harness/tests/support/worlds.ts';
import { Random } from '../../../parity/runner/random.ts';

const ways = await bothWays();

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

  test.each([false, true])(
    'all the hits are those of brute force, with cullBackFaces %s',
    (cullBackFaces) => {
      const out = {
        instance: new Uint32Array(99),
        index: new Uint32Array(99),
        t: new Float64Array(99),
        normal: new Float64Array(297),
      };
      let count = 0;
      for (const ray of rays) {
        const expected = hitsOf(ray)
          .map((hit) => ({ ...hit, normal: math.triangleNormal(...hit.corners) }))
          .filter(({ normal }) => !cullBackFaces || math.vec3Dot(normal, ray.direction) < 0);
        const hits = bulk.raycastBvhAll(ray, bvh, out, { cullBackFaces });
        for (const name in out)
          expect([...hits[name]]).toEqual(closeTo(expected.flatMap((hit) => hit[name])));
        expect([...bulk.raycastBvhAll(ray, flat, undefined, { cullBackFaces }).t]).toEqual(
          closeTo(hits.t, 3),
        );
        count += expected.length;
      }
      expect(count).toBeGreaterThan(30);
    },
  );

  test('coincident faces are all there in order, also in a flattened instance', () => {
    const face = (z) => [0, 0, z, 1, 0, z, 0, 1, z];
    const mesh = bulk.createBvh({ positions: [...face(0), ...face(1), ...face(0)] });
    const matrices = [1, 0].flatMap((z) => [...math.mat4FromScale([1, 1, z])]);
    const world = bulk.createInstanceBvh([mesh], { meshes: 0, matrices });
    const ray = Float32Array.of(0.25, 0.5, 2, 0, 0, -1, 0, 9);
    expect(bulk.raycastBvhAll({ data: ray }, world)).toEqual({
      t: Float32Array.of(1, 2, 2, 2, 2, 2),
      instance: Uint32Array.of(0, 0, 0, 1, 1, 1),
      index: Uint32Array.of(1, 0, 2, 0, 1, 2),
      u: new Float32Array(6).fill(0.25),
      v: new Float32Array(6).fill(0.5),
    });
    expect(bulk.raycastBvhAll(ray.with(7, 1.5), mesh).index).toEqual(Uint32Array.of(1));
    expect(bulk.raycastBvhAll(ray.with(0, NaN), mesh).index).toHaveLength(0);
    expect(() => bulk.raycastBvhAll(ray, world, { t: new Float32Array(5) })).toThrow('must have room for 6');
    expect(() => bulk.raycastBvhAll(ray, world, { t: [] })).toThrow('must be a Float32Array or');
    expect(() => bulk.raycastBvhAll([...ray, ...ray], world)).toThrow('must be one ray');
    const shared = new Float32Array(12);
    const [t, u] = [shared.subarray(0, 6), shared.subarray(6)];
    expect(bulk.raycastBvhAll(ray, world, { t, u }).u).toEqual(new Float32Array(6).fill(0.25));
    expect(() => bulk.raycastBvhAll(ray, world, { t: shared, u })).toThrow('out.u overlaps out.t');
  });

  test.each([
    ['spheres', (p) => [...p, 0.5], math.rayIntersectSphere],
    [
      'aabbs',
      (p) => [...p, ...p.map((x) => x + 0.5)],
      (ray, box) => math.rayIntersectAabb(ray, { min: box, max: box.slice(3) }),
    ],
  ])('each of the %s on a ray is hit once', (key, solidAt, intersect) => {
    const solids = triangles.map(({ corners }) => solidAt(corners[0]).map(Math.fround));
    const tree = bulk.createBvh({ [key]: solids.flat() });
    for (const ray of rays.slice(0, 10)) {
      const hits = solids
        .map((solid, index) => ({ index, ...intersect(ray, solid) }))
        .filter(({ hit }) => hit);
      expect([...bulk.raycastBvhAll(ray, tree).index]).toEqual(
        hits.toSorted((a, b) => a.t - b.t).map(({ index }) => index),
      );
    }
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
