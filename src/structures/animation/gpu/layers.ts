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
import { checkFlag, checkKeys, checkWhole, isForm } from '../../../core/options.ts';
import { f32, mat4x4f, u32 } from '../../../layout/primitives.ts';
import type { Schema } from '../../../layout/types.ts';
import { mat4Identity, type ReadonlyMat4 } from '../../../math/index.ts';
import { checkRepeat, type Skeleton } from '../skeleton.ts';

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
  /** Whether each clip starts again after its `duration`. */
  readonly loop?: boolean;
  /**
   * Adds the layer's difference from a reference pose, as `addPoses` does, in place of a blend. With `true`, the
   * reference is each character's own clip at time 0.
   */
  readonly additive?: boolean | AdditiveReference;
}

/** The pose that an additive layer is a difference from. */
export interface AdditiveReference {
  /** An index into the animator's clips. The default is the clip that each character plays. */
  readonly clip?: number;
  /** In seconds. The default is 0. */
  readonly time?: number;
}

/** Your buffers for the results of `animator.animate`. What you leave out is not computed. */
export interface AnimationOutput {
  /** Takes a skin matrix for each joint, character after character. A shader reads it as `array<mat4x4f>`. */
  readonly matrices?: BufferRef;
  /** Takes each joint's world matrix in the same way, to attach things to. */
  readonly jointMatrices?: BufferRef;
  /** Takes an f32 for each morph weight, character after character. */
  readonly morphWeights?: BufferRef;
  /**
   * Takes a box of 6 floats for each character, as `cullAabbs` reads them. It holds the meshes, morphed and linearly
   * skinned. It needs `matrices`.
   */
  readonly bounds?: BufferRef;
}

/** The options of `animator.animate`. */
export interface AnimateOptions {
  /** How many characters there are. The default is as many as the inputs hold. */
  readonly count?: number;
  /** An affine matrix for each character, which places its matrices and its bounds in the world. */
  readonly transforms?: BufferInput<ReadonlyMat4>;
}

export interface CheckedLayer extends Readonly<
  Record<'clips' | 'times' | 'weights' | 'jointWeights', BufferArgument>
> {
  readonly loop: boolean;
  /** An additive layer's. A clip that is too large means each character's own. */
  readonly reference: Required<AdditiveReference> | undefined;
}

/** The checked arguments of one `animate`. */
export interface Frame extends Readonly<Record<keyof AnimationOutput, BufferStream | undefined>> {
  readonly count: number;
  readonly layers: readonly CheckedLayer[];
  readonly transforms: BufferArgument;
}

const LAYER_KEYS = ['clips', 'times', 'weights', 'jointWeights', 'loop', 'additive'] as const;
const OUTPUT_KEYS = ['matrices', 'jointMatrices', 'morphWeights', 'bounds'] as const;

function readReference(
  label: string,
  additive: AnimationLayer['additive'],
  clipCount: number,
): CheckedLayer['reference'] {
  if (!isForm(additive)) return checkFlag(label, additive) ? { clip: clipCount, time: 0 } : undefined;
  checkKeys(label, additive, ['clip', 'time']);
  const { clip, time = 0 } = additive;
  if (typeof time !== 'number' || !Number.isFinite(Math.fround(time)))
    throw new TypeError(mustBe(`${label}.time`, time, 'a finite number'));
  return { clip: clip === undefined ? clipCount : checkWhole(`${label}.clip`, clip, 0, clipCount - 1), time };
}

export function readFrame(
  { jointCount: joints, morphCount }: Skeleton,
  clipCount: number,
  given: readonly AnimationLayer[],
  output: AnimationOutput,
  options: AnimateOptions | undefined,
): Frame {
  checkKeys('animate: options', options, ['count', 'transforms']);
  checkKeys('animate: output', output ?? null, OUTPUT_KEYS);
  if (OUTPUT_KEYS.every((key) => output[key] === undefined))
    throw new TypeError(
      `animate: output has no field to write to; it must have one or more of ${OUTPUT_KEYS.join(', ')}`,
    );
  if (output.bounds !== undefined && output.matrices === undefined)
    throw new TypeError(
      'animate: output has bounds, which are worked out from the matrices; it must have those too',
    );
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
      loop: checkFlag(`${label}.loop`, layer.loop),
      reference: readReference(`${label}.additive`, layer.additive, clipCount),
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

  const used = streamsOf([...inputs, ...layers.map(({ jointWeights }) => jointWeights)]);
  /** An output with `each` elements for a character, which is apart from the inputs and the outputs before it. */
  function outputOf(key: keyof AnimationOutput, type: Schema, each: number): BufferStream | undefined {
    if (output[key] === undefined) return undefined;
    const stream = rangeOf(
      readOutput(call, type, output[key], `animate: output.${key}`, count * each),
      0,
      count * each,
    );
    checkSeparate(used, [stream], count * each);
    used.push(stream);
    return stream;
  }
  return {
    count,
    layers,
    transforms,
    matrices: outputOf('matrices', mat4x4f, joints),
    jointMatrices: outputOf('jointMatrices', mat4x4f, joints),
    morphWeights: outputOf('morphWeights', f32, morphCount),
    bounds: outputOf('bounds', Aabb, 1),
  };
}
