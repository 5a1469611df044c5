import type { FloatArray } from '../../../arrays/packing.ts';
import type { AllocatedFor, ArrayInput, ArrayOutput, OutOr } from '../../../arrays/types.ts';
import { checkKeys } from '../../../core/options.ts';
import type {
  ReadonlyAabb,
  ReadonlyCapsule,
  ReadonlyFrustum,
  ReadonlyRay,
  ReadonlySphere,
} from '../../../math/types.ts';
import {
  type BvhClosestOptions,
  type BvhListOptions,
  type BvhQueryOptions,
  type BvhRayOptions,
  CLOSEST_KEYS,
  cullsBackFaces,
  LIST_KEYS,
  listsTriangles,
  MASK_KEYS,
  readMask,
  readMaxDistance,
  RAY_KEYS,
} from '../options.ts';
import {
  type BvhClosest,
  type BvhContacts,
  type BvhHits,
  type BvhNormals,
  type BvhOutput,
  type BvhPenetrations,
  type ResultFor,
  wantsNormals,
} from '../results.ts';
import { type Tree, treeOf } from '../tree.ts';
import type { Bvh, InstanceBvh } from '../types.ts';
import { AllHitsQuery, type HitArrays } from './all-hits.ts';
import { runQuery } from './batch.ts';
import { CLOSEST, ClosestQuery } from './closest.ts';
import { CullQuery } from './cull.ts';
import { OverlapQuery } from './overlap.ts';
import { PENETRATION, PenetrationQuery } from './penetrate.ts';
import { ANY_HIT, HIT_WITH_NORMAL, NEAREST_HIT, RayQuery } from './raycast.ts';
import { queryOn, type Search } from './search.ts';
import { SWEEP, SweepQuery } from './sweep.ts';

export { type CapsuleMove, moveCapsule, type MoveCapsuleOptions } from './character/index.ts';
export { createBvh } from './create.ts';
export type { BvhClosestOptions, BvhListOptions, BvhQueryOptions, BvhRayOptions } from '../options.ts';
export type { BvhClosest, BvhContacts, BvhHits, BvhNormals, BvhPenetrations } from '../results.ts';
export { createInstanceBvh } from './instances.ts';
export { intersectBvhs, intersectBvhsAny } from './pairs/intersect.ts';
export { overlapPairs, type PairItems } from './pairs/pairs.ts';
export type { Bvh, BvhMoves, BvhPlacements, InstanceBvh } from '../types.ts';
export type { BvhItems } from '../items.ts';

/** The tree's query of that kind, with the options' mask. */
function queryFor<Query extends { readonly search: Search }>(
  name: string,
  bvh: unknown,
  Kind: new (tree: Tree) => Query,
  options: BvhQueryOptions | undefined,
): Query {
  const tree = treeOf(name, bvh);
  const query = queryOn(tree, Kind);
  query.search.mask = readMask(name, options, tree);
  return query;
}

/**
 * The nearest item along each ray (8 floats each). `index` and `t` are exactly those of `raycastTriangles`,
 * `raycastAabbs` or `raycastSpheres`: a miss has index `NO_HIT` and `t = F32_MAX`, and a tie takes the lower index.
 * A ray with no `tMin` and `tMax` covers all that lies ahead of it, and one that is not finite hits nothing. An `out`
 * that has a `normal` also gets those.
 */
export function raycastBvh<
  Rays extends ArrayInput<FloatArray, ReadonlyRay>,
  Of extends Bvh | InstanceBvh,
  Out extends BvhOutput<ResultFor<Of, BvhHits & BvhNormals>> | undefined = undefined,
>(
  rays: Rays,
  bvh: Of,
  out?: Out,
  options?: BvhRayOptions,
): OutOr<Out, ResultFor<Of, AllocatedFor<BvhHits, Rays>>> {
  checkKeys('raycastBvh: options', options, RAY_KEYS);
  const query = queryFor('raycastBvh', bvh, RayQuery, options);
  query.cullBackFaces = cullsBackFaces('raycastBvh', options, query.search.tree);
  query.stopsAtAny = false;
  query.findsNormal = wantsNormals(out);
  return runQuery(query.findsNormal ? HIT_WITH_NORMAL : NEAREST_HIT, query, rays, undefined, out);
}

/** 1 for each ray that hits anything, and 0 for the others. It stops at the first hit that it finds. */
export function raycastBvhAny<Out extends ArrayOutput<Uint32Array> | undefined = undefined>(
  rays: ArrayInput<FloatArray, ReadonlyRay>,
  bvh: Bvh | InstanceBvh,
  out?: Out,
  options?: BvhRayOptions,
): OutOr<Out, Uint32Array<ArrayBuffer>> {
  checkKeys('raycastBvhAny: options', options, RAY_KEYS);
  const query = queryFor('raycastBvhAny', bvh, RayQuery, options);
  query.cullBackFaces = cullsBackFaces('raycastBvhAny', options, query.search.tree);
  query.findsNormal = false;
  query.stopsAtAny = true;
  return runQuery(ANY_HIT, query, rays, undefined, out);
}

/**
 * Every hit of one ray, by `t`, then instance, then index. Coincident faces are all there, and a solid is hit once. With
 * `out`, whose arrays need room for the hits, the result has views of their starts. It throws past 2^20 hits.
 */
export function raycastBvhAll<
  One extends ArrayInput<FloatArray, ReadonlyRay>,
  Of extends Bvh | InstanceBvh,
  Out extends HitArrays<ResultFor<Of, BvhHits & BvhNormals>> | undefined = undefined,
>(
  ray: One,
  bvh: Of,
  out?: Out,
  options?: BvhRayOptions,
): OutOr<Out, ResultFor<Of, AllocatedFor<BvhHits, One>>> {
  checkKeys('raycastBvhAll: options', options, RAY_KEYS);
  const query = queryFor('raycastBvhAll', bvh, AllHitsQuery, options);
  query.cullBackFaces = cullsBackFaces('raycastBvhAll', options, query.search.tree);
  return query.list(ray, out);
}

/**
 * The nearest item to each point (3 floats each), as `triangleClosestPoint`, `aabbClosestPoint` or `sphereClosestPoint`
 * finds it. Boxes and spheres are solid, and a tie takes the lower index.
 */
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
  const query = queryFor('closestInBvh', bvh, ClosestQuery, options);
  readMaxDistance('closestInBvh', options, query);
  return runQuery(CLOSEST, query, points, undefined, out);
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
  options?: BvhQueryOptions,
): OutOr<Out, ResultFor<Of, AllocatedFor<BvhContacts, Capsules | Motions>>> {
  checkKeys('sweepBvh: options', options, MASK_KEYS);
  return runQuery(SWEEP, queryFor('sweepBvh', bvh, SweepQuery, options), capsules, motions, out);
}

/**
 * The item that each capsule (7 floats each) is deepest in, and the way out of it. An axis that passes through a
 * triangle leaves to the side that has more of it, and one in a box leaves by the nearest face. A tie takes the lower
 * index.
 */
export function penetrateBvh<
  Capsules extends ArrayInput<FloatArray, ReadonlyCapsule>,
  Of extends Bvh | InstanceBvh,
  Out extends BvhOutput<ResultFor<Of, BvhPenetrations>> | undefined = undefined,
>(
  capsules: Capsules,
  bvh: Of,
  out?: Out,
  options?: BvhQueryOptions,
): OutOr<Out, ResultFor<Of, AllocatedFor<BvhPenetrations, Capsules>>> {
  checkKeys('penetrateBvh: options', options, MASK_KEYS);
  return runQuery(
    PENETRATION,
    queryFor('penetrateBvh', bvh, PenetrationQuery, options),
    capsules,
    undefined,
    out,
  );
}

/**
 * The ascending indices of the items, or the instances, that one box, sphere or capsule touches. `triangleIntersectsAabb`
 * decides a triangle against a box, and a sweep with no motion decides it against the others. With `out`, the result is
 * a view of its start. If that is too small, it throws with the size that is needed.
 */
export function overlapBvh(
  shape: ReadonlyAabb | ReadonlySphere | ReadonlyCapsule,
  bvh: Bvh | InstanceBvh,
  out?: Uint32Array,
  options?: BvhListOptions,
): Uint32Array {
  checkKeys('overlapBvh: options', options, LIST_KEYS);
  const query = queryFor('overlapBvh', bvh, OverlapQuery, options);
  return query.list(shape, out, listsTriangles('overlapBvh', options, query.search.tree));
}

/**
 * The ascending indices that `cullSpheres` or `cullAabbs` gives. Triangles and instances are culled by their boxes.
 * `out` needs room for every item or, with `triangles`, for the pairs. The result is then a view of its start.
 */
export function cullBvh(
  frustum: ReadonlyFrustum | FloatArray,
  bvh: Bvh | InstanceBvh,
  out?: Uint32Array,
  options?: BvhListOptions,
): Uint32Array {
  checkKeys('cullBvh: options', options, LIST_KEYS);
  const query = queryFor('cullBvh', bvh, CullQuery, options);
  return query.list(frustum, out, listsTriangles('cullBvh', options, query.search.tree));
}
