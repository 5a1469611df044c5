// The launches of one `animate`. The kernels are in shaders/operations/animation.wgsl.

import { _JointPose } from '../../../arrays/signatures.generated.ts';
import { rangeOf } from '../../../arrays/strides.ts';
import type { BufferStream } from '../../../compute/buffers.ts';
import type { Context } from '../../../compute/context.ts';
import {
  animationAdd,
  animationBounds,
  animationLayer,
  animationMatrices,
  animationMorphs,
} from '../../../compute/kernels.generated.ts';
import { elementsIn, type Launch, launch, rangeOfArgument } from '../../../compute/launch.ts';
import { f32, mat4x4f } from '../../../layout/primitives.ts';
import { mat4Identity } from '../../../math/index.ts';
import { MATRIX_WORDS } from '../offsets.ts';
import type { Skeleton } from '../skeleton.ts';
import type { Frame } from './layers.ts';
import { constantStream, type Tables } from './tables.ts';

/** A crowd is worked through in batches of about this many joints, so that its poses take at most 12 MiB. */
const JOINTS_PER_BATCH = 2 ** 18;

/** A run of the characters, and where their poses and morph weights go. Those that no output needs have nowhere. */
interface Batch {
  readonly first: number;
  readonly characters: number;
  readonly poses: BufferStream | undefined;
  readonly morphWeights: BufferStream | undefined;
}

function charactersPerBatch(
  { limits: { bindingWords } }: Context,
  { jointCount, morphCount }: Skeleton,
  frame: Frame,
): number {
  const { layers } = frame;
  const perJoint = [frame.matrices, frame.jointMatrices, ...layers.map(({ jointWeights }) => jointWeights)];
  const perCharacter = layers.flatMap(({ clips, times, weights }) => [clips, times, weights]);
  // The working memory must fit a binding too, and a joint's pose with a morph weight is smaller than a matrix.
  const most = Math.min(JOINTS_PER_BATCH, bindingWords / MATRIX_WORDS);
  const fitting = Math.min(
    Math.min(most, elementsIn(bindingWords, perJoint)) / jointCount,
    Math.min(most, elementsIn(bindingWords, [frame.morphWeights])) / Math.max(1, morphCount),
    elementsIn(bindingWords, [frame.transforms, frame.bounds, ...perCharacter]),
  );
  return Math.max(1, Math.floor(fitting));
}

function planLayers(
  { jointCount: joints, morphCount: morphs }: Skeleton,
  tables: Tables,
  frame: Frame,
  batch: Batch,
): Launch[] {
  const { first, characters, poses, morphWeights } = batch;
  const { rest, restMorphs, morphJoints } = tables.skeleton;
  const count = characters * joints;
  return frame.layers.flatMap(({ loop, reference, ...given }, layer) => {
    const inputs = {
      ...tables.keys,
      clips: rangeOfArgument(given.clips, first, characters),
      times: rangeOfArgument(given.times, first, characters),
      weights: rangeOfArgument(given.weights, first, characters),
      jointWeights: rangeOfArgument(given.jointWeights, first * joints, count),
    };
    const params = { joints, lastClip: tables.keys.starts.count - 1, layer, looping: Number(loop) };
    const withReference = {
      ...params,
      referenceClip: reference?.clip ?? 0,
      referenceTime: reference?.time ?? 0,
    };
    const launches: Launch[] = [];
    const streams = { ...inputs, rest, poses };
    if (poses && reference)
      launches.push(launch({ kernel: animationAdd, count, params: withReference, streams }));
    else if (poses) launches.push(launch({ kernel: animationLayer, count, params, streams }));
    if (morphWeights)
      launches.push(
        launch({
          kernel: animationMorphs,
          count: characters * morphs,
          params: { ...withReference, morphs, additive: Number(reference !== undefined) },
          streams: { ...inputs, restMorphs, morphJoints, morphWeights },
        }),
      );
    return launches;
  });
}

function planOutputs(
  { jointCount: joints, morphCount: morphs }: Skeleton,
  tables: Tables,
  frame: Frame,
  batch: Batch,
): Launch[] {
  const { first, characters, poses } = batch;
  const { links } = tables.skeleton;
  const count = characters * joints;
  const transforms = rangeOfArgument(frame.transforms, first, characters);
  const compose = (matrices: BufferStream, inverseBinds: BufferStream): Launch =>
    launch({
      kernel: animationMatrices,
      count,
      params: { joints },
      streams: { links, inverseBinds, poses, transforms, matrices },
    });

  const launches: Launch[] = [];
  if (frame.jointMatrices)
    launches.push(
      compose(rangeOf(frame.jointMatrices, first * joints, count), constantStream(mat4x4f, mat4Identity())),
    );
  if (!frame.matrices) return launches;
  const matrices = rangeOf(frame.matrices, first * joints, count);
  launches.push(compose(matrices, tables.skeleton.inverseBinds));
  if (!frame.bounds) return launches;
  const bounds = rangeOf(frame.bounds, first, characters);
  const morphWeights = batch.morphWeights ?? constantStream(f32, new Float32Array(1));
  launches.push(
    launch({
      kernel: animationBounds,
      count: characters,
      params: { joints, morphs },
      streams: { ...tables.boxes, morphWeights, matrices, bounds },
    }),
  );
  return launches;
}

export function plan(context: Context, skeleton: Skeleton, tables: Tables, frame: Frame): Launch[] {
  const { jointCount, morphCount } = skeleton;
  const step = Math.min(frame.count, charactersPerBatch(context, skeleton, frame));
  const [ownPoses, ownMorphs] = context.scratch('animation', [
    [_JointPose, step * jointCount],
    [f32, step * morphCount],
  ]);
  const poses = frame.matrices || frame.jointMatrices ? ownPoses : undefined;
  const needsMorphs = morphCount > 0 && (frame.morphWeights || frame.bounds);
  const launches: Launch[] = [];
  for (let first = 0; first < frame.count; first += step) {
    const characters = Math.min(step, frame.count - first);
    const given =
      frame.morphWeights && rangeOf(frame.morphWeights, first * morphCount, characters * morphCount);
    const batch = { first, characters, poses, morphWeights: needsMorphs ? (given ?? ownMorphs) : undefined };
    launches.push(
      ...planLayers(skeleton, tables, frame, batch),
      ...planOutputs(skeleton, tables, frame, batch),
    );
  }
  return launches;
}
