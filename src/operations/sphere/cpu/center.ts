// The first pass of sphereOfPoints: how far the points extend, and the centre that this suggests.

import { type ArrayArgument, eachPiece, PIECE_ELEMENTS } from '../../../arrays/pieces.ts';
import { type ArrayStream, ownStream } from '../../../arrays/streams.ts';
import type { Workspace } from '../../../bulk/workspace.ts';
import { expand } from '../../bounds/cpu/plain.ts';
import { DIRECTIONS, type Extents } from '../directions.ts';
import { PAIRS } from './offsets.ts';
import { extend, refineCenter } from './plain.ts';
import { extendWithSimd, refineWithSimd } from './simd.ts';

/** The extents of points are found in a frame: they are those of `(point − origin) / (4 × size)`. */
export interface Frame {
  readonly origin: readonly number[];
  readonly size: number;
}

/** The least size, whose reciprocal is still finite. */
const TINY = 1e-300;
export const AS_GIVEN: Frame = { origin: [0, 0, 0], size: 1 };
const NO_EXTENTS = /* @__PURE__ */ DIRECTIONS.map(() => -Infinity);
/** A piece of points of f64, in their frame. */
const NARROWED = /* @__PURE__ */ new Float32Array(3 * PIECE_ELEMENTS);

/** The frame in which points of f64 fill the unit cube. There f32 is enough to choose a centre, however far out they are. */
export function frameAround(points: ArrayArgument): Frame {
  const box = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
  eachPiece([points], points.count, ([stream], _, count) => expand(box, stream, 0, count));
  const halves = [0, 1, 2].map((axis) => 0.5 * box[axis + 3] - 0.5 * box[axis]);
  return { origin: halves.map((half, axis) => box[axis] + half), size: Math.max(...halves, TINY) };
}

function narrow(
  { origin, size }: Frame,
  { type, data, offset, stride }: ArrayStream,
  first: number,
  count: number,
): ArrayStream {
  const { 0: x, 1: y, 2: z } = origin;
  const scale = 1 / size;
  for (let to = 0, at = offset + first * stride; to < 3 * count; to += 3, at += stride) {
    NARROWED[to] = (data[at] - x) * scale;
    NARROWED[to + 1] = (data[at + 1] - y) * scale;
    NARROWED[to + 2] = (data[at + 2] - z) * scale;
  }
  return ownStream(type, NARROWED);
}

function grow(extents: Extents, points: ArrayStream, count: number, workspace: Workspace | undefined): void {
  if (workspace) extendWithSimd(workspace, extents, points, count);
  else extend(extents, points, count);
}

export function extentsOf(points: ArrayArgument, frame: Frame, workspace: Workspace | undefined): Extents {
  const extents = { ahead: NO_EXTENTS.slice(), behind: NO_EXTENTS.slice() };
  eachPiece([points], points.count, ([stream], _, total) => {
    if (frame === AS_GIVEN) return grow(extents, stream, total, workspace);
    for (let first = 0; first < total; first += PIECE_ELEMENTS) {
      const count = Math.min(PIECE_ELEMENTS, total - first);
      grow(extents, narrow(frame, stream, first, count), count, workspace);
    }
  });
  return extents;
}

/** A centre from which the farthest plane is nearer than it is from `middle`. It overwrites the extents. */
export function betterCenter(
  extents: Extents,
  middle: readonly number[],
  workspace: Workspace | undefined,
): number[] {
  const { ahead, behind } = extents;
  let reach = TINY;
  for (let pair = 0; pair < PAIRS; pair++) {
    const { x, y, z } = DIRECTIONS[pair];
    const along = x * middle[0] + y * middle[1] + z * middle[2];
    reach = Math.max(reach, Math.abs((ahead[pair] -= along)), Math.abs((behind[pair] += along)));
  }
  for (let pair = 0, scale = 1 / reach; pair < PAIRS; pair++) {
    ahead[pair] *= scale;
    behind[pair] *= scale;
  }
  const move = workspace ? refineWithSimd(workspace, extents) : refineCenter(extents);
  return [middle[0] + reach * move[0], middle[1] + reach * move[1], middle[2] + reach * move[2]];
}
