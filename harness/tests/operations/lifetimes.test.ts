// What outlives its use is let go, and what fails leaves the rest usable.

import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { mat4Decompose, mat4FromTranslation, mat4Identity } from 'twinmath';
import { createCompute, createScene, createSceneCuller } from 'twinmath/compute';
import * as shader from 'twinmath/wgsl';
import { expect, test } from 'vitest';
import { bufferOf, device, readBuffer, submit, watchDevice } from '../support/gpu.ts';
import { outputFor } from '../support/scenes.ts';

setFlagsFromString('--expose-gc');

async function collect() {
  for (let round = 0; round < 3; round++) {
    await new Promise((resolve) => setTimeout(resolve, 10));
    runInNewContext('gc')();
  }
}

/** The shared device, as a device of its own whose buffers are made by `createBuffer`. */
function deviceWith(createBuffer) {
  const inner = watchDevice().device;
  return new Proxy(inner, { get: (_, name) => (name === 'createBuffer' ? createBuffer : inner[name]) });
}

const sceneOf = (capacity) => createScene([{ bounds: [0, 0, 0, 1], capacity, levels: [{ indexCount: 3 }] }]);

test('a dispatcher for each call compiles once, and nothing is kept of those that are dropped', async () => {
  const made = [];
  const own = deviceWith((descriptor) =>
    made[made.push(new WeakRef(device.createBuffer(descriptor))) - 1].deref(),
  );
  const scene = sceneOf(10);
  await (async () => {
    const kept = createCompute(own);
    await kept.map(shader.degToRad, [180]);
    const count = made.length;
    for (let i = 0; i < 60; i++) await createCompute(own).map(shader.degToRad, [i]);
    expect(made).toHaveLength(count);
    await kept.map(shader.degToRad, [180]);
    for (let i = 0; i < 5; i++) {
      const culler = createSceneCuller(own, scene);
      await submit((encoder) => culler.cull(encoder, [{ viewProj: mat4Identity() }], outputFor(culler, 1)));
    }
  })();
  await collect();
  expect(made.flatMap((ref) => ref.deref()?.label ?? [])).toEqual([]);
  scene.add(0);
  expect(scene.watchers.size).toBe(0);

  const watched = watchDevice();
  for (let i = 0; i < 3; i++) await createCompute(watched.device).map(shader.degToRad, [i]).then(collect);
  expect(watched.made.createComputePipeline).toBe(1);
});

test('destroying one dispatcher spares the calls of another, even one that was dropped', async () => {
  const own = watchDevice().device;
  const out = bufferOf(4);
  const encoder = device.createCommandEncoder();
  const doomed = createCompute(own);
  createCompute(own).encode.map(encoder, shader.scalarSin, [0.5], out);
  await collect();
  doomed.destroy();
  doomed.destroy();
  await submit(() => device.queue.submit([encoder.finish()]));
  expect(new Float32Array(await readBuffer(out))[0]).toBeCloseTo(Math.sin(0.5), 6);
});

test.each(['parameters', 'flags', 'bounds'])(
  'after the %s buffer cannot be made, the next call works',
  async (name) => {
    let failing = true;
    const own = createCompute(
      deviceWith((descriptor) => {
        const fails = failing && descriptor.label === `twinmath ${name}`;
        return device.createBuffer(fails ? { ...descriptor, size: 2 ** 40 } : descriptor);
      }),
    );
    const [points, out] = [bufferOf(Float32Array.of(1, 2, 3)), bufferOf(24)];
    const frame = () => submit((encoder) => own.encode.boundsOfPoints(encoder, points, out));
    await expect(own.boundsOfPoints([1, 2, 3])).rejects.toThrow(/boundsOfPoints failed on the GPU: .*size/);
    await expect(frame()).rejects.toThrow(`twinmath ${name}`);
    failing = false;
    await frame();
    expect([...new Float32Array(await readBuffer(out))]).toEqual([1, 2, 3, 1, 2, 3]);
  },
);

test('a removed id is not given out again while there is another, and then the oldest goes first', () => {
  const scene = sceneOf(4);
  const a = scene.add(0);
  scene.remove(a);
  const b = scene.add(0);
  expect(() => scene.remove(a)).toThrow('not removed since');
  const [c, d] = [scene.add(0), scene.add(0)];
  scene.remove(d);
  scene.remove(b);
  expect(scene.add(0)).toBe(a);
  scene.remove(c);
  expect([scene.add(0), scene.add(0), scene.add(0)]).toEqual([d, b, c]);
  expect(() => scene.add(0)).toThrow('which is its capacity');
});

test('an instance, or a decomposed matrix, is a placement', () => {
  const scene = sceneOf(2);
  const id = scene.add(0, mat4Decompose(mat4FromTranslation([1, 2, 3])));
  const before = scene.get(id);
  scene.update(id, before);
  expect(scene.get(id)).toEqual({ ...before, position: [1, 2, 3] });
  expect(() => scene.update(id, { mesh: 1 })).toThrow(
    "placement.mesh is 1; it must be the instance's own, 0",
  );
  expect(() => scene.update(id, { position: [0, 0, 0], translation: [1, 1, 1] })).toThrow('both');
});

test('a view that is no longer culled draws nothing', async () => {
  const scene = sceneOf(2);
  const culler = createSceneCuller(device, scene);
  const output = outputFor(culler, 2);
  const view = { viewProj: mat4Identity() };
  const visibleAfter = async (views) => {
    await submit((encoder) => culler.cull(encoder, views, output));
    return (await culler.readCounts(output)).map(([{ visible }]) => visible);
  };
  const id = scene.add(0);
  expect(await visibleAfter([view, view])).toEqual([1, 1]);
  expect(await visibleAfter([])).toEqual([0, 0]);
  expect(await visibleAfter([view, view])).toEqual([1, 1]);
  scene.remove(id);
  expect(await visibleAfter([view])).toEqual([0, 0]);
  expect(new Uint32Array(await readBuffer(output.draws))[7]).toBe(0);
  await expect(visibleAfter([{ ...view, position: [0, 0, 0] }])).rejects.toThrow('unknown key "position"');
  culler.destroy();
});
