// The vertices of a skinned mesh, as `skinVertices` and `createAnimator` read them.

import { ArrayCall } from '../../arrays/call.ts';
import { commonCount } from '../../arrays/forms.ts';
import type { Operation } from '../../arrays/operation.ts';
import type { FloatArray } from '../../arrays/packing.ts';
import { type ArrayArgument, eachPiece } from '../../arrays/pieces.ts';
import { type ArrayStream, arrayStream, tagOf } from '../../arrays/streams.ts';
import type { ArrayInput } from '../../arrays/types.ts';
import { mustBe } from '../../core/describe.ts';
import { checkKeys, checkWhole, isForm } from '../../core/options.ts';
import { f32, mat4x4f, vec3f, vec4f, vec4u } from '../../layout/primitives.ts';
import { struct } from '../../layout/schema.ts';
import type { Schema } from '../../layout/types.ts';
import { UNIT_CODES } from './track.ts';

/** Four of the joints that move each vertex: one of glTF's `JOINTS_n`, with its `WEIGHTS_n`. */
export interface JointSet {
  /** The indices of four joints for each vertex. */
  readonly joints: ArrayInput<Uint8Array | Uint16Array | Uint32Array>;
  /**
   * The weights of those joints, as floats or normalised integers. All of a vertex's weights are divided by their sum,
   * since quantised ones rarely sum to 1. A negative weight counts as 0, and a vertex with no weight follows its first joint.
   */
  readonly weights: ArrayInput<FloatArray | Uint8Array | Uint16Array>;
}

/** One of glTF's morph targets: what is added to each vertex at a weight of 1. */
export interface MorphTarget {
  /** 3 floats for each vertex. */
  readonly positions?: ArrayInput<FloatArray>;
  /** 3 floats for each vertex. */
  readonly normals?: ArrayInput<FloatArray>;
  /** 3 floats for each vertex. */
  readonly tangents?: ArrayInput<FloatArray>;
  /** Its weight in a call that has no `morphWeights`. The default is 0. */
  readonly weight?: number;
}

/** The vertices of a mesh that joints and morph targets move, as in one of glTF's primitives. */
export interface SkinnedMesh extends JointSet {
  /** 3 floats for each vertex. */
  readonly positions: ArrayInput<FloatArray>;
  /** 3 floats for each vertex. */
  readonly normals?: ArrayInput<FloatArray>;
  /** 4 floats for each vertex: a direction, and the sign of the bitangent. */
  readonly tangents?: ArrayInput<FloatArray>;
  /** The joints and weights after the first four. */
  readonly moreJoints?: readonly JointSet[];
  /** They are added to the vertices before the joints move them. One whose weight is 0 is not read. */
  readonly morphTargets?: readonly MorphTarget[];
  /** The index, among a character's morph weights, of the first target's. The default is 0. */
  readonly firstMorph?: number;
}

const ATTRIBUTES = ['positions', 'normals', 'tangents'] as const;
const MESH_KEYS = [
  'positions',
  'normals',
  'tangents',
  'joints',
  'weights',
  'moreJoints',
  'morphTargets',
  'firstMorph',
] as const;

// A call's arguments are the attributes, then these, and then the arrays in the mesh's lists.
const JOINTS = 3;
const WEIGHTS = 4;
const MATRICES = 5;
const MORPH_WEIGHTS = 6;

/** The operation on a mesh that errors call `label`: with positions alone, with normals, with tangents and with both. */
export function meshOperations(name: string, label: string): readonly Operation[] {
  const parameters = [
    { name: `${label}.positions`, type: vec3f },
    { name: `${label}.normals`, type: vec3f },
    { name: `${label}.tangents`, type: vec4f },
    { name: `${label}.joints`, type: vec4u },
    { name: `${label}.weights`, type: vec4f },
    { name: 'matrices', type: mat4x4f },
    { name: 'morphWeights', type: f32 },
  ];
  const others: Record<string, Schema>[] = [
    {},
    { normals: vec3f },
    { tangents: vec4f },
    { normals: vec3f, tangents: vec4f },
  ];
  return others.map((fields) => ({
    name,
    parameters,
    result: struct('Skinned', { positions: vec3f, ...fields }),
  }));
}

function checkList(label: string, list: unknown, keys: readonly string[]): void {
  if (!Array.isArray(list)) throw new TypeError(mustBe(label, list, 'an array'));
  for (const [i, item] of list.entries()) checkKeys<object>(`${label}[${i}]`, item ?? null, keys);
}

/** Checks a mesh's lists, adds their arrays to `args`, and gives the operation that has parameters for those too. */
function withLists(
  operation: Operation,
  name: string,
  { moreJoints = [], morphTargets = [] }: SkinnedMesh,
  args: unknown[],
): Operation {
  const label = `${operation.name}: ${name}`;
  checkList(`${label}.moreJoints`, moreJoints, ['joints', 'weights']);
  checkList(`${label}.morphTargets`, morphTargets, [...ATTRIBUTES, 'weight']);
  const parameters = [...operation.parameters];
  for (const [i, { joints, weights }] of moreJoints.entries()) {
    const set = `${name}.moreJoints[${i}]`;
    parameters.push({ name: `${set}.joints`, type: vec4u }, { name: `${set}.weights`, type: vec4f });
    args.push(joints, weights);
  }
  for (const [i, target] of morphTargets.entries()) {
    if (typeof (target.weight ?? 0) !== 'number')
      throw new TypeError(mustBe(`${label}.morphTargets[${i}].weight`, target.weight, 'a number'));
    for (const key of ATTRIBUTES) {
      if (target[key] === undefined) continue;
      parameters.push({ name: `${name}.morphTargets[${i}].${key}`, type: vec3f });
      args.push(target[key]);
    }
  }
  return { ...operation, parameters };
}

/** The kind of typed array that an argument keeps its numbers in, if any. */
function tagIn(value: unknown): string | undefined {
  return tagOf(isForm(value) ? value.data : value);
}

/** The number that stands for a weight of 1. */
function unitOf(weights: unknown): number {
  return UNIT_CODES[tagIn(weights) ?? ''] ?? 1;
}

/** A `JointSet` that has been checked. */
export interface CheckedSet extends Readonly<Record<keyof JointSet, ArrayArgument>> {
  /** What brings its weights to the units of the first set. They need no other decoding, since only their ratios count. */
  readonly scale: number;
}

/** A call whose arguments are the arrays of a mesh, and perhaps the matrices and morph weights that move it. */
export class MeshCall<Out> extends ArrayCall<Out> {
  /** How many vertices there are. */
  readonly count: number;
  /** The positions, the normals and the tangents, where the mesh has them. */
  readonly attributes: readonly (ArrayArgument | undefined)[];
  readonly sets: CheckedSet[];
  /** Each morph target's offsets, in the order of `attributes`, and its own weight. */
  readonly targets: { readonly offsets: readonly (ArrayArgument | undefined)[]; readonly weight: number }[] =
    [];
  readonly firstMorph: number;
  /** All the arrays that have an element for each vertex. */
  readonly inputs: ArrayArgument[] = [];

  constructor(
    operations: readonly Operation[],
    name: string,
    mesh: SkinnedMesh,
    matrices?: unknown,
    morphWeights?: unknown,
    out?: Out,
  ) {
    const label = `${operations[0].name}: ${name}`;
    checkKeys(label, mesh ?? null, MESH_KEYS);
    const { positions, normals, tangents, joints, weights, moreJoints, morphTargets, firstMorph } = mesh;
    const args: unknown[] = [positions, normals, tangents, joints, weights, matrices, morphWeights];
    const operation = operations[Number(normals !== undefined) + 2 * Number(tangents !== undefined)];
    const hasLists = moreJoints !== undefined || morphTargets !== undefined;
    super('cpu', hasLists ? withLists(operation, name, mesh, args) : operation, args, out);

    this.attributes = [
      this.#read(0),
      normals === undefined ? undefined : this.#read(1),
      tangents === undefined ? undefined : this.#read(2),
    ];
    this.sets = [{ joints: this.#read(JOINTS), weights: this.#read(WEIGHTS), scale: 1 }];
    let next = MORPH_WEIGHTS + 1;
    for (const set of moreJoints ?? []) {
      const scale = unitOf(weights) / unitOf(set.weights);
      this.sets.push({ joints: this.#read(next++), weights: this.#read(next++), scale });
    }
    for (const target of morphTargets ?? []) {
      const offsets = ATTRIBUTES.map((key) => (target[key] === undefined ? undefined : this.#read(next++)));
      this.targets.push({ offsets, weight: target.weight ?? 0 });
    }
    this.firstMorph = firstMorph === undefined ? 0 : checkWhole(`${label}.firstMorph`, firstMorph);
    this.count = commonCount(this.inputs);
  }

  #read(position: number): ArrayArgument {
    const input = this.input(position);
    this.inputs.push(input);
    return input;
  }

  matrices(): ArrayArgument {
    return this.input(MATRICES);
  }

  morphWeights(): ArrayArgument {
    return this.input(MORPH_WEIGHTS);
  }

  /** Throws unless `label`, which has that many morph weights, has one for each target. */
  checkMorphs(label: string, morphs: number): void {
    const { firstMorph, targets } = this;
    if (targets.length > 0 && firstMorph + targets.length > morphs)
      throw new RangeError(
        `${label} has ${morphs} morph weights; it must have at least ${firstMorph + targets.length}, for the mesh's ${targets.length} targets from ${firstMorph} on`,
      );
  }

  /** Joints and weights may be narrow integers. Tangents have the type of weights, but must be floats. */
  override stream(type: Schema, value: unknown, label: string, role: string): ArrayStream {
    const also = tagIn(value);
    const isOfSet = type === vec4u || (type === vec4f && !label.includes('.tangents'));
    if (!also || !isOfSet) return super.stream(type, value, label, role);
    if (also === 'Uint8Array' || also === 'Uint16Array')
      return arrayStream(type, value, label, { written: false, also: [also], precise: this.precise });
    const wide = type === vec4u ? ['Uint32Array'] : ['Float32Array', 'Float64Array'];
    if (wide.includes(also)) return super.stream(type, value, label, role);
    throw new TypeError(
      mustBe(label, isForm(value) ? value.data : value, `one of Uint8Array, Uint16Array, ${wide.join(', ')}`),
    );
  }
}

/** Throws unless the joints of the first `total` vertices are all below `limit`. */
export function checkJoints(joints: ArrayArgument, total: number, limit: number): void {
  eachPiece([joints], total, ([{ data, offset, stride }], first, count) => {
    for (let i = 0; i < count; i++) {
      for (let k = 0; k < 4; k++) {
        const joint = data[offset + i * stride + k];
        if (joint >= limit)
          throw new RangeError(
            `${joints.label} has ${joint} at vertex ${first + i}; it must be below ${limit}, the count of joints`,
          );
      }
    }
  });
}
