// The queries' options, and their checks, on the CPU and the GPU alike.

import { mustBe } from '../../core/describe.ts';
import { F32_MAX } from '../../math/constants.ts';
import { TRIANGLES } from './offsets.ts';
import { ALL_BITS, type Tree } from './tree.ts';

/** The option that every query of a tree has. */
export interface BvhQueryOptions {
  /**
   * It sees only the instances whose mask shares one of these 32 bits. A tree of items refuses it. A search still passes
   * the boxes of the others, so for a few instances among thousands, a tree of their own is quicker.
   */
  readonly mask?: number;
}

/** The options of a ray cast against a tree. */
export interface BvhRayOptions extends BvhQueryOptions {
  /**
   * Whether to pass through the triangles that run clockwise as the ray sees them, in their mesh's own space. The
   * default is false. A tree of boxes or spheres refuses it.
   */
  readonly cullBackFaces?: boolean;
}

/** The options of a search for nearest points. */
export interface BvhClosestOptions extends BvhQueryOptions {
  /** Nothing farther than this is found, which makes the search quicker. */
  readonly maxDistance?: number;
}

/** The options of a query that lists items. */
export interface BvhListOptions extends BvhQueryOptions {
  /**
   * Whether a tree of instances lists its triangles, as pairs of an instance and an index in ascending order. The
   * default is false, and a tree of items refuses it. It throws past 2^24 pairs. A cull tests each triangle's box in its
   * mesh's own space.
   */
  readonly triangles?: boolean;
}

export const MASK_KEYS = ['mask'] as const;
export const LIST_KEYS = ['mask', 'triangles'] as const;
export const RAY_KEYS = ['cullBackFaces', 'mask'] as const;
export const CLOSEST_KEYS = ['maxDistance', 'mask'] as const;

/** The query's mask as an i32. A negative one is taken too, since `~bits` and `1 << 31` are. */
export function readMask(name: string, options: BvhQueryOptions | undefined, tree: Tree): number {
  const mask = options?.mask;
  if (mask === undefined) return ALL_BITS;
  if (typeof mask !== 'number' || (mask !== (mask | 0) && mask !== mask >>> 0))
    throw new RangeError(mustBe(`${name}: mask`, mask, 'a whole number of 32 bits'));
  if (!tree.instances)
    throw new TypeError(`${name}: there is a mask, but the tree holds items; only instances have masks`);
  return mask | 0;
}

export function cullsBackFaces(name: string, options: BvhRayOptions | undefined, tree: Tree): boolean {
  const value = options?.cullBackFaces ?? false;
  if (typeof value !== 'boolean') throw new TypeError(mustBe(`${name}: cullBackFaces`, value, 'a boolean'));
  if (value && tree.kind !== TRIANGLES && !tree.instances)
    throw new TypeError(
      `${name}: cullBackFaces is true, but the tree holds solids; only triangles have a back face`,
    );
  return value;
}

export function listsTriangles(name: string, options: BvhListOptions | undefined, tree: Tree): boolean {
  const value = options?.triangles ?? false;
  if (typeof value !== 'boolean') throw new TypeError(mustBe(`${name}: triangles`, value, 'a boolean'));
  if (value && !tree.instances)
    throw new TypeError(
      `${name}: triangles is true, but the tree has no instances; it lists its items anyway`,
    );
  return value;
}

/** It writes to `out`, since V8 would allocate for a double that a function returns. */
export function readMaxDistance<Out extends { maxDistance: number }>(
  name: string,
  options: BvhClosestOptions | undefined,
  out: Out,
): Out {
  out.maxDistance = F32_MAX;
  if (!options || options.maxDistance === undefined) return out;
  if (typeof options.maxDistance !== 'number' || !(options.maxDistance >= 0))
    throw new RangeError(
      mustBe(`${name}: maxDistance`, options.maxDistance, 'a number that is not negative'),
    );
  out.maxDistance = Math.min(options.maxDistance, F32_MAX);
  return out;
}
