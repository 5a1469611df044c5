import { Context } from '../compute/context.ts';
import type { Tuning } from '../compute/tuning.ts';
import { createOnArrays, createOnBuffers, type OnArrays, type OnBuffers } from './methods.generated.ts';

export type { JobOptions } from '../arrays/job.ts';
export type { ArrayInput, ArrayOutput, IndexedTriangles, Interleaved, Selection } from '../arrays/types.ts';
export type { BufferInput, BufferRef, BufferView, CountOptions } from '../compute/buffers.ts';
export { precompile } from '../compute/precompile.ts';
export { isSoftware, type Tuning } from '../compute/tuning.ts';
export * from './compute.generated.ts';

/**
 * Operations on your buffers, recorded on your encoder. They never submit your work, read your data or wait.
 *
 * A call's arguments are held in a uniform buffer, which can be reused only once your encoder has run. To find that
 * out, the dispatcher submits a 4 KiB copy of its own after about every 256 encoders, and reads it back in the
 * background. You will see that copy in a GPU capture, but it cannot hold up a frame.
 */
export type Encode = OnBuffers;

/**
 * A dispatcher, whose methods run operations on the GPU, with arrays in and a promise of arrays out. Leave the arrays
 * alone until the promise settles; single values are copied at the call. The promise rejects if one of the arrays is
 * detached meanwhile, or if the device is lost.
 */
export interface Compute extends OnArrays {
  /** The same operations on your own GPU buffers, recorded on your command encoder, with no readback. */
  readonly encode: Encode;
  /** Ends the dispatcher's calls, and frees the memory that no other dispatcher shares. The device stays yours. */
  destroy(): void;
}

/**
 * Makes a dispatcher, which runs bulk math, frustum culling, ray casts and sorting in compute shaders on your device.
 * It is cheap to make: all of a device's share their pipelines and memory. That memory is freed when the last of them
 * is destroyed or garbage collected.
 */
export function createCompute(device: GPUDevice, options?: Partial<Tuning>): Compute {
  const context = new Context('createCompute', device, options);
  return { ...createOnArrays(context), encode: createOnBuffers(context), destroy: () => context.destroy() };
}
