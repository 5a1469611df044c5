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

  /** Starts a cull: `instances` gets a place for each that is visible, up to `most`. */
  open(visible: number, most: number): Uint32Array {
    const length = Math.min(visible, most);
    if (length > this.#room.length) this.#room = new Uint32Array(Math.min(2 * length, most));
    if (length !== this.instances.length) this.instances = this.#room.subarray(0, length);
    this.visible = visible;
    return this.instances;
  }
}

function deal({ ids, draws, drawCounts: filled, count }: Found, targets: readonly Uint32Array[]): void {
  for (let i = 0; i < count; i++) {
    const draw = draws[i];
    targets[draw][filled[draw]++] = ids[i];
  }
}

/** One sort serves all the lists, since dealing keeps the order. */
function dealByDepth(found: Found, targets: readonly Uint32Array[]): void {
  const { ids, draws, depths, order, drawCounts: filled, count } = found;
  sortIndices(depths.subarray(0, count), order.subarray(0, count));
  for (let i = 0; i < count; i++) {
    const draw = draws[order[i]];
    targets[draw][filled[draw]++] = ids[order[i]];
  }
}

/** Makes `lists` hold what was found, with a list for each of `draws`. */
export function fillLists(
  lists: GrowingList[],
  draws: readonly SceneDraw[],
  found: Found,
  sorted: boolean,
): void {
  const { drawCounts } = found;
  const targets = draws.map(({ maxVisible }, draw) =>
    (lists[draw] ??= new GrowingList()).open(drawCounts[draw], maxVisible),
  );
  lists.length = draws.length;
  // A list that overflows keeps its lowest ids.
  if (lists.some(({ visible, instances }) => visible > instances.length)) {
    const met = new Uint32Array(draws.length);
    retain(found, (_, draw) => met[draw]++ < targets[draw].length);
  }
  drawCounts.fill(0, 0, draws.length);
  (sorted ? dealByDepth : deal)(found, targets);
}
