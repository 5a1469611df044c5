// Animates a crowd on the caller's encoder. The kernels are in shaders/operations/animation.wgsl.

import { _JointPose } from '../../../arrays/signatures.generated.ts';
import { rangeOf } from '../../../arrays/strides.ts';
import { Context } from '../../../compute/context.ts';
import { animationBounds, animationLayer, animationMatrices } from '../../../compute/kernels.generated.ts';
import { elementsIn, type Launch, launch, rangeOfArgument } from '../../../compute/launch.ts';
import { record } from '../../../compute/record.ts';
import { HARDWARE, type Tuning } from '../../../compute/tuning.ts';
import { checkKeys } from '../../../core/options.ts';
import type { Clip } from '../clip.ts';
import {
  type AnimateOptions,
  type AnimationLayer,
  type AnimationOutput,
  type Frame,
  readFrame,
} from './layers.ts';
import { rigOf, type Skeleton } from '../skeleton.ts';
import { readTables, type Tables } from './tables.ts';
import type { SkinnedMesh } from '../vertices.ts';

export { type Clip, createClip } from '../clip.ts';
export type { AnimateOptions, AnimationLayer, AnimationOutput } from './layers.ts';
export { createSkeleton, type Skeleton, type SkeletonData } from '../skeleton.ts';
export { skinDualQuat, skinLinear, SkinnedVertex } from './snippets.ts';
export type { Track } from '../track.ts';
export type { SkinnedMesh } from '../vertices.ts';

/** The options of `createAnimator`. */
export interface AnimatorOptions extends Partial<Tuning> {
  /** The meshes that the skeleton moves. They are needed for bounds, and only a box for each joint is kept. */
  readonly meshes?: readonly SkinnedMesh[];
}

/** Animates a crowd of one skeleton on the GPU. `createAnimator` makes one. */
export interface Animator {
  /**
   * Records the work that samples and blends the layers, and writes each character's skin matrices and bounds. Each
   * input is a buffer, or one value from the CPU that is used for all.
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
/** A crowd is worked through in batches of about this many joints, so that its poses take at most 12 MiB. */
const JOINTS_PER_BATCH = 2 ** 18;

function plan(context: Context, tables: Tables, frame: Frame): Launch[] {
  const { headers, keyTimes, keyValues, starts, rest, links, inverseBinds, boxes } = tables;
  const joints = links.count;
  const { bindingWords } = context.limits;
  const { layers } = frame;
  const fitting = Math.min(
    JOINTS_PER_BATCH,
    elementsIn(bindingWords, [frame.matrices, ...layers.map(({ jointWeights }) => jointWeights)]),
  );
  const perCharacter = layers.flatMap(({ clips, times, weights }) => [clips, times, weights]);
  const step = Math.max(
    1,
    Math.min(
      Math.floor(fitting / joints),
      elementsIn(bindingWords, [frame.transforms, frame.bounds, ...perCharacter]),
    ),
  );
  const [poses] = context.scratch('animation', [[_JointPose, Math.min(step, frame.count) * joints]]);
  const launches: Launch[] = [];
  for (let first = 0; first < frame.count; first += step) {
    const characters = Math.min(step, frame.count - first);
    const count = characters * joints;
    layers.forEach((given, layer) => {
      const [clips, times, weights] = [given.clips, given.times, given.weights].map((input) =>
        rangeOfArgument(input, first, characters),
      );
      const jointWeights = rangeOfArgument(given.jointWeights, first * joints, count);
      launches.push(
        launch({
          kernel: animationLayer,
          count,
          params: { joints, lastClip: starts.count - 1, layer },
          streams: { starts, rest, headers, keyTimes, keyValues, clips, times, weights, jointWeights, poses },
        }),
      );
    });
    const matrices = rangeOf(frame.matrices, first * joints, count);
    const transforms = rangeOfArgument(frame.transforms, first, characters);
    launches.push(
      launch({
        kernel: animationMatrices,
        count,
        params: { joints },
        streams: { links, inverseBinds, poses, transforms, matrices },
      }),
    );
    if (!frame.bounds) continue;
    const bounds = rangeOf(frame.bounds, first, characters);
    launches.push(
      launch({
        kernel: animationBounds,
        count: characters,
        params: { joints },
        streams: { boxes, matrices, bounds },
      }),
    );
  }
  return launches;
}

/**
 * Uploads a skeleton of up to 4,096 joints and its clips once, to animate any number of characters on the GPU. Beside
 * `meshes`, the options are those of `createCompute`.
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
      const frame = readFrame(joints, tables.starts.count, layers, output, animateOptions);
      if (frame.bounds && !hasMeshes)
        throw new TypeError(
          'animate: output has bounds, but there is no mesh to bound; give createAnimator its meshes',
        );
      record(context, encoder, 'animate', () => plan(context, tables, frame));
    },
    destroy: () => context.destroy(),
  };
}
