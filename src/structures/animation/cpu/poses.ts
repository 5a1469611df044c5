// The arguments of the calls that make, blend and compose poses.

import { ArrayCall } from '../../../arrays/call.ts';
import { checkInPlace, commonCount, streamsOf } from '../../../arrays/forms.ts';
import type { Operation, Parameter } from '../../../arrays/operation.ts';
import type { FloatArray } from '../../../arrays/packing.ts';
import type { ArrayArgument } from '../../../arrays/pieces.ts';
import { checkSeparate } from '../../../arrays/strides.ts';
import type { ArrayStream, Batch } from '../../../arrays/streams.ts';
import type { ArrayInput, ArrayOutput, SomeOf } from '../../../arrays/types.ts';
import { checkKeys } from '../../../core/options.ts';
import { f32, mat4x4f, vec3f, vec4f } from '../../../layout/primitives.ts';
import { struct } from '../../../layout/schema.ts';
import { checkRepeat, type Rig, rigOf, type Skeleton } from '../skeleton.ts';

/** Where each joint is in its parent, for one character after another. */
export interface Pose<Floats = Float32Array<ArrayBuffer>> {
  /** A unit quaternion for each joint. */
  readonly rotations: Floats;
  /** 3 floats for each joint. */
  readonly translations: Floats;
  /** 3 floats for each joint. */
  readonly scales: Floats;
  /**
   * Whose pose it is. `sampleClip` and `blendPoses` set it, so that a pose of other joints is refused, and so is a list
   * of weights that does not fit its characters. It is not enumerable, so name it in a pose that you copy or build.
   */
  readonly skeleton?: Skeleton;
}
/** A pose whose parts may take any form of a `bulk` argument. */
export type PoseInput = Pose<ArrayInput<FloatArray>>;
/** A pose to write to, whose parts may be interleaved. */
export type PoseOutput = Pose<ArrayOutput<FloatArray>>;
/** One or more parts of a pose to write to. The others are not computed. */
export type PosePartsOutput = SomeOf<Omit<PoseOutput, 'skeleton'>> & Pick<Pose, 'skeleton'>;

/** A call's checked arguments. */
export interface CheckedCall<Out = unknown> extends Batch<ArrayArgument> {
  /** Whether it computes in f64. */
  readonly precise: boolean;
  readonly out: Out;
}

const PARTS = ['rotations', 'translations', 'scales'] as const;
const POSE_KEYS = ['rotations', 'translations', 'scales', 'skeleton'] as const;
const POSE = /* @__PURE__ */ struct('Pose', { rotations: vec4f, translations: vec3f, scales: vec3f });

function operationOf(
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
const BLEND_POSES = /* @__PURE__ */ operationOf(
  'blendPoses',
  ['a', 'b'],
  [{ name: 'weights', type: f32 }],
  POSE,
);
const SKIN_MATRICES = /* @__PURE__ */ operationOf('skinMatrices', ['pose'], [], mat4x4f);

function rigOfPose(label: string, { skeleton }: PoseInput): Rig | undefined {
  return skeleton === undefined ? undefined : rigOf(`${label}.skeleton`, skeleton);
}

/** Skeletons with the same parents can share poses, whatever their rest poses and inverse bind matrices are. */
function checkHierarchy(label: string, pose: PoseInput, { forest: expected }: Rig): void {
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
function checkRepeats(inputs: readonly ArrayArgument[], count: number, joints: number | undefined): void {
  for (const input of inputs) {
    if (!input.repeats) continue;
    if (joints) checkRepeat(input, joints);
    else if (count % input.count !== 0)
      throw new RangeError(
        `${input.label} repeats ${input.count} elements, but the poses have ${count} joints; it must repeat one for each joint of a character`,
      );
  }
}

/** Whether the caller's `out` leaves that part out. */
export const isUnwanted = (part: ArrayStream): boolean => part.stride === 0;

function partsOf(label: string, pose: PoseInput): unknown[] {
  checkKeys(label, pose ?? null, POSE_KEYS);
  return PARTS.map((part) => pose[part]);
}

/** The arrays of a pose that is to be written, without its skeleton. */
function arraysOf(label: string, out: Partial<PoseOutput> | undefined): Partial<PoseOutput> | undefined {
  checkKeys(label, out, POSE_KEYS);
  return out && { rotations: out.rotations, translations: out.translations, scales: out.scales };
}

/** Says whose pose it is, in a way that leaves a pose's keys those of its arrays. A frozen pose stays as it is. */
function withSkeleton<Out extends PosePartsOutput>(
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
): CheckedCall<Out> {
  const call = new ArrayCall('cpu', SAMPLE_CLIP, [times], arraysOf('sampleClip: out', out));
  const inputs = [call.input(0)];
  const { count } = inputs[0];
  const outputs = call.outputs(count * skeleton.jointCount, { writeOnly: true });
  checkSeparate(streamsOf(inputs), outputs, count * skeleton.jointCount);
  return { count, inputs, outputs, precise: call.precise, out: withSkeleton(out ?? call.out, skeleton) };
}

/** The weights with an element for each of `count` joints. */
function spreadOverJoints(weights: ArrayArgument, count: number, joints: number | undefined): ArrayArgument {
  if (weights.repeats || weights.count === count) return weights;
  const each = count / weights.count;
  if (!Number.isInteger(each) || each < 1 || each !== (joints ?? each))
    throw new RangeError(
      `${weights.label} has ${weights.count} elements, but the poses have ${count} joints${joints ? `, ${joints} to a character` : ''}; it must have one for each character or each joint, or be { data, repeat: true }`,
    );
  return { ...weights, count, parts: weights.parts.map((part) => ({ ...part, each: part.each * each })) };
}

/** Checks the arguments of `blendPoses`. The inputs are the parts of `a`, those of `b`, and a weight for each joint. */
export function readBlend<Out extends PosePartsOutput>(
  a: PoseInput,
  b: PoseInput,
  weights: unknown,
  out?: Out,
): CheckedCall<Out> {
  const args = [...partsOf('blendPoses: a', a), ...partsOf('blendPoses: b', b), weights];
  const call = new ArrayCall('cpu', BLEND_POSES, args, arraysOf('blendPoses: out', out));
  const parts = args.map((_, position) => call.input(position));
  const given = parts.pop()!;
  const rig = rigOfPose('blendPoses: a', a) ?? rigOfPose('blendPoses: b', b);
  if (rig) checkHierarchy('blendPoses: b', b, rig);
  const joints = rig?.forest.count;
  // Between two poses of a single joint, the weights say how many results there are.
  const poseCount = commonCount(parts);
  const count = poseCount === 1 ? commonCount([...parts, given]) : poseCount;
  const inputs = [...parts, spreadOverJoints(given, count, joints)];
  checkRepeats(inputs, count, joints);
  const outputs = call.outputs(count, { writeOnly: true });
  checkInPlace(parts, outputs, count);
  checkSeparate(streamsOf([given]), outputs, count);
  return { count, inputs, outputs, precise: call.precise, out: withSkeleton(out ?? call.out, rig?.skeleton) };
}

/** Checks the arguments of `skinMatrices`. The count is that of the characters. */
export function readCompose<Out>(rig: Rig, pose: PoseInput, out?: Out): CheckedCall<Out> {
  const joints = rig.forest.count;
  const args = partsOf('skinMatrices: pose', pose);
  const call = new ArrayCall('cpu', SKIN_MATRICES, args, out);
  const inputs = args.map((_, position) => call.input(position));
  const total = inputs.every(({ count }) => count === 1) ? joints : commonCount(inputs);
  if (total % joints !== 0)
    throw new RangeError(
      `skinMatrices: pose has ${total} joints; it must have a multiple of ${joints}, the skeleton's count`,
    );
  checkHierarchy('skinMatrices: pose', pose, rig);
  checkRepeats(inputs, total, joints);
  const outputs = call.outputs(total);
  checkSeparate(streamsOf(inputs), outputs, total);
  return { count: total / joints, inputs, outputs, precise: call.precise, out: call.out };
}
