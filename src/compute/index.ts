import type { Allocated, ArrayInput, ArrayOutput } from '../layout/packed/arrays.ts';
import { CULL_AABBS, CULL_SPHERES } from '../layout/packed/cull.ts';
import { describe } from '../layout/packed/values.ts';
import type { ReadonlyAabb, ReadonlyFrustum } from '../math/index.ts';
import { frustumIntersectsAabb, frustumIntersectsSphere, type FunctionSnippet } from '../wgsl/index.ts';
import type { BufferRef, CountOptions } from './buffers.ts';
import { Context } from './context.ts';
import { Culler, type CullOutput } from './cull.ts';
import { Mapper } from './map.ts';
import { resolveTuning, type Tuning } from './tuning.ts';

export type { ArrayInput, ArrayOutput, Interleaved } from '../layout/packed/arrays.ts';
export type { BufferRef, BufferView, CountOptions } from './buffers.ts';
export type { CullOutput } from './cull.ts';
export * from '../layout/scene/index.ts';
export * from './scene/culler.ts';
export * from './scene/snippets.ts';
export { isSoftware, type Tuning } from './tuning.ts';

type FrustumInput = ReadonlyFrustum | Float32Array;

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
  ): Promise<NoInfer<Out>>;
  /** The ascending indices of the spheres that may be visible. `out` needs room for all of them. */
  cullSpheres(
    frustum: FrustumInput,
    spheres: ArrayInput<Float32Array>,
    out?: Uint32Array,
  ): Promise<Uint32Array>;
  /** The ascending indices of the boxes that may be visible. `out` needs room for all of them. */
  cullAabbs(
    frustum: FrustumInput,
    boxes: ArrayInput<Float32Array, ReadonlyAabb>,
    out?: Uint32Array,
  ): Promise<Uint32Array>;
  readonly encode: Encode;
  /** Frees everything that the dispatcher made. The device stays yours. */
  destroy(): void;
}

/** A dispatcher on your device. It compiles each kernel at its first use. */
export function createCompute(device: GPUDevice, options: Partial<Tuning> = {}): Compute {
  if (typeof device?.createComputePipeline !== 'function')
    throw new TypeError(`createCompute: device is ${describe(device)}; it must be a GPUDevice`);
  const tuning = resolveTuning(device, options);
  const context = new Context(device);
  const mapper = new Mapper(context, tuning.workgroupSize);
  const spheres = new Culler(context, tuning, CULL_SPHERES, frustumIntersectsSphere);
  const boxes = new Culler(context, tuning, CULL_AABBS, frustumIntersectsAabb);
  return {
    map: mapper.run.bind(mapper) as Compute['map'],
    cullSpheres: spheres.run.bind(spheres),
    cullAabbs: boxes.run.bind(boxes),
    encode: {
      map: mapper.encode.bind(mapper),
      cullSpheres: spheres.encode.bind(spheres),
      cullAabbs: boxes.encode.bind(boxes),
    },
    destroy: () => context.destroy(),
  };
}
