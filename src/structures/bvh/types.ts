// The trees as users hold them.

import type { FloatArray } from '../../arrays/packing.ts';
import type { ArrayInput } from '../../arrays/types.ts';
import type { BvhItems } from './items.ts';

/** A bounding volume hierarchy, with its own copy of the items. Its memory is freed by `destroy`, or when it is collected. */
export interface Bvh {
  /** What its items are. */
  readonly kind: 'triangles' | 'aabbs' | 'spheres';
  /** How many items it holds. */
  readonly count: number;
  /** The memory that it takes, in bytes. */
  readonly byteLength: number;
  /**
   * Takes as many items of the same kind, after they have moved. It is several times quicker than a build. Once
   * neighbours have drifted apart, it also groups the items afresh, so queries stay fast.
   */
  refit(items: BvhItems): void;
  /**
   * A copy to transfer to another thread, for `createBvh({ packed })`. That checks it, and needs the same version of
   * twinmath, so it is not a format to store.
   */
  pack(): ArrayBuffer;
  /** Frees its memory now. Using it afterwards throws, and so does using a tree of instances or a caster that has it. */
  destroy(): void;
}

/** Which tree each instance is of, and where it is. */
export interface BvhPlacements {
  /** For each instance, the index of its tree. One number is used for all. */
  readonly meshes: ArrayInput<Uint32Array, number>;
  /** For each instance, an affine matrix of 16 floats. One that is not finite, or scales to zero, hides the instance. */
  readonly matrices: ArrayInput<FloatArray>;
  /** For each instance, 32 bits. A query sees it if its `mask` shares one of them. By default, all are set. */
  readonly masks?: ArrayInput<Uint32Array, number>;
}

/** Changes to all the instances, or to some. What is left out stays as it is. */
export interface BvhMoves extends Partial<BvhPlacements> {
  /**
   * The instances that the other fields are for. Without it, they are for all of them, in order. If an id is listed twice,
   * its last entry holds.
   */
  readonly ids?: ArrayInput<Uint32Array, number>;
}

/**
 * A tree of instances, each of which is a tree of triangles under a matrix. It follows the refits of those trees by
 * itself. It has no `pack`, so to send it to another thread, transfer the trees of its meshes.
 */
export interface InstanceBvh {
  /** It tells this from a `Bvh`. */
  readonly kind: 'instances';
  /** How many instances it holds. */
  readonly count: number;
  /**
   * Changes the matrices, meshes or masks of all the instances or, with `ids`, of only those, at a cost that follows
   * their number.
   */
  refit(placements: BvhMoves): void;
  /** Frees its memory now, but not that of the trees that it places. Using it afterwards throws. */
  destroy(): void;
}
