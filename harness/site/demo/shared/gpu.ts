// The WebGPU chores that the demos' renderers share. It needs no page, so benchmarks import it in Node.

import { F32_MAX, type Frustum } from 'twinmath';
import { layoutOf, type Schema, type ValueOf, writeStruct } from 'twinmath/layout';
import { defineSnippet, linearToSrgb, type Snippet } from 'twinmath/wgsl';

export const DEPTH_FORMAT: GPUTextureFormat = 'depth32float';
/** A frustum that culls nothing. */
export const EVERYTHING = { planes: Array.from({ length: 6 }, () => [0, 0, 0, F32_MAX]) } as Frustum;

export interface FrameInfo {
  readonly encoder: GPUCommandEncoder;
  readonly color: GPUTextureView;
  readonly depthTexture: GPUTexture;
  readonly aspect: number;
  /** Since the frame before, and at most a quarter. */
  readonly seconds: number;
}

/** Turns a linear colour into the sRGB that a canvas stores. */
export const encodeColor: Snippet = defineSnippet`
fn encodeColor(color: vec3f) -> vec4f {
  return vec4f(${linearToSrgb}(color.r), linearToSrgb(color.g), linearToSrgb(color.b), 1.0);
}`;

/** A buffer that starts with `data`. */
export function upload(device: GPUDevice, data: ArrayBufferView, usage: number): GPUBuffer {
  const buffer = device.createBuffer({ size: data.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
  device.queue.writeBuffer(buffer, 0, data);
  return buffer;
}

/** A uniform buffer that is laid out by a schema. */
export function createUniforms<S extends Schema>(
  device: GPUDevice,
  schema: S,
): { buffer: GPUBuffer; write(value: ValueOf<S>): void } {
  const bytes = new Uint8Array(layoutOf(schema, 'uniform').size);
  const buffer = upload(device, bytes, GPUBufferUsage.UNIFORM);
  return {
    buffer,
    write(value) {
      writeStruct(schema, bytes, value);
      device.queue.writeBuffer(buffer, 0, bytes);
    },
  };
}

/** Binds buffers in their order, from binding 0. */
export function bindBuffers(
  device: GPUDevice,
  layout: GPUBindGroupLayout,
  buffers: readonly GPUBuffer[],
): GPUBindGroup {
  const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
  return device.createBindGroup({ layout, entries });
}

/** Begins the pass of a frame that has only one. */
export function beginOnlyPass(
  { encoder, color, depthTexture }: FrameInfo,
  depthClearValue: number,
  clearValue?: GPUColor,
): GPURenderPassEncoder {
  return encoder.beginRenderPass({
    colorAttachments: [{ view: color, clearValue, loadOp: 'clear', storeOp: 'store' }],
    depthStencilAttachment: {
      view: depthTexture.createView(),
      depthClearValue,
      depthLoadOp: 'clear',
      depthStoreOp: 'discard',
    },
  });
}
