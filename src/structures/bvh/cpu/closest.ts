// The nearest point of any item.

import { aabbClosestPoint } from '../../../math/aabb.ts';
import { F32_MAX } from '../../../math/constants.ts';
import { newVec3 } from '../../../math/internal/create.ts';
import { sphereClosestPoint } from '../../../math/sphere.ts';
import { triangleClosestPoint } from '../../../math/triangle.ts';
import type { Vec3 } from '../../../math/types.ts';
import { NO_HIT } from '../../../operations/raycast/description.ts';
import { describeClosest } from '../description.ts';
import { BOXES, TRIANGLES } from '../offsets.ts';
import type { Tree } from '../tree.ts';
import { defineCall, type ElementQuery } from './batch.ts';
import { FOUND_POINT, INDEX, KEY } from './exchange.ts';
import type { Item } from './item.ts';
import { type Probe, Search } from './search.ts';
import { findClosest } from './simd.generated.ts';
import { copyNumbers } from './single.ts';

export const CLOSEST = /* @__PURE__ */ defineCall(
  /* @__PURE__ */ describeClosest('closestInBvh'),
  (to, point) => copyNumbers(point, 3, to, 0),
);

export class ClosestQuery implements Probe, ElementQuery {
  readonly kernel = findClosest;
  readonly width = 3;
  readonly search: Search;
  maxDistance = F32_MAX;
  readonly #point = newVec3<Vec3>();
  readonly #nearest = newVec3<Vec3>();

  constructor(tree: Tree) {
    this.search = new Search(tree, this);
  }

  run(): void {
    const { search } = this;
    const { found } = search;
    if (!search.start(0, this.width)) return;
    found[KEY] = this.maxDistance;
    search.run(search.tree);
    if (found[INDEX] === NO_HIT) found[KEY] = F32_MAX;
  }

  startWalk(): void {
    for (let axis = 0; axis < 3; axis++) this.#point[axis] = this.search.given[axis];
  }

  meets(box: Float64Array): boolean {
    const point = this.#point;
    let squared = 0;
    for (let axis = 0; axis < 3; axis++) {
      const outside = Math.max(box[axis] - point[axis], point[axis] - box[axis + 3], 0);
      squared += outside * outside;
    }
    this.search.bound = Math.sqrt(squared);
    return true;
  }

  test({ kind, index, corners, box, sphere }: Item): void {
    const { search } = this;
    const { found } = search;
    const point = this.#point;
    const nearest = this.#nearest;
    if (kind === TRIANGLES) triangleClosestPoint(corners[0], corners[1], corners[2], point, nearest);
    else if (kind === BOXES) aabbClosestPoint(box, point, nearest);
    else sphereClosestPoint(sphere, point, nearest);
    const x = nearest[0] - point[0];
    const y = nearest[1] - point[1];
    const z = nearest[2] - point[2];
    const distance = Math.sqrt(x * x + y * y + z * z);
    if (!(distance < found[KEY] || (distance === found[KEY] && search.comesFirst(index)))) return;
    search.keep(index);
    found[KEY] = distance;
    for (let axis = 0; axis < 3; axis++) found[FOUND_POINT + axis] = nearest[axis];
  }
}
