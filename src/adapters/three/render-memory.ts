// The buffers and depth pyramids that the renders at one nesting use for one mesh. Each of those renders is submitted
// before the next begins, so they can all use the same.

import { COPY_DST, COPY_SRC, INDIRECT, STORAGE, VERTEX } from '../../compute/flags.ts';
import { createDepthPyramid, type DepthPyramid } from '../../structures/scene/occlusion/gpu/index.ts';
import type { SceneOutput } from '../../structures/scene/gpu/index.ts';
import { NAME } from './draw.ts';

/** A draw has either the whole frustum, or the two phases of occlusion culling. */
export const PHASES = ['whole', 'early', 'late'] as const;
export type Phase = (typeof PHASES)[number];

/** Whose history of occlusion to use, and which way depth runs. */
export interface Occlusion {
  readonly camera: object;
  /** One camera may draw to targets of several sizes. It is null for the canvas. */
  readonly target: object | null;
  readonly depth: DepthPyramid['depth'];
}

interface History extends Occlusion {
  readonly pyramid: DepthPyramid;
  lastRender: number;
}

/** It bounds the memory of a program that makes a camera for every frame. A `CubeCamera` takes six. */
const MOST_HISTORIES = 32;
/** A history is freed when this many renders have passed without it. */
const IDLE_RENDERS = 256;

export class RenderMemory {
  readonly outputs: Partial<Record<Phase, SceneOutput>> = {};
  /** For each phase that the current render has culled, and each level, the inputs that it has gathered already. */
  gathered: Partial<Record<Phase, Map<GPUBuffer | 'ids', GPUBuffer>[]>> = {};
  private readonly device: GPUDevice;
  private readonly histories = new Set<History>();
  private readonly pool: GPUBuffer[] = [];
  private taken = 0;
  private renderCount = 0;
  private render: GPUCommandEncoder | undefined;

  constructor(device: GPUDevice) {
    this.device = device;
  }

  /** Says whether this is another render than the last. If it is, all that the last one took is free again. */
  beginIfNew(render: GPUCommandEncoder): boolean {
    if (render === this.render) return false;
    this.render = render;
    this.taken = 0;
    this.gathered = {};
    this.renderCount++;
    for (const history of this.histories) {
      if (this.renderCount - history.lastRender < IDLE_RENDERS) continue;
      history.pyramid.destroy();
      this.histories.delete(history);
    }
    return true;
  }

  /** A buffer of at least that size, for the rest of the render. Renders ask in the same order, so few are made. */
  takeBuffer(size: number): GPUBuffer {
    const { pool } = this;
    const at = this.taken++;
    if (pool[at]?.size >= size) return pool[at];
    pool[at]?.destroy();
    const usage = STORAGE | VERTEX | INDIRECT | COPY_SRC | COPY_DST;
    return (pool[at] = this.device.createBuffer({ label: `twinmath ${NAME}`, size, usage }));
  }

  /** There is none if too many are in use. To evict one would cost each of them a new texture in every frame. */
  pyramidOf(occlusion: Occlusion): DepthPyramid | undefined {
    const { histories } = this;
    const { camera, target, depth } = occlusion;
    let history = [...histories].find((kept) => kept.camera === camera && kept.target === target);
    if (!history) {
      if (histories.size === MOST_HISTORIES) return undefined;
      history = { ...occlusion, pyramid: createDepthPyramid(this.device, { depth }), lastRender: 0 };
      histories.add(history);
    }
    history.lastRender = this.renderCount;
    return history.pyramid;
  }

  destroy(): void {
    for (const buffer of this.pool) buffer.destroy();
    for (const { pyramid } of this.histories) pyramid.destroy();
  }
}
