// The vertices of a skinned mesh, as `skinVertices` and `createAnimator` read them.

import { ArrayCall } from '../../arrays/call.ts';
import type { Operation } from '../../arrays/operation.ts';
import type { FloatArray } from '../../arrays/packing.ts';
import { type ArrayArgument, eachPiece } from '../../arrays/pieces.ts';
import { type ArrayStream, arrayStream, tagOf } from '../../arrays/streams.ts';
import type { ArrayInput } from '../../arrays/types.ts';
import { mustBe } from '../../core/describe.ts';
import { checkKeys, isForm } from '../../core/options.ts';
import { mat4x4f, vec3f, vec4f, vec4u } from '../../layout/primitives.ts';
import { struct } from '../../layout/schema.ts';
import type { Schema } from '../../layout/types.ts';

/** The vertices of a skinned mesh: glTF's `POSITION`, `NORMAL`, `JOINTS_0` and `WEIGHTS_0`. */
export interface SkinnedMesh {
  /** 3 floats for each vertex. */
  readonly positions: ArrayInput<FloatArray>;
  /** 3 floats for each vertex. */
  readonly normals?: ArrayInput<FloatArray>;
  /** The indices of the four joints that move each vertex. */
  readonly joints: ArrayInput<Uint8Array | Uint16Array | Uint32Array>;
  /** The weights of those joints, which are divided by their sum. */
  readonly weights: ArrayInput<FloatArray | Uint8Array | Uint16Array>;
}

const POINTS = /* @__PURE__ */ struct('Skinned', { positions: vec3f });
const POINTS_AND_NORMALS = /* @__PURE__ */ struct('Skinned', { positions: vec3f, normals: vec3f });

/** The operation on a mesh that errors call `label`: without normals, and with them. */
export function meshOperations(name: string, label: string): readonly Operation[] {
  const parameters = [
    { name: `${label}.positions`, type: vec3f },
    { name: `${label}.joints`, type: vec4u },
    { name: `${label}.weights`, type: vec4f },
    { name: `${label}.normals`, type: vec3f },
    { name: 'matrices', type: mat4x4f },
  ];
  return [POINTS, POINTS_AND_NORMALS].map((result) => ({ name, parameters, result }));
}

/** A call whose arguments are a mesh's positions, joints, weights and normals, and then the matrices. */
export class MeshCall<Out> extends ArrayCall<Out> {
  /** The positions, joints and weights, and the normals if there are any. */
  readonly inputs: ArrayArgument[];

  constructor(
    operations: readonly Operation[],
    label: string,
    mesh: SkinnedMesh,
    matrices?: unknown,
    out?: Out,
  ) {
    checkKeys(label, mesh ?? null, ['positions', 'normals', 'joints', 'weights']);
    const { positions, joints, weights, normals } = mesh;
    super(
      'cpu',
      operations[Number(normals !== undefined)],
      [positions, joints, weights, normals, matrices],
      out,
    );
    this.inputs = (normals === undefined ? [0, 1, 2] : [0, 1, 2, 3]).map((position) => this.input(position));
  }

  /** Joints and weights may be narrow integers. Weights need no decoding, because only their ratios count. */
  override stream(type: Schema, value: unknown, label: string, role: string): ArrayStream {
    const data = isForm(value) ? value.data : value;
    const also = tagOf(data);
    if (!also || (type !== vec4u && type !== vec4f)) return super.stream(type, value, label, role);
    if (also === 'Uint8Array' || also === 'Uint16Array')
      return arrayStream(type, value, label, { written: false, also, precise: this.precise });
    const wide = type === vec4u ? ['Uint32Array'] : ['Float32Array', 'Float64Array'];
    if (wide.includes(also)) return super.stream(type, value, label, role);
    throw new TypeError(mustBe(label, data, `one of Uint8Array, Uint16Array, ${wide.join(', ')}`));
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
