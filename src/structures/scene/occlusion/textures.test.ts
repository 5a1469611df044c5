// The kinds of depth texture, through the snippet in a shader of the user's own.

import { createDepthPyramid, sphereOccluded } from 'twinmath/compute';
import { requestAdapter } from 'twinmath/node';
import { wgsl } from 'twinmath/wgsl';
import { afterAll, describe, expect, test } from 'vitest';
import { device as core } from '../../../../harness/tests/support/gpu.ts';
import { drawDepth } from '../../../../parity/operations/shared/depth.ts';
import { readBack, submitChecked } from '../../../../parity/runner/read-back.ts';
import { COPY_SRC, RENDER_ATTACHMENT, STORAGE, TEXTURE_BINDING } from '../../../compute/flags.ts';

const compatible = await (await requestAdapter({ featureLevel: 'compatibility' })).requestDevice();
afterAll(() => compatible.destroy());

/** Whether the pyramid of `texture` hides a small sphere at each x and depth in NDC. */
async function hidden(device, depth, texture, points, options) {
  const pyramid = createDepthPyramid(device, { depth });
  const code = wgsl`@group(0) @binding(0) var pyramid: texture_2d<f32>;
    @group(0) @binding(1) var<storage, read_write> answers: array<u32>;
    @compute @workgroup_size(1) fn main(@builtin(workgroup_id) i: vec3u) {
      var spheres = array(${points.map(([x, z]) => `vec4f(${x}, 0, ${z}, 1e-9)`).join()});
      let identity = mat4x4f(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
      answers[i.x] = u32(${sphereOccluded}(pyramid, identity, spheres[i.x], ${String(depth === 'ReverseZ')}));
    }`;
  const buffer = device.createBuffer({ size: 4 * points.length, usage: STORAGE | COPY_SRC });
  await submitChecked(device, (encoder) => {
    pyramid.build(encoder, texture, options);
    const pipeline = device.createComputePipeline({
      layout: 'auto',
      compute: { module: device.createShaderModule({ code }) },
    });
    const entries = [pyramid.view, { buffer }].map((resource, binding) => ({ binding, resource }));
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(points.length);
    pass.end();
  });
  return [...new Uint32Array(await readBack(device, buffer))];
}

describe.each([
  ['core', core],
  ['compatibility', compatible],
])('in %s mode', (_, device) => {
  test.each([
    ['depth32float', 1],
    ['depth32float', 4],
    ['depth24plus', 1],
    ['depth24plus-stencil8', 4],
    ['depth16unorm', 1],
  ])('%s with %d samples hides only what is behind every sample', async (format, samples) => {
    for (const [depth, wall, behind, far] of [
      ['WebGPU', 0.2, 0.6, 1],
      ['ReverseZ', 0.8, 0.4, 0],
    ]) {
      const images = Array.from({ length: samples }, () => new Float32Array(15).fill(wall));
      images.at(-1)[9] = far;
      const texture = await drawDepth(device, images, 5, format);
      // Behind the wall, behind the open sample, and on the wall itself.
      const points = [
        [-0.8, behind],
        [0.8, behind],
        [-0.8, wall],
      ];
      expect(await hidden(device, depth, texture, points)).toEqual([1, 0, 0]);
    }
  });
});

const LAYERED = { size: [3, 3, 2], format: 'depth32float', usage: RENDER_ATTACHMENT | TEXTURE_BINDING };

test('one layer of an array is read, where the device can', async () => {
  const texture = core.createTexture(LAYERED);
  await submitChecked(core, (encoder) => {
    const view = texture.createView({ dimension: '2d', baseArrayLayer: 1 });
    const depthStencilAttachment = { view, depthClearValue: 1, depthLoadOp: 'clear', depthStoreOp: 'store' };
    encoder.beginRenderPass({ colorAttachments: [], depthStencilAttachment }).end();
  });
  expect(await hidden(core, 'WebGPU', texture, [[0, 0.5]], { layer: 0 })).toEqual([1]);
  expect(await hidden(core, 'WebGPU', texture, [[0, 0.5]], { layer: 1 })).toEqual([0]);
  await expect(hidden(core, 'WebGPU', texture, [[0, 0.5]])).rejects.toThrow('layer is undefined');
  await expect(
    hidden(compatible, 'WebGPU', compatible.createTexture(LAYERED), [[0, 0.5]], { layer: 1 }),
  ).rejects.toThrow('on a compatibility-mode device it must be a texture of its own');
});

test('a texture that cannot be read as depth is refused by name', () => {
  const pyramid = createDepthPyramid(core, { depth: 'WebGPU' });
  const build = (texture) => () => pyramid.build(core.createCommandEncoder(), texture);
  const make = (fields) => core.createTexture({ ...LAYERED, size: [3, 3], ...fields });
  expect(build(make().createView())).toThrow('a GPUTexture, and not a view');
  expect(build(make({ format: 'r32float' }))).toThrow('a depth format');
  expect(build(make({ usage: RENDER_ATTACHMENT }))).toThrow('TEXTURE_BINDING');
});
