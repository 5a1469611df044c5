// Deals what a view has found into a list for each draw.

import { sortIndices } from '../../../operations/sort/cpu/index.ts';
import { type Found, retain } from '../found.ts';
import type { SceneDraw } from '../meshes.ts';

/** What one view sees of one of `scene.draws`. */
export interface VisibleList {
  /**
   * The ids to draw, of which there are at most the level's `maxVisible`. They ascend, unless the view has an `order`.
   */
  readonly instances: Uint32Array;
  /** How many are visible. If it is more than the list holds, `maxVisible` was exceeded. */
  readonly visible: number;
}

const EMPTY = /* @__PURE__ */ new Uint32Array(0);

/** A list that keeps its memory from one cull to the next. */
export class GrowingList implements VisibleList {
  instances: Uint32Array = EMPTY;
  visible = 0;
  #room = EMPTY;

  /** Gives `instances` a place for each that is visible, up to `most`. */
  resize(visible: number, most: number): void {
    const length = Math.min(visible, most);
    if (length > this.#room.length) this.#room = new Uint32Array(Math.min(2 * length, most));
    if (length !== this.instances.length) this.instances = this.#room.subarray(0, length);
    this.visible = visible;
  }
}

function deal({ ids, draws, drawCounts: filled, count }: Found, targets: readonly Uint32Array[]): void {
  for (let i = 0; i < count; i++) {
    const draw = draws[i];
    targets[draw][filled[draw]++] = ids[i];
  }
}

/** The same instances in order of depth. One sort serves all the lists, since dealing keeps the order. */
function byDepth(found: Found): Found {
  const { ids, draws, depths, sortedIds, sortedDraws, count } = found;
  const order = sortIndices(depths.subarray(0, count), sortedIds.subarray(0, count));
  // A loop of its own lets these scattered reads overlap, which the counters in `deal` would prevent.
  for (let i = 0; i < count; i++) {
    const from = order[i];
    sortedIds[i] = ids[from];
    sortedDraws[i] = draws[from];
  }
  return { ...found, ids: sortedIds, draws: sortedDraws };
}

/** Makes `lists` hold what was found, with a list for each of `draws`. */
export function fillLists(
  lists: GrowingList[],
  draws: readonly SceneDraw[],
  found: Found,
  sorted: boolean,
): void {
  const { drawCounts } = found;
  let overflows = false;
  lists.length = Math.min(lists.length, draws.length);
  for (let draw = 0; draw < draws.length; draw++) {
    const list = (lists[draw] ??= new GrowingList());
    const visible = drawCounts[draw];
    // Where there are many meshes, most lists stay empty.
    if (visible === 0 && list.visible === 0) continue;
    list.resize(visible, draws[draw].maxVisible);
    overflows ||= visible > draws[draw].maxVisible;
  }
  // A list that overflows keeps its lowest ids.
  if (overflows) {
    const met = new Uint32Array(draws.length);
    retain(found, (_, draw) => met[draw]++ < draws[draw].maxVisible);
  }
  drawCounts.fill(0, 0, draws.length);
  const targets = lists.map(({ instances }) => instances);
  deal(sorted ? byDepth(found) : found, targets);
}
