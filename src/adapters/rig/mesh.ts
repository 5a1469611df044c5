// Turns a loader's vertices into what `skinVertices` takes.

import type { MorphTarget } from '../../structures/animation/vertices.ts';

/** Four of the joints that move each vertex, as indices into the rig's skeleton, and their weights. */
export interface RigJointSet {
  /** 4 indices for each vertex. A mesh with no skin has only 4 in all, and the first is its own node's. */
  readonly joints: Uint16Array<ArrayBuffer>;
  /** A float for each of those. */
  readonly weights: Float32Array<ArrayBuffer>;
}

/** One primitive of a mesh, as `skinVertices` and `createAnimator` take it. Its arrays are decoded and packed. */
export interface RigMesh extends RigJointSet {
  /** 3 floats for each vertex. */
  readonly positions: Float32Array<ArrayBuffer>;
  /** 3 floats for each vertex. */
  readonly normals?: Float32Array<ArrayBuffer>;
  /** 4 floats for each vertex. */
  readonly tangents?: Float32Array<ArrayBuffer>;
  /** The joints and weights after the first four. */
  readonly moreJoints?: readonly RigJointSet[];
  /** What each morph target adds to the vertices, and its weight at rest. */
  readonly morphTargets?: readonly RigMorphTarget[];
  /** The index, among a character's morph weights, of the first target's. */
  readonly firstMorph?: number;
}

/** A morph target of a {@link RigMesh}. */
export interface RigMorphTarget extends MorphTarget {
  /** 3 floats for each vertex. */
  readonly positions?: Float32Array<ArrayBuffer>;
  /** 3 floats for each vertex. */
  readonly normals?: Float32Array<ArrayBuffer>;
  /** 3 floats for each vertex. */
  readonly tangents?: Float32Array<ArrayBuffer>;
}

export type Floats = Float32Array<ArrayBuffer>;
export type Attributes = Readonly<Record<'positions' | 'normals' | 'tangents', Floats | undefined>>;

/** A primitive as its loader has it, in floats. Its joints count from the start of its skin. */
export interface SourcePrimitive extends Attributes {
  readonly sets: readonly Readonly<Record<'joints' | 'weights', Floats>>[];
  readonly targets: readonly Attributes[];
}

/** What a primitive needs to know of its node. */
export interface Placement {
  /** What errors call the node. */
  readonly label: string;
  readonly joint: number;
  /** The skeleton's joint for each of the skin's. */
  readonly skin: readonly number[] | undefined;
  readonly firstMorph: number;
  readonly morphWeights: readonly number[];
}

/** Keeps each result, so that nodes which share a mesh share its decoded arrays. */
export function decodeOnce<Source extends object>(
  decode: (source: Source) => Floats,
): (source: Source | null | undefined) => Floats | undefined {
  const decoded = new Map<Source, Floats>();
  return (source) => {
    if (!source) return undefined;
    if (!decoded.has(source)) decoded.set(source, decode(source));
    return decoded.get(source);
  };
}

function present({ positions, normals, tangents }: Attributes): RigMorphTarget {
  return { ...(positions && { positions }), ...(normals && { normals }), ...(tangents && { tangents }) };
}

function renumber(
  label: string,
  { joints, weights }: SourcePrimitive['sets'][number],
  skin: readonly number[],
): RigJointSet {
  const own = new Uint16Array(joints.length);
  for (let i = 0; i < joints.length; i++) {
    // Exporters leave any number in a slot that has no weight.
    if (skin[joints[i]] === undefined && weights[i] > 0)
      throw new RangeError(
        `readRig: vertex ${i >> 2} of ${label} follows joint ${joints[i]}, but its skin has ${skin.length} joints`,
      );
    own[i] = skin[joints[i]] ?? skin[0];
  }
  return { joints: own, weights };
}

/** A skinned primitive follows its joints alone, whatever its own node does. Any other follows its node. */
export function placePrimitive(
  primitive: SourcePrimitive,
  { label, joint, skin, firstMorph, morphWeights }: Placement,
): RigMesh {
  const [first, ...more] = skin ? primitive.sets.map((set) => renumber(label, set, skin)) : [];
  const moreJoints = more.filter(({ weights }) => weights.some((weight) => weight > 0));
  const morphTargets = primitive.targets.map((target, i) => ({
    ...present(target),
    weight: morphWeights[i],
  }));
  return {
    ...present(primitive),
    positions: primitive.positions ?? new Float32Array(0),
    ...(first ?? {
      joints: Uint16Array.of(joint, joint, joint, joint),
      weights: Float32Array.of(1, 0, 0, 0),
    }),
    ...(moreJoints.length > 0 && { moreJoints }),
    ...(morphTargets.length > 0 && { morphTargets, firstMorph }),
  };
}
