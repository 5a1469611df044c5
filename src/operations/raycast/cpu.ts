import type { ArrayInput } from '../../arrays/streams.ts';
import { Job, type JobOptions } from '../../arrays/job.ts';
import {
  clearHits,
  type Hits,
  type HitsOutput,
  RAYCAST_AABBS,
  RAYCAST_SPHERES,
  RAYCAST_TRIANGLES,
  type RaycastCall,
  type RaycastKind,
  readRaycastCall,
} from './description.ts';
import type { ReadonlyAabb, ReadonlyRay } from '../../math/index.ts';
import { PLAIN_CASTS } from './plain.ts';
import { castWithSimd } from './simd.ts';

/** Pairs of a ray and an item between reports of progress. */
const PAIRS_PER_PIECE = 1 << 22;
/** Items that stay in the cache while every ray of a piece visits them. */
const ITEMS_PER_TILE = 4096;

/** Finds the nearest item for each of the rays from `from` up to `to`. */
function castRays(kind: RaycastKind, call: RaycastCall, from: number, to: number): void {
  const { count } = call.items;
  for (let first = castWithSimd(kind, call, from, to); first < count; first += ITEMS_PER_TILE) {
    const end = Math.min(first + ITEMS_PER_TILE, count);
    for (let ray = from; ray < to; ray++) PLAIN_CASTS[kind.name](call, ray, first, end);
  }
}

function raycast(
  kind: RaycastKind,
  rays: unknown,
  items: unknown,
  out: unknown,
  options?: JobOptions,
): unknown {
  const call = readRaycastCall(kind, rays, items, out);
  const job = new Job(kind.name, [call.rays, call.items, call.index, call.t], options);
  const { count } = call.rays;
  const step = Math.max(16, Math.ceil(PAIRS_PER_PIECE / call.items.count));
  clearHits(call);
  let done = 0;
  do {
    castRays(kind, call, done, (done = Math.min(done + step, count)));
    job.report(done, count);
  } while (done < count);
  return call.out;
}

/**
 * The nearest box (6 floats each) along each ray (8 floats each), as `rayIntersectAabb` finds it. A miss has
 * index `NO_HIT` and `t = F32_MAX`, and a tie takes the lower index. Every ray is tested against every box.
 * The call is synchronous, so only `onProgress` can abort `signal` once it has begun.
 */
export function raycastAabbs<Out extends HitsOutput = Hits>(
  rays: ArrayInput<Float32Array, ReadonlyRay>,
  boxes: ArrayInput<Float32Array, ReadonlyAabb>,
  out?: Out,
  options?: JobOptions,
): NoInfer<Out> {
  return raycast(RAYCAST_AABBS, rays, boxes, out, options) as Out;
}

/** {@link raycastAabbs} for spheres: 4 floats each, the center and then the radius. */
export function raycastSpheres<Out extends HitsOutput = Hits>(
  rays: ArrayInput<Float32Array, ReadonlyRay>,
  spheres: ArrayInput<Float32Array>,
  out?: Out,
  options?: JobOptions,
): NoInfer<Out> {
  return raycast(RAYCAST_SPHERES, rays, spheres, out, options) as Out;
}

/** {@link raycastAabbs} for two-sided triangles, 9 floats each. No ray slips between two that share an edge. */
export function raycastTriangles<Out extends HitsOutput = Hits>(
  rays: ArrayInput<Float32Array, ReadonlyRay>,
  triangles: ArrayInput<Float32Array>,
  out?: Out,
  options?: JobOptions,
): NoInfer<Out> {
  return raycast(RAYCAST_TRIANGLES, rays, triangles, out, options) as Out;
}
