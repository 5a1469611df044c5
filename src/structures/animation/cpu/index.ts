import { ArrayCall } from '../../../arrays/call.ts';
import { checkInPlace, commonCount } from '../../../arrays/forms.ts';
import type { Operation } from '../../../arrays/operation.ts';
import type { FloatArray } from '../../../arrays/packing.ts';
import type { AllocatedFor, ArrayInput, ArrayOutput, OutOr } from '../../../arrays/types.ts';
import { mustBe } from '../../../core/describe.ts';
import { checkFlag, checkKeys, checkWhole } from '../../../core/options.ts';
import { f32, vec3f, vec4f } from '../../../layout/primitives.ts';
import { struct } from '../../../layout/schema.ts';
import type { Forest } from '../../../operations/hierarchy/forest.ts';
import { type Clip, tableOf } from '../clip.ts';
import { rigOf, type Skeleton } from '../skeleton.ts';
import { checkJoints, type SkinnedMesh } from '../vertices.ts';
import { add, blend } from './blend.ts';
import { ADD_POSES, BLEND_POSES, readMix } from './mix.ts';
import { composeWithLoops, sampleWithLoops } from './plain.ts';
import { skinWithLoops, splitMatrices } from './plain-skin.ts';
import {
  type CheckedCall,
  JOINT_MATRICES,
  type Pose,
  type PoseInput,
  type PosePartsOutput,
  readCompose,
  readSample,
  SKIN_MATRICES,
} from './poses.ts';
import { findRootMotion } from './root-motion.ts';
import { composeWithSimd, sampleWithSimd } from './simd.ts';
import { skinWithSimd } from './simd-skin.ts';
import { readSkin } from './skin.ts';

export { type Clip, type ClipOptions, createClip } from '../clip.ts';
export type { Pose, PoseInput, PoseOutput, PosePartsOutput } from './poses.ts';
export { createSkeleton, type Skeleton, type SkeletonData } from '../skeleton.ts';
export type { Track } from '../track.ts';
export type { JointSet, MorphTarget, SkinnedMesh } from '../vertices.ts';

/** The options of `sampleClip`. */
export interface SampleOptions {
  /** Whether the clip starts again after its `duration`, and so plays at any time, even a negative one. */
  readonly loop?: boolean;
}

/**
 * A pose for each time, character after character. Each track holds its first value before its first key and its last
 * after its last, unless the clip is to `loop`. What has no track is at rest.
 */
export function sampleClip<
  Times extends ArrayInput<FloatArray, number>,
  Out extends PosePartsOutput | undefined = undefined,
>(
  clip: Clip,
  times: Times,
  out?: Out,
  options?: SampleOptions,
): OutOr<Out, Pose<AllocatedFor<FloatArray, Times>>> {
  const table = tableOf('sampleClip: clip', clip);
  checkKeys('sampleClip: options', options, ['loop']);
  const loop = checkFlag('sampleClip: loop', options?.loop);
  const checked = readSample<PosePartsOutput>(table.rig, times, out);
  if (checked.precise || !sampleWithSimd(table, checked, loop)) sampleWithLoops(table, checked, loop);
  return checked.out as OutOr<Out, Pose<AllocatedFor<FloatArray, Times>>>;
}

/**
 * The poses between `a`, at weight 0, and `b`, at weight 1. Rotations take a slerp the short way round. There is one
 * weight for all, one for each character, or one for each joint of each. To layer the same joints of every character,
 * give one character's weights as `{ data, repeat: true }`. A morph weight goes with its joint.
 *
 * `out` may be `a` or `b`. Poses of different hierarchies throw, if they name their `skeleton`.
 */
export function blendPoses<
  A extends PoseInput,
  B extends PoseInput,
  Weights extends ArrayInput<FloatArray, number>,
  Out extends PosePartsOutput = Pose<AllocatedFor<FloatArray, A | B | Weights>>,
>(a: A, b: B, weights: Weights, out?: Out): NoInfer<Out> {
  const checked = readMix(BLEND_POSES, [a, b], weights, out);
  blend(checked);
  return checked.out;
}

/**
 * An additive layer: `base`, plus the weighted difference of `pose` from `reference`. A rotation's difference is applied
 * in the joint's own frame, and the other parts are subtracted, as in three.js. A pose of one character is used for all,
 * if any of them names its `skeleton`. The weights and `out` are as for {@link blendPoses}.
 */
export function addPoses<
  Base extends PoseInput,
  Layer extends PoseInput,
  Reference extends PoseInput,
  Weights extends ArrayInput<FloatArray, number>,
  Out extends PosePartsOutput = Pose<AllocatedFor<FloatArray, Base | Layer | Reference | Weights>>,
>(base: Base, pose: Layer, reference: Reference, weights: Weights, out?: Out): NoInfer<Out> {
  const checked = readMix(ADD_POSES, [base, pose, reference], weights, out);
  add(checked);
  return checked.out;
}

function compose<Out>(
  forest: Forest,
  inverseBinds: Float32Array | undefined,
  checked: CheckedCall<Out>,
): Out {
  if (checked.precise || !composeWithSimd(forest, inverseBinds, checked))
    composeWithLoops(forest, inverseBinds, checked);
  return checked.out;
}

/**
 * Each joint's world matrix times its inverse bind matrix (16 floats), character after character. A pose that was
 * sampled for a skeleton with other parents throws.
 */
export function skinMatrices<
  Poses extends PoseInput,
  Out extends ArrayOutput<FloatArray> = AllocatedFor<FloatArray, Poses>,
>(skeleton: Skeleton, pose: Poses, out?: Out): NoInfer<Out> {
  const rig = rigOf('skinMatrices: skeleton', skeleton);
  return compose(rig.forest, rig.inverseBinds, readCompose(SKIN_MATRICES, rig, pose, out));
}

/**
 * Each joint's world matrix (16 floats), character after character, to attach things to. To move a mesh's vertices, see
 * {@link skinMatrices}.
 */
export function jointMatrices<
  Poses extends PoseInput,
  Out extends ArrayOutput<FloatArray> = AllocatedFor<FloatArray, Poses>,
>(skeleton: Skeleton, pose: Poses, out?: Out): NoInfer<Out> {
  const rig = rigOf('jointMatrices: skeleton', skeleton);
  return compose(rig.forest, undefined, readCompose(JOINT_MATRICES, rig, pose, out));
}

/** A rigid motion for each character: a turn, and then a shift. */
export interface RootMotion<Floats = Float32Array<ArrayBuffer>> {
  /** A unit quaternion for each character. */
  readonly rotations: Floats;
  /** 3 floats for each character. */
  readonly translations: Floats;
}

const ROOT_MOTION: Operation = {
  name: 'rootMotion',
  parameters: [
    { name: 'from', type: f32 },
    { name: 'to', type: f32 },
  ],
  result: /* @__PURE__ */ struct('RootMotion', { rotations: vec4f, translations: vec3f }),
};

/**
 * A joint's motion from one time to another, in its parent's space, when each loop of the clip starts where the last
 * ended. It is the step for a character that carries the joint: multiply the character's matrix by it, on the right,
 * and hold the joint at its pose of time 0. There is a step for each pair of times, and `to` may be the earlier. It is
 * worked out in f64, since each loop adds the error of the last.
 */
export function rootMotion<
  From extends ArrayInput<FloatArray, number>,
  To extends ArrayInput<FloatArray, number>,
  Out extends ArrayOutput<RootMotion<FloatArray>> = RootMotion<AllocatedFor<FloatArray, From | To>>,
>(clip: Clip, joint: number, from: From, to: To, out?: Out): NoInfer<Out> {
  const table = tableOf('rootMotion: clip', clip);
  checkWhole('rootMotion: joint', joint, 0, clip.jointCount - 1);
  const call = new ArrayCall('cpu', ROOT_MOTION, [from, to], out);
  const inputs = [call.input(0), call.input(1)];
  const count = commonCount(inputs);
  const outputs = call.outputs(count, { writeOnly: true });
  checkInPlace(inputs, outputs, count);
  findRootMotion(table, joint, { count, inputs, outputs });
  return call.out;
}

/** The options of `skinVertices`. */
export interface SkinOptions {
  /**
   * `'linear'`, the default, blends matrices as glTF does. `'dualQuat'` keeps the volume of a joint that twists: it
   * blends each matrix's rigid motion as a dual quaternion, and its scale and shear linearly. A vertex with one joint
   * lands in the same place by either method.
   */
  readonly method?: 'linear' | 'dualQuat';
  /** One character's morph weights, as in `pose.morphWeights`. Without them, each morph target has its own `weight`. */
  readonly morphWeights?: ArrayInput<FloatArray> | undefined;
}

/** Skinned vertices, with normals and tangents if the mesh has them. */
export type Skinned<Mesh, Floats> = { positions: Floats } & (Mesh extends { readonly normals: object }
  ? { normals: Floats }
  : { normals?: Floats }) &
  (Mesh extends { readonly tangents: object } ? { tangents: Floats } : { tangents?: Floats });

/**
 * Adds a mesh's morph targets to its vertices, and moves them by one character's skin matrices, which are taken to be
 * affine. Normals and tangents come back unit, and right under any scale. A reflection changes the sign of a tangent's
 * fourth number. A joint that has no matrix throws.
 */
export function skinVertices<
  Mesh extends SkinnedMesh,
  Matrices extends ArrayInput<FloatArray>,
  Out extends Skinned<unknown, ArrayOutput<FloatArray>> | ArrayOutput<FloatArray> | undefined = undefined,
>(
  mesh: Mesh,
  matrices: Matrices,
  out?: Out,
  options?: SkinOptions,
): OutOr<Out, Skinned<Mesh, AllocatedFor<FloatArray, Mesh | Matrices>>> {
  checkKeys('skinVertices: options', options, ['method', 'morphWeights']);
  const { method = 'linear', morphWeights } = options ?? {};
  if (method !== 'linear' && method !== 'dualQuat')
    throw new TypeError(mustBe('skinVertices: method', method, '"linear" or "dualQuat"'));
  const checked = readSkin(mesh, matrices, morphWeights, out);
  const { count, sets, jointCount } = checked;
  const split = method === 'dualQuat';
  const table = split ? splitMatrices(checked.matrices, jointCount) : checked.matrices;
  if (checked.precise || !skinWithSimd(table, split, checked)) {
    for (const { joints } of sets) checkJoints(joints, count, jointCount);
    skinWithLoops(table, split, checked);
  }
  return checked.out as OutOr<Out, Skinned<Mesh, AllocatedFor<FloatArray, Mesh | Matrices>>>;
}
