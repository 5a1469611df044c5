// The arguments of a ray cast, which are the same on the CPU and the GPU.

import { primitiveOf, type Schema } from '../../layout/types.ts';
import { F32_MAX } from '../../math/constants.ts';
import {
  allocate,
  type ArrayStream,
  inputStream,
  type Interleaved,
  outputStreams,
} from '../../arrays/streams.ts';
import { _Nearest, rayIntersectAabb, rayIntersectSphere } from '../../arrays/signatures.generated.ts';
import { checkSeparate } from '../../arrays/strides.ts';

/** The index of a ray that hits nothing. Its `t` is `F32_MAX`. */
export const NO_HIT = 0xffffffff;

/** For each ray, the item that it meets first, and the `t` at which it does. */
export interface Hits {
  index: Uint32Array<ArrayBuffer>;
  t: Float32Array<ArrayBuffer>;
}

export interface HitsOutput {
  readonly index: Uint32Array | Interleaved<Uint32Array>;
  readonly t: Float32Array | Interleaved<Float32Array>;
}

export const RAY: Schema = rayIntersectAabb.parameters[0].type;
export const HIT: Schema = _Nearest;

export interface RaycastKind {
  readonly name: 'raycastAabbs' | 'raycastSpheres' | 'raycastTriangles';
  readonly itemsName: string;
  readonly item: Schema;
}

export const RAYCAST_AABBS: RaycastKind = {
  name: 'raycastAabbs',
  itemsName: 'boxes',
  item: rayIntersectAabb.parameters[1].type,
};
export const RAYCAST_SPHERES: RaycastKind = {
  name: 'raycastSpheres',
  itemsName: 'spheres',
  item: rayIntersectSphere.parameters[1].type,
};
export const RAYCAST_TRIANGLES: RaycastKind = {
  name: 'raycastTriangles',
  itemsName: 'triangles',
  item: { kind: 'array', element: primitiveOf('f32', 3), count: 3, depth: 1 },
};

export interface RaycastCall {
  readonly rays: ArrayStream;
  readonly items: ArrayStream;
  readonly index: ArrayStream;
  readonly t: ArrayStream;
  /** What the call returns: the caller's `out`, or new arrays. */
  readonly out: unknown;
}

export function readRaycastCall(
  { name, itemsName, item }: RaycastKind,
  givenRays: unknown,
  givenItems: unknown,
  givenOut: unknown,
): RaycastCall {
  const rays = inputStream(RAY, givenRays, `${name}: rays`);
  const items = inputStream(item, givenItems, `${name}: ${itemsName}`);
  const out = givenOut ?? allocate(HIT, rays.count);
  const [index, t] = outputStreams(HIT, out, `${name}: out`, rays.count);
  checkSeparate([rays, items], [index, t], rays.count);
  return { rays, items, index, t, out };
}

/** Makes every ray a miss, which any hit then replaces. */
export function clearHits({ rays, index, t }: RaycastCall): void {
  for (let i = 0; i < rays.count; i++) {
    index.data[index.offset + i * index.stride] = NO_HIT;
    t.data[t.offset + i * t.stride] = F32_MAX;
  }
}

/** Keeps a hit if it is nearer than the ray's best so far. Offer items in order, so that a tie keeps the first. */
export function offerHit({ index, t }: RaycastCall, ray: number, item: number, distance: number): void {
  const at = t.offset + ray * t.stride;
  if (!(Math.fround(distance) < t.data[at])) return;
  t.data[at] = distance;
  index.data[index.offset + ray * index.stride] = item;
}
