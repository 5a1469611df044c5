import { checkKeys } from '../../../core/options.ts';
import { build } from './build.ts';
import { refit } from './fit.ts';
import { BOXES, type Kind, SPHERES } from '../format.ts';
import { type BvhItems, ITEM_KEYS, readItems } from '../items.ts';
import { pack, unpack } from './transfer.ts';
import type { Bvh } from '../types.ts';
import { trees } from '../tree.ts';

function nameOf(kind: Kind): Bvh['kind'] {
  return kind === SPHERES ? 'spheres' : kind === BOXES ? 'aabbs' : 'triangles';
}

/**
 * Builds a bounding volume hierarchy over triangles, boxes or spheres, or restores one from what `bvh.pack()` gave. It
 * never reorders or keeps your arrays. A triangle that is not finite is never found.
 */
export function createBvh(items: BvhItems | { readonly packed: ArrayBuffer }): Bvh {
  checkKeys('createBvh: items', items ?? null, [...ITEM_KEYS, 'packed']);
  if ('packed' in items) checkKeys('createBvh: items', items, ['packed']);
  const tree =
    'packed' in items ? unpack('createBvh: packed', items.packed) : build(readItems('createBvh', items));
  const bvh: Bvh = Object.freeze({
    kind: nameOf(tree.kind),
    count: tree.count,
    byteLength: tree.words.byteLength + tree.marks.byteLength,
    refit(source: BvhItems): void {
      const moved = readItems('refit', source);
      if (moved.kind !== tree.kind || moved.count !== tree.count)
        throw new RangeError(
          `refit: there are ${moved.count} ${nameOf(moved.kind)}; there must be ${tree.count} ${bvh.kind}, as when the tree was made`,
        );
      refit(tree, moved);
    },
    pack: () => pack(tree),
  });
  trees.set(bvh, tree);
  return bvh;
}
