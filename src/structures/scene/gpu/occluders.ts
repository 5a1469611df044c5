import type { BufferStream } from '../../../compute/buffers.ts';
import type { Launch } from '../../../compute/launch.ts';
import type { GPU_STEP, Occluders } from '../occluders.ts';
import type { ResolvedView } from '../view.ts';
import type { SceneInstances } from './instances.ts';

/** Gives the launch, for `encoder`, that clears some of a view's marks. Those are given as u32. */
export type GpuOcclusion = (
  encoder: GPUCommandEncoder,
  instances: SceneInstances,
  view: ResolvedView,
  streams: Readonly<Record<'meshes' | 'marks', BufferStream>>,
) => Launch;

export interface GpuOccluders extends Occluders {
  readonly [GPU_STEP]: GpuOcclusion;
}
