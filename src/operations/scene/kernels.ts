// The three dispatches of one view. Their WGSL is in shaders/operations/scene.wgsl.

import { _SceneMark } from '../../arrays/signatures.generated.ts';
import { f32, u32, vec3f, vec3i, vec4f } from '../../layout/primitives.ts';
import type { SceneStore } from './scene.ts';
import type { ResolvedView } from './view.ts';
import { array } from '../../layout/schema.ts';
import { vec3Split } from '../../math/index.ts';
import { _sceneClassify, _sceneScatter } from '../../wgsl/declarations.generated.ts';
import { type BufferStream, packedStream } from '../../compute/buffers.ts';
import type { Context } from '../../compute/context.ts';
import type { Kernel } from '../../compute/kernel.ts';
import type { Launch } from '../../compute/launch.ts';
import { scanTotals } from '../scan/totals.ts';
import { alignWords } from '../../compute/transfer.ts';
import type { Tuning } from '../../compute/tuning.ts';
import { sceneInstancePoint } from './snippets.ts';
import type { SceneTables } from './tables.ts';

export type ViewLauncher = (view: ResolvedView, lists: BufferStream, drawArguments: BufferStream) => Launch[];

/** The default tunings test 8 or 32 ids an invocation, which divides a run and keeps a workgroup's counts in 16 bits. */
export function createViewLauncher(
  context: Context,
  { workgroupSize, elementsPerInvocation }: Tuning,
  store: SceneStore,
  tables: SceneTables,
): ViewLauncher {
  const shared = {
    label: 'scene',
    workgroupSize,
    elementsPerWorkgroup: workgroupSize * elementsPerInvocation,
  };
  const classify: Kernel = {
    ...shared,
    entry: _sceneClassify,
    uses: [sceneInstancePoint],
    // Each vec3 is followed by a scalar, to fit one parameter slot.
    fields: {
      planes: array(vec4f, 6),
      originCell: vec3i,
      idCount: u32,
      originOffset: vec3f,
      groups: u32,
      eyeCell: vec3i,
      levels: u32,
      eyeOffset: vec3f,
      magnification: f32,
      perspective: u32,
    },
  };
  const scatter: Kernel = { ...shared, entry: _sceneScatter, fields: { idCount: u32, groups: u32 } };

  const idCount = tables.instances.count;
  // One id more, whose mark has the counts at the end of the last mesh.
  const count = idCount + 1;
  const groups = Math.ceil(count / shared.elementsPerWorkgroup);
  // Levels are counted in pairs.
  const levels =
    2 * Math.ceil(store.meshes.reduce((most, { levelCount }) => Math.max(most, levelCount), 0) / 2);
  const marksAt = alignWords(levels * groups + 1);
  const scratch = context.scratch('scene', 4 * (marksAt + 8 * groups * workgroupSize));
  const totals = packedStream(u32, scratch, 0, levels * groups);
  const sum = packedStream(u32, scratch, levels * groups, 1);
  const marks = packedStream(_SceneMark, scratch, marksAt, groups * workgroupSize);
  const { instances, live, fixed } = tables;

  return ({ frustum, origin, lens }, lists, drawArguments): Launch[] => {
    const { cell: originCell, offset: originOffset } = vec3Split(origin);
    const { cell: eyeCell, offset: eyeOffset } = vec3Split(lens.eye);
    const params = {
      planes: frustum.planes,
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
      {
        kernel: classify,
        first: 0,
        count,
        params,
        reads: { ...fixed, instances, live },
        writes: { totals, marks },
      },
      scanTotals(totals, totals.count, sum),
      {
        kernel: scatter,
        first: 0,
        count: idCount,
        params: { idCount, groups },
        reads: { ...fixed, totals, marks },
        writes: { lists, arguments: drawArguments },
      },
    ];
  };
}
