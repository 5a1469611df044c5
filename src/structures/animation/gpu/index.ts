// Animates a crowd on the caller's encoder.

import { Context } from '../../../compute/context.ts';
import { record } from '../../../compute/record.ts';
import { HARDWARE, type Tuning } from '../../../compute/tuning.ts';
import { checkKeys } from '../../../core/options.ts';
import type { Clip } from '../clip.ts';
import { type AnimateOptions, type AnimationLayer, type AnimationOutput, readFrame } from './layers.ts';
import { plan } from './plan.ts';
import { rigOf, type Skeleton } from '../skeleton.ts';
import { readTables } from './tables.ts';
import type { SkinnedMesh } from '../vertices.ts';

export { type Clip, type ClipOptions, createClip } from '../clip.ts';
export type { AdditiveReference, AnimateOptions, AnimationLayer, AnimationOutput } from './layers.ts';
export { createSkeleton, type Skeleton, type SkeletonData } from '../skeleton.ts';
export { skinDualQuat, skinLinear, SkinnedVertex } from './snippets.ts';
export type { Track } from '../track.ts';
export type { JointSet, MorphTarget, SkinnedMesh } from '../vertices.ts';

/** The options of `createAnimator`. */
export interface AnimatorOptions extends Partial<Tuning> {
  /** The meshes that the skeleton moves. They are needed for bounds, and only boxes around their vertices are kept. */
  readonly meshes?: readonly SkinnedMesh[];
}

/** Animates a crowd of one skeleton on the GPU. `createAnimator` makes one. */
export interface Animator {
  /**
   * Records the work that samples and blends the layers, and writes each character's matrices, morph weights and
   * bounds. Each input is a buffer, or one value from the CPU that is used for all. Each joint multiplies its own way up
   * to its root, so its cost grows with its depth.
   */
  animate(
    encoder: GPUCommandEncoder,
    layers: readonly AnimationLayer[],
    output: AnimationOutput,
    options?: AnimateOptions,
  ): void;
  /** Frees its buffers. Submit what it has recorded first. */
  destroy(): void;
}

/** One invocation may loop over all the joints, and lavapipe cuts loops off at 65,535 turns. */
const MOST_JOINTS = 4096;

/**
 * Uploads a skeleton of up to 4,096 joints and its clips once, to animate any number of characters on the GPU. Beside
 * `meshes`, the options are those of `createCompute`. The clips must fit one storage binding, and the meshes may have
 * 50,000 pairs of a joint and a morph target that move the same vertex.
 */
export function createAnimator(
  device: GPUDevice,
  skeleton: Skeleton,
  clips: readonly Clip[],
  options?: AnimatorOptions,
): Animator {
  checkKeys<object>('createAnimator: options', options, ['meshes', ...Object.keys(HARDWARE)]);
  const { meshes = [], ...tuning } = options ?? {};
  const rig = rigOf('createAnimator: skeleton', skeleton);
  const joints = rig.forest.count;
  if (joints > MOST_JOINTS)
    throw new RangeError(
      `createAnimator: skeleton has ${joints} joints; it must have at most ${MOST_JOINTS}`,
    );
  const upload = readTables(rig, clips, meshes);
  const context = new Context('createAnimator', device, tuning);
  const tables = upload(context);
  const hasMeshes = meshes.length > 0;
  return {
    animate(encoder, layers, output, animateOptions) {
      const frame = readFrame(skeleton, tables.keys.starts.count, layers, output, animateOptions);
      if (frame.bounds && !hasMeshes)
        throw new TypeError(
          'animate: output has bounds, but there is no mesh to bound; give createAnimator its meshes',
        );
      record(context, encoder, 'animate', () => plan(context, skeleton, tables, frame));
    },
    destroy: () => context.destroy(),
  };
}
