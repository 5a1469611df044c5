// The weight of a corner that is `offset` away on each axis: Perlin's quintic, in a form that does not cancel.
fn _fade(offset: vec3f) -> vec3f {
  let s = 0.5 - abs(offset);
  return 0.5 + s * (1.875 + s * s * (6.0 * s * s - 5.0));
}

// Interpolates the corners of the cell around `p`, which hold gradients for Perlin noise, or else values.
fn _gridNoise2(p: vec2f, key: u32, isGradient: bool) -> f32 {
  let cell = _latticeCell(p.xyy).xy;
  var sum = 0.0;
  for (var i = 0u; i < 4u; i++) {
    let corner = vec2u(i >> 1u, i & 1u);
    let offset = _latticeFraction(p.xyy).xy - vec2f(corner);
    let hash = _latticeHash2(cell + corner, key);
    let weights = _fade(offset.xyy);
    sum += weights.x * weights.y * select(_latticeValue(hash), _latticeSlope2(hash, offset), isGradient);
  }
  return sum;
}

fn _gridNoise3(p: vec3f, key: u32, isGradient: bool) -> f32 {
  let cell = _latticeCell(p);
  var sum = 0.0;
  for (var i = 0u; i < 8u; i++) {
    let corner = vec3u(i >> 2u, (i >> 1u) & 1u, i & 1u);
    let offset = _latticeFraction(p) - vec3f(corner);
    let hash = _latticeHash3(cell + corner, key);
    let weights = _fade(offset);
    sum += weights.x * weights.y * weights.z * select(_latticeValue(hash), _latticeSlope3(hash, offset), isGradient);
  }
  return sum;
}

fn noiseValue2(p: vec2f, seed: u32) -> f32 {
  return _gridNoise2(p, hashU32(seed), false);
}

fn noiseValue3(p: vec3f, seed: u32) -> f32 {
  return _gridNoise3(p, hashU32(seed), false);
}

fn noisePerlin2(p: vec2f, seed: u32) -> f32 {
  return 1.513 * _gridNoise2(p, hashU32(seed), true);
}

fn noisePerlin3(p: vec3f, seed: u32) -> f32 {
  return 0.9649 * _gridNoise3(p, hashU32(seed), true);
}
