// Draws frames of the city to a texture and reads them back, for its test and its benchmark.

import { readBack, submitChecked } from '../../../../parity/runner/read-back.ts';
import { DEPTH_FORMAT } from '../shared/gpu.ts';
import { createRenderer, type Settings } from './renderer.ts';
import type { Depth, World } from './world.ts';

export interface Shot {
  readonly pixels: Uint32Array;
  readonly early: number;
  readonly late: number;
  /** From the start of recording until the GPU had finished. */
  readonly milliseconds: number;
}

/** `width` is a multiple of 64, so that rows need no padding. */
export function createOffscreen(
  device: GPUDevice,
  world: World,
  format: 'rgba8unorm' | 'r32uint',
  depth: Depth,
  size: [width: number, height: number],
): (settings: Settings) => Promise<Shot> {
  const { render, readDrawn } = createRenderer(device, world, format, depth, size[0]);
  const { RENDER_ATTACHMENT, TEXTURE_BINDING, COPY_SRC } = GPUTextureUsage;
  const texture = device.createTexture({ size, format, usage: RENDER_ATTACHMENT | COPY_SRC });
  const depthTexture = device.createTexture({
    size,
    format: DEPTH_FORMAT,
    usage: RENDER_ATTACHMENT | TEXTURE_BINDING,
  });
  const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.COPY_SRC;
  const buffer = device.createBuffer({ size: 4 * size[0] * size[1], usage });
  return async (settings) => {
    const start = performance.now();
    await submitChecked(device, (encoder) =>
      render({ encoder, color: texture.createView(), depthTexture }, settings),
    );
    await device.queue.onSubmittedWorkDone();
    const milliseconds = performance.now() - start;
    await submitChecked(device, (encoder) =>
      encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: 4 * size[0] }, size),
    );
    const [early, late] = await readDrawn();
    return { pixels: new Uint32Array(await readBack(device, buffer)), early, late, milliseconds };
  };
}
