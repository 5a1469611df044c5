// A red triangle covers the right half of the canvas. A quarter turn takes it to the top half, and red to green.

import { quatFromAxisAngle } from 'twinmath';
import { quatRotateVec3, wgsl } from 'twinmath/wgsl';
import place from './place.wgsl';
import { angleOf } from './place.wgsl?cpu';

const paint = wgsl`@fragment fn paint(@location(0) turn: vec4f) -> @location(0) vec4f {
  return vec4f(${quatRotateVec3}(turn, vec3f(1, 0, 0)), 1);
}`;

const device = await (await navigator.gpu.requestAdapter()).requestDevice();
const context = document.querySelector('canvas').getContext('webgpu');
context.configure({ device, format: 'rgba8unorm' });

const turns = device.createBuffer({ size: 16, usage: GPUBufferUsage.VERTEX | GPUBufferUsage.COPY_DST });
device.queue.writeBuffer(turns, 0, quatFromAxisAngle([0, 0, 1], angleOf(0.25), new Float32Array(4)));

const compile = (code) => device.createShaderModule({ code });
const attributes = [{ shaderLocation: 0, offset: 0, format: 'float32x4' }];
const pipeline = await device.createRenderPipelineAsync({
  layout: 'auto',
  vertex: { module: compile(place), buffers: [{ arrayStride: 16, stepMode: 'instance', attributes }] },
  fragment: { module: compile(paint), targets: [{ format: 'rgba8unorm' }] },
});

const encoder = device.createCommandEncoder();
const view = context.getCurrentTexture().createView();
const pass = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }] });
pass.setPipeline(pipeline);
pass.setVertexBuffer(0, turns);
pass.draw(3);
pass.end();
device.queue.submit([encoder.finish()]);
await device.queue.onSubmittedWorkDone();
console.log('drawn');
