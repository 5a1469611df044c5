import type { JobOptions } from '../../../arrays/job.ts';
import type { ArrayInput, ArrayOutput, OutOr, SomeOf } from '../../../arrays/types.ts';
import type { BufferInput, BufferRef, CountOptions } from '../../../compute/buffers.ts';
import { Context } from '../../../compute/context.ts';
import { layoutForShaders } from '../../../compute/user-shaders.ts';
import { mustBe } from '../../../core/describe.ts';
import type { ReadonlyRay, ReadonlyVec3 } from '../../../math/types.ts';
import { TreeCopies } from './copies.ts';
import type { Bvh, InstanceBvh } from '../types.ts';
import type { BvhClosestOptions, BvhRayOptions } from '../options.ts';
import type { BvhClosest, BvhHits, BvhNormals, BvhOutput, ResultFor } from '../results.ts';
import { CLOSEST, onArrays, onBuffers, RAYCAST, RAYCAST_ANY } from './searches.ts';
import { type BvhSnippets, type InstanceBvhSnippets, snippetsFor } from './snippets.ts';
import { treeOf } from '../tree.ts';

export type { BvhSnippets, InstanceBvhSnippets } from './snippets.ts';

/** A buffer for each field of the result that you want, or one for all of them in order. */
type BufferOutput<Result> = BufferRef | SomeOf<{ readonly [Name in keyof Result]: BufferRef }>;

/** A tree on the GPU. Its searches are those of `raycastBvh`, `raycastBvhAny` and `closestInBvh`, in f32. */
export interface BvhCaster<Of extends Bvh | InstanceBvh = Bvh> {
  /** The nearest item along each ray (8 floats each), as `raycastBvh` finds it. An `out` that has a `normal` also gets those. */
  raycast<Out extends BvhOutput<ResultFor<Of, BvhHits & BvhNormals>, Float32Array> | undefined = undefined>(
    rays: ArrayInput<Float32Array, ReadonlyRay>,
    out?: Out,
    options?: BvhRayOptions & JobOptions,
  ): Promise<OutOr<Out, ResultFor<Of, BvhHits>>>;
  /** 1 for each ray that hits anything, and 0 for the others. */
  raycastAny<Out extends ArrayOutput<Uint32Array> | undefined = undefined>(
    rays: ArrayInput<Float32Array, ReadonlyRay>,
    out?: Out,
    options?: BvhRayOptions & JobOptions,
  ): Promise<OutOr<Out, Uint32Array<ArrayBuffer>>>;
  /** The nearest item to each point (3 floats each), as `closestInBvh` finds it. */
  closest<Out extends BvhOutput<ResultFor<Of, BvhClosest>, Float32Array> | undefined = undefined>(
    points: ArrayInput<Float32Array>,
    out?: Out,
    options?: BvhClosestOptions & JobOptions,
  ): Promise<OutOr<Out, ResultFor<Of, BvhClosest>>>;
  /**
   * The same searches on your buffers, recorded on your encoder. Each sees the tree as it is when it is recorded,
   * whenever and in whatever order the encoders are submitted.
   */
  readonly encode: {
    /** Records `raycast`. One buffer for all the fields has no `normal`. */
    raycast(
      encoder: GPUCommandEncoder,
      rays: BufferInput<ReadonlyRay>,
      out: BufferOutput<ResultFor<Of, BvhHits & BvhNormals>>,
      options?: BvhRayOptions & CountOptions,
    ): void;
    /** Records `raycastAny`, which writes a u32 for each ray. */
    raycastAny(
      encoder: GPUCommandEncoder,
      rays: BufferInput<ReadonlyRay>,
      out: BufferRef,
      options?: BvhRayOptions & CountOptions,
    ): void;
    /** Records `closest`. */
    closest(
      encoder: GPUCommandEncoder,
      points: BufferInput<ReadonlyVec3>,
      out: BufferOutput<ResultFor<Of, BvhClosest>>,
      options?: BvhClosestOptions & CountOptions,
    ): void;
  };
  /** Functions for your shaders, which read the tree at that group and binding. The binding's default is 0. */
  snippets(group: number, binding?: number): Of extends InstanceBvh ? InstanceBvhSnippets : BvhSnippets;
  /** A bind group with the tree at binding 0, for fragment and compute shaders. */
  readonly bindGroup: GPUBindGroup;
  /** The layout of `bindGroup`, for your pipeline's layout. */
  readonly bindGroupLayout: GPUBindGroupLayout;
  /** The tree as a read-only storage buffer, for a bind group of your own. */
  readonly buffer: GPUBuffer;
  /**
   * Gives your shaders the tree as it is now. The caster's own searches need no such call. With an encoder that has no
   * open pass, it holds for the passes that follow on it, whenever that is submitted. Without one, it is a write to the
   * queue, and holds for all that is submitted afterwards.
   */
  update(encoder?: GPUCommandEncoder): void;
  /** Frees the tree's copies on the GPU. Submit what it has recorded first. */
  destroy(): void;
}

/**
 * Uploads a tree, to cast rays and find nearest points on the GPU and in your own shaders. The tree must fit one
 * storage binding, and must not be destroyed before the caster. A ray that is not finite costs almost nothing, and so does
 * one of zeros among triangles, so a buffer may have unused slots.
 *
 * The caster keeps a copy of the tree for each state that unfinished work reads, and one more if your shaders bind it. The
 * GPU reports in the background which copies are free, so a long loop that refits and records should
 * `await device.queue.onSubmittedWorkDone()` now and then.
 *
 * Lavapipe, a software driver, ends a shader's loops after 65,535 iterations, which a search reaches if it meets some
 * 40,000 items. A call on arrays then rejects. On buffers and in shaders, the index is `0xfffffffe`.
 */
export function createBvhCaster<Of extends Bvh | InstanceBvh>(device: GPUDevice, bvh: Of): BvhCaster<Of> {
  const tree = treeOf('createBvhCaster', bvh);
  const context = new Context('createBvhCaster', device);
  let copies: TreeCopies;
  try {
    copies = new TreeCopies(context, tree);
  } catch (error) {
    context.destroy();
    throw error;
  }
  const caster = { context, tree, copies };
  const label = 'twinmath bvh';
  const bindGroupLayout = layoutForShaders(device, label);
  let bindGroup: GPUBindGroup | undefined;
  return {
    raycast: onArrays(caster, RAYCAST),
    raycastAny: onArrays(caster, RAYCAST_ANY),
    closest: onArrays(caster, CLOSEST),
    encode: {
      raycast: onBuffers(caster, RAYCAST),
      raycastAny: onBuffers(caster, RAYCAST_ANY),
      closest: onBuffers(caster, CLOSEST),
    },
    snippets(group, binding = 0) {
      tree.checkAlive('snippets');
      return snippetsFor(tree, group, binding) as ReturnType<BvhCaster<Of>['snippets']>;
    },
    // These are made on demand, since users' shaders need a copy of the tree to themselves.
    get bindGroup(): GPUBindGroup {
      const entries = [{ binding: 0, resource: { buffer: copies.forShaders('bindGroup') } }];
      return (bindGroup ??= device.createBindGroup({ label, layout: bindGroupLayout, entries }));
    },
    get buffer(): GPUBuffer {
      return copies.forShaders('buffer');
    },
    bindGroupLayout,
    update(encoder): void {
      if (encoder === undefined) copies.updateShaders('update');
      else if (typeof encoder?.beginComputePass === 'function') copies.recordForShaders('update', encoder);
      else throw new TypeError(mustBe('update: encoder', encoder, 'a GPUCommandEncoder with no open pass'));
    },
    destroy(): void {
      copies.destroy();
      context.destroy();
    },
  };
}
