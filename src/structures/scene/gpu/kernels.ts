// The launches that cull a frame's views. Their WGSL is in shaders/operations/scene.wgsl.

import { _SceneView } from '../../../arrays/signatures.generated.ts';
import { rangeOf } from '../../../arrays/strides.ts';
import { packNumbers } from '../../../arrays/values.ts';
import { ALIGNMENT_WORDS } from '../../../compute/bindings.ts';
import { type BufferStream, packedStream } from '../../../compute/buffers.ts';
import { specialize } from '../../../compute/kernel.ts';
import { sceneClassify, sceneClear, sceneCount, sceneScatter } from '../../../compute/kernels.generated.ts';
import { type Launch, launch } from '../../../compute/launch.ts';
import type { Tuning } from '../../../compute/tuning.ts';
import { u32, vec4u } from '../../../layout/primitives.ts';
import { scalarClamp, vec3Split } from '../../../math/index.ts';
import { scanTotals } from '../../../compute/totals.ts';
import type { SceneInstances } from './instances.ts';
import { GPU_STEP } from '../occluders.ts';
import type { GpuOccluders } from './occluders.ts';
import { planOrder } from './order.ts';
import { MESH, MOST_VIEWS, RUN } from '../offsets.ts';
import { SceneInstance } from './snippets.ts';
import type { SceneTables } from './tables.ts';
import type { ResolvedView } from '../view.ts';

/** The marks of this many ids, for all of a pass's views, take half of the least workgroup memory. */
const LARGEST_TILE = 1024;

const classify = /* @__PURE__ */ specialize(sceneClassify, '', [SceneInstance]);

/** The tile that is nearest to the tuning, of those that are whole runs and cover the largest scene in one dispatch. */
function tileOf(tuning: Tuning): { workgroupSize: number; perInvocation: number } {
  const workgroupSize = scalarClamp(tuning.workgroupSize, 64, 256);
  if (!tuning.striped) return { workgroupSize, perInvocation: RUN };
  const most = Math.floor(LARGEST_TILE / workgroupSize / 4);
  return { workgroupSize, perInvocation: 4 * Math.min(Math.ceil(tuning.elementsPerInvocation / 4), most) };
}

function packViews(views: readonly ResolvedView[]): ArrayLike<number> {
  const flat: number[] = [];
  for (const { frustum, origin, lens } of views) {
    const [from, eye] = [vec3Split(origin), vec3Split(lens.eye)];
    for (const plane of frustum.planes) flat.push(plane[0], plane[1], plane[2], plane[3]);
    flat.push(...from.cell, Number(lens.perspective), ...from.offset, lens.magnification);
    flat.push(...eye.cell, 0, ...eye.offset, 0);
  }
  return packNumbers(_SceneView, flat);
}

/** What all the launches of one `cull` work with. */
interface Cull {
  readonly encoder: GPUCommandEncoder;
  readonly instances: SceneInstances;
  readonly tables: SceneTables;
}

/** The invocations that take chunks. One more than there can be finds the running counts at the end of the last mesh. */
function chunkLanesOf({ chunks }: SceneInstances): number {
  return chunks.order.count + 1;
}

/** How many views one pass can take, so that their lists fit one binding, and so does their working memory. */
function viewsPerPass({ instances, tables }: Cull): number {
  const { context, live } = instances;
  const { workgroupSize } = tileOf(context.tuning);
  const groups = Math.ceil(chunkLanesOf(instances) / workgroupSize);
  const scratchWords =
    4 * (live.count + 2 * groups * workgroupSize) + tables.layout.levels * groups + 5 * ALIGNMENT_WORDS;
  const fit =
    (context.limits.bindingWords - ALIGNMENT_WORDS) / Math.max(tables.layout.listWords, scratchWords);
  return scalarClamp(Math.floor(fit), 1, MOST_VIEWS);
}

/** One pass over the instances: it marks, counts, sums and scatters. `lists` and `drawArguments` are its views' own. */
function planPass(
  { encoder, instances, tables }: Cull,
  views: readonly ResolvedView[],
  lists: BufferStream,
  drawArguments: BufferStream,
): Launch[] {
  const { context, records, live } = instances;
  const { layout, meshes, draws } = tables;
  const { levels } = layout;
  const { chunks, index, order } = instances.chunks;
  const lanes = chunkLanesOf(instances);
  const { workgroupSize, perInvocation } = tileOf(context.tuning);
  const [runs, viewCount, drawCount] = [live.count, views.length, layout.listStarts.length];
  const groups = Math.ceil(lanes / workgroupSize);
  const [marks, chunkMarks, before, totals] = context.scratch('scene', [
    [vec4u, viewCount * runs],
    [vec4u, viewCount * groups * workgroupSize],
    [vec4u, viewCount * groups * workgroupSize],
    [u32, viewCount * levels * groups],
  ]);
  const markWords = packedStream(u32, marks.memory as GPUBuffer, marks.start, 4 * marks.count);
  const occlusions = views.flatMap((view, i) => {
    if (!view.occluders) return [];
    const own = rangeOf(markWords, 4 * i * runs, 4 * runs);
    return (view.occluders as GpuOccluders)[GPU_STEP](encoder, instances, view, { meshes, marks: own });
  });
  const params = { runs, groups, levels, meshCount: meshes.count, drawCount, listWords: layout.listWords };
  const meshOf = { ...records, type: u32, start: MESH, width: 1 };
  const counted = { chunks, index, order, chunkMarks, before, totals };
  return [
    launch({
      kernel: classify,
      count: records.count,
      workgroupSize,
      perInvocation,
      params: { views: packViews(views), viewCount, runs },
      streams: { meshes, draws, instances: records, live, marks },
    }),
    ...occlusions,
    launch({
      kernel: sceneCount,
      count: lanes,
      workgroupSize,
      workgroups: [groups, viewCount],
      params,
      streams: { meshOf, marks: markWords, ...counted },
    }),
    scanTotals(totals, totals.count),
    launch({
      kernel: sceneScatter,
      count: lanes,
      workgroupSize,
      perInvocation: RUN,
      workgroups: [Math.max(groups, Math.ceil(drawCount / workgroupSize)), viewCount],
      params,
      streams: { meshes, draws, lists, arguments: drawArguments, ...counted },
    }),
  ];
}

/** Culls the views into the start of `lists` and `drawArguments`, and empties the rest of the draws. */
export function planCull(
  cull: Cull,
  views: readonly ResolvedView[],
  lists: BufferStream,
  drawArguments: BufferStream,
): Launch[] {
  const { instances, tables } = cull;
  const { listWords, listStarts } = tables.layout;
  const drawCount = listStarts.length;
  const outputOf = (first: number, count: number): [BufferStream, BufferStream] => [
    rangeOf(lists, first * listWords, count * listWords),
    rangeOf(drawArguments, first * drawCount, count * drawCount),
  ];

  const launches: Launch[] = [];
  for (let first = 0, step = viewsPerPass(cull); first < views.length && drawCount > 0; first += step) {
    const batch = views.slice(first, first + step);
    launches.push(...planPass(cull, batch, ...outputOf(first, batch.length)));
  }
  views.forEach((view, i) => {
    if (view.sortAxis) launches.push(...planOrder(instances, tables, view, ...outputOf(i, 1)));
  });
  const used = views.length * drawCount;
  const unused = rangeOf(drawArguments, used, drawArguments.count - used);
  return [...launches, launch({ kernel: sceneClear, count: unused.count, streams: { arguments: unused } })];
}
