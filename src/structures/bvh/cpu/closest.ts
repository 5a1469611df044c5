// The nearest point of any item.

import { aabbClosestPoint } from '../../../math/aabb.ts';
import { F32_MAX } from '../../../math/constants.ts';
import { newVec3 } from '../../../math/internal/create.ts';
import { sphereClosestPoint } from '../../../math/sphere.ts';
import { triangleClosestPoint } from '../../../math/triangle.ts';
import type { Vec3 } from '../../../math/types.ts';
import { NO_HIT } from '../../../operations/raycast/description.ts';
import { comesFirst, copyNumbers, found, given, type Query } from './batch.ts';
import { describeClosest } from '../description.ts';
import { BOXES, type Kind, TRIANGLES } from '../format.ts';
import { findClosest } from './simd.generated.ts';
import { prepareKernel, readKernel, type Tree } from '../tree.ts';
import { box, corners, itemBox, itemSphere, PADDING, type Probe, walk } from './walk.ts';

// Places in {@link found}, after the index and the point.
const DISTANCE = 4;
const INSTANCE = 5;

const point = /* @__PURE__ */ newVec3<Vec3>();
const nearest = /* @__PURE__ */ newVec3<Vec3>();

export const closestOptions = { maxDistance: F32_MAX };

const probe: Probe = {
  key: -0,
  limit: -0,
  meets(): boolean {
    let squared = 0;
    for (let axis = 0; axis < 3; axis++) {
      const outside = Math.max(box[axis] - point[axis], point[axis] - box[axis + 3], 0);
      squared += outside * outside;
    }
    this.key = (1 - PADDING) * Math.sqrt(squared);
    return true;
  },
  test(kind: Kind, index: number, instance: number): void {
    if (kind === TRIANGLES) triangleClosestPoint(corners[0], corners[1], corners[2], point, nearest);
    else if (kind === BOXES) aabbClosestPoint(itemBox, point, nearest);
    else if (itemSphere[3] >= 0 && Number.isFinite(itemSphere[0] + itemSphere[1] + itemSphere[2]))
      sphereClosestPoint(itemSphere, point, nearest);
    else return;
    const x = nearest[0] - point[0];
    const y = nearest[1] - point[1];
    const z = nearest[2] - point[2];
    const distance = Math.sqrt(x * x + y * y + z * z);
    if (!(distance < this.limit || (distance === this.limit && comesFirst(index, instance, INSTANCE))))
      return;
    found[0] = index;
    for (let axis = 0; axis < 3; axis++) found[axis + 1] = nearest[axis];
    found[DISTANCE] = this.limit = distance;
    found[INSTANCE] = instance;
  },
};

function search(tree: Tree): void {
  if (tree.kind === TRIANGLES && prepareKernel(tree, given, found)) {
    const { nodesAt, leavesAt, idsAt, slab } = tree;
    slab.workspace!.load(findClosest)(nodesAt, leavesAt, idsAt);
    return readKernel(tree, found, 5);
  }
  for (let axis = 0; axis < 3; axis++) point[axis] = given[axis];
  probe.limit = found[DISTANCE];
  walk(tree, probe);
}

export const CLOSEST: Query = {
  operations: /* @__PURE__ */ describeClosest('closestInBvh'),
  copyOne: (value) => copyNumbers(value, 0, 3),
  run(tree): void {
    found[0] = found[INSTANCE] = NO_HIT;
    found[1] = found[2] = found[3] = 0;
    found[DISTANCE] = closestOptions.maxDistance;
    if (Number.isFinite(given[0] + given[1] + given[2])) search(tree);
    if (found[0] === NO_HIT) found[DISTANCE] = F32_MAX;
  },
};
