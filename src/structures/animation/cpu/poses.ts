// The arguments of the calls that make, blend and compose poses.

import { ArrayCall } from '../../../arrays/call.ts';
import { checkInPlace, commonCount, streamsOf } from '../../../arrays/forms.ts';
import type { Operation, Parameter } from '../../../arrays/operation.ts';
import type { FloatArray } from '../../../arrays/packing.ts';
import type { ArrayArgument } from '../../../arrays/pieces.ts';
import { checkSeparate } from '../../../arrays/strides.ts';
import type { Batch } from '../../../arrays/streams.ts';
import type { ArrayInput, ArrayOutput } from '../../../arrays/types.ts';
import { checkKeys } from '../../../core/options.ts';
import { f32, mat4x4f, vec3f, vec4f } from '../../../layout/primitives.ts';
import { struct } from '../../../layout/schema.ts';
import type { Forest } from '../../../operations/hierarchy/forest.ts';
import { checkRepeat } from '../skeleton.ts';

/** Where each joint is in its parent, for one character after another. */
export interface Pose<Floats = Float32Array<ArrayBuffer>> {
  /** A unit quaternion for each joint. */
  readonly rotations: Floats;
  /** 3 floats for each joint. */
  readonly translations: Floats;
  /** 3 floats for each joint. */
  readonly scales: Floats;
}
/** A pose whose parts may take any form of a `bulk` argument. */
export type PoseInput = Pose<ArrayInput<FloatArray>>;
/** A pose to write to, whose parts may be interleaved. */
export type PoseOutput = Pose<ArrayOutput<FloatArray>>;

/** A call's checked arguments, and the call itself, which holds `out`. */
export interface CheckedCall<Out> extends Batch<ArrayArgument> {
  readonly call: ArrayCall<Out>;
}

const PARTS = ['rotations', 'translations', 'scales'] as const;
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

/**
 * The hierarchy of each pose that was made here, by its rotations. A pose's length alone cannot tell one skeleton from
 * another, nor a weight for each character from a weight for each joint of one character.
 */
const hierarchies = /* @__PURE__ */ new WeakMap<object, Forest>();

/** Skeletons with the same parents can share poses, whatever their rest poses and inverse bind matrices are. */
function checkHierarchy(label: string, pose: PoseInput, expected: Forest): void {
  const own = hierarchies.get(pose.rotations) ?? expected;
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

function partsOf(label: string, pose: PoseInput): unknown[] {
  checkKeys(label, pose ?? null, PARTS);
  return PARTS.map((part) => pose[part]);
}

/** Checks the arguments of `sampleClip`. The count is that of the characters. */
export function readSample<Out extends PoseOutput>(
  hierarchy: Forest,
  times: unknown,
  out?: Out,
): CheckedCall<Out> {
  const joints = hierarchy.count;
  checkKeys<PoseOutput>('sampleClip: out', out, PARTS);
  const call = new ArrayCall('cpu', SAMPLE_CLIP, [times], out);
  const inputs = [call.input(0)];
  const { count } = inputs[0];
  const outputs = call.outputs(count * joints);
  checkSeparate(streamsOf(inputs), outputs, count * joints);
  hierarchies.set(call.out.rotations, hierarchy);
  return { call, count, inputs, outputs };
}

/** How many of `count` joints each weight covers. */
function jointsPerWeight(weights: ArrayArgument, count: number, joints: number | undefined): number {
  if (weights.repeats || weights.count === count) return 1;
  const each = count / weights.count;
  if (!Number.isInteger(each) || each < 1 || each !== (joints ?? each))
    throw new RangeError(
      `${weights.label} has ${weights.count} elements, but the poses have ${count} joints${joints ? `, ${joints} to a character` : ''}; it must have one for each character or each joint, or be { data, repeat: true }`,
    );
  return each;
}

/** The inputs are the parts of `a`, those of `b`, and the weights, each of which covers `each` joints. */
export function readBlend<Out extends PoseOutput>(
  a: PoseInput,
  b: PoseInput,
  weights: unknown,
  out?: Out,
): [checked: CheckedCall<Out>, each: number] {
  const args = [...partsOf('blendPoses: a', a), ...partsOf('blendPoses: b', b), weights];
  checkKeys<PoseOutput>('blendPoses: out', out, PARTS);
  const call = new ArrayCall('cpu', BLEND_POSES, args, out);
  const inputs = args.map((_, position) => call.input(position));
  const hierarchy = hierarchies.get(a.rotations) ?? hierarchies.get(b.rotations);
  if (hierarchy) checkHierarchy('blendPoses: b', b, hierarchy);
  const joints = hierarchy?.count;
  const count = commonCount(inputs.slice(0, 6));
  const each = count === 1 ? 1 : jointsPerWeight(inputs[6], count, joints);
  const total = count === 1 ? commonCount(inputs) : count;
  checkRepeats(inputs, total, joints);
  const outputs = call.outputs(total);
  checkInPlace(inputs.slice(0, 6), outputs, total);
  checkSeparate(streamsOf([inputs[6]]), outputs, total);
  if (hierarchy) hierarchies.set(call.out.rotations, hierarchy);
  else hierarchies.delete(call.out.rotations);
  return [{ call, count: total, inputs, outputs }, each];
}

/** Checks the arguments of `skinMatrices`. The count is that of the characters. */
export function readCompose<Out>(hierarchy: Forest, pose: PoseInput, out?: Out): CheckedCall<Out> {
  const joints = hierarchy.count;
  const args = partsOf('skinMatrices: pose', pose);
  const call = new ArrayCall('cpu', SKIN_MATRICES, args, out);
  const inputs = args.map((_, position) => call.input(position));
  const total = inputs.every(({ count }) => count === 1) ? joints : commonCount(inputs);
  if (total % joints !== 0)
    throw new RangeError(
      `skinMatrices: pose has ${total} joints; it must have a multiple of ${joints}, the skeleton's count`,
    );
  checkHierarchy('skinMatrices: pose', pose, hierarchy);
  checkRepeats(inputs, total, joints);
  const outputs = call.outputs(total);
  checkSeparate(streamsOf(inputs), outputs, total);
  return { call, count: total / joints, inputs, outputs };
}
