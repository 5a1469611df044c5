// Decides which items share each leaf and each node. No query's answer depends on that, only its speed.

import { borrow } from '../../../../bulk/allocator.ts';
import type { Kind } from '../../items.ts';
import { END_LEAF, FIRST_LEAF, LANES, LINK_WORDS, LINKS, MOST_LEVELS, UNUSED } from '../../offsets.ts';
import { boundItem } from '../bounds.ts';
import { RECORD_WORDS } from '../exchange.ts';
import { type Gather, LEAVES_AT_ONCE } from './gather.ts';
import { startOfItem } from '../item.ts';
import { boundItems, linkRecords } from '../simd.generated.ts';

/** The items to link. */
export interface Source {
  readonly kind: Kind;
  readonly count: number;
  readonly gather: Gather;
}

/** The shape of a tree. */
export interface Links {
  readonly nodeCount: number;
  readonly leafCount: number;
  /** For each node, its `LINK_WORDS`. */
  readonly links: Int32Array;
  readonly ids: Int32Array;
}

const ITEMS_AT_ONCE = LANES * LEAVES_AT_ONCE;

/** Passes all the items through `leaves`, in order. */
function eachBatch(
  { count, gather }: Source,
  ids: Int32Array,
  leaves: Float32Array,
  visit: (first: number, length: number) => void,
): void {
  for (let first = 0; first < count; first += ITEMS_AT_ONCE) {
    const length = Math.min(ITEMS_AT_ONCE, count - first);
    for (let i = 0; i < length; i++) ids[i] = first + i;
    gather(ids.subarray(0, length), leaves, 0);
    visit(first, length);
  }
}

/**
 * Lends `use` the links that a kernel makes, by surface area or, several times as quickly, by Morton codes. Gives
 * undefined where no kernel can run.
 */
export function linkWithSimd<Result>(
  source: Source,
  method: 'area' | 'morton',
  use: (links: Links) => Result,
): Result | undefined {
  // At worst there is a leaf for each item, and a node for each two. Room that is not used is never touched.
  const room = LANES * Math.ceil(source.count / LANES + 1);
  const leafWords = source.kind * ITEMS_AT_ONCE;
  const recordWords = RECORD_WORDS * room;
  const spareWords = method === 'morton' ? recordWords : 0;
  const block = borrow(4 * (leafWords + recordWords + spareWords + LANES * room + (LINK_WORDS * room) / 2));
  if (!block) return undefined;
  try {
    const { buffer, workspace, start } = block;
    const leaves = new Float32Array(buffer, start, leafWords);
    const records = start + 4 * leafWords;
    const spare = records + 4 * recordWords;
    const ids = new Int32Array(buffer, spare + 4 * spareWords, LANES * room);
    const links = new Int32Array(buffer, ids.byteOffset + ids.byteLength, (LINK_WORDS * room) / 2);
    eachBatch(source, ids, leaves, (first, length) => {
      const to = records + 4 * RECORD_WORDS * first;
      workspace.load(boundItems)(Math.ceil(length / LANES), source.kind, start, ids.byteOffset, to);
    });
    const link = workspace.load(linkRecords);
    const nodeCount = link(source.count, records, spareWords && spare, links.byteOffset, ids.byteOffset);
    return use({ nodeCount, leafCount: links[END_LEAF - LINKS], links, ids });
  } finally {
    block.release();
  }
}

function centersOf(source: Source): Float32Array {
  const { kind, count } = source;
  const centers = new Float32Array(3 * count);
  const most = LANES * Math.ceil(Math.min(count, ITEMS_AT_ONCE) / LANES);
  const leaves = new Float32Array(kind * most);
  const box = new Float32Array(6);
  eachBatch(source, new Int32Array(most), leaves, (first, length) => {
    for (let i = 0; i < length; i++) {
      if (!boundItem(kind, leaves, startOfItem(kind, i), box)) continue;
      for (let axis = 0; axis < 3; axis++) {
        const center = 0.5 * box[axis] + 0.5 * box[axis + 3];
        centers[3 * (first + i) + axis] = Number.isFinite(center) ? center : 0;
      }
    }
  });
  return centers;
}

/** Cuts each run of items in the middle of its centers, which is quick in JavaScript. All leaves but the last are full. */
export function linkPlainly(source: Source): Links {
  const centers = centersOf(source);
  const mostLeaves = Math.max(1, Math.ceil(source.count / LANES));
  const links = new Int32Array(LINK_WORDS * mostLeaves);
  const ids = Int32Array.from({ length: LANES * mostLeaves }, (_, i) => (i < source.count ? i : UNUSED));
  let [nodeCount, leafCount] = [0, 0];

  function split(start: number, end: number, isDeep: boolean): number {
    let [axis, spread, middle] = [0, 0, 0];
    for (let k = 0; k < 3 && !isDeep; k++) {
      let [low, high] = [Infinity, -Infinity];
      for (let i = start; i < end; i++) {
        low = Math.min(low, centers[3 * ids[i] + k]);
        high = Math.max(high, centers[3 * ids[i] + k]);
      }
      if (high - low > spread) [axis, spread, middle] = [k, high - low, 0.5 * (low + high)];
    }
    if (spread === 0) return start + LANES * Math.ceil((end - start) / (2 * LANES));
    let cut = start;
    for (let i = start; i < end; i++) {
      const item = ids[i];
      if (centers[3 * item + axis] >= middle) continue;
      ids[i] = ids[cut];
      ids[cut++] = item;
    }
    // Whole leaves go to the first side.
    return start + LANES * Math.max(1, Math.floor((cut - start) / LANES));
  }

  function add(start: number, end: number, level: number): number {
    if (level > 0 && end - start <= LANES) return ~leafCount++;
    const node = nodeCount++;
    // A child might get nearly all of the items. Where the levels that are left could not hold them, they are halved.
    const isDeep = end - start > LANES ** (MOST_LEVELS - level);
    const cuts = [start, end];
    while (cuts.length <= LANES) {
      const sizes = cuts.slice(1).map((cut, i) => cut - cuts[i]);
      const widest = sizes.indexOf(Math.max(...sizes));
      if (sizes[widest] <= LANES) break;
      cuts.splice(widest + 1, 0, split(cuts[widest], cuts[widest + 1], isDeep));
    }
    const at = LINK_WORDS * node;
    links[at + FIRST_LEAF - LINKS] = leafCount;
    for (let lane = 0; lane + 1 < cuts.length; lane++)
      links[at + lane] = add(cuts[lane], cuts[lane + 1], level + 1);
    links[at + END_LEAF - LINKS] = leafCount;
    return node;
  }

  add(0, source.count, 0);
  return { nodeCount, leafCount, links, ids };
}
