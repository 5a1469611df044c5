// Skinning by plain loops, in f64.

import { type ArrayArgument, eachPiece } from '../../../arrays/pieces.ts';
import { type ArrayStream, type Batch, ownStream } from '../../../arrays/streams.ts';
import { f32 } from '../../../layout/primitives.ts';
import * as math from '../../../math/index.ts';
import { newVec3, newVec4 } from '../../../math/internal/create.ts';
import { normalizeWeights } from '../../../math/internal/weights.ts';
import { MATRIX_WORDS, SPLIT_DUAL, SPLIT_REAL, SPLIT_STRETCH, SPLIT_WORDS } from '../offsets.ts';

const STRETCH_WORDS = SPLIT_WORDS - SPLIT_STRETCH;

function load(
  { data, offset, stride, width }: ArrayStream,
  index: number,
  into: number[] | Float64Array,
): void {
  for (let k = 0, at = offset + index * stride; k < width; k++) into[k] = data[at + k];
}

function store({ data, offset, stride }: ArrayStream, index: number, vector: math.Vec3): void {
  for (let k = 0, at = offset + index * stride; k < 3; k++) data[at + k] = vector[k];
}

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
    load(matrices, joint, matrix);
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

/** Blends the entries of one vertex's joints into a matrix. */
class Blender {
  /** Where the entries of the vertex's joints are, and their shares, which sum to 1. */
  readonly #entries = new Int32Array(4);
  readonly #fractions = newVec4<math.Vec4>();
  readonly #table: ArrayStream;
  readonly #matrix = math.mat4Identity(new Float64Array(MATRIX_WORDS));
  readonly #rigid = new Float64Array(MATRIX_WORDS);
  readonly #motions = Array.from({ length: 4 }, () => math.dualQuatIdentity());

  constructor(table: ArrayStream) {
    this.#table = table;
  }

  moveTo(joints: ArrayStream, weights: ArrayStream, vertex: number): void {
    const { offset, stride } = this.#table;
    const fractions = this.#fractions;
    load(weights, vertex, fractions);
    const heaviest = normalizeWeights(fractions, fractions);
    for (let slot = 0, at = joints.offset + vertex * joints.stride; slot < 4; slot++) {
      // A joint with no weight is not read, since a NaN in it would spread.
      this.#entries[slot] = offset + stride * joints.data[at + (fractions[slot] > 0 ? slot : heaviest)];
    }
  }

  /** The affine matrix whose first columns are the weighted sums of those that start at that word of each entry. */
  #sum(word: number, columns: number): Float64Array {
    const { data } = this.#table;
    const { 0: a, 1: b, 2: c, 3: d } = this.#entries;
    const { 0: x, 1: y, 2: z, 3: w } = this.#fractions;
    const matrix = this.#matrix;
    for (let column = 0; column < columns; column++) {
      for (let to = 4 * column, at = word + to; to < 4 * column + 3; to++, at++)
        matrix[to] = x * data[a + at] + y * data[b + at] + z * data[c + at] + w * data[d + at];
    }
    return matrix;
  }

  byMatrices(): Float64Array {
    return this.#sum(0, 4);
  }

  byDualQuats(): Float64Array {
    const { data } = this.#table;
    const motions = this.#motions;
    for (let slot = 0; slot < 4; slot++) {
      const { real, dual } = motions[slot];
      const at = this.#entries[slot];
      for (let k = 0; k < 4; k++) {
        real[k] = data[at + SPLIT_REAL + k];
        dual[k] = data[at + SPLIT_DUAL + k];
      }
    }
    const motion = math.dualQuatBlend4(
      motions[0],
      motions[1],
      motions[2],
      motions[3],
      this.#fractions,
      motions[0],
    );
    return math.mat4Multiply(
      math.dualQuatToMat4(motion, this.#rigid),
      this.#sum(SPLIT_STRETCH, 3),
      this.#rigid,
    );
  }
}

/** `table` has each joint's matrix or, if `split`, what {@link splitMatrices} gives. */
export function skinWithLoops(
  table: ArrayStream,
  split: boolean,
  { count: total, inputs, outputs }: Batch<ArrayArgument>,
): void {
  const blender = new Blender(table);
  const [position, normal] = [newVec3<math.Vec3>(), newVec3<math.Vec3>()];
  eachPiece(inputs, total, ([positions, joints, weights, normals], first, count) => {
    for (let i = 0; i < count; i++) {
      blender.moveTo(joints, weights, i);
      const matrix = split ? blender.byDualQuats() : blender.byMatrices();
      load(positions, i, position);
      if (normals) load(normals, i, normal);
      store(outputs[0], first + i, math.mat4TransformPoint(matrix, position, position));
      if (normals) store(outputs[1], first + i, math.mat4TransformNormal(matrix, normal, normal));
    }
  });
}
