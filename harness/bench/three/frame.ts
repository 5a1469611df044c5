// A renderer in a page, and the times of one of its frames.

import * as three from 'three/webgpu';
import { readPixels } from '../../tests/support/three-field.ts';

export const [WIDTH, HEIGHT] = [256, 192];

export interface Frame {
  /** The time of `render()`, in milliseconds. */
  readonly cpu: number;
  /** The time until its pixels have been read. */
  readonly whole: number;
  readonly pixels: Uint32Array;
}

export async function createRenderer(): Promise<three.WebGPURenderer> {
  const renderer = await new three.WebGPURenderer().init();
  if (!('isWebGPUBackend' in renderer.backend)) throw new Error('This browser has no WebGPU');
  renderer.shadowMap.enabled = true;
  renderer.setRenderTarget(new three.RenderTarget(WIDTH, HEIGHT));
  return renderer;
}

export async function timeFrame(
  renderer: three.WebGPURenderer,
  scene: three.Scene,
  camera: three.Camera,
): Promise<Frame> {
  // WebGPURenderer renews its shadow maps once for each animation frame.
  await new Promise(requestAnimationFrame);
  const start = performance.now();
  renderer.render(scene, camera);
  const cpu = performance.now() - start;
  const pixels = await readPixels(renderer, renderer.getRenderTarget()!);
  return { cpu, whole: performance.now() - start, pixels };
}

export async function describeSetting(): Promise<string> {
  const { vendor, architecture } = (await navigator.gpu.requestAdapter())!.info;
  return `${WIDTH} × ${HEIGHT}, three.js r${three.REVISION}, on ${vendor} ${architecture}`;
}
