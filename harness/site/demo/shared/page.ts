// What the demo pages share: a device, a canvas with a depth buffer, a panel and a frame loop.

import { scalarClamp } from 'twinmath';
import { isSoftware } from 'twinmath/compute';
import { requestAdapter } from './adapter.ts';
import { find } from './find.ts';
import { DEPTH_FORMAT, type FrameInfo } from './gpu.ts';
import { addNav } from './nav.ts';

export interface Stage {
  readonly device: GPUDevice;
  readonly canvas: HTMLCanvasElement;
  readonly format: GPUTextureFormat;
  readonly software: boolean;
}

/** A number from the page's address. */
export function setting(name: string, fallback: number): number {
  const value = Number.parseFloat(new URLSearchParams(location.search).get(name) ?? '');
  return Number.isFinite(value) ? value : fallback;
}

export function show(id: string, value: number | string, unit = ''): void {
  const [target, text] = [find(`#${id}`), value.toLocaleString('en', { maximumFractionDigits: 2 }) + unit];
  if (target.textContent !== text) target.textContent = text;
}

/** Shows the page's picture in place of the demo, with the first problem that it met. */
function showProblem(problem: string): void {
  if (document.querySelector('.problem')) return;
  const textContent = `You see a picture of the demo. ${problem}`;
  find<HTMLDetailsElement>('.panel').open = true;
  document.body.append(
    Object.assign(document.createElement('p'), { className: 'problem', role: 'alert', textContent }),
  );
}

async function openStage(): Promise<Stage> {
  const adapter = await requestAdapter();
  const device = await adapter.requestDevice();
  void device.lost.then(({ message }) => showProblem(`The GPU was lost. ${message}`));
  device.addEventListener('uncapturederror', ({ error }) => showProblem(error.message));
  return {
    device,
    canvas: find<HTMLCanvasElement>('canvas'),
    format: navigator.gpu.getPreferredCanvasFormat(),
    software: isSoftware(adapter.info),
  };
}

/** The hints and buttons suit the device's main pointer, and then whichever kind was last used. */
function followPointer(): void {
  const { classList } = document.body;
  classList.toggle('touch', matchMedia('(pointer: coarse)').matches);
  addEventListener('pointerdown', ({ pointerType, target }) => {
    // The buttons for touch stay while a mouse is using them.
    if (!(target as Element).closest('.keys')) classList.toggle('touch', pointerType !== 'mouse');
  });
}

/**
 * Sets up the page and runs the demo on it. Whatever stops the demo is told on the page. Reset restores the panel's
 * controls, and the demo listens for the event `reset` to restore the rest.
 */
export async function startDemo(demo: (stage: Stage) => Promise<void>): Promise<void> {
  addNav();
  followPointer();
  // On a small screen an open panel would hide much of the scene.
  find<HTMLDetailsElement>('.panel').open = innerWidth >= 760 && innerHeight >= 500;
  try {
    const stage = await openStage();
    document.body.classList.toggle('software', stage.software);
    await demo(stage);
  } catch (error) {
    console.error(error);
    showProblem((error as Error).message);
  }
}

/**
 * Calls `record` for each frame and submits it, one frame at a time. The body's `data-frames` counts them.
 * The density is the canvas's pixels for each CSS pixel, and any demo's address may set it: ?density=0.5
 */
export async function runFrames(
  { device, canvas, format, software }: Stage,
  record: (frame: FrameInfo) => void,
  softwareDensity = 1,
): Promise<never> {
  const context = canvas.getContext('webgpu')!;
  context.configure({ device, format });
  let depth: GPUTexture | undefined;
  let before = performance.now();
  for (let frames = 1; ; frames++) {
    const now = await new Promise(requestAnimationFrame);
    const density = setting('density', software ? softwareDensity : Math.min(devicePixelRatio, 2));
    const size = [canvas.clientWidth, canvas.clientHeight].map((length) =>
      scalarClamp(Math.round(length * density), 1, device.limits.maxTextureDimension2D),
    );
    if (depth?.width !== size[0] || depth.height !== size[1]) {
      [canvas.width, canvas.height] = size;
      depth?.destroy();
      const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING;
      depth = device.createTexture({ size, format: DEPTH_FORMAT, usage });
    }
    const milliseconds = Math.max(0, now - before);
    const encoder = device.createCommandEncoder();
    record({
      encoder,
      color: context.getCurrentTexture().createView(),
      depthTexture: depth,
      aspect: size[0] / size[1],
      // A tab that was hidden comes back with a long frame.
      seconds: Math.min(milliseconds / 1000, 0.25),
    });
    device.queue.submit([encoder.finish()]);
    show('frame', Math.round(milliseconds), ' ms');
    before = now;
    await device.queue.onSubmittedWorkDone();
    document.body.dataset.frames = String(frames);
  }
}
