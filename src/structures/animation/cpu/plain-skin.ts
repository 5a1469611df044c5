// Skinning by plain loops, in f64.

import { PIECE_ELEMENTS, pieceOf } from '../../../arrays/pieces.ts';
import { type ArrayStream, gather, ownStream } from '../../../arrays/streams.ts';
import { f32 } from '../../../layout/primitives.ts';
import * as math from '../../../math/index.ts';
import { newVec3, newVec4 } from '../../../math/internal/create.ts';
import { MATRIX_WORDS, SPLIT_DUAL, SPLIT_REAL, SPLIT_STRETCH, SPLIT_WORDS } from '../offsets.ts';
import { loadElement, storeElement } from './elements.ts';
import type { Attribute, CheckedSkin } from './skin.ts';

const STRETCH_WORDS = SPLIT_WORDS - SPLIT_STRETCH;

/**
 * Splits each matrix into a stretch and then a rigid motion, so that dual quaternions lose no scale, shear or mirror.
 * The rotation is Gram–Schmidt's, which changes smoothly under shear.
 */
export function splitMatrices(matrices: ArrayStream, count: number): ArrayStream {
  const splits = new Float64Array(SPLIT_WORDS * count);
  const [matrix, stretch] = [new Float64Array(MATRIX_WORDS), new Float64Array(MATRIX_WORDS)];
  const [x, y, z] = [newVec3<math.Vec3>(), newVec3<math.Vec3>(), newVec3<math.Vec3>()];
  const rotation = math.quatIdentity();
  const motion = math.dualQuatIdentity();
  for (let joint = 0, at = 0; joint < count; joint++, at += SPLIT_WORDS) {
    loadElement(matrices, joint, matrix);
    math.vec3Cross(math.mat4GetRight(matrix, x), math.mat4GetUp(matrix, y), z);
    math.quatFromRotationMatrix(math.mat4FromBasis(x, math.vec3Cross(z, x, y), z, stretch), rotation);
    math.dualQuatFromRotationTranslation(rotation, math.mat4GetTranslation(matrix, x), motion);
    math.mat4Multiply(math.mat4FromQuat(math.quatConjugate(rotation, rotation), stretch), matrix, stretch);
    for (let k = 0; k < 4; k++) {
      splits[at + SPLIT_REAL + k] = motion.real[k];
      splits[at + SPLIT_DUAL + k] = motion.dual[k];
    }
    for (let k = 0; k < STRETCH_WORDS; k++) splits[at + SPLIT_STRETCH + k] = stretch[k];
  }
  return { ...ownStream(f32, splits), count, width: SPLIT_WORDS, stride: SPLIT_WORDS };
}

/** A piece of a `CheckedSet`. */
interface SetPiece {
  readonly joints: ArrayStream;
  readonly weights: ArrayStream;
  readonly scale: number;
}

/** Blends the entries of one vertex's joints into a matrix. */
class Blender {
  /** Where the entries of the vertex's joints are, and their shares, which sum to 1. */
  readonly #entries: Int32Array;
  readonly #fractions: Float64Array;
  #heaviest = 0;
  readonly #table: ArrayStream;
  readonly #matrix = math.mat4Identity(new Float64Array(MATRIX_WORDS));
  readonly #rigid = new Float64Array(MATRIX_WORDS);
  readonly #motion = math.dualQuatIdentity();

  constructor(table: ArrayStream, sets: number) {
    this.#table = table;
    this.#entries = new Int32Array(4 * sets);
    this.#fractions = new Float64Array(4 * sets);
  }

  /** A negative weight counts as 0, and if none is positive the first joint takes all. */
  moveTo(sets: readonly SetPiece[], vertex: number): void {
    const { offset, stride } = this.#table;
    const entries = this.#entries;
    const fractions = this.#fractions;
    let total = 0;
    let most = 0;
    let heaviest = 0;
    for (let set = 0, slot = 0; set < sets.length; set++) {
      const { joints, weights, scale } = sets[set];
      const jointAt = joints.offset + vertex * joints.stride;
      const weightAt = weights.offset + vertex * weights.stride;
      for (let k = 0; k < 4; k++, slot++) {
        entries[slot] = offset + stride * joints.data[jointAt + k];
        const weight = scale * weights.data[weightAt + k];
        total += fractions[slot] = weight < 0 ? 0 : weight;
        // A branch here would go either way at random.
        heaviest += (slot - heaviest) * Number(weight > most);
        most = Math.max(most, weight);
      }
    }
    if (total === 0) total = fractions[0] = 1;
    for (let slot = 0; slot < fractions.length; slot++) {
      // A joint with no weight is not read, since a NaN in it would spread.
      if (!(fractions[slot] > 0)) entries[slot] = entries[heaviest];
      fractions[slot] /= total;
    }
    this.#heaviest = heaviest;
  }

  /** The affine matrix whose first columns are the weighted sums of those that start at that word of each entry. */
  #sum(word: number, columns: number): Float64Array {
    const { data } = this.#table;
    const entries = this.#entries;
    const fractions = this.#fractions;
    const matrix = this.#matrix;
    // Taking a set at a time lets its entries and fractions stay in registers.
    for (let slot = 0; slot < entries.length; slot += 4) {
      const a = entries[slot] + word;
      const b = entries[slot + 1] + word;
      const c = entries[slot + 2] + word;
      const d = entries[slot + 3] + word;
      const x = fractions[slot];
      const y = fractions[slot + 1];
      const z = fractions[slot + 2];
      const w = fractions[slot + 3];
      for (let at = 0; at < 4 * columns; at += 4) {
        if (slot === 0) matrix[at] = matrix[at + 1] = matrix[at + 2] = 0;
        matrix[at] += x * data[a + at] + y * data[b + at] + z * data[c + at] + w * data[d + at];
        matrix[at + 1] +=
          x * data[a + at + 1] + y * data[b + at + 1] + z * data[c + at + 1] + w * data[d + at + 1];
        matrix[at + 2] +=
          x * data[a + at + 2] + y * data[b + at + 2] + z * data[c + at + 2] + w * data[d + at + 2];
      }
    }
    return matrix;
  }

  byMatrices(): Float64Array {
    return this.#sum(0, 4);
  }

  /** As in `dualQuatBlend4`, each takes the sign that is nearer to the first with the greatest weight. */
  byDualQuats(): Float64Array {
    const { data } = this.#table;
    const entries = this.#entries;
    const motion = this.#motion;
    const { real, dual } = motion;
    const anchor = entries[this.#heaviest] + SPLIT_REAL;
    for (let k = 0; k < 4; k++) real[k] = dual[k] = 0;
    for (let slot = 0; slot < entries.length; slot++) {
      const at = entries[slot];
      let nearness = 0;
      for (let k = 0; k < 4; k++) nearness += data[at + SPLIT_REAL + k] * data[anchor + k];
      const share = nearness < 0 ? -this.#fractions[slot] : this.#fractions[slot];
      for (let k = 0; k < 4; k++) {
        real[k] += share * data[at + SPLIT_REAL + k];
        dual[k] += share * data[at + SPLIT_DUAL + k];
      }
    }
    const rigid = math.dualQuatToMat4(math.dualQuatNormalize(motion, motion), this.#rigid);
    return math.mat4Multiply(rigid, this.#sum(SPLIT_STRETCH, 3), rigid);
  }
}

/** A piece of an attribute with its morph targets added, in `room`. One that has none needs no room. */
function morphed(
  { values, morphs }: Attribute,
  first: number,
  count: number,
  room?: Float64Array,
): ArrayStream {
  const piece = pieceOf(values, first, count);
  if (!room) return piece;
  gather(piece, 0, count, room);
  for (const { offsets, weight } of morphs) {
    const { data, offset, stride } = pieceOf(offsets, first, count);
    for (let i = 0; i < count; i++)
      for (let k = 0; k < 3; k++) room[i * piece.width + k] += weight * data[offset + i * stride + k];
  }
  return ownStream(values.type, room);
}

/** A tangent lies in the surface, so it moves as a direction. A mirror turns its bitangent over. */
function transformTangent(matrix: Float64Array, tangent: math.Vec4, direction: math.Vec3): math.Vec4 {
  for (let k = 0; k < 3; k++) direction[k] = tangent[k];
  math.vec3Normalize(math.mat4TransformDirection(matrix, direction, direction), direction);
  for (let k = 0; k < 3; k++) tangent[k] = direction[k];
  if (math.mat4Determinant(matrix) < 0) tangent[3] = -tangent[3];
  return tangent;
}

/** `table` has each joint's matrix or, if `split`, what {@link splitMatrices} gives. */
export function skinWithLoops(
  table: ArrayStream,
  split: boolean,
  { count: total, sets, attributes }: CheckedSkin,
): void {
  const blender = new Blender(table, sets.length);
  const [position, normal, tangent] = [newVec3<math.Vec3>(), newVec3<math.Vec3>(), newVec4<math.Vec4>()];
  const step = Math.min(total, PIECE_ELEMENTS);
  const rooms = attributes.map((own) =>
    own?.morphs.length ? new Float64Array(own.output.width * step) : undefined,
  );
  const outputs = attributes.map((own) => own?.output);
  for (let first = 0; first < total; first += step) {
    const count = Math.min(step, total - first);
    const [positions, normals, tangents] = attributes.map(
      (own, k) => own && morphed(own, first, count, rooms[k]),
    );
    const pieces = sets.map(({ joints, weights, scale }) => ({
      joints: pieceOf(joints, first, count),
      weights: pieceOf(weights, first, count),
      scale,
    }));
    for (let i = 0; i < count; i++) {
      blender.moveTo(pieces, i);
      const matrix = split ? blender.byDualQuats() : blender.byMatrices();
      // All of a vertex is read first, in case one attribute is written over another.
      if (positions) loadElement(positions, i, position);
      if (normals) loadElement(normals, i, normal);
      if (tangents) loadElement(tangents, i, tangent);
      if (positions)
        storeElement(outputs[0]!, first + i, math.mat4TransformPoint(matrix, position, position));
      if (normals) storeElement(outputs[1]!, first + i, math.mat4TransformNormal(matrix, normal, normal));
      if (tangents) storeElement(outputs[2]!, first + i, transformTangent(matrix, tangent, normal));
    }
  }
}
