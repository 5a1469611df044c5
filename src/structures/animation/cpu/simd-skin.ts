// Skinning by SIMD, a piece of the vertices at a time.

import type { ItemArray } from '../../../arrays/packing.ts';
import { type ArrayArgument, pieceOf } from '../../../arrays/pieces.ts';
import { type ArrayStream, type Batch, gather, scatter } from '../../../arrays/streams.ts';
import type { Workspace } from '../../../bulk/workspace.ts';
import { mat4TransformNormal } from '../../../operations/map/cpu/simd.generated.ts';
import { INFLUENCE_WORDS, MATRIX_WORDS } from '../offsets.ts';
import { checkJoints } from '../vertices.ts';
import { roundUp, withScratch } from './scratch.ts';
import { findInfluences, largestJoint, skinByDualQuats, skinByMatrices } from './simd.generated.ts';

/** The vertices in a piece. */
const PIECE = 1024;
const POINT_BYTES = 12;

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

/** Whether the joints of `total` vertices are all below `limit`. They are copied through `room`. */
function areBelow(
  { load }: Workspace,
  joints: ArrayArgument,
  total: number,
  limit: number,
  room: Float32Array,
): boolean {
  for (let first = 0, step = room.length / 4; first < total; first += step) {
    const count = Math.min(step, total - first);
    const bytes = gatherAsIs(joints, first, count, room);
    // A vertex's four joints take as many words as one of them takes bytes.
    const words = count * bytes;
    room.fill(0, words, roundUp(words));
    if (load(largestJoint)(roundUp(words) / 4, room.byteOffset, bytes) >>> 0 >= limit) return false;
  }
  return true;
}

/** Copies the table in as skin.as.ts reads it: after an entry of zeros, and with each translation beside its axes. */
function fillEntries(entries: Float32Array, table: ArrayStream, joints: number, split: boolean): void {
  entries.fill(0, 0, table.width);
  gather(table, 0, joints, entries.subarray(table.width));
  if (split) return;
  for (let at = MATRIX_WORDS; at < entries.length; at += MATRIX_WORDS)
    for (let axis = 0; axis < 3; axis++) entries[at + 4 * axis + 3] = entries[at + 12 + axis];
}

/**
 * `table` has an entry for each of the `joints`: its matrix or, if `split`, its dual quaternion and stretch. It gives
 * false if Wasm cannot run.
 */
export function skinWithSimd(
  table: ArrayStream,
  joints: number,
  split: boolean,
  { count: total, inputs, outputs }: Batch<ArrayArgument>,
): boolean {
  const [positions, vertexJoints, vertexWeights, normals] = inputs;
  const lengths = {
    entries: table.width * (joints + 1),
    indices: 4 * PIECE,
    weights: 4 * PIECE,
    influences: INFLUENCE_WORDS * PIECE,
    given: 3 * PIECE,
    moved: 3 * PIECE,
    matrices: MATRIX_WORDS * PIECE,
  };
  return withScratch(
    lengths,
    ({ entries, indices, weights, influences, given, moved, matrices }, workspace) => {
      if (!areBelow(workspace, vertexJoints, total, joints, influences))
        checkJoints(vertexJoints, total, joints);
      fillEntries(entries, table, joints, split);
      const find = workspace.load(findInfluences);
      const skin = workspace.load(split ? skinByDualQuats : skinByMatrices);
      const blended = normals ? matrices.byteOffset : 0;
      for (let first = 0; first < total; first += PIECE) {
        const count = Math.min(PIECE, total - first);
        const whole = roundUp(count);
        const jointBytes = gatherAsIs(vertexJoints, first, count, indices);
        const weightBytes = gatherAsIs(vertexWeights, first, count, weights);
        find(
          whole,
          indices.byteOffset,
          jointBytes,
          weights.byteOffset,
          weightBytes,
          4 * table.width,
          influences.byteOffset,
        );
        gather(pieceOf(positions, first, count), 0, count, given);
        skin(count, entries.byteOffset, influences.byteOffset, given.byteOffset, moved.byteOffset, blended);
        // The normals are read first, in case the positions are written over them.
        if (normals) gather(pieceOf(normals, first, count), 0, count, given);
        scatter(outputs[0], first, count, moved);
        if (!normals) continue;
        const transform = workspace.load(mat4TransformNormal);
        transform(
          whole,
          moved.byteOffset,
          POINT_BYTES,
          blended,
          4 * MATRIX_WORDS,
          given.byteOffset,
          POINT_BYTES,
        );
        scatter(outputs[1], first, count, moved);
      }
    },
  );
}
