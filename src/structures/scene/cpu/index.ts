import { mustBe } from '../../../core/describe.ts';
import { type ReadonlyVec3 } from '../../../math/index.ts';
import { sortIndices } from '../../../operations/sort/cpu/index.ts';
import { GrowingList, type VisibleList } from '../lists.ts';
import { CPU_STEP } from '../occluders.ts';
import type { CpuOccluders } from './occluders.ts';
import { cullPlainly, sphereOf } from './plain.ts';
import { type Scene, type SceneStore, storeOf } from '../scene.ts';
import { simdCullOf } from './simd.ts';
import { resolveViews, type SceneView } from '../view.ts';

export type { VisibleList } from '../lists.ts';
export type { SceneDraw, SceneLevel, SceneMesh } from '../meshes.ts';
export type { InstanceIds, Placement, Placements } from '../placements.ts';
export type { Instance } from '../records.ts';
export { createScene, type Scene, type SceneOptions } from '../scene.ts';
export type { SceneView } from '../view.ts';

function isResult(out: unknown): out is GrowingList[][] {
  const isRow = (row: unknown): boolean =>
    Array.isArray(row) && row.every((list) => list instanceof GrowingList);
  return Array.isArray(out) && out.every(isRow);
}

function sortAlong(axis: ReadonlyVec3, store: SceneStore, origin: ReadonlyVec3, ids: Uint32Array): void {
  if (ids.length < 2) return;
  const depths = Float64Array.from(ids, (id) => {
    const center = sphereOf(store, id, origin);
    return axis[0] * center[0] + axis[1] * center[1] + axis[2] * center[2];
  });
  ids.set(sortIndices(depths).map((i) => ids[i]));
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
  const { draws } = store;
  const cull = simdCullOf(store) ?? cullPlainly;
  out.length = resolved.length;
  resolved.forEach((view, i) => {
    const lists = (out[i] ??= []);
    for (let draw = 0; draw < draws.length; draw++) (lists[draw] ??= new GrowingList()).visible = 0;
    lists.length = draws.length;
    for (const mesh of store.occupied) cull(store, mesh, view, lists);
    if (view.occluders) (view.occluders as CpuOccluders)[CPU_STEP](store, view, lists);
    lists.forEach((list, draw) => list.close(draws[draw].maxVisible));
    if (view.sortAxis) for (const list of lists) sortAlong(view.sortAxis, store, view.origin, list.instances);
  });
  return out;
}
