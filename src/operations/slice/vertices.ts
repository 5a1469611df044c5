// The triangle list that sliceTetrahedra writes, which is the same on the CPU and the GPU.

import type { ArrayCall } from '../../arrays/call.ts';
import { type Input, readOutput, type StreamReader, streamsOf } from '../../arrays/forms.ts';
import { type FloatArray, type ItemArray, join } from '../../arrays/packing.ts';
import type { ArrayArgument } from '../../arrays/pieces.ts';
import { _SliceVertex } from '../../arrays/signatures.generated.ts';
import { type ArrayStream, scatter } from '../../arrays/streams.ts';
import { checkSeparate, type Strided } from '../../arrays/strides.ts';
import type { ArrayOutput } from '../../arrays/types.ts';
import { checkKeys } from '../../core/options.ts';
import { fieldsOf } from '../../layout/types.ts';
import { SLICE } from './description.ts';

/** A quad is two triangles. */
export const MOST_VERTICES_PER_TETRAHEDRON = 6;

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
