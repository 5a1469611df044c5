import { createScene, createSceneCuller, precompile } from 'twinmath/compute';
import * as math from 'twinmath/f64';
import { describe, expect, test, vi } from 'vitest';
import { expectClose } from '../../../harness/tests/support/close.ts';
import { bufferOf, device, readBuffer, submit, watchDevice } from '../../../harness/tests/support/gpu.ts';
import { outputFor, readLists, seen } from '../../../harness/tests/support/scenes.ts';
import { _SceneDrawArguments } from '../../arrays/signatures.generated.ts';
import { layoutOf } from '../../layout/offsets.ts';
import {
  ARGUMENT_INSTANCE_COUNT,
  ARGUMENT_VISIBLE,
  ARGUMENT_WORDS,
  CELL,
  DATA,
  MESH,
  OFFSET,
  RADIUS,
  ROTATION,
  SCALE,
  STRIDE,
} from './offsets.ts';
import { INSTANCE, Records } from './records.ts';

const MESH_OF_ONE = { bounds: [0, 0, 0, 1], levels: [{ indexCount: 3 }] };
const ahead = { viewProj: math.mat4PerspectiveDegWebGPU(90, 1, 0.1, Infinity) };
const sceneOf = (capacity, meshes = 1) => createScene(Array(meshes).fill(MESH_OF_ONE), { capacity });
const zeros = (count) => ({ positions: new Float32Array(3 * count) });

test("the words of a record are those of WGSL's struct", () => {
  const { size, offsets } = layoutOf(INSTANCE, 'storage');
  const words = [CELL, MESH, OFFSET, RADIUS, ROTATION, SCALE, DATA, STRIDE];
  expect([...Object.values(offsets), size]).toEqual(words.map((word) => 4 * word));
});

test("the words of a draw's arguments are those of WGSL's struct", () => {
  const { size, offsets } = layoutOf(_SceneDrawArguments, 'storage');
  const words = [ARGUMENT_INSTANCE_COUNT, ARGUMENT_VISIBLE, ARGUMENT_WORDS];
  expect([offsets.instanceCount, offsets.visible, size]).toEqual(words.map((word) => 4 * word));
});

describe('bulk edits', () => {
  test('take the forms of bulk arguments, and keep plain positions in f64 beside f32 arrays', () => {
    const scene = sceneOf(9);
    const ids = scene.addMany(0, {
      positions: [6_400_000.12, 0, 0, 1, 2, 3],
      rotations: { data: Float32Array.of(9, 0, 2, 0, 0, 9, 0, 0, 0, 5), offset: 1, stride: 5 },
      scales: 2,
      data: { data: Uint32Array.of(7, 8, 4e9), indices: [2, 0] },
    });
    expect(ids).toEqual(Uint32Array.of(0, 1));
    expectClose(scene.get(0).position[0] - 6_400_000, 0.12);
    expect(scene.get(0)).toMatchObject({ rotation: [0, 1, 0, 0], scale: [2, 2, 2], data: 4e9 });
    scene.updateMany([1, 1], { scales: Float64Array.of(9, 9, 9, -1, 2, 3) });
    expect(scene.get(1)).toEqual({
      mesh: 0,
      position: [1, 2, 3],
      rotation: [0, 0, 0, 1],
      scale: [-1, 2, 3],
      data: 7,
    });
    expect(scene.addMany(0, zeros(0))).toHaveLength(0);
    scene.updateMany([], zeros(0));
    scene.removeMany([]);
    expect(scene.count).toBe(2);
  });

  test('take matrices that mirror, or that hide with a scale of zero', () => {
    const turn = math.quatFromAxisAngle([1, 2, 3], 1);
    const matrices = [
      [1e-3, 1, 1e3],
      [2, -3, 4],
      [0, 0, 0],
    ].map((scale) => math.mat4FromRotationTranslationScale(turn, [5, 6, 7], scale));
    const scene = sceneOf(9);
    const ids = scene.addMany(0, { matrices: Float32Array.from(matrices.flatMap((m) => [...m])), data: 3 });
    for (const id of ids) {
      const { rotation, position, scale, data } = scene.get(id);
      expectClose(math.mat4FromRotationTranslationScale(rotation, position, scale), matrices[id], 1e-3);
      expect(data).toBe(3);
    }
  });

  const identity = [...math.mat4Identity()];
  const second = (index, value) => ({ matrices: [...identity, ...identity.with(index, value)] });
  test.each([
    [second(4, 0.001), 'matrices[1] shears'],
    [second(11, -1), 'matrices[1] shears, projects'],
    [second(5, 0), 'matrices[1] shears, projects, flattens'],
    [second(13, NaN), 'is not finite'],
    [second(13, 1e12), 'positions[1][1] is 1000000000000'],
    [{ ...second(0, 1), scales: 2 }, 'both matrices and scales'],
    [{ positions: [5, 5, 5, 5, NaN, 5] }, 'positions[1][1] is NaN'],
    [{ positions: [5, 5, 5], rotations: [0, 0, 0, 1, 0, 0, Infinity, 1] }, 'rotations[1][2] is Infinity'],
    [{ positions: [5, 5, 5, 5] }, 'positions has length 4'],
    [{ positions: [5, 5, 5, 5, 5, 5], data: [1, 2, 3] }, 'data has 3 elements'],
    [{ data: [1, -2] }, 'data[1] is -2'],
    [{ position: [5, 5, 5] }, 'the nearest is "positions"'],
    [undefined, 'placements is null'],
  ])('refuse %j, and change nothing', (placements, message) => {
    const scene = sceneOf(9);
    const ids = scene.addMany(0, { positions: [1, 2, 3, 4, 5, 6] });
    const before = [...ids].map((id) => scene.get(id));
    expect(() => scene.addMany(0, placements)).toThrow(message);
    expect(() => scene.updateMany(ids, placements)).toThrow(message);
    expect([...ids].map((id) => scene.get(id))).toEqual(before);
    expect([scene.count, scene.add(0)]).toEqual([2, 2]);
  });

  test('refuse bad ids and too many instances, and change nothing', () => {
    const scene = sceneOf(4);
    scene.addMany(0, zeros(3));
    expect(() => scene.addMany(0, zeros(2))).toThrow(
      'the scene has 3 instances; 2 more would take it past 4',
    );
    expect(() => scene.addMany(0, {})).toThrow('placements is empty');
    expect(() => scene.updateMany([0, 3], { data: 5 })).toThrow('ids[1] is 3');
    expect(() => scene.updateMany([0], zeros(2))).toThrow('positions has 2 elements');
    expect(() => scene.removeMany([0, 1, 0])).toThrow('ids[2] is 0');
    expect(() => scene.removeMany([2, 4e9])).toThrow('ids[1] is 4000000000');
    expect([scene.count, ...[0, 1, 2].map((id) => scene.get(id).data)]).toEqual([3, 0, 0, 0]);
  });
});

describe('shared room', () => {
  test('can all be used, however it is divided', async () => {
    const scene = sceneOf(100, 70);
    const ids = Array.from({ length: 100 }, (_, i) => scene.add(i % 70));
    expect(ids.toSorted((a, b) => a - b)).toEqual([...ids.keys()]);
    expect(() => scene.add(0)).toThrow('which is its capacity');
    const culler = createSceneCuller(device, scene);
    expect((await seen(scene, [ahead], culler)).flat(2)).toHaveLength(100);
    scene.removeMany(ids);
    scene.addMany(69, zeros(100));
    expect((await seen(scene, [ahead], culler))[0][69]).toEqual([...ids.keys()]);
  });

  test("is not set aside by a mesh's own capacity, which only limits it", () => {
    const meshes = Array(200).fill({ ...MESH_OF_ONE, capacity: 20_000 });
    const scene = createScene(meshes, { capacity: 30_000 });
    expect(createSceneCuller(device, scene).outputDescriptors().lists.size).toBeLessThan(300_000);
    scene.addMany(199, zeros(20_000));
    expect(() => scene.add(199)).toThrow('mesh 199 has 20000 instances');
  });

  test('gives a removed id out again only when no other is left, and not while much older ones wait', () => {
    const scene = sceneOf(40, 2);
    const first = scene.add(0);
    scene.remove(first);
    const others = scene.addMany(1, zeros(39));
    expect(others).not.toContain(first);
    scene.removeMany(others.subarray(0, 5));
    expect(scene.add(0)).toBe(first);
    scene.remove(first);
    expect([scene.add(0), scene.add(0)]).toEqual([others[0], others[1]]);
    expect(() => scene.get(first)).toThrow('not removed since');
  });

  test('may start with no meshes', async () => {
    const scene = sceneOf(10, 0);
    const culler = createSceneCuller(device, scene);
    expect(await seen(scene, [ahead], culler)).toEqual([[]]);
    expect(() => scene.addMesh({ ...MESH_OF_ONE, level: [] })).toThrow('the nearest is "levels"');
    scene.add(scene.addMesh(MESH_OF_ONE));
    expect(await seen(scene, [ahead], culler)).toEqual([[[0]]]);
  });

  test('is asked for clearly', () => {
    expect(() => createScene([MESH_OF_ONE])).toThrow('meshes[0].capacity is undefined');
    expect(() => createScene([], { capasity: 9 })).toThrow('the nearest is "capacity"');
    expect(() => createScene([], { capacity: 2 ** 24 + 1 })).toThrow('from 1 to 16777216');
    expect(() => createScene([{ ...MESH_OF_ONE, capacity: 9 }]).addMesh(MESH_OF_ONE)).toThrow('{ capacity }');
    expect(() => createSceneCuller(device, sceneOf(1), { stripped: true })).toThrow(
      'createSceneCuller: options has the unknown key',
    );
  });
});

describe('uploads', () => {
  test('follow what changed, in as few writes however scattered', async () => {
    const scene = sceneOf(20_000);
    scene.addMany(0, { positions: { data: [0, 0, 5], each: 20_000 } });
    const culler = createSceneCuller(device, scene);
    const output = outputFor(culler);
    await submit((encoder) => culler.cull(encoder, [ahead], output));
    const spy = vi.spyOn(Object.getPrototypeOf(device.queue), 'writeBuffer');
    const writes = [];
    for (const length of [2, 200]) {
      const ids = Array.from({ length }, (_, i) => 97 * i);
      scene.updateMany(ids, { positions: [0, 0, -5] });
      spy.mockClear();
      await submit((encoder) => culler.cull(encoder, [ahead], output));
      const bytes = spy.mock.calls.reduce((sum, [, , data, , words = data.length]) => sum + 4 * words, 0);
      writes.push([spy.mock.calls.length, bytes]);
      expect(await readLists(culler, scene, output, [ahead])).toEqual([[ids]]);
    }
    spy.mockRestore();
    expect(writes[1]).toEqual([writes[0][0], writes[0][1] + 198 * 68]);
  });

  test('compile nothing after precompile', async () => {
    const scene = sceneOf(100);
    scene.addMany(0, zeros(100));
    const watched = watchDevice();
    const culler = createSceneCuller(watched.device, scene);
    const output = outputFor(culler);
    const frame = (encoder) => culler.cull(encoder, [ahead], output);
    await precompile(watched.device, frame);
    await submit(frame);
    scene.removeMany([0, 99]);
    await submit(frame);
    expect(watched.made.createComputePipeline).toBeUndefined();
    expect(await culler.readCounts(output)).toEqual([[{ visible: 98, dropped: 0 }]]);
  });

  test('reach a cull that was recorded earlier, even if their own is never submitted', async () => {
    const scene = createScene([{ ...MESH_OF_ONE, capacity: 200 }]);
    scene.addMany(0, { positions: { data: [0, 0, 5], each: 199 } });
    const culler = createSceneCuller(device, scene);
    const output = outputFor(culler);
    await submit((encoder) => {
      culler.cull(encoder, [ahead], output);
      scene.update(3, { position: [0, 0, -5] });
      scene.add(0);
      culler.cull(device.createCommandEncoder(), [ahead], output);
    });
    expect(await readLists(culler, scene, output, [ahead])).toEqual([[[3, 199]]]);
  });
});

describe('place', () => {
  const recordsOf = async (culler) => new Records(new Float32Array(await readBuffer(culler.instances)));

  test("keeps the bounds right, and outlasts the CPU's edits of neighbours and of other parts", async () => {
    const scene = sceneOf(3);
    scene.addMany(0, { positions: { data: [0, 0, 50], each: 3 } });
    const culler = createSceneCuller(device, scene);
    const output = outputFor(culler);
    await submit((encoder) => culler.place(encoder, [1], { positions: [0, 0, 9], scales: [1, -10, 1] }));
    scene.updateMany([0, 2], { positions: [0, 0, 9] });
    scene.update(1, { data: 4 });
    await submit((encoder) => culler.cull(encoder, [ahead], output));
    expect(await readLists(culler, scene, output, [ahead])).toEqual([[[1]]]);
    expect((await recordsOf(culler)).get(1)).toMatchObject({
      position: [0, 0, 9],
      scale: [1, -10, 1],
      data: 4,
    });
  });

  test('keeps the digits of one position in plain numbers', async () => {
    const scene = sceneOf(1);
    const culler = createSceneCuller(device, scene);
    const ids = [scene.add(0)];
    await submit((encoder) =>
      culler.place(encoder, ids, { positions: [6_400_000.125, 0, 0] }, { origin: [1, 2, 3] }),
    );
    expect((await recordsOf(culler)).get(0).position).toEqual([6_400_001.125, 2, 3]);
  });

  test('skips what is not finite, out of range or past the count', async () => {
    const scene = sceneOf(7);
    const ids = scene.addMany(0, zeros(7));
    const culler = createSceneCuller(device, scene);
    const positions = Float32Array.from(
      [1, NaN, -Infinity, 4e11, 6e11, -0.5, 1].flatMap((x) => [x, 2, 3, 0]),
    );
    await submit((encoder) =>
      culler.place(
        encoder,
        bufferOf(ids),
        { positions: { buffer: bufferOf(positions), stride: 16 } },
        { origin: [4e11, 0, 0], countBuffer: bufferOf(Uint32Array.of(6)) },
      ),
    );
    const records = await recordsOf(culler);
    expect([...ids].map((id) => records.get(id).position[0])).toEqual([4e11 + 1, 0, 0, 0, 0, 4e11 - 0.5, 0]);
  });

  test('takes every part and the count from buffers of their own, and leaves a removed id removed', async () => {
    const scene = sceneOf(2);
    const ids = scene.addMany(0, zeros(2));
    scene.remove(0);
    const culler = createSceneCuller(device, scene);
    const [positions, rotations, scales, data] = [6, 8, 6, 2].map((length) =>
      bufferOf(new Float32Array(length).fill(-1)),
    );
    const countBuffer = bufferOf(Uint32Array.of(2));
    await submit((encoder) =>
      culler.place(encoder, bufferOf(ids), { positions, rotations, scales, data }, { countBuffer }),
    );
    expect(await seen(scene, [ahead], culler)).toEqual([[[1]]]);
    scene.add(0);
    await seen(scene, [ahead], culler);
    const records = await recordsOf(culler);
    expect([records.get(0), records.get(1).scale]).toEqual([scene.get(0), [-1, -1, -1]]);
  });

  test('names the cause of misuse', () => {
    const culler = createSceneCuller(device, sceneOf(3));
    const place = (...rest) => culler.place(device.createCommandEncoder(), bufferOf(12), ...rest);
    expect(() => place({ matrices: bufferOf(192) })).toThrow('could not refuse one that shears');
    expect(() => place({ position: bufferOf(36) })).toThrow('the nearest is "positions"');
    expect(() => place({})).toThrow('placements is empty');
    expect(() => place({ positions: undefined })).toThrow('placements is empty');
    expect(() => place({ positions: bufferOf(24) })).toThrow('positions has 2 elements');
    expect(() => place({ data: 1 }, { count: 4 })).toThrow('ids has room for 3');
    expect(() => place({ data: 1 }, { origin: [0, NaN, 0] })).toThrow('origin[1] is NaN');
    expect(() => place({ data: { buffer: culler.instances, size: 12 } })).toThrow(
      'data is in culler.instances',
    );
  });
});
