// Runs the SIMD kernel on a scene's memory.

import { WINDOW_START, type Workspace } from '../../../bulk/workspace.ts';
import { SPLIT_CELL_SIZE } from '../../../math/index.ts';
import {
  VIEW_CELL_SIZE,
  VIEW_EYE,
  VIEW_MAGNIFICATION,
  VIEW_NUMBERS,
  VIEW_ORIGIN,
  VIEW_PLANES,
  VIEW_SORT_AXIS,
} from '../offsets.ts';
import type { SceneStore } from '../scene.ts';
import type { ResolvedView } from '../view.ts';
import { findVisible } from './simd.generated.ts';

/** Fills the scene's `found` with what the view sees. `workspace` is that of the scene's memory. */
export function findWithSimd(
  workspace: Workspace,
  { memory, ids, draws }: SceneStore,
  { frustum, origin, lens, sortAxis }: ResolvedView,
): void {
  const view = new Float64Array(workspace.buffer, WINDOW_START, VIEW_NUMBERS);
  for (let i = 0; i < 24; i++) view[VIEW_PLANES + i] = frustum.planes[i >> 2][i & 3];
  for (let axis = 0; axis < 3; axis++) {
    view[VIEW_ORIGIN + axis] = origin[axis];
    view[VIEW_EYE + axis] = lens.eye[axis] - origin[axis];
    view[VIEW_SORT_AXIS + axis] = sortAxis?.[axis] ?? 0;
  }
  view[VIEW_MAGNIFICATION] = lens.magnification;
  view[VIEW_CELL_SIZE] = SPLIT_CELL_SIZE;
  const { records, rows, live, found } = memory;
  live.set(ids.live.subarray(0, ids.runsInUse));
  found.drawCounts.fill(0, 0, draws.length);
  found.count = workspace.load(findVisible)(
    ids.runsInUse,
    live.byteOffset,
    records.floats.byteOffset,
    rows.byteOffset,
    Number(memory.offCenter),
    view.byteOffset,
    Number(lens.perspective),
    found.ids.byteOffset,
    found.draws.byteOffset,
    found.drawCounts.byteOffset,
    sortAxis ? found.depths.byteOffset : 0,
  );
}
