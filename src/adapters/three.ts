export * from './three/nodes.generated.ts';
export type { TslFunction, TslInput, TslOutput, TslStruct, TslStructNode } from './three/tsl/wrap.ts';
export { cullInstancedMesh, type InstancedCulling } from './three/culling/cull.ts';
export type { InstancedCullingOptions, InstancedLevel } from './three/culling/options.ts';
export { createCrowd } from './three/crowd/index.ts';
export type {
  Crowd,
  CrowdClipSource,
  CrowdLevel,
  CrowdOptions,
  CrowdPlayOptions,
} from './three/crowd/types.ts';
export { toTsl } from './three/tsl/user.ts';
export { readRig, type ThreeRig } from './three/rig.ts';
export type { RigJointSet, RigMesh, RigMorphTarget } from './rig/mesh.ts';
export type { LoadedRig } from './rig/rig.ts';
export { createObjectBvh, type ObjectBvh, type ObjectBvhSource } from './three/picking/index.ts';
