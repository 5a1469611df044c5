// Checks the camera of sliceTetrahedra, which is the same on the CPU and the GPU.

import type { FloatArray } from '../../arrays/packing.ts';
import { flattenValue } from '../../arrays/values.ts';
import { mustBe } from '../../core/describe.ts';
import { checkKeys } from '../../core/options.ts';
import { mat4x4f, vec4f } from '../../layout/primitives.ts';
import { mat4Determinant, mat4Equals, mat4Identity, mat4Multiply, mat4Transpose } from '../../math/mat4.ts';
import type { ReadonlyMat4, ReadonlyVec4 } from '../../math/types.ts';
import { SLICE } from './description.ts';

/** The 4D camera that a mesh is sliced for. A point `p` is at `transpose(matrix) × (p − position)` in camera space. */
export interface SliceView {
  /** A 4D rotation whose columns are the camera's axes, from `camera4dMatrix` or `rotor4ToMat4`. Any other throws. */
  readonly matrix: ReadonlyMat4;
  /** Where the camera is in the 4D world. */
  readonly position: ReadonlyVec4;
  /** The camera-space W at which to cut. It is not a world coordinate. The default is 0. */
  readonly sliceOffset?: number;
}

/** A checked copy of a view. */
export interface View {
  readonly matrix: FloatArray;
  readonly position: FloatArray;
  readonly sliceOffset: number;
}

/** It is rounded to f32, unless it is `precise`. */
export function readView(view: SliceView, precise = false): View {
  checkKeys(`${SLICE}: view`, view ?? null, ['matrix', 'position', 'sliceOffset']);
  const Floats = precise ? Float64Array : Float32Array;
  const matrix = new Floats(flattenValue(mat4x4f, view.matrix, `${SLICE}: view.matrix`));
  const position = new Floats(flattenValue(vec4f, view.position, `${SLICE}: view.position`));
  const { sliceOffset = 0 } = view;
  // A 3D view matrix would skew the cut, and a mirror would turn every triangle inside out.
  const square = mat4Multiply(mat4Transpose(matrix), matrix);
  if (!mat4Equals(square, mat4Identity(), 1e-3) || !(mat4Determinant(matrix) > 0))
    throw new RangeError(`${SLICE}: view.matrix is [${matrix.join(', ')}]; it must be a 4D rotation`);
  if (!position.every(Number.isFinite))
    throw new RangeError(`${SLICE}: view.position is [${position.join(', ')}]; it must be finite`);
  if (typeof sliceOffset !== 'number' || !Number.isFinite(Math.fround(sliceOffset)))
    throw new RangeError(mustBe(`${SLICE}: view.sliceOffset`, sliceOffset, 'a finite number'));
  return { matrix, position, sliceOffset: precise ? sliceOffset : Math.fround(sliceOffset) };
}
