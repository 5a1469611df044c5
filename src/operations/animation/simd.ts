// Runs the kernels a piece at a time, so that each piece stays in the cache between its copy in and its copy out.
// Each function gives false if Wasm cannot run.

import type { ItemArray } from '../../arrays/packing.ts';
import { type ArrayArgument, pieceOf } from '../../arrays/pieces.ts';
import { type ArrayStream, gather, scatter } from '../../arrays/streams.ts';
import { mat4FromRotationTranslationScale, mat4TransformNormal } from '../map/simd.generated.ts';
import type { ClipTable } from './clip.ts';
import type { Reading } from './poses.ts';
import { scratchFor } from './scratch.ts';
import * as kernels from './simd.generated.ts';
import type { Rig } from './skeleton.ts';
import { checkJoints } from './vertices.ts';

/** The joints or vertices in a piece. */
const PIECE = 1024;

/** Kernels that take four elements at a time run on past the last, into scratch that is never copied out. */
const roundUp = (count: number): number => (count + 3) & ~3;

export function sampleWithSimd(
  { rig, floats }: ClipTable,
  { count: total, inputs, outputs }: Reading<unknown>,
): boolean {
  const joints = rig.forest.count;
  const step = roundUp(Math.ceil(PIECE / joints));
  const scratch = scratchFor(step * (11 + 10 * joints), floats.byteLength);
  if (!scratch) return false;
  const kernel = scratch.load(kernels.sampleClip);
  const table = scratch.addressOf(floats);
  const times = scratch.take(step);
  const work = scratch.take(10 * step).byteOffset;
  const parts = outputs.map(({ width }) => scratch.take(width * joints * step));
  const [rotations, translations, scales] = parts.map(({ byteOffset }) => byteOffset);
  for (let first = 0; first < total; first += step) {
    const count = Math.min(step, total - first);
    gather(pieceOf(inputs[0], first, count), 0, count, times);
    kernel(roundUp(count), first, joints, table, times.byteOffset, work, rotations, translations, scales);
    for (let k = 0; k < 3; k++) scatter(outputs[k], first * joints, count * joints, parts[k]);
  }
  return true;
}

export function composeWithSimd(
  { forest, table }: Rig,
  { count: characters, inputs, outputs }: Reading<unknown>,
): boolean {
  const joints = forest.count;
  const step = joints * Math.ceil(PIECE / 2 / joints);
  const scratch = scratchFor(26 * roundUp(step), table.byteLength);
  if (!scratch) return false;
  const address = scratch.addressOf(table);
  const parts = [4, 3, 3, 16].map((width) => scratch.take(width * roundUp(step)));
  const [rotations, translations, scales, matrices] = parts.map(({ byteOffset }) => byteOffset);
  const makeLocals = scratch.load(mat4FromRotationTranslationScale);
  const compose = scratch.load(kernels.skinMatrices);
  for (let first = 0, total = characters * joints; first < total; first += step) {
    const count = Math.min(step, total - first);
    for (let k = 0; k < 3; k++) gather(pieceOf(inputs[k], first, count), 0, count, parts[k]);
    makeLocals(roundUp(count), matrices, 64, rotations, 16, translations, 12, scales, 12);
    compose(count / joints, joints, address, matrices);
    scatter(outputs[0], first, count, parts[3]);
  }
  return true;
}

/** Copies a piece of joints or weights into `room` in their own type, and gives the bytes that each takes. */
function gatherAsIs(input: ArrayArgument, first: number, count: number, room: Float32Array): number {
  const stream = pieceOf(input, first, count);
  const Items = stream.data.constructor as new (
    buffer: ArrayBufferLike,
    at: number,
    length: number,
  ) => ItemArray;
  gather(stream, 0, count, new Items(room.buffer, room.byteOffset, 4 * count));
  return stream.data.BYTES_PER_ELEMENT;
}

/** `table` has an entry for each of the `joints`: its matrix or, if `split`, its dual quaternion and stretch. */
export function skinWithSimd(
  table: ArrayStream,
  joints: number,
  split: boolean,
  { count: total, inputs, outputs }: Reading<unknown>,
): boolean {
  const scratch = scratchFor(table.width * (joints + 1) + 40 * PIECE);
  if (!scratch) return false;
  // A last entry of zeros stands in for the joints that have no weight.
  const entries = scratch.take(table.width * (joints + 1)).fill(0, table.width * joints);
  gather(table, 0, joints, entries);
  const rooms = [3, 4, 4, 3, 3, 3, 16, 4].map((width) => scratch.take(width * PIECE));
  const [positions, indices, weights, normals, moved, turned, matrices, shares] = rooms.map(
    ({ byteOffset }) => byteOffset,
  );

  const largestJoint = scratch.load(kernels.largestJoint);
  for (let first = 0; first < total; first += PIECE) {
    const count = Math.min(PIECE, total - first);
    if (largestJoint(count, indices, gatherAsIs(inputs[1], first, count, rooms[1])) >>> 0 >= joints)
      checkJoints(inputs[1], total, joints);
  }

  const skin = scratch.load(split ? kernels.skinByDualQuats : kernels.skinByMatrices);
  const hasNormals = inputs.length > 3;
  for (let first = 0; first < total; first += PIECE) {
    const count = Math.min(PIECE, total - first);
    gather(pieceOf(inputs[0], first, count), 0, count, rooms[0]);
    const jointBytes = gatherAsIs(inputs[1], first, count, rooms[1]);
    scratch.load(kernels.weightShares)(
      roundUp(count),
      weights,
      gatherAsIs(inputs[2], first, count, rooms[2]),
      shares,
    );
    const kept = hasNormals ? matrices : 0;
    skin(count, entries.byteOffset, joints, positions, indices, jointBytes, shares, moved, kept);
    if (hasNormals) {
      gather(pieceOf(inputs[3], first, count), 0, count, rooms[3]);
      scratch.load(mat4TransformNormal)(roundUp(count), turned, 12, matrices, 64, normals, 12);
      scatter(outputs[1], first, count, rooms[5]);
    }
    scatter(outputs[0], first, count, rooms[4]);
  }
  return true;
}
