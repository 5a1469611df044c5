// The room for rounding in a tree's boxes and filters. Each query here only just reaches its item, or only just fails to,
// by the f64 functions on single values. The tree holds that item alone, so its boxes are as tight as they can be.

import * as math from 'twinmath/f64';
import { describe, expect, test } from 'vitest';
import { bothWays } from '../../../harness/tests/support/trees.ts';
import { near, unitQuats, unitVec3s } from '../../../parity/domains/basic.ts';
import { Random } from '../../../parity/runner/random.ts';
import { rayToInstanceSpace } from './cpu/matrices.ts';

const ways = await bothWays();

const TRIALS = 1500;
const AXES = [0, 1, 2];
const ZERO = [0, 0, 0];

/** A matrix that may shear, mirror or flatten, and that takes `from` near to the origin or far from it. */
function matrixFor(random, from, size) {
  // Only a matrix that does not turn it leaves the box around a mesh tight.
  const isUpright = random.chance(0.5);
  const turn = () => (isUpright ? [0, 0, 0, 1] : unitQuats(random));
  const scale = [random.sign() * random.magnitude(0.1, 10), 1, random.pick([1, 1, 0.3, 1e-4, 0])];
  const matrix = math.mat4Multiply(
    math.mat4FromRotationTranslationScale(turn(), ZERO, scale),
    math.mat4FromRotationTranslationScale(turn(), ZERO, [1, 1, 1]),
  );
  const to = near(random, ZERO, size * random.pick([0, 0, 1e3, 1e7, 1e13]));
  matrix.set(math.vec3Subtract(to, math.mat4TransformPoint(matrix, from)), 12);
  return matrix;
}

/** One item, at any scale and place. It may be flat, and it may have a corner at the origin. */
function itemOf(random, kind) {
  const size = random.pick([1, 1, 1, 1e-3, 1e4, 2e-20, 1e-22, 1e-42, 1e17, 1e20]);
  const center = near(random, ZERO, size * random.pick([0, 0, 1, 1e3, 1e6]));
  const flat = random.pick([-1, -1, 0, 1, 2]);
  const level = random.pick([0, center[flat]]);
  const point = () => near(random, center, size).map((x, axis) => Math.fround(axis === flat ? level : x));
  const corners = [random.chance(0.15) ? ZERO : point(), point(), point()];
  if (kind === 'spheres') {
    const sphere = [...corners[0], Math.fround(size * random.pick([0, 1e-5, 0.7]))];
    const outward = () => random.pick([unitVec3s(random), ZERO.with(random.pick(AXES), random.sign())]);
    return {
      size,
      items: { spheres: sphere },
      sphere,
      edge: () => math.vec3AddScaled(sphere, outward(), sphere[3]),
    };
  }
  if (kind === 'boxes') {
    const box = { min: math.vec3Min(corners[0], corners[1]), max: math.vec3Max(corners[0], corners[1]) };
    return {
      size,
      items: { aabbs: box },
      box,
      edge: () => AXES.map((axis) => random.pick([box.min, box.max])[axis]),
    };
  }
  const m = kind === 'instances' ? matrixFor(random, center, size) : undefined;
  const world = corners.map(([x, y, z]) =>
    m ? AXES.map((row) => m[row] * x + m[row + 4] * y + m[row + 8] * z + m[row + 12]) : [x, y, z],
  );
  const edge = () =>
    math.vec3Lerp(random.pick(world), random.pick(world), random.pick([0, random.between(0, 1)]));
  return { size, items: { positions: corners.flat() }, matrix: m, corners, world, edge };
}

/** A place from which to come at `target`: along an axis or not, from near or far, or from the world's origin. */
function startFor(random, target, size) {
  const direction = unitVec3s(random).map((x) => x * random.pick([1, 1, 1, 0, 1e-9]));
  const start = math.vec3AddScaled(
    target,
    direction,
    size * random.pick([1e-15, 1e-6, 1e-2, 1, 1, 1e3, 1e7]),
  );
  return random.pick([start, start, start.map(Math.fround), start.map(Math.fround), ZERO]);
}

function distanceTo({ sphere, box, world }, p) {
  const q = sphere
    ? math.sphereClosestPoint(sphere, p)
    : box
      ? math.aabbClosestPoint(box, p)
      : math.triangleClosestPoint(...world, p);
  const [x, y, z] = math.vec3Subtract(q, p);
  return Math.sqrt(x * x + y * y + z * z);
}

function tOf({ sphere, box, matrix, corners, world }, ray) {
  if (sphere) return math.rayIntersectSphere(ray, sphere).t;
  if (box) return math.rayIntersectAabb(ray, box).t;
  const local = new Float64Array(6);
  if (!matrix || !rayToInstanceSpace(matrix, 0, [...ray.origin, ...ray.direction], local))
    return math.rayIntersectTriangle(ray, ...world).t;
  return math.rayIntersectTriangle({ ...ray, origin: local, direction: local.subarray(3) }, ...corners).t;
}

/** The sweep of a triangle or a sphere, by the function that decides it. */
function sweepOf({ sphere, world }, capsule, motion) {
  if (!sphere) return math.sweepCapsuleTriangle(capsule, motion, ...world);
  return math.sweepCapsuleTriangle(
    { ...capsule, radius: capsule.radius + sphere[3] },
    motion,
    sphere,
    sphere,
    sphere,
  );
}

/** A share that is 1, or beside it by as little as f64 or f32 can tell. */
const nudge = (random) => 1 + random.sign() * random.pick([0, 2 ** -50, 2 ** -40, 2 ** -26, 2 ** -23]);

function capsuleFrom(random, a, size) {
  const length = size * random.pick([0, 0, 1, 1e3]);
  return { a, b: math.vec3AddScaled(a, unitVec3s(random), length), radius: size * random.pick([0, 1e-3, 1]) };
}

/** Each makes a query that grazes the item, and gives the tree's answer and the right one. */
const GRAZES = {
  'a ray through an edge, with a range that ends there'(random, item, bulk, tree) {
    const target = item.edge();
    const origin = startFor(random, target, item.size);
    const direction = math.vec3Scale(math.vec3Subtract(target, origin), random.pick([1, 0.3, -7]));
    const ray = { origin, direction, tMin: -Infinity, tMax: Infinity };
    const t = tOf(item, ray);
    if (t < math.F32_MAX && random.chance(0.7)) ray.tMin = ray.tMax = t;
    return [bulk.raycastBvh(ray, tree, { t: new Float64Array(1) }).t[0] + 0, tOf(item, ray) + 0];
  },
  'a point whose maxDistance is its distance'(random, item, bulk, tree) {
    const p = startFor(random, item.edge(), item.size);
    const maxDistance = distanceTo(item, p);
    const out = { distance: new Float64Array(1) };
    return [bulk.closestInBvh(p, tree, out, { maxDistance }).distance[0], maxDistance];
  },
  'a capsule that stops at its contact'(random, item, bulk, tree) {
    const target = item.edge();
    const capsule = capsuleFrom(random, startFor(random, target, item.size), item.size);
    const whole = math.vec3Subtract(target, capsule.a);
    const motion = math.vec3Scale(whole, Math.min(sweepOf(item, capsule, whole).t, 1) * nudge(random));
    return [
      bulk.sweepBvh(capsule, motion, tree, { t: new Float64Array(1) }).t[0],
      sweepOf(item, capsule, motion).t,
    ];
  },
  'a capsule whose radius is its distance'(random, item, bulk, tree) {
    const capsule = capsuleFrom(random, startFor(random, item.edge(), item.size), item.size);
    const { sphere, world = [sphere, sphere, sphere] } = item;
    const { distanceSquared } = math.segmentTriangleClosestPoints(capsule.a, capsule.b, ...world);
    capsule.radius = Math.max(Math.sqrt(distanceSquared) - (sphere?.[3] ?? 0), 0) * nudge(random);
    return [bulk.overlapBvh(capsule, tree).length, Number(sweepOf(item, capsule, ZERO).hit)];
  },
  'a box with a corner on an edge'(random, item, bulk, tree) {
    const corner = item.edge().map((x) => x * nudge(random));
    const other = startFor(random, corner, item.size).map((x) =>
      random.chance(0.05) ? x * Infinity || 0 : x,
    );
    const box = { min: math.vec3Min(corner, other), max: math.vec3Max(corner, other) };
    const touches = item.sphere
      ? math.aabbIntersectsSphere(box, item.sphere)
      : item.box
        ? math.aabbIntersectsAabb(box, item.box)
        : math.triangleIntersectsAabb(...item.world, box);
    return [bulk.overlapBvh(box, tree).length, Number(touches)];
  },
  'a plane that is just past an edge'(random, item, bulk, tree) {
    const target = item.edge();
    const outward = item.sphere?.[3]
      ? math.vec3Normalize(math.vec3Subtract(target, item.sphere))
      : unitVec3s(random);
    // A cull takes normals that are a little too short or too long.
    const normal = math.vec3Scale(outward, random.pick([1, 1, 0.9996, 1.0004]));
    const reach = item.sphere
      ? math.vec3Dot(normal, item.sphere) + item.sphere[3]
      : math.vec3Dot(normal, target);
    const past =
      math.vec3Length(target) * random.sign() * random.pick([0, random.magnitude(2 ** -26, 2 ** -17)]);
    const planes = [[...normal, past - reach], ...Array(5).fill([0, 0, 0, math.F32_MAX])];
    const frustum = random.pick([{ planes }, Float64Array.from(planes.flat())]);
    const { min, max } = item.box ?? bulk.boundsOfPoints(item.corners?.flat() ?? []);
    const expected = item.sphere
      ? bulk.cullSpheres(frustum, Float32Array.from(item.sphere))
      : bulk.cullAabbs(frustum, Float32Array.of(...min, ...max));
    return [bulk.cullBvh(frustum, tree).length, expected.length];
  },
};

/** No function on single values sweeps a box, and an instance is culled by the tree's own box. */
const SKIPPED = { instances: /^a plane/, boxes: /^a capsule/ };

describe.each(ways)('with %s', (_, bulk) => {
  for (const kind of ['triangles', 'instances', 'boxes', 'spheres']) {
    test.each(Object.keys(GRAZES).filter((graze) => !SKIPPED[kind]?.test(graze)))(`${kind}: %s`, (graze) => {
      const random = new Random(1, kind + graze);
      const own = bulk.createBvh(itemOf(random, kind).items);
      const tree =
        kind === 'instances'
          ? bulk.createInstanceBvh([own], { meshes: 0, matrices: math.mat4Identity() })
          : own;
      const wrong = [];
      for (let trial = 0, item; trial < TRIALS; trial++) {
        if (trial % 5 === 0) {
          item = itemOf(random, kind);
          own.refit(item.items);
          if (item.matrix) tree.refit({ matrices: item.matrix });
        }
        const [actual, expected] = GRAZES[graze](random, item, bulk, tree);
        if (actual !== expected) wrong.push({ trial, size: item.size, actual, expected });
      }
      expect(wrong).toEqual([]);
    });
  }

  test('a long capsule touches what is within the rounding of its length', () => {
    const world = [ZERO, [1, 0, 0], [0, 0, 1]];
    const capsule = { a: [0.25, 1e-9, 0.25], b: [1e6, 1e-9, 0.25], radius: 0 };
    const tree = bulk.createBvh({ positions: world.flat() });
    expect([sweepOf({ world }, capsule, ZERO).t, bulk.sweepBvh(capsule, ZERO, tree).t[0]]).toEqual([0, 0]);
  });

  test('a point that is exactly above the middle of a large, tilted triangle is as near as it seems', () => {
    const random = new Random(3);
    // The triangle is around the origin, in the plane whose normal is (1, 2, 2).
    const corner = () => {
      const [y, z] = [0, 1].map(() => random.integer(-(2 ** 20), 2 ** 20));
      return [-2 * (y + z), y, z];
    };
    for (let trial = 0; trial < 200; trial++) {
      const [a, b] = [corner(), corner()];
      const world = [a, b, math.vec3Negate(math.vec3Add(a, b))];
      const p = math.vec3Scale([1, 2, 2], random.integer(1, 999));
      const tree = bulk.createBvh({ positions: world.flat() });
      const maxDistance = distanceTo({ world }, p);
      expect(bulk.closestInBvh(p, tree, undefined, { maxDistance }).index[0]).toEqual(0);
    }
  });

  test.each([
    ['of 1', 1, 2 ** -31, 1],
    ['that is subnormal', 2 ** -14, 2 ** -28, 2 ** 126],
  ])('hits that round to the same `t` %s tie, also in different leaves', (_, distance, spacing, speed) => {
    const random = new Random(2);
    // The first wall is the farthest. They are narrow, so that the tree parts them by depth.
    const wall = (z) => [-1, -1, 0, 1, -1, 0, 0, 1, 0].map((x, k) => (k % 3 === 2 ? z : x * 2 ** -40));
    const positions = Float32Array.from([7, 6, 5, 4, 3, 2, 1, 0].flatMap((i) => wall(-spacing * i)));
    const rays = Float32Array.from(
      Array.from({ length: 500 }, () => [
        0,
        0,
        distance * random.between(1, 2),
        0,
        0,
        -speed * random.between(1, 2),
        0,
        9,
      ]).flat(),
    );
    expect(bulk.raycastBvh(rays, bulk.createBvh({ positions })).index).toEqual(
      bulk.raycastTriangles(rays, positions).index,
    );
  });
});
