import { ArrayCall } from '../../../arrays/call.ts';
import type { FloatArray } from '../../../arrays/packing.ts';
import { eachPiece } from '../../../arrays/pieces.ts';
import type { ArrayStream } from '../../../arrays/streams.ts';
import type { AllocatedFor, ArrayInput, ArrayOutput } from '../../../arrays/types.ts';
import { capacity, Stage } from '../../../bulk/window.ts';
import { WINDOW_START, type Workspace, workspaceFor } from '../../../bulk/workspace.ts';
import { SIMD_THRESHOLD } from '../../../bulk/run.ts';
import { type Bounds, BOUNDS_OF_POINTS, emptyBounds, readPoints, writeBounds } from '../description.ts';
import { expandBox } from './simd.generated.ts';

export type { Bounds } from '../description.ts';

/** Grows a box of 6 numbers around the finite points from `from` up to `to`. */
function expand(box: number[], { data, offset, stride }: ArrayStream, from: number, to: number): void {
  let { 0: minX, 1: minY, 2: minZ, 3: maxX, 4: maxY, 5: maxZ } = box;
  for (let i = from, at = offset + from * stride; i < to; i++, at += stride) {
    const x = data[at];
    const y = data[at + 1];
    const z = data[at + 2];
    // A quarter of each, so that the sum of finite numbers is finite.
    if (!Number.isFinite(0.25 * x + 0.25 * y + 0.25 * z)) continue;
    if (x < minX) minX = x;
    if (y < minY) minY = y;
    if (z < minZ) minZ = z;
    if (x > maxX) maxX = x;
    if (y > maxY) maxY = y;
    if (z > maxZ) maxZ = z;
  }
  // Adding 0 turns −0 into 0, so the order in which the points were visited does not show.
  box.splice(0, 6, minX + 0, minY + 0, minZ + 0, maxX + 0, maxY + 0, maxZ + 0);
}

/** {@link expand} for the first `total` points, a multiple of 4. */
function expandWithSimd(workspace: Workspace, box: number[], points: ArrayStream, total: number): void {
  const { floats } = workspace;
  floats.set(box, WINDOW_START / 4);
  const stage = new Stage(workspace, points);
  const step = Math.min(total, capacity(WINDOW_START + 32, stage.footprint));
  stage.reserve(WINDOW_START + 32, step);
  for (let first = 0; first < total; first += step) {
    const count = Math.min(step, total - first);
    workspace.load(expandBox)(count, WINDOW_START, stage.read(first, count), stage.stride);
  }
  for (let i = 0; i < 6; i++) box[i] = floats[WINDOW_START / 4 + i];
}

/**
 * The axis-aligned bounding box (AABB) of the points (3 floats each). A point with a NaN or an infinity in it is left
 * out, and no points give the empty box. `out` is `{ min, max }`, or one array of 6 floats.
 */
export function boundsOfPoints<
  Points extends ArrayInput<FloatArray>,
  Out extends ArrayOutput<Bounds<FloatArray>> = AllocatedFor<Bounds, Points>,
>(points: Points, out?: Out): NoInfer<Out> {
  const call = new ArrayCall('cpu', BOUNDS_OF_POINTS, [points], out);
  const [input, corners] = readPoints(call);
  const box = emptyBounds();
  eachPiece([input], input.count, (streams, _, count) => {
    const workspace = !call.precise && count >= SIMD_THRESHOLD && workspaceFor(streams);
    const done = workspace ? count - (count % 4) : 0;
    if (workspace) expandWithSimd(workspace, box, streams[0], done);
    expand(box, streams[0], done, count);
  });
  writeBounds(corners, box);
  return call.out;
}
