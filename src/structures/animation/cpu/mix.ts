// The arguments of `blendPoses` and `addPoses`, which mix several poses into one by weights.

import { ArrayCall } from '../../../arrays/call.ts';
import { checkInPlace, commonCount, streamsOf } from '../../../arrays/forms.ts';
import type { Operation } from '../../../arrays/operation.ts';
import { type ArrayArgument, isDirect } from '../../../arrays/pieces.ts';
import type { Batch } from '../../../arrays/streams.ts';
import { checkApart } from '../../../arrays/strides.ts';
import { f32 } from '../../../layout/primitives.ts';
import { JOINT_PARTS, MORPH_PART, type Rig } from '../skeleton.ts';
import {
  checkHierarchy,
  checkPoseApart,
  checkPoseOutput,
  checkRepeats,
  operationOf,
  PARTS,
  partsOf,
  POSE,
  type PoseInput,
  type PoseOutput,
  type PosePartsOutput,
  readPoseOutputs,
  rigOfPose,
  withSkeleton,
} from './poses.ts';

interface MixOperation extends Operation {
  /** What errors call each pose. */
  readonly labels: readonly string[];
  /** Whether a pose of one character stands for the whole crowd. */
  readonly repeatsCharacters: boolean;
}

/** Morph weights to mix. The inputs are those of each pose, and then the weights of the mix. */
interface MorphMix extends Batch<ArrayArgument> {
  /** It is there if the weights of the mix are one for each joint, and not one for each morph weight. */
  readonly byJointsOf?: Rig;
}

export interface Mix<Out = unknown> {
  /** The inputs are the three parts of each pose, and then a weight for each joint. */
  readonly joints: Batch<ArrayArgument>;
  /** Which part each of those outputs is. */
  readonly parts: readonly number[];
  readonly morphs: MorphMix | undefined;
  readonly precise: boolean;
  readonly out: Out;
}

function mixOperation(name: string, poses: string[], repeatsCharacters: boolean): MixOperation {
  const labels = poses.map((pose) => `${name}: ${pose}`);
  return { ...operationOf(name, poses, [{ name: 'weights', type: f32 }], POSE), labels, repeatsCharacters };
}

export const BLEND_POSES = /* @__PURE__ */ mixOperation('blendPoses', ['a', 'b'], false);
export const ADD_POSES = /* @__PURE__ */ mixOperation('addPoses', ['base', 'pose', 'reference'], true);

/** The weights with each standing for `each` elements. */
function spread(weights: ArrayArgument, each: number): ArrayArgument {
  const parts = weights.parts.map((part) => ({ ...part, each: part.each * each }));
  return { ...weights, count: weights.count * each, parts };
}

/** The weights with an element for each of `count` joints. */
function spreadOverJoints(weights: ArrayArgument, count: number, joints: number | undefined): ArrayArgument {
  if (weights.repeats || weights.count === count) return weights;
  const each = count / weights.count;
  if (!Number.isInteger(each) || each < 1 || each !== (joints ?? each))
    throw new RangeError(
      `${weights.label} has ${weights.count} elements, but the poses have ${count} joints${joints ? `, ${joints} to a character` : ''}; it must have one for each character or each joint, or be { data, repeat: true }`,
    );
  return spread(weights, each);
}

/** Makes the parts that have one character's `size` elements repeat, if the crowd has `total`. */
function repeatCharacters(parts: ArrayArgument[], size: number, total: number): ArrayArgument[] {
  return parts.map((input) =>
    input.count === size && size > 1 && total !== size && isDirect(input)
      ? { ...input, repeats: true, parts: [{ ...input.parts[0], period: size }] }
      : input,
  );
}

/** The inputs of a mix of morph weights, which has `joints` joints and the caller's `weights`. */
function readMorphs(
  operation: MixOperation,
  given: ArrayArgument[],
  weights: ArrayArgument,
  joints: number,
  rig: Rig | undefined,
): Omit<MorphMix, 'outputs'> {
  const count = rig ? (joints / rig.forest.count) * rig.skeleton.morphCount : commonCount(given);
  const parts =
    rig && operation.repeatsCharacters ? repeatCharacters(given, rig.skeleton.morphCount, count) : given;
  for (const part of parts) {
    if (part.repeats ? count % part.count !== 0 : part.count !== count)
      throw new RangeError(
        `${part.label} has ${part.count} elements; it must have ${count}, one for each morph weight of each character`,
      );
  }
  if (weights.count === 1) return { count, inputs: [...parts, weights] };
  const isByCharacter = !weights.repeats && weights.count !== joints && count % weights.count === 0;
  if (isByCharacter) return { count, inputs: [...parts, spread(weights, count / weights.count)] };
  if (rig) return { count, inputs: [...parts, weights], byJointsOf: rig };
  throw new TypeError(
    `${operation.labels[0]} has morph weights and no skeleton to say whose they are; with weights for each joint, it must name its skeleton`,
  );
}

export function readMix<Out extends PosePartsOutput>(
  operation: MixOperation,
  poses: readonly PoseInput[],
  weights: unknown,
  out?: Out,
): Mix<Out> {
  const { name, labels } = operation;
  const args: unknown[] = [];
  let rig: Rig | undefined;
  for (const [i, pose] of poses.entries()) {
    args.push(...partsOf(labels[i], pose));
    if (rig) checkHierarchy(labels[i], pose, rig);
    else rig = rigOfPose(labels[i], pose);
  }
  args.push(weights);
  checkPoseOutput(`${name}: out`, out);
  const call = new ArrayCall<Partial<PoseOutput>>('cpu', operation, args, out);
  const hasMorphs = (out ? [out] : poses).some(({ morphWeights }) => morphWeights !== undefined);
  let parts: ArrayArgument[] = [];
  const morphParts: ArrayArgument[] = [];
  for (let at = 0; at < args.length - 1; at++) {
    if (at % PARTS.length !== MORPH_PART) parts.push(call.input(at));
    else if (hasMorphs || args[at] !== undefined) morphParts.push(call.input(at));
  }
  const given = call.input(args.length - 1);

  const jointCount = rig?.forest.count;
  if (jointCount && operation.repeatsCharacters) {
    const crowd = parts.find((part) => !part.repeats && part.count !== jointCount);
    parts = repeatCharacters(parts, jointCount, crowd?.count ?? jointCount);
  }
  // Between poses of a single joint, the weights say how many results there are.
  const poseCount = commonCount(parts);
  const count = poseCount === 1 ? commonCount([...parts, given]) : poseCount;
  const inputs = [...parts, spreadOverJoints(given, count, jointCount)];
  checkRepeats(inputs, count, jointCount);
  const morphInputs = hasMorphs ? readMorphs(operation, morphParts, given, count, rig) : undefined;

  const all = readPoseOutputs(call, count, morphInputs?.count);
  const wanted = JOINT_PARTS.filter((part) => all[part]);
  const outputs = wanted.map((part) => all[part]!);
  checkInPlace(parts, outputs, count);
  checkPoseApart([given], all);
  const morphs = morphInputs && { ...morphInputs, outputs: [all[MORPH_PART]!] };
  if (morphs) {
    checkInPlace(morphs.inputs.slice(0, -1), morphs.outputs, morphs.count);
    for (const output of outputs) checkApart(streamsOf(morphParts), output, count);
  }
  return {
    joints: { count, inputs, outputs },
    parts: wanted,
    morphs,
    precise: call.precise,
    out: withSkeleton(call.out, rig?.skeleton),
  };
}
