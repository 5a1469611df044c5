// How much a corner counts, given how far inside its reach the point is, as a difference of squares.
fn _simplexFalloff(depth: f32) -> f32 {
  let t = max(depth, 0.0);
  return t * t * (t * t);
}

fn noiseSimplex2(p: vec2f, seed: u32) -> f32 {
  let key = hashU32(seed);
  let cell = _latticeCell(p.xyy).xy;
  let odd = cell.y & 1u;
  let inCell = _latticeFraction(p.xyy).xy + (_latticeJitter(key).xy + vec2f(0.0, f32(odd)));
  let skewed = vec2f(inCell.x + 0.5 * inCell.y, inCell.y);
  let within = fract(skewed);
  let rank = select(vec2i(0, 1), vec2i(1, 0), within.x >= within.y);
  var sum = 0.0;
  for (var corner = 0; corner < 3; corner++) {
    let uv = vec2i(skewed) + ((rank + corner) >> vec2u(1u));
    let point = vec2i(2 * uv.x - uv.y, uv.y);
    let hash = _latticeHash2(vec2u(2u * cell.x, cell.y - odd) + bitcast<vec2u>(point), key);
    let offset = inCell - vec2f(point) * vec2f(0.5, 1.0);
    sum += _simplexFalloff(0.8 - dot(offset, offset)) * _latticeSlope2(hash, offset);
  }
  return 11.565 * sum;
}

fn noiseSimplex3(p: vec3f, seed: u32) -> f32 {
  let key = hashU32(seed);
  let cell = _latticeCell(p);
  let inCell = _latticeFraction(p) + _latticeJitter(key);
  let skewed = inCell.yxx + inCell.zzy;
  let within = fract(skewed);
  let over = vec3i(within.xxy >= within.yzz);
  let rank = vec3i(1 + over.x + over.y, 2 - over.x + over.z, 3 - over.y - over.z);
  var sum = 0.0;
  for (var corner = 0; corner < 4; corner++) {
    let uvw = vec3i(skewed) + ((rank + corner) >> vec3u(2u));
    let halves = uvw.yxx + uvw.zzy - uvw;
    let hash = _latticeHash3(2u * cell + bitcast<vec3u>(halves), key);
    let offset = inCell - 0.5 * vec3f(halves);
    sum += _simplexFalloff(0.5 - dot(offset, offset)) * _latticeSlope3(hash, offset);
  }
  return 76.88 * sum;
}

fn noiseFbm2(p: vec2f, seed: u32, octaves: u32, gain: f32) -> f32 {
  var point = clamp(p, vec2f(-0x1p100f), vec2f(0x1p100f));
  var sumAndTotal = vec2f();
  var amplitude = 1.0;
  for (var octave = 0u; octave < min(octaves, 24u); octave++) {
    sumAndTotal += amplitude * vec2f(noiseSimplex2(point, seed + octave * 0x632be5abu), 1.0);
    amplitude *= saturate(gain);
    point *= 2.0;
  }
  return sumAndTotal.x / max(sumAndTotal.y, 1.0);
}

fn noiseFbm3(p: vec3f, seed: u32, octaves: u32, gain: f32) -> f32 {
  var point = clamp(p, vec3f(-0x1p100f), vec3f(0x1p100f));
  var sumAndTotal = vec2f();
  var amplitude = 1.0;
  for (var octave = 0u; octave < min(octaves, 24u); octave++) {
    sumAndTotal += amplitude * vec2f(noiseSimplex3(point, seed + octave * 0x632be5abu), 1.0);
    amplitude *= saturate(gain);
    point *= 2.0;
  }
  return sumAndTotal.x / max(sumAndTotal.y, 1.0);
}
