// Decides which items share each leaf and each node. No query's answer depends on that, only its speed.

import type { Workspace } from '../../../bulk/workspace.ts';
import { boundItem, fit } from './fit.ts';
import { LINK_WORDS, LINKS, MOST_LEVELS, NODE_WORDS } from '../format.ts';
import { type Gather, LEAVES_AT_ONCE, withGather } from './gather.ts';
import type { Items } from '../items.ts';
import { borrow, release } from '../memory.ts';
import { boundItems, buildLinks } from './simd.generated.ts';
import { Tree } from '../tree.ts';

/** The working memory of a build, as views of one block. */
interface Draft {
  /** For each node, its words from `LINKS` on. */
  readonly links: Int32Array;
  readonly ids: Int32Array;
  /** Eight floats for each item. */
  readonly records: Float32Array;
  /** Room for `LEAVES_AT_ONCE` leaves. */
  readonly leaves: Float32Array;
  readonly gather: Gather;
}

/** Passes all the items through the draft's leaves, in order. */
function eachBatch(
  items: Items,
  { ids, leaves, gather }: Draft,
  visit: (first: number, count: number) => void,
): void {
  for (let first = 0; first < items.count; first += 4 * LEAVES_AT_ONCE) {
    const count = Math.min(4 * LEAVES_AT_ONCE, items.count - first);
    for (let i = 0; i < count; i++) ids[i] = first + i;
    gather(ids.subarray(0, count), leaves, 0);
    visit(first, count);
  }
}

function linkWithSimd({ load }: Workspace, items: Items, draft: Draft): number {
  const { links, ids, records, leaves } = draft;
  eachBatch(items, draft, (first, count) =>
    load(boundItems)(
      (count + 3) >> 2,
      items.kind,
      leaves.byteOffset,
      ids.byteOffset,
      records.byteOffset + 32 * first,
    ),
  );
  return load(buildLinks)(items.count, records.byteOffset, links.byteOffset, ids.byteOffset);
}

/** Where Wasm is refused, each run of items is cut in the middle of its centers, which is quicker in JavaScript. */
function linkPlainly(items: Items, draft: Draft): number {
  const { links, ids, records: centers, leaves } = draft;
  const box = new Float32Array(6);
  eachBatch(items, draft, (first, count) => {
    for (let i = 0; i < count; i++) {
      boundItem(items.kind, leaves, (i & ~3) * items.kind + (i & 3), box);
      for (let axis = 0; axis < 3; axis++) {
        const center = 0.5 * box[axis] + 0.5 * box[axis + 3];
        centers[3 * (first + i) + axis] = Number.isFinite(center) ? center : 0;
      }
    }
  });
  const order = Int32Array.from({ length: items.count }, (_, i) => i);
  let [nodeCount, leafCount] = [0, 0];

  function split(start: number, end: number, isDeep: boolean): number {
    let [axis, spread, middle] = [0, 0, 0];
    for (let k = 0; k < 3 && !isDeep; k++) {
      let [low, high] = [Infinity, -Infinity];
      for (let i = start; i < end; i++) {
        low = Math.min(low, centers[3 * order[i] + k]);
        high = Math.max(high, centers[3 * order[i] + k]);
      }
      if (high - low > spread) [axis, spread, middle] = [k, high - low, 0.5 * (low + high)];
    }
    let cut = start;
    for (let i = start; i < end && spread > 0; i++) {
      const item = order[i];
      if (centers[3 * item + axis] >= middle) continue;
      order[i] = order[cut];
      order[cut++] = item;
    }
    // Whole leaves go to the first side.
    return spread > 0
      ? start + 4 * Math.max(1, (cut - start) >> 2)
      : start + 4 * Math.ceil((end - start) / 8);
  }

  function add(start: number, end: number, level: number): number {
    if (level > 0 && end - start <= 4) {
      for (let lane = 0; lane < 4; lane++)
        ids[4 * leafCount + lane] = start + lane < end ? order[start + lane] : -1;
      return ~leafCount++;
    }
    const node = nodeCount++;
    // A child might get nearly all of the items. Where the levels that are left could not hold them, they are halved.
    const isDeep = end - start > 4 ** (MOST_LEVELS - level);
    const cuts = [start, end];
    while (cuts.length < 5) {
      const sizes = cuts.slice(1).map((cut, i) => cut - cuts[i]);
      const widest = sizes.indexOf(Math.max(...sizes));
      if (sizes[widest] <= 4) break;
      cuts.splice(widest + 1, 0, split(cuts[widest], cuts[widest + 1], isDeep));
    }
    links[LINK_WORDS * node + 4] = leafCount;
    for (let lane = 0; lane < 4; lane++)
      links[LINK_WORDS * node + lane] =
        lane + 1 < cuts.length ? add(cuts[lane], cuts[lane + 1], level + 1) : 0;
    links[LINK_WORDS * node + 5] = leafCount;
    return node;
  }

  add(0, items.count, 0);
  return nodeCount;
}

function buildFrom(items: Items, gather: Gather): Tree {
  // At worst there is a leaf for each item, and a node for each two. Room that is not used is never touched.
  const room = items.count + 4;
  const lengths = [8 * room, 4 * items.kind * LEAVES_AT_ONCE, LINK_WORDS * Math.ceil(room / 2), 4 * room];
  const block = borrow(4 * lengths.reduce((sum, length) => sum + length));
  const { buffer, workspace } = block.slab;
  let next = block.start;
  const [records, leaves, links, ids] = lengths.map(
    (length) => [buffer, (next += 4 * length) - 4 * length, length] as const,
  );
  const draft = {
    records: new Float32Array(...records),
    leaves: new Float32Array(...leaves),
    links: new Int32Array(...links),
    ids: new Int32Array(...ids),
    gather,
  };
  try {
    const nodeCount = workspace ? linkWithSimd(workspace, items, draft) : linkPlainly(items, draft);
    const tree = new Tree(items.kind, items.count, nodeCount, draft.links[5]);
    for (let i = 0; i < LINK_WORDS * nodeCount; i++)
      tree.words[NODE_WORDS * (i >> 3) + LINKS + (i & 7)] = draft.links[i];
    tree.words.set(draft.ids.subarray(0, 4 * tree.leafCount), tree.ids);
    // Unused lanes would otherwise show what the memory held before, to whoever is sent the tree.
    tree.words.fill(0, tree.leaves, tree.ids);
    fit(tree, gather);
    return tree;
  } finally {
    release(block);
  }
}

export function build(items: Items): Tree {
  return withGather(items, (gather) => buildFrom(items, gather));
}
