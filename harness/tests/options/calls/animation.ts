// The calls of animation, which both `twinmath/bulk` and `twinmath/compute` take theirs from.

import { mat4Identity } from 'twinmath';
import * as bulk from 'twinmath/bulk';
import { type Calls, callsOf } from '../call.ts';

const joints = {
  parents: [-1],
  rotations: [0, 0, 0, 1],
  translations: [0, 0, 0],
  scales: [1, 1, 1],
  morphCounts: [1],
  morphWeights: [0],
};
export const skeleton = bulk.createSkeleton(joints);
const tracks = [{ joint: 0, path: 'scale', times: [0], values: [1, 1, 1] }] as const;
export const clip = bulk.createClip(skeleton, tracks);
const pose = bulk.sampleClip(clip, 0);
const set = { joints: [0, 0, 0, 0], weights: [1, 0, 0, 0] };
const offsets = { positions: [0, 0, 0], normals: [0, 1, 0], tangents: [1, 0, 0] };
export const mesh = {
  ...offsets,
  tangents: [1, 0, 0, 1],
  ...set,
  moreJoints: [set],
  morphTargets: [offsets],
};

export const animationCalls: Calls = callsOf(bulk, {
  createSkeleton: [{ ...joints, inverseBinds: mat4Identity() }],
  createClip: [skeleton, tracks],
  sampleClip: [clip, [0], pose],
  blendPoses: [pose, pose, [0], pose],
  addPoses: [pose, pose, pose, [0], pose],
  skinMatrices: [skeleton, pose, mat4Identity()],
  jointMatrices: [skeleton, pose, mat4Identity()],
  rootMotion: [clip, 0, [0], [1], bulk.rootMotion(clip, 0, 0, 1)],
  skinVertices: [mesh, mat4Identity(), bulk.skinVertices(mesh, mat4Identity()), { morphWeights: [0] }],
});
