// Runs the kernels a piece at a time, so that each piece stays in the cache between its copy in and its copy out.
// Each function gives false if Wasm cannot run.

import type { ItemArray } from '../../../arrays/packing.ts';
import { type ArrayArgument, pieceOf } from '../../../arrays/pieces.ts';
import { type ArrayStream, gather, scatter } from '../../../arrays/streams.ts';
import {
  mat4FromRotationTranslationScale,
  mat4TransformNormal,
} from '../../../operations/map/cpu/simd.generated.ts';
import type { ClipTable } from '../clip.ts';
import type { CheckedCall } from './poses.ts';
import { scratchFor } from './scratch.ts';
import * as kernels from './simd.generated.ts';
import type { Rig } from '../skeleton.ts';
import { checkJoints } from '../vertices.ts';

/** The joints or vertices in a piece. */
const PIECE = 1024;

/** Kernels that take four elements at a time run on past the last, into scratch that is never copied out. */
const roundUp = (count: number): number => (count + 3) & ~3;

export function sampleWithSimd(
  { rig, floats }: ClipTable,
  { count: total, inputs, outputs }: CheckedCall<unknown>,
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
  { count: characters, inputs, outputs }: CheckedCall<unknown>,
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
  { count: total, inputs, outputs }: CheckedCall<unknown>,
): boolean {
  const { width } = table;
  const scratch = scratchFor(width * (joints + 1) + 38 * PIECE);
  if (!scratch) return false;
  const padded = scratch.take(width * (joints + 1)).fill(0, 0, width);
  const entries = padded.subarray(width);
  gather(table, 0, joints, entries);
  // skin.as.ts describes the table's entries.
  for (let at = 0; !split && at < entries.length; at += 16)
    for (let axis = 0; axis < 3; axis++) entries[at + 4 * axis + 3] = entries[at + 12 + axis];
  const [indices, weights] = [scratch.take(4 * PIECE), scratch.take(4 * PIECE)];
  const room = scratch.take(8 * PIECE);
  const influences = room.byteOffset;
  const [given, moved] = [scratch.take(3 * PIECE), scratch.take(3 * PIECE)];
  const matrices = inputs.length > 3 ? scratch.take(16 * PIECE).byteOffset : 0;

  // The joints are checked before anything is written, in the room of the influences, which holds larger pieces.
  for (let first = 0; first < total; first += 2 * PIECE) {
    const count = Math.min(2 * PIECE, total - first);
    const bytes = gatherAsIs(inputs[1], first, count, room);
    const length = roundUp(count * bytes);
    room.fill(0, count * bytes, length);
    if (scratch.load(kernels.largestJoint)(length / 4, influences, bytes) >>> 0 >= joints)
      checkJoints(inputs[1], total, joints);
  }

  const findInfluences = scratch.load(kernels.findInfluences);
  const skin = scratch.load(split ? kernels.skinByDualQuats : kernels.skinByMatrices);
  for (let first = 0; first < total; first += PIECE) {
    const count = Math.min(PIECE, total - first);
    const whole = roundUp(count);
    const jointBytes = gatherAsIs(inputs[1], first, count, indices);
    const weightBytes = gatherAsIs(inputs[2], first, count, weights);
    findInfluences(
      whole,
      indices.byteOffset,
      jointBytes,
      weights.byteOffset,
      weightBytes,
      4 * width,
      influences,
    );
    gather(pieceOf(inputs[0], first, count), 0, count, given);
    skin(count, padded.byteOffset, influences, given.byteOffset, moved.byteOffset, matrices);
    // The normals are read first, in case the positions are written over them.
    if (matrices) gather(pieceOf(inputs[3], first, count), 0, count, given);
    scatter(outputs[0], first, count, moved);
    if (!matrices) continue;
    scratch.load(mat4TransformNormal)(whole, moved.byteOffset, 12, matrices, 64, given.byteOffset, 12);
    scatter(outputs[1], first, count, moved);
  }
  return true;
}
