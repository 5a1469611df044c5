// The pairs that touch among spheres or boxes. Each call links a tree by Morton codes and walks it against itself. A grid
// would need a size of cell, and no one size suits a scene with a ground box, an outlier or a cluster.

import type { ArrayInput } from '../../../../arrays/types.ts';
import { ARENA_START, type Workspace } from '../../../../bulk/workspace.ts';
import { checkKeys } from '../../../../core/options.ts';
import { aabbIntersectsAabb } from '../../../../math/aabb.ts';
import { sphereIntersectsSphere } from '../../../../math/sphere.ts';
import type { ReadonlyAabb } from '../../../../math/types.ts';
import { type Items, readItems } from '../../items.ts';
import { LANES, SPHERES } from '../../offsets.ts';
import { Tree } from '../../tree.ts';
import { relink } from '../build/build.ts';
import { LIST_START, PENDING, VISITS } from '../exchange.ts';
import { withGather } from '../build/gather.ts';
import { Item } from '../item.ts';
import { type PairSink, sortedPairs } from './pair-list.ts';
import { PairWalk } from './pair-walk.ts';
import { PlainMeeter } from './plain-meeter.ts';
import { listPairs } from '../simd.generated.ts';

/** Boxes (6 floats each) or spheres (4 floats each), in any form of a `bulk` argument. They are read as f32. */
export type PairItems =
  | { readonly aabbs: ArrayInput<Float32Array, ReadonlyAabb> }
  | { readonly spheres: ArrayInput<Float32Array> };

/** Their list takes 128 MiB. */
const MOST_PAIRS = 2 ** 24;

function findWithSimd(tree: Tree, { load, words }: Workspace, pairs: PairSink): void {
  const { exchange } = tree;
  exchange[PENDING] = 0;
  do {
    const end = load(listPairs)(tree.address, ARENA_START);
    tree.visits += exchange[VISITS];
    pairs.addAll(words.subarray(exchange[LIST_START] / 4, end / 4));
  } while (exchange[PENDING] > 0);
}

function findPlainly(tree: Tree, pairs: PairSink): void {
  const [a, b] = [new Item(), new Item()];
  const both = { a: tree, b: tree };
  new PairWalk(both, new PlainMeeter(both), (slotA, slotB) => {
    a.load(tree, slotA);
    b.load(tree, slotB);
    if (tree.kind === SPHERES ? sphereIntersectsSphere(a.sphere, b.sphere) : aabbIntersectsAabb(a.box, b.box))
      pairs.add(Math.min(a.index, b.index), Math.max(a.index, b.index));
    return false;
  }).run();
}

/** Adds the pairs in no order. It gives the number of steps that this took, by which tests measure its work. */
export function findPairs(items: Items, pairs: PairSink): number {
  // It has room for leaves that are a quarter empty, so that `relink` has no need of the slower plain links.
  const room = Math.ceil(items.count / (LANES - 1));
  const tree = new Tree(items.kind, items.count, room, room);
  try {
    withGather(items, (gather) => relink(tree, gather));
    if (tree.workspace) findWithSimd(tree, tree.workspace, pairs);
    else findPlainly(tree, pairs);
    return tree.visits;
  } finally {
    tree.destroy();
  }
}

/**
 * All the pairs of spheres, or of boxes, that touch, as `[i, j, i, j, …]` with `i < j`, in ascending order. It is the
 * broad phase of collision detection, and keeps nothing between calls. The pairs are those of `sphereIntersectsSphere`
 * or `aabbIntersectsAabb`. An item that is empty or has a NaN touches nothing, and nor does a sphere whose center is
 * infinite. With `out`, which needs room for the pairs, the result is a view of its start. It throws past 2^24 pairs.
 */
export function overlapPairs(items: PairItems, out?: Uint32Array): Uint32Array {
  checkKeys('overlapPairs: items', items ?? null, ['aabbs', 'spheres']);
  const { aabbs, spheres } = items as Record<string, unknown>;
  if (aabbs === undefined && spheres === undefined)
    throw new TypeError('overlapPairs: items must have either aabbs or spheres');
  const read = readItems('overlapPairs', items);
  const request = { operation: 'overlapPairs', limit: MOST_PAIRS, count: read.count, out };
  return sortedPairs(request, (pairs) => findPairs(read, pairs));
}
