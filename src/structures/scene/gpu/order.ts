// The launches that sort one view's lists by depth. Their WGSL is in shaders/operations/scene-order.wgsl.

import type { BufferStream } from '../../../compute/buffers.ts';
import { specialize } from '../../../compute/kernel.ts';
import { orderEntries, orderLists, orderDrawKeys } from '../../../compute/kernels.generated.ts';
import { type Launch, launch } from '../../../compute/launch.ts';
import { f32, u32, vec3u } from '../../../layout/primitives.ts';
import {
  mat4Inverse,
  mat4TransformPoint,
  scalarClamp,
  SPLIT_CELL_SIZE,
  SPLIT_MAX,
  type Vec3,
  vec3Split,
} from '../../../math/index.ts';
import { planScan } from '../../../compute/totals.ts';
import { flipOf } from '../../../operations/sort/description.ts';
import { planSort } from '../../../operations/sort/gpu/plan.ts';
import { ARGUMENT_INSTANCE_COUNT } from '../offsets.ts';
import type { ResolvedView } from '../view.ts';
import type { SceneInstances } from './instances.ts';
import { SceneInstance } from './snippets.ts';
import type { SceneTables } from './tables.ts';

const listEntries = /* @__PURE__ */ specialize(orderEntries, '', [SceneInstance]);

/** Depths are in f32, so they are measured from a cell in the view, however far away its origin is. */
function depthOriginOf({ viewProj: m, origin }: ResolvedView): Vec3 {
  // Half of a perspective view's depths are close to its eye. Of an orthographic view's, the nearest to the origin is best.
  const z = m[3] === 0 && m[7] === 0 && m[11] === 0 ? scalarClamp(m[14] / m[15], 0, 1) : 0.5;
  const point = mat4TransformPoint(mat4Inverse(Float64Array.from(m)), [0, 0, z]);
  const moved = (axis: number): number =>
    scalarClamp(
      origin[axis] + SPLIT_CELL_SIZE * Math.round(point[axis] / SPLIT_CELL_SIZE),
      -SPLIT_MAX,
      SPLIT_MAX,
    );
  return [moved(0), moved(1), moved(2)];
}

/** `lists` and `drawArguments` are the view's own. The work follows how many instances they hold. */
export function planOrder(
  { context, records: instances }: SceneInstances,
  { layout, meshes, draws }: SceneTables,
  view: ResolvedView,
  lists: BufferStream,
  drawArguments: BufferStream,
): Launch[] {
  const count = Math.min(instances.count, layout.listRoom);
  const regrouped = layout.listCount > 1;
  if (count === 0) return [];
  const drawCount = drawArguments.count;
  const [limit] = context.scratch('scene order count', [[u32, 1]]);
  const [starts, entries, depths, byDepth, byDraw] = context.scratch('scene order', [
    [u32, drawCount],
    [vec3u, count],
    [f32, count],
    [u32, count],
    [u32, count],
  ]);
  const drawKeys = { ...depths, type: u32 };
  const instanceCounts = {
    ...drawArguments,
    type: u32,
    start: drawArguments.start + ARGUMENT_INSTANCE_COUNT,
    width: 1,
  };
  const regroup = (): Launch[] => [
    launch({ kernel: orderDrawKeys, count, limit, streams: { entries, byDepth, drawKeys } }),
    ...planSort(context, drawKeys, byDraw, flipOf(u32), limit, 32 - Math.clz32(drawCount - 1)),
  ];
  return [
    ...planScan(
      context,
      { workgroupSize: 64, perInvocation: 32, count: drawCount },
      instanceCounts,
      starts,
      0,
      limit,
    ),
    launch({
      kernel: listEntries,
      count,
      limit,
      params: { axis: view.sortAxis!, drawCount, ...vec3Split(depthOriginOf(view)) },
      streams: { starts, draws, meshes, instances, lists, entries, depths },
    }),
    ...planSort(context, depths, byDepth, flipOf(f32), limit),
    ...(regrouped ? regroup() : []),
    launch({
      kernel: orderLists,
      count,
      limit,
      params: { regrouped: Number(regrouped) },
      streams: { entries, byDepth, byDraw, lists },
    }),
  ];
}
