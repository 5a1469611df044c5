import { cullScene } from 'twinmath/bulk';
import { createScene, createSceneCuller } from 'twinmath/compute';
import * as math from 'twinmath/f64';
import { afterEach, expect, test, vi } from 'vitest';
import { freshBulk } from '../../../harness/tests/support/fresh-bulk.ts';
import { device, readBuffer, submit } from '../../../harness/tests/support/gpu.ts';
import { outputFor, twinLists } from '../../../harness/tests/support/scenes.ts';
import { STRIDE } from './offsets.ts';

const MESH = { bounds: [0, 0, 0, 1], levels: [{ indexCount: 3 }] };
const ahead = { viewProj: math.mat4PerspectiveDegWebGPU(90, 1, 0.1, Infinity) };

afterEach(() => vi.restoreAllMocks());

test('1,000 live scenes run on SIMD in a few memories, and each keeps its own instances', () => {
  const scenes = Array.from({ length: 1000 }, (_, i) => {
    const scene = createScene([MESH], { capacity: i % 2 ? 50 : 200_000 });
    scene.addMany(0, { positions: { data: [0, 0, 5], each: 1 + (i % 50) } });
    scene.update(i % 50, { position: [0, 0, -5] });
    return scene;
  });
  expect(scenes.map((scene) => twinLists(scene, [ahead]).flat(2))).toEqual(scenes.map((_, i) => [i % 50]));
  const workspaces = new Set(scenes.map(({ memory }) => memory.block.workspace));
  expect(workspaces).not.toContain(undefined);
  expect(workspaces.size).toBeLessThan(10);
});

test('a scene that outgrows the Wasm memory to be had gives the same lists', async () => {
  const fresh = await freshBulk();
  const scene = fresh.createScene([MESH], { capacity: 200_000 });
  scene.addMany(0, { positions: [0, 0, -5, 0, 0, 5, 1, 0, -9] });
  scene.add(scene.addMesh({ ...MESH, bounds: [0, 0, -9, 1] }));
  vi.spyOn(WebAssembly, 'Memory').mockImplementation(function () {
    throw new RangeError('could not allocate memory');
  });
  // These make it too large to share the memory that is already there.
  scene.addMany(0, { positions: { data: [0, 0, 5], each: 150_000 } });
  expect(scene.memory.block.workspace).toBeUndefined();
  const views = fresh.cullScene(scene, [ahead, { ...ahead, order: 'farFirst' }]);
  expect(views.map((lists) => lists.map(({ instances }) => [...instances]))).toEqual([
    [[0, 2], [32]],
    [[2, 0], [32]],
  ]);
});

test('instances and meshes outlast the moves to larger memory', () => {
  const scene = createScene([], { capacity: 300 });
  const ids = Array.from({ length: 300 }, (_, i) =>
    scene.add(scene.addMesh({ ...MESH, bounds: [0, 0, i % 2 ? 9 : -9, 1] }), { data: i }),
  );
  expect(ids.map((id) => scene.get(id).data)).toEqual([...ids.keys()]);
  expect(twinLists(scene, [ahead])[0]).toEqual(ids.map((id, i) => (i % 2 ? [] : [id])));
});

test('what the memory last held does not reach the GPU', async () => {
  const scene = createScene(Array(2).fill({ ...MESH, capacity: 20 }));
  for (const mesh of [0, 1]) scene.addMany(mesh, { data: new Uint32Array(20) });
  scene.memory.records.integers.fill(-1, 20 * STRIDE, 32 * STRIDE);
  const culler = createSceneCuller(device, scene);
  await submit((encoder) => culler.cull(encoder, [], outputFor(culler)));
  const words = new Int32Array(await readBuffer(culler.instances));
  expect(words.subarray(20 * STRIDE, 32 * STRIDE)).toEqual(new Int32Array(12 * STRIDE));
});

test('destroy frees the memory at once, and any later use throws', async () => {
  const scene = createScene([MESH], { capacity: 9 });
  const id = scene.add(0);
  const culler = createSceneCuller(device, scene);
  const output = outputFor(culler);
  const lists = cullScene(scene, [ahead]);
  const release = vi.spyOn(scene.memory.block, 'release');
  scene.destroy();
  scene.destroy();
  expect(release).toHaveBeenCalledOnce();
  const encoder = device.createCommandEncoder();
  const uses = {
    addMesh: () => scene.addMesh(MESH),
    add: () => scene.add(0),
    update: () => scene.update(id, {}),
    remove: () => scene.remove(id),
    get: () => scene.get(id),
    addMany: () => scene.addMany(0, { data: [1] }),
    updateMany: () => scene.updateMany([], {}),
    removeMany: () => scene.removeMany([]),
    cullScene: () => cullScene(scene, [ahead]),
    createSceneCuller: () => createSceneCuller(device, scene),
    outputDescriptors: () => culler.outputDescriptors(),
    cull: () => culler.cull(encoder, [ahead], output),
    place: () => culler.place(encoder, [id], { data: 1 }),
    draw: () => culler.draw({}, output, { slot: 0 }),
    locate: () => culler.locate(0, 0),
    layoutVersion: () => culler.layoutVersion(output),
  };
  for (const [name, use] of Object.entries(uses))
    expect(use).toThrow(`${name}: the scene's destroy() was called`);
  await expect(culler.readCounts(output)).rejects.toThrow("the scene's destroy() was called");
  culler.destroy();
  expect([scene.count, ...lists[0][0].instances]).toEqual([0, id]);
});

test('the last id of the largest scene is culled', () => {
  const scene = createScene([2 ** 24 - 32, 32].map((capacity) => ({ ...MESH, capacity })));
  const ids = scene.addMany(1, { positions: { data: [0, 0, -5], each: 32 } });
  expect(twinLists(scene, [{ ...ahead, order: 'nearFirst' }])).toEqual([[[], [...ids]]]);
  expect(ids.at(-1)).toBe(2 ** 24 - 1);
  scene.destroy();
});
