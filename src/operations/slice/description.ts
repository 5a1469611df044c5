// The arguments and the result of sliceTetrahedra, which are the same on the CPU and the GPU.

import type { ArrayCall } from '../../arrays/call.ts';
import { type Input, readOutput, type StreamReader, streamsOf } from '../../arrays/forms.ts';
import type { Operation, Sample } from '../../arrays/operation.ts';
import { type FloatArray, type ItemArray, join } from '../../arrays/packing.ts';
import type { ArrayArgument } from '../../arrays/pieces.ts';
import { _SliceBuffers, _SliceVertex } from '../../arrays/signatures.generated.ts';
import { type ArrayStream, scatter } from '../../arrays/streams.ts';
import { checkSeparate, type Strided } from '../../arrays/strides.ts';
import type { ArrayOutput } from '../../arrays/types.ts';
import { flattenValue } from '../../arrays/values.ts';
import { mustBe } from '../../core/describe.ts';
import { checkKeys } from '../../core/options.ts';
import { mat4x4f, vec4f } from '../../layout/primitives.ts';
import { fieldsOf } from '../../layout/types.ts';
import { mat4Determinant, mat4Equals, mat4Identity, mat4Multiply, mat4Transpose } from '../../math/mat4.ts';
import type { ReadonlyMat4, ReadonlyVec4 } from '../../math/types.ts';

const SLICE = 'sliceTetrahedra';

/** A tetrahedron is four vertices of four floats, and the result has an element for each vertex of a triangle. */
export const SLICE_TETRAHEDRA: Operation = {
  name: SLICE,
  parameters: [{ name: 'view' }, { name: 'tetrahedra', type: mat4x4f }],
  result: _SliceVertex,
  bufferResult: _SliceBuffers,
};

/** A quad is two triangles. */
export const MOST_VERTICES_PER_TETRAHEDRON = 6;

/** The 4D camera that a mesh is sliced for. A point `p` is at `transpose(matrix) × (p − position)` in camera space. */
export interface SliceView {
  /** A 4D rotation whose columns are the camera's axes, from `camera4dMatrix` or `rotor4ToMat4`. */
  readonly matrix: ReadonlyMat4;
  /** Where the camera is in the 4D world. */
  readonly position: ReadonlyVec4;
  /** The camera-space W at which to cut. It is not a world coordinate. The default is 0. */
  readonly sliceOffset?: number;
}

/** Your own arrays for a triangle list. The shortest decides how many whole triangles fit. */
export interface SliceOutput<Floats extends FloatArray = Float32Array> {
  /** Three floats per vertex, in camera space. */
  readonly positions: ArrayOutput<Floats>;
  /** Three floats per vertex: its triangle's unit normal, in camera space. */
  readonly normals?: ArrayOutput<Floats>;
  /** For each vertex, the index of the tetrahedron that it was cut from. */
  readonly sources?: ArrayOutput<Uint32Array>;
}

/** A triangle list in arrays that the library made, which are exactly long enough. */
export interface SliceArrays<Floats extends FloatArray = Float32Array<ArrayBuffer>> {
  /** Three floats per vertex, in camera space. */
  readonly positions: Floats;
  /** Three floats per vertex: its triangle's unit normal, in camera space. */
  readonly normals: Floats;
  /** For each vertex, the index of the tetrahedron that it was cut from. */
  readonly sources: Uint32Array<ArrayBuffer>;
}

/** How many vertices the cross-section of a 4D mesh has, and the arguments that draw them. */
export interface SliceCounts {
  /** How many vertices were written. */
  readonly vertexCount: number;
  /** How many more vertices `out` had no room for. */
  readonly overflow: number;
  /** The arguments of `drawIndirect`: `[vertexCount, 1, 0, 0]`. */
  readonly drawArgs: Uint32Array<ArrayBuffer>;
}

/** A checked copy of a view. */
export interface View {
  readonly matrix: FloatArray;
  readonly position: FloatArray;
  readonly sliceOffset: number;
}

/** It is rounded to f32, unless it is `precise`. */
export function readView(view: SliceView, precise = false): View {
  checkKeys(`${SLICE}: view`, view ?? null, ['matrix', 'position', 'sliceOffset']);
  const Floats = precise ? Float64Array : Float32Array;
  const matrix = new Floats(flattenValue(mat4x4f, view.matrix, `${SLICE}: view.matrix`));
  const position = new Floats(flattenValue(vec4f, view.position, `${SLICE}: view.position`));
  const { sliceOffset = 0 } = view;
  // A 3D view matrix would skew the cut, and a mirror would turn every triangle inside out.
  const square = mat4Multiply(mat4Transpose(matrix), matrix);
  if (!mat4Equals(square, mat4Identity(), 1e-3) || !(mat4Determinant(matrix) > 0))
    throw new RangeError(`${SLICE}: view.matrix is [${matrix.join(', ')}]; it must be a 4D rotation`);
  if (!position.every(Number.isFinite))
    throw new RangeError(`${SLICE}: view.position is [${position.join(', ')}]; it must be finite`);
  if (typeof sliceOffset !== 'number' || !Number.isFinite(Math.fround(sliceOffset)))
    throw new RangeError(mustBe(`${SLICE}: view.sliceOffset`, sliceOffset, 'a finite number'));
  return { matrix, position, sliceOffset: precise ? sliceOffset : Math.fround(sliceOffset) };
}

/**
 * The streams of `out` for positions, normals and sources, of which only the first is required, and how many
 * vertices of `count` tetrahedra they can take. `otherKeys` are what else it may have.
 */
export function readVertexOutputs<Stream extends Strided>(
  reader: StreamReader<Stream>,
  out: object,
  otherKeys: readonly string[],
  tetrahedra: Input<Strided>,
): [streams: (Stream | undefined)[], capacity: number] {
  checkKeys(`${SLICE}: out`, out ?? null, [...Object.keys(_SliceVertex.fields), ...otherKeys]);
  const streams = fieldsOf(_SliceVertex).map(({ name, type }, i) => {
    const value: unknown = Reflect.get(out, name);
    return value === undefined && i > 0
      ? undefined
      : readOutput(reader, type, value, `${SLICE}: out.${name}`, 0);
  });
  const given = streams.filter((stream) => stream !== undefined);
  const capacity = Math.min(
    MOST_VERTICES_PER_TETRAHEDRON * tetrahedra.count,
    ...given.map(({ count }) => count - (count % 3)),
  );
  checkSeparate(streamsOf([tetrahedra]), given, capacity);
  return [streams, capacity];
}

/** The result of a call on arrays, which grows by the vertices that each piece finds. */
export class VertexList<Out extends object> {
  private readonly call: ArrayCall<Out>;
  private readonly outputs: readonly (ArrayStream | undefined)[] = [];
  private readonly capacity: number = Infinity;
  /** For each field, the copies that stand in for an `out`. */
  private readonly kept: ItemArray[][] = [[], [], []];
  private found = 0;

  constructor(call: ArrayCall<Out>, tetrahedra: ArrayArgument) {
    this.call = call;
    // An earlier result may be the `out`, counts and all.
    if (call.out !== undefined)
      [this.outputs, this.capacity] = readVertexOutputs(
        call,
        call.out,
        ['vertexCount', 'overflow', 'drawArgs'],
        tetrahedra,
      );
  }

  /** Copies the first `count` vertices of tightly packed positions, normals and sources. */
  add(piece: readonly ItemArray[], count: number): void {
    const fit = Math.min(count, this.capacity - this.found);
    for (let i = 0; i < 3 && fit > 0; i++) {
      const output = this.outputs[i];
      if (output) scatter(output, this.found, fit, piece[i]);
      else if (!this.call.out) this.kept[i].push(piece[i].slice(0, fit * (i < 2 ? 3 : 1)));
    }
    this.found += count;
  }

  finish(): Out & SliceCounts {
    const { call, kept } = this;
    const [positions, normals] = kept
      .slice(0, 2)
      .map((pieces) => join<FloatArray>(call.wide ? Float64Array : Float32Array, pieces));
    const arrays = call.out ?? ({ positions, normals, sources: join(Uint32Array, kept[2]) } as Out);
    const vertexCount = Math.min(this.found, this.capacity);
    return {
      ...arrays,
      vertexCount,
      overflow: this.found - vertexCount,
      drawArgs: Uint32Array.of(vertexCount, 1, 0, 0),
    };
  }
}

export const samples: readonly Sample[] = [
  {
    operation: SLICE_TETRAHEDRA,
    // The hyperplane is near the edge of the points, so that it cuts about one tetrahedron in five.
    args: (count, floats) => [
      { matrix: mat4Identity(), position: [0, 0, 0, 0], sliceOffset: 0.9 },
      floats(16 * count),
    ],
    room: (count) => 2 * count,
    truncates: true,
  },
];
