import { mustBe } from '../../core/describe.ts';
import { GrowingList, type VisibleList } from './lists.ts';
import { cullPlainly } from './plain.ts';
import { type Scene, storeOf } from './scene.ts';
import { simdCullOf } from './simd.ts';
import { resolveViews, type SceneView } from './view.ts';

export type { VisibleList } from './lists.ts';
export type { SceneDraw, SceneLevel, SceneMesh } from './meshes.ts';
export type { InstanceIds, Placement, Placements } from './placements.ts';
export type { Instance } from './records.ts';
export { createScene, type Scene, type SceneOptions } from './scene.ts';
export type { SceneView } from './view.ts';

function isResult(out: unknown): out is GrowingList[][] {
  const isRow = (row: unknown): boolean =>
    Array.isArray(row) && row.every((list) => list instanceof GrowingList);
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
  const resolved = resolveViews('cullScene', views);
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
    lists.forEach((list, draw) => list.close(draws[draw].maxVisible));
  });
  return out;
}
