// The box around points. The kernels are in shaders/operations/bounds.wgsl.

import { primitiveOf, type Schema } from '../../layout/types.ts';
import { BOX, emptyBounds, finishBounds, POINT, readBoundsCall } from './description.ts';
import { Job, type JobOptions } from '../../arrays/job.ts';
import { checkRoom, checkSeparate } from '../../arrays/strides.ts';
import { _boundsOfBoxes, _boundsOfGroup } from '../../wgsl/declarations.generated.ts';
import { ALIGNMENT_WORDS } from '../../compute/bindings.ts';
import {
  bufferInput,
  bufferOutputs,
  type BufferStream,
  type CountOptions,
  packedStream,
  readCount,
  slice,
} from '../../compute/buffers.ts';
import type { Context } from '../../compute/context.ts';
import type { Kernel } from '../../compute/kernel.ts';
import { type Launch, rangesOf, record } from '../../compute/launch.ts';
import { roundTrip, upload, WINDOW_WORDS } from '../../compute/transfer.ts';

/** The kernels see floats as their bits. */
const BITS: Schema = primitiveOf('u32', 3);
const KEYS: Schema = { kind: 'array', element: BITS, count: 2, depth: 1 };
const POINTS_PER_INVOCATION = 64;
const NAME = 'boundsOfPoints';

export class Bounder {
  private readonly context: Context;
  private readonly ofGroup: Kernel;
  private readonly ofBoxes: Kernel;

  constructor(context: Context, workgroupSize: number) {
    this.context = context;
    const shared = { label: NAME, workgroupSize };
    this.ofGroup = {
      ...shared,
      entry: _boundsOfGroup,
      elementsPerWorkgroup: workgroupSize * POINTS_PER_INVOCATION,
    };
    this.ofBoxes = { ...shared, entry: _boundsOfBoxes, elementsPerWorkgroup: 2 ** 31 };
  }

  private record(
    encoder: GPUCommandEncoder,
    points: BufferStream,
    total: number,
    [min, max]: readonly BufferStream[],
    limit?: BufferStream,
  ): void {
    const { context, ofGroup } = this;
    const groupsIn = (count: number): number => Math.ceil(count / ofGroup.elementsPerWorkgroup);
    const room = Math.max(1, groupsIn(total));
    const boxes = packedStream(KEYS, context.scratch('bounds', 24 * room), 0, room);
    const launches = rangesOf(context, ofGroup, [points], total).map(([first, count]): Launch => ({
      kernel: ofGroup,
      first,
      count,
      limit,
      reads: { points: { ...slice(points, first, count), type: BITS } },
      writes: { boxes: slice(boxes, groupsIn(first), groupsIn(count)) },
    }));
    launches.push({
      kernel: this.ofBoxes,
      first: 0,
      count: groupsIn(total),
      reads: { boxes },
      writes: { min: { ...min, type: BITS, count: 1 }, max: { ...max, type: BITS, count: 1 } },
    });
    record(context, encoder, NAME, launches);
  }

  encode(encoder: GPUCommandEncoder, given: unknown, out: unknown, options: CountOptions = {}): void {
    const points = bufferInput(POINT, given, `${NAME}: points`);
    const { count = points.count, limit } = readCount(NAME, [points], options);
    checkRoom(points, count);
    const corners = bufferOutputs(BOX, out, `${NAME}: out`, 1);
    checkSeparate([slice(points, 0, count)], corners, 1);
    this.record(encoder, points, count, corners, limit);
  }

  async run(given: unknown, out: unknown, options?: JobOptions): Promise<unknown> {
    const { context } = this;
    const call = readBoundsCall(given, out);
    const { points } = call;
    const job = new Job(NAME, [points, ...call.corners], options);
    context.checkAlive(NAME);
    const box = emptyBounds();
    const step = Math.floor((WINDOW_WORDS - ALIGNMENT_WORDS) / points.width);
    for (let first = 0; first < points.count; first += step) {
      const count = Math.min(step, points.count - first);
      await roundTrip(
        context,
        NAME,
        6,
        (encoder, results) => {
          const corners = [0, 3].map((start) => packedStream(POINT, results, start, 1));
          this.record(encoder, upload(context, [points], first, count)[0], count, corners);
        },
        (results) => {
          new Float32Array(results).forEach(
            (value, i) => (box[i] = (i < 3 ? Math.min : Math.max)(box[i], value)),
          );
          if (first + count === points.count) finishBounds(call, box);
        },
        job,
      );
      job.report(first + count, points.count);
    }
    return points.count === 0 ? finishBounds(call, box) : call.out;
  }
}
