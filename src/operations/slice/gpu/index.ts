// Slices tetrahedra into a triangle list, in stable order. The kernels are in shaders/operations/slice.wgsl.

import { ArrayCall } from '../../../arrays/call.ts';
import { readOutput, streamsOf } from '../../../arrays/forms.ts';
import type { JobOptions } from '../../../arrays/job.ts';
import { pieceOf } from '../../../arrays/pieces.ts';
import { checkSeparate, rangeOf } from '../../../arrays/strides.ts';
import type { ArrayInput, OutOr } from '../../../arrays/types.ts';
import {
  type BufferArgument,
  BufferCall,
  type BufferInput,
  type BufferRef,
  type BufferStream,
  type CountOptions,
} from '../../../compute/buffers.ts';
import type { Context } from '../../../compute/context.ts';
import { drive, PIECE_WORDS, rangesOf, type Work } from '../../../compute/drive.ts';
import { sliceEmit, sliceFinish, sliceMark } from '../../../compute/kernels.generated.ts';
import { elementsIn, launch, type Launch, rangeOfArgument } from '../../../compute/launch.ts';
import { record } from '../../../compute/record.ts';
import { scanTotals, tilesOf, tilingOf } from '../../../compute/totals.ts';
import { u32, vec2u, vec3f, vec4u } from '../../../layout/primitives.ts';
import type { Schema } from '../../../layout/types.ts';
import { SLICE_TETRAHEDRA } from '../description.ts';
import {
  MOST_VERTICES_PER_TETRAHEDRON,
  readVertexOutputs,
  type SliceArrays,
  type SliceCounts,
  type SliceOutput,
  VertexList,
} from '../vertices.ts';
import { readView, type SliceView, type View } from '../view.ts';

export type { SliceArrays, SliceCounts, SliceOutput } from '../vertices.ts';
export type { SliceView } from '../view.ts';

/**
 * Buffers for a triangle list. The shortest of the first three decides how many whole triangles fit. Those three may be
 * interleaved in one buffer.
 */
export interface SliceBuffers {
  /** Takes 3 floats per vertex, in camera space. */
  readonly positions: BufferRef;
  /** Takes 3 floats per vertex: its triangle's unit normal, in camera space. */
  readonly normals?: BufferRef;
  /** Takes a u32 per vertex: the index of the tetrahedron that it was cut from. */
  readonly sources?: BufferRef;
  /** Takes the four u32 of `drawIndirect`. They count the vertices that were written. */
  readonly drawArgs: BufferRef;
  /** Takes a u32: how many vertices did not fit. It is required unless there is room for 6 per tetrahedron. */
  readonly overflow?: BufferRef;
}

interface Target {
  /** Positions, normals and sources. */
  readonly vertices: readonly (BufferStream | undefined)[];
  readonly capacity: number;
  readonly drawArgs: BufferStream;
  readonly overflow?: BufferStream;
}

/** An invocation's mark is a word, with a byte for each of its tetrahedra. */
const TETRAHEDRA_PER_INVOCATION = 4;
/** A position, a normal and a source. */
const VERTEX_WORDS = 7;
const PIECE_TETRAHEDRA = PIECE_WORDS / (VERTEX_WORDS * MOST_VERTICES_PER_TETRAHEDRON);
/** Most tetrahedra are not cut, so only this many vertices are read back until a piece shows that it needs more. */
const FIRST_VERTICES = 3 * 8192;

function plan(
  context: Context,
  view: View,
  tetrahedra: BufferArgument | BufferStream,
  { vertices, capacity, drawArgs, overflow }: Target,
  limit?: BufferStream,
): Launch[] {
  const tiling = tilingOf(context, tetrahedra.count, limit, TETRAHEDRA_PER_INVOCATION);
  const tiles = tilesOf(tiling);
  const [sum] = context.scratch('sum', [[u32, 1]]);
  const [totals, marks] = context.scratch('marks', [
    [u32, tiles.count],
    [vec2u, tiles.count * tiling.workgroupSize],
  ]);
  const state = { tetrahedra, marks, totals };
  // A tetrahedron's vertices may land anywhere, so all are emitted once for each binding of the output.
  const emitting = Array.from(
    rangesOf(capacity, elementsIn(context.limits.bindingWords, vertices)),
    ([firstBound, bound]) => {
      const [positions, normals, sources] = vertices.map(
        (stream) => stream && rangeOf(stream, firstBound, bound),
      );
      const params = { ...view, firstBound, bound };
      return launch({
        ...tiling,
        kernel: sliceEmit,
        params,
        streams: { ...state, positions, normals, sources },
      });
    },
  );
  return [
    launch({ ...tiling, kernel: sliceMark, params: view, streams: state }),
    scanTotals(totals, tiles, sum),
    ...emitting,
    launch({
      kernel: sliceFinish,
      count: 1,
      workgroupSize: 1,
      params: { capacity },
      streams: { sum, drawArgs, overflow },
    }),
  ];
}

function* work<Out extends object>(
  context: Context,
  given: SliceView,
  call: ArrayCall<Out>,
): Work<Out & SliceCounts> {
  const view = readView(given);
  const tetrahedra = call.input(1);
  const list = new VertexList(call, tetrahedra);
  let room = FIRST_VERTICES;
  for (const [first, count] of rangesOf(tetrahedra.count, PIECE_TETRAHEDRA)) {
    for (;;) {
      const capacity = Math.min(room, MOST_VERTICES_PER_TETRAHEDRON * count);
      const [[written], [overflow], positions, normals, sources] = yield {
        inputs: [pieceOf(tetrahedra, first, count)],
        outputs: [
          [vec4u, 1],
          [u32, 1],
          [vec3f, capacity],
          [vec3f, capacity],
          [u32, capacity],
        ],
        plan: ([uploaded], [drawArgs, spare, ...vertices]) =>
          plan(context, view, uploaded, { vertices, capacity, drawArgs, overflow: spare }),
        progress: (first + count) / tetrahedra.count,
      };
      if (overflow === 0) {
        list.add([positions, normals, sources.subarray(0, written).map((index) => first + index)], written);
        break;
      }
      room = 2 * (written + overflow);
    }
  }
  return list.finish();
}

/**
 * The 3D cross-section of a 4D mesh. It cuts tetrahedra (16 floats each) into a triangle list in camera space.
 * `overflow` counts the vertices that `out` cannot hold.
 */
export const sliceTetrahedra =
  (context: Context) =>
  async <Out extends SliceOutput | undefined = undefined>(
    view: SliceView,
    tetrahedra: ArrayInput<Float32Array>,
    out?: Out,
    options?: JobOptions,
  ): Promise<OutOr<Out, SliceArrays> & SliceCounts> => {
    const call = new ArrayCall<object>('gpu', SLICE_TETRAHEDRA, [view, tetrahedra], out);
    return drive(context, call, work(context, view, call), options) as never;
  };

/**
 * Writes the 3D cross-section of a 4D mesh. It cuts tetrahedra (16 floats each) into a triangle list in camera space,
 * and writes the arguments of the indirect draw.
 */
export const encodeSliceTetrahedra =
  (context: Context) =>
  (
    encoder: GPUCommandEncoder,
    view: SliceView,
    tetrahedra: BufferInput,
    out: SliceBuffers,
    options?: CountOptions,
  ): void => {
    const call = new BufferCall(SLICE_TETRAHEDRA, options);
    const checked = readView(view);
    const given = call.input(1, tetrahedra);
    const input = rangeOfArgument(given, 0, call.countOf(given));
    const [vertices, capacity] = readVertexOutputs(call, out, ['drawArgs', 'overflow'], input);
    const single = (type: Schema, name: 'drawArgs' | 'overflow'): BufferStream =>
      rangeOf(readOutput(call, type, out[name], `${call.name}: out.${name}`, 1), 0, 1);
    const drawArgs = single(vec4u, 'drawArgs');
    const overflow = out.overflow === undefined ? undefined : single(u32, 'overflow');
    const most = MOST_VERTICES_PER_TETRAHEDRON * input.count;
    if (!overflow && capacity < most) {
      throw new RangeError(
        `${call.name}: out has room for ${capacity} vertices, and ${input.count} tetrahedra can give ${most}; it must have that room, or an overflow buffer`,
      );
    }
    const used = [
      ...streamsOf([input]),
      ...vertices.flatMap((stream) => (stream ? rangeOf(stream, 0, capacity) : [])),
    ];
    checkSeparate(used, overflow ? [drawArgs, overflow] : [drawArgs], 1);
    record(context, encoder, call.name, () =>
      plan(context, checked, input, { vertices, capacity, drawArgs, overflow }, call.limit),
    );
  };
