// What a scene knows of a depth pyramid. Each pyramid brings its own step of the cull, so that a program which makes
// none ships none of their code.

import { mustBe } from '../../core/describe.ts';
import type { BufferStream } from '../../compute/buffers.ts';
import type { Launch } from '../../compute/launch.ts';
import type { SceneInstances } from './gpu/instances.ts';
import type { GrowingList } from './lists.ts';
import type { SceneStore } from './scene.ts';
import type { ResolvedView } from './view.ts';

/** Which way depth runs: from 0 at the near plane to 1 at the far one, or the reverse. */
export type DepthDirection = 'WebGPU' | 'ReverseZ';

/** A result of `createDepthPyramid`: that of `twinmath/compute` for a culler, or of `twinmath/bulk` for `cullScene`. */
export interface Occluders {
  /** Which way the depth that it is built from runs. */
  readonly depth: DepthDirection;
  /** Builds the pyramid. Its arguments differ between the CPU and the GPU. */
  build(...args: never[]): void;
}

/** Gives the launch, for `encoder`, that clears some of a view's marks. Those are given as u32. */
export type GpuOcclusion = (
  encoder: GPUCommandEncoder,
  instances: SceneInstances,
  view: ResolvedView,
  streams: Readonly<Record<'meshes' | 'marks', BufferStream>>,
) => Launch;

/** Takes ids out of a view's lists. */
export type CpuOcclusion = (store: SceneStore, view: ResolvedView, lists: readonly GrowingList[]) => void;

export const gpuOcclusions: WeakMap<Occluders, GpuOcclusion> = /* @__PURE__ */ new WeakMap();
export const cpuOcclusions: WeakMap<Occluders, CpuOcclusion> = /* @__PURE__ */ new WeakMap();

export function checkOccluders(label: string, occluders: Occluders, side: 'bulk' | 'compute'): void {
  if (!(side === 'bulk' ? cpuOcclusions : gpuOcclusions).has(occluders))
    throw new TypeError(mustBe(label, occluders, `a pyramid from createDepthPyramid of twinmath/${side}`));
}
