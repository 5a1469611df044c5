import type { Allocated, ArrayInput, ArrayOutput } from '../arrays/streams.ts';
import { CULL_AABBS, CULL_SPHERES } from '../operations/cull/description.ts';
import type { Bounds } from '../operations/bounds/description.ts';
import type { Hierarchy, Parents } from '../operations/hierarchy/description.ts';
import type { JobOptions } from '../arrays/job.ts';
import {
  type Hits,
  type HitsOutput,
  RAYCAST_AABBS,
  RAYCAST_SPHERES,
  RAYCAST_TRIANGLES,
} from '../operations/raycast/description.ts';
import type { SliceArrays, SliceCounts, SliceOutput, SliceView } from '../operations/slice/description.ts';
import type {
  ReadonlyAabb,
  ReadonlyFrustum,
  ReadonlyQuat,
  ReadonlyRay,
  ReadonlyVec3,
} from '../math/index.ts';
import { frustumIntersectsAabb, frustumIntersectsSphere, type FunctionSnippet } from '../wgsl/index.ts';
import { Bounder } from '../operations/bounds/gpu.ts';
import type { BufferRef, CountOptions } from '../compute/buffers.ts';
import { checkDevice, Context } from '../compute/context.ts';
import { Culler, type CullOutput } from '../operations/cull/gpu.ts';
import { Composer } from '../operations/hierarchy/gpu.ts';
import { Mapper } from '../operations/map/gpu.ts';
import { Raycaster } from '../operations/raycast/gpu.ts';
import { type SliceBuffers, Slicer } from '../operations/slice/gpu.ts';
import { resolveTuning, type Tuning } from '../compute/tuning.ts';

export type { ArrayInput, ArrayOutput, Interleaved } from '../arrays/streams.ts';
export type { Bounds } from '../operations/bounds/description.ts';
export {
  createHierarchy,
  type Hierarchy,
  NO_PARENT,
  type Parents,
} from '../operations/hierarchy/description.ts';
export type { JobOptions } from '../arrays/job.ts';
export { type Hits, type HitsOutput, NO_HIT } from '../operations/raycast/description.ts';
export type { SliceArrays, SliceCounts, SliceOutput, SliceView } from '../operations/slice/description.ts';
export type { BufferRef, BufferView, CountOptions } from '../compute/buffers.ts';
export type { CullOutput } from '../operations/cull/gpu.ts';
export * from '../operations/scene/description.ts';
export * from '../operations/scene/gpu.ts';
export * from '../operations/scene/snippets.ts';
export type { SliceBuffers } from '../operations/slice/gpu.ts';
export { isSoftware, type Tuning } from '../compute/tuning.ts';

type FrustumInput = ReadonlyFrustum | Float32Array;

/** `rays` is a buffer, or one ray from the CPU. The counts are of rays. One buffer for `out` takes index, t pairs. */
type EncodeRaycast = (
  encoder: GPUCommandEncoder,
  rays: BufferRef | ReadonlyRay,
  items: BufferRef,
  out: BufferRef | { readonly index: BufferRef; readonly t: BufferRef },
  options?: CountOptions,
) => void;

type Raycast<Item = never> = <Out extends HitsOutput = Hits>(
  rays: ArrayInput<Float32Array, ReadonlyRay>,
  items: ArrayInput<Float32Array, Item>,
  out?: Out,
  options?: JobOptions,
) => Promise<NoInfer<Out>>;

/** Operations on your buffers, recorded on your encoder. They submit none of your work and read nothing back. */
export interface Encode {
  /**
   * Calls the function for each element. An argument is a buffer, or one value from the CPU that is used
   * for all. A struct result takes a buffer per field, or one buffer for all its fields in order.
   */
  map<Args extends readonly unknown[]>(
    encoder: GPUCommandEncoder,
    snippet: FunctionSnippet<Args>,
    args: NoInfer<{ readonly [I in keyof Args]: Args[I] | BufferRef }>,
    out: BufferRef | Readonly<Record<string, BufferRef>>,
    options?: CountOptions,
  ): void;
  /** Lists the spheres (4 floats each) that may be visible. */
  cullSpheres(
    encoder: GPUCommandEncoder,
    frustum: FrustumInput,
    spheres: BufferRef,
    out: CullOutput,
    options?: CountOptions,
  ): void;
  /** Lists the boxes (6 floats each) that may be visible. */
  cullAabbs(
    encoder: GPUCommandEncoder,
    frustum: FrustumInput,
    boxes: BufferRef,
    out: CullOutput,
    options?: CountOptions,
  ): void;
  /** Finds the nearest box (6 floats each) along each ray (8 floats each). A miss has index `NO_HIT`. */
  readonly raycastAabbs: EncodeRaycast;
  /** Finds the nearest sphere (4 floats each) along each ray. */
  readonly raycastSpheres: EncodeRaycast;
  /** Finds the nearest triangle (9 floats each) along each ray. */
  readonly raycastTriangles: EncodeRaycast;
  /** Writes the least box around the finite points (3 floats each). One buffer for `out` takes 6 floats. */
  boundsOfPoints(
    encoder: GPUCommandEncoder,
    points: BufferRef,
    out: BufferRef | { readonly min: BufferRef; readonly max: BufferRef },
    options?: CountOptions,
  ): void;
  /**
   * Writes each node's world matrix. The parents come from `createHierarchy`, because a cycle in a buffer
   * could not be reported. The other arguments are buffers, or one value from the CPU that is used for all.
   */
  composeHierarchy(
    encoder: GPUCommandEncoder,
    rotations: BufferRef | ReadonlyQuat,
    translations: BufferRef | ReadonlyVec3,
    scales: BufferRef | ReadonlyVec3,
    hierarchy: Hierarchy,
    out: BufferRef,
  ): void;
  /** Cuts 4D tetrahedra (16 floats each) into a triangle list, and writes the arguments that draw it. */
  sliceTetrahedra(
    encoder: GPUCommandEncoder,
    view: SliceView,
    tetrahedra: BufferRef,
    out: SliceBuffers,
    options?: CountOptions,
  ): void;
}

/** Operations on arrays. Leave the arrays alone until the promise settles. */
export interface Compute {
  /** Calls the function for each element. An argument that is one element long is used for all. */
  map<
    Args extends readonly unknown[],
    Result,
    Out extends ArrayOutput<Result> | Allocated<Result> = Allocated<Result>,
  >(
    snippet: FunctionSnippet<Args, Result>,
    args: NoInfer<Readonly<Args>>,
    out?: Out,
    options?: JobOptions,
  ): Promise<NoInfer<Out>>;
  /** The ascending indices of the spheres that may be visible. `out` needs room for all of them. */
  cullSpheres(
    frustum: FrustumInput,
    spheres: ArrayInput<Float32Array>,
    out?: Uint32Array,
    options?: JobOptions,
  ): Promise<Uint32Array>;
  /** The ascending indices of the boxes that may be visible. `out` needs room for all of them. */
  cullAabbs(
    frustum: FrustumInput,
    boxes: ArrayInput<Float32Array, ReadonlyAabb>,
    out?: Uint32Array,
    options?: JobOptions,
  ): Promise<Uint32Array>;
  /** The nearest box along each ray. A miss has index `NO_HIT` and `t = F32_MAX`; a tie takes the lower index. */
  readonly raycastAabbs: Raycast<ReadonlyAabb>;
  /** The nearest sphere along each ray. */
  readonly raycastSpheres: Raycast;
  /** The nearest triangle (9 floats each) along each ray. No ray slips between two that share an edge. */
  readonly raycastTriangles: Raycast;
  /** The least box around the points. One with a NaN or an infinity in it is left out. */
  boundsOfPoints<Out extends ArrayOutput<Bounds> = Allocated<Bounds>>(
    points: ArrayInput<Float32Array>,
    out?: Out,
    options?: JobOptions,
  ): Promise<NoInfer<Out>>;
  /** Each node's world matrix. Parents may come in any order; a cycle or an index out of range rejects. */
  composeHierarchy<Out extends ArrayOutput<Float32Array> = Float32Array<ArrayBuffer>>(
    rotations: ArrayInput<Float32Array>,
    translations: ArrayInput<Float32Array>,
    scales: ArrayInput<Float32Array>,
    parents: Parents | Hierarchy,
    out?: Out,
    options?: JobOptions,
  ): Promise<NoInfer<Out>>;
  /** Cuts 4D tetrahedra (16 floats each) into a triangle list. `overflow` counts vertices that `out` cannot hold. */
  sliceTetrahedra<Out extends SliceOutput = SliceArrays>(
    view: SliceView,
    tetrahedra: ArrayInput<Float32Array>,
    out?: Out,
    options?: JobOptions,
  ): Promise<NoInfer<Out> & SliceCounts>;
  readonly encode: Encode;
  /** Frees everything that the dispatcher made. The device stays yours. */
  destroy(): void;
}

/** A dispatcher on your device. It compiles each kernel at its first use. */
export function createCompute(device: GPUDevice, options: Partial<Tuning> = {}): Compute {
  checkDevice('createCompute', device);
  const tuning = resolveTuning(device, options);
  const context = new Context(device);
  const mapper = new Mapper(context, tuning.workgroupSize);
  const spheres = new Culler(context, tuning, CULL_SPHERES, frustumIntersectsSphere);
  const boxes = new Culler(context, tuning, CULL_AABBS, frustumIntersectsAabb);
  const [atBoxes, atSpheres, atTriangles] = [RAYCAST_AABBS, RAYCAST_SPHERES, RAYCAST_TRIANGLES].map(
    (kind) => new Raycaster(context, tuning.workgroupSize, kind),
  );
  const bounder = new Bounder(context, tuning.workgroupSize);
  const composer = new Composer(context, tuning.workgroupSize);
  const slicer = new Slicer(context, tuning.workgroupSize);
  return {
    map: mapper.run.bind(mapper) as Compute['map'],
    cullSpheres: spheres.run.bind(spheres),
    cullAabbs: boxes.run.bind(boxes),
    raycastAabbs: atBoxes.run.bind(atBoxes) as Raycast<ReadonlyAabb>,
    raycastSpheres: atSpheres.run.bind(atSpheres) as Raycast,
    raycastTriangles: atTriangles.run.bind(atTriangles) as Raycast,
    boundsOfPoints: bounder.run.bind(bounder) as Compute['boundsOfPoints'],
    composeHierarchy: composer.run.bind(composer) as Compute['composeHierarchy'],
    sliceTetrahedra: slicer.run.bind(slicer),
    encode: {
      map: mapper.encode.bind(mapper),
      cullSpheres: spheres.encode.bind(spheres),
      cullAabbs: boxes.encode.bind(boxes),
      raycastAabbs: atBoxes.encode.bind(atBoxes),
      raycastSpheres: atSpheres.encode.bind(atSpheres),
      raycastTriangles: atTriangles.encode.bind(atTriangles),
      boundsOfPoints: bounder.encode.bind(bounder),
      composeHierarchy: composer.encode.bind(composer),
      sliceTetrahedra: slicer.encode.bind(slicer),
    },
    destroy: () => context.destroy(),
  };
}
