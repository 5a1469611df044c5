// A skeleton: its joints' parents, rest pose, inverse bind matrices and morph weights, checked and copied once.

import { ArrayCall } from '../../arrays/call.ts';
import type { Operation } from '../../arrays/operation.ts';
import type { FloatArray } from '../../arrays/packing.ts';
import { pieceOf } from '../../arrays/pieces.ts';
import { gather } from '../../arrays/streams.ts';
import type { ArrayInput } from '../../arrays/types.ts';
import { mustBe } from '../../core/describe.ts';
import { checkKeys, checkWhole } from '../../core/options.ts';
import { f32, mat4x4f, u32, vec3f, vec4f } from '../../layout/primitives.ts';
import { mat4Identity } from '../../math/index.ts';
import { buildForest, type Forest, type Parents } from '../../operations/hierarchy/forest.ts';

/**
 * The joints for `createSkeleton`. Each array has an element for every joint, or one for all. The defaults are the
 * identity, as in glTF.
 */
export interface SkeletonData {
  /** The index of each joint's parent, or −1 for a root. */
  readonly parents: Parents;
  /** Each joint's rotation at rest, as a quaternion, which is normalised for you. */
  readonly rotations?: ArrayInput<FloatArray>;
  /** Each joint's position in its parent at rest (3 floats). */
  readonly translations?: ArrayInput<FloatArray>;
  /** Each joint's scale at rest (3 floats). */
  readonly scales?: ArrayInput<FloatArray>;
  /** An affine matrix for each joint, from the mesh's space to the joint's own. */
  readonly inverseBinds?: ArrayInput<FloatArray>;
  /** How many morph weights each joint has, as a glTF node has one for each target of its mesh. The default is 0. */
  readonly morphCounts?: ArrayInput<Uint32Array>;
  /** The morph weights at rest, joint after joint. The default is 0. */
  readonly morphWeights?: ArrayInput<FloatArray>;
}

/** A hierarchy of joints with a rest pose, from {@link createSkeleton}. */
export interface Skeleton {
  /** How many joints it has. */
  readonly jointCount: number;
  /** How many morph weights its joints have in all. */
  readonly morphCount: number;
}

/** What is behind a `Skeleton`. */
export interface Rig {
  readonly skeleton: Skeleton;
  readonly forest: Forest;
  /** The packed rotations, translations, scales and morph weights of the rest pose. */
  readonly rest: readonly Float32Array[];
  readonly inverseBinds: Float32Array;
  /** The joint of each morph weight. */
  readonly morphJoints: Uint32Array;
  /** The first morph weight of each joint, and then the count of them all. */
  readonly firstMorphs: Uint32Array;
}

// The parts of a pose, in their order in every list of them. A clip's channels are in this order too.
export const ROTATION_PART = 0;
export const TRANSLATION_PART = 1;
export const SCALE_PART = 2;
export const MORPH_PART = 3;
/** The parts that have an element for each joint. */
export const JOINT_PARTS = [ROTATION_PART, TRANSLATION_PART, SCALE_PART] as const;
/** The floats in an element of each part. */
export const PART_WIDTHS = [4, 3, 3, 1] as const;

const CREATE_SKELETON: Operation = {
  name: 'createSkeleton',
  parameters: [
    { name: 'rotations', type: vec4f },
    { name: 'translations', type: vec3f },
    { name: 'scales', type: vec3f },
    { name: 'inverseBinds', type: mat4x4f },
    { name: 'morphCounts', type: u32 },
    { name: 'morphWeights', type: f32 },
  ],
  result: mat4x4f,
};
// The positions of its parameters after the parts of the rest pose.
const INVERSE_BINDS = 3;
const MORPH_COUNTS = 4;
const MORPH_WEIGHTS = 5;

/** glTF's joint indices have 16 bits. */
const MOST_JOINTS = 65_536;
const MOST_MORPHS = 65_536;
const LAST_ROW_TOLERANCE = 1e-4;

const rigs = /* @__PURE__ */ new WeakMap<object, Rig>();

export function checkAllFinite(label: string, values: Float32Array): void {
  for (let at = 0; at < values.length; at++)
    if (!Number.isFinite(values[at]))
      throw new RangeError(mustBe(`${label}[${at}]`, values[at], 'finite in f32'));
}

/** Throws if a list of joints' weights would start at another joint in each character. */
export function checkRepeat({ label, count }: { label: string; count: number }, joints: number): void {
  if (count > 1 && count % joints !== 0)
    throw new RangeError(`${label} repeats ${count} elements; it must repeat ${joints}, one for each joint`);
}

/** Makes each quaternion unit, since quantised ones are not. */
export function normalizeRotations(label: string, rotations: Float32Array): void {
  for (let at = 0; at < rotations.length; at += 4) {
    // The square of an f32 can neither overflow nor underflow in f64.
    const length = Math.sqrt(
      rotations[at] ** 2 + rotations[at + 1] ** 2 + rotations[at + 2] ** 2 + rotations[at + 3] ** 2,
    );
    if (length === 0)
      throw new RangeError(`${label} has the zero quaternion at element ${at / 4}; it must be a rotation`);
    for (let k = 0; k < 4; k++) rotations[at + k] /= length;
  }
}

/** Makes each last row exact, since a matrix that was inverted in f32 has rounding errors there. */
function makeAffine(label: string, matrices: Float32Array): void {
  for (let at = 3; at < matrices.length; at += 4) {
    const wanted = at % 16 === 15 ? 1 : 0;
    if (Math.abs(matrices[at] - wanted) > LAST_ROW_TOLERANCE)
      throw new RangeError(
        mustBe(`${label}[${at}]`, matrices[at], `${wanted}, as in a column-major affine matrix`),
      );
    matrices[at] = wanted;
  }
}

function readPart(call: ArrayCall, position: number, count: number, things = 'joints'): Float32Array {
  const input = call.input(position);
  if (input.count !== count && !input.repeats)
    throw new RangeError(
      `${input.label} has ${input.count} elements, but there are ${count} ${things}; it must have as many, or 1`,
    );
  const stream = pieceOf(input, 0, count);
  const values = new Float32Array(count * stream.width);
  if (count > 0) gather(stream, 0, count, values);
  checkAllFinite(input.label, values);
  return values;
}

function placeMorphs(counts: Float32Array): Pick<Rig, 'morphJoints' | 'firstMorphs'> {
  const total = counts.reduce((sum, count) => sum + count, 0);
  const morphJoints = new Uint32Array(
    checkWhole('createSkeleton: the sum of morphCounts', total, 0, MOST_MORPHS),
  );
  const firstMorphs = new Uint32Array(counts.length + 1);
  counts.forEach((count, joint) => {
    firstMorphs[joint + 1] = firstMorphs[joint] + count;
    morphJoints.fill(joint, firstMorphs[joint], firstMorphs[joint + 1]);
  });
  return { morphJoints, firstMorphs };
}

/**
 * Joints with their rest pose, for any number of clips and characters. Parents may come in any order, and a root's
 * is −1. It keeps a copy in f32, with unit rotations. A cycle, a wrong count or a value that is not finite throws.
 */
export function createSkeleton(data: SkeletonData): Skeleton {
  checkKeys('createSkeleton: the argument', data ?? null, [
    'parents',
    'rotations',
    'translations',
    'scales',
    'inverseBinds',
    'morphCounts',
    'morphWeights',
  ]);
  const { rotations = [0, 0, 0, 1], translations = [0, 0, 0], scales = [1, 1, 1] } = data;
  const forest = buildForest(data.parents, 'createSkeleton: parents');
  const { count } = forest;
  if (count < 1 || count > MOST_JOINTS)
    throw new RangeError(`createSkeleton: there are ${count} joints; there must be from 1 to ${MOST_JOINTS}`);
  const { morphCounts = [0], morphWeights = [0] } = data;
  const args = [
    rotations,
    translations,
    scales,
    data.inverseBinds ?? mat4Identity(),
    morphCounts,
    morphWeights,
  ];
  const call = new ArrayCall('cpu', CREATE_SKELETON, args, undefined);
  const rest = JOINT_PARTS.map((part) => readPart(call, part, count));
  normalizeRotations('createSkeleton: rotations', rest[ROTATION_PART]);
  const inverseBinds = readPart(call, INVERSE_BINDS, count);
  makeAffine('createSkeleton: inverseBinds', inverseBinds);
  const morphs = placeMorphs(readPart(call, MORPH_COUNTS, count));
  const morphCount = morphs.morphJoints.length;
  rest.push(readPart(call, MORPH_WEIGHTS, morphCount, 'morph weights in morphCounts'));

  const skeleton = Object.freeze({ jointCount: count, morphCount });
  rigs.set(skeleton, { skeleton, forest, rest, inverseBinds, ...morphs });
  return skeleton;
}

export function rigOf(label: string, skeleton: Skeleton): Rig {
  const rig = rigs.get(skeleton);
  if (!rig) throw new TypeError(mustBe(label, skeleton, 'a result of createSkeleton'));
  return rig;
}
