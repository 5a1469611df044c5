// What parity leaves out: bad data, refits, users' shaders, limits and lifetimes.

import { mat4FromScale, mat4FromTranslation, rayCreate } from 'twinmath';
import * as bulk from 'twinmath/bulk';
import { createBvhCaster, precompile } from 'twinmath/compute';
import { link, wgsl } from 'twinmath/wgsl';
import { expect, test, vi } from 'vitest';
import { expectClose, numbersIn } from '../../../harness/tests/support/close.ts';
import { bufferOf, device, readBuffer, submit, watchDevice } from '../../../harness/tests/support/gpu.ts';
import { cornersOf, loadRoom, queriesFor } from '../../../harness/tests/support/meshes.ts';
import { randomRay, randomWorld } from '../../../harness/tests/support/worlds.ts';
import { judgeClosest, judgeHit } from '../../../parity/operations/bvh.ts';
import { Random } from '../../../parity/runner/random.ts';
import { elementsOf, packed } from '../../../parity/runner/twin.ts';
import { treeOf } from './tree.ts';

const flat = (z) => [0, 0, z, 4, 0, z, 0, 4, z];
const DOWN = rayCreate([1, 1, 9], [0, 0, -1]);

const pipelineOf = (code) =>
  device.createComputePipeline({ layout: 'auto', compute: { module: device.createShaderModule({ code }) } });

function dispatch(encoder, pipeline, buffers) {
  const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(1);
  pass.end();
}

/** Gives a function that records a user's shader, which writes the `t` of `DOWN` where `encode.raycast` would. */
function shaderFor(caster) {
  const code = wgsl`
@group(0) @binding(0) var<storage, read_write> out: vec2f;
@compute @workgroup_size(1) fn main() {
  out.y = ${caster.snippets(0, 1).bvhRaycast}(Ray(vec3f(1, 1, 9), vec3f(0, 0, -1), 0, 1e9), false).t;
}`;
  const [pipeline, tree] = [pipelineOf(code), caster.buffer];
  return (encoder, out) => dispatch(encoder, pipeline, [out, tree]);
}

const readT = async (out) => new Float32Array(await readBuffer(out))[1];

test('in a scanned room, hits and nearest points agree with the CPU', async () => {
  const room = await loadRoom();
  const bvh = bulk.createBvh(room);
  const caster = createBvhCaster(device, bvh);
  const { random, atVertices, points } = queriesFor(room, 500);
  const rays = Float32Array.of(...random, ...atVertices);
  const [hits, expected] = [await caster.raycast(rays), bulk.raycastBvh(rays, bvh)];
  const problems = elementsOf(rays, 8).flatMap(
    (ray, i) =>
      judgeHit(ray, hits.t[i], cornersOf(room, hits.index[i]), cornersOf(room, expected.index[i])) ?? [],
  );
  expect(problems).toEqual([]);
  expect(judgeClosest(await caster.closest(points), points, bvh, 5)).toBeUndefined();
  caster.destroy();
});

test.each([
  [
    'positions',
    [
      flat(NaN),
      flat(1).fill(Infinity, 0, 1),
      flat(2),
      flat(2),
      [-3e38, -3e38, 0, 3e38, -3e38, 0, 0, 3e38, 0],
    ].flat(),
  ],
  ['positions', []],
  ['aabbs', [0, 0, NaN, 4, 4, 8, 4, 4, 8, 0, 0, 7, -Infinity, -Infinity, -Infinity, Infinity, Infinity, 2]],
  ['spheres', [1, 1, 8, NaN, 1, 1, 8, -1, 1, Infinity, 8, 1, 1, 1, 0, 2]],
])('bad %s and bad rays find what they do on the CPU', async (key, items) => {
  const bvh = bulk.createBvh({ [key]: items });
  const caster = createBvhCaster(device, bvh);
  const rays = Float32Array.from(
    [
      [1, 1, 9, 0, 0, -1, 0, Infinity],
      [1, NaN, 9, 0, 0, -1, 0, 99],
      [1, 1, 9, 0, 0, -1, 0, 6],
    ].flat(),
  );
  expect(await caster.raycast(rays)).toEqual(bulk.raycastBvh(rays, bvh));
  expect(await caster.raycastAny(rays)).toEqual(bulk.raycastBvhAny(rays, bvh));
  const points = Float32Array.of(1, 1, 3, NaN, 0, 0, 1, 1, 50);
  expect((await caster.closest(points, undefined, { maxDistance: 2 })).index).toEqual(
    bulk.closestInBvh(points, bvh, undefined, { maxDistance: 2 }).index,
  );
  caster.destroy();
});

test('it follows refits of instances and of their meshes, on arrays and on buffers', async () => {
  const mesh = bulk.createBvh({ positions: flat(0) });
  const bvh = bulk.createInstanceBvh([mesh], { meshes: 0, matrices: mat4FromTranslation([0, 0, 1]) });
  const caster = createBvhCaster(device, bvh);
  expect((await caster.raycast(DOWN)).t[0]).toBe(8);
  bvh.refit({ matrices: mat4FromTranslation([0, 0, 2]) });
  expect(await caster.raycast(DOWN)).toEqual(bulk.raycastBvh(DOWN, bvh));
  mesh.refit({ positions: flat(4) });
  const [out, flags] = [bufferOf(24), bufferOf(Uint32Array.of(7, 7))];
  await submit((encoder) => {
    caster.encode.closest(encoder, [1, 1, 9], out);
    const rays = bufferOf(Float32Array.of(1, 1, 9, 0, 0, -1, 0, 3, 1, 1, 9, 0, 0, -1, 0, 3));
    caster.encode.raycastAny(encoder, rays, flags, { countBuffer: bufferOf(Uint32Array.of(1)) });
  });
  expectClose(new Float32Array(await readBuffer(out)), [0, 1, 1, 6, 3, 0]);
  expect([...new Uint32Array(await readBuffer(flags))]).toEqual([1, 7]);
  caster.destroy();
});

test.each([
  ['one encoder', [0, 0, 0], [0]],
  ['two encoders that are submitted in reverse', [0, 1], [1, 0]],
  ['four encoders', [0, 1, 2, 3], [0, 1, 2, 3]],
  ['encoders that take turns', [0, 1, 2, 0, 3, 4, 1, 5, 5], [4, 1, 5, 0, 3, 2]],
])('searches on %s each see the tree as it was when they were recorded', async (_, recordOn, submitOrder) => {
  const mesh = bulk.createBvh({ positions: flat(0) });
  const bvh = bulk.createInstanceBvh([mesh], { meshes: 0, matrices: mat4FromTranslation([0, 0, 0]) });
  const watched = watchDevice();
  const caster = createBvhCaster(watched.device, bvh);
  const outs = recordOn.map(() => bufferOf(20));
  const buffersAfterFrame = [];
  for (let frame = 0; frame < 3; frame++) {
    const encoders = submitOrder.map(() => device.createCommandEncoder());
    const expected = recordOn.map((encoder, i) => {
      if ((frame + i) % 2 === 0) mesh.refit({ positions: flat(frame + i + 1) });
      else bvh.refit({ matrices: mat4FromTranslation([0, 0, -frame - i]) });
      caster.encode.raycast(encoders[encoder], DOWN, outs[i]);
      return bulk.raycastBvh(DOWN, bvh).t[0];
    });
    device.queue.submit(submitOrder.map((encoder) => encoders[encoder].finish()));
    for (const [i, out] of outs.entries()) expectClose(await readT(out), expected[i]);
    buffersAfterFrame.push(watched.made.createBuffer);
  }
  expect(buffersAfterFrame[2]).toBe(buffersAfterFrame[1]);
  caster.destroy();
});

test('an encoder that waits keeps its tree, and the copies that a burst of refits made are freed', async () => {
  const bvh = bulk.createBvh({ positions: flat(0) });
  const watched = watchDevice();
  const caster = createBvhCaster(watched.device, bvh);
  const [late, lateOut, out] = [device.createCommandEncoder(), bufferOf(16), bufferOf(16)];
  const copies = () => [...watched.alive].filter(({ label }) => label === 'twinmath bvh').length;
  function cast(encoder, z) {
    bvh.refit({ positions: flat(z) });
    caster.encode.raycast(encoder, DOWN, out);
  }
  caster.encode.raycast(late, DOWN, lateOut);
  await submit((encoder) => [1, 2, 3, 4, 5, 6, 7, 8].forEach((z) => cast(encoder, z)));
  await precompile(watched.device, (encoder) => cast(encoder, 0));
  for (let frame = 1; frame <= 40; frame++) {
    await submit((encoder) => cast(encoder, -frame));
    expectClose(await readT(out), 9 + frame);
  }
  // Two take turns, and the third is the late encoder's.
  expect(copies()).toBe(3);
  device.queue.submit([late.finish()]);
  expectClose(await readT(lateOut), 9);
  caster.destroy();
  expect(copies()).toBe(0);
});

test("a user's shader sees the tree of its own encoder's update, or else of the queue's", async () => {
  const bvh = bulk.createBvh({ positions: flat(0) });
  const caster = createBvhCaster(device, bvh);
  const shade = shaderFor(caster);
  const outs = [1, 2, 3, 4].map(() => bufferOf(8));
  const commands = outs.map((out, i) => {
    const encoder = device.createCommandEncoder();
    bvh.refit({ positions: flat(-i) });
    caster.update(encoder);
    shade(encoder, out);
    return encoder.finish();
  });
  caster.update();
  device.queue.submit([3, 0, 2, 1].map((i) => commands[i]));
  expectClose(await Promise.all(outs.map(readT)), [9, 10, 11, 12]);
  caster.update();
  await submit((encoder) => shade(encoder, outs[0]));
  expectClose(await readT(outs[0]), 12);
  expect(() => caster.update({})).toThrow('update: encoder');
  caster.destroy();
});

/** Matrices that put the instances on a grid of 64 columns, in that order. `raysAtGrid` has a ray for each place. */
const gridOf = (places, z = 0) =>
  places.flatMap((i) => [...mat4FromTranslation([5 * (i % 64), 5 * (i >> 6), z])]);
const raysAtGrid = (places) =>
  Float32Array.from(places.flatMap((i) => [5 * (i % 64) + 1, 5 * (i >> 6) + 1, 9, 0, 0, -1, 0, 99]));

test('a caster and its shaders go on working when a refit links the tree again', async () => {
  const places = Array.from({ length: 2000 }, (_, i) => i);
  const random = new Random(1);
  const shuffled = places
    .map((i) => [random.u32(), i])
    .toSorted(([a], [b]) => a - b)
    .map(([, i]) => i);
  const trianglesAt = (order, z) => ({
    positions: bulk.mat4TransformPoint(
      { data: Float32Array.from(gridOf(order, z)), each: 3 },
      { data: flat(0), repeat: true },
    ),
  });
  const bvh = bulk.createBvh(
    trianglesAt(
      places.map(() => random.integer(0, 9999)),
      0,
    ),
  );
  const caster = createBvhCaster(device, bvh);
  const [shade, out, nodeCount] = [shaderFor(caster), bufferOf(8), treeOf('', bvh).nodeCount];
  bvh.refit(trianglesAt(shuffled, 2));
  expect(treeOf('', bvh).nodeCount).not.toBe(nodeCount);
  expect((await caster.raycast(raysAtGrid(shuffled))).index).toEqual(Uint32Array.from(places));
  caster.update();
  await submit((encoder) => shade(encoder, out));
  expectClose(await readT(out), 7);
  caster.destroy();
});

test('changing a few instances uploads little, and each copy catches up on all that it missed', async () => {
  const places = Array.from({ length: 4096 }, (_, i) => i);
  const meshes = [0, 1].map((z) => bulk.createBvh({ positions: flat(z) }));
  const bvh = bulk.createInstanceBvh(meshes, { meshes: 0, matrices: gridOf(places) });
  const caster = createBvhCaster(device, bvh);
  const moved = [7, 4095, 2000, 64, 7, 900];
  const rays = raysAtGrid(moved);
  const [given, t] = [bufferOf(rays), bufferOf(4 * moved.length)];
  const write = vi.spyOn(device.queue, 'writeBuffer');
  for (const [frame, id] of moved.entries()) {
    write.mockClear();
    bvh.refit({
      ids: [id],
      meshes: frame % 2,
      matrices: frame === 3 ? mat4FromScale([0, 0, 0]) : gridOf([id], frame + 1),
    });
    if (frame === 4) meshes[1].refit({ positions: flat(-3) });
    await submit((encoder) => caster.encode.raycast(encoder, given, { t }));
    expectClose(new Float32Array(await readBuffer(t)), bulk.raycastBvh(rays, bvh).t);
    const words = write.mock.calls.reduce((sum, [, , data, , length = data.length]) => sum + length, 0);
    // The second frame makes the second copy.
    if (frame !== 1) expect(words).toBeLessThan(places.length);
  }
  write.mockRestore();
  caster.destroy();
});

test('an instance of scale zero is hidden', async () => {
  const matrices = [...mat4FromScale([0, 0, 0]), ...mat4FromTranslation([0, 0, -5])];
  const bvh = bulk.createInstanceBvh([bulk.createBvh({ positions: flat(0) })], { meshes: 0, matrices });
  const caster = createBvhCaster(device, bvh);
  expect(await caster.closest([0, 0, 0])).toMatchObject({
    instance: Uint32Array.of(1),
    distance: Float32Array.of(5),
  });
  caster.destroy();
});

test('plain matrices far from the origin keep their digits', async () => {
  const matrices = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 6_400_000.2, 1];
  const bvh = bulk.createInstanceBvh([bulk.createBvh({ positions: flat(0.01) })], { meshes: 0, matrices });
  const caster = createBvhCaster(device, bvh);
  expectClose((await caster.raycast([1, 1, 6_400_002, 0, 0, -1, 0, 99])).t, [1.79]);
  caster.destroy();
});

test.each(['tree', 'mesh'])('every use of a caster says so when its %s has been destroyed', async (which) => {
  const mesh = bulk.createBvh({ positions: flat(0) });
  const tree = bulk.createInstanceBvh([mesh], { meshes: 0, matrices: mat4FromTranslation([0, 0, 0]) });
  const caster = createBvhCaster(device, tree);
  const encoder = device.createCommandEncoder();
  ({ tree, mesh })[which].destroy();
  await expect(caster.raycast(DOWN)).rejects.toThrow(/^raycast: .* has been destroyed/);
  for (const use of [
    () => caster.encode.raycast(encoder, DOWN, { instance: bufferOf(4) }),
    () => caster.update(),
    () => caster.update(encoder),
    () => caster.bindGroup,
  ])
    expect(use).toThrow('has been destroyed');
  caster.destroy();
});

test('it takes a ray with no range, and an out with only some fields', async () => {
  const caster = createBvhCaster(device, bulk.createBvh({ positions: flat(2) }));
  const ray = { origin: [1, 1, 9], direction: [0, 0, -1] };
  expect(await caster.raycast(ray, { t: new Float32Array(1) })).toEqual({ t: Float32Array.of(7) });
  expect((await caster.closest([1, 1, 9], { distance: new Float32Array(1) })).distance[0]).toBe(7);
  const t = bufferOf(4);
  await submit((encoder) => caster.encode.raycast(encoder, ray, { t }));
  expectClose(new Float32Array(await readBuffer(t)), [7]);
  caster.destroy();
});

test.each([
  ['positions', flat(0)],
  ['aabbs', [2, 2, 2, 3, 3, 3, -1, -1, -1, 1, 1, 1]],
  ['spheres', [2, 2, 2, 1, 0, 0, 0, 1]],
])(
  'among %s, a ray that is still or has an empty range finds what it does on the CPU',
  async (key, items) => {
    const bvh = bulk.createBvh({ [key]: items });
    const caster = createBvhCaster(device, bvh);
    const rays = Float32Array.from(
      [
        Array(8).fill(0),
        [2, 2, 2, 0, 0, 0, 1, 9],
        [7, 0, 0, 0, 0, 0, 0, 9],
        [0, 0, 9, 0, 0, -1, 20, 0],
      ].flat(),
    );
    expect(await caster.raycast(rays)).toEqual(bulk.raycastBvh(rays, bvh));
    caster.destroy();
  },
);

test('a call on arrays keeps its tree through a refit, and leaves a recorded search its own', async () => {
  const bvh = bulk.createBvh({ positions: flat(0) });
  const caster = createBvhCaster(device, bvh);
  const [encoder, out] = [device.createCommandEncoder(), bufferOf(16)];
  caster.encode.raycast(encoder, DOWN, out);
  // That is more rays than the first piece takes.
  const rays = { data: Float32Array.of(1, 1, 9, 0, 0, -1, 0, 99), each: 4097 };
  const calls = [1, 2].map((z) => {
    bvh.refit({ positions: flat(z) });
    return caster.raycast(rays);
  });
  expectClose(
    (await Promise.all(calls)).flatMap(({ t }) => [t[0], t[4096]]),
    [8, 8, 7, 7],
  );
  device.queue.submit([encoder.finish()]);
  expectClose(await readT(out), 9);
  caster.destroy();
});

test.each(['spheres', 'aabbs'])('a tree of %s refuses cullBackFaces, on both sides', async (key) => {
  const bvh = bulk.createBvh({ [key]: [] });
  const caster = createBvhCaster(device, bvh);
  const [options, message] = [{ cullBackFaces: true }, 'only triangles have a back face'];
  for (const cast of [bulk.raycastBvh, bulk.raycastBvhAny])
    expect(() => cast(DOWN, bvh, undefined, options)).toThrow(message);
  for (const name of ['raycast', 'raycastAny']) {
    await expect(caster[name](DOWN, undefined, options)).rejects.toThrow(message);
    expect(() => caster.encode[name](device.createCommandEncoder(), DOWN, bufferOf(16), options)).toThrow(
      message,
    );
  }
  expect(bulk.raycastBvhAny(DOWN, bvh, undefined, { cullBackFaces: false })).toEqual(Uint32Array.of(0));
  caster.destroy();
});

test("a user's shader calls the snippets through the bind group", async () => {
  const bvh = bulk.createBvh({ positions: [...flat(0), ...flat(1)] });
  const caster = createBvhCaster(device, bvh);
  const { bvhRaycast, bvhRaycastAny, bvhClosest } = caster.snippets(1);
  const code = wgsl`
@group(0) @binding(0) var<storage, read_write> out: vec4f;
@compute @workgroup_size(1) fn main() {
  let hit = ${bvhRaycast}(Ray(vec3f(1, 1, 9), vec3f(0, 0, -1), 0, 99), true);
  let fromBehind = ${bvhRaycastAny}(Ray(vec3f(1, 1, -9), vec3f(0, 0, 1), 0, 99), true);
  out = vec4f(f32(hit.index), hit.t, f32(fromBehind), ${bvhClosest}(vec3f(1, 1, -2), 99).distance);
}`;
  const own = device.createBindGroupLayout({
    entries: [{ binding: 0, visibility: 4, buffer: { type: 'storage' } }],
  });
  const layout = device.createPipelineLayout({ bindGroupLayouts: [own, caster.bindGroupLayout] });
  const buffer = bufferOf(16);
  bvh.refit({ positions: [...flat(0), ...flat(3)] });
  caster.update();
  await submit((encoder) => {
    // A prefix must reach the declarations that the caster supplies, too.
    device.createShaderModule({ code: link([bvhRaycast, bvhClosest], { prefix: 'tm_' }) });
    const pass = encoder.beginComputePass();
    pass.setPipeline(
      device.createComputePipeline({ layout, compute: { module: device.createShaderModule({ code }) } }),
    );
    pass.setBindGroup(
      0,
      device.createBindGroup({ layout: own, entries: [{ binding: 0, resource: { buffer } }] }),
    );
    pass.setBindGroup(1, caster.bindGroup);
    pass.dispatchWorkgroups(1);
    pass.end();
  });
  expect([...new Float32Array(await readBuffer(buffer))]).toEqual([1, 6, 0, 2]);
  caster.destroy();
});

/** Room for the hits of that many rays, with their normals. */
const withNormals = (count) => ({ index: new Uint32Array(count), normal: new Float32Array(3 * count) });

test.each([
  ['aabbs', [-1, -1, -1, 1, 1, 1, -Infinity, -Infinity, -Infinity, Infinity, -9, Infinity]],
  ['spheres', [0, 0, 0, 1, 0, -20, 0, 0, 0, 0, 1e4, 0.01]],
])('normals of %s from outside, inside, the surface and afar are those of the CPU', async (key, items) => {
  const bvh = bulk.createBvh({ [key]: items });
  const caster = createBvhCaster(device, bvh);
  const rays = Float32Array.from(
    [
      [0.6, 0, 5, 0, 0, -2, 0, Infinity],
      [0.1, 0.2, 0.3, 3, 0, 4, 0, 9],
      [0, 0, 5, 0.01, 0, -1, 5, 9],
      [0.6, 0, -5, 0, 0, -1, -Infinity, 0],
      [1, 0, 0, -1, 1, 0, 0, 9],
      [0, 0, 0, 0, 0, 0, 0, 9],
      [0, -5, 0, 0, -1, 0, 0, 99],
      [0.006, 0, 5, 0, 0, 1, 0, Infinity],
      [0, 5, 0, 0, 1, 0, 0, 99],
      [NaN, 0, 0, 0, 0, 1, 0, 9],
    ].flat(),
  );
  const expected = bulk.raycastBvh(rays, bvh, withNormals(10));
  expectClose(await caster.raycast(rays, withNormals(10)), expected);
  const normal = bufferOf(12 * 10);
  await submit((encoder) => caster.encode.raycast(encoder, bufferOf(rays), { normal }));
  expectClose(new Float32Array(await readBuffer(normal)), expected.normal);
  await expect(caster.raycast(rays, undefined, { mask: 1 })).rejects.toThrow('only instances have masks');
  caster.destroy();
});

test("a user's shader gets normals and takes masks, which follow a refit", async () => {
  const random = new Random(3);
  const { bvh } = randomWorld(bulk, random);
  const caster = createBvhCaster(device, bvh);
  const rays = packed(64, () => numbersIn(randomRay(random)).with(7, 99));
  const code = `${link(Object.values(caster.snippets(0, 2)))}
@group(0) @binding(0) var<storage> rays: array<array<f32, 8>>;
@group(0) @binding(1) var<storage, read_write> out: array<array<f32, 6>>;
@compute @workgroup_size(64) fn main(@builtin(local_invocation_index) i: u32) {
  let r = rays[i];
  let ray = Ray(vec3f(r[0], r[1], r[2]), vec3f(r[3], r[4], r[5]), r[6], r[7]);
  let hit = bvhRaycastMasked(ray, false, 2u);
  let n = bvhNormal(ray, hit);
  let isHit = f32(bvhRaycastAnyMasked(ray, false, 2u));
  out[i] = array(n.x, n.y, n.z, min(hit.t, 99.0), isHit, bvhClosestMasked(ray.origin, 99.0, 2u).distance);
}`;
  const out = bufferOf(24 * 64);
  const [pipeline, buffers] = [pipelineOf(code), [bufferOf(rays), out, caster.buffer]];
  for (const ids of [[], [0, 1, 2, 7, 17]]) {
    bvh.refit({ ids: Uint32Array.from(ids), masks: Uint32Array.from(ids, (id) => 1 + (id % 2)) });
    await submit((encoder) => [caster.update(encoder), dispatch(encoder, pipeline, buffers)]);
    const expected = elementsOf(rays, 8).flatMap((ray) => {
      const { normal, t } = bulk.raycastBvh(
        ray,
        bvh,
        { ...withNormals(1), t: new Float32Array(1) },
        { mask: 2 },
      );
      const { distance } = bulk.closestInBvh(ray.subarray(0, 3), bvh, undefined, { mask: 2 });
      return [...normal, Math.min(t[0], 99), Number(t[0] < 99), distance[0]];
    });
    expect(expected.filter((isHit, at) => at % 6 === 4 && isHit).length).toBeGreaterThan(10);
    expectClose(new Float32Array(await readBuffer(out)), expected, 1e-4);
  }
  caster.destroy();
});

test("a tree past the device's limits is refused, and a destroyed caster holds nothing", async () => {
  const watched = watchDevice({ maxStorageBufferBindingSize: 4096 });
  expect(() => createBvhCaster(watched.device, bulk.createBvh({ spheres: new Float32Array(4000) }))).toThrow(
    /must fit the 4096 that this device's maxStorageBufferBindingSize/,
  );
  const caster = createBvhCaster(watched.device, bulk.createBvh({ positions: flat(0) }));
  caster.destroy();
  expect(watched.alive.size).toBe(0);
  await expect(caster.raycast(DOWN)).rejects.toThrow('raycast: destroy() was called');
});
