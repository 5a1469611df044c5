// The nearest hit of a ray, or any. The padding of boxes is derived in raycast.as.ts.

import type { ArrayStream } from '../../../arrays/streams.ts';
import { capacity, Stage } from '../../../bulk/window.ts';
import { F32_MAX } from '../../../math/constants.ts';
import { newRay } from '../../../math/internal/shapes.ts';
import { intersectSheared, newShearedRay, shearRay } from '../../../math/internal/watertight.ts';
import { rayIntersectAabb, rayIntersectSphere } from '../../../math/ray.ts';
import type { Ray, RaySpan, TriangleHit } from '../../../math/types.ts';
import { NO_HIT } from '../../../operations/raycast/description.ts';
import { comesFirst, copyRay, found, given, type Query } from './batch.ts';
import { describeAny, describeRaycast } from '../description.ts';
import { BOXES, KERNEL_RANGE, type Kind, TRIANGLES } from '../format.ts';
import { castRay, castRays } from './simd.generated.ts';
import { rayToInstanceSpace, isMirrorAt } from '../space.ts';
import { type Instances, prepareKernel, readKernel, type Tree } from '../tree.ts';
import { box, corners, itemBox, itemSphere, type Probe, walk } from './walk.ts';

// The flags of a cast, which the kernels also take.
const ANY = 1;
const FRONT_ONLY = 2;
/** In f32, hits tie if their `t` round to the same number. */
const ROUND_TO_F32 = 4;

/** Where the instance is in {@link found}, after the index, `t`, `u` and `v`. */
const INSTANCE = 4;

/** It covers the rounding of a ray's way into a mesh's space, as a share of the distance to the box. */
const RAY_PADDING = 2 ** -32;

const ray = /* @__PURE__ */ newRay<Ray>();
const sheared = /* @__PURE__ */ newShearedRay();
const span: RaySpan = { hit: false, t: -0, tExit: -0 };
const hit: TriangleHit = { hit: false, t: -0, u: -0, v: -0 };
const localRay = /* @__PURE__ */ new Float64Array(8);
const localHit = /* @__PURE__ */ new Float64Array(5);

export const rayOptions = { cullBackFaces: false };
let flags = 0;
/** Whether the instance that is being walked has its triangles' corners in the other order. */
let isMirrored = false;

function castWithSimd(tree: Tree, from: Float64Array, to: Float64Array): boolean {
  // A ray with no direction hits no triangle.
  if (from[3] === 0 && from[4] === 0 && from[5] === 0) return true;
  if (!prepareKernel(tree, from, to)) return false;
  const { nodesAt, leavesAt, idsAt, slab } = tree;
  slab.workspace!.load(castRay)(nodesAt, leavesAt, idsAt, flags);
  readKernel(tree, to, 4);
  return true;
}

function isBackFace(): boolean {
  const { 0: a, 1: b, 2: c } = corners;
  let facing = 0;
  for (let axis = 0; axis < 3; axis++) {
    const y = (axis + 1) % 3;
    const z = (axis + 2) % 3;
    facing += ((b[y] - a[y]) * (c[z] - a[z]) - (b[z] - a[z]) * (c[y] - a[y])) * ray.direction[axis];
  }
  return isMirrored ? facing < 0 : facing > 0;
}

/** Keeps {@link hit} if it is the best so far. */
function offer(index: number, instance: number): void {
  const t = flags & ROUND_TO_F32 ? Math.fround(hit.t) : hit.t;
  if (!(t < F32_MAX && (t < found[1] || (t === found[1] && comesFirst(index, instance, INSTANCE))))) return;
  found[0] = index;
  found[1] = t;
  found[2] = hit.u;
  found[3] = hit.v;
  found[INSTANCE] = instance;
  probe.limit = flags & ANY ? -Infinity : t + 2 ** -22 * Math.abs(t) + 2 ** -148;
}

function loadRay(from: Float64Array): void {
  for (let axis = 0; axis < 3; axis++) {
    ray.origin[axis] = from[axis];
    ray.direction[axis] = from[axis + 3];
  }
  ray.tMin = from[6];
  ray.tMax = from[7];
  shearRay(ray, sheared);
}

const probe: Probe = {
  key: -0,
  limit: -0,
  meets(): boolean {
    const { origin, direction } = ray;
    let padding = 0;
    for (let k = 0; k < 6; k++) padding += RAY_PADDING * Math.abs(box[k] - origin[k % 3]);
    let enter = -Infinity;
    let leave = Infinity;
    this.key = -F32_MAX;
    for (let axis = 0; axis < 3; axis++) {
      const low = box[axis] - origin[axis] - padding;
      const high = box[axis + 3] - origin[axis] + padding;
      const speed = direction[axis];
      if (speed === 0) {
        if (low > 0 || high < 0) return false;
        continue;
      }
      const first = (speed > 0 ? low : high) / speed;
      const last = (speed > 0 ? high : low) / speed;
      if (axis === sheared.zAxis && last < ray.tMin) return false;
      if (axis === sheared.zAxis) this.key = Math.max(first, -F32_MAX);
      enter = Math.max(enter, first);
      leave = Math.min(leave, last);
    }
    return !(enter > leave || this.key > ray.tMax);
  },
  test(kind: Kind, index: number, instance: number): void {
    if (kind === TRIANGLES) {
      if (!intersectSheared(sheared, corners[0], corners[1], corners[2], hit).hit) return;
      if (flags & FRONT_ONLY && isBackFace()) return;
    } else {
      hit.t = (
        kind === BOXES ? rayIntersectAabb(ray, itemBox, span) : rayIntersectSphere(ray, itemSphere, span)
      ).t;
      hit.u = hit.v = 0;
    }
    offer(index, instance);
  },
  enter({ meshes, meshOf, matrices }: Instances, instance: number): boolean {
    const isInside = rayToInstanceSpace(matrices, 16 * instance, given, localRay);
    isMirrored = !isInside && isMirrorAt(matrices, 16 * instance);
    if (!isInside) return false;
    const mesh = meshes[meshOf[instance]];
    localHit[0] = NO_HIT;
    localHit[1] = found[1];
    if (!castWithSimd(mesh, localRay, localHit)) {
      loadRay(localRay);
      walk(mesh, probe, undefined, instance);
      loadRay(given);
    } else if (localHit[0] !== NO_HIT) {
      hit.t = localHit[1];
      hit.u = localHit[2];
      hit.v = localHit[3];
      offer(localHit[0] | 0, instance);
    }
    return true;
  },
};

function cast(tree: Tree, kindOfCast: number): void {
  flags = kindOfCast | (rayOptions.cullBackFaces ? FRONT_ONLY : 0);
  found[0] = found[INSTANCE] = NO_HIT;
  found[1] = F32_MAX;
  found[2] = found[3] = 0;
  if (!Number.isFinite(given[0] + given[1] + given[2] + given[3] + given[4] + given[5])) return;
  if (tree.kind === TRIANGLES && castWithSimd(tree, given, found)) return;
  isMirrored = false;
  probe.limit = Infinity;
  loadRay(given);
  walk(tree, probe);
}

/** Where a kernel's stack ends, and rays and hits may start. */
const BATCH_START = 12_288;
/** A ray that the kernel refuses wastes the copy of those after it. */
const RAYS_AT_ONCE = 256;

function castMany(kindOfCast: number): Query['runMany'] {
  return (
    tree: Tree,
    rays: ArrayStream,
    outputs: readonly ArrayStream[],
    first: number,
    end: number,
  ): number => {
    const { kind, nodesAt, leavesAt, idsAt, bounds, slab } = tree;
    const reach = Math.max(0, -bounds[0], -bounds[1], -bounds[2], bounds[3], bounds[4], bounds[5]);
    if (!slab.workspace || kind !== TRIANGLES || !(reach < KERNEL_RANGE)) return first;
    const { load, words, floats } = slab.workspace;
    const stage = new Stage(slab.workspace, rays);
    const step = Math.min(RAYS_AT_ONCE, capacity(BATCH_START, stage.footprint + 16));
    const hits = stage.reserve(BATCH_START, step);
    const all = kindOfCast | ROUND_TO_F32 | (rayOptions.cullBackFaces ? FRONT_ONLY : 0);
    while (first < end) {
      const count = Math.min(step, end - first);
      const done = load(castRays)(
        count,
        stage.read(first, count),
        stage.stride,
        hits,
        nodesAt,
        leavesAt,
        idsAt,
        all,
        reach,
      );
      for (let field = 0; field < outputs.length; field++) {
        const { data, offset, stride } = outputs[field];
        const [from, to] = [hits / 4 + field, offset + first * stride];
        // Each loop sees one kind of array.
        if (field === 0) for (let i = 0; i < done; i++) data[to + i * stride] = words[from + 4 * i];
        else for (let i = 0; i < done; i++) data[to + i * stride] = floats[from + 4 * i];
      }
      first += done;
      if (done < count) break;
    }
    return first;
  };
}

export const NEAREST_HIT: Query = {
  operations: /* @__PURE__ */ describeRaycast('raycastBvh'),
  copyOne: copyRay,
  run: (tree, precise) => cast(tree, precise ? 0 : ROUND_TO_F32),
  runMany: /* @__PURE__ */ castMany(0),
};

export const ANY_HIT: Query = {
  operations: /* @__PURE__ */ describeAny('raycastBvhAny'),
  copyOne: copyRay,
  run(tree, precise): void {
    cast(tree, precise ? ANY : ANY | ROUND_TO_F32);
    found[0] = found[0] === NO_HIT ? 0 : 1;
  },
  runMany: /* @__PURE__ */ castMany(ANY),
};
