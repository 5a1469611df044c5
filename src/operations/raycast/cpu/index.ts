import { ArrayCall } from '../../../arrays/call.ts';
import { Job, type JobOptions } from '../../../arrays/job.ts';
import type { FloatArray } from '../../../arrays/packing.ts';
import { eachPiece, pieceOf } from '../../../arrays/pieces.ts';
import { ownStream, scatter } from '../../../arrays/streams.ts';
import { rangeOf } from '../../../arrays/strides.ts';
import type { AllocatedFor, ArrayInput, IndexedTriangles, OutOr, SomeOf } from '../../../arrays/types.ts';
import { f32 } from '../../../layout/primitives.ts';
import { F32_MAX } from '../../../math/constants.ts';
import type { ReadonlyAabb, ReadonlyRay } from '../../../math/index.ts';
import {
  type Hits,
  type HitsOutput,
  RAYCAST_AABBS,
  RAYCAST_SPHERES,
  RAYCAST_TRIANGLES,
  type RaycastKind,
  readRaycast,
} from '../description.ts';
import { PLAIN_CASTS, type RaycastCall } from './plain.ts';
import { castWithSimd } from './simd.ts';

export { type Hits, type HitsOutput, NO_HIT } from '../description.ts';

/** Pairs of a ray and an item between reports of progress. */
const PAIRS_PER_PIECE = 1 << 22;
/** Items that stay in the cache while every ray of a piece visits them. */
const ITEMS_PER_TILE = 4096;
/** Indexed items are copied again for each piece of rays, so a piece has enough rays to be worth the copy. */
const FEWEST_RAYS = 256;

function castRays(kind: RaycastKind, call: RaycastCall, precise: boolean): void {
  const { count } = call.items;
  for (let first = precise ? 0 : castWithSimd(kind, call); first < count; first += ITEMS_PER_TILE) {
    const end = Math.min(first + ITEMS_PER_TILE, count);
    for (let ray = 0; ray < call.rays.count; ray++) PLAIN_CASTS[kind.name](call, ray, first, end);
  }
}

function raycast<Out>(
  kind: RaycastKind,
  givenRays: unknown,
  givenItems: unknown,
  out: unknown,
  options?: JobOptions,
): Out {
  const call = new ArrayCall('cpu', kind, [givenRays, givenItems], out);
  const job = new Job(call, options);
  const [allRays, allItems, hits] = readRaycast(call);
  const areSolid = kind !== RAYCAST_TRIANGLES;
  const step = Math.max(
    allItems.parts.length > 1 ? FEWEST_RAYS : 16,
    Math.ceil(PAIRS_PER_PIECE / (allItems.count || 1)),
  );
  for (let first = 0; first < allRays.count; first += step) {
    const count = Math.min(step, allRays.count - first);
    const rays = pieceOf(allRays, first, count);
    const index = rangeOf(hits.index, first, count);
    // In f64, hits that f32 could not tell apart are compared before they are rounded.
    const t = call.precise
      ? ownStream(f32, new Float64Array(count).fill(F32_MAX))
      : rangeOf(hits.t, first, count);
    eachPiece([allItems], allItems.count, ([items], firstItem) =>
      castRays(kind, { rays, items, firstItem, areSolid, index, t }, call.precise),
    );
    if (call.precise) scatter(hits.t, first, count, t.data);
    if (first + count < allRays.count) job.report((first + count) / allRays.count);
  }
  job.report(1);
  return call.out as Out;
}

/**
 * Ray casts against axis-aligned bounding boxes. It finds the nearest box (6 floats each) along each ray (8 floats
 * each), as `rayIntersectAabb` does. A miss has index `NO_HIT` and `t = F32_MAX`, and a tie takes the lower index.
 * Every ray is tested against every box. The call is synchronous, so only `onProgress` can abort `signal` once it has
 * begun.
 *
 * A ray with a NaN in it hits nothing, and an item with a NaN in it is never hit. Unused rays and items, whether zeros
 * or NaN, cost no more than real ones.
 */
export function raycastAabbs<
  Rays extends ArrayInput<FloatArray, ReadonlyRay>,
  Items extends ArrayInput<FloatArray, ReadonlyAabb>,
  Out extends SomeOf<HitsOutput<FloatArray>> | undefined = undefined,
>(rays: Rays, boxes: Items, out?: Out, options?: JobOptions): OutOr<Out, AllocatedFor<Hits, Rays | Items>> {
  return raycast(RAYCAST_AABBS, rays, boxes, out, options);
}

/**
 * Ray casts against spheres: 4 floats each, the center and then the radius. In all else it is like
 * {@link raycastAabbs}.
 */
export function raycastSpheres<
  Rays extends ArrayInput<FloatArray, ReadonlyRay>,
  Items extends ArrayInput<FloatArray>,
  Out extends SomeOf<HitsOutput<FloatArray>> | undefined = undefined,
>(rays: Rays, spheres: Items, out?: Out, options?: JobOptions): OutOr<Out, AllocatedFor<Hits, Rays | Items>> {
  return raycast(RAYCAST_SPHERES, rays, spheres, out, options);
}

/**
 * Ray casts against two-sided triangles: 9 floats each, or a mesh of `{ positions, indices }`. It is watertight, so
 * no ray slips between two that share an edge. In all else it is like {@link raycastAabbs}. To pick from a large
 * mesh, use `createBvh`.
 */
export function raycastTriangles<
  Rays extends ArrayInput<FloatArray, ReadonlyRay>,
  Items extends ArrayInput<FloatArray> | IndexedTriangles<FloatArray>,
  Out extends SomeOf<HitsOutput<FloatArray>> | undefined = undefined,
>(
  rays: Rays,
  triangles: Items,
  out?: Out,
  options?: JobOptions,
): OutOr<Out, AllocatedFor<Hits, Rays | Items>> {
  return raycast(RAYCAST_TRIANGLES, rays, triangles, out, options);
}
