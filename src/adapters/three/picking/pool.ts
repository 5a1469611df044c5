// The trees of triangles that the tree of instances places. That tree's list of them is fixed, and to build it again
// costs time for every instance and ends its GPU casters. So a new geometry takes over an idle tree if one suits it.

import { createBvh } from '../../../structures/bvh/cpu/create.ts';
import { type BvhItems, MOST_ITEMS } from '../../../structures/bvh/items.ts';
import type { Bvh } from '../../../structures/bvh/types.ts';

/** A tree, and its place in the list. It has room for `bvh.count` triangles, and the unused ones are NaN. */
export interface PooledTree {
  readonly bvh: Bvh;
  index: number;
}

/** Trees with room for this many triangles or fewer are all as cheap as each other. */
const SMALL = 64;
/** A tree suits a geometry that fills at least one part in this many. */
const MOST_ROOM = 4;
const MOST_SPARES = 64;
/** Idle trees are kept up to the size of those in use, and this many triangles more. */
const IDLE_TRIANGLES = 2 ** 16;

export function suits({ bvh }: PooledTree, triangles: number): boolean {
  return triangles <= bvh.count && bvh.count <= Math.max(SMALL, MOST_ROOM * triangles);
}

/** Room for that many triangles to grow. */
export function roomFor(triangles: number): number {
  return Math.max(triangles, Math.min(MOST_ITEMS, Math.max(SMALL, 2 * triangles)));
}

function emptyTree(room: number): PooledTree {
  return { bvh: createBvh({ positions: [NaN, NaN, NaN], indices: new Uint32Array(3 * room) }), index: 0 };
}

export class TreePool {
  readonly #used = new Set<PooledTree>();
  #idle: PooledTree[] = [];
  /** The triangles that each of those has room for. */
  #usedRoom = 0;
  #idleRoom = 0;
  /** The room of the last tree that is not in the list yet. */
  #unlistedRoom: number | undefined;
  /** It is first in the list, for the instances that are not in use. */
  readonly #nothing = emptyTree(1);

  /** Whether the list must be made again, because it lacks a tree or holds too much that is idle. */
  get isOutdated(): boolean {
    return this.#unlistedRoom !== undefined || this.#idleRoom > this.#usedRoom + IDLE_TRIANGLES;
  }

  /** An idle tree that suits that many triangles, if there is one. The caller refits it. */
  take(triangles: number): PooledTree | undefined {
    const at = this.#idle.findLastIndex((tree) => suits(tree, triangles));
    if (at < 0) return undefined;
    const [tree] = this.#idle.splice(at, 1);
    this.#idleRoom -= tree.bvh.count;
    return this.#use(tree);
  }

  build(items: BvhItems): PooledTree {
    const bvh = createBvh(items);
    this.#unlistedRoom = bvh.count;
    return this.#use({ bvh, index: 0 });
  }

  #use(tree: PooledTree): PooledTree {
    this.#used.add(tree);
    this.#usedRoom += tree.bvh.count;
    return tree;
  }

  release(tree: PooledTree): void {
    if (this.#used.delete(tree)) this.#usedRoom -= tree.bvh.count;
    this.#idle.push(tree);
    this.#idleRoom += tree.bvh.count;
  }

  /**
   * Makes the list again, without the idle trees. More geometries like the last are likely to come, so it gets spares
   * for them, with room for at most `spareTriangles` in all.
   */
  list(spareTriangles: number): Bvh[] {
    for (const { bvh } of this.#idle) bvh.destroy();
    this.#idle = [];
    this.#idleRoom = 0;
    const room = roomFor(this.#unlistedRoom ?? 0);
    const spares = Math.min(MOST_SPARES, Math.floor(Math.min(spareTriangles, IDLE_TRIANGLES) / room));
    for (let i = 0; i < spares; i++) this.release(emptyTree(room));
    this.#unlistedRoom = undefined;
    return this.#all().map((tree, index) => ((tree.index = index), tree.bvh));
  }

  #all(): PooledTree[] {
    return [this.#nothing, ...this.#used, ...this.#idle];
  }

  destroy(): void {
    for (const { bvh } of this.#all()) bvh.destroy();
  }
}
