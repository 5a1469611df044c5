// The arguments and the result of sliceTetrahedra, which are the same on the CPU and the GPU.

import { describe } from '../../core/describe.ts';
import { u32 } from '../../layout/primitives.ts';
import { primitiveOf, type Schema } from '../../layout/types.ts';
import { mat4Determinant, mat4Equals, mat4Identity, mat4Multiply, mat4Transpose } from '../../math/mat4.ts';
import type { ReadonlyMat4, ReadonlyVec4 } from '../../math/types.ts';
import {
  type ArrayOutput,
  type ArrayStream,
  inputStream,
  outputStream,
  scatter,
} from '../../arrays/streams.ts';
import { packingOf, type WordArray } from '../../arrays/packing.ts';
import { checkSeparate, type Strided } from '../../arrays/strides.ts';
import { flattenValue } from '../../arrays/values.ts';

export const SLICE = 'sliceTetrahedra';

/** Four vertices of four floats. */
export const TETRAHEDRON: Schema = primitiveOf('f32', 4, 4);
const VEC3: Schema = primitiveOf('f32', 3);
const VEC4: Schema = primitiveOf('f32', 4);

/** A quad is two triangles. */
export const MOST_VERTICES_PER_TETRAHEDRON = 6;

export const VERTEX_FIELDS = { positions: VEC3, normals: VEC3, sources: u32 } as const;
export type VertexField = keyof typeof VERTEX_FIELDS;
const VERTEX_FIELD_NAMES: readonly VertexField[] = ['positions', 'normals', 'sources'];

/** Where a mesh is seen from. A point `p` is at `transpose(matrix) × (p − position)` in camera space. */
export interface SliceView {
  /** A 4D rotation whose columns are the camera's axes, from `camera4dMatrix` or `rotor4ToMat4`. */
  readonly matrix: ReadonlyMat4;
  readonly position: ReadonlyVec4;
  /** The camera-space W at which to cut. It is not a world coordinate. The default is 0. */
  readonly sliceOffset?: number;
}

/** Your own arrays for a triangle list. The shortest decides how many whole triangles fit. */
export interface SliceOutput {
  /** Three floats per vertex, in camera space. */
  readonly positions: ArrayOutput<Float32Array>;
  /** Three floats per vertex: its triangle's unit normal, in camera space. */
  readonly normals?: ArrayOutput<Float32Array>;
  /** For each vertex, the index of the tetrahedron that it was cut from. */
  readonly sources?: ArrayOutput<Uint32Array>;
}

/** A triangle list in arrays that the library made, which are exactly long enough. */
export interface SliceArrays {
  readonly positions: Float32Array<ArrayBuffer>;
  readonly normals: Float32Array<ArrayBuffer>;
  readonly sources: Uint32Array<ArrayBuffer>;
}

export interface SliceCounts {
  /** How many vertices were written. */
  readonly vertexCount: number;
  /** How many more vertices `out` had no room for. */
  readonly overflow: number;
  /** The arguments of `drawIndirect`: `[vertexCount, 1, 0, 0]`. */
  readonly drawArgs: Uint32Array<ArrayBuffer>;
}

/** A checked view, rounded to f32. */
export interface View {
  readonly matrix: Float32Array;
  readonly position: Float32Array;
  readonly sliceOffset: number;
}

export function readView(view: SliceView): View {
  if (typeof view !== 'object' || view === null)
    throw new TypeError(`${SLICE}: view is ${describe(view)}; it must be { matrix, position, sliceOffset }`);
  const matrix = Float32Array.from(flattenValue(TETRAHEDRON, view.matrix, `${SLICE}: view.matrix`));
  const position = Float32Array.from(flattenValue(VEC4, view.position, `${SLICE}: view.position`));
  const { sliceOffset = 0 } = view;
  // A 3D view matrix would skew the cut, and a mirror would turn every triangle inside out.
  const square = mat4Multiply(mat4Transpose(matrix), matrix);
  if (!mat4Equals(square, mat4Identity(), 1e-3) || !(mat4Determinant(matrix) > 0))
    throw new RangeError(`${SLICE}: view.matrix is [${matrix.join(', ')}]; it must be a 4D rotation`);
  if (!position.every(Number.isFinite))
    throw new RangeError(`${SLICE}: view.position is [${position.join(', ')}]; it must be finite`);
  if (typeof sliceOffset !== 'number' || !Number.isFinite(Math.fround(sliceOffset)))
    throw new RangeError(
      `${SLICE}: view.sliceOffset is ${describe(sliceOffset)}; it must be a finite number`,
    );
  return { matrix, position, sliceOffset: Math.fround(sliceOffset) };
}

export type VertexStreams<Stream> = Partial<Record<VertexField, Stream>>;

/** The vertex outputs that `out` has, and how many vertices of `count` tetrahedra they can take. */
export function readVertexOutputs<Stream extends Strided>(
  out: unknown,
  tetrahedra: Strided,
  count: number,
  read: (type: Schema, value: unknown, label: string, count: number) => Stream,
): { streams: VertexStreams<Stream>; capacity: number } {
  if (typeof out !== 'object' || out === null || !('positions' in out))
    throw new TypeError(`${SLICE}: out is ${describe(out)}; it must be an object with positions`);
  const streams: VertexStreams<Stream> = {};
  let capacity = MOST_VERTICES_PER_TETRAHEDRON * count;
  for (const name of VERTEX_FIELD_NAMES) {
    const value: unknown = Reflect.get(out, name);
    if (value === undefined && name !== 'positions') continue;
    const stream = (streams[name] = read(VERTEX_FIELDS[name], value, `${SLICE}: out.${name}`, 0));
    capacity = Math.min(capacity, stream.count - (stream.count % 3));
  }
  checkSeparate([tetrahedra], Object.values(streams), capacity);
  return { streams, capacity };
}

/** A checked call on arrays, which gathers the vertices that its pieces find. */
export class SliceCall {
  readonly view: View;
  readonly tetrahedra: ArrayStream;
  /** The caller's arrays. There are none without an `out`. */
  readonly outputs: VertexStreams<ArrayStream> = {};
  private readonly out: SliceOutput | undefined;
  private readonly capacity: number = Infinity;
  private readonly kept: Record<VertexField, WordArray[]> = { positions: [], normals: [], sources: [] };
  private found = 0;

  constructor(view: SliceView, tetrahedra: unknown, out: SliceOutput | undefined) {
    this.view = readView(view);
    this.tetrahedra = inputStream(TETRAHEDRON, tetrahedra, `${SLICE}: tetrahedra`);
    this.out = out;
    if (out === undefined) return;
    const { streams, capacity } = readVertexOutputs(
      out,
      this.tetrahedra,
      this.tetrahedra.count,
      outputStream,
    );
    this.outputs = streams;
    this.capacity = capacity;
  }

  /** Copies the first `count` vertices of tightly packed arrays. */
  add(piece: Readonly<Record<VertexField, WordArray>>, count: number): void {
    const fit = Math.min(count, this.capacity - this.found);
    for (const name of fit > 0 ? VERTEX_FIELD_NAMES : []) {
      const output = this.outputs[name];
      if (output) scatter(output, this.found, fit, piece[name]);
      else if (!this.out)
        this.kept[name].push(piece[name].slice(0, fit * packingOf(VERTEX_FIELDS[name]).width));
    }
    this.found += count;
  }

  private join(name: VertexField): WordArray {
    const { arrayType, width } = packingOf(VERTEX_FIELDS[name]);
    const joined = new arrayType(this.found * width);
    let at = 0;
    for (const piece of this.kept[name]) {
      joined.set(piece, at);
      at += piece.length;
    }
    return joined;
  }

  finish<Out>(): Out & SliceCounts {
    const arrays = this.out ?? Object.fromEntries(VERTEX_FIELD_NAMES.map((name) => [name, this.join(name)]));
    const vertexCount = Math.min(this.found, this.capacity);
    const drawArgs = Uint32Array.of(vertexCount, 1, 0, 0);
    return { ...(arrays as Out), vertexCount, overflow: this.found - vertexCount, drawArgs };
  }
}
