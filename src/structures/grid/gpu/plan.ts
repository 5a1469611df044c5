// The launches that build a grid. The kernels are in shaders/operations/grid.wgsl.

import { type BufferArgument, type BufferStream, packedStream } from '../../../compute/buffers.ts';
import type { Context } from '../../../compute/context.ts';
import {
  gridEmptyBuckets,
  gridFindBuckets,
  gridGather,
  gridWriteHeader,
} from '../../../compute/kernels.generated.ts';
import { type Launch, launch } from '../../../compute/launch.ts';
import { planScan, tilingOf } from '../../../compute/totals.ts';
import { u32, vec4u } from '../../../layout/primitives.ts';
import type { Schema } from '../../../layout/types.ts';
import { planSort } from '../../../operations/sort/gpu/plan.ts';
import { BUCKETS, BUCKETS_PER_POINT, HEADER_WORDS, LEAST_BUCKETS, VECTOR_WORDS } from '../offsets.ts';

/** A grid's buffer, and the number of points that it has room for. */
interface Storage {
  readonly buffer: GPUBuffer;
  readonly capacity: number;
}

/** Coordinates are counted in steps, whose size is the power of two that makes the radius from 2^5 to 2^6 of them. */
const RADIUS_STEP_BITS = 5;
/** A distance that rounds to the radius may be this much longer. */
const ROUNDING = 1 + 2 ** -20;

const bucketBitsFor = (count: number): number =>
  Math.ceil(Math.log2(Math.max(BUCKETS_PER_POINT * count, LEAST_BUCKETS)));

const tableAfter = (capacity: number): number => HEADER_WORDS + VECTOR_WORDS * capacity;

/** The size of a grid's buffer. A whole vector holds the table's one extra word. */
export function wordsFor(capacity: number): number {
  return tableAfter(capacity) + 2 ** bucketBitsFor(capacity) + VECTOR_WORDS;
}

function cellsFor(radius: number): { scale: number; cellSteps: number } {
  const scale = 2 ** (RADIUS_STEP_BITS - Math.floor(Math.log2(radius)));
  // An odd width keeps points at round coordinates from falling in only a few of the buckets.
  return { scale, cellSteps: Math.ceil(ROUNDING * radius * scale) | 1 };
}

/** Under a `limit` the GPU sizes the table, so that the whole cost follows the points that are used. */
export function planBuild(
  context: Context,
  { buffer, capacity }: Storage,
  points: BufferArgument,
  radius: number,
  limit: BufferStream | undefined,
): Launch[] {
  const { count } = points;
  const bits = bucketBitsFor(count);
  const mostBuckets = 2 ** bits;
  const table = tableAfter(capacity);
  const params = { radius, table, ...cellsFor(radius) };
  const spare = (name: string, type: Schema, length: number): BufferStream =>
    context.scratch(`grid ${name}`, [[type, length]])[0];
  const streams = {
    points,
    header: packedStream(u32, buffer, 0, HEADER_WORDS),
    buckets: { ...packedStream(u32, buffer, BUCKETS, 1), stride: 0 },
    entries: packedStream(vec4u, buffer, HEADER_WORDS, count),
    sizes: spare('sizes', u32, mostBuckets),
    keys: spare('keys', u32, count),
    order: spare('order', u32, count),
    unsorted: spare('entries', vec4u, count),
  };
  const bucketLimit = limit && streams.buckets;
  const ends = packedStream(u32, buffer, table + 1, mostBuckets);
  return [
    launch({ kernel: gridWriteHeader, params, streams, count, limit, workgroups: 1, workgroupSize: 1 }),
    launch({ kernel: gridEmptyBuckets, streams, count: mostBuckets, limit: bucketLimit }),
    launch({ kernel: gridFindBuckets, params, streams, count, limit }),
    ...planScan(context, tilingOf(context, mostBuckets, bucketLimit), streams.sizes, ends, 1),
    // One more bit puts the points that are in no bucket last.
    ...(count > 0 ? planSort(context, streams.keys, streams.order, 0, limit, bits + 1) : []),
    launch({ kernel: gridGather, streams, count, limit }),
  ];
}
