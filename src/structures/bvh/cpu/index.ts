import type { FloatArray } from '../../../arrays/packing.ts';
import type { AllocatedFor, ArrayInput, ArrayOutput } from '../../../arrays/types.ts';
import { checkKeys } from '../../../core/options.ts';
import type {
  ReadonlyAabb,
  ReadonlyCapsule,
  ReadonlyFrustum,
  ReadonlyRay,
  ReadonlySphere,
} from '../../../math/types.ts';
import { runQuery } from './batch.ts';
import { CLOSEST, closestOptions } from './closest.ts';
import { cull } from './cull.ts';
import {
  type BvhClosest,
  type BvhClosestOptions,
  type BvhContacts,
  type BvhHits,
  type BvhOutput,
  type BvhRayOptions,
  CLOSEST_KEYS,
  cullsBackFaces,
  readMaxDistance,
  type OutOr,
  RAY_KEYS,
  type ResultFor,
} from '../description.ts';
import type { Bvh, InstanceBvh } from '../types.ts';
import { overlap } from './overlap.ts';
import { ANY_HIT, NEAREST_HIT, rayOptions } from './raycast.ts';
import { SWEEP } from './sweep.ts';
import { treeOf } from '../tree.ts';

export { createBvh } from './create.ts';
export type { BvhClosest, BvhClosestOptions, BvhContacts, BvhHits, BvhRayOptions } from '../description.ts';
export { createInstanceBvh } from './instances.ts';
export type { Bvh, BvhPlacements, InstanceBvh } from '../types.ts';
export type { BvhItems } from '../items.ts';

/**
 * The nearest item along each ray (8 floats each). `index` and `t` are exactly those of `raycastTriangles`,
 * `raycastAabbs` or `raycastSpheres`: a miss has index `NO_HIT` and `t = F32_MAX`, and a tie takes the lower index.
 */
export function raycastBvh<
  Rays extends ArrayInput<FloatArray, ReadonlyRay>,
  Of extends Bvh | InstanceBvh,
  Out extends BvhOutput<ResultFor<Of, BvhHits>> | undefined = undefined,
>(
  rays: Rays,
  bvh: Of,
  out?: Out,
  options?: BvhRayOptions,
): OutOr<Out, ResultFor<Of, AllocatedFor<BvhHits, Rays>>> {
  checkKeys('raycastBvh: options', options, RAY_KEYS);
  const tree = treeOf('raycastBvh', bvh);
  rayOptions.cullBackFaces = cullsBackFaces('raycastBvh', options, tree);
  return runQuery(NEAREST_HIT, tree, rays, undefined, out);
}

/** 1 for each ray that hits anything, and 0 for the others. It stops at the first hit that it finds. */
export function raycastBvhAny<Out extends ArrayOutput<Uint32Array> | undefined = undefined>(
  rays: ArrayInput<FloatArray, ReadonlyRay>,
  bvh: Bvh | InstanceBvh,
  out?: Out,
  options?: BvhRayOptions,
): OutOr<Out, Uint32Array<ArrayBuffer>> {
  checkKeys('raycastBvhAny: options', options, RAY_KEYS);
  const tree = treeOf('raycastBvhAny', bvh);
  rayOptions.cullBackFaces = cullsBackFaces('raycastBvhAny', options, tree);
  return runQuery(ANY_HIT, tree, rays, undefined, out);
}

/** The nearest item to each point (3 floats each). Boxes and spheres are solid, and a tie takes the lower index. */
export function closestInBvh<
  Points extends ArrayInput<FloatArray>,
  Of extends Bvh | InstanceBvh,
  Out extends BvhOutput<ResultFor<Of, BvhClosest>> | undefined = undefined,
>(
  points: Points,
  bvh: Of,
  out?: Out,
  options?: BvhClosestOptions,
): OutOr<Out, ResultFor<Of, AllocatedFor<BvhClosest, Points>>> {
  checkKeys('closestInBvh: options', options, CLOSEST_KEYS);
  readMaxDistance('closestInBvh', options, closestOptions);
  return runQuery(CLOSEST, treeOf('closestInBvh', bvh), points, undefined, out);
}

/**
 * The first contact of each capsule (7 floats each: `a`, `b` and the radius) as it moves by its motion, as
 * `sweepCapsuleTriangle` finds it. One that starts in contact hits at `t = 0`. A sphere is a capsule with equal ends.
 */
export function sweepBvh<
  Capsules extends ArrayInput<FloatArray, ReadonlyCapsule>,
  Motions extends ArrayInput<FloatArray>,
  Of extends Bvh | InstanceBvh,
  Out extends BvhOutput<ResultFor<Of, BvhContacts>> | undefined = undefined,
>(
  capsules: Capsules,
  motions: Motions,
  bvh: Of,
  out?: Out,
): OutOr<Out, ResultFor<Of, AllocatedFor<BvhContacts, Capsules | Motions>>> {
  return runQuery(SWEEP, treeOf('sweepBvh', bvh), capsules, motions, out);
}

/**
 * The ascending indices of the items, or the instances, that one box, sphere or capsule touches. With `out`, which
 * needs room for them, the result is a view of its start.
 */
export function overlapBvh(
  shape: ReadonlyAabb | ReadonlySphere | ReadonlyCapsule,
  bvh: Bvh | InstanceBvh,
  out?: Uint32Array,
): Uint32Array {
  return overlap(shape, treeOf('overlapBvh', bvh), out);
}

/**
 * The ascending indices that `cullSpheres` or `cullAabbs` gives. Triangles and instances are culled by their boxes.
 * `out` needs room for every item; the result is then a view of its start.
 */
export function cullBvh(
  frustum: ReadonlyFrustum | FloatArray,
  bvh: Bvh | InstanceBvh,
  out?: Uint32Array,
): Uint32Array {
  return cull(frustum, treeOf('cullBvh', bvh), out);
}
