import { copyElements } from '../../../arrays/copy.ts';
import type { ArrayStream } from '../../../arrays/streams.ts';
import { capacity, Stage } from '../../../bulk/window.ts';
import { WINDOW_START, type Workspace } from '../../../bulk/workspace.ts';
import { uniteGroups } from './simd.generated.ts';

const BOX_FLOATS = 6;

/**
 * Writes the bounds of the whole groups at the start of `count` boxes of f32, and gives how many boxes those have. That
 * is none if four groups do not fit the window.
 */
export function uniteWithSimd(
  workspace: Workspace,
  boxes: ArrayStream,
  count: number,
  size: number,
  corners: readonly ArrayStream[],
): number {
  const stage = new Stage(workspace, boxes);
  const total = Math.floor(count / size);
  const step = Math.min(total, capacity(WINDOW_START, size * stage.footprint + 4 * BOX_FLOATS));
  if (step === 0) return 0;
  const united = stage.reserve(WINDOW_START, step * size);
  for (let first = 0; first < total; first += step) {
    const groups = Math.min(step, total - first);
    workspace.load(uniteGroups)(groups, size, stage.read(first * size, groups * size), stage.stride, united);
    corners.forEach(({ data, offset, stride }, k) => {
      const source = { data: workspace.floats, offset: united / 4 + 3 * k, stride: BOX_FLOATS };
      copyElements(source, { data, offset: offset + first * stride, stride }, 3, groups);
    });
  }
  return total * size;
}
