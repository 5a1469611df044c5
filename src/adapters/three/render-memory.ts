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
  readonly depth: DepthPyramid['depth'];
}

/** The cameras whose history is kept. One more only draws its whole frustum for a frame or two. */
const MOST_PYRAMIDS = 4;

export class RenderMemory {
  readonly outputs: Partial<Record<Phase, SceneOutput>> = {};
  /** For each phase that the current render has culled, and each level, the inputs that it has gathered already. */
  gathered: Partial<Record<Phase, Map<GPUBuffer | 'ids', GPUBuffer>[]>> = {};
  private readonly device: GPUDevice;
  /** By camera, from the one that was used longest ago. */
  private readonly pyramids = new Map<object, DepthPyramid>();
  private readonly pool: GPUBuffer[] = [];
  private taken = 0;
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

  pyramidOf({ camera, depth }: Occlusion): DepthPyramid {
    const { pyramids } = this;
    const pyramid = pyramids.get(camera) ?? createDepthPyramid(this.device, { depth });
    pyramids.delete(camera);
    if (pyramids.size === MOST_PYRAMIDS) {
      const [[oldest, dropped]] = pyramids;
      pyramids.delete(oldest);
      dropped.destroy();
    }
    pyramids.set(camera, pyramid);
    return pyramid;
  }

  destroy(): void {
    for (const made of [...this.pool, ...this.pyramids.values()]) made.destroy();
  }
}
