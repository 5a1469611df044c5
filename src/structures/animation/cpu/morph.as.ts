// Morph targets, which are added to the vertices before the joints move them.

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
