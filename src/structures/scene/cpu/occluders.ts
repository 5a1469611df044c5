import type { CPU_STEP, Occluders } from '../occluders.ts';
import type { SceneStore } from '../scene.ts';
import type { ResolvedView } from '../view.ts';

/** Takes instances out of the scene's `found`. */
type CpuOcclusion = (store: SceneStore, view: ResolvedView) => void;

export interface CpuOccluders extends Occluders {
  readonly [CPU_STEP]: CpuOcclusion;
}
