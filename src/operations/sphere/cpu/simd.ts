// The extents and the descent of center.ts, by the kernels.

import type { ArrayStream } from '../../../arrays/streams.ts';
import { capacity, Stage } from '../../../bulk/window.ts';
import { WINDOW_START, type Workspace } from '../../../bulk/workspace.ts';
import { DIRECTIONS, type Extents } from '../directions.ts';
import { AHEAD, BEHIND, CENTER, DIRECTION_X, DIRECTION_Y, DIRECTION_Z, IS_PAIR, PAIRS } from './offsets.ts';
import * as kernels from './simd.generated.ts';

/** All that is before `CENTER`, with extents of zero. */
function listColumns(): Float32Array {
  const columns = new Float32Array(CENTER / 4);
  DIRECTIONS.forEach(({ x, y, z }, pair) => {
    columns[DIRECTION_X / 4 + pair] = x;
    columns[DIRECTION_Y / 4 + pair] = y;
    columns[DIRECTION_Z / 4 + pair] = z;
    columns[IS_PAIR / 4 + pair] = 1;
  });
  return columns;
}

const COLUMNS = /* @__PURE__ */ listColumns();

/** Grows the extents around the finite points, which are in f32, at a quarter of their scale. */
export function extendWithSimd(
  workspace: Workspace,
  { ahead, behind }: Extents,
  points: ArrayStream,
  total: number,
): void {
  const { floats } = workspace;
  const kernel = workspace.load(kernels.extendAlong);
  const stage = new Stage(workspace, points);
  const step = Math.min(total, capacity(WINDOW_START, stage.footprint));
  stage.reserve(WINDOW_START, step);
  floats.fill(-Infinity, AHEAD / 4, CENTER / 4);
  for (let first = 0; first < total; first += step) {
    const count = Math.min(step, total - first);
    kernel(count, stage.read(first, count), stage.stride);
  }
  for (let pair = 0; pair < PAIRS; pair++) {
    ahead[pair] = Math.max(ahead[pair], floats[AHEAD / 4 + pair] * DIRECTIONS[pair].scale);
    behind[pair] = Math.max(behind[pair], floats[BEHIND / 4 + pair] * DIRECTIONS[pair].scale);
  }
}

/** `refineCenter` of plain.ts, for extents of which the greatest is 1. */
export function refineWithSimd({ floats, load }: Workspace, { ahead, behind }: Extents): number[] {
  floats.set(COLUMNS);
  for (let pair = 0; pair < PAIRS; pair++) {
    floats[AHEAD / 4 + pair] = ahead[pair];
    floats[BEHIND / 4 + pair] = behind[pair];
  }
  load(kernels.refineCenter)();
  return [floats[CENTER / 4], floats[CENTER / 4 + 1], floats[CENTER / 4 + 2]];
}
