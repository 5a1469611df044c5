// Poses, and the arguments of the calls that make and compose them.

import { ArrayCall } from '../../../arrays/call.ts';
import { commonCount, readInput, readOutput, streamsOf } from '../../../arrays/forms.ts';
import type { Operation, Parameter } from '../../../arrays/operation.ts';
import type { FloatArray } from '../../../arrays/packing.ts';
import type { ArrayArgument } from '../../../arrays/pieces.ts';
import { checkSeparate, rangeOf } from '../../../arrays/strides.ts';
import type { ArrayStream, Batch } from '../../../arrays/streams.ts';
import type { ArrayInput, ArrayOutput, SomeOf } from '../../../arrays/types.ts';
import { checkKeys } from '../../../core/options.ts';
import { f32, mat4x4f, vec3f, vec4f } from '../../../layout/primitives.ts';
import { struct } from '../../../layout/schema.ts';
import {
  checkRepeat,
  JOINT_PARTS,
  MORPH_PART,
  PART_WIDTHS,
  type Rig,
  rigOf,
  ROTATION_PART,
  SCALE_PART,
  type Skeleton,
  TRANSLATION_PART,
} from '../skeleton.ts';

/** Where each joint is in its parent, for one character after another. */
export interface Pose<Floats = Float32Array<ArrayBuffer>> {
  /** A unit quaternion for each joint. */
  readonly rotations: Floats;
  /** 3 floats for each joint. */
  readonly translations: Floats;
  /** 3 floats for each joint. */
  readonly scales: Floats;
  /** A float for each morph weight, if the skeleton has any. */
  readonly morphWeights?: Floats;
  /**
   * Whose pose it is. The calls that make poses set it, so that a pose of other joints is refused, and so is a list
   * of weights that does not fit its characters. It is not enumerable, so that a pose can be posted to a worker. Name it
   * yourself in a pose that you copy or build.
   */
  readonly skeleton?: Skeleton;
}
/** A pose whose parts may take any form of a `bulk` argument. */
export type PoseInput = Pose<ArrayInput<FloatArray>>;
/** A pose to write to, whose parts may be interleaved. */
export type PoseOutput = Pose<ArrayOutput<FloatArray>>;
/** One or more parts of a pose to write to. The others are not computed. */
export type PosePartsOutput =
  | PoseOutput
  | (SomeOf<Required<Omit<PoseOutput, 'skeleton'>>> & Pick<Pose, 'skeleton'>);

/** A call's checked arguments. */
export interface CheckedCall<Out = unknown> extends Batch<ArrayArgument> {
  /** Whether it computes in f64. */
  readonly precise: boolean;
  readonly out: Out;
}

/** The checked arguments of a call that gives a pose. A part that is not wanted has no output. */
export interface CheckedPoses<Out = unknown> extends Omit<CheckedCall<Out>, 'outputs'> {
  readonly outputs: readonly (ArrayStream | undefined)[];
}

export const PARTS = ['rotations', 'translations', 'scales', 'morphWeights'] as const;
const POSE_KEYS = ['rotations', 'translations', 'scales', 'morphWeights', 'skeleton'] as const;
export const POSE = /* @__PURE__ */ struct('Pose', {
  rotations: vec4f,
  translations: vec3f,
  scales: vec3f,
  morphWeights: f32,
});

/** An operation whose arguments are the parts of each of the poses, and then the others. */
export function operationOf(
  name: string,
  poses: string[],
  others: Parameter[],
  result: Operation['result'],
): Operation {
  const parts = poses.flatMap((pose) =>
    PARTS.map((part) => ({ name: `${pose}.${part}`, type: POSE.fields[part] })),
  );
  return { name, parameters: [...parts, ...others], result };
}

const SAMPLE_CLIP = /* @__PURE__ */ operationOf('sampleClip', [], [{ name: 'times', type: f32 }], POSE);
export const SKIN_MATRICES = /* @__PURE__ */ operationOf('skinMatrices', ['pose'], [], mat4x4f);
export const JOINT_MATRICES = /* @__PURE__ */ operationOf('jointMatrices', ['pose'], [], mat4x4f);

export function rigOfPose(label: string, { skeleton }: PoseInput): Rig | undefined {
  return skeleton === undefined ? undefined : rigOf(`${label}.skeleton`, skeleton);
}

/** Skeletons with the same parents can share poses, whatever their rest poses and inverse bind matrices are. */
export function checkHierarchy(label: string, pose: PoseInput, { forest: expected }: Rig): void {
  const own = rigOfPose(label, pose)?.forest ?? expected;
  if (own === expected) return;
  if (own.count !== expected.count)
    throw new RangeError(
      `${label} is for a skeleton of ${own.count} joints; it must be for one of ${expected.count}`,
    );
  if (own.links.some((word, i) => word !== expected.links[i]))
    throw new RangeError(
      `${label} is for a skeleton with other parents; it must be for one with the same hierarchy`,
    );
}

/** Throws if a list that repeats would be cut short, or would start at another joint in each character. */
export function checkRepeats(
  inputs: readonly ArrayArgument[],
  count: number,
  joints: number | undefined,
): void {
  for (const input of inputs) {
    if (!input.repeats) continue;
    if (joints) checkRepeat(input, joints);
    else if (count % input.count !== 0)
      throw new RangeError(
        `${input.label} repeats ${input.count} elements, but the poses have ${count} joints; it must repeat one for each joint of a character`,
      );
  }
}

export function partsOf(label: string, pose: PoseInput): unknown[] {
  checkKeys(label, pose ?? null, POSE_KEYS);
  return PARTS.map((part) => pose[part]);
}

export function checkPoseOutput(label: string, out: Partial<PoseOutput> | undefined): void {
  checkKeys(label, out, POSE_KEYS);
  if (out && PARTS.every((part) => out[part] === undefined))
    throw new TypeError(`${label} has no field to write to; it must have one or more of ${PARTS.join(', ')}`);
}

/**
 * An output for each part that the call's `out` has, with room for that many joints or morph weights. Without an `out`,
 * it makes one, which has morph weights if there is a count of them.
 */
export function readPoseOutputs(
  call: ArrayCall<Partial<PoseOutput>>,
  joints: number,
  morphs: number | undefined,
): (ArrayStream | undefined)[] {
  const Floats = call.wide ? Float64Array : Float32Array;
  const out: Partial<PoseOutput> = (call.out ??= {
    rotations: new Floats(PART_WIDTHS[ROTATION_PART] * joints),
    translations: new Floats(PART_WIDTHS[TRANSLATION_PART] * joints),
    scales: new Floats(PART_WIDTHS[SCALE_PART] * joints),
    ...(morphs !== undefined && { morphWeights: new Floats(morphs) }),
  });
  return PARTS.map((name, part) => {
    if (out[name] === undefined) return undefined;
    const count = part === MORPH_PART ? (morphs ?? 0) : joints;
    return rangeOf(
      readOutput(call, POSE.fields[name], out[name], `${call.name}: out.${name}`, count),
      0,
      count,
    );
  });
}

/** Throws if a pose's outputs overlap one another or any of the inputs. */
export function checkPoseApart(inputs: readonly ArrayArgument[], outputs: CheckedPoses['outputs']): void {
  const read = streamsOf(inputs);
  const joints = outputs.slice(0, JOINT_PARTS.length).filter((output) => output !== undefined);
  const morphs = outputs[MORPH_PART];
  if (joints.length > 0) checkSeparate(read, joints, joints[0].count);
  if (morphs) checkSeparate([...read, ...joints], [morphs], morphs.count);
}

/** Says whose pose it is, in a way that leaves a pose's keys those of its arrays. A frozen pose stays as it is. */
export function withSkeleton<Out extends PosePartsOutput>(
  pose: Partial<PoseOutput>,
  skeleton: Skeleton | undefined,
): Out {
  if (pose.skeleton !== skeleton)
    Reflect.defineProperty(pose, 'skeleton', { value: skeleton, writable: true, configurable: true });
  return pose as Out;
}

/** Checks the arguments of `sampleClip`. The count is that of the characters. */
export function readSample<Out extends PosePartsOutput>(
  { skeleton }: Rig,
  times: unknown,
  out?: Out,
): CheckedPoses<Out> {
  checkPoseOutput('sampleClip: out', out);
  const call = new ArrayCall<Partial<PoseOutput>>('cpu', SAMPLE_CLIP, [times], out);
  const inputs = [call.input(0)];
  const { count } = inputs[0];
  const { jointCount, morphCount } = skeleton;
  const outputs = readPoseOutputs(call, count * jointCount, morphCount > 0 ? count * morphCount : undefined);
  checkPoseApart(inputs, outputs);
  return { count, inputs, outputs, precise: call.precise, out: withSkeleton(call.out, skeleton) };
}

/** Checks the arguments of `skinMatrices` or `jointMatrices`. The count is that of the characters. */
export function readCompose<Out>(
  operation: Operation,
  rig: Rig,
  pose: PoseInput,
  out?: Out,
): CheckedCall<Out> {
  const label = `${operation.name}: pose`;
  const joints = rig.forest.count;
  const args = partsOf(label, pose).slice(0, JOINT_PARTS.length);
  const call = new ArrayCall('cpu', operation, args, out);
  const inputs = args.map((_, position) => call.input(position));
  // Morph weights move no joint, but a mistake in them is better found here than never.
  if (pose.morphWeights !== undefined) readInput(call, f32, pose.morphWeights, `${label}.morphWeights`);
  const total = inputs.every(({ count }) => count === 1) ? joints : commonCount(inputs);
  if (total % joints !== 0)
    throw new RangeError(
      `${label} has ${total} joints; it must have a multiple of ${joints}, the skeleton's count`,
    );
  checkHierarchy(label, pose, rig);
  checkRepeats(inputs, total, joints);
  const outputs = call.outputs(total);
  checkSeparate(streamsOf(inputs), outputs, total);
  return { count: total / joints, inputs, outputs, precise: call.precise, out: call.out };
}
