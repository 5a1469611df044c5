// Kernels pass over the items that a ray certainly misses, and the single-value functions decide the rest.
// So the answers are those of the plain loops, and triangles stay watertight. See simd.as.ts.

import { SIMD_THRESHOLD } from '../../../bulk/run.ts';
import { capacity, Stage } from '../../../bulk/window.ts';
import { type SimdKernel, WINDOW_START, workspaceFor } from '../../../bulk/workspace.ts';
import { offerHit, type RaycastKind } from '../description.ts';
import { DISTANCES, isSettled, loadRay, type RaycastCall } from './plain.ts';
import * as kernels from './simd.generated.ts';

const BOUNDING_KERNELS: Readonly<Record<RaycastKind['name'], SimdKernel>> = {
  raycastAabbs: kernels.boundBoxes,
  raycastSpheres: kernels.boundSpheres,
  raycastTriangles: kernels.boundTriangles,
};

/** An item's share of a tile, and of the list of candidates. */
const BOX_BYTES = 24;
const INDEX_BYTES = 4;

/** Tests the rays against the items in whole groups of four. Gives how many items it took, which is 0 without Wasm. */
export function castWithSimd(kind: RaycastKind, call: RaycastCall): number {
  const { items, t } = call;
  const workspace = items.count >= SIMD_THRESHOLD && workspaceFor([items]);
  if (!workspace) return 0;
  const { load, words } = workspace;
  const findCandidates = load(kernels.findCandidates);
  const bound = load(BOUNDING_KERNELS[kind.name]);
  const distance = DISTANCES[kind.name];
  const { data, offset, stride } = items;
  const total = items.count - (items.count % 4);
  const stage = new Stage(workspace, items);
  const step = capacity(WINDOW_START, stage.footprint + BOX_BYTES + INDEX_BYTES);
  const tile = stage.reserve(WINDOW_START, step);
  const list = tile + BOX_BYTES * step;

  for (let first = 0; first < total; first += step) {
    const count = Math.min(step, total - first);
    bound(count, tile, stage.read(first, count), stage.stride);
    for (let index = 0; index < call.rays.count; index++) {
      const ray = loadRay(call, index);
      if (!ray) continue;
      const tMax = Math.min(ray.tMax, t.data[t.offset + index * t.stride]);
      const found = findCandidates(
        count,
        tile,
        list,
        ray.zAxis,
        ray.originX,
        ray.originY,
        ray.originZ,
        ray.slopeX,
        ray.slopeY,
        ray.directionZ * ray.tMin,
        ray.directionZ * tMax,
      );
      for (let k = 0; k < found && !isSettled(call, index, ray.tMin); k++) {
        const item = first + words[list / 4 + k];
        offerHit(call, index, call.firstItem + item, distance(data, offset + item * stride));
      }
    }
  }
  return total;
}
