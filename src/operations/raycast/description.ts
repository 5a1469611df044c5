// The arguments of a ray cast, which are the same on the CPU and the GPU.

import type { ArrayCall } from '../../arrays/call.ts';
import { streamsOf } from '../../arrays/forms.ts';
import type { Operation, Sample } from '../../arrays/operation.ts';
import type { FloatArray } from '../../arrays/packing.ts';
import type { ArrayArgument } from '../../arrays/pieces.ts';
import { _Nearest, Aabb, Ray } from '../../arrays/signatures.generated.ts';
import { type ArrayStream, isDoubles } from '../../arrays/streams.ts';
import { checkSeparate } from '../../arrays/strides.ts';
import type { Interleaved } from '../../arrays/types.ts';
import { vec3f, vec4f } from '../../layout/primitives.ts';
import type { Schema } from '../../layout/types.ts';
import { F32_MAX } from '../../math/constants.ts';

/** The index of a ray that hits nothing. Its `t` is `F32_MAX`. */
export const NO_HIT = 0xffffffff;

/** The result of a ray cast: the nearest hit of each ray. */
export interface Hits<Floats extends FloatArray = Float32Array<ArrayBuffer>> {
  /** For each ray, the index of the item that it meets first, or `NO_HIT`. */
  index: Uint32Array<ArrayBuffer>;
  /** For each ray, the `t` of that hit, which is at `origin + t × direction`. A miss has `F32_MAX`. */
  t: Floats;
}

/** Your own arrays for the result of a ray cast, each with room for every ray. A call needs only one. */
export interface HitsOutput<Floats extends FloatArray = Float32Array> {
  /** Takes the index of the item that each ray meets first, or `NO_HIT`. */
  readonly index: Uint32Array | Interleaved<Uint32Array>;
  /** Takes the `t` of each hit, or `F32_MAX`. */
  readonly t: Floats | Interleaved<Floats>;
}

export interface RaycastKind extends Operation {
  readonly name: 'raycastAabbs' | 'raycastSpheres' | 'raycastTriangles';
}

function describeCast(name: RaycastKind['name'], itemsName: string, type: Schema): RaycastKind {
  return {
    name,
    parameters: [
      { name: 'rays', type: Ray },
      { name: itemsName, type },
    ],
    result: _Nearest,
  };
}

export const TRIANGLE: Schema = { kind: 'array', element: vec3f, count: 3, depth: 1 };

export const RAYCAST_AABBS = /* @__PURE__ */ describeCast('raycastAabbs', 'boxes', Aabb);
export const RAYCAST_SPHERES = /* @__PURE__ */ describeCast('raycastSpheres', 'spheres', vec4f);
export const RAYCAST_TRIANGLES = /* @__PURE__ */ describeCast('raycastTriangles', 'triangles', TRIANGLE);

/** Where the nearest hits so far are kept. */
export interface HitStreams {
  readonly index: ArrayStream;
  readonly t: ArrayStream;
}

/** The rays and the items of a call on arrays, and its hits, which all start as misses. */
export function readRaycast(call: ArrayCall): [rays: ArrayArgument, items: ArrayArgument, HitStreams] {
  const [rays, items] = [call.input(0), call.input(1)];
  const [index, t] = call.outputs(rays.count);
  checkSeparate(streamsOf([rays, items]), [index, t], rays.count);
  for (let i = 0; i < rays.count; i++) {
    index.data[index.offset + i * index.stride] = NO_HIT;
    t.data[t.offset + i * t.stride] = F32_MAX;
  }
  return [rays, items, { index, t }];
}

/** Keeps a hit if it is nearer than the ray's best so far. Offer items in order, so that a tie keeps the first. */
export function offerHit({ index, t }: HitStreams, ray: number, item: number, distance: number): void {
  const at = t.offset + ray * t.stride;
  if (!((isDoubles(t) ? distance : Math.fround(distance)) < t.data[at])) return;
  t.data[at] = distance;
  index.data[index.offset + ray * index.stride] = item;
}

/** One ray against `count` small items, each made of a point near the ray and some numbers near 0. */
function sampleOf(
  operation: RaycastKind,
  width: number,
  spread: (point: number, noise: number, k: number) => number,
): Sample {
  const ray = { origin: [0, 0, 2], direction: [0, 0, -1], tMin: 0, tMax: 9 };
  return {
    operation,
    args: (count, floats) => [
      ray,
      floats(width * count).map((noise, i, all) =>
        spread(all[i - (i % width) + ((i % width) % 3)], noise / Math.sqrt(count), i % width),
      ),
    ],
    room: () => 1,
  };
}

export const samples: readonly Sample[] = [
  /* @__PURE__ */ sampleOf(RAYCAST_AABBS, 6, (point, noise, k) => point + (k < 3 ? -4 : 4) * Math.abs(noise)),
  /* @__PURE__ */ sampleOf(RAYCAST_SPHERES, 4, (point, noise, k) => (k < 3 ? point : 4 * Math.abs(noise))),
  /* @__PURE__ */ sampleOf(RAYCAST_TRIANGLES, 9, (point, noise) => point + 8 * noise),
];
