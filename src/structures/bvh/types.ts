// The trees as users hold them.

import type { FloatArray } from '../../arrays/packing.ts';
import type { ArrayInput } from '../../arrays/types.ts';
import type { BvhItems } from './items.ts';

/** A bounding volume hierarchy, with its own copy of the items. Its memory is freed when it is collected. */
export interface Bvh {
  /** What its items are. */
  readonly kind: 'triangles' | 'aabbs' | 'spheres';
  /** How many items it holds. */
  readonly count: number;
  /** The memory that it takes, in bytes. */
  readonly byteLength: number;
  /**
   * Takes as many items of the same kind, after they have moved. It is quicker than a build, but queries slow down as
   * neighbours drift apart.
   */
  refit(items: BvhItems): void;
  /** A copy to transfer to another thread, for `createBvh({ packed })`. It is not a format to store. */
  pack(): ArrayBuffer;
}

/** Which tree each instance is of, and where it is. */
export interface BvhPlacements {
  /** For each instance, the index of its tree. One number is used for all. */
  readonly meshes: ArrayInput<Uint32Array, number>;
  /** For each instance, an affine matrix of 16 floats. One that is not finite hides the instance. */
  readonly matrices: ArrayInput<FloatArray>;
}

/**
 * A tree of instances, each of which is a tree of triangles under a matrix. It follows the refits of those trees by
 * itself.
 */
export interface InstanceBvh {
  /** It tells this from a `Bvh`. */
  readonly kind: 'instances';
  /** How many instances it holds. */
  readonly count: number;
  /**
   * Moves the instances, of which there must be as many as before. With `meshes`, it also changes which tree each is
   * of.
   */
  refit(placements: Partial<BvhPlacements> & Pick<BvhPlacements, 'matrices'>): void;
}
