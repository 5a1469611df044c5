import type { ArrayInput, ArrayStream } from '../../arrays/streams.ts';
import { CULL_AABBS, CULL_SPHERES, type CullKind, readCullCall } from './description.ts';
import type { ReadonlyAabb, ReadonlyFrustum } from '../../math/index.ts';
import { boxTests, isBoxVisible, isSphereVisible } from './plain.ts';
import { SIMD_THRESHOLD } from '../map/simd.ts';
import { capacity, Stage } from '../../bulk/window.ts';
import { WINDOW_START, type Workspace, workspaceFor } from '../../bulk/workspace.ts';
import * as kernels from './simd.generated.ts';

// Making these for each call would take longer than culling a hundred items.
const PLANES = /* @__PURE__ */ new Float32Array(24);
const BOX_TESTS = /* @__PURE__ */ new Float32Array(36);

/** Culls the first `total` items, a multiple of 4, and gives how many are visible. */
function cullWithSimd(
  workspace: Workspace,
  name: string,
  tests: Float32Array,
  items: ArrayStream,
  total: number,
  indices: Uint32Array,
): number {
  const { buffer, floats, words } = workspace;
  const kernel = workspace.load(name === 'cullSpheres' ? kernels.cullSpheres : kernels.cullAabbs);
  floats.set(tests, WINDOW_START / 4);
  const stage = new Stage(workspace, items);
  if (stage.footprint === 0 && indices.buffer === buffer)
    return kernel(total, WINDOW_START, stage.addressOf(0), stage.stride, 0, indices.byteOffset);

  const start = WINDOW_START + tests.byteLength;
  const step = capacity(start, stage.footprint + 4);
  const visible = stage.reserve(start, step);
  let found = 0;
  for (let first = 0; first < total; first += step) {
    const count = Math.min(step, total - first);
    const added = kernel(count, WINDOW_START, stage.read(first, count), stage.stride, first, visible);
    indices.set(words.subarray(visible / 4, visible / 4 + added), found);
    found += added;
  }
  return found;
}

function cull(kind: CullKind, frustum: unknown, given: unknown, out: Uint32Array | undefined): Uint32Array {
  const {
    planes,
    items,
    indices = new Uint32Array(items.count),
  } = readCullCall(kind, frustum, given, out, PLANES);
  const tests = kind === CULL_SPHERES ? planes : boxTests(planes, BOX_TESTS);
  const isVisible = kind === CULL_SPHERES ? isSphereVisible : isBoxVisible;
  const { data, offset, stride, count } = items;
  const workspace = count >= SIMD_THRESHOLD ? workspaceFor([items]) : undefined;
  const done = workspace ? count - (count % 4) : 0;
  let found = workspace ? cullWithSimd(workspace, kind.name, tests, items, done, indices) : 0;
  for (let i = done; i < count; i++) if (isVisible(tests, data, offset + i * stride)) indices[found++] = i;
  return out ? indices.subarray(0, found) : indices.slice(0, found);
}

/**
 * The ascending indices of the spheres (4 floats each) that may be visible. None that is visible is ever
 * left out. `out` needs room for all of them; the result is then a view of its start, and the rest is scratch.
 */
export function cullSpheres(
  frustum: ReadonlyFrustum | Float32Array,
  spheres: ArrayInput<Float32Array>,
  out?: Uint32Array,
): Uint32Array {
  return cull(CULL_SPHERES, frustum, spheres, out);
}

/** {@link cullSpheres} for boxes: 6 floats each, `min` and then `max`. */
export function cullAabbs(
  frustum: ReadonlyFrustum | Float32Array,
  boxes: ArrayInput<Float32Array, ReadonlyAabb>,
  out?: Uint32Array,
): Uint32Array {
  return cull(CULL_AABBS, frustum, boxes, out);
}
