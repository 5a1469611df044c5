// The deepest contact against brute force, which finds distances by searching along the capsule's axis.

import * as math from 'twinmath/f64';
import { describe, expect, test } from 'vitest';
import { bothWays } from '../../../harness/tests/support/trees.ts';
import { randomWorld } from '../../../harness/tests/support/worlds.ts';
import { near } from '../../../parity/domains/basic.ts';
import { Random } from '../../../parity/runner/random.ts';

const ways = await bothWays();

const ZERO = [0, 0, 0];
const wide = ({ a, b, radius }) => Float64Array.of(...a, ...b, radius);

/** The least of a convex function of the points of an axis. */
function leastAlong({ a, b }, valueAt) {
  let [low, high] = [0, 1];
  const at = (t) => valueAt(math.vec3Lerp(a, b, t));
  while (high - low > 1e-10) {
    const third = (high - low) / 3;
    if (at(low + third) < at(high - third)) high -= third;
    else low += third;
  }
  return at(low);
}

function depthInTriangle({ a, b, radius }, corners) {
  const distance = Math.sqrt(math.segmentTriangleClosestPoints(a, b, ...corners).distanceSquared);
  if (distance > 1e-12) return radius - distance;
  const plane = math.planeFromPointNormal(corners[0], math.triangleNormal(...corners));
  return radius + Math.min(...[a, b].map((end) => Math.abs(math.vec3Dot(plane, end) + plane[3])));
}

function depthInBox(capsule, box) {
  const { a, b, radius } = capsule;
  const distance = leastAlong(capsule, (p) => math.vec3Distance(p, math.aabbClosestPoint(box, p)));
  const ways = [0, 1, 2].flatMap((k) => [
    box.max[k] - Math.min(a[k], b[k]),
    Math.max(a[k], b[k]) - box.min[k],
  ]);
  return distance > 1e-9 ? radius - distance : radius + Math.min(...ways);
}

const depthInSphere = (capsule, sphere) =>
  capsule.radius + sphere[3] - leastAlong(capsule, (p) => math.vec3Distance(p, sphere));

describe.each(ways)('with %s', (_, bulk) => {
  const random = new Random(4);
  const { bvh, triangles } = randomWorld(bulk, random);
  const corner = () => near(random, ZERO, 3).map(Math.fround);
  const spheres = Array.from({ length: 60 }, () => [...corner(), Math.fround(random.between(0, 0.8))]);
  const boxes = Array.from({ length: 60 }, corner).map((min) => ({
    min,
    max: min.map((x) => Math.fround(x + random.between(0, 1.5))),
  }));
  const rounded = triangles.map(({ corners }) => corners.map((p) => p.map(Math.fround)));

  test.each([
    ['instances', bvh, triangles, (capsule, { corners }) => depthInTriangle(capsule, corners)],
    ['triangles', bulk.createBvh({ positions: rounded.flat(2) }), rounded, depthInTriangle],
    [
      'boxes',
      bulk.createBvh({ aabbs: boxes.flatMap(({ min, max }) => [...min, ...max]) }),
      boxes,
      depthInBox,
    ],
    ['spheres', bulk.createBvh({ spheres: spheres.flat() }), spheres, depthInSphere],
  ])('among %s, it is the deepest, and its way out frees the capsule', (_, tree, items, depthIn) => {
    let contacts = 0;
    for (let i = 0; i < 40; i++) {
      const a = near(random, ZERO, 3);
      const capsule = { a, b: near(random, a, random.pick([0, 0.2, 1])), radius: random.between(0.1, 0.7) };
      const { index, instance, depth, normal, point } = bulk.penetrateBvh(wide(capsule), tree);
      expect(depth[0]).toBeCloseTo(Math.max(0, ...items.map((item) => depthIn(capsule, item))), 8);
      expect(index[0] !== bulk.NO_HIT).toBe(bulk.overlapBvh(capsule, tree).length > 0);
      if (index[0] === bulk.NO_HIT) continue;
      contacts++;
      const item = instance
        ? items.find((it) => it.instance === instance[0] && it.index === index[0])
        : items[index[0]];
      const [freeA, freeB] = [capsule.a, capsule.b].map((end) => math.vec3AddScaled(end, normal, depth[0]));
      expect(depthIn(capsule, item)).toBeCloseTo(depth[0], 8);
      expect(depthIn({ ...capsule, a: freeA, b: freeB }, item)).toBeLessThan(1e-8);
      expect(depthIn({ a: [...point], b: [...point], radius: 0 }, item)).toBeCloseTo(0, 8);
      expect(math.vec3Length(normal)).toBeCloseTo(1, 12);
    }
    expect(contacts).toBeGreaterThan(10);
  });

  test('a tie takes the first, a bad capsule finds nothing, and a center on the axis has a way out', () => {
    const twins = bulk.createBvh({ spheres: [9, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1] });
    const capsules = [0, -1, 0, 0, 1, 0, 0.5, NaN, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, -1];
    const { index, depth, normal } = bulk.penetrateBvh(capsules, twins);
    expect([...index]).toEqual([1, bulk.NO_HIT, bulk.NO_HIT]);
    expect([...depth]).toEqual([1.5, 0, 0]);
    expect([...normal]).toEqual([1, 0, 0, 0, 0, 0, 0, 0, 0]);
  });
});
