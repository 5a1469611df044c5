// What the demo pages share: a device, a canvas with a depth buffer, and a frame loop.

import { isSoftware } from 'twinmath/compute';
import { DEPTH_FORMAT, type FrameInfo } from './gpu.ts';
import { addNav } from './nav.ts';

export interface Stage {
  readonly device: GPUDevice;
  readonly canvas: HTMLCanvasElement;
  readonly format: GPUTextureFormat;
  readonly software: boolean;
}

export function element<Kind extends HTMLElement = HTMLInputElement>(selector: string): Kind {
  return document.querySelector<Kind>(selector)!;
}

/** A number from the page's address. */
export function setting(name: string, fallback: number): number {
  const value = Number.parseFloat(new URLSearchParams(location.search).get(name) ?? '');
  return Number.isFinite(value) ? value : fallback;
}

export function show(id: string, value: number | string, unit = ''): void {
  element(`#${id}`).textContent = value.toLocaleString('en', { maximumFractionDigits: 2 }) + unit;
}

function showProblem(textContent: string): void {
  document.body.append(
    Object.assign(document.createElement('p'), { className: 'problem', role: 'alert', textContent }),
  );
}

/** Sets up the page's canvas. Without WebGPU it says so on the page, and gives undefined. */
export async function openStage(): Promise<Stage | undefined> {
  addNav();
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) {
    const cause = navigator.gpu
      ? 'this browser found no GPU that it may use'
      : 'this browser does not offer it here';
    showProblem(
      `This page needs WebGPU, and ${cause}. Try a current Chrome, Edge, Firefox or Safari, on localhost or HTTPS.`,
    );
    return undefined;
  }
  const device = await adapter.requestDevice();
  void device.lost.then(({ message }) => showProblem(`The GPU was lost. ${message}`));
  device.addEventListener('uncapturederror', ({ error }) => showProblem(error.message), { once: true });
  return {
    device,
    canvas: element<HTMLCanvasElement>('canvas'),
    format: navigator.gpu.getPreferredCanvasFormat(),
    software: isSoftware(adapter.info),
  };
}

/** Calls `record` for each frame and submits it, one frame at a time. The body's `data-frames` counts them. */
export async function runFrames(
  { device, canvas, format, software }: Stage,
  record: (frame: FrameInfo) => void,
): Promise<never> {
  const context = canvas.getContext('webgpu')!;
  context.configure({ device, format });
  let depth: GPUTexture | undefined;
  let before = performance.now();
  for (let frames = 1; ; frames++) {
    const now = await new Promise(requestAnimationFrame);
    const density = software ? 1 : devicePixelRatio;
    const size = [canvas.clientWidth, canvas.clientHeight].map((length) =>
      Math.min(Math.max(Math.round(length * density), 1), device.limits.maxTextureDimension2D),
    );
    if (depth?.width !== size[0] || depth.height !== size[1]) {
      [canvas.width, canvas.height] = size;
      depth?.destroy();
      const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING;
      depth = device.createTexture({ size, format: DEPTH_FORMAT, usage });
    }
    const encoder = device.createCommandEncoder();
    record({
      encoder,
      color: context.getCurrentTexture().createView(),
      depth: depth.createView(),
      depthTexture: depth,
      aspect: size[0] / size[1],
      seconds: Math.max(0, now - before) / 1000,
    });
    device.queue.submit([encoder.finish()]);
    before = now;
    await device.queue.onSubmittedWorkDone();
    document.body.dataset.frames = String(frames);
  }
}

/** Calls `onDrag` with each movement of a held pointer, in heights of the canvas. */
export function watchDrags(
  canvas: HTMLCanvasElement,
  onDrag: (dx: number, dy: number, event: PointerEvent) => void,
): void {
  canvas.addEventListener('pointerdown', ({ pointerId }) => canvas.setPointerCapture(pointerId));
  canvas.addEventListener('pointermove', (event) => {
    if (event.buttons)
      onDrag(event.movementX / canvas.clientHeight, event.movementY / canvas.clientHeight, event);
  });
}
