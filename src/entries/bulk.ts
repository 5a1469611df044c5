export type { ArrayInput, ArrayOutput, Interleaved } from '../arrays/streams.ts';
export * from '../operations/map/mirrors.generated.ts';
export { type Arena, createArena } from '../bulk/arena.ts';
export { cullAabbs, cullSpheres } from '../operations/cull/cpu.ts';
export type { Bounds } from '../operations/bounds/description.ts';
export {
  createHierarchy,
  type Hierarchy,
  NO_PARENT,
  type Parents,
} from '../operations/hierarchy/description.ts';
export type { JobOptions } from '../arrays/job.ts';
export { type Hits, type HitsOutput, NO_HIT } from '../operations/raycast/description.ts';
export { boundsOfPoints } from '../operations/bounds/cpu.ts';
export { composeHierarchy } from '../operations/hierarchy/cpu.ts';
export { raycastAabbs, raycastSpheres, raycastTriangles } from '../operations/raycast/cpu.ts';
export * from '../operations/scene/description.ts';
export { cullScene, type VisibleList } from '../operations/scene/cpu.ts';
export type { SliceArrays, SliceCounts, SliceOutput, SliceView } from '../operations/slice/description.ts';
export { sliceTetrahedra } from '../operations/slice/cpu.ts';
