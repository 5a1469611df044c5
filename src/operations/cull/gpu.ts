// Frustum culling with stable compaction. The kernels are in shaders/operations/cull.wgsl.

import { ArrayCall } from '../../arrays/call.ts';
import { streamsOf } from '../../arrays/forms.ts';
import type { JobOptions } from '../../arrays/job.ts';
import type { Operation } from '../../arrays/operation.ts';
import { join, packingOf } from '../../arrays/packing.ts';
import { pieceOf } from '../../arrays/pieces.ts';
import { _Visible } from '../../arrays/signatures.generated.ts';
import { checkApart, checkRoom, rangeOf } from '../../arrays/strides.ts';
import type { ArrayInput } from '../../arrays/types.ts';
import { ALIGNMENT_WORDS } from '../../compute/bindings.ts';
import {
  type BufferArgument,
  BufferCall,
  type BufferInput,
  type BufferRef,
  type BufferStream,
  type CountOptions,
} from '../../compute/buffers.ts';
import type { Context } from '../../compute/context.ts';
import { drive, PIECE_WORDS, rangesOf, type Work } from '../../compute/drive.ts';
import { specialize } from '../../compute/kernel.ts';
import { cullMark, cullScatter } from '../../compute/kernels.generated.ts';
import { launch, type Launch, rangeOfArgument } from '../../compute/launch.ts';
import { record } from '../../compute/record.ts';
import { u32, vec2u } from '../../layout/primitives.ts';
import { typeName } from '../../layout/types.ts';
import type { ReadonlyAabb, ReadonlyFrustum } from '../../math/index.ts';
import { frustumIntersectsAabb, frustumIntersectsSphere, type Snippet } from '../../wgsl/index.ts';
import { scanTotals } from '../scan/totals.ts';
import { CULL_AABBS, CULL_SPHERES, readItems, readPlanes } from './description.ts';

export interface CullOutput {
  /** Takes the visible indices, ascending. It needs room for a u32 per item; the rest is left alone. */
  readonly indices: BufferRef;
  /** Takes how many are visible. For an indirect draw, point it at `instanceCount`, 4 bytes in. */
  readonly visibleCount: BufferRef;
}

interface Cull {
  readonly operation: Operation;
  readonly mark: typeof cullMark;
}

function cullBy(operation: Operation, test: Snippet): Cull {
  const code = `fn _isVisible(frustum: Frustum, item: ${typeName(operation.parameters[1].type!)}) -> bool { return ${test.name}(frustum, item); }`;
  return { operation, mark: specialize(cullMark, code, [test]) };
}

const SPHERES = cullBy(CULL_SPHERES, frustumIntersectsSphere);
const BOXES = cullBy(CULL_AABBS, frustumIntersectsAabb);

function plan(
  context: Context,
  { mark }: Cull,
  planes: Float32Array,
  items: BufferArgument | BufferStream,
  count: number,
  [indices, sum]: readonly BufferStream[],
  limit?: BufferStream,
): Launch[] {
  const { workgroupSize, elementsPerInvocation: perInvocation } = context.tuning;
  const groups = Math.ceil(count / (workgroupSize * perInvocation));
  const [totals, marks] = context.scratch('cull', [
    [u32, groups],
    [vec2u, groups * workgroupSize],
  ]);
  return [
    launch({
      kernel: mark,
      count,
      limit,
      perInvocation,
      params: { planes },
      streams: { items, marks, totals },
    }),
    scanTotals(totals, groups, rangeOf(sum, 0, 1)),
    launch({
      kernel: cullScatter,
      count,
      perInvocation,
      streams: { marks, totals, indices: rangeOf(indices, 0, count) },
    }),
  ];
}

function* work(
  context: Context,
  cull: Cull,
  frustum: unknown,
  call: ArrayCall<Uint32Array | undefined>,
): Work<Uint32Array> {
  const planes = readPlanes(cull.operation, frustum, new Float32Array(24));
  const items = readItems(call);
  const pieces: Uint32Array[] = [];
  let found = 0;
  for (const [first, count] of rangesOf(items.count, PIECE_WORDS / packingOf(items.type).width)) {
    const [indices, [visible]] = yield {
      inputs: [pieceOf(items, first, count)],
      outputs: [
        [u32, count],
        [u32, 1],
      ],
      plan: ([uploaded], outputs) => plan(context, cull, planes, uploaded, count, outputs),
      progress: (first + count) / items.count,
    };
    const piece = call.out?.subarray(found, found + visible) ?? new Uint32Array(visible);
    for (let i = 0; i < visible; i++) piece[i] = first + indices[i];
    pieces.push(piece);
    found += visible;
  }
  return call.out?.subarray(0, found) ?? join(Uint32Array, pieces);
}

const onArrays =
  <Item = never>(cull: Cull) =>
  (context: Context) =>
  async (
    frustum: ReadonlyFrustum | Float32Array,
    items: ArrayInput<Float32Array, Item>,
    out?: Uint32Array,
    options?: JobOptions,
  ): Promise<Uint32Array> => {
    const call = new ArrayCall<typeof out>('gpu', cull.operation, [frustum, items], out);
    return drive(context, call, work(context, cull, frustum, call), options);
  };

const onBuffers =
  <Item = never>(cull: Cull) =>
  (context: Context) =>
  (
    encoder: GPUCommandEncoder,
    frustum: ReadonlyFrustum | Float32Array,
    items: BufferInput<Item>,
    out: CullOutput,
    options?: CountOptions,
  ): void => {
    const call = new BufferCall(cull.operation, options);
    const planes = readPlanes(cull.operation, frustum, new Float32Array(24));
    const input = call.input(1, items);
    const count = call.countOf(input);
    const [indices, sum] = call.fields(_Visible, out);
    checkRoom(indices, count);
    checkRoom(sum, 1);
    const most = Math.floor((context.limits.bindingWords - ALIGNMENT_WORDS) / indices.stride);
    if (count > most)
      throw new RangeError(
        `${input.label} has ${count} elements; one binding holds the indices of at most ${most}`,
      );
    const read = streamsOf([rangeOfArgument(input, 0, count)]);
    checkApart(read, indices, count);
    checkApart([...read, rangeOf(indices, 0, count)], sum, 1);
    record(context, encoder, call.name, () =>
      plan(context, cull, planes, input, count, [indices, sum], call.limit),
    );
  };

/** The ascending indices of the spheres (4 floats each) that may be visible. `out` needs room for all of them. */
export const cullSpheres = onArrays(SPHERES);
/** The ascending indices of the boxes (6 floats each) that may be visible. `out` needs room for all of them. */
export const cullAabbs = onArrays<ReadonlyAabb>(BOXES);
/** Lists the spheres (4 floats each) that may be visible. */
export const encodeCullSpheres = onBuffers(SPHERES);
/** Lists the boxes (6 floats each) that may be visible. */
export const encodeCullAabbs = onBuffers<ReadonlyAabb>(BOXES);
