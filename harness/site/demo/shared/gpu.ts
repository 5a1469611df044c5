// The WebGPU chores that the demos' renderers share. It needs no page, so benchmarks import it in Node.

import { F32_MAX, type Frustum } from 'twinmath';

export const DEPTH_FORMAT: GPUTextureFormat = 'depth32float';
/** A frustum that culls nothing. */
export const EVERYTHING = { planes: Array.from({ length: 6 }, () => [0, 0, 0, F32_MAX]) } as Frustum;

export interface FrameInfo {
  readonly encoder: GPUCommandEncoder;
  readonly color: GPUTextureView;
  readonly depth: GPUTextureView;
  readonly depthTexture: GPUTexture;
  readonly aspect: number;
  /** Since the frame before. */
  readonly seconds: number;
}

/** A buffer that starts with `data`. */
export function upload(device: GPUDevice, data: ArrayBufferView, usage: number): GPUBuffer {
  const buffer = device.createBuffer({ size: data.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
  device.queue.writeBuffer(buffer, 0, data);
  return buffer;
}
