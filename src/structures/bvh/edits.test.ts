// Trees that are edited and destroyed give the answers of fresh ones, or say why they cannot.

import * as math from 'twinmath';
import { describe, expect, test } from 'vitest';
import { bothWays } from '../../../harness/tests/support/trees.ts';
import { near, unitQuats, unitVec3s } from '../../../parity/domains/basic.ts';
import { Random } from '../../../parity/runner/random.ts';
import { packed } from '../../../parity/runner/twin.ts';

const ways = await bothWays();

const ZERO = [0, 0, 0];
const TILE = [-1, 0, -1, 0, 0, 1, 1, 0, -1];
const ALL = { planes: Array.from({ length: 6 }, () => [0, 0, 0, math.F32_MAX]) };
const DOWN = { origin: [0, 2, 0], direction: [0, -1, 0] };

describe.each(ways)('with %s', (_, bulk) => {
  const random = new Random(5);
  const rays = packed(40, () => [...near(random, ZERO, 10), ...unitVec3s(random), 0, Infinity]);
  const capsules = packed(10, () => [...near(random, ZERO, 10), ...near(random, ZERO, 10), 0.1]);
  const answersOf = (tree) => [
    bulk.raycastBvh(rays, tree),
    bulk.closestInBvh({ data: rays, stride: 8 }, tree),
    bulk.sweepBvh(capsules, [1, 2, 3], tree),
    bulk.overlapBvh([1, 2, 3, 5], tree),
    bulk.overlapBvh([-4, -4, -4, 4, 0, 4], tree),
    bulk.cullBvh({ planes: ALL.planes.with(0, [1, 0, 0, -3]) }, tree),
  ];

  test.each([
    ['scattered', () => near(random, ZERO, 10)],
    ['beside outliers', (i) => near(random, ZERO, i % 100 ? 10 : 10 ** (i / 100))],
    ['in clumps of five', (i) => near(new Random(Math.floor(i / 5)), ZERO, 10)],
    ['ever farther apart', (i) => [1.04 ** i - 10, 0, 0]],
    ['mostly in one place', (i) => near(random, ZERO, i % 10 ? 0 : 10)],
  ])('spheres that are refitted until they are %s are found, and can be packed', (_, center) => {
    const tree = bulk.createBvh({ spheres: packed(1500, (_, i) => [i % 40, i / 40, 0, 0.5]) });
    const { byteLength } = tree;
    const spheres = Float32Array.from(
      Array.from({ length: 1500 }, (_, i) => [...center((7 * i) % 1500), 0.3]).flat(),
    );
    tree.refit({ spheres });
    const expected = answersOf(bulk.createBvh({ spheres }));
    expect(expected[0]).toMatchObject(bulk.raycastSpheres(rays, spheres));
    expect(answersOf(tree)).toEqual(expected);
    expect(answersOf(bulk.createBvh({ packed: tree.pack() }))).toEqual(expected);
    expect(tree.pack().byteLength).toBeLessThan(byteLength);
  });

  test('after any run of edits, instances answer as a fresh tree does', () => {
    const soup = (size) => ({ positions: packed(36, () => near(random, ZERO, size)) });
    const bvhs = [1, 1, 1, 1].map((size) => bulk.createBvh(soup(size)));
    const matrix = () => {
      const scale = random.pick([[1, 1, 1], [1, 1, 1], [-2, 1, 0.5], [1, 0, 1], ZERO, [NaN, 1, 1]]);
      return [...math.mat4FromRotationTranslationScale(unitQuats(random), near(random, ZERO, 10), scale)];
    };
    // The second mesh has few instances, and the last has none at first.
    const meshes = Uint32Array.from({ length: 200 }, (_, i) => (i % 50 ? 2 * (i % 2) : 1));
    const matrices = packed(200, matrix);
    const world = bulk.createInstanceBvh(bvhs, { meshes, matrices });
    for (let step = 0; step < 20; step++) {
      if (random.chance(0.4)) random.pick(bvhs).refit(soup(random.between(0.5, 3)));
      const ids = Array.from({ length: random.pick([0, 1, 1, 5, 12, 60]) }, () => random.integer(0, 199));
      const moves = { ids, matrices: packed(ids.length, matrix) };
      if (random.chance(0.3)) moves.meshes = ids.map(() => random.integer(0, 3));
      ids.forEach((id, i) => {
        matrices.set(moves.matrices.subarray(16 * i, 16 * i + 16), 16 * id);
        meshes[id] = moves.meshes?.[i] ?? meshes[id];
      });
      world.refit(step % 10 === 9 ? { meshes, matrices } : moves);
      if (random.chance(0.3)) random.pick(bvhs).refit(soup(1));
      if (step % 2)
        expect(answersOf(world)).toEqual(answersOf(bulk.createInstanceBvh(bvhs, { meshes, matrices })));
    }
  });

  test.each([
    ['scaled to zero', math.mat4FromRotationTranslationScale([0, 0, 0, 1], [0, 1, 0], ZERO)],
    ['of all zeros', new Float32Array(16)],
  ])('an instance %s is hidden from every query, until it is shown', (_, matrices) => {
    const world = bulk.createInstanceBvh([bulk.createBvh({ positions: TILE })], { meshes: 0, matrices });
    const counts = () => [
      ...[
        bulk.raycastBvh(DOWN, world),
        bulk.closestInBvh(ZERO, world),
        bulk.sweepBvh({ a: [0, 2, 0], b: [0, 3, 0], radius: 0.1 }, [0, -3, 0], world),
      ].map(({ instance }) => Number(instance[0] !== bulk.NO_HIT)),
      bulk.raycastBvhAny(DOWN, world)[0],
      bulk.overlapBvh([0, 0, 0, 9], world).length,
      bulk.overlapBvh([-9, -9, -9, 9, 9, 9], world).length,
      bulk.cullBvh(ALL, world).length,
    ];
    expect(counts()).toEqual(Array(7).fill(0));
    // A tile that is flattened onto its own plane is still there.
    world.refit({ ids: 0, matrices: math.mat4FromScale([1, 0, 1]) });
    expect(counts()).toEqual(Array(7).fill(1));
    world.refit({ ids: 0, matrices });
    expect(counts()).toEqual(Array(7).fill(0));
  });

  test('a move that is refused changes nothing', () => {
    const matrices = Float32Array.of(...math.mat4Identity(), ...math.mat4FromTranslation([5, 0, 0]));
    const world = bulk.createInstanceBvh([bulk.createBvh({ positions: TILE })], { meshes: 0, matrices });
    const up = math.mat4FromTranslation([0, 1, 0]);
    expect(() => world.refit({ ids: [0, 2], matrices: up })).toThrow('ids[1] is 2; it must be below 2');
    expect(() => world.refit({ ids: [0], matrices })).toThrow('there must be 1, one for each of ids');
    expect(() => world.refit({ ids: [0], matrices: up, meshes: 1 })).toThrow(
      'meshes[0] is 1; it must be below 1',
    );
    expect(() => world.refit({ matrices: [...matrices, ...up] })).toThrow('there must be 2, as when');
    world.refit({ ids: 1, matrices: math.mat4FromTranslation([0, -1, 0]) });
    expect(bulk.raycastBvh(DOWN, world).t[0]).toBe(2);
  });

  test('a tree that is destroyed says so, also through its instances, and leaves the others alone', () => {
    const [mesh, other] = [0, 1].map(() => bulk.createBvh({ positions: TILE }));
    const place = (bvhs) => bulk.createInstanceBvh(bvhs, { meshes: 0, matrices: math.mat4Identity() });
    const [world, spare] = [place([other, mesh]), place([other])];
    for (const tree of [mesh, mesh, spare]) tree.destroy();
    // This takes the memory that they had.
    bulk.createBvh({ spheres: [0, 0, 0, 9] });
    for (const use of [
      () => bulk.raycastBvh(DOWN, mesh),
      () => bulk.cullBvh(ALL, spare),
      () => mesh.refit({ positions: TILE }),
      () => mesh.pack(),
      () => spare.refit({ matrices: math.mat4Identity() }),
      () => place([mesh]),
    ])
      expect(use).toThrow('the tree has been destroyed');
    for (const use of [
      () => bulk.raycastBvh(DOWN, world),
      () => world.refit({ matrices: math.mat4Identity() }),
      () => bulk.overlapBvh([0, 0, 0, 1], world),
    ])
      expect(use).toThrow('bvhs[1], which this tree of instances places, has been destroyed');
    expect(bulk.raycastBvh(DOWN, other).t[0]).toBe(2);
  });
});
