// The nth cell to search on one axis, nearest first.
fn _worleyCell(fraction: f32, n: u32) -> i32 {
  var order = array<i32, 4>(0, 1, -1, 2);
  return select(order[n], -order[n], fraction < 0.5);
}

// The squared distance to a cell on one axis.
fn _worleySquaredGap(fraction: f32, cell: i32) -> f32 {
  let gap = max(abs(f32(cell) + 0.5 - fraction) - 0.5, 0.0);
  return gap * gap;
}

fn noiseWorley2(p: vec2f, seed: u32) -> f32 {
  let key = hashU32(seed);
  let cell = _latticeCell(p.xyy).xy;
  let fraction = _latticeFraction(p.xyy).xy;
  var nearest = 2.0;
  for (var a = 0u; a < 4u; a++) {
    let i = _worleyCell(fraction.x, a);
    for (var b = 0u; b < 4u; b++) {
      let j = _worleyCell(fraction.y, b);
      if _worleySquaredGap(fraction.x, i) + _worleySquaredGap(fraction.y, j) >= nearest {
        break;
      }
      let hash = _latticeHash2(cell + bitcast<vec2u>(vec2i(i, j)), key);
      let offset = vec2f(vec2i(i, j)) + _latticeJitter(hash).xy - fraction;
      nearest = min(nearest, dot(offset, offset));
    }
  }
  return sqrt(nearest);
}

fn noiseWorley3(p: vec3f, seed: u32) -> f32 {
  let key = hashU32(seed);
  let cell = _latticeCell(p);
  let fraction = _latticeFraction(p);
  var nearest = 3.0;
  for (var a = 0u; a < 4u; a++) {
    let i = _worleyCell(fraction.x, a);
    for (var b = 0u; b < 4u; b++) {
      let j = _worleyCell(fraction.y, b);
      let gapXy = _worleySquaredGap(fraction.x, i) + _worleySquaredGap(fraction.y, j);
      for (var c = 0u; c < 4u; c++) {
        let k = _worleyCell(fraction.z, c);
        if gapXy + _worleySquaredGap(fraction.z, k) >= nearest {
          break;
        }
        let hash = _latticeHash3(cell + bitcast<vec3u>(vec3i(i, j, k)), key);
        let offset = vec3f(vec3i(i, j, k)) + _latticeJitter(hash) - fraction;
        nearest = min(nearest, dot(offset, offset));
      }
    }
  }
  return sqrt(nearest);
}
