// The three dispatches of one view. Their WGSL is in shaders/operations/scene.wgsl.

import { _SceneMark } from '../../arrays/signatures.generated.ts';
import type { BufferStream } from '../../compute/buffers.ts';
import type { Context } from '../../compute/context.ts';
import { specialize } from '../../compute/kernel.ts';
import { sceneClassify, sceneScatter } from '../../compute/kernels.generated.ts';
import { type Launch, launch } from '../../compute/launch.ts';
import { u32 } from '../../layout/primitives.ts';
import { vec3Split } from '../../math/index.ts';
import { scanTotals } from '../scan/totals.ts';
import type { SceneStore } from './scene.ts';
import { sceneInstancePoint } from './snippets.ts';
import type { SceneTables } from './tables.ts';
import type { ResolvedView } from './view.ts';

export type ViewLauncher = (view: ResolvedView, lists: BufferStream, drawArguments: BufferStream) => Launch[];

const classify = /* @__PURE__ */ specialize(sceneClassify, '', [sceneInstancePoint]);

/** The default tunings test 8 or 32 ids an invocation, which divides a run and keeps a workgroup's counts in 16 bits. */
export function createViewLauncher(context: Context, store: SceneStore, tables: SceneTables): ViewLauncher {
  const { workgroupSize, elementsPerInvocation: perInvocation } = context.tuning;
  const idCount = tables.instances.count;
  // One id more, whose mark has the counts at the end of the last mesh.
  const groups = Math.ceil((idCount + 1) / (workgroupSize * perInvocation));
  // Levels are counted in pairs.
  const levels =
    2 * Math.ceil(store.meshes.reduce((most, { levelCount }) => Math.max(most, levelCount), 0) / 2);
  const { instances, live, fixed } = tables;
  const shared = { count: idCount, workgroups: groups, perInvocation };

  return ({ frustum, origin, lens }, lists, drawArguments): Launch[] => {
    const [totals, sum, marks] = context.scratch('scene', [
      [u32, levels * groups],
      [u32, 1],
      [_SceneMark, groups * workgroupSize],
    ]);
    const { cell: originCell, offset: originOffset } = vec3Split(origin);
    const { cell: eyeCell, offset: eyeOffset } = vec3Split(lens.eye);
    const params = {
      planes: frustum.planes.flatMap((plane) => Array.from(plane)),
      originCell,
      originOffset,
      eyeCell,
      eyeOffset,
      magnification: lens.magnification,
      perspective: Number(lens.perspective),
      idCount,
      groups,
      levels,
    };
    return [
      launch({ ...shared, kernel: classify, params, streams: { ...fixed, instances, live, totals, marks } }),
      scanTotals(totals, totals.count, sum),
      launch({
        ...shared,
        kernel: sceneScatter,
        params,
        streams: { ...fixed, totals, marks, lists, arguments: drawArguments },
      }),
    ];
  };
}
