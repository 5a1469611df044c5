import { createCompute, createScene, createSceneCuller, sceneInstanceMatrix } from 'twinmath/compute';
import * as math from 'twinmath/f64';
import { requestAdapter } from 'twinmath/node';
import { afterAll, expect, test } from 'vitest';
import { outputFor } from '../../../harness/tests/support/scenes.ts';
import { readBack, submitChecked } from '../../../parity/runner/read-back.ts';
import { COPY_DST, COPY_SRC, RENDER_ATTACHMENT, STORAGE, VERTEX } from '../../compute/flags.ts';

// In compatibility mode, a vertex shader has no storage buffers.
const device = await (await requestAdapter({ featureLevel: 'compatibility' })).requestDevice();
afterAll(() => device.destroy());

const INDEX = 0x10;
const format = 'rgba8unorm';
const POINT = { bounds: [0, 0, 0, 0.01], levels: [{ indexCount: 1 }] };
const view = { viewProj: math.mat4Identity() };
const image = device.createTexture({ size: [64, 1], format, usage: RENDER_ATTACHMENT | 1 });
const indices = device.createBuffer({ size: 4, usage: INDEX });

/** It draws a point at `x`, in a row of 64 pixels. */
function pipelineOf(inputs, x, arrayStride, attributes) {
  const module = device.createShaderModule({
    code: `@vertex fn place(${inputs}) -> @builtin(position) vec4f { return vec4f(${x}, 0, 0.5, 1); }
      @fragment fn shade() -> @location(0) vec4f { return vec4f(1); }`,
  });
  return device.createRenderPipeline({
    layout: 'auto',
    vertex: { module, buffers: [{ arrayStride, stepMode: 'instance', attributes }] },
    fragment: { module, targets: [{ format }] },
    primitive: { topology: 'point-list' },
  });
}

const byId = pipelineOf('@location(0) id: u32', '(f32(id) + 0.5) / 32 - 1', 4, [
  { shaderLocation: 0, offset: 0, format: 'uint32' },
]);

function drawIds(pass, culler, output) {
  pass.setPipeline(byId);
  pass.setIndexBuffer(indices, 'uint32');
  culler.draw(pass, output, { slot: 0 });
}

function bundleOf(culler, output) {
  const encoder = device.createRenderBundleEncoder({ colorFormats: [format] });
  drawIds(encoder, culler, output);
  return encoder.finish();
}

/** The pixels that a frame lights. */
async function lit(before, draw) {
  const buffer = device.createBuffer({ size: 256, usage: COPY_DST | COPY_SRC });
  await submitChecked(device, (encoder) => {
    before(encoder);
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: image.createView(), loadOp: 'clear', storeOp: 'store' }],
    });
    draw(pass);
    pass.end();
    encoder.copyTextureToBuffer({ texture: image }, { buffer }, [64, 1]);
  });
  return [...new Uint32Array(await readBack(device, buffer))].flatMap((pixel, x) => (pixel ? [x] : []));
}

function stageOf(scene) {
  const culler = createSceneCuller(device, scene);
  const output = outputFor(culler, 1, device);
  const cull = (encoder = device.createCommandEncoder()) => culler.cull(encoder, [view], output);
  return { culler, output, cull, replay: (bundle) => lit(cull, (pass) => pass.executeBundles([bundle])) };
}

test('draw skips the meshes that have no instances', () => {
  const levels = [0.1, 0].map((minSize) => ({ indexCount: 1, minSize }));
  const scene = createScene(Array(500).fill({ ...POINT, capacity: 2, levels }));
  const { culler, output } = stageOf(scene);
  const drawn = (options) => {
    const offsets = [];
    const pass = { setVertexBuffer() {}, drawIndexedIndirect: (_, offset) => offsets.push(offset / 24) };
    culler.draw(pass, output, { slot: 0, ...options });
    return offsets;
  };
  const [id] = [400, 7].map((mesh) => scene.add(mesh));
  expect([{}, { level: 1 }, { mesh: 7 }, { mesh: 8 }].map(drawn)).toEqual([
    [14, 15, 800, 801],
    [15, 801],
    [14, 15],
    [],
  ]);
  scene.remove(id);
  expect(drawn()).toEqual([14, 15]);
});

test('where each mesh has its own room, a bundle recorded while it is empty lasts', async () => {
  const scene = createScene(Array(2).fill({ ...POINT, capacity: 2 }));
  const { culler, output, replay } = stageOf(scene);
  const bundle = bundleOf(culler, output);
  const ids = [scene.add(0), scene.add(1)];
  expect(await replay(bundle)).toEqual(ids);
});

test('in shared room, a bundle lasts as long as the layout, and WebGPU refuses it after that', async () => {
  const scene = createScene([POINT, POINT], { capacity: 64 });
  scene.add(0);
  const { culler, output, cull, replay } = stageOf(scene);
  const [bundle, version] = [bundleOf(culler, output), culler.layoutVersion(output)];
  scene.add(0);
  expect(await replay(bundle)).toEqual([0, 1]);
  expect(culler.layoutVersion(output)).toBe(version);

  scene.add(1);
  await expect(replay(bundle)).rejects.toThrow('stale render bundle: record it again');
  expect(culler.layoutVersion(output)).not.toBe(version);
  expect(await replay(bundleOf(culler, output))).toEqual([0, 1, 32]);

  scene.add(scene.addMesh(POINT));
  expect(cull).toThrow('and again after addMesh');
});

test('an output keeps the layout that it was culled with', async () => {
  const scene = createScene([POINT, POINT], { capacity: 64 });
  scene.add(1);
  const { culler, output, cull } = stageOf(scene);
  const frame = (encoder) => {
    cull(encoder);
    scene.add(0);
    scene.add(scene.addMesh(POINT));
    culler.cull(encoder, [view], outputFor(culler, 1, device));
  };
  expect(await lit(frame, (pass) => drawIds(pass, culler, output))).toEqual([0]);
  expect((await culler.readCounts(output))[0].map(({ visible }) => visible)).toEqual([0, 1, 0]);
});

test('a list mapped to matrices draws with no storage buffer in the vertex stage', async () => {
  const origin = [6.4e6, 0, 0];
  const scene = createScene([{ ...POINT, bounds: [0, 0, 0, 1] }], { capacity: 9 });
  scene.addMany(0, {
    positions: [8.5, 1000, -20.5].flatMap((x) => [6.4e6 + x / 32, 0, 0]),
    rotations: [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0],
    scales: 4 / 32,
  });
  const { culler, output } = stageOf(scene);
  const matrices = device.createBuffer({ size: 64 * 9, usage: STORAGE | VERTEX });
  const columns = [0, 3].map((column, shaderLocation) => ({
    shaderLocation,
    offset: 16 * column,
    format: 'float32x4',
  }));
  const pipeline = pipelineOf('@location(0) x: vec4f, @location(1) at: vec4f', '(x + at).x', 64, columns);
  const frame = (encoder) => {
    culler.cull(encoder, [{ ...view, origin }], output);
    const { listOffset, listSize, drawOffset } = culler.locate(0, 0);
    const { cell, offset } = math.vec3Split(origin);
    const visible = {
      buffer: culler.instances,
      indices: { buffer: output.lists, offset: listOffset, size: listSize },
    };
    createCompute(device).encode.map(encoder, sceneInstanceMatrix, [visible, cell, offset], matrices, {
      countBuffer: { buffer: output.draws, offset: drawOffset + 4 },
    });
  };
  const draw = (pass) => {
    pass.setPipeline(pipeline);
    pass.setIndexBuffer(indices, 'uint32');
    pass.setVertexBuffer(0, matrices);
    pass.drawIndexedIndirect(output.draws, 0);
  };
  expect(await lit(frame, draw)).toEqual([32 - 21 - 4, 32 + 8 + 4]);
});
