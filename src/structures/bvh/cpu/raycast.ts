// The nearest hit of a ray, or any. raycast.as.ts says why a box is tested against the ray's whole line.

import type { ArrayStream } from '../../../arrays/streams.ts';
import { F32_MAX } from '../../../math/constants.ts';
import { isMirror } from '../../../math/internal/matrix.ts';
import { newRay } from '../../../math/internal/shapes.ts';
import { intersectSheared, newShearedRay, shearRay } from '../../../math/internal/watertight.ts';
import { rayIntersectAabb, rayIntersectSphere } from '../../../math/ray.ts';
import type { Ray, RaySpan, TriangleHit, Vec3 } from '../../../math/types.ts';
import { NO_HIT } from '../../../operations/raycast/description.ts';
import { describeAny, describeRaycast } from '../description.ts';
import { BOXES, TRIANGLES } from '../offsets.ts';
import type { Instances, Tree } from '../tree.ts';
import { type Call, defineCall, type ElementQuery, type Output } from './batch.ts';
import {
  DIRECTION,
  FRONT_ONLY,
  HIT_ANY,
  HIT_U,
  HIT_V,
  INDEX,
  KEY,
  MIRRORED,
  RAY_LENGTH,
  ROUND_TO_F32,
  SLOT,
  STOPS_AT_ANY,
  T_MAX,
  T_MIN,
} from './exchange.ts';
import type { Item } from './item.ts';
import { castMany } from './many-rays.ts';
import { rayToInstanceSpace } from './matrices.ts';
import { HitNormal } from './normal.ts';
import { type Probe, Search } from './search.ts';
import { castRays } from './simd.generated.ts';
import { copyRay } from './single.ts';

/** It covers the rounding of a ray's way into a mesh's space, as a share of the distance to the box. */
const RAY_PADDING = 2 ** -32;
/** The origin and the direction. */
const LINE_LENGTH = DIRECTION + 3;

const copyOne: Call['copyOne'] = (to, ray) => copyRay(ray, to);
export const NEAREST_HIT = /* @__PURE__ */ defineCall(/* @__PURE__ */ describeRaycast('raycastBvh'), copyOne);
export const HIT_WITH_NORMAL = /* @__PURE__ */ defineCall(
  /* @__PURE__ */ describeRaycast('raycastBvh', true),
  copyOne,
);
export const ANY_HIT = /* @__PURE__ */ defineCall(/* @__PURE__ */ describeAny('raycastBvhAny'), copyOne);

function isBackFace({ 0: a, 1: b, 2: c }: readonly Vec3[], direction: Vec3, isMirrored: boolean): boolean {
  let facing = 0;
  for (let axis = 0; axis < 3; axis++) {
    const y = (axis + 1) % 3;
    const z = (axis + 2) % 3;
    facing += ((b[y] - a[y]) * (c[z] - a[z]) - (b[z] - a[z]) * (c[y] - a[y])) * direction[axis];
  }
  return isMirrored ? facing < 0 : facing > 0;
}

export class RayQuery implements Probe, ElementQuery {
  readonly kernel = castRays;
  readonly width = RAY_LENGTH;
  readonly search: Search;
  cullBackFaces = false;
  stopsAtAny = false;
  findsNormal = false;
  protected readonly hitNormal = new HitNormal();
  /** The flags that a subclass adds to every search. */
  protected readonly ownFlags: number = 0;
  /** The ray in world space, while the search has it in that of an instance. */
  readonly #world = new Float64Array(LINE_LENGTH);
  readonly #ray = newRay<Ray>();
  readonly #sheared = newShearedRay();
  readonly #span: RaySpan = { hit: false, t: -0, tExit: -0 };
  readonly #hit: TriangleHit = { hit: false, t: -0, u: -0, v: -0 };

  constructor(tree: Tree) {
    this.search = new Search(tree, this);
  }

  #flagsFor(precise: boolean): number {
    return (
      this.ownFlags |
      (this.stopsAtAny ? STOPS_AT_ANY : 0) |
      (this.cullBackFaces ? FRONT_ONLY : 0) |
      (precise ? 0 : ROUND_TO_F32)
    );
  }

  runMany(
    precise: boolean,
    rays: ArrayStream,
    outputs: readonly Output[],
    first: number,
    end: number,
  ): number {
    if (this.findsNormal) return first;
    return castMany(this.search.tree, this.#flagsFor(precise), rays, outputs, first, end);
  }

  run(precise: boolean): void {
    const { search } = this;
    const { tree, given, found } = search;
    const speed =
      Math.abs(given[DIRECTION]) + Math.abs(given[DIRECTION + 1]) + Math.abs(given[DIRECTION + 2]);
    // A ray with no direction hits no triangle, but it may be inside a solid.
    const canHit = speed < Infinity && (speed > 0 || (tree.kind !== TRIANGLES && !tree.instances));
    if (search.start(this.#flagsFor(precise), DIRECTION) && canHit && given[T_MIN] <= given[T_MAX])
      search.run(tree);
    if (this.stopsAtAny) found[HIT_ANY] = found[INDEX] === NO_HIT ? 0 : 1;
    else if (this.findsNormal && found[INDEX] !== NO_HIT) this.hitNormal.find(search);
  }

  enter(instances: Instances, instance: number): void {
    const { search } = this;
    const { given, flags, size } = search;
    const { meshes, meshOf, matrices } = instances;
    const world = this.#world;
    for (let k = 0; k < LINE_LENGTH; k++) world[k] = given[k];
    const isInvertible = rayToInstanceSpace(matrices, instance, world, given);
    if (isInvertible) {
      search.size = Math.abs(given[0]) + Math.abs(given[1]) + Math.abs(given[2]);
      search.run(meshes[meshOf[instance]]);
    }
    for (let k = 0; k < LINE_LENGTH; k++) given[k] = world[k];
    search.size = size;
    if (isInvertible) return;
    if (flags & FRONT_ONLY && isMirror(matrices.subarray(16 * instance), 4)) search.flags |= MIRRORED;
    search.enter(instances, instance);
    search.flags = flags;
  }

  startWalk(): void {
    const { given } = this.search;
    const ray = this.#ray;
    for (let axis = 0; axis < 3; axis++) {
      ray.origin[axis] = given[axis];
      ray.direction[axis] = given[DIRECTION + axis];
    }
    ray.tMin = given[T_MIN];
    ray.tMax = given[T_MAX];
    shearRay(ray, this.#sheared);
  }

  meets(box: Float64Array): boolean {
    const { origin, direction, tMin, tMax } = this.#ray;
    let padding = 0;
    for (let k = 0; k < 6; k++) padding += RAY_PADDING * Math.abs(box[k] - origin[k % 3]);
    let enter = -Infinity;
    let leave = Infinity;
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
      if (axis === this.#sheared.zAxis) {
        if (last < tMin || first > tMax) return false;
        // A hit here may tie with the best one once its `t` is rounded to f32.
        this.search.bound = first - 2 ** -23 * Math.abs(first) - 2 ** -149;
      }
      enter = Math.max(enter, first);
      leave = Math.min(leave, last);
    }
    return !(enter > leave);
  }

  test({ kind, index, slot, corners, box, sphere }: Item): void {
    const { search } = this;
    const { found, flags } = search;
    const ray = this.#ray;
    const hit = this.#hit;
    if (kind === TRIANGLES) {
      if (!intersectSheared(this.#sheared, corners[0], corners[1], corners[2], hit).hit) return;
      if (flags & FRONT_ONLY && isBackFace(corners, ray.direction, (flags & MIRRORED) !== 0)) return;
    } else {
      hit.t = (
        kind === BOXES ? rayIntersectAabb(ray, box, this.#span) : rayIntersectSphere(ray, sphere, this.#span)
      ).t;
      hit.u = hit.v = 0;
    }
    const t = flags & ROUND_TO_F32 ? Math.fround(hit.t) : hit.t;
    if (!(t < F32_MAX && (t < found[KEY] || (t === found[KEY] && search.comesFirst(index))))) return;
    search.keep(index);
    found[KEY] = t;
    found[HIT_U] = hit.u;
    found[HIT_V] = hit.v;
    found[SLOT] = slot;
  }
}
