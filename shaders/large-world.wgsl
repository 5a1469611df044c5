const SPLIT_CELL_SIZE: f32 = 256.0;

fn vec3SplitSubtract(cell: vec3i, offset: vec3f, originCell: vec3i, originOffset: vec3f) -> vec3f {
  // The distance between two cells may not fit an i32, but it always fits a u32.
  let cells = vec3f(bitcast<vec3u>(max(cell, originCell)) - bitcast<vec3u>(min(cell, originCell)));
  return select(cells, -cells, cell < originCell) * SPLIT_CELL_SIZE + (offset - originOffset);
}
