// The forms of a tree's arguments, what it refuses, and its memory.

import { F32_MAX, mat4Identity, mat4PerspectiveRadWebGPU, rayCreate } from 'twinmath';
import * as bulk from 'twinmath/bulk';
import { expect, test } from 'vitest';
import { LINKS } from './offsets.ts';
import { trees } from './tree.ts';

const positions = Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0);
const indices = Uint16Array.of(0, 1, 2, 2, 1, 3);
const square = bulk.createBvh({ positions, indices });
const down = (x, y) => rayCreate([x, y, 2], [0, 0, -1]);
const newHits = (Floats = Float32Array) => ({
  index: new Uint32Array(1),
  t: new Floats(1),
  u: new Floats(1),
  v: new Floats(1),
});

test('every form of a mesh gives the same hits, and is neither changed nor kept', () => {
  const interleave = (list) =>
    Float32Array.from([...list].flatMap((i) => [9, ...positions.subarray(3 * i, 3 * i + 3), 9]));
  const own = { positions: positions.slice(), indices: Uint32Array.from(indices) };
  const forms = [
    own,
    { positions: [...positions], indices: [...indices] },
    { positions: { data: interleave([0, 1, 2, 3]), stride: 5, offset: 1 }, indices },
    { positions, indices: { data: [0, 1, 2, 99, 2, 1, 3], stride: 4 } },
    { positions, indices: Uint8Array.from(indices) },
    { positions: { data: positions, indices } },
    { positions: [...indices].flatMap((i) => [...positions.subarray(3 * i, 3 * i + 3)]), indices: null },
    { positions: { data: interleave(indices), stride: 5, offset: 1 } },
  ].map(bulk.createBvh);
  expect(own).toEqual({ positions, indices: Uint32Array.from(indices) });
  own.positions.fill(0);
  for (const tree of forms)
    expect([0.2, 0.7].map((x) => bulk.raycastBvh(down(x, 0.6), tree))).toEqual(
      [0.2, 0.7].map((x) => bulk.raycastBvh(down(x, 0.6), square)),
    );
  expect(square).toMatchObject({ kind: 'triangles', count: 2 });
  expect(bulk.raycastBvh(down(0.75, 0.5), square)).toEqual({
    index: Uint32Array.of(1),
    t: Float32Array.of(2),
    u: Float32Array.of(0.5),
    v: Float32Array.of(0.25),
  });
});

test.each([Float32Array, Float64Array])(
  'one query into a %o that was used before gives what the first did',
  (Floats) => {
    const out = newHits(Floats);
    const rays = [down(0.1, 0.2), down(5, 5), down(0.7, 0.9), Float64Array.of(0.1, 0.3, 2.1, 0, 0, -1, 0, 9)];
    for (const ray of [...rays, ...rays])
      expect(bulk.raycastBvh(ray, square, out)).toEqual(bulk.raycastBvh(ray, square, newHits(Floats)));
    out.t = new Floats(1);
    expect(bulk.raycastBvh(down(0, 0), square, out).t[0]).toBe(2);
    expect(() => bulk.raycastBvh({ ...down(0, 0), origin: [0, 0] }, square, out)).toThrow(
      /rays.origin has length 2/,
    );
    expect(() => bulk.closestInBvh([0, 0, 0], square, out)).toThrow(/unknown key "t"/);
    structuredClone(out.u.buffer, { transfer: [out.u.buffer] });
    expect(() => bulk.raycastBvh(down(0, 0), square, out)).toThrow(/out.u is detached/);
  },
);

test('a ray needs no range, and an out needs only some fields', () => {
  const ray = { origin: [0.75, 0.5, 2], direction: [0, 0, -1] };
  const out = { index: new Uint32Array(1), t: new Float32Array(1) };
  // The later turns take the path for an `out` that has been seen.
  for (const [range, t] of [
    [{}, 2],
    [{ tMax: 1 }, F32_MAX],
    [{ tMin: 1 }, 2],
    [{ tMin: 3 }, F32_MAX],
    [{}, 2],
  ])
    expect(bulk.raycastBvh({ ...ray, ...range }, square, out).t[0]).toBe(t);
  expect(out).toEqual({ index: Uint32Array.of(1), t: Float32Array.of(2) });
  expect(bulk.raycastBvh(ray, square, { ...out, u: new Float32Array(1) }).u[0]).toBe(0.5);
  expect(bulk.raycastBvhAny({ ...ray, direction: [0, 0, 1] }, square)[0]).toBe(0);
  expect(() => bulk.raycastBvh({ ...ray, tmax: 1 }, square)).toThrow(/unknown key "tmax"/);
  expect(() => bulk.raycastBvh(ray, square, { ...out, w: out.t })).toThrow(/unknown key "w"/);
  const many = { origin: [0, 0, 1, 0, 0, 3], direction: [0, 0, -1] };
  expect([...bulk.raycastBvh(many, square, { t: new Float32Array(2) }).t]).toEqual([1, 3]);
  expect([...bulk.closestInBvh(many.origin, square, { distance: new Float32Array(2) }).distance]).toEqual([
    1, 3,
  ]);
});

test('plain numbers keep their digits 6,400 km out, alone or beside a Float32Array', () => {
  const x = 6.4e6 + 0.1;
  const matrices = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1];
  const world = bulk.createInstanceBvh([square], { meshes: 0, matrices });
  const p = [x + 0.125, 0.25, 2];
  for (const direction of [[0, 0, -1], Float32Array.of(0, 0, -1), Float32Array.of(0, 0, -1, 0, 0, -1)])
    expect(bulk.raycastBvh({ origin: p, direction }, world).u[0]).toBe(0.125);
  const beside = [x - 0.125, 0.5, 0];
  expect(bulk.closestInBvh(beside, world).distance[0]).toBe(0.125);
  const ball = { a: beside, b: beside, radius: 0.0625 };
  for (const motions of [Float32Array.of(1, 0, 0), Float32Array.of(1, 0, 0, 1, 0, 0)])
    expect(bulk.sweepBvh(ball, motions, world).t[0]).toBe(0.0625);
  expect([0.12, 0.13].map((radius) => bulk.overlapBvh([...beside, radius], world).length)).toEqual([0, 1]);
});

test.each([500, 5000])('a contact inside a face of half-size %d has exactly its normal', (h) => {
  const floors = [{ positions: [-h, 0, -h, 0, 0, h, h, 0, -h] }, { aabbs: [-h, -1, -h, h, 0, h] }];
  const capsule = { a: [0.1234, 1, -3.3], b: [0.1234, 2, -3.3], radius: 0.02 };
  for (const floor of floors)
    expect([...bulk.sweepBvh(capsule, [0.2, -2, 0], bulk.createBvh(floor)).normal]).toEqual([0, 1, 0]);
});

test('an overlap that has too little room leaves nothing behind for the next', () => {
  expect(() => bulk.overlapBvh([0, 0, 0, 9], square, new Uint32Array(1))).toThrow(/room for 2/);
  expect(bulk.overlapBvh([1, 1, 0, 0.1], square)).toEqual(Uint32Array.of(1));
});

test('a ray that is past the range of the kernels disturbs no other', () => {
  const rays = Float64Array.from([2, 1e30, 3].flatMap((z) => [0.25, 0.25, z, 0, 0, -1, 0, Infinity]));
  expect([...bulk.raycastBvh(rays, square).t]).toEqual([2, 1e30, 3]);
});

test('instances find meshes that lie in other memories', () => {
  // Trees of about 6 MB soon fill the memory that they share.
  const large = (z) =>
    bulk.createBvh({
      positions: {
        data: [0, 0, z, 1, 0, z, 0, 1, z],
        indices: new Uint8Array(3e5).map((_, i) => (i < 3 ? i : 0)),
      },
    });
  const bvhs = [square, ...[1, 2, 3].map(large)];
  expect(new Set(bvhs.map((bvh) => trees.get(bvh).workspace)).size).toBeGreaterThan(1);
  const matrices = bulk.mat4FromTranslation([0, 0, 0, 2, 0, 0, 4, 0, 0, 6, 0, 0]);
  const world = bulk.createInstanceBvh(bvhs, { meshes: [0, 1, 2, 3], matrices });
  const origin = [0, 2, 4, 6].flatMap((x) => [x + 0.25, 0.25, 3.25]);
  expect([...bulk.raycastBvh({ origin, direction: [0, 0, -1] }, world).t]).toEqual([3.25, 2.25, 1.25, 0.25]);
  expect([...bulk.overlapBvh([-9, 0.1, 0.5, 9, 1, 9], world)]).toEqual([1, 2, 3]);
});

test('a bad element finds nothing, and maxDistance includes its end', () => {
  const { index, distance } = bulk.closestInBvh([0, 0, 2, NaN, 0, 0, 0, 0, 2.5], square, undefined, {
    maxDistance: 2,
  });
  expect([[...index], [...distance]]).toEqual([
    [0, bulk.NO_HIT, bulk.NO_HIT],
    [2, F32_MAX, F32_MAX],
  ]);
  expect([
    ...bulk.raycastBvhAny([0, 0, 2, 0, 0, -1, 0, NaN, 0, 0, Infinity, 0, 0, -1, 0, 9], square),
  ]).toEqual([0, 0]);
  expect([...bulk.sweepBvh([0, 0, 2, 0, 0, 3, 1], [0, 0, -2, NaN, 0, 0], square).t]).toEqual([0.5, F32_MAX]);
  expect(bulk.overlapBvh([0, 0, 0, -1], square).length).toBe(0);
  expect(bulk.overlapBvh([0, 0, 0, Infinity], square).length).toBe(2);
});

test('instances that tie give the first, and a mirror keeps its front', () => {
  const matrices = Float32Array.of(...mat4Identity().fill(-1, 0, 1), ...mat4Identity(), ...mat4Identity());
  const bvh = bulk.createInstanceBvh([square], { meshes: 0, matrices });
  expect(bulk.raycastBvh(down(0.5, 0.5), bvh)).toMatchObject({
    index: Uint32Array.of(0),
    instance: Uint32Array.of(1),
  });
  expect(bulk.raycastBvh(down(-0.5, 0.5), bvh, undefined, { cullBackFaces: true }).instance[0]).toBe(0);
});

test('plain numbers keep their digits in an overlap', () => {
  // The wall is at the f32 nearest to 0.1, which is a little past it.
  const wall = bulk.createBvh({ positions: [0.1, -9, -9, 0.1, 9, -9, 0.1, 0, 9] });
  const shapes = [
    [-1, -1, -1, 0.1, 1, 1],
    [0.1, 0, 0, 0],
    [-1, 0, 0, 0.1, 0, 0, 0],
  ];
  for (const shape of shapes) {
    expect(bulk.overlapBvh(shape, wall)).toHaveLength(0);
    expect(bulk.overlapBvh(Float32Array.from(shape), wall)).toEqual(Uint32Array.of(0));
  }
});

test.each([NaN, Infinity])('%d anywhere in a matrix hides its instance', (bad) => {
  const matrices = Array.from({ length: 17 }, (_, i) => [...mat4Identity().fill(bad, i, i + 1)]).flat();
  const bvh = bulk.createInstanceBvh([square], { meshes: 0, matrices });
  expect(bulk.overlapBvh([0, 0, 0, 9], bvh)).toEqual(Uint32Array.of(16));
});

function damaged(word, value) {
  const words = new Int32Array(square.pack());
  words[(word + words.length) % words.length] = value;
  return { packed: words.buffer };
}

test.each([
  [() => bulk.createBvh({}), /must have one of positions, aabbs and spheres/],
  [() => bulk.createBvh({ positions, indices, spheres: [] }), /must have one of/],
  [() => bulk.createBvh({ positions }), /has 4 vertices; without indices/],
  [() => bulk.createBvh({ positions, indices: [0, 1, 4] }), /indices\[2\] is 4; it must be below 4/],
  [() => square.refit({ positions, indices: indices.with(5, 4) }), /indices\[5\] is 4; it must be below 4/],
  [() => bulk.createBvh({ positions: new Float64Array(9) }), /Subtract a nearby origin/],
  [() => bulk.createBvh({ spheres: { data: [0, 0, 0, 1], each: 2 ** 24 + 1 } }), /at most 16777216/],
  [() => bulk.createBvh({ packed: new ArrayBuffer(64) }), /what pack\(\) gave/],
  [() => bulk.createBvh(damaged(5 + LINKS, 7)), /what pack\(\) gave/],
  [() => bulk.createBvh(damaged(-4, 2)), /what pack\(\) gave/],
  [() => square.refit({ positions, indices: [0, 1, 2] }), /there are 1 triangles; there must be 2 triangles/],
  [() => bulk.raycastBvh(down(0, 0), { ...square }), /bvh is an Object; it must be a tree/],
  [() => bulk.raycastBvh(down(0, 0), square, undefined, { cullBackFaces: 1 }), /must be a boolean/],
  [() => bulk.closestInBvh([0, 0, 0], square, undefined, { maxDistance: NaN }), /maxDistance is NaN/],
  [() => bulk.overlapBvh([0, 0, 0], square), /shape is an Array of length 3/],
  [() => bulk.overlapBvh({ min: [0, 0, 0], max: { x: 1, y: 1, z: 1 } }, square), /shape.max is an Object/],
  [() => bulk.overlapBvh({ a: [0, 0, 0], b: [0, 1, 0] }, square), /shape.radius is undefined/],
  [
    () => bulk.overlapBvh([0, 0, 0, 9], square, new Uint32Array(1)),
    /room for 1 elements; it must have room for 2/,
  ],
  [
    () => bulk.createInstanceBvh([square], { meshes: 1, matrices: mat4Identity() }),
    /meshes\[0\] is 1; it must be below 1/,
  ],
  [
    () => bulk.createInstanceBvh([square], { meshes: 0, matrices: mat4PerspectiveRadWebGPU(1, 1, 1, 9) }),
    /must be affine/,
  ],
  [
    () => bulk.createInstanceBvh([bulk.createBvh({ spheres: [] })], { meshes: [], matrices: [] }),
    /is a tree of spheres/,
  ],
])('bad call %# throws', (call, message) => expect(call).toThrow(message));

test('a thousand small trees share their memory without harm', () => {
  const small = Array.from({ length: 1000 }, (_, i) =>
    bulk.createBvh({ positions: positions.map((x, k) => (k % 3 === 2 ? -i : x)), indices }),
  );
  expect(small.map((tree) => bulk.raycastBvh(down(0.5, 0.25), tree).t[0])).toEqual(
    small.map((_, i) => 2 + i),
  );
});
