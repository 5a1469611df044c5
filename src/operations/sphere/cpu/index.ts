// The steps are those of shaders/operations/sphere.wgsl, and description.ts explains them.

import { ArrayCall } from '../../../arrays/call.ts';
import type { FloatArray } from '../../../arrays/packing.ts';
import { eachPiece } from '../../../arrays/pieces.ts';
import type { ArrayStream } from '../../../arrays/streams.ts';
import type { AllocatedFor, ArrayInput, ArrayOutput } from '../../../arrays/types.ts';
import { capacity, Stage } from '../../../bulk/window.ts';
import { WINDOW_START, type Workspace, workspaceFor } from '../../../bulk/workspace.ts';
import { F32_MAX } from '../../../math/constants.ts';
import { length3 } from '../../../math/internal/length.ts';
import { readPoints } from '../../bounds/description.ts';
import { DIRECTION_COUNT, DIRECTIONS, SPHERE_OF_POINTS } from '../description.ts';
import { extendAlong } from './simd.generated.ts';

const STEPS = 24;
const PAIRS = DIRECTION_COUNT / 2;

/** How far the plane of direction j lies beyond a point. */
function gapTo(extents: Float64Array, j: number, x: number, y: number, z: number): number {
  return extents[j] - (DIRECTIONS[4 * j] * x + DIRECTIONS[4 * j + 1] * y + DIRECTIONS[4 * j + 2] * z);
}

/** The middle of the box, whose faces are the planes of the only directions that have a component of ±1. */
function middleOf(extents: Float64Array): number[] {
  const middle = [0, 0, 0];
  for (let i = 0; i < DIRECTIONS.length; i++)
    if (Math.abs(DIRECTIONS[i]) === 1) middle[i & 3] += 0.5 * DIRECTIONS[i] * extents[i >> 2];
  return middle;
}

/** Grows the extents around the finite points, at a quarter of their scale so that none overflows. */
function extend(extents: Float64Array, { data, offset, stride }: ArrayStream, count: number): void {
  for (let i = 0, at = offset; i < count; i++, at += stride) {
    const x = 0.25 * data[at];
    const y = 0.25 * data[at + 1];
    const z = 0.25 * data[at + 2];
    if (!Number.isFinite(x + y + z)) continue;
    for (let j = 0, opposite = DIRECTION_COUNT - 1; j < opposite; j++, opposite--) {
      const along = DIRECTIONS[4 * j] * x + DIRECTIONS[4 * j + 1] * y + DIRECTIONS[4 * j + 2] * z;
      if (along > extents[j]) extents[j] = along;
      if (-along > extents[opposite]) extents[opposite] = -along;
    }
  }
}

/** {@link extend} in f32. It takes the last few points too, so that a point's place does not change its rounding. */
function extendWithSimd(
  workspace: Workspace,
  extents: Float64Array,
  points: ArrayStream,
  total: number,
): void {
  const table = workspace.floats.subarray(WINDOW_START / 4, WINDOW_START / 4 + 20 * PAIRS);
  for (let i = 0; i < table.length; i++) {
    const vector = (i >> 2) % 5;
    table[i] = vector < 3 ? DIRECTIONS[4 * Math.floor(i / 20) + vector] : vector < 4 ? Infinity : -Infinity;
  }
  const kernel = workspace.load(extendAlong);
  const stage = new Stage(workspace, points);
  const start = WINDOW_START + table.byteLength;
  const step = Math.min(total, capacity(start, stage.footprint));
  stage.reserve(start, step);
  for (let first = 0; first < total; first += step) {
    const count = Math.min(step, total - first);
    const address = stage.read(first, count);
    kernel(count & ~3, WINDOW_START, address, stage.stride);
    for (let i = count & ~3; i < count; i++) kernel(1, WINDOW_START, address + i * stage.stride, 0);
  }
  for (let j = 0, opposite = DIRECTION_COUNT - 1; j < opposite; j++, opposite--) {
    for (let at = 20 * j; at < 20 * j + 4; at++) {
      extents[opposite] = Math.max(extents[opposite], -table[at + 12]);
      extents[j] = Math.max(extents[j], table[at + 16]);
    }
  }
}

/** Moves the centre by gradient descent on a smooth maximum of its gaps to the planes. Each step sharpens that maximum. */
function refineCenter(extents: Float64Array, middle: readonly number[]): number[] {
  let { 0: x, 1: y, 2: z } = middle;
  for (let step = 0; step < STEPS; step++) {
    let top = 0;
    for (let j = 0; j < DIRECTION_COUNT; j++) top = Math.max(top, Math.abs(gapTo(extents, j, x, y, z)));
    const softness = top / (2 * step + 8) + Number.MIN_VALUE;
    const pull = [0, 0, 0, 0];
    for (let j = 0; j < DIRECTION_COUNT; j++) {
      const weight = Math.exp((gapTo(extents, j, x, y, z) - top) / softness);
      for (let axis = 0; axis < 3; axis++) pull[axis] += weight * DIRECTIONS[4 * j + axis];
      pull[3] += weight;
    }
    x += 2 * softness * (pull[0] / pull[3]);
    y += 2 * softness * (pull[1] / pull[3]);
    z += 2 * softness * (pull[2] / pull[3]);
  }
  return [x, y, z];
}

/** Grows the radius of a sphere to its farthest finite point. */
function growRadius(sphere: number[], { data, offset, stride }: ArrayStream, count: number): void {
  const { 0: centerX, 1: centerY, 2: centerZ } = sphere;
  let radius = sphere[3];
  for (let i = 0, at = offset; i < count; i++, at += stride) {
    const x = data[at];
    const y = data[at + 1];
    const z = data[at + 2];
    const distance = length3(x - centerX, y - centerY, z - centerZ);
    if (distance > radius && Number.isFinite(0.25 * x + 0.25 * y + 0.25 * z)) radius = distance;
  }
  sphere[3] = radius;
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
  const [input, [{ data, offset, unit }]] = readPoints(call);
  const extents = new Float64Array(DIRECTION_COUNT).fill(-Infinity);
  eachPiece([input], input.count, (streams, _, count) => {
    const workspace = !call.precise && workspaceFor(streams);
    if (workspace) extendWithSimd(workspace, extents, streams[0], count);
    else extend(extents, streams[0], count);
  });
  if (extents[0] === -Infinity) {
    data.set([0, 0, 0, -1], offset);
    return call.out;
  }
  const [most, round] = unit > 1 ? [Number.MAX_VALUE, Number] : [F32_MAX, Math.fround];
  const store = (value: number): number => round(Math.max(-most, Math.min(value, most)));
  const middle = middleOf(extents);
  // Distances are measured from the centre as it will be stored, so rounding it loses no point.
  const spheres = [middle, refineCenter(extents, middle)].map((center) => [
    ...center.map((x) => store(4 * x)),
    0,
  ]);
  eachPiece([input], input.count, ([stream], _, count) => {
    for (const sphere of spheres) growRadius(sphere, stream, count);
  });
  const sphere = spheres[Number(spheres[1][3] < spheres[0][3])];
  const radius = sphere[3] * (1 + 2 ** -50);
  sphere[3] = store(store(radius) < radius ? radius * (1 + 2 ** -23) + 2 ** -149 : radius);
  data.set(sphere, offset);
  return call.out;
}
