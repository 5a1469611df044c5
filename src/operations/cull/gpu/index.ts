// Frustum culling is a compaction whose test is the frustum's. Its kernel is in shaders/operations/cull.wgsl.

import { ArrayCall } from '../../../arrays/call.ts';
import type { JobOptions } from '../../../arrays/job.ts';
import type { Operation } from '../../../arrays/operation.ts';
import { _Visible } from '../../../arrays/signatures.generated.ts';
import type { ArrayInput } from '../../../arrays/types.ts';
import { BufferCall, type BufferInput, type BufferRef, type CountOptions } from '../../../compute/buffers.ts';
import { compactArrays, compactBuffers, type Filter } from '../../../compute/compaction.ts';
import type { Context } from '../../../compute/context.ts';
import { drive } from '../../../compute/drive.ts';
import { specialize } from '../../../compute/kernel.ts';
import { cullMark } from '../../../compute/kernels.generated.ts';
import { typeName } from '../../../layout/types.ts';
import type { ReadonlyAabb, ReadonlyFrustum } from '../../../math/index.ts';
import { frustumIntersectsAabb, frustumIntersectsSphere, type Snippet } from '../../../wgsl/index.ts';
import { CULL_AABBS, CULL_SPHERES, readPlanes } from '../description.ts';

/** The buffers that frustum culling writes to on the GPU. */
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
  const code = `fn _isKept(item: ${typeName(operation.parameters[1].type!)}) -> bool { return ${test.name}(_frustum, item); }`;
  return { operation, mark: specialize(cullMark, code, [test]) };
}

const SPHERES = cullBy(CULL_SPHERES, frustumIntersectsSphere);
const BOXES = cullBy(CULL_AABBS, frustumIntersectsAabb);

function filterOf({ operation, mark }: Cull, frustum: unknown): Filter {
  return { kernel: mark, params: { planes: readPlanes(operation, frustum, new Float32Array(24)) } };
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
    return drive(context, call, compactArrays(context, filterOf(cull, frustum), call, 1), options);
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
    compactBuffers(
      context,
      encoder,
      filterOf(cull, frustum),
      call,
      call.input(1, items),
      call.fields(_Visible, out),
    );
  };

/**
 * Frustum culling of bounding spheres (4 floats each). It gives the ascending indices of those that may be visible,
 * and never leaves out one that is. `out` needs room for all of them.
 */
export const cullSpheres = onArrays(SPHERES);
/**
 * Frustum culling of axis-aligned bounding boxes (6 floats each). It gives the ascending indices of those that may be
 * visible, and never leaves out one that is. `out` needs room for all of them.
 */
export const cullAabbs = onArrays<ReadonlyAabb>(BOXES);
/**
 * Frustum culling of bounding spheres (4 floats each). It writes the indices of those that may be visible, and their
 * count, which an indirect draw can use.
 */
export const encodeCullSpheres = onBuffers(SPHERES);
/**
 * Frustum culling of axis-aligned bounding boxes (6 floats each). It writes the indices of those that may be visible,
 * and their count, which an indirect draw can use.
 */
export const encodeCullAabbs = onBuffers<ReadonlyAabb>(BOXES);
