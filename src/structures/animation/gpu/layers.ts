// The arguments of an animator's `animate`.

import { commonCount, readInput, readOutput, streamsOf } from '../../../arrays/forms.ts';
import type { Operation } from '../../../arrays/operation.ts';
import { Aabb } from '../../../arrays/signatures.generated.ts';
import { checkRoom, checkSeparate, rangeOf } from '../../../arrays/strides.ts';
import {
  type BufferArgument,
  BufferCall,
  type BufferInput,
  type BufferRef,
  type BufferStream,
} from '../../../compute/buffers.ts';
import { mustBe } from '../../../core/describe.ts';
import { checkKeys, checkWhole } from '../../../core/options.ts';
import { f32, mat4x4f, u32 } from '../../../layout/primitives.ts';
import { mat4Identity, type ReadonlyMat4 } from '../../../math/index.ts';
import { checkRepeat } from '../skeleton.ts';

/** A clip for each character, blended over the layers before it as `blendPoses` does. The first goes over the rest pose. */
export interface AnimationLayer {
  /** A u32 for each character: an index into the animator's clips. In a buffer, one that is too large means the last. */
  readonly clips: BufferInput<number>;
  /** An f32 for each character, in seconds. */
  readonly times: BufferInput<number>;
  /** An f32 for each character. The default is 1. */
  readonly weights?: BufferInput<number>;
  /** A factor of the weight for each joint of each character. For one list that all share, add `repeat: true`. */
  readonly jointWeights?: BufferInput<number>;
}

/** Your buffers for the results of `animator.animate`. */
export interface AnimationOutput {
  /** Takes a skin matrix for each joint, character after character. A shader reads it as `array<mat4x4f>`. */
  readonly matrices: BufferRef;
  /** Takes a box of 6 floats for each character, as `cullAabbs` reads them. It holds the linearly skinned meshes. */
  readonly bounds?: BufferRef;
}

/** The options of `animator.animate`. */
export interface AnimateOptions {
  /** How many characters there are. The default is as many as the inputs hold. */
  readonly count?: number;
  /** An affine matrix for each character, which places its matrices and its bounds in the world. */
  readonly transforms?: BufferInput<ReadonlyMat4>;
}

/** The checked arguments of one `animate`. */
export interface Frame {
  readonly count: number;
  readonly layers: readonly Readonly<Record<keyof AnimationLayer, BufferArgument>>[];
  readonly transforms: BufferArgument;
  readonly matrices: BufferStream;
  readonly bounds: BufferStream | undefined;
}

const LAYER_KEYS = ['clips', 'times', 'weights', 'jointWeights'] as const;

export function readFrame(
  joints: number,
  clipCount: number,
  given: readonly AnimationLayer[],
  output: AnimationOutput,
  options: AnimateOptions | undefined,
): Frame {
  checkKeys('animate: options', options, ['count', 'transforms']);
  checkKeys('animate: output', output ?? null, ['matrices', 'bounds']);
  if (!Array.isArray(given) || given.length === 0)
    throw new TypeError(mustBe('animate: layers', given, 'an array of at least one layer'));
  const parameters = given.flatMap((_, i) => [
    { name: `layers[${i}].clips`, type: u32 },
    { name: `layers[${i}].times`, type: f32 },
    { name: `layers[${i}].weights`, type: f32 },
  ]);
  const operation: Operation = {
    name: 'animate',
    parameters: [...parameters, { name: 'transforms', type: mat4x4f }],
    result: mat4x4f,
  };
  const call = new BufferCall(operation, { count: options?.count });
  const layers = Array.from(given, (layer: AnimationLayer, i) => {
    const label = `animate: layers[${i}]`;
    checkKeys(label, layer ?? null, LAYER_KEYS);
    const clips = call.input(3 * i, layer.clips);
    const { memory } = clips.parts[0].stream;
    if (ArrayBuffer.isView(memory)) checkWhole(clips.label, memory[0], 0, clipCount - 1);
    return {
      clips,
      times: call.input(3 * i + 1, layer.times),
      weights: call.input(3 * i + 2, layer.weights ?? 1),
      jointWeights: readInput(call, f32, layer.jointWeights ?? 1, `${label}.jointWeights`),
    };
  });
  const transforms = call.input(parameters.length, options?.transforms ?? mat4Identity());
  const inputs = [...layers.flatMap(({ clips, times, weights }) => [clips, times, weights]), transforms];
  const count = call.count(() => {
    const listed = layers.map(({ jointWeights }) => jointWeights).filter(({ repeats }) => !repeats);
    // Where every other input is one for all, only the joints' weights tell how many characters there are.
    if (listed.length === 0 || inputs.some(({ repeats }) => !repeats)) return commonCount(inputs);
    return Math.ceil(Math.max(...listed.map((input) => input.count)) / joints);
  });
  for (const { jointWeights } of layers) {
    if (jointWeights.repeats) checkRepeat(jointWeights, joints);
    else checkRoom(jointWeights, count * joints);
  }

  const read = streamsOf([...inputs, ...layers.map(({ jointWeights }) => jointWeights)]);
  const room = readOutput(call, mat4x4f, output.matrices, 'animate: output.matrices', count * joints);
  const matrices = rangeOf(room, 0, count * joints);
  checkSeparate(read, [matrices], count * joints);
  if (output.bounds === undefined) return { count, layers, transforms, matrices, bounds: undefined };
  const bounds = readOutput(call, Aabb, output.bounds, 'animate: output.bounds', count);
  checkSeparate([...read, matrices], [bounds], count);
  return { count, layers, transforms, matrices, bounds };
}
