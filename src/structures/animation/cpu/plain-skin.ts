// Skinning by plain loops, in f64.

import { eachPiece } from '../../../arrays/pieces.ts';
import { type ArrayStream, ownStream } from '../../../arrays/streams.ts';
import { f32 } from '../../../layout/primitives.ts';
import * as math from '../../../math/index.ts';
import type { CheckedCall } from './poses.ts';

/** A split matrix is a dual quaternion, and then the three columns of a stretch in four floats each. */
const SPLIT_WIDTH = 20;

const slots = /* @__PURE__ */ Array.from({ length: 4 }, () => {
  const floats = new Float64Array(SPLIT_WIDTH);
  return { floats, real: floats.subarray(0, 4), dual: floats.subarray(4, 8) };
});
const matrix = /* @__PURE__ */ new Float64Array(16);
const stretch = /* @__PURE__ */ new Float64Array(16);
const x: math.Vec3 = [-0, -0, -0];
const y: math.Vec3 = [-0, -0, -0];
const z: math.Vec3 = [-0, -0, -0];
const weights: math.Vec4 = [-0, -0, -0, -0];
const motion: math.DualQuat = { real: [-0, -0, -0, -0], dual: [-0, -0, -0, -0] };
let splits = /* @__PURE__ */ new Float64Array(0);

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
 * The rotation is Gram–Schmidt's, which changes smoothly under shear. The result lasts until the next call.
 */
export function splitMatrices(matrices: ArrayStream, count: number): ArrayStream {
  if (splits.length < SPLIT_WIDTH * count) splits = new Float64Array(SPLIT_WIDTH * count);
  const [slot] = slots;
  for (let joint = 0; joint < count; joint++) {
    load(matrices, joint, matrix);
    math.vec3Cross(math.mat4GetRight(matrix, x), math.mat4GetUp(matrix, y), z);
    math.mat4FromBasis(x, math.vec3Cross(z, x, y), z, stretch);
    math.quatFromRotationMatrix(stretch, motion.real);
    math.dualQuatFromRotationTranslation(motion.real, math.mat4GetTranslation(matrix, x), slot);
    math.mat4Multiply(
      math.mat4FromQuat(math.quatConjugate(motion.real, motion.real), stretch),
      matrix,
      stretch,
    );
    for (let k = 0; k < 12; k++) slot.floats[8 + k] = stretch[k];
    splits.set(slot.floats, SPLIT_WIDTH * joint);
  }
  return { ...ownStream(f32, splits), count, width: SPLIT_WIDTH, stride: SPLIT_WIDTH };
}

/** `table` has each joint's matrix or, if `split`, what {@link splitMatrices} gives. */
export function skinWithLoops(
  table: ArrayStream,
  split: boolean,
  { count: total, inputs, outputs }: CheckedCall<unknown>,
): void {
  const [a, b, c, d] = slots;
  eachPiece(inputs, total, ([positions, joints, givenWeights, normals], first, count) => {
    for (let i = 0; i < count; i++) {
      load(givenWeights, i, weights);
      const weighted = weights[0] > 0 || weights[1] > 0 || weights[2] > 0 || weights[3] > 0;
      for (let k = 0; k < 4; k++) {
        // A joint with no weight is not read, since a NaN in it would spread.
        if (weights[k] > 0 || (k === 0 && !weighted))
          load(table, joints.data[joints.offset + i * joints.stride + k], slots[k].floats);
        else slots[k].floats.fill(0);
      }
      if (split) {
        math.dualQuatToMat4(math.dualQuatBlend4(a, b, c, d, weights, motion), matrix);
        for (let k = 0; k < 4; k++) slots[k].floats.copyWithin(0, 8);
        math.mat4Blend4(a.floats, b.floats, c.floats, d.floats, weights, stretch);
        stretch.fill(0, 12)[15] = 1;
        math.mat4Multiply(matrix, stretch, matrix);
      } else math.mat4Blend4(a.floats, b.floats, c.floats, d.floats, weights, matrix);
      matrix[3] = matrix[7] = matrix[11] = 0;
      matrix[15] = 1;
      load(positions, i, x);
      if (normals) load(normals, i, y);
      store(outputs[0], first + i, math.mat4TransformPoint(matrix, x, x));
      if (normals) store(outputs[1], first + i, math.mat4TransformNormal(matrix, y, y));
    }
  });
}
