import { mustBe } from '../../../core/describe.ts';
import { CPU_STEP } from '../occluders.ts';
import { type Scene, storeOf } from '../scene.ts';
import { resolveViews, type SceneView } from '../view.ts';
import { fillLists, GrowingList, type VisibleList } from './lists.ts';
import type { CpuOccluders } from './occluders.ts';
import { findPlainly } from './plain.ts';
import { findWithSimd } from './simd.ts';

export type { VisibleList } from './lists.ts';
export type { SceneDraw, SceneLevel, SceneMesh } from '../meshes.ts';
export type { Placement } from '../placement.ts';
export type { InstanceIds, Placements } from '../placements.ts';
export type { Instance } from '../records.ts';
export { createScene, type Scene, type SceneOptions } from '../scene.ts';
export type { SceneView } from '../view.ts';

function isRow(row: unknown): boolean {
  if (!Array.isArray(row)) return false;
  for (let draw = 0; draw < row.length; draw++) if (!(row[draw] instanceof GrowingList)) return false;
  return true;
}

function isResult(out: unknown): out is GrowingList[][] {
  return Array.isArray(out) && out.every(isRow);
}

/**
 * The CPU twin of `createSceneCuller`, computed in f64. For each view, it gives a list for each of `scene.draws`.
 * `out` is an earlier result, or `[]`: it is overwritten and given back, and its memory is used again.
 */
export function cullScene(
  scene: Scene,
  views: readonly SceneView[],
  out: VisibleList[][] = [],
): VisibleList[][] {
  const store = storeOf('cullScene', scene);
  const resolved = resolveViews('cullScene', views, 'bulk');
  if (!isResult(out))
    throw new TypeError(mustBe('cullScene: out', out, 'an earlier result of cullScene, or []'));
  const { block, found } = store.memory;
  out.length = resolved.length;
  resolved.forEach((view, i) => {
    if (block.workspace) findWithSimd(block.workspace, store, view);
    else findPlainly(store, view);
    (view.occluders as CpuOccluders | undefined)?.[CPU_STEP](store, view);
    fillLists((out[i] ??= []), store.draws, found, view.sortAxis !== undefined);
  });
  return out;
}
