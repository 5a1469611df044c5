// Frustum culling with stable compaction. The kernels are in shaders/operations/cull.wgsl.

import { u32, vec4f } from '../../layout/primitives.ts';
import { array } from '../../layout/schema.ts';
import { primitiveOf, type Schema, typeName } from '../../layout/types.ts';
import { type CullKind, readCullCall, readPlanes } from './description.ts';
import { Job, type JobOptions } from '../../arrays/job.ts';
import { checkRoom, spansMeet } from '../../arrays/strides.ts';
import { _cullMark, _cullScatter } from '../../wgsl/declarations.generated.ts';
import type { Snippet } from '../../wgsl/snippet.ts';
import { ALIGNMENT_WORDS } from '../../compute/bindings.ts';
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
import type { Tuning } from '../../compute/tuning.ts';

export interface CullOutput {
  /** Takes the visible indices, ascending. It needs room for a u32 per item; the rest is left alone. */
  readonly indices: BufferRef;
  /** Takes how many are visible. For an indirect draw, point it at `instanceCount`, 4 bytes in. */
  readonly visibleCount: BufferRef;
}

const MARK: Schema = primitiveOf('u32', 2);

/** The indices that the pieces of a cull found, as one array. */
function joinIndices(pieces: readonly Uint32Array[]): Uint32Array<ArrayBuffer> {
  const joined = new Uint32Array(pieces.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const piece of pieces) {
    joined.set(piece, at);
    at += piece.length;
  }
  return joined;
}

export class Culler {
  private readonly context: Context;
  private readonly kind: CullKind;
  private readonly mark: Kernel;
  private readonly scatter: Kernel;

  constructor(
    context: Context,
    { workgroupSize, elementsPerInvocation }: Tuning,
    kind: CullKind,
    test: Snippet,
  ) {
    this.context = context;
    this.kind = kind;
    const code = `fn _isVisible(frustum: Frustum, item: ${typeName(kind.test.parameters[1].type)}) -> bool { return ${test.name}(frustum, item); }`;
    const shared = {
      label: kind.name,
      workgroupSize,
      elementsPerWorkgroup: workgroupSize * elementsPerInvocation,
    };
    this.mark = {
      ...shared,
      entry: _cullMark,
      uses: [{ name: '_isVisible', code, dependencies: [test] }],
      fields: { planes: array(vec4f, 6) },
    };
    this.scatter = { ...shared, entry: _cullScatter };
  }

  private record(
    encoder: GPUCommandEncoder,
    planes: Float32Array,
    items: BufferStream,
    total: number,
    indices: BufferStream,
    sum: BufferStream,
    limit?: BufferStream,
  ): void {
    const { context, mark, scatter } = this;
    const { workgroupSize, elementsPerWorkgroup } = mark;
    const groups = Math.max(1, Math.ceil(total / elementsPerWorkgroup));
    const scratch = context.scratch('cull', 4 * (alignWords(groups) + 2 * groups * workgroupSize));
    const totals = packedStream(u32, scratch, 0, groups);
    const marks = packedStream(MARK, scratch, alignWords(groups), groups * workgroupSize);
    const params = { planes };

    const marking: Launch[] = [];
    const scattering: Launch[] = [];
    for (const [first, count] of rangesOf(context, mark, [items, totals], total)) {
      const firstGroup = first / elementsPerWorkgroup;
      const groupCount = Math.ceil(count / elementsPerWorkgroup);
      const state = {
        totals: slice(totals, firstGroup, groupCount),
        marks: slice(marks, firstGroup * workgroupSize, groupCount * workgroupSize),
      };
      marking.push({
        kernel: mark,
        first,
        count,
        limit,
        params,
        reads: { items: slice(items, first, count) },
        writes: state,
      });
      scattering.push({
        kernel: scatter,
        first,
        count,
        reads: state,
        writes: { indices: slice(indices, 0, total) },
      });
    }
    const scanning = scanTotals(totals, total === 0 ? 0 : groups, slice(sum, 0, 1));
    record(context, encoder, this.kind.name, [...marking, scanning, ...scattering]);
  }

  encode(
    encoder: GPUCommandEncoder,
    frustum: unknown,
    given: unknown,
    out: CullOutput,
    options: CountOptions = {},
  ): void {
    const { name, itemsName, test } = this.kind;
    const planes = readPlanes(this.kind, frustum);
    const items = bufferInput(test.parameters[1].type, given, `${name}: ${itemsName}`);
    const { count = items.count, limit } = readCount(name, [items], options);
    checkRoom(items, count);
    const indices = bufferOutput(u32, out?.indices, `${name}: out.indices`, count);
    const sum = bufferOutput(u32, out.visibleCount, `${name}: out.visibleCount`, 1);
    const most = Math.floor((this.context.limits.bindingWords - ALIGNMENT_WORDS) / indices.stride);
    if (count > most)
      throw new RangeError(
        `${name}: there are ${count} ${itemsName}; one binding holds the indices of at most ${most}`,
      );
    if (
      spansMeet(indices, count, items, count) ||
      spansMeet(sum, 1, items, count) ||
      spansMeet(sum, 1, indices, count)
    ) {
      throw new RangeError(
        `${name}: ${itemsName}, out.indices and out.visibleCount overlap; they must be separate`,
      );
    }
    this.record(encoder, planes, items, count, indices, sum, limit);
  }

  async run(frustum: unknown, given: unknown, out?: Uint32Array, options?: JobOptions): Promise<Uint32Array> {
    const { context, kind } = this;
    const { planes, items, indices } = readCullCall(kind, frustum, given, out);
    const written = indices ? [{ label: `${kind.name}: out`, data: indices }] : [];
    const job = new Job(kind.name, [items, ...written], options);
    context.checkAlive(kind.name);
    const step = Math.floor((WINDOW_WORDS - ALIGNMENT_WORDS) / items.width);
    const pieces: Uint32Array[] = [];
    let found = 0;
    for (let first = 0; first < items.count; first += step) {
      const count = Math.min(step, items.count - first);
      await roundTrip(
        context,
        kind.name,
        1 + count,
        (encoder, results) => {
          const [uploaded] = upload(context, [items], first, count);
          this.record(
            encoder,
            planes,
            uploaded,
            count,
            packedStream(u32, results, 1, count),
            packedStream(u32, results, 0, 1),
          );
        },
        (results) => {
          const words = new Uint32Array(results);
          const piece = indices?.subarray(found, found + words[0]) ?? new Uint32Array(words[0]);
          for (let i = 0; i < piece.length; i++) piece[i] = first + words[1 + i];
          pieces.push(piece);
          found += piece.length;
        },
        job,
      );
      job.report(first + count, items.count);
    }
    return indices?.subarray(0, found) ?? joinIndices(pieces);
  }
}
