// Frames that are out of the ordinary: the layout changes part of the way through, or an instance has no bounds.

import { createScene, createSceneCuller, precompile } from 'twinmath/compute';
import * as math from 'twinmath/f64';
import { describe, expect, test } from 'vitest';
import { cullerSides } from '../../../harness/tests/support/cullers.ts';
import { bufferOf, device, readBuffer, submit } from '../../../harness/tests/support/gpu.ts';
import { outputFor, visibleIn } from '../../../harness/tests/support/scenes.ts';
import { RADIUS } from './offsets.ts';

const MESH = { bounds: [0, 0, 0, 1], levels: [{ indexCount: 3 }] };
const ahead = { viewProj: math.mat4PerspectiveDegWebGPU(20, 1, 0.1, Infinity) };
const position = [0, 0, -9];

test('a cull that was recorded before the layout changed lists no id under a mesh that has lost it', async () => {
  const scene = createScene([MESH, MESH], { capacity: 3 });
  const [first] = [0, 0].map((mesh) => scene.add(mesh, { position }));
  const culler = createSceneCuller(device, scene);
  const [before, after] = [0, 1].map(() => outputFor(culler));
  await submit((encoder) => {
    culler.cull(encoder, [ahead], before);
    scene.remove(first);
    // One takes an id that the first mesh never used, and one takes the id that it gave up.
    scene.addMany(1, { positions: [...position, ...position] });
    culler.cull(encoder, [ahead], after);
  });
  expect(await visibleIn(culler, before)).toEqual([1, 0]);
  expect(await visibleIn(culler, after)).toEqual([1, 2]);
});

test('nor does it list an id that changes its mesh later still', async () => {
  const scene = createScene([MESH, MESH], { capacity: 3 });
  const [first] = [0, 0].map((mesh) => scene.add(mesh, { position }));
  const culler = createSceneCuller(device, scene);
  const [before, after] = [0, 1].map(() => outputFor(culler));
  await submit((encoder) => {
    culler.cull(encoder, [ahead], before);
    scene.add(1, { position });
    culler.cull(encoder, [ahead], after);
    scene.remove(first);
    scene.add(1, { position });
    culler.cull(encoder, [ahead], after);
  });
  expect(await visibleIn(culler, before)).toEqual([1, 0]);
  expect(await visibleIn(culler, after)).toEqual([1, 2]);
});

test.each([
  [
    'a cull that throws',
    async (cull) => expect(() => cull(device.createCommandEncoder(), [{}])).toThrow('viewProj'),
  ],
  ['precompile', (cull) => precompile(device, (encoder) => cull(encoder, [ahead]))],
])('%s changes nothing for a cull that is yet to be submitted', async (_, interrupt) => {
  const scene = createScene([MESH, MESH], { capacity: 8 });
  const [first] = [0, 0, 0, 0, 1, 1, 1, 1].map((mesh) => scene.add(mesh, { position }));
  const culler = createSceneCuller(device, scene);
  const output = outputFor(culler);
  const encoder = device.createCommandEncoder();
  culler.cull(encoder, [ahead], output);
  scene.remove(first);
  scene.add(1, { position: [0, 0, 9] });
  await interrupt((other, views) => culler.cull(other, views, output));
  device.queue.submit([encoder.finish()]);
  expect(await visibleIn(culler, output)).toEqual([4, 4]);
});

test('precompile leaves an output with the layout of what is in it', async () => {
  const scene = createScene([MESH, MESH], { capacity: 100 });
  scene.add(1, { position });
  const culler = createSceneCuller(device, scene);
  const output = outputFor(culler);
  const frame = (encoder) => culler.cull(encoder, [ahead], output);
  await submit(frame);
  const version = culler.layoutVersion(output);
  scene.add(0, { position });
  await precompile(device, frame);
  expect(culler.layoutVersion(output)).toBe(version);
  await submit(frame);
  expect(culler.layoutVersion(output)).not.toBe(version);
});

describe('a mesh with unbounded bounds', () => {
  const levels = [{ indexCount: 6, minSize: 0.5 }, { indexCount: 3 }];
  const skyOf = () => createScene([{ bounds: [0, 0, 0, math.F32_MAX], capacity: 2, levels }]);

  test.each(cullerSides)(
    'is always drawn at its finest level, on the $name',
    async ({ cullerOf, pyramidOf }) => {
      const scene = skyOf();
      const ids = [1, 1000].map((scale) => scene.add(0, { position: [1e9, 0, 1e9], scale }));
      const [occluders] = pyramidOf('WebGPU');
      expect(await cullerOf(scene)([ahead, { ...ahead, occluders }])).toEqual([
        [ids, []],
        [ids, []],
      ]);
    },
  );

  test('keeps a finite radius when the GPU scales it', async () => {
    const scene = skyOf();
    const ids = bufferOf(Uint32Array.of(scene.add(0)));
    const culler = createSceneCuller(device, scene);
    await submit((encoder) => culler.place(encoder, ids, { scales: 1000 }));
    const radius = new Float32Array(await readBuffer(culler.instances))[RADIUS];
    expect(radius).toBeGreaterThan(2 ** 64);
    expect(radius).toBeLessThan(Infinity);
  });
});
