// What skinning does before and after it blends the joints: morph targets, and tangents.

import { negateWhere } from '../../../bulk/lanes.as';
import { MATRIX_WORDS } from '../offsets';
import { cross, dot, transformDirection } from './vector.as';

/** Adds packed offsets of 3 floats, times `weight`, to the first three of each value's `width` floats. */
export function addOffsets(count: i32, values: usize, width: i32, offsets: usize, weight: f32): void {
  const weights = f32x4.splat(weight);
  // Where both are packed alike, the lanes need not keep to one vertex.
  const isTight = width == 3;
  const mask = isTight ? i32x4.splat(-1) : i32x4(-1, -1, -1, 0);
  const step = isTight ? 16 : 12;
  for (const end = values + 4 * width * count; values < end; values += 16, offsets += step)
    v128.store(values, f32x4.add(v128.load(values), v128.and(f32x4.mul(v128.load(offsets), weights), mask)));
}

/** Moves each tangent by the axes of its own matrix, in place. A mirror turns its bitangent over. */
export function transformTangents(count: i32, tangents: usize, matrices: usize): void {
  const xyz = i32x4(-1, -1, -1, 0);
  for (; count > 0; count--, tangents += 16, matrices += 4 * MATRIX_WORDS) {
    const x = v128.and(v128.load(matrices), xyz);
    const y = v128.and(v128.load(matrices, 16), xyz);
    const z = v128.and(v128.load(matrices, 32), xyz);
    const tangent = v128.load(tangents);
    const direction = transformDirection(x, y, z, tangent);
    const length = f32x4.sqrt(dot(direction, direction));
    const unit = v128.andnot(f32x4.div(direction, length), f32x4.eq(length, f32x4.splat(0)));
    const isMirror = f32x4.lt(dot(cross(x, y), z), f32x4.splat(0));
    v128.store(tangents, v128.bitselect(unit, negateWhere(isMirror, tangent), xyz));
  }
}
