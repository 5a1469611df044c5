import { checkKeys } from '../../../core/options.ts';
import { type BvhItems, ITEM_KEYS, type Items, type Kind, readItems } from '../items.ts';
import { BOXES, SPHERES } from '../offsets.ts';
import { type Tree, trees } from '../tree.ts';
import type { Bvh } from '../types.ts';
import { build, refit } from './build/build.ts';
import { withGather } from './build/gather.ts';
import { pack, unpack } from './transfer.ts';

function nameOf(kind: Kind): Bvh['kind'] {
  return kind === SPHERES ? 'spheres' : kind === BOXES ? 'aabbs' : 'triangles';
}

function buildOver(items: Items): Tree {
  return withGather(items, (gather) => build(items.kind, items.count, gather));
}

/**
 * Builds a bounding volume hierarchy over triangles, boxes or spheres, or restores one from what `bvh.pack()` gave. It
 * never reorders or keeps your arrays. It holds at most 2^24 items, in f32. No ray, point or shape finds an item that has
 * a NaN, a triangle that is not finite, an empty box or a sphere with a negative radius.
 */
export function createBvh(items: BvhItems | { readonly packed: ArrayBuffer }): Bvh {
  checkKeys('createBvh: items', items ?? null, [...ITEM_KEYS, 'packed']);
  if ('packed' in items) checkKeys('createBvh: items', items, ['packed']);
  const tree =
    'packed' in items ? unpack('createBvh: packed', items.packed) : buildOver(readItems('createBvh', items));
  const bvh: Bvh = Object.freeze({
    kind: nameOf(tree.kind),
    count: tree.count,
    byteLength: tree.byteLength,
    refit(source: BvhItems): void {
      tree.checkAlive('refit');
      const moved = readItems('refit', source);
      if (moved.kind !== tree.kind || moved.count !== tree.count)
        throw new RangeError(
          `refit: there are ${moved.count} ${nameOf(moved.kind)}; there must be ${tree.count} ${bvh.kind}, as when the tree was made`,
        );
      withGather(moved, (gather) => refit(tree, gather));
    },
    pack(): ArrayBuffer {
      tree.checkAlive('pack');
      return pack(tree);
    },
    destroy: () => tree.destroy(),
  });
  trees.set(bvh, tree);
  return bvh;
}
