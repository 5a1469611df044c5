// A query with a mask answers as if the other instances were hidden.

import * as math from 'twinmath/f64';
import { describe, expect, test } from 'vitest';
import { bothWays } from '../../../harness/tests/support/trees.ts';
import { randomRay, randomWorld } from '../../../harness/tests/support/worlds.ts';
import { Random } from '../../../parity/runner/random.ts';

const ways = await bothWays();

describe.each(ways)('with %s', (_, bulk) => {
  const random = new Random(1);
  const { bvh, bvhs, placements } = randomWorld(bulk, random);
  const rays = Array.from({ length: 8 }, () => randomRay(random));
  const answersOf = (tree, options) =>
    rays.map((ray) => {
      const capsule = { a: ray.origin, b: math.rayAt(ray, 0.5), radius: 0.3 };
      const planes = Array.from({ length: 6 }, () => math.planeFromPointNormal(ray.origin, ray.direction));
      return [
        bulk.raycastBvh(ray, tree, undefined, options),
        bulk.raycastBvhAll(ray, tree, undefined, options),
        bulk.raycastBvhAny(ray, tree, undefined, options),
        bulk.closestInBvh(ray.origin, tree, undefined, options),
        bulk.sweepBvh(capsule, [1, 2, 3], tree, undefined, options),
        bulk.penetrateBvh(capsule, tree, undefined, options),
        bulk.moveCapsule(capsule, [0.2, -0.3, 0], tree, undefined, options),
        bulk.overlapBvh(capsule, tree, undefined, options),
        bulk.overlapBvh(capsule, tree, undefined, { ...options, triangles: true }),
        bulk.cullBvh({ planes }, tree, undefined, { ...options, triangles: true }),
        bulk.cullBvh({ planes }, tree, undefined, options),
      ];
    });
  const expectSeen = (masks, mask) => {
    const matrices = placements.matrices.map((x, k) => (masks[k >> 4] & (mask ?? -1) ? x : NaN));
    const hidden = bulk.createInstanceBvh(bvhs, { meshes: placements.meshes, matrices });
    expect(answersOf(bvh, { mask })).toEqual(answersOf(hidden));
  };

  test.each([1, 2, 0, 2 ** 31, ~1, undefined])('a mask of %s sees the instances that share a bit', (mask) => {
    expectSeen(placements.masks, mask);
  });

  test('a refit changes the masks that it is given, and keeps the others', () => {
    bvh.refit({ ids: [0, 6], masks: [4, 0] });
    bvh.refit({ matrices: placements.matrices });
    for (const mask of [4, undefined]) expectSeen(placements.masks.with(0, 4).with(6, 0), mask);
    bvh.refit({ masks: 8 });
    expectSeen(placements.masks.fill(8), 8);
  });

  test("an instance's mask may be negative, as a query's may", () => {
    const masks = Array.from({ length: 20 }, (_mask, i) => [~1, 1 << 31, 1][i % 3]);
    bvh.refit({ masks });
    bvh.refit({ ids: [2], masks: (masks[2] = ~2) });
    for (const mask of [2, 2 ** 31]) expectSeen(masks, mask);
  });

  test.each([
    [() => bulk.raycastBvh(rays[0], bvhs[0], undefined, { mask: 1 }), 'only instances have masks'],
    [() => bulk.raycastBvh(rays[0], bvh, undefined, { mask: 2 ** 32 }), 'a whole number of 32 bits'],
    [() => bulk.overlapBvh([0, 0, 0, 1], bvh, undefined, { mask: 0.5 }), 'mask is 0.5'],
    [() => bvh.refit({ masks: [1, 2] }), 'there must be 20'],
    [() => bvh.refit({ ids: [1] }), 'must have matrices, meshes or masks'],
  ])('bad call %# throws', (call, message) => expect(call).toThrow(message));
});
