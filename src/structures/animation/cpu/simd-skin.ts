// Skinning by SIMD, a piece of the vertices at a time.

import type { ItemArray } from '../../../arrays/packing.ts';
import { type ArrayArgument, pieceOf } from '../../../arrays/pieces.ts';
import { type ArrayStream, gather, scatter } from '../../../arrays/streams.ts';
import type { Workspace } from '../../../bulk/workspace.ts';
import { mat4TransformNormal } from '../../../operations/map/cpu/simd.generated.ts';
import { INFLUENCE_WORDS, MATRIX_WORDS } from '../offsets.ts';
import { checkJoints } from '../vertices.ts';
import { roundUp, withScratch } from './scratch.ts';
import {
  addOffsets,
  findInfluences,
  largestJoint,
  readInfluences,
  shareInfluences,
  skinByDualQuats,
  skinByMatrices,
  skinSetsByDualQuats,
  skinSetsByMatrices,
  transformTangents,
} from './simd.generated.ts';
import type { Attribute, CheckedSkin } from './skin.ts';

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

/** Writes the influences of a piece's vertices, whose entries have `size` bytes. */
function gatherInfluences(
  { load }: Workspace,
  sets: CheckedSkin['sets'],
  first: number,
  count: number,
  size: number,
  { indices, weights, influences }: Readonly<Record<'indices' | 'weights' | 'influences', Float32Array>>,
): void {
  const out = influences.byteOffset;
  for (let i = 0; i < sets.length; i++) {
    const jointBytes = gatherAsIs(sets[i].joints, first, count, indices);
    const weightBytes = gatherAsIs(sets[i].weights, first, count, weights);
    if (sets.length === 1)
      return void load(findInfluences)(
        roundUp(count),
        indices.byteOffset,
        jointBytes,
        weights.byteOffset,
        weightBytes,
        size,
        out,
      );
    load(readInfluences)(
      count,
      indices.byteOffset,
      jointBytes,
      weights.byteOffset,
      weightBytes,
      sets[i].scale,
      sets.length,
      out + 4 * INFLUENCE_WORDS * i,
    );
  }
  load(shareInfluences)(count, sets.length, size, out);
}

/** Copies a piece of an attribute to `into`, and adds its morph targets, which go through `room`. */
function gatherMorphed(
  { load }: Workspace,
  { values, morphs, output }: Attribute,
  first: number,
  count: number,
  into: Float32Array,
  room: Float32Array,
): void {
  gather(pieceOf(values, first, count), 0, count, into);
  for (const { offsets, weight } of morphs) {
    gather(pieceOf(offsets, first, count), 0, count, room);
    load(addOffsets)(count, into.byteOffset, output.width, room.byteOffset, weight);
  }
}

/**
 * `table` has an entry for each joint: its matrix or, if `split`, its dual quaternion and stretch. It gives false if
 * Wasm cannot run.
 */
export function skinWithSimd(
  table: ArrayStream,
  split: boolean,
  { count: total, sets, attributes, jointCount }: CheckedSkin,
): boolean {
  const [positions, normals, tangents] = attributes;
  const lengths = {
    entries: table.width * (jointCount + 1),
    indices: 4 * PIECE,
    weights: 4 * PIECE,
    influences: INFLUENCE_WORDS * sets.length * PIECE,
    points: 3 * PIECE,
    moved: 3 * PIECE,
    matrices: MATRIX_WORDS * PIECE,
  };
  return withScratch(lengths, (arrays, workspace) => {
    const { load } = workspace;
    const { entries, influences, points, moved, matrices } = arrays;
    for (const { joints } of sets)
      if (!areBelow(workspace, joints, joints.count === 1 ? 1 : total, jointCount, influences))
        checkJoints(joints, total, jointCount);
    fillEntries(entries, table, jointCount, split);
    const kernels = split ? [skinByDualQuats, skinSetsByDualQuats] : [skinByMatrices, skinSetsByMatrices];
    const skin = load(kernels[Number(sets.length > 1)]);
    const blended = normals || tangents ? matrices.byteOffset : 0;
    // Once the influences are found, the room of the joints and weights is free for these.
    const { indices: ownNormals, weights: ownTangents } = arrays;
    // All the vertices of a mesh with no skin have the same influences, which are found once and copied.
    const isRigid = sets.every(({ joints, weights }) => joints.count === 1 && weights.count === 1);
    if (isRigid) {
      gatherInfluences(workspace, sets, 0, 1, 4 * table.width, arrays);
      const words = INFLUENCE_WORDS * sets.length;
      for (let done = words; done < words * Math.min(total, PIECE); done *= 2)
        influences.copyWithin(done, 0, done);
    }
    for (let first = 0; first < total; first += PIECE) {
      const count = Math.min(PIECE, total - first);
      if (!isRigid) gatherInfluences(workspace, sets, first, count, 4 * table.width, arrays);
      // All of a piece is read first, in case one attribute is written over another.
      if (positions) gatherMorphed(workspace, positions, first, count, points, moved);
      if (normals) gatherMorphed(workspace, normals, first, count, ownNormals, moved);
      if (tangents) gatherMorphed(workspace, tangents, first, count, ownTangents, moved);
      skin(
        count,
        entries.byteOffset,
        influences.byteOffset,
        points.byteOffset,
        moved.byteOffset,
        blended,
        sets.length,
      );
      if (positions) scatter(positions.output, first, count, moved);
      if (normals) {
        load(mat4TransformNormal)(
          roundUp(count),
          moved.byteOffset,
          POINT_BYTES,
          blended,
          4 * MATRIX_WORDS,
          ownNormals.byteOffset,
          POINT_BYTES,
        );
        scatter(normals.output, first, count, moved);
      }
      if (tangents) {
        load(transformTangents)(count, ownTangents.byteOffset, blended);
        scatter(tangents.output, first, count, ownTangents);
      }
    }
  });
}
