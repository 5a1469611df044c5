// The work that queries and edits do, counted in nodes and leaves. It shows a cliff with no clock.

import * as math from 'twinmath';
import * as bulk from 'twinmath/bulk';
import { describe, expect, test } from 'vitest';
import { loadRoom } from '../../../harness/tests/support/meshes.ts';
import { near, unitVec3s } from '../../../parity/domains/basic.ts';
import { Random } from '../../../parity/runner/random.ts';
import { packed } from '../../../parity/runner/twin.ts';
import { trees } from './tree.ts';

const QUERIES = 200;
const ZERO = [0, 0, 0];
const random = new Random(11);

/** The visits for each query that `ask` makes. */
function visitsOf(bvh, ask) {
  const tree = trees.get(bvh);
  const before = tree.visits;
  ask(bvh);
  return (tree.visits - before) / QUERIES;
}

const casting = (rays) => (bvh) => bulk.raycastBvh(rays, bvh);
const raysFrom = (origin, direction = () => unitVec3s(random)) =>
  packed(QUERIES, () => [...origin(), ...direction(), 0, Infinity]);
const place = (mesh, matrices) => bulk.createInstanceBvh([mesh], { meshes: 0, matrices });

describe('in a scanned room', async () => {
  const room = await loadRoom();
  const bvh = bulk.createBvh(room);
  const box = bulk.boundsOfPoints(room.positions);
  const inside = () =>
    math.vec3Add(math.aabbCenter(box), math.vec3Multiply(math.aabbSize(box), near(random, ZERO, 0.5)));
  const rays = raysFrom(inside);

  test.each([
    ['from inside', rays],
    ['in f64', Float64Array.from(rays, (x) => x * (1 + 2 ** -30))],
    ['straight down', raysFrom(inside, () => [0, -1, 0])],
    ['that reach back', rays.map((x, k) => (k % 8 === 6 ? -1e-9 : x))],
  ])('rays %s visit few of its 34,000 nodes and leaves', (_, some) => {
    expect(visitsOf(bvh, casting(some))).toBeLessThan(30);
  });

  test.each([0, NaN])('rays of %d visit nothing', (value) => {
    expect(visitsOf(bvh, casting(rays.map(() => value)))).toBe(0);
  });

  test('rays visit about as much 10 km from the origin, beside an outlier, or in a flattened instance', () => {
    const usual = visitsOf(bvh, casting(rays));
    const far = bulk.createBvh({ ...room, positions: room.positions.map((x) => x + 1e4) });
    expect(visitsOf(far, casting(rays.map((x, k) => (k % 8 < 3 ? x + 1e4 : x))))).toBeLessThan(1.3 * usual);
    const spiked = bulk.createBvh({ ...room, positions: room.positions.with(0, 1e30) });
    expect(visitsOf(spiked, casting(rays))).toBeLessThan(2 * usual);
    expect(visitsOf(place(bvh, math.mat4FromScale([1, 0, 1])), casting(rays))).toBeLessThan(3 * usual);
  });

  test('rays pass 200 instances of scale zero at once', () => {
    const parked = place(bvh, bulk.mat4FromScale(new Float32Array(600)));
    expect(visitsOf(parked, casting(Float32Array.from(rays, (x, k) => (k % 8 < 3 ? -rays[k + 3] : x))))).toBe(
      1,
    );
  });

  test('nearest points and sweeps visit about as much in an instance, even one that is 6,400 km out', () => {
    const world = place(bvh, Float64Array.from(math.mat4FromTranslation([6.4e6, 0, 0])));
    const points = Float64Array.from(packed(QUERIES, inside));
    const moved = points.map((x, k) => (k % 3 ? x : x + 6.4e6));
    for (const ask of [
      (at) => (tree) => bulk.closestInBvh(at, tree),
      (at) => (tree) => bulk.sweepBvh({ a: at, b: at, radius: 0.2 }, [0.3, -1, 0], tree),
    ])
      expect(visitsOf(world, ask(moved))).toBeLessThan(1.3 * visitsOf(bvh, ask(points)));
  });

  test('a mesh that only moves, turns or swells keeps its links', () => {
    const { nodeCount } = trees.get(bvh);
    const matrix = math.mat4FromRotationTranslationScale(
      [0, Math.SQRT1_2, 0, Math.SQRT1_2],
      [9, 0, 0],
      [5, 5, 5],
    );
    bvh.refit({ ...room, positions: bulk.mat4TransformPoint(matrix, room.positions) });
    expect(trees.get(bvh).nodeCount).toBe(nodeCount);
  });
});

describe('a tree that has been edited stays near a fresh one', () => {
  const COUNT = 4000;
  const anywhere = () => near(random, ZERO, 50);
  const cast = casting(raysFrom(anywhere));
  const cloud = () => packed(COUNT, () => [...anywhere(), 0.5]);
  const excess = (tree, fresh) => visitsOf(tree, cast) / visitsOf(fresh, cast);

  test.each([
    ['nothing else', []],
    ['an outlier', [1e7, 0, 0, 1]],
    ['the ground', [0, -1e6 - 100, 0, 1e6]],
  ])('as spheres drift beside %s', (_, fixed) => {
    const spheres = cloud();
    const steps = packed(COUNT, () => [...near(random, ZERO, 0.5), 0]);
    spheres.set(fixed);
    const tree = bulk.createBvh({ spheres });
    for (let frame = 1; frame <= 60; frame++) {
      bulk.vec4Add(spheres, steps, spheres).set(fixed);
      tree.refit({ spheres });
      if (frame % 6 === 0) expect(excess(tree, bulk.createBvh({ spheres }))).toBeLessThan(2);
    }
  });

  test.each([
    ['NaN', [NaN, NaN, NaN, NaN]],
    ['zeros', [0, 0, 0, 0]],
    ['piled up', [0, 80, 0, 0.5]],
  ])('as a pool of spheres that were %s comes into use', (_, unused) => {
    const [spheres, wanted] = [packed(COUNT, () => unused), cloud()];
    const tree = bulk.createBvh({ spheres });
    for (const used of [0.1, 0.2, 0.5, 0.6, 1]) {
      spheres.set(wanted.subarray(0, 4 * COUNT * used));
      tree.refit({ spheres });
      expect(excess(tree, bulk.createBvh({ spheres: wanted.subarray(0, 4 * COUNT * used) }))).toBeLessThan(2);
    }
  });

  const tile = () => ({ positions: packed(3, () => near(random, ZERO, 1)) });
  const mesh = bulk.createBvh(tile());
  const scattered = () => bulk.mat4FromTranslation(packed(COUNT, anywhere));

  test('when hidden instances are shown', () => {
    const matrices = scattered();
    const world = place(
      mesh,
      matrices.map(() => NaN),
    );
    world.refit({ matrices });
    expect(excess(world, place(mesh, matrices))).toBeLessThan(1.5);
  });

  test('when instances jump one by one, which touches only the nodes above each', () => {
    const [matrices, targets] = [scattered(), scattered()];
    const world = place(mesh, matrices);
    const tree = trees.get(world);
    for (let id = 0; id < 200; id++) {
      const { version } = tree;
      matrices.set(targets.subarray(16 * id, 16 * id + 16), 16 * id);
      world.refit({ ids: id, matrices: matrices.subarray(16 * id, 16 * id + 16) });
      expect(tree.instances.changesSince(version).nodes.length).toBeLessThan(10);
    }
    cast(world);
    expect(excess(world, place(mesh, matrices))).toBeLessThan(1.5);
  });

  test('when one mesh of many is refitted, which touches only its instances', () => {
    const bvhs = Array.from({ length: 100 }, () => bulk.createBvh(tile()));
    const meshes = Uint32Array.from({ length: COUNT }, (_, i) => i % 100);
    const world = bulk.createInstanceBvh(bvhs, { meshes, matrices: scattered() });
    const tree = trees.get(world);
    const { version } = tree;
    bvhs[7].refit(tile());
    cast(world);
    expect(tree.instances.changesSince(version).instances).toEqual(
      Array.from({ length: 40 }, (_, i) => 100 * i + 7),
    );
  });
});

test('ten times the items take less than twice the visits, for the same number of answers', () => {
  const [few, many] = [5000, 50_000].map((count) => {
    const size = Math.cbrt(count);
    const tree = bulk.createBvh({ spheres: packed(count, () => [...near(random, ZERO, size), 0.5]) });
    const points = Array.from({ length: QUERIES }, () => near(random, ZERO, size));
    return [
      () => bulk.closestInBvh(points.flat(), tree),
      () => points.forEach((p) => bulk.overlapBvh([...p, 2], tree)),
      () => points.forEach((p) => bulk.overlapBvh([...p, ...math.vec3Add(p, [3, 3, 3])], tree)),
      () => points.forEach((a) => bulk.sweepBvh({ a, b: a, radius: 0.2 }, [3, 2, 1], tree)),
    ].map((ask) => visitsOf(tree, ask));
  });
  many.forEach((visits, i) => expect(visits).toBeLessThan(2 * few[i]));
});
