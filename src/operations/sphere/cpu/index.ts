// The steps are those of shaders/operations/sphere.wgsl, and description.ts explains them.

import { ArrayCall } from '../../../arrays/call.ts';
import type { FloatArray } from '../../../arrays/packing.ts';
import { type ArrayArgument, eachPiece, PIECE_ELEMENTS } from '../../../arrays/pieces.ts';
import { type ArrayStream, isDoubles, ownStream } from '../../../arrays/streams.ts';
import type { AllocatedFor, ArrayInput, ArrayOutput } from '../../../arrays/types.ts';
import { type Workspace, workspaceFor } from '../../../bulk/workspace.ts';
import { F32_MAX } from '../../../math/constants.ts';
import { length3 } from '../../../math/internal/length.ts';
import { expand } from '../../bounds/cpu/plain.ts';
import { readPoints } from '../../bounds/description.ts';
import { SPHERE_OF_POINTS } from '../description.ts';
import { DIRECTIONS, type Extents, middleOf } from '../directions.ts';
import { PAIRS } from './offsets.ts';
import { extend, refineCenter } from './plain.ts';
import { extendWithSimd, refineWithSimd } from './simd.ts';

/** The extents of points are found in a frame: they are those of `(point − origin) / (4 × size)`. */
interface Frame {
  readonly origin: readonly number[];
  readonly size: number;
}

/** The least size, whose reciprocal is still finite. */
const TINY = 1e-300;
const AS_GIVEN: Frame = { origin: [0, 0, 0], size: 1 };
const NO_EXTENTS = /* @__PURE__ */ DIRECTIONS.map(() => -Infinity);
/** A piece of points of f64, in their frame. */
const NARROWED = /* @__PURE__ */ new Float32Array(3 * PIECE_ELEMENTS);

/** The frame in which points of f64 fill the unit cube. There f32 is enough to choose a centre, however far out they are. */
function frameAround(points: ArrayArgument): Frame {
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

function extentsOf(points: ArrayArgument, frame: Frame, workspace: Workspace | undefined): Extents {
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
function betterCenter(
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

/** A squared distance below this is certainly within the radius, whatever has rounded or underflowed. */
function safeSquareOf(radius: number): number {
  return radius > 1e-140 ? Math.min(radius * radius, Number.MAX_VALUE) * (1 - 2 ** -48) : 0;
}

/** Grows the radius of a sphere to reach a point, if that is finite. */
function growTo(sphere: number[], x: number, y: number, z: number): void {
  if (Number.isFinite(0.25 * x + 0.25 * y + 0.25 * z))
    sphere[3] = Math.max(sphere[3], length3(x - sphere[0], y - sphere[1], z - sphere[2]));
}

/** Grows the radii of two spheres to their farthest finite points. Most points need only their squared distances. */
function growRadii(a: number[], b: number[], { data, offset, stride }: ArrayStream, count: number): void {
  const { 0: ax, 1: ay, 2: az } = a;
  const { 0: bx, 1: by, 2: bz } = b;
  let withinA = safeSquareOf(a[3]);
  let withinB = safeSquareOf(b[3]);
  for (let i = 0, at = offset; i < count; i++, at += stride) {
    const x = data[at];
    const y = data[at + 1];
    const z = data[at + 2];
    if ((x - ax) * (x - ax) + (y - ay) * (y - ay) + (z - az) * (z - az) >= withinA) {
      growTo(a, x, y, z);
      withinA = safeSquareOf(a[3]);
    }
    if ((x - bx) * (x - bx) + (y - by) * (y - by) + (z - bz) * (z - bz) >= withinB) {
      growTo(b, x, y, z);
      withinB = safeSquareOf(b[3]);
    }
  }
}

/** The nearest finite number that the output can hold. */
function stored(value: number, output: ArrayStream): number {
  const most = isDoubles(output) ? Number.MAX_VALUE : F32_MAX;
  const finite = Math.max(-most, Math.min(value, most));
  return isDoubles(output) ? finite : Math.fround(finite);
}

/** A sphere of no radius at a centre in that frame. It is rounded as it will be stored, so that storing it loses no point. */
function sphereAt(center: readonly number[], { origin, size }: Frame, output: ArrayStream): number[] {
  const sphere = center.map((x, axis) => stored(origin[axis] + size * (4 * x), output));
  sphere.push(0);
  return sphere;
}

/**
 * A bounding sphere of the points (3 floats each), as its center and radius. The radius is typically within 1% of the
 * least. A point with a NaN or an infinity in it is left out, and no points give the empty sphere, `[0, 0, 0, −1]`.
 */
export function sphereOfPoints<
  Points extends ArrayInput<FloatArray>,
  Out extends ArrayOutput<FloatArray> = AllocatedFor<Float32Array, Points>,
>(points: Points, out?: Out): NoInfer<Out> {
  const call = new ArrayCall('cpu', SPHERE_OF_POINTS, [points], out);
  const [input, [output]] = readPoints(call);
  const workspace = workspaceFor(call.streams);
  const frame = call.precise ? frameAround(input) : AS_GIVEN;
  const extents = extentsOf(input, frame, workspace);
  let sphere = [0, 0, 0, -1];
  if (extents.ahead[0] > -Infinity) {
    const middle = middleOf(extents);
    const first = sphereAt(middle, frame, output);
    const second = sphereAt(betterCenter(extents, middle, workspace), frame, output);
    eachPiece([input], input.count, ([stream], _, count) => growRadii(first, second, stream, count));
    sphere = second[3] < first[3] ? second : first;
    // The radius is rounded up: past the error of a length, and then to the output's precision.
    const radius = sphere[3] * (1 + 2 ** -50);
    sphere[3] = stored(
      stored(radius, output) < radius ? radius * (1 + 2 ** -23) + 2 ** -149 : radius,
      output,
    );
  }
  for (let i = 0; i < 4; i++) output.data[output.offset + i] = sphere[i];
  return call.out;
}
