// The box around each run of boxes. The kernel is in shaders/operations/groups.wgsl.

import { ArrayCall } from '../../../arrays/call.ts';
import { inputOf } from '../../../arrays/forms.ts';
import type { JobOptions } from '../../../arrays/job.ts';
import { pieceOf } from '../../../arrays/pieces.ts';
import { scatter } from '../../../arrays/streams.ts';
import { checkSeparate, rangeOf } from '../../../arrays/strides.ts';
import type { Allocated, ArrayInput, ArrayOutput, OutOr, SomeOf } from '../../../arrays/types.ts';
import {
  type BufferArgument,
  BufferCall,
  type BufferInput,
  type BufferRef,
  type BufferStream,
  type CountOptions,
  ZERO,
} from '../../../compute/buffers.ts';
import type { Context } from '../../../compute/context.ts';
import { drive, PIECE_WORDS, rangesOf, type Work } from '../../../compute/drive.ts';
import { uniteRuns } from '../../../compute/kernels.generated.ts';
import { type Launch, launch, rangeOfArgument } from '../../../compute/launch.ts';
import { record } from '../../../compute/record.ts';
import { vec3f } from '../../../layout/primitives.ts';
import type { ReadonlyAabb } from '../../../math/index.ts';
import type { Bounds } from '../../bounds/description.ts';
import { BOUNDS_OF_GROUPS, countGroups, readGroups } from '../description.ts';

const WORKGROUP_SIZE = 128;
const BOXES_PER_INVOCATION = 8;
const BOXES_PER_PIECE = /* @__PURE__ */ Math.floor(PIECE_WORDS / 6);

/** A tree reduction. In each dispatch an invocation merges eight boxes of a group, until each group has one left. */
function plan(
  context: Context,
  boxes: BufferArgument,
  run: number,
  corners: readonly BufferStream[],
  limit?: BufferStream,
): Launch[] {
  const count = countGroups(boxes.count, run);
  const limitUnit = Math.min(run, boxes.count);
  const launches: Launch[] = [];
  for (let size = limitUnit, level = 0; size > 0; level++) {
    const shares = Math.ceil(size / BOXES_PER_INVOCATION);
    const written = count * shares;
    const [min, max] =
      shares > 1
        ? context.scratch(`groups ${level}`, [
            [vec3f, written],
            [vec3f, written],
          ])
        : corners.map((corner) => rangeOf(corner, 0, count));
    // A run cannot be split between dispatches, so each invocation takes more shares if one dispatch would be too large.
    const perInvocation = Math.ceil(written / WORKGROUP_SIZE / context.limits.workgroups);
    const used = (level === 0 && limit) || { ...ZERO, memory: Uint32Array.of(boxes.count) };
    launches.push(
      launch({
        kernel: uniteRuns,
        count,
        limit,
        limitUnit,
        invocationsEach: shares,
        workgroupSize: WORKGROUP_SIZE,
        perInvocation,
        workgroups: Math.ceil(written / WORKGROUP_SIZE / perInvocation),
        params: { size, shares, total: boxes.count },
        streams: { used, boxes, min, max },
      }),
    );
    boxes = { ...boxes, count: written, parts: [min, max].flatMap((corner) => inputOf(corner).parts) };
    size = shares > 1 ? shares : 0;
  }
  return launches;
}

function* work<Out>(context: Context, call: ArrayCall<Out>, size: number): Work<Out> {
  const [boxes, corners] = readGroups(call, size);
  // A piece is whole groups, or else part of one.
  for (const [start, length] of rangesOf(boxes.count, BOXES_PER_PIECE - (BOXES_PER_PIECE % size) || size)) {
    for (const [first, count] of rangesOf(length, BOXES_PER_PIECE)) {
      const groups = countGroups(count, size);
      const results = yield {
        inputs: [pieceOf(boxes, start + first, count)],
        outputs: [
          [vec3f, groups],
          [vec3f, groups],
        ],
        plan: ([uploaded], outputs) => plan(context, inputOf(uploaded), size, outputs),
        progress: (start + first + count) / boxes.count,
      };
      corners.forEach((corner, k) => {
        const { data, offset } = rangeOf(corner, start / size, 1);
        const merge = k ? Math.max : Math.min;
        const found = first ? results[k].map((face, axis) => merge(face, data[offset + axis])) : results[k];
        scatter(corner, start / size, groups, found);
      });
    }
  }
  return call.out;
}

/**
 * The bounding box of each group of `size` consecutive boxes (6 floats each); the last group may be short. A box that
 * is empty or has a NaN in it adds nothing.
 */
export const boundsOfGroups =
  (context: Context) =>
  async <Out extends ArrayOutput<Bounds> | undefined = undefined>(
    boxes: ArrayInput<Float32Array, ReadonlyAabb>,
    size: number,
    out?: Out,
    options?: JobOptions,
  ): Promise<OutOr<Out, Allocated<Bounds>>> => {
    const call = new ArrayCall('gpu', BOUNDS_OF_GROUPS, [boxes, size], out);
    return drive(context, call, work(context, call, size), options) as never;
  };

/**
 * Writes the bounding box of each group of `size` consecutive boxes (6 floats each). The options count boxes, not
 * groups, and a group that lies wholly past `countBuffer` is not written. The boxes must fit one binding, which at the
 * default limit holds 5,592,405.
 */
export const encodeBoundsOfGroups =
  (context: Context) =>
  (
    encoder: GPUCommandEncoder,
    boxes: BufferInput<ReadonlyAabb>,
    size: number,
    out: BufferRef | SomeOf<Record<keyof Bounds, BufferRef>>,
    options?: CountOptions,
  ): void => {
    const call = new BufferCall(BOUNDS_OF_GROUPS, options);
    const given = call.input(0, boxes);
    const input = rangeOfArgument(given, 0, call.countOf(given));
    const groups = countGroups(input.count, size);
    const corners = call.outputs(out, groups);
    checkSeparate(call.reads(input), corners, groups);
    record(context, encoder, call.name, () => plan(context, input, size, corners, call.limit));
  };
