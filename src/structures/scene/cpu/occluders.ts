import type { GrowingList } from '../lists.ts';
import type { CPU_STEP, Occluders } from '../occluders.ts';
import type { SceneStore } from '../scene.ts';
import type { ResolvedView } from '../view.ts';

/** Takes ids out of a view's lists. */
export type CpuOcclusion = (store: SceneStore, view: ResolvedView, lists: readonly GrowingList[]) => void;

export interface CpuOccluders extends Occluders {
  readonly [CPU_STEP]: CpuOcclusion;
}
