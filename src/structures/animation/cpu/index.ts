import { checkInPlace, commonCount, streamsOf } from '../../../arrays/forms.ts';
import type { FloatArray } from '../../../arrays/packing.ts';
import { pieceOf } from '../../../arrays/pieces.ts';
import { checkSeparate } from '../../../arrays/strides.ts';
import type { AllocatedFor, ArrayInput, ArrayOutput } from '../../../arrays/types.ts';
import { mustBe } from '../../../core/describe.ts';
import { checkKeys } from '../../../core/options.ts';
import { type Clip, tableOf } from '../clip.ts';
import { blend } from './blend.ts';
import { composeWithLoops, sampleWithLoops } from './plain.ts';
import { skinWithLoops, splitMatrices } from './plain-skin.ts';
import {
  type Pose,
  type PoseInput,
  type PosePartsOutput,
  readBlend,
  readCompose,
  readSample,
} from './poses.ts';
import { composeWithSimd, sampleWithSimd } from './simd.ts';
import { skinWithSimd } from './simd-skin.ts';
import { rigOf, type Skeleton } from '../skeleton.ts';
import { checkJoints, MeshCall, meshOperations, type SkinnedMesh } from '../vertices.ts';

export { type Clip, createClip } from '../clip.ts';
export type { Pose, PoseInput, PoseOutput, PosePartsOutput } from './poses.ts';
export { createSkeleton, type Skeleton, type SkeletonData } from '../skeleton.ts';
export type { Track } from '../track.ts';
export type { SkinnedMesh } from '../vertices.ts';

/**
 * A pose for each time, character after character. Each track holds its first value before its first key and its last
 * after its last, so wrap the times to loop. What has no track is at rest.
 */
export function sampleClip<
  Times extends ArrayInput<FloatArray, number>,
  Out extends PosePartsOutput = Pose<AllocatedFor<FloatArray, Times>>,
>(clip: Clip, times: Times, out?: Out): NoInfer<Out> {
  const table = tableOf('sampleClip: clip', clip);
  const checked = readSample(table.rig, times, out);
  if (checked.precise || !sampleWithSimd(table, checked)) sampleWithLoops(table, checked);
  return checked.out;
}

/**
 * The poses between `a`, at weight 0, and `b`, at weight 1. Rotations take a slerp the short way round. There is one
 * weight for all, one for each character, or one for each joint of each. To layer the same joints of every character,
 * give one character's weights as `{ data, repeat: true }`. `out` may be `a` or `b`.
 *
 * Poses of different hierarchies throw, if they name their `skeleton`.
 */
export function blendPoses<
  A extends PoseInput,
  B extends PoseInput,
  Weights extends ArrayInput<FloatArray, number>,
  Out extends PosePartsOutput = Pose<AllocatedFor<FloatArray, A | B | Weights>>,
>(a: A, b: B, weights: Weights, out?: Out): NoInfer<Out> {
  const checked = readBlend(a, b, weights, out);
  blend(checked);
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
  const checked = readCompose(rig, pose, out);
  if (checked.precise || !composeWithSimd(rig, checked)) composeWithLoops(rig, checked);
  return checked.out;
}

const SKIN_VERTICES = /* @__PURE__ */ meshOperations('skinVertices', 'mesh');

/** The options of `skinVertices`. */
export interface SkinOptions {
  /**
   * `'linear'`, the default, blends matrices as glTF does. `'dualQuat'` keeps the volume of a joint that twists: it
   * blends each matrix's rigid motion as a dual quaternion, and its scale and shear linearly.
   */
  readonly method?: 'linear' | 'dualQuat';
}

/** Skinned vertices, with normals if the mesh has them. */
export type Skinned<Mesh, Floats> = Mesh extends { readonly normals: object }
  ? { positions: Floats; normals: Floats }
  : { positions: Floats; normals?: Floats };

/** An `out` of `undefined` only holds the place before the options. */
type SkinResult<Mesh, Matrices, Out> = Out extends undefined
  ? Skinned<Mesh, AllocatedFor<FloatArray, Mesh | Matrices>>
  : Out;

/**
 * Moves a mesh's vertices by one character's skin matrices, which are taken to be affine. Weights are read as in
 * `mat4Blend4`. Normals come back unit, and perpendicular to the surface under any scale. A joint that has no matrix throws.
 */
export function skinVertices<
  Mesh extends SkinnedMesh,
  Matrices extends ArrayInput<FloatArray>,
  Out extends Skinned<unknown, ArrayOutput<FloatArray>> | ArrayOutput<FloatArray> | undefined = undefined,
>(mesh: Mesh, matrices: Matrices, out?: Out, options?: SkinOptions): SkinResult<Mesh, Matrices, Out> {
  checkKeys('skinVertices: options', options, ['method']);
  const { method = 'linear' } = options ?? {};
  if (method !== 'linear' && method !== 'dualQuat')
    throw new TypeError(mustBe('skinVertices: method', method, '"linear" or "dualQuat"'));
  const call = new MeshCall(SKIN_VERTICES, 'skinVertices: mesh', mesh, matrices, out);
  const { inputs } = call;
  const palette = call.input(4);
  const count = commonCount(inputs);
  const outputs = call.outputs(count);
  checkInPlace(inputs, outputs, count);
  checkSeparate(streamsOf([palette]), outputs, count);

  const joints = palette.count;
  const split = method === 'dualQuat';
  const given = pieceOf(palette, 0, joints);
  const table = split ? splitMatrices(given, joints) : given;
  const batch = { count, inputs, outputs };
  if (call.precise || !skinWithSimd(table, joints, split, batch)) {
    checkJoints(inputs[1], count, joints);
    skinWithLoops(table, split, batch);
  }
  return call.out as SkinResult<Mesh, Matrices, Out>;
}
