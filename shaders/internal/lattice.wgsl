// The random values and gradients at the lattice points of noise, as src/math/internal/lattice.ts describes them.
// Saved worlds depend on every bit of them.

// floor(p), modulo 2^32. A plain conversion would saturate. Every step here is exact.
fn _latticeCell(p: vec3f) -> vec3u {
  let cell = floor(p);
  let size = abs(cell);
  let wrapped = vec3u(size - floor(size * 0x1p-32f) * 0x1p32f);
  return select(wrapped, vec3u() - wrapped, cell < vec3f());
}

// p - floor(p). The clamp changes nothing, but keeps a compiler from adding a later term to p first.
fn _latticeFraction(p: vec3f) -> vec3f {
  return saturate(p - floor(p));
}

fn _hashAxis(hash: u32, key: u32, coordinate: u32) -> u32 {
  return hashU32((hash ^ key) + coordinate);
}

fn _latticeHash2(point: vec2u, key: u32) -> u32 {
  return _hashAxis(_hashAxis(0u, key, point.x), key, point.y);
}

fn _latticeHash3(point: vec3u, key: u32) -> u32 {
  return _hashAxis(_latticeHash2(point.xy, key), key, point.z);
}

fn _latticeValue(hash: u32) -> f32 {
  return f32((hash >> 8u) | 1u) * 0x1p-23f - 1.0;
}

fn _latticeJitter(hash: u32) -> vec3f {
  return (vec3f(vec3u(hash, hash >> 10u, hash >> 20u) & vec3u(1023u)) + 0.5) * 0x1p-10f;
}

fn _latticeSlope2(hash: u32, offset: vec2f) -> f32 {
  let cosSin = vec2f(0.9238795325112867, 0.3826834323650898);
  let gradient = select(cosSin, cosSin.yx, (hash & 4u) != 0u);
  return dot(offset, select(gradient, -gradient, (vec2u(hash) & vec2u(1u, 2u)) != vec2u()));
}

fn _latticeSlope3(hash: u32, offset: vec3f) -> f32 {
  let gradient = vec3f(vec3u(((hash >> 16u) * 3u) >> 16u) != vec3u(0u, 1u, 2u));
  return dot(offset, select(gradient, -gradient, (vec3u(hash) & vec3u(1u, 2u, 4u)) != vec3u()));
}
