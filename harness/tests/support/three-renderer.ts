// A three.js renderer in Node.

import type * as Three from 'three/webgpu';
import { vi } from 'vitest';
import { globals } from 'webgpu';

const waiting: (() => void)[] = [];

/** three.js expects a page. Drawing to a render target needs only these few parts of one. */
export function stubPage(): void {
  for (const [name, value] of Object.entries(globals)) vi.stubGlobal(name, value);
  vi.stubGlobal('self', {
    requestAnimationFrame: (run: () => void) => waiting.push(run),
    cancelAnimationFrame() {},
    scheduler: { async yield() {} },
  });
  vi.stubGlobal('navigator', { gpu: { getPreferredCanvasFormat: () => 'rgba8unorm' }, userAgent: '' });
}

/** three.js renews shadow maps only when its animation loop has begun a new frame. */
export function nextFrame(): void {
  for (const run of waiting.splice(0)) run();
}

export async function createRenderer(
  three: typeof Three,
  parameters: Three.WebGPURendererParameters,
): Promise<Three.WebGPURenderer> {
  const canvas = { width: 1, height: 1, style: {}, getContext: () => ({ configure() {}, unconfigure() {} }) };
  const renderer = new three.WebGPURenderer({
    ...parameters,
    canvas: canvas as unknown as HTMLCanvasElement,
  });
  renderer.shadowMap.enabled = true;
  return renderer.init();
}
