// A tight sphere around points, by the method in src/operations/sphere/description.ts. All is at a quarter of the
// points' scale, so that no difference overflows.
//
// `extents` starts as zeros, and takes the integer keys of 68 maxima: how far the points extend in each direction, and
// then how far they are from each of the two centres.

// The point, and 1 if it is there and finite.
fn _quarterPoint(i: u32) -> vec4f {
  if i < _count() {
    let bits = _load_points(i);
    if all((bits & vec3u(0x7fffffffu)) < vec3u(0x7f800000u)) {
      return vec4f(0.25 * bitcast<vec3f>(bits), 1.0);
    }
  }
  return vec4f();
}

fn _extent(j: u32) -> f32 {
  return bitcast<f32>(_bitsOfKeys(vec3u(_load_extents(j))).x);
}

// Few invocations have a new maximum, so looking first keeps the rest from contending.
fn _extend(j: u32, value: f32) {
  let key = _keysOf(vec3u(bitcast<u32>(value))).x;
  if key > _load_extents(j) {
    _atomicMax_extents(j, key);
  }
}

// @param directions: array<vec4f, 66>
// @read points: vec3u per element - the bits of their floats
// @atomic extents: u32
fn _sphereExtents(group: u32, lane: u32) {
  var most: array<f32, 66>;
  for (var j = 0u; j < 66u; j++) {
    most[j] = -0x1p127f;
  }
  for (var step = 0u; step < _ELEMENTS_PER_INVOCATION; step++) {
    let p = _quarterPoint(_itemOf(group, lane, step));
    if p.w > 0.0 {
      for (var j = 0u; j < 66u; j++) {
        most[j] = max(most[j], dot(_params.directions[j], p));
      }
    }
  }
  for (var j = 0u; j < 66u; j++) {
    _extend(j, most[j]);
  }
}

// The middle of the box, and a better centre. It runs as one invocation.
// @param directions: array<vec4f, 66>
// @read extents: u32
// @write centers: vec4f
fn _sphereCenters(group: u32, lane: u32) {
  var center = vec4f();
  for (var j = 0u; j < 66u; j++) {
    // Only the directions of the box's faces have a component of ±1.
    center += 0.5 * _extent(j) * trunc(_params.directions[j]);
  }
  _store_centers(0u, center);
  // Each of 24 steps descends a soft maximum of the gaps to the planes. Unlike a hard one, it has no ties that the CPU
  // could break the other way.
  for (var sharpness = 8.0; sharpness < 56.0; sharpness += 2.0) {
    var top = 0.0;
    for (var j = 0u; j < 66u; j++) {
      top = max(top, abs(_extent(j) - dot(_params.directions[j], center)));
    }
    let softness = top / sharpness + 0x1p-126f;
    var pull = vec4f();
    var total = 0.0;
    for (var j = 0u; j < 66u; j++) {
      let weight = exp((_extent(j) - dot(_params.directions[j], center) - top) / softness);
      pull += weight * _params.directions[j];
      total += weight;
    }
    center += 2.0 * softness * (pull / total);
  }
  _store_centers(1u, clamp(center, vec4f(-0.25 * F32_MAX), vec4f(0.25 * F32_MAX)));
}

// @read points: vec3u per element
// @read centers: vec4f
// @atomic extents: u32
fn _sphereRadii(group: u32, lane: u32) {
  for (var j = 0u; j < 2u; j++) {
    var most = -1.0;
    for (var step = 0u; step < _ELEMENTS_PER_INVOCATION; step++) {
      let p = _quarterPoint(_itemOf(group, lane, step));
      if p.w > 0.0 {
        most = max(most, vec3Length(p.xyz - _load_centers(j).xyz));
      }
    }
    _extend(66u + j, most);
  }
}

// Writes the smaller sphere. It runs as one invocation.
// @read extents: u32
// @read centers: vec4f
// @write sphere: vec4f
fn _sphereChoose(group: u32, lane: u32) {
  var sphere = vec4f(0.0, 0.0, 0.0, -1.0);
  if _load_extents(66u) >= 0x80000000u {
    let j = u32(_extent(67u) < _extent(66u));
    // The margin covers the rounding of a distance, and subnormals that were flushed.
    let radius = _extent(66u + j) * (1.0 + 0x1p-20f) + 0x1p-122f;
    sphere = 4.0 * vec4f(_load_centers(j).xyz, min(radius, 0.25 * F32_MAX));
  }
  _store_sphere(0u, sphere);
}
