// Slices tetrahedra into a triangle list, in stable order. The kernels are in shaders/operations/slice.wgsl.

import { Job, type JobOptions } from '../../arrays/job.ts';
import { primitiveOf, type Schema } from '../../layout/types.ts';
import {
  MOST_VERTICES_PER_TETRAHEDRON,
  readVertexOutputs,
  readView,
  SLICE,
  SliceCall,
  type SliceCounts,
  type SliceOutput,
  type SliceView,
  TETRAHEDRON,
  VERTEX_FIELDS,
  type VertexStreams,
  type View,
} from './description.ts';
import { checkRoom, checkSeparate } from '../../arrays/strides.ts';
import { f32, mat4x4f, u32, vec4f } from '../../layout/primitives.ts';
import { _sliceEmit, _sliceFinish, _sliceMark } from '../../wgsl/declarations.generated.ts';
import {
  bufferInput,
  bufferOutput,
  type BufferRef,
  type BufferStream,
  type CountOptions,
  packedStream,
  readCount,
  slice,
} from '../../compute/buffers.ts';
import type { Context } from '../../compute/context.ts';
import type { Kernel } from '../../compute/kernel.ts';
import { type Launch, rangesOf, record } from '../../compute/launch.ts';
import { scanTotals } from '../scan/totals.ts';
import { alignWords, roundTrip, upload, WINDOW_WORDS } from '../../compute/transfer.ts';

/** Buffers for a triangle list. The shortest of the first three decides how many whole triangles fit. */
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
  readonly streams: VertexStreams<BufferStream>;
  readonly capacity: number;
  readonly drawArgs: BufferStream;
  readonly overflow?: BufferStream;
}

const MARK: Schema = primitiveOf('u32', 2);
const DRAW_ARGS: Schema = primitiveOf('u32', 4);
const VIEW_FIELDS = { matrix: mat4x4f, position: vec4f, sliceOffset: f32 };
/** A mark has a byte for each. */
const TETRAHEDRA_PER_INVOCATION = 4;

/** In the results of a call on arrays: the draw arguments and the overflow, and then 7 words per vertex. */
const HEADER_WORDS = 8;
const VERTEX_WORDS = 7;
const PIECE_TETRAHEDRA = Math.floor(
  (WINDOW_WORDS - HEADER_WORDS) / (VERTEX_WORDS * MOST_VERTICES_PER_TETRAHEDRON),
);

export class Slicer {
  private readonly context: Context;
  private readonly mark: Kernel;
  private readonly finish: Kernel;
  /** By the outputs that they write. */
  private readonly emitters = new Map<string, Kernel>();

  constructor(context: Context, workgroupSize: number) {
    const label = SLICE;
    const elementsPerWorkgroup = workgroupSize * TETRAHEDRA_PER_INVOCATION;
    this.context = context;
    this.mark = { label, entry: _sliceMark, workgroupSize, elementsPerWorkgroup, fields: VIEW_FIELDS };
    this.finish = {
      label,
      entry: _sliceFinish,
      workgroupSize: 1,
      elementsPerWorkgroup: 1,
      fields: { capacity: u32 },
    };
  }

  private emitterOf(streams: Target['streams']): Kernel {
    const stores = Object.keys(streams)
      .map((name) => `_store_${name}(at, ${name});`)
      .join(' ');
    let kernel = this.emitters.get(stores);
    if (!kernel) {
      const code = `fn _storeVertex(at: u32, positions: vec3f, normals: vec3f, sources: u32) { ${stores} }`;
      kernel = {
        ...this.mark,
        entry: _sliceEmit,
        uses: [{ name: '_storeVertex', code, dependencies: [] }],
        fields: { ...VIEW_FIELDS, windowStart: u32, windowCount: u32 },
      };
      this.emitters.set(stores, kernel);
    }
    return kernel;
  }

  private record(
    encoder: GPUCommandEncoder,
    view: View,
    tetrahedra: BufferStream,
    total: number,
    target: Target,
    limit?: BufferStream,
  ): void {
    const { context, mark, finish } = this;
    const { workgroupSize, elementsPerWorkgroup } = mark;
    const groups = Math.max(1, Math.ceil(total / elementsPerWorkgroup));
    const marksStart = alignWords(2 + groups);
    const scratch = context.scratch('slice', 4 * (marksStart + 2 * groups * workgroupSize));
    const sum = packedStream(u32, scratch, 0, 1);
    const totals = packedStream(u32, scratch, 2, groups);
    const marks = packedStream(MARK, scratch, marksStart, groups * workgroupSize);
    const { streams, capacity, drawArgs, overflow = packedStream(u32, scratch, 1, 1) } = target;

    // A tetrahedron's vertices may land anywhere, so each range is emitted once for each binding of the output.
    const emit = this.emitterOf(streams);
    const windows = rangesOf(context, emit, Object.values(streams), capacity);
    const marking: Launch[] = [];
    const emitting: Launch[] = [];
    for (const [first, count] of rangesOf(context, mark, [tetrahedra, totals], total)) {
      const firstGroup = first / elementsPerWorkgroup;
      const groupCount = Math.ceil(count / elementsPerWorkgroup);
      const reads = { tetrahedra: slice(tetrahedra, first, count) };
      const state = {
        totals: slice(totals, firstGroup, groupCount),
        marks: slice(marks, firstGroup * workgroupSize, groupCount * workgroupSize),
      };
      marking.push({ kernel: mark, first, count, limit, params: { ...view }, reads, writes: state });
      for (const [windowStart, windowCount] of windows) {
        if (windowStart >= MOST_VERTICES_PER_TETRAHEDRON * (first + count)) break;
        const writes = Object.fromEntries(
          Object.entries(streams).map(([name, stream]) => [name, slice(stream, windowStart, windowCount)]),
        );
        const params = { ...view, windowStart, windowCount };
        emitting.push({ kernel: emit, first, count, params, reads: { ...reads, ...state }, writes });
      }
    }
    record(context, encoder, SLICE, [
      ...marking,
      scanTotals(totals, total === 0 ? 0 : groups, sum),
      ...emitting,
      {
        kernel: finish,
        first: 0,
        count: 1,
        params: { capacity },
        reads: { sum },
        writes: { drawArgs, overflow },
      },
    ]);
  }

  encode(
    encoder: GPUCommandEncoder,
    givenView: SliceView,
    given: BufferRef,
    out: SliceBuffers,
    options: CountOptions = {},
  ): void {
    const view = readView(givenView);
    const tetrahedra = bufferInput(TETRAHEDRON, given, `${SLICE}: tetrahedra`);
    const { count = tetrahedra.count, limit } = readCount(SLICE, [tetrahedra], options);
    checkRoom(tetrahedra, count);
    const { streams, capacity } = readVertexOutputs(out, slice(tetrahedra, 0, count), count, bufferOutput);
    const single = (type: Schema, name: 'drawArgs' | 'overflow'): BufferStream =>
      slice(bufferOutput(type, out[name], `${SLICE}: out.${name}`, 1), 0, 1);
    const drawArgs = single(DRAW_ARGS, 'drawArgs');
    const overflow = out.overflow === undefined ? undefined : single(u32, 'overflow');
    const most = MOST_VERTICES_PER_TETRAHEDRON * count;
    if (!overflow && capacity < most) {
      throw new RangeError(
        `${SLICE}: out has room for ${capacity} vertices, and ${count} tetrahedra can give ${most}; it must have that room, or an overflow buffer`,
      );
    }
    const used = [
      slice(tetrahedra, 0, count),
      ...Object.values(streams).map((stream) => slice(stream, 0, capacity)),
    ];
    checkSeparate(used, overflow ? [drawArgs, overflow] : [drawArgs], 1);
    this.record(encoder, view, tetrahedra, count, { streams, capacity, drawArgs, overflow }, limit);
  }

  /** Adds a piece's vertices to the call if `capacity` holds them, and gives how many there are. */
  private async runPiece(
    call: SliceCall,
    job: Job,
    first: number,
    count: number,
    capacity: number,
  ): Promise<number> {
    const { context } = this;
    const starts = {
      positions: HEADER_WORDS,
      normals: HEADER_WORDS + 3 * capacity,
      sources: HEADER_WORDS + 6 * capacity,
    };
    let found = 0;
    await roundTrip(
      context,
      SLICE,
      HEADER_WORDS + VERTEX_WORDS * capacity,
      (encoder, results) => {
        const [uploaded] = upload(context, [call.tetrahedra], first, count);
        this.record(encoder, call.view, uploaded, count, {
          streams: {
            positions: packedStream(VERTEX_FIELDS.positions, results, starts.positions, capacity),
            normals: packedStream(VERTEX_FIELDS.normals, results, starts.normals, capacity),
            sources: packedStream(VERTEX_FIELDS.sources, results, starts.sources, capacity),
          },
          capacity,
          drawArgs: packedStream(DRAW_ARGS, results, 0, 1),
          overflow: packedStream(u32, results, 4, 1),
        });
      },
      (results) => {
        const { 0: written, 4: overflow } = new Uint32Array(results);
        found = written + overflow;
        if (overflow > 0) return;
        const piece = {
          positions: new Float32Array(results, 4 * starts.positions),
          normals: new Float32Array(results, 4 * starts.normals),
          sources: new Uint32Array(results, 4 * starts.sources, written).map((index) => first + index),
        };
        call.add(piece, written);
      },
      job,
    );
    return found;
  }

  async run<Out extends SliceOutput>(
    view: SliceView,
    tetrahedra: unknown,
    out?: Out,
    options?: JobOptions,
  ): Promise<Out & SliceCounts> {
    const call = new SliceCall(view, tetrahedra, out);
    const job = new Job(SLICE, [call.tetrahedra, ...Object.values(call.outputs)], options);
    const total = call.tetrahedra.count;
    this.context.checkAlive(SLICE);
    // Most tetrahedra are not cut, so little is read back until a piece shows that it needs more.
    let room = 3 << 13;
    for (let first = 0; first < total;) {
      const count = Math.min(PIECE_TETRAHEDRA, total - first);
      const capacity = Math.min(room, MOST_VERTICES_PER_TETRAHEDRON * count);
      const found = await this.runPiece(call, job, first, count, capacity);
      if (found > capacity) room = 2 * found;
      else job.report((first += count), total);
    }
    return call.finish<Out>();
  }
}
