import * as math from 'twinmath/f64';
import { cullScene } from 'twinmath/bulk';
import { createScene, createSceneCuller } from 'twinmath/compute';
import { describe, expect, test, vi } from 'vitest';
import { expectClose } from '../../../harness/tests/support/close.ts';
import { device, readBuffer, submit } from '../../../harness/tests/support/gpu.ts';

const ONE_LEVEL = [{ indexCount: 3 }];
const THREE_LEVELS = [
  { indexCount: 30, minSize: 0.1 },
  { indexCount: 12, firstIndex: 30, baseVertex: -4, minSize: 0.01 },
  { indexCount: 3, firstIndex: 42, minSize: 0.001 },
];
const ahead = { viewProj: math.mat4PerspectiveDegWebGPU(90, 1, 0.1, Infinity) };

function outputFor(culler, views) {
  const { lists, draws } = culler.outputDescriptors(views);
  return { lists: device.createBuffer(lists), draws: device.createBuffer(draws) };
}

async function readLists(culler, scene, output, views) {
  const [lists, draws] = [await readBuffer(output.lists), await readBuffer(output.draws)];
  return views.map((_, view) =>
    scene.draws.map((__, draw) => {
      const { listOffset, drawOffset } = culler.locate(view, draw);
      return [...new Uint32Array(lists, listOffset, new Uint32Array(draws, drawOffset)[1])];
    }),
  );
}

/** For each view and draw, the ids, which both sides must agree on. */
async function seen(scene, views, culler = createSceneCuller(device, scene)) {
  const output = outputFor(culler, views.length);
  await submit((encoder) => culler.cull(encoder, views, output));
  const lists = await readLists(culler, scene, output, views);
  expect(cullScene(scene, views).map((view) => view.map(({ instances }) => [...instances]))).toEqual(lists);
  return lists;
}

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

test('adding, moving and removing upload only the runs that changed', async () => {
  const scene = createScene([{ bounds: [0, 0, 0, 1], capacity: 100_000, levels: ONE_LEVEL }]);
  for (let i = 0; i < 99_999; i++) scene.add(0, { position: [0, 0, i < 2 ? -5 : 5] });
  const culler = createSceneCuller(device, scene);
  expect(await seen(scene, [ahead], culler)).toEqual([[[0, 1]]]);

  scene.update(70_000, { position: [0, 0, -5] });
  scene.add(0, { position: [0, 0, -5] });
  scene.remove(0);
  const writes = vi.spyOn(Object.getPrototypeOf(device.queue), 'writeBuffer');
  expect(await seen(scene, [ahead], culler)).toEqual([[[1, 70_000, 99_999]]]);
  expect(
    writes.mock.calls.filter(([buffer]) => buffer === culler.instances).map(([, , data]) => data.byteLength),
  ).toEqual([2048, 2048, 2048]);
  writes.mockRestore();

  expect([scene.add(0, { position: [0, 0, -5] }), scene.count]).toEqual([0, 100_000]);
  expect(await seen(scene, [ahead], culler)).toEqual([[[0, 1, 70_000, 99_999]]]);
  expect(await seen(scene, [ahead])).toEqual([[[0, 1, 70_000, 99_999]]]);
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
