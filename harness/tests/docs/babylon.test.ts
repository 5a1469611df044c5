// Runs the recipe of docs/engines.md in Babylon.js itself, on a stand-in for a canvas.

import * as babylon from '@babylonjs/core';
import { mat4FromRotationTranslationScale } from 'twinmath';
import { createScene } from 'twinmath/compute';
import { requestAdapter } from 'twinmath/node';
import { expect, onTestFinished, test, vi } from 'vitest';
import { globals } from 'webgpu';
import { near, unitQuats } from '../../../parity/domains/index.ts';
import { Random } from '../../../parity/runner/random.ts';
import { readBack, submitChecked } from '../../../parity/runner/read-back.ts';
import { COPY_DST, COPY_SRC } from '../../../src/compute/flags.ts';
import { importRecipe } from './recipes.ts';

const SIZE = 64;

async function openEngine() {
  onTestFinished(() => vi.unstubAllGlobals());
  for (const [name, value] of Object.entries(globals)) vi.stubGlobal(name, value);
  // Dawn's sets of features lack the `forEach` of a browser's.
  const adapter = await requestAdapter();
  Object.getPrototypeOf(adapter.features).forEach ??= function (visit) {
    for (const feature of this) visit(feature);
  };
  vi.stubGlobal('navigator', {
    gpu: { requestAdapter: async () => adapter, getPreferredCanvasFormat: () => 'rgba8unorm' },
  });
  let texture;
  const context = {
    configure: ({ device, format, usage }) =>
      (texture = device.createTexture({ size: [SIZE, SIZE], format, usage })),
    unconfigure() {},
    getCurrentTexture: () => texture,
  };
  const canvas = Object.assign(new EventTarget(), {
    width: SIZE,
    height: SIZE,
    style: {},
    setAttribute() {},
    getContext: () => context,
  });
  const engine = new babylon.WebGPUEngine(canvas, { antialias: false });
  await engine.initAsync();
  const device = engine._device;

  async function pixelsOf(scene) {
    await scene.whenReadyAsync();
    const buffer = device.createBuffer({ size: 4 * SIZE * SIZE, usage: COPY_DST | COPY_SRC });
    await submitChecked(device, (encoder) => {
      engine.beginFrame();
      scene.render();
      engine.endFrame();
      encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: 4 * SIZE }, [SIZE, SIZE]);
    });
    return new Uint8Array(await readBack(device, buffer));
  }
  return { engine, pixelsOf };
}

test('the Babylon.js recipe draws what thin instances do, and follows edits', async () => {
  const { drawCulled } = await importRecipe('docs/engines.md', '@babylonjs/core');
  const { engine, pixelsOf } = await openEngine();
  const [plain, culled] = [0, 1].map(() => {
    const scene = new babylon.Scene(engine);
    const camera = new babylon.TargetCamera('camera', new babylon.Vector3(1, 2, -3), scene);
    new babylon.HemisphericLight('light', new babylon.Vector3(1, 2, -1), scene);
    return { scene, camera, mesh: babylon.CreateBox('box', {}, scene) };
  });
  const levels = [{ indexCount: culled.mesh.getTotalIndices() }];
  const instances = createScene([{ bounds: [0, 0, 0, 0.87], levels }], { capacity: 400 });
  drawCulled(culled.mesh, instances);
  expect(new Set(new Uint32Array((await pixelsOf(culled.scene)).buffer)).size).toBe(1);

  const random = new Random(3, 'Babylon.js');
  const matrices = [];
  for (const turn of [0, 2]) {
    const added = Array.from({ length: 200 }, () => [
      ...mat4FromRotationTranslationScale(unitQuats(random), near(random, [0, 0, 0], 20), [1, 2, 1]),
    ]).flat();
    matrices.push(...added);
    instances.addMany(0, { matrices: added });
    plain.mesh.thinInstanceSetBuffer('matrix', Float32Array.from(matrices));
    plain.camera.rotation.y = culled.camera.rotation.y = turn;
    const [expected, actual] = [await pixelsOf(plain.scene), await pixelsOf(culled.scene)];
    expect(new Set(expected).size).toBeGreaterThan(20);
    // The matrices are rounded differently, which can move an edge across a pixel's centre.
    expect(actual.filter((value, i) => Math.abs(value - expected[i]) > 1).length).toBeLessThanOrEqual(12);
  }
  engine.dispose();
});
