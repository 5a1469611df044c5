import { ArrayCall } from '../../../arrays/call.ts';
import { readItems } from '../../../arrays/compaction.ts';
import type { Operation } from '../../../arrays/operation.ts';
import type { FloatArray } from '../../../arrays/packing.ts';
import { eachPiece } from '../../../arrays/pieces.ts';
import type { ArrayStream } from '../../../arrays/streams.ts';
import type { ArrayInput } from '../../../arrays/types.ts';
import { SIMD_THRESHOLD } from '../../../bulk/run.ts';
import { capacity, Stage } from '../../../bulk/window.ts';
import { type SimdKernel, WINDOW_START, type Workspace, workspaceFor } from '../../../bulk/workspace.ts';
import type { ReadonlyAabb, ReadonlyFrustum } from '../../../math/index.ts';
import { CULL_AABBS, CULL_SPHERES, readPlanes } from '../description.ts';
import {
  boxTests,
  isBoxVisible,
  isBoxVisibleF64,
  isSphereVisible,
  isSphereVisibleF64,
  type Test,
} from './plain.ts';
import * as kernels from './simd.generated.ts';

// Making these for each call would take longer than culling a hundred items.
const PLANES = /* @__PURE__ */ new Float32Array(24);
const PLANES_F64 = /* @__PURE__ */ new Float64Array(24);
const BOX_TESTS = /* @__PURE__ */ new Float32Array(36);

/** How one kind of item is culled. */
interface Method {
  readonly operation: Operation;
  readonly kernel: SimdKernel;
  /** Turns the planes into what the kernel and `test` take. */
  readonly prepare: (planes: Float32Array) => Float32Array;
  readonly test: Test<Float32Array>;
  readonly testF64: Test<Float64Array>;
}

const SPHERES: Method = {
  operation: CULL_SPHERES,
  kernel: kernels.cullSpheres,
  prepare: (planes) => planes,
  test: isSphereVisible,
  testF64: isSphereVisibleF64,
};
const BOXES: Method = {
  operation: CULL_AABBS,
  kernel: kernels.cullAabbs,
  prepare: (planes) => boxTests(planes, BOX_TESTS),
  test: isBoxVisible,
  testF64: isBoxVisibleF64,
};

/** Culls the first `total` items, a multiple of 4, whose indices start at `base`. Gives how many are visible. */
function cullWithSimd(
  workspace: Workspace,
  simd: SimdKernel,
  tests: Float32Array,
  items: ArrayStream,
  total: number,
  base: number,
  indices: Uint32Array,
): number {
  const { buffer, floats, words } = workspace;
  const kernel = workspace.load(simd);
  floats.set(tests, WINDOW_START / 4);
  const stage = new Stage(workspace, items);
  if (stage.footprint === 0 && indices.buffer === buffer)
    return kernel(total, WINDOW_START, stage.addressOf(0), stage.stride, base, indices.byteOffset);

  const start = WINDOW_START + tests.byteLength;
  const step = capacity(start, stage.footprint + 4);
  const visible = stage.reserve(start, step);
  let found = 0;
  for (let first = 0; first < total; first += step) {
    const count = Math.min(step, total - first);
    const added = kernel(count, WINDOW_START, stage.read(first, count), stage.stride, base + first, visible);
    indices.set(words.subarray(visible / 4, visible / 4 + added), found);
    found += added;
  }
  return found;
}

function cull(method: Method, frustum: unknown, given: unknown, out: Uint32Array | undefined): Uint32Array {
  const { operation, kernel, prepare, test, testF64 } = method;
  const call = new ArrayCall('cpu', operation, [frustum, given], out);
  // A call in f64 has no kernel to prepare for, and tests against the planes as they are.
  const tests = call.precise ? undefined : prepare(readPlanes(operation, frustum, PLANES));
  if (!tests) readPlanes(operation, frustum, PLANES_F64);
  const items = readItems(call, 1);
  const indices = out ?? new Uint32Array(items.count);
  let found = 0;
  eachPiece([items], items.count, (streams, first, count) => {
    const { data, offset, stride } = streams[0];
    const workspace = tests && count >= SIMD_THRESHOLD && workspaceFor(streams);
    const done = workspace ? count - (count % 4) : 0;
    if (workspace)
      found += cullWithSimd(workspace, kernel, tests, streams[0], done, first, indices.subarray(found));
    for (let i = done, at = offset + i * stride; i < count; i++, at += stride)
      if (tests ? test(tests, data, at) : testF64(PLANES_F64, data, at)) indices[found++] = first + i;
  });
  return out ? indices.subarray(0, found) : indices.slice(0, found);
}

/**
 * Frustum culling of bounding spheres (4 floats each). It gives the ascending indices of those that may be visible,
 * and never leaves out one that is. `out` needs room for all of them; the result is then a view of its start, and the
 * rest is scratch. The frustum comes from {@link frustumFromMatrix}, and {@link frustumIntersectsSphere} culls one.
 */
export function cullSpheres(
  frustum: ReadonlyFrustum | FloatArray,
  spheres: ArrayInput<FloatArray>,
  out?: Uint32Array,
): Uint32Array {
  return cull(SPHERES, frustum, spheres, out);
}

/**
 * Frustum culling of axis-aligned bounding boxes: 6 floats each, `min` and then `max`. In all else it is like
 * {@link cullSpheres}.
 */
export function cullAabbs(
  frustum: ReadonlyFrustum | FloatArray,
  boxes: ArrayInput<FloatArray, ReadonlyAabb>,
  out?: Uint32Array,
): Uint32Array {
  return cull(BOXES, frustum, boxes, out);
}
