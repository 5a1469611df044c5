// The launches that sort one view's lists by depth. Their WGSL is in shaders/operations/scene-order.wgsl.

import type { BufferStream } from '../../../compute/buffers.ts';
import { specialize } from '../../../compute/kernel.ts';
import { orderEntries, orderLists, orderDrawKeys } from '../../../compute/kernels.generated.ts';
import { type Launch, launch } from '../../../compute/launch.ts';
import { f32, u32, vec3u } from '../../../layout/primitives.ts';
import { type ReadonlyVec3, vec3Split } from '../../../math/index.ts';
import { planScan } from '../../../compute/totals.ts';
import { flipOf } from '../../../operations/sort/description.ts';
import { planSort } from '../../../operations/sort/gpu/plan.ts';
import type { SceneInstances } from './instances.ts';
import { SceneInstance } from './snippets.ts';
import type { SceneTables } from './tables.ts';

const listEntries = /* @__PURE__ */ specialize(orderEntries, '', [SceneInstance]);

/** `lists` and `drawArguments` are the view's own. The work follows how many instances they hold. */
export function planOrder(
  { context, records: instances }: SceneInstances,
  { layout, meshes, draws }: SceneTables,
  origin: ReadonlyVec3,
  axis: ReadonlyVec3,
  lists: BufferStream,
  drawArguments: BufferStream,
): Launch[] {
  const lengths = layout.listLengths.filter((length) => length > 0);
  const count = Math.min(
    instances.count,
    lengths.reduce((sum, length) => sum + length, 0),
  );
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
  const instanceCounts = { ...drawArguments, type: u32, start: drawArguments.start + 1, width: 1 };
  const regroup = (): Launch[] => [
    launch({ kernel: orderDrawKeys, count, limit, streams: { entries, byDepth, drawKeys } }),
    ...planSort(context, drawKeys, byDraw, flipOf(u32), limit),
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
      params: { axis, drawCount, ...vec3Split(origin) },
      streams: { starts, draws, meshes, instances, lists, entries, depths },
    }),
    ...planSort(context, depths, byDepth, flipOf(f32), limit),
    ...(lengths.length > 1 ? regroup() : []),
    launch({
      kernel: orderLists,
      count,
      limit,
      params: { regrouped: Number(lengths.length > 1) },
      streams: { entries, byDepth, byDraw, lists },
    }),
  ];
}
