// Every query against brute force, with the kernels and with the plain loops.

import * as math from 'twinmath/f64';
import * as kernels from 'twinmath/bulk';
import { describe, expect, test } from 'vitest';
import { cornersOf, loadRoom, queriesFor } from '../../../harness/tests/support/meshes.ts';
import { bothWays } from '../../../harness/tests/support/trees.ts';
import { near, unitQuats, unitVec3s } from '../../../parity/domains/index.ts';
import { Random } from '../../../parity/runner/random.ts';
import { elementsOf, packed } from '../../../parity/runner/twin.ts';

const { NO_HIT } = kernels;
const { F32_MAX } = math;
const BRUTE = {
  positions: kernels.raycastTriangles,
  aabbs: kernels.raycastAabbs,
  spheres: kernels.raycastSpheres,
};
const WIDTH = { positions: 9, aabbs: 6, spheres: 4 };

const ways = await bothWays();

function soup(random, count, center = [0, 0, 0], size = 1) {
  return packed(count, () => {
    const middle = near(random, center, size);
    return [0, 1, 2].flatMap(() => near(random, middle, 0.2 * size));
  });
}
const spheres = (random, count) =>
  packed(count, () => [...near(random, [0, 0, 0], 1), random.between(0, 0.15)]);
const boxes = (random, count) =>
  packed(count, () => {
    const min = near(random, [0, 0, 0], 1);
    return [...min, ...min.map((x) => x + random.between(0, 0.25))];
  });
const spoilt = (random, items, values) => items.map((x) => (random.chance(0.02) ? random.pick(values) : x));

/** Each gives the key of its items, the items, and where to aim. */
const SCENES = {
  'a soup': (random) => ['positions', soup(random, 500)],
  'no triangles': () => ['positions', new Float32Array()],
  'one triangle': (random) => ['positions', soup(random, 1)],
  'a soup far away': (random) => [
    'positions',
    soup(random, 300, [6.4e6, -1e6, 3e5], 20),
    [6.4e6, -1e6, 3e5],
    20,
  ],
  'a tiny soup': (random) => ['positions', soup(random, 100, [0, 0, 0], 1e-30), [0, 0, 0], 1e-30],
  'a large soup': (random) => ['positions', soup(random, 100, [0, 0, 0], 1e16), [0, 0, 0], 1e16],
  'copies of one triangle': () => ['positions', packed(1000, () => [-1, -1, 0, 1, -1, 0.5, 0, 1, 0])],
  'corners on a coarse grid': (random) => ['positions', soup(random, 400).map((x) => Math.round(4 * x) / 4)],
  'triangles in one tilted plane': (random) => [
    'positions',
    soup(random, 200).map((x, i, all) => (i % 3 === 2 ? all[i - 1] : x)),
  ],
  'triangles of every size': (random) => [
    'positions',
    soup(random, 400).map((x, i) => x * 2 ** (50 - Math.floor(i / 27))),
  ],
  'triangles with NaN and infinity': (random) => [
    'positions',
    spoilt(random, soup(random, 100), [NaN, Infinity, -Infinity]),
  ],
  'a NaN and a triangle of 3e38': (random) => [
    'positions',
    Float32Array.of(
      ...soup(random, 98),
      ...soup(random, 1).fill(NaN, 4, 5),
      -3e38,
      -3e38,
      0,
      3e38,
      -3e38,
      0,
      0,
      3e38,
      0,
    ),
  ],
  spheres: (random) => ['spheres', spheres(random, 500)],
  'bad spheres': (random) => ['spheres', spoilt(random, spheres(random, 200), [NaN, -0.5, -Infinity])],
  boxes: (random) => ['aabbs', boxes(random, 500)],
  'bad boxes': (random) => ['aabbs', spoilt(random, boxes(random, 200), [NaN, Infinity, -Infinity, 0])],
};

/** Rays at random, at and between the items' own points, and along the axes, with all kinds of range. */
function raysAt(random, items, center, size, count = 300) {
  const own = () =>
    items.length ? [...items.subarray(3 * random.integer(0, items.length / 3 - 1)).slice(0, 3)] : center;
  return Array.from({ length: count }, () => {
    const aim = random.chance(0.5) ? own() : near(random, center, size);
    const axis = [0, 1, 2].map(() => size * random.pick([0, -0, 1, -1]));
    const origin = random.pick([
      near(random, center, 2 * size),
      near(random, center, 1e4 * size),
      own(),
      math.vec3Add(aim, axis),
    ]);
    return [
      ...origin,
      ...math.vec3Subtract(aim, origin),
      random.pick([0, 0, 1, -Infinity]),
      random.pick([Infinity, Infinity, 1]),
    ];
  }).flat();
}

const cornersIn = (item) => elementsOf(item, 3);
const boxIn = (item) =>
  item.length === 6 ? { min: item.subarray(0, 3), max: item.subarray(3) } : kernels.boundsOfPoints(item);

/** The first of the items with the least value. */
function leastOf(items, valueOf) {
  return items
    .map(valueOf)
    .reduce((best, value, index) => (value < best[1] ? [index, value] : best), [NO_HIT, F32_MAX]);
}

function distanceTo(item, p) {
  let q = [NaN, NaN, NaN];
  if (item.length === 9 && item.every(Number.isFinite)) q = math.triangleClosestPoint(...cornersIn(item), p);
  if (item.length === 6 && !math.aabbIsEmpty(boxIn(item))) q = math.aabbClosestPoint(boxIn(item), p);
  if (item.length === 4 && item[3] >= 0 && item.every(Number.isFinite)) q = math.sphereClosestPoint(item, p);
  const [x, y, z] = math.vec3Subtract(q, p);
  return Math.sqrt(x * x + y * y + z * z);
}

describe.each(ways)('with %s', (_, bulk) => {
  describe.each(Object.entries(SCENES))('%s', (name, make) => {
    const random = new Random(7, name);
    const [key, items, center = [0, 0, 0], size = 1] = make(random);
    const each = elementsOf(items, WIDTH[key]);
    const bvh = bulk.createBvh({ [key]: items });

    test.each([Float32Array, Float64Array])('rays in a %o hit what brute force does', (Floats) => {
      const rays = Floats.from(raysAt(random, items, center, size));
      const expected = BRUTE[key](rays, items);
      const { index, t } = bulk.raycastBvh(rays, bvh);
      expect({ index, t: t.map((x) => x + 0) }).toEqual({
        index: expected.index,
        t: expected.t.map((x) => x + 0),
      });
      expect(bulk.raycastBvhAny(rays, bvh)).toEqual(index.map((i) => Number(i !== NO_HIT)));
    });

    test('nearest points are those of brute force', () => {
      const points = Float64Array.from(raysAt(random, items, center, size, 30)).filter((_, i) => i % 8 < 3);
      const { index, distance } = bulk.closestInBvh(points, bvh);
      elementsOf(points, 3).forEach((p, i) =>
        expect([index[i], distance[i]]).toEqual(leastOf(each, (item) => distanceTo(item, p))),
      );
    });

    test('a cull keeps what brute force does', () => {
      const bounds =
        key === 'positions'
          ? Float32Array.from(
              each.flatMap((item) =>
                item.every(Number.isFinite) ? [...boxIn(item).min, ...boxIn(item).max] : [1, 1, 1, 0, 0, 0],
              ),
            )
          : items;
      for (let i = 0; i < 20; i++) {
        // Some planes pass right through the items' own points.
        const through = () =>
          i % 2 && items.length
            ? items
                .subarray(WIDTH[key] * random.integer(0, each.length - 1))
                .slice(0, 3)
                .map((x) => (Math.abs(x) < 1e30 ? x : 0))
            : near(random, center, size);
        const planes = Array.from({ length: 6 }, (_, k) =>
          k > i % 6
            ? [0, 0, 0, F32_MAX]
            : math.planeFromPointNormal(through(), random.pick([unitVec3s(random), [0, -1, 0]])),
        );
        const frustum = i % 4 ? { planes } : Float64Array.from(planes.flat());
        expect(bulk.cullBvh(frustum, bvh)).toEqual(
          (key === 'spheres' ? bulk.cullSpheres : bulk.cullAabbs)(frustum, bounds),
        );
      }
    });

    if (key !== 'positions') return;
    test('sweeps and overlaps are those of brute force', () => {
      const finite = (item) => item.every(Number.isFinite);
      const indicesWhere = (holds) =>
        Uint32Array.from(each.flatMap((item, i) => (finite(item) && holds(cornersIn(item)) ? i : [])));
      for (let i = 0; i < 6; i++) {
        const a = near(random, center, 1.5 * size);
        const capsule = { a, b: near(random, a, (i % 2) * 0.3 * size), radius: 0.1 * size };
        const motion = Float64Array.from(math.vec3Subtract(near(random, center, size), a));
        const { index, t } = bulk.sweepBvh(capsule, motion, bvh);
        expect([index[0], t[0]]).toEqual(
          leastOf(each, (item) => math.sweepCapsuleTriangle(capsule, motion, ...cornersIn(item)).t),
        );
        // A Float64Array keeps the shape from being rounded to f32.
        const wide = { ...capsule, a: Float64Array.from(a), radius: 0.7 * size };
        expect(bulk.overlapBvh(wide, bvh)).toEqual(
          indicesWhere((corners) => math.sweepCapsuleTriangle(wide, [0, 0, 0], ...corners).hit),
        );
        const box = math.aabbFromCenterHalfExtents(a, [size, 0.5 * size, size]);
        expect(bulk.overlapBvh(Float64Array.of(...box.min, ...box.max), bvh)).toEqual(
          indicesWhere((corners) => math.triangleIntersectsAabb(...corners, box)),
        );
      }
    });
  });

  const random = new Random(3);

  test.each(['spheres', 'aabbs'])('a sphere meets %s where their distance is its radius', (key) => {
    const items = (key === 'spheres' ? spheres : boxes)(random, 100);
    const each = elementsOf(items, WIDTH[key]);
    const bvh = bulk.createBvh({ [key]: items });
    let hits = 0;
    for (let i = 0; i < 40; i++) {
      const a = near(random, [0, 0, 0], 1.5);
      expect([...bulk.overlapBvh([...a, 0.3], bvh)]).toEqual(
        each.flatMap((item, k) => (distanceTo(item, a) <= 0.3 ? k : [])),
      );
      const box = math.aabbFromCenterHalfExtents(a, [0.3, 0.3, 0.3]);
      const meets = (item) =>
        key === 'spheres' ? math.aabbIntersectsSphere(box, item) : math.aabbIntersectsAabb(box, boxIn(item));
      expect([...bulk.overlapBvh(box, bvh)]).toEqual(each.flatMap((item, k) => (meets(item) ? k : [])));
      const motion = Float64Array.from(a, (x) => -x);
      const { index, t, point } = bulk.sweepBvh({ a, b: a, radius: 0.1 }, motion, bvh);
      const gapAt = (share) =>
        leastOf(each, (item) => distanceTo(item, math.vec3AddScaled(a, motion, share)))[1] - 0.1;
      for (let k = 0; k < 10 && t[0] > 0; k++) expect(gapAt((Math.min(t[0], 1) * k) / 10)).toBeGreaterThan(0);
      if (t[0] === 0) expect(gapAt(0)).toBeLessThanOrEqual(0);
      if (index[0] === NO_HIT || t[0] === 0) continue;
      hits++;
      expect(gapAt(t[0])).toBeCloseTo(0, 9);
      expect(distanceTo(each[index[0]], point)).toBeCloseTo(0, 9);
    }
    expect(hits).toBeGreaterThan(10);
  });

  test('a capsule meets a box when it first meets one of its faces', () => {
    for (let i = 0; i < 300; i++) {
      const aabbs = boxes(random, 1).map((x, k) => (k < 3 ? x : x + random.pick([0, 1])));
      const faces = [0, 1, 2, 3, 4, 5].flatMap((side) => {
        const [y, z] = [(side + 1) % 3, (side + 2) % 3];
        const corner = (u, v) =>
          [0, 0, 0]
            .with(side % 3, aabbs[side])
            .with(y, aabbs[y + u])
            .with(z, aabbs[z + v]);
        return [corner(3, 0), corner(0, 3)].map((third) => [corner(0, 0), corner(3, 3), third]);
      });
      const a = near(random, aabbs.slice(0, 3), 1.5);
      const capsule = { a: [...a], b: near(random, [...a], 1.5), radius: random.between(0, 0.5) };
      const motion = Float64Array.from(near(random, [0, 0, 0], 2), (x) => x * random.pick([0, 1, 1]));
      const [, t] = leastOf(faces, (corners) => math.sweepCapsuleTriangle(capsule, motion, ...corners).t);
      expect(bulk.sweepBvh(capsule, motion, bulk.createBvh({ aabbs })).t[0]).toBeCloseTo(
        math.aabbContainsPoint(boxIn(aabbs), a) ? 0 : t,
        6,
      );
    }
  });

  test('70,000 concentric spheres are built, hit and culled', () => {
    const items = new Float32Array(4 * 70_000).map((_, i) => (i % 4 === 3 ? 1 + ((i * 7) % 1001) : 0));
    const bvh = bulk.createBvh({ spheres: items });
    const rays = Float32Array.of(0, 0, 2000, 0, 0, -1, 0, Infinity, 0, 0, 0, 1, 0, 0, 0, Infinity);
    expect(bulk.raycastBvh(rays, bvh)).toMatchObject(bulk.raycastSpheres(rays, items));
    // Every sphere is within rounding of the first plane, or crosses it.
    items.fill(1).forEach((_, i) => i % 4 === 0 && (items[i] = -1));
    bvh.refit({ spheres: items });
    const planes = Array.from({ length: 6 }, () => [1, 0, 0, 0]);
    expect(bulk.cullBvh({ planes }, bvh).length).toBe(70_000);
  });

  test.each([
    ['spheres', bulk.cullSpheres, [NaN, 0, 0, 1], [0, 0, 0, -0.25]],
    ['aabbs', bulk.cullAabbs, [NaN, 0, 0, 1, 1, 1], [1, 0, 0, 0, 1, 1]],
  ])('a cull follows a pool of %s as its unused slots come and go', (key, cull, ...unused) => {
    const frustum = math.frustumFromMatrix(math.mat4OrthographicWebGPU(-1, 1, -1, 1, -1, 1));
    const poolOf = (share) =>
      packed(500, () => {
        const at = near(random, [0, 0, 0], 2);
        const used = key === 'spheres' ? [...at, 0.1] : [...at, ...math.vec3Add(at, [0.1, 0.1, 0.1])];
        return random.between(0, 1) < share
          ? used
          : random.pick(unused).map((x, k) => x + (k < 3 ? at[k] : 0));
      });
    const bvh = bulk.createBvh({ [key]: poolOf(1) });
    for (const share of [0.9, 0, 0.5, 1]) {
      const items = poolOf(share);
      bvh.refit({ [key]: items });
      expect(bulk.cullBvh(frustum, bvh)).toEqual(cull(frustum, items));
    }
  });

  test('a refit follows the items, also into and out of NaN, and a packed tree is the same tree', () => {
    const rays = Float32Array.from(raysAt(random, [], [0, 0, 0], 1));
    const bvh = bulk.createBvh({ positions: spoilt(random, soup(random, 300), [NaN]) });
    const positions = spoilt(random, soup(random, 300), [NaN]);
    bvh.refit({ positions });
    const packedTree = bvh.pack();
    const received = kernels.createBvh({ packed: structuredClone(packedTree, { transfer: [packedTree] }) });
    expect(bulk.raycastBvh(rays, bvh)).toMatchObject(bulk.raycastTriangles(rays, positions));
    expect(kernels.raycastBvh(rays, received)).toEqual(bulk.raycastBvh(rays, bvh));
  });

  test('barycentrics and back faces are those of the single-value functions', () => {
    const positions = soup(random, 200);
    const each = elementsOf(positions, 9).map(cornersIn);
    const bvh = bulk.createBvh({ positions });
    const rays = Float64Array.from(raysAt(random, [], [0, 0, 0], 1, 60));
    const { index, t, u, v } = bulk.raycastBvh(rays, bvh, undefined, { cullBackFaces: true });
    elementsOf(rays, 8).forEach((numbers, i) => {
      const ray = math.rayCreate(numbers, numbers.subarray(3), numbers[6], numbers[7]);
      const isBack = (corners) => math.vec3Dot(math.triangleNormal(...corners), ray.direction) > 0;
      expect([index[i], t[i]]).toEqual(
        leastOf(each, (corners) =>
          isBack(corners) ? F32_MAX : math.rayIntersectTriangle(ray, ...corners).t,
        ),
      );
      if (index[i] !== NO_HIT)
        expect(math.rayIntersectTriangle(ray, ...each[index[i]])).toMatchObject({ u: u[i], v: v[i] });
    });
  });

  test.each([0, 6.4e6])('instances %d from the origin answer as their triangles do in world space', (far) => {
    const shapes = [soup(random, 40), soup(random, 40)];
    const bvhs = shapes.map((positions) => bulk.createBvh({ positions }));
    const meshes = Uint32Array.from({ length: 20 }, (_, i) => i % 2);
    const place = () =>
      Float64Array.from(
        [...meshes].flatMap((_, i) => [
          ...math.mat4Multiply(
            math.mat4FromRotationTranslationScale(
              unitQuats(random),
              near(random, [far, 0, 0], 4),
              near(random, [0, 0, 0], 2),
            ),
            math.mat4FromRotationTranslationScale(
              unitQuats(random),
              [0, 0, 0],
              [1, 1, i === 3 ? 0 : i === 5 ? NaN : 1],
            ),
          ),
        ]),
      );
    const bvh = bulk.createInstanceBvh(bvhs, { meshes, matrices: place() });
    const matrices = place();
    bvh.refit({ matrices });
    shapes[1] = soup(random, 40, [1, 0, 0]);
    bvhs[1].refit({ positions: shapes[1] });
    const world = Float64Array.from(
      [...meshes].flatMap((mesh, i) => [
        ...bulk.mat4TransformPoint(matrices.subarray(16 * i, 16 * i + 16), shapes[mesh]),
      ]),
    );
    const each = elementsOf(world, 9);
    const flatIndex = ({ index, instance }, i) =>
      index[i] === NO_HIT ? NO_HIT : 40 * instance[i] + index[i];

    const rays = Float64Array.from(
      [
        ...raysAt(random, [], [far, 0, 0], 4),
        ...raysAt(random, [], math.vec3Lerp(each[120], each[120].subarray(3), 0.5), 0.01),
      ].filter((_, i, all) => all[i - (i % 8) + 6] === 0),
    );
    const [hits, expected] = [bulk.raycastBvh(rays, bvh), bulk.raycastTriangles(rays, world)];
    // The flattened instance's triangles overlap, so which of them is first is a matter of rounding.
    const known = (index) => (Math.floor(index / 40) === 3 ? -1 : index);
    expect([...hits.index].map((_, i) => known(flatIndex(hits, i)))).toEqual([...expected.index].map(known));
    hits.t.forEach((t, i) => expect(t).toBeCloseTo(expected.t[i], 6));
    expect(hits.instance).toContain(3);
    for (let i = 0; i < 8; i++) {
      const a = near(random, [far, 0, 0], 5);
      expect(bulk.closestInBvh(a, bvh).distance[0]).toBeCloseTo(
        leastOf(each, (item) => distanceTo(item, a))[1],
        6,
      );
      const [capsule, motion] = [
        { a, b: near(random, a, 0.5), radius: 0.2 },
        math.vec3Subtract([far, 0, 0], a),
      ];
      expect(bulk.sweepBvh(capsule, motion, bvh).t[0]).toBeCloseTo(
        leastOf(each, (item) => math.sweepCapsuleTriangle(capsule, motion, ...cornersIn(item)).t)[1],
        6,
      );
      const touched = [
        ...new Set(each.flatMap((item, k) => (distanceTo(item, a) <= 2 ? Math.floor(k / 40) : []))),
      ];
      expect([...bulk.overlapBvh([...a, 2], bvh)]).toEqual(touched);
      const planes = [0, 1, 2, 3, 4, 5].map((k) =>
        [0, 1, 2]
          .map((axis) => (axis === k % 3 ? (k < 3 ? 1 : -1) : 0))
          .concat(2 + (k < 3 ? -1 : 1) * a[k % 3]),
      );
      const visible = [...bulk.cullBvh({ planes }, bvh)];
      expect(visible).toEqual(expect.arrayContaining(touched));
      expect(visible.length).toBeLessThan(19);
    }
  });
});

test('in a scanned room, hits equal brute force, also at its vertices', async () => {
  const room = await loadRoom();
  const bvh = kernels.createBvh(room);
  expect(bvh.byteLength / bvh.count).toBeLessThanOrEqual(64);
  const { random, atVertices, points } = queriesFor(room, 256);
  const rays = Float32Array.of(...random, ...atVertices);
  expect(kernels.raycastBvh(rays, bvh)).toMatchObject(kernels.raycastTriangles(rays, room));
  const { index, point } = kernels.closestInBvh(Float64Array.from(points), bvh);
  elementsOf(points, 3).forEach((p, i) =>
    expect([...point.subarray(3 * i, 3 * i + 3)]).toEqual(
      math.triangleClosestPoint(...cornersIn(Float32Array.from(cornersOf(room, index[i]))), p),
    ),
  );
});
