// The triangles that an overlap or a cull lists in a tree of instances, against brute force.

import * as math from 'twinmath/f64';
import { describe, expect, test } from 'vitest';
import { bothWays } from '../../../harness/tests/support/trees.ts';
import { randomWorld } from '../../../harness/tests/support/worlds.ts';
import { near, unitVec3s } from '../../../parity/domains/basic.ts';
import { Random } from '../../../parity/runner/random.ts';

const ways = await bothWays();

const ZERO = [0, 0, 0];
const TRIANGLES = { triangles: true };

describe.each(ways)('with %s', (_, bulk) => {
  const random = new Random(6);
  const { bvh, bvhs, placements, triangles } = randomWorld(bulk, random);
  const pairsWhere = (holds) =>
    Uint32Array.from(triangles.filter(holds).flatMap(({ instance, index }) => [instance, index]));

  test('an overlap lists the triangles that it touches', () => {
    for (let i = 0; i < 12; i++) {
      const a = near(random, ZERO, 2);
      const capsule = { a, b: near(random, a, i % 2), radius: 0.9 };
      const box = math.aabbFromCenterHalfExtents(a, [1, 0.5, 2]);
      expect(bulk.overlapBvh(capsule, bvh, undefined, TRIANGLES)).toEqual(
        pairsWhere(({ corners }) => math.sweepCapsuleTriangle(capsule, ZERO, ...corners).hit),
      );
      expect(bulk.overlapBvh(box, bvh, new Uint32Array(999), TRIANGLES)).toEqual(
        pairsWhere(({ corners }) => math.triangleIntersectsAabb(...corners, box)),
      );
    }
  });

  test('a cull lists the triangles whose boxes, placed with them, are not wholly outside a plane', () => {
    const placedBoxOf = ({ instance, corners }) => {
      const matrix = placements.matrices.subarray(16 * instance, 16 * instance + 16);
      const own = corners.flatMap((corner) => math.mat4TransformPoint(math.mat4Inverse(matrix), corner));
      const { min, max } = bulk.boundsOfPoints(Float64Array.from(own));
      return Array.from({ length: 8 }, (_, k) =>
        math.mat4TransformPoint(
          matrix,
          [0, 1, 2].map((axis) => ((k >> axis) & 1 ? max : min)[axis]),
        ),
      );
    };
    const boxes = triangles.map(placedBoxOf);
    for (let i = 0; i < 12; i++) {
      const planes = Array.from({ length: 6 }, (_, k) =>
        k > i ? [0, 0, 0, math.F32_MAX] : [...unitVec3s(random), 1],
      );
      const seen = bulk.cullBvh({ planes }, bvh);
      const isIn = ({ instance }, k) =>
        seen.includes(instance) &&
        planes.every((plane) => boxes[k].some((p) => math.vec3Dot(plane, p) + plane[3] >= 0));
      expect(bulk.cullBvh({ planes }, bvh, undefined, TRIANGLES)).toEqual(pairsWhere(isIn));
    }
  });

  test('too small an out says what it needs, and leaves nothing behind', () => {
    const planes = Array.from({ length: 6 }, () => [1, 0, 0, 99]);
    const needed = `must have room for ${2 * triangles.length}`;
    expect(() => bulk.overlapBvh([0, 0, 0, 99], bvh, new Uint32Array(99), TRIANGLES)).toThrow(needed);
    expect(() => bulk.cullBvh({ planes }, bvh, new Uint32Array(99), TRIANGLES)).toThrow(needed);
    for (const tree of [bvh, ...bvhs]) expect(bulk.overlapBvh([99, 0, 0, 1], tree)).toHaveLength(0);
    expect(() => bulk.overlapBvh([0, 0, 0, 1], bvhs[0], undefined, TRIANGLES)).toThrow('has no instances');
  });
});
