import type { Allocated, ArrayInput, ArrayOutput, ArrayStream } from '../../arrays/streams.ts';
import { type Bounds, emptyBounds, finishBounds, readBoundsCall } from './description.ts';
import { SIMD_THRESHOLD } from '../map/simd.ts';
import { capacity, Stage } from '../../bulk/window.ts';
import { WINDOW_START, type Workspace, workspaceFor } from '../../bulk/workspace.ts';
import { expandBox } from './simd.generated.ts';

/** Grows a box of 6 floats around the finite points from `from` up to `to`. */
function expand(box: Float32Array, { data, offset, stride }: ArrayStream, from: number, to: number): void {
  let { 0: minX, 1: minY, 2: minZ, 3: maxX, 4: maxY, 5: maxZ } = box;
  for (let i = from, at = offset + from * stride; i < to; i++, at += stride) {
    const x = data[at];
    const y = data[at + 1];
    const z = data[at + 2];
    if (!Number.isFinite(x + y + z)) continue;
    if (x < minX) minX = x;
    if (y < minY) minY = y;
    if (z < minZ) minZ = z;
    if (x > maxX) maxX = x;
    if (y > maxY) maxY = y;
    if (z > maxZ) maxZ = z;
  }
  // Adding 0 turns −0 into 0, so the order in which the points were visited does not show.
  box.set([minX + 0, minY + 0, minZ + 0, maxX + 0, maxY + 0, maxZ + 0]);
}

/** {@link expand} for the first `total` points, a multiple of 4. */
function expandWithSimd(workspace: Workspace, box: Float32Array, points: ArrayStream, total: number): void {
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
 * The least box around the points (3 floats each). A point with a NaN or an infinity in it is left out, and no
 * points give the empty box. `out` is `{ min, max }`, or one array of 6 floats.
 */
export function boundsOfPoints<Out extends ArrayOutput<Bounds> = Allocated<Bounds>>(
  points: ArrayInput<Float32Array>,
  out?: Out,
): NoInfer<Out> {
  const call = readBoundsCall(points, out);
  const box = emptyBounds();
  const { count } = call.points;
  const workspace = count >= SIMD_THRESHOLD ? workspaceFor([call.points]) : undefined;
  const done = workspace ? count - (count % 4) : 0;
  if (workspace) expandWithSimd(workspace, box, call.points, done);
  expand(box, call.points, done, count);
  return finishBounds(call, box) as Out;
}
