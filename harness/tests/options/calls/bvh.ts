// The calls of a BVH, which both twinmath/bulk and twinmath/compute have.

import { frustumFromMatrix, mat4Identity } from 'twinmath';
import * as bulk from 'twinmath/bulk';
import { callsOf } from '../call.ts';

const mesh = { positions: new Float32Array(9), indices: Uint32Array.of(0, 1, 2) };
// Only one kind may be given, but that is checked after each has been read.
const items = { ...mesh, aabbs: new Float32Array(12), spheres: new Float32Array(8) };
const placements = { meshes: Uint32Array.of(0), matrices: mat4Identity(), masks: Uint32Array.of(1) };
export const bvh = bulk.createBvh(mesh);
const instances = bulk.createInstanceBvh([bvh], placements);
export const [rays, points] = [new Float32Array(16), new Float32Array(6)];
const capsule = [0, 0, 0, 0, 1, 0, 1];
const capsules = new Float32Array(14);
export const [hits, flags, closest] = [
  bulk.raycastBvh(rays, bvh),
  new Uint32Array(2),
  bulk.closestInBvh(points, bvh),
];

export const bvhCalls = callsOf(
  {
    ...bulk,
    'createBvh().refit': bvh.refit.bind(bvh),
    'createInstanceBvh().refit': instances.refit.bind(instances),
  },
  {
    createBvh: [items],
    'createBvh().refit': [items],
    createInstanceBvh: [[bvh], placements],
    'createInstanceBvh().refit': [{ ...placements, ids: Uint32Array.of(0) }],
    raycastBvh: [rays, bvh, { ...hits, normal: new Float32Array(6) }],
    raycastBvhAll: [rays.subarray(8), bvh, hits],
    raycastBvhAny: [rays, bvh, flags],
    closestInBvh: [points, bvh, closest],
    overlapBvh: [[0, 0, 0, 1], bvh],
    cullBvh: [frustumFromMatrix(mat4Identity()), bvh],
    penetrateBvh: [capsules, bvh, bulk.penetrateBvh(capsules, bvh)],
    moveCapsule: [capsule, [0, 0, 0], bvh, bulk.moveCapsule(capsule, [0, 0, 0], bvh)],
    sweepBvh: [capsules, points, bvh, bulk.sweepBvh(capsules, points, bvh)],
  },
);
