// One ray against a run of items. A quick test of the ray's whole line passes over most of them, and the
// single-value function decides the rest, so the answers are that function's.

import type { ArrayStream } from '../../../arrays/streams.ts';
import { newVec3, newVec4 } from '../../../math/internal/create.ts';
import { newAabb, newRay } from '../../../math/internal/shapes.ts';
import {
  intersectSheared,
  newShearedRay,
  type ShearedRay,
  shearRay,
} from '../../../math/internal/watertight.ts';
import { rayIntersectAabb, rayIntersectSphere } from '../../../math/ray.ts';
import type { Aabb, Ray, RaySpan, Sphere, TriangleHit, Vec3 } from '../../../math/types.ts';
import { type HitStreams, offerHit, type RaycastKind } from '../description.ts';

/** Some of a call's rays, with their hits, against some of its items. */
export interface RaycastCall extends HitStreams {
  readonly rays: ArrayStream;
  readonly items: ArrayStream;
  /** The index in the whole call of the first of `items`. */
  readonly firstItem: number;
  /** Whether the items are boxes or spheres, which a ray hits if it starts inside them. */
  readonly areSolid: boolean;
}

/** Tests ray `rayIndex` against the items from `from` up to `to`, and keeps its nearest hit. */
type Cast = (call: RaycastCall, rayIndex: number, from: number, to: number) => void;

const { abs } = Math;

/** Far more than f64 rounds by, so that a quick test never drops a hit. */
const SLACK = 2 ** -40;

const ray = /* @__PURE__ */ newRay<Ray>();
const sheared = /* @__PURE__ */ newShearedRay();
const box = /* @__PURE__ */ newAabb<Aabb>();
const sphere = /* @__PURE__ */ newVec4<Sphere>();
const a = /* @__PURE__ */ newVec3<Vec3>();
const b = /* @__PURE__ */ newVec3<Vec3>();
const c = /* @__PURE__ */ newVec3<Vec3>();
const span: RaySpan = { hit: false, t: -0, tExit: -0 };
const triangleHit: TriangleHit = { hit: false, t: -0, u: -0, v: -0 };

function load(into: number[], data: ArrayLike<number>, at: number): void {
  for (let k = 0; k < into.length; k++) into[k] = data[at + k];
}

/** Whether a ray has a hit at the start of its range, which no later item can beat. */
export function isSettled({ t }: HitStreams, index: number, tMin: number): boolean {
  return t.data[t.offset + index * t.stride] <= tMin;
}

/** Loads the ray that {@link DISTANCES} then measure along. It gives undefined for one that can find nothing more. */
export function loadRay(call: RaycastCall, index: number): Readonly<ShearedRay> | undefined {
  const { data, offset, stride } = call.rays;
  const at = offset + index * stride;
  load(ray.origin, data, at);
  load(ray.direction, data, at + 3);
  ray.tMin = data[at + 6];
  ray.tMax = data[at + 7];
  const sum = data[at] + data[at + 1] + data[at + 2] + data[at + 3] + data[at + 4] + data[at + 5];
  if (!Number.isFinite(sum) || !(ray.tMin <= ray.tMax) || isSettled(call, index, ray.tMin)) return undefined;
  shearRay(ray, sheared);
  if (sheared.directionZ !== 0) return sheared;
  // A still ray is a point, so whatever it hits is on every line through it.
  sheared.slopeX = sheared.slopeY = 0;
  return call.areSolid ? sheared : undefined;
}

/** The `t` at which the loaded ray meets the item that starts at `at`, or `F32_MAX`. */
type Distance = (data: ArrayLike<number>, at: number) => number;

const distanceToBox: Distance = (data, at) => {
  load(box.min, data, at);
  load(box.max, data, at + 3);
  return rayIntersectAabb(ray, box, span).t;
};

const distanceToSphere: Distance = (data, at) => {
  load(sphere, data, at);
  return rayIntersectSphere(ray, sphere, span).t;
};

const distanceToTriangle: Distance = (data, at) => {
  load(a, data, at);
  load(b, data, at + 3);
  load(c, data, at + 6);
  return intersectSheared(sheared, a, b, c, triangleHit).t;
};

export const DISTANCES: Readonly<Record<RaycastKind['name'], Distance>> = {
  raycastAabbs: distanceToBox,
  raycastSpheres: distanceToSphere,
  raycastTriangles: distanceToTriangle,
};

const castAtBoxes: Cast = (call, rayIndex, from, to) => {
  if (!loadRay(call, rayIndex)) return;
  const { data, offset, stride } = call.items;
  const { xAxis, yAxis, zAxis, originX, originY, originZ, slopeX, slopeY } = sheared;
  // The faces along the main axis at which each sheared coordinate is least, and most.
  const [leastX, mostX] = slopeX > 0 ? [zAxis + 3, zAxis] : [zAxis, zAxis + 3];
  const [leastY, mostY] = slopeY > 0 ? [zAxis + 3, zAxis] : [zAxis, zAxis + 3];
  for (let i = from, at = offset + from * stride; i < to; i++, at += stride) {
    const slack = SLACK * (abs(data[at + zAxis] - originZ) + abs(data[at + zAxis + 3] - originZ));
    // The sides are added up, since a branch on each would be mispredicted half of the time.
    const beside =
      +(data[at + xAxis] - originX - slopeX * (data[at + leastX] - originZ) > slack) +
      +(data[at + xAxis + 3] - originX - slopeX * (data[at + mostX] - originZ) < -slack);
    if (
      beside > 0 ||
      !(data[at] <= data[at + 3]) ||
      data[at + yAxis] - originY - slopeY * (data[at + leastY] - originZ) > slack ||
      data[at + yAxis + 3] - originY - slopeY * (data[at + mostY] - originZ) < -slack
    )
      continue;
    offerHit(call, rayIndex, call.firstItem + i, distanceToBox(data, at));
  }
};

const castAtSpheres: Cast = (call, rayIndex, from, to) => {
  if (!loadRay(call, rayIndex)) return;
  const { data, offset, stride } = call.items;
  const { xAxis, zAxis, originX, originZ, slopeX } = sheared;
  const reach = Math.hypot(1, slopeX) * (1 + SLACK);
  for (let i = from, at = offset + from * stride; i < to; i++, at += stride) {
    const z = data[at + zAxis] - originZ;
    if (!(abs(data[at + xAxis] - originX - slopeX * z) <= reach * data[at + 3] + SLACK * abs(z))) continue;
    offerHit(call, rayIndex, call.firstItem + i, distanceToSphere(data, at));
  }
};

const castAtTriangles: Cast = (call, rayIndex, from, to) => {
  if (!loadRay(call, rayIndex)) return;
  const { data, offset, stride } = call.items;
  const { xAxis, zAxis, originX, originZ, slopeX } = sheared;
  for (let i = from, at = offset + from * stride; i < to; i++, at += stride) {
    // These are the full test's own first numbers, so they need no slack.
    const ax = data[at + xAxis] - originX - slopeX * (data[at + zAxis] - originZ);
    const bx = data[at + xAxis + 3] - originX - slopeX * (data[at + zAxis + 3] - originZ);
    const cx = data[at + xAxis + 6] - originX - slopeX * (data[at + zAxis + 6] - originZ);
    if (+(ax * bx <= 0) + +(ax * cx <= 0) === 0) continue;
    offerHit(call, rayIndex, call.firstItem + i, distanceToTriangle(data, at));
  }
};

export const PLAIN_CASTS: Readonly<Record<RaycastKind['name'], Cast>> = {
  raycastAabbs: castAtBoxes,
  raycastSpheres: castAtSpheres,
  raycastTriangles: castAtTriangles,
};
