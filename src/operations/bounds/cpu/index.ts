import { ArrayCall } from '../../../arrays/call.ts';
import type { FloatArray } from '../../../arrays/packing.ts';
import {
  type ArrayArgument,
  eachPiece,
  isDirect,
  listedPieces,
  type PieceReader,
} from '../../../arrays/pieces.ts';
import type { ArrayStream } from '../../../arrays/streams.ts';
import type { AllocatedFor, ArrayInput, ArrayOutput } from '../../../arrays/types.ts';
import { ListStage } from '../../../bulk/list-stage.ts';
import { SIMD_THRESHOLD } from '../../../bulk/run.ts';
import { withTables } from '../../../bulk/tables.ts';
import { capacity, Stage, WIDEST_GAP } from '../../../bulk/window.ts';
import { WINDOW_START, type Workspace, workspaceFor } from '../../../bulk/workspace.ts';
import { type Bounds, BOUNDS_OF_POINTS, emptyBounds, readPoints, writeBounds } from '../description.ts';
import { expand } from './plain.ts';
import { expandBox } from './simd.generated.ts';

export type { Bounds } from '../description.ts';

/** The window has the box so far, in two vectors, and then the points. */
const BOX = WINDOW_START;
const POINTS = BOX + 32;

/** Points that would have to be picked out one by one for the kernel are as quick to compare where they are. */
function suitsKernel({ buffer }: Workspace, { memory, stride, width }: ArrayStream): boolean {
  return memory === buffer || stride - width <= WIDEST_GAP;
}

/** {@link expand} for the first `total` points, a multiple of 4. */
function expandWithSimd(workspace: Workspace, box: number[], points: ArrayStream, total: number): void {
  const { floats } = workspace;
  floats.set(box, BOX / 4);
  const stage = points.list ? new ListStage(workspace, points) : new Stage(workspace, points);
  const step = Math.min(total, capacity(POINTS, stage.footprint));
  stage.reserve(POINTS, step);
  for (let first = 0; first < total; first += step) {
    const count = Math.min(step, total - first);
    workspace.load(expandBox)(count, BOX, stage.read(first, count), stage.stride);
  }
  for (let i = 0; i < 6; i++) box[i] = floats[BOX / 4 + i] + 0;
}

function expandAll(box: number[], input: ArrayArgument, reader: PieceReader, workspace?: Workspace): void {
  eachPiece(
    [input],
    input.count,
    ([points], _, count) => {
      const done = workspace && suitsKernel(workspace, points) ? count - (count % 4) : 0;
      if (workspace && done > 0) expandWithSimd(workspace, box, points, done);
      expand(box, points, done, count);
    },
    [reader],
  );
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
  const preferred = !call.precise && input.count >= SIMD_THRESHOLD && workspaceFor(call.streams);
  if (!preferred) expandAll(box, input, listedPieces(input, 0));
  else if (isDirect(input)) expandAll(box, input, listedPieces(input, 0), preferred);
  else
    withTables([input], input.count, preferred, ([reader], workspace) =>
      expandAll(box, input, reader, workspace),
    );
  writeBounds(corners, box);
  return call.out;
}
