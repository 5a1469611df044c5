import * as math from 'twinmath/f64';
import { cullScene } from 'twinmath/bulk';
import { createScene, createSceneCuller } from 'twinmath/compute';
import { describe, expect, test, vi } from 'vitest';
import { expectClose } from '../../../harness/tests/support/close.ts';
import { device, readBuffer, submit, watchDevice } from '../../../harness/tests/support/gpu.ts';
import { outputFor, readLists, seen } from '../../../harness/tests/support/scenes.ts';
import { near, unitQuats } from '../../../parity/domains/index.ts';
import { Random } from '../../../parity/runner/random.ts';
import { findPlainly } from './cpu/plain.ts';
import { findWithSimd } from './cpu/simd.ts';
import { resolveViews } from './view.ts';

const ONE_LEVEL = [{ indexCount: 3 }];
const THREE_LEVELS = [
  { indexCount: 30, minSize: 0.1 },
  { indexCount: 12, firstIndex: 30, baseVertex: -4, minSize: 0.01 },
  { indexCount: 3, firstIndex: 42, minSize: 0.001 },
];
const ahead = { viewProj: math.mat4PerspectiveDegWebGPU(90, 1, 0.1, Infinity) };

describe('levels of detail', () => {
  const scene = createScene([{ bounds: [0, 0, 0, 1], capacity: 8, levels: THREE_LEVELS }]);
  // At 90°, a unit sphere at distance d is 1 / d of the view's height.
  for (const z of [-9, -11, -99, -101, -999, -1001, 9]) scene.add(0, { position: [0, 0, z] });
  const overhead = {
    viewProj: math.mat4Multiply(
      math.mat4OrthographicReverseZ(-1500, 1500, -1500, 1500, 0, 100),
      math.mat4LookAt([0, 50, 0], [0, 0, 0], [0, 0, -1]),
    ),
  };

  test('follow projected size, and the smallest are not drawn', async () => {
    const close = { viewProj: math.mat4OrthographicWebGPU(-20, 20, -20, 20, 0, 99) };
    expect(await seen(scene, [ahead, close, overhead])).toEqual([
      [[0], [1, 2], [3, 4]],
      [[], [0, 1, 2], []],
      [[], [], []],
    ]);
  });

  test("of a shadow view are the main camera's, behind it too", async () => {
    expect(await seen(scene, [{ ...overhead, levelsFrom: ahead }])).toEqual([
      [
        [0, 6],
        [1, 2],
        [3, 4],
      ],
    ]);
  });

  test('come from the end of a chain of levelsFrom, which may not be a circle', async () => {
    const shadow = { ...overhead, levelsFrom: ahead };
    const own = { ...ahead };
    own.levelsFrom = own;
    const [direct, ...others] = await seen(scene, [
      shadow,
      { ...overhead, levelsFrom: shadow },
      { ...overhead, levelsFrom: own },
    ]);
    expect(others).toEqual([direct, direct]);
    own.levelsFrom = { ...ahead, levelsFrom: own };
    expect(() => cullScene(scene, [own])).toThrow('views[0].levelsFrom.levelsFrom leads back');
  });

  test('are measured from the eye, wherever the origin and the axis of the view are', async () => {
    const origin = [30, -20, 500];
    const moved = { origin, viewProj: math.mat4Multiply(ahead.viewProj, math.mat4FromTranslation(origin)) };
    const offAxis = { viewProj: math.mat4OffAxisReverseZ(-0.1, 0.1, -0.02, 0.18, 0.1, Infinity) };
    expect(await seen(scene, [moved, offAxis])).toEqual(Array(2).fill([[0], [1, 2], [3, 4]]));
  });
});

test('bounds are scaled and rotated with the instance', async () => {
  const scene = createScene([
    { bounds: { min: [9, -1, -1], max: [11, 1, 1] }, capacity: 4, levels: ONE_LEVEL },
  ]);
  const quarter = [0, 1, 0, 1];
  scene.add(0, { rotation: quarter });
  scene.add(0, { rotation: quarter, scale: [-1, 1, 1] });
  scene.add(0, { rotation: quarter, scale: [-1, 10, 1] });
  scene.add(0);
  expect(await seen(scene, [ahead])).toEqual([[[0, 2]]]);
  expectClose(scene.get(2), {
    mesh: 0,
    position: [0, 0, 0],
    rotation: [0, Math.SQRT1_2, 0, Math.SQRT1_2],
    scale: [-1, 10, 1],
    data: 0,
  });
});

test('an exceeded capacity is reported, and nothing is written past a list', async () => {
  const levels = THREE_LEVELS.with(1, { ...THREE_LEVELS[1], maxVisible: 64 });
  const scene = createScene([{ bounds: [0, 0, 0, 1], capacity: 5000, levels }]);
  for (let i = 0; i < 5000; i++) scene.add(0, { position: [0, 0, -50] });
  const culler = createSceneCuller(device, scene);
  const output = outputFor(culler, 1);
  await submit((encoder) => culler.cull(encoder, [ahead], output));
  const none = { visible: 0, dropped: 0 };
  expect(await culler.readCounts(output)).toEqual([[none, { visible: 5000, dropped: 4936 }, none]]);
  expect([...new Int32Array(await readBuffer(output.draws), culler.locate(0, 1).drawOffset, 5)]).toEqual([
    12, 64, 30, -4, 0,
  ]);
  expect([...new Uint32Array(await readBuffer(output.lists)).filter(Boolean)]).toEqual(
    Array.from({ length: 63 }, (_, i) => i + 1),
  );
  expect(cullScene(scene, [ahead])[0][1]).toEqual({
    visible: 5000,
    instances: new Uint32Array(64).map((_, i) => i),
  });
});

test('two culls on one encoder each see their own views', async () => {
  const scene = createScene([{ bounds: [0, 0, 0, 1], capacity: 2, levels: ONE_LEVEL }]);
  for (const x of [0, 100]) scene.add(0, { position: [x, 0, -5] });
  const culler = createSceneCuller(device, scene);
  const outputs = [outputFor(culler, 1), outputFor(culler, 1)];
  await submit((encoder) =>
    outputs.forEach((output, i) => culler.cull(encoder, [{ ...ahead, origin: [100 * i, 0, 0] }], output)),
  );
  for (const [i, output] of outputs.entries())
    expect(await readLists(culler, scene, output, [ahead])).toEqual([[[i]]]);
});

test('misuse names its cause, and changes nothing', () => {
  const mesh = { bounds: [0, 0, 0, 1], capacity: 1, levels: ONE_LEVEL };
  expect(() => createScene([{ ...mesh, levels: THREE_LEVELS.toReversed() }])).toThrow(
    'meshes[0].levels[1].minSize is 0.01',
  );
  expect(() => createScene([{ ...mesh, levels: [...ONE_LEVEL, ...ONE_LEVEL] }])).toThrow(
    'levels[0].minSize is undefined',
  );
  expect(() => createScene([mesh, { ...mesh, bounds: [0, NaN, 0, 1] }])).toThrow(
    'meshes[1].bounds[1] is NaN',
  );
  expect(() => createScene([{ ...mesh, capacity: 1e9 }])).toThrow('at most 16777216');
  expect(() => createSceneCuller(device, createScene([{ ...mesh, capacity: 3e6 }]))).toThrow(
    'limits allow 2097152',
  );

  const scene = createScene([mesh]);
  const id = scene.add(0, { position: [1, 2, 3] });
  expect(() => scene.add(0)).toThrow('which is its capacity');
  expect(() => scene.add(1)).toThrow('mesh is 1');
  expect(() => scene.update(id, { position: [4, 5, 6], scale: NaN })).toThrow('scale[0] is NaN');
  expect(() => scene.update(id, { pos: [4, 5, 6] })).toThrow('the nearest is "position"');
  expect(() => scene.remove(id + 1)).toThrow('id is 1');
  expect(scene.get(id).position).toEqual([1, 2, 3]);

  const culler = createSceneCuller(device, scene);
  const cull = (views) => culler.cull(device.createCommandEncoder(), views, outputFor(culler, 1));
  expect(() => cull([ahead, ahead])).toThrow('there are 2 views, but output has room for 1');
  expect(() => cull([{ viewProj: new Float32Array(16) }])).toThrow('views[0].viewProj flattens the view');
  expect(() => cull([{ ...ahead, origin: [0, Infinity, 0] }])).toThrow('views[0].origin[1] is Infinity');
  culler.destroy();
  expect(() => cull([ahead])).toThrow('destroy() was called');
});

test('a gap in an array of levels or of views is named, and changes nothing', () => {
  const gapBefore = (item) => Object.assign([], { 1: item });
  const bounds = [0, 0, 0, 1];
  const scene = createScene([{ bounds, levels: ONE_LEVEL }], { capacity: 4 });
  expect(() => scene.addMesh({ bounds, levels: gapBefore(ONE_LEVEL[0]) })).toThrow('addMesh: mesh.levels[0]');
  expect(scene.draws).toHaveLength(1);
  expect(scene.addMesh({ bounds, levels: ONE_LEVEL })).toBe(1);
  expect(() => cullScene(scene, gapBefore(ahead))).toThrow('cullScene: views[0]');
});

test('the views of a frame share their dispatches, sixteen at a time', async () => {
  const scene = createScene([{ bounds: [0, 0, 0, 1], capacity: 40, levels: THREE_LEVELS }]);
  for (let i = 0; i < 40; i++) scene.add(0, { position: [100 * i, 0, -5] });
  const culler = createSceneCuller(device, scene);
  const viewsOf = (length) => Array.from({ length }, (_, i) => ({ ...ahead, origin: [100 * i, 0, 0] }));
  expect(await seen(scene, viewsOf(35), culler)).toEqual(viewsOf(35).map((_, i) => [[i], [], []]));

  const pass = Object.getPrototypeOf(device.createCommandEncoder().beginComputePass());
  const dispatches = [1, 5, 16, 17].map((count) => {
    const spy = vi.spyOn(pass, 'dispatchWorkgroups');
    culler.cull(device.createCommandEncoder(), viewsOf(count), outputFor(culler, count));
    const { length } = spy.mock.calls;
    spy.mockRestore();
    return length;
  });
  expect(dispatches).toEqual([4, 4, 4, 8]);
});

test('views whose lists do not fit one binding together are culled in turns', async () => {
  const levels = Array.from({ length: 8 }, (_, i) => ({ indexCount: 3, minSize: 0.1 / 2 ** i }));
  const scene = createScene([{ bounds: [0, 0, 0, 1], capacity: 1000, levels }]);
  for (let i = 0; i < 1000; i++) scene.add(0, { position: [0, 0, -0.7 - i] });
  const culler = createSceneCuller(watchDevice({ maxStorageBufferBindingSize: 2 ** 17 }).device, scene);
  const views = Array.from({ length: 7 }, (_, i) => ({ ...ahead, origin: [0, 0, -100 * i] }));
  expect((await seen(scene, views, culler))[6].flat()).toHaveLength(401);
});

test.each([false, true])(
  'a scene that fills a binding is culled to its last id, with striped %s',
  async (striped) => {
    const scene = createScene([{ bounds: [0, 0, 0, 1], levels: ONE_LEVEL }], { capacity: 4096 });
    scene.addMany(0, { positions: { data: [0, 0, 5], each: 4096 } });
    const culler = createSceneCuller(watchDevice({ maxStorageBufferBindingSize: 2 ** 18 }).device, scene, {
      striped,
    });
    await seen(scene, [ahead], culler);
    scene.updateMany([0, 2047, 2048, 4095], { positions: [0, 0, -5] });
    expect(await seen(scene, [ahead, ahead], culler)).toEqual(Array(2).fill([[0, 2047, 2048, 4095]]));
  },
);

describe('cullScene', () => {
  const random = new Random(5, 'cullScene');
  const meshes = [
    [0, 0, 0, 1],
    [3, -2, 1, 2],
  ].map((bounds) => ({ bounds, levels: THREE_LEVELS }));
  const origin = [6.4e6, -300, 0.5];
  const views = [
    { ...ahead, origin },
    { viewProj: math.mat4OrthographicReverseZ(-99, 99, -99, 99, -99, 99), origin },
  ];
  const placements = Array.from({ length: 4000 }, () => ({
    position: near(random, origin, random.magnitude(1, 3000)),
    rotation: unitQuats(random),
    scale: near(random, [0, 0, 0], 2),
  }));

  test.each([1, 2])('finds the same with SIMD as the plain loop does, with %d meshes', (meshCount) => {
    const scene = createScene(meshes.slice(0, meshCount), { capacity: 4000 });
    const ids = placements.map((placement, i) => scene.add(i % meshCount, placement));
    scene.removeMany(ids.filter((_, i) => i % 7 === 0));
    // These take ids in each other's runs.
    placements.slice(0, 300).forEach((placement) => scene.add(meshCount - 1, placement));
    const { block, found } = scene.memory;
    const copy = () =>
      [found.ids, found.draws, found.depths]
        .map((array) => array.slice(0, found.count))
        .concat(found.drawCounts.slice(0, scene.draws.length));
    const ordered = views.map((view) => ({
      ...view,
      order: 'farFirst',
      depth: view === views[0] ? 'WebGPU' : 'ReverseZ',
    }));
    for (const view of resolveViews('test', ordered, 'bulk')) {
      findPlainly(scene, view);
      const plain = copy();
      found.depths.fill(NaN);
      findWithSimd(block.workspace, scene, view);
      expect(copy()).toEqual(plain);
      expect(new Set(plain[1]).size).toBeGreaterThanOrEqual(2 * meshCount);
    }
  });

  test("takes a WebGL matrix with that matrix's own frustum", () => {
    const scene = createScene([{ bounds: [0, 0, 0, 1], capacity: 3, levels: ONE_LEVEL }]);
    scene.addMany(0, { positions: [0, 0, -5, 0, 0, -95, 0, 0, 5] });
    const viewProj = math.mat4OrthographicGL(-9, 9, -9, 9, 0, 100);
    const [[{ instances }]] = cullScene(scene, [{ viewProj, frustum: math.frustumFromMatrixGL(viewProj) }]);
    expect([...instances]).toEqual([0, 1]);
  });

  test('writes over an earlier result, in the same memory', () => {
    const scene = createScene(meshes, { capacity: 4000 });
    const ids = placements.map((placement) => scene.add(0, placement));
    const out = cullScene(scene, views);
    const { buffer } = out[0][1].instances;
    scene.removeMany(ids.slice(0, 2000));
    scene.add(scene.addMesh(meshes[1]), { position: origin });
    expect(cullScene(scene, [views[0]], out)).toBe(out);
    expect(out).toEqual(cullScene(scene, [views[0]]));
    expect(out[0][1].instances.buffer).toBe(buffer);
    expect(() => cullScene(scene, views, new Uint32Array(9))).toThrow('an earlier result of cullScene');
  });
});
