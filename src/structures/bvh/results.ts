// What the queries give, on the CPU and the GPU alike.

import type { FloatArray } from '../../arrays/packing.ts';
import type { Interleaved, SomeOf } from '../../arrays/types.ts';
import type { Hits } from '../../operations/raycast/description.ts';
import type { Bvh, InstanceBvh } from './types.ts';

/** The nearest hit of each ray. It meets a triangle at `(1 − u − v) a + u b + v c`. */
export interface BvhHits<Floats extends FloatArray = Float32Array<ArrayBuffer>> extends Hits<Floats> {
  /** The weight of the triangle's second corner. It is 0 for a miss, a box or a sphere. */
  u: Floats;
  /** The weight of the triangle's third corner. It is 0 for a miss, a box or a sphere. */
  v: Floats;
}

/** What a ray cast also finds if its `out` has room for it. */
export interface BvhNormals<Floats extends FloatArray = Float32Array<ArrayBuffer>> {
  /**
   * The unit geometric normal in world space (3 floats each), or zero for a miss. It points out of a triangle's front
   * face, or out of a solid. For a ray that starts inside a solid, it points back along the ray.
   */
  normal: Floats;
}

/** The nearest item to each point. */
export interface BvhClosest<Floats extends FloatArray = Float32Array<ArrayBuffer>> {
  /** The index of the item, or `NO_HIT` if none is near enough. */
  index: Uint32Array<ArrayBuffer>;
  /** The item's nearest point (3 floats each), or zero. */
  point: Floats;
  /** How far away that is, or `F32_MAX`. */
  distance: Floats;
}

/**
 * The first contact of each capsule, as in `SweepHit`. Its `t` is the fraction of the motion, and a miss has index
 * `NO_HIT`.
 */
export interface BvhContacts<Floats extends FloatArray = Float32Array<ArrayBuffer>> extends Hits<Floats> {
  /** Where it touches the item (3 floats each), or zero for a miss. */
  point: Floats;
  /** The unit direction from there towards the capsule (3 floats each), or zero for a miss. */
  normal: Floats;
}

/** The deepest contact of each capsule. Where it touches nothing, the index is `NO_HIT` and the rest is zero. */
export interface BvhPenetrations<Floats extends FloatArray = Float32Array<ArrayBuffer>> {
  /** The index of the item. */
  index: Uint32Array<ArrayBuffer>;
  /** How far the capsule must move along `normal` to be free of that item. */
  depth: Floats;
  /** The unit direction out of the item (3 floats each). */
  normal: Floats;
  /** The point of the item's surface that it leaves by (3 floats each). */
  point: Floats;
}

/** A tree of instances also says which instance each answer is in, or `NO_HIT`. */
export type ResultFor<Of extends Bvh | InstanceBvh, Result> = Of extends InstanceBvh
  ? Result & { instance: Uint32Array<ArrayBuffer> }
  : Result;

/** An array, or a view of one, for each field of a result that you want. */
export type BvhOutput<Result, Floats = FloatArray> = SomeOf<{
  readonly [Name in keyof Result]: Result[Name] extends Uint32Array
    ? Uint32Array | Interleaved<Uint32Array>
    : Floats | Interleaved<Floats>;
}>;

/** A ray cast finds normals only for an `out` that asks, so that others pay nothing for them. */
export function wantsNormals(out: unknown): boolean {
  return typeof out === 'object' && out !== null && 'normal' in out;
}
