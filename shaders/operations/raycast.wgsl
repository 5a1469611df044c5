// The nearest item along each ray. Each invocation tests one ray against one share of the items and records its
// nearest hit, so that few rays keep as many lanes busy as many do. Later dispatches keep the nearest of those.

struct _Nearest {
  index: u32,
  t: f32,
}

// A box around an item, relative to the ray's origin and at a quarter of its size, so that nothing overflows.
struct _Outline {
  center: vec3f,
  halfExtents: vec3f,
}

// The largest of three floats in size, as bits. Only the words that were loaded can show a NaN.
fn _largestBits(x: u32, y: u32, z: u32) -> u32 {
  return max(max(x << 1u, y << 1u), z << 1u) >> 1u;
}

fn _hasNan(x: u32, y: u32, z: u32) -> bool {
  return _largestBits(x, y, z) > 0x7f800000u;
}

fn _isBounded(x: u32, y: u32, z: u32) -> bool {
  return _largestBits(x, y, z) < 0x7f7fffffu;
}

// False for a ray that is not finite or has an empty range. A still ray hits only a solid that it starts in. `w` are its words.
fn _canHit(ray: Ray, w: array<u32, 8>, isSolid: bool) -> bool {
  let isSound = _isBounded(w[0], w[1], w[2]) && _isBounded(w[3], w[4], w[5]) && !_hasNan(w[6], w[7], 0u);
  return isSound && ray.tMin <= ray.tMax && (isSolid || any(ray.direction != vec3f()));
}

fn _outlineAabb(origin: vec3f, box: Aabb) -> _Outline {
  let low = 0.125 * box.min - 0.125 * origin;
  let high = 0.125 * box.max - 0.125 * origin;
  return _Outline(low + high, high - low);
}

fn _outlineSphere(origin: vec3f, sphere: vec4f) -> _Outline {
  return _Outline(0.25 * sphere.xyz - 0.25 * origin, vec3f(0.25 * sphere.w));
}

fn _outlineTriangle(origin: vec3f, v: array<vec3f, 3>) -> _Outline {
  return _outlineAabb(origin, Aabb(min(min(v[0], v[1]), v[2]), max(max(v[0], v[1]), v[2])));
}

fn _distanceToAabb(ray: Ray, box: Aabb, w: array<u32, 6>) -> f32 {
  return select(rayIntersectAabb(ray, box).t, F32_MAX, _hasNan(w[0], w[1], w[2]) || _hasNan(w[3], w[4], w[5]));
}

fn _distanceToSphere(ray: Ray, sphere: vec4f, w: array<u32, 4>) -> f32 {
  return select(F32_MAX, rayIntersectSphere(ray, sphere).t, _isBounded(w[0], w[1], w[2]) && !_hasNan(w[3], 0u, 0u));
}

fn _distanceToTriangle(ray: Ray, v: array<vec3f, 3>, w: array<u32, 9>) -> f32 {
  let t = rayIntersectTriangle(ray, v[0], v[1], v[2]).t;
  return select(F32_MAX, t, _isBounded(w[0], w[1], w[2]) && _isBounded(w[3], w[4], w[5]) && _isBounded(w[6], w[7], w[8]));
}

// Whether the line through the origin passes clear of the outline, by more than any test here rounds.
// The largest component of `heading` is from 1/8 to 1/2. An item with a NaN is never hit, so either answer is right for it.
fn _passesClear(heading: vec3f, outline: _Outline) -> bool {
  let slack = 0x1p-19f * _largest3(abs(outline.center) + outline.halfExtents);
  let reach = outline.halfExtents.yzx * abs(heading.zxy) + outline.halfExtents.zxy * abs(heading.yzx);
  return !all(abs(cross(outline.center, heading)) <= reach + slack);
}

// `_params.spread` shares take turns at the items, so that the lanes of one ray read next to each other.
// The operation supplies `_IS_SOLID`, `_outlineOf` and `_distanceTo` for its kind of item.
// @param shares: u32
// @param spread: u32
// @param run: u32 - the items in a share
// @param firstItem: u32 - the index in the whole call of the first of `items`
// @param items: u32
// @read rays: Ray
// @read items
// @write nearest: _Nearest - for each share and ray, which carries over from the items before
fn _raycastShare(group: u32, lane: u32) {
  let invocation = group * _WORKGROUP_SIZE + lane;
  let rayIndex = invocation % _count();
  let share = invocation / _count();
  if share >= _params.shares {
    return;
  }
  var nearest = _Nearest(0xffffffffu, F32_MAX);
  if _params.firstItem > 0u {
    nearest = _load_nearest(invocation);
  }
  let ray = _load_rays(rayIndex);
  // A still ray is a point, so whatever it hits is on every line through it.
  let heading = select(0.125 * _rescale3(ray.direction), vec3f(0.125), all(ray.direction == vec3f()));
  let canHit = _canHit(ray, _bits_rays(rayIndex), _IS_SOLID);
  let spread = _params.spread;
  let start = (share - share % spread) * _params.run + share % spread;
  let end = select(0u, min(start + spread * _params.run, _params.items), canHit);
  // No later item can beat a hit at the start of the range.
  for (var first = start; first < end && nearest.t > ray.tMin; first += 32u * spread) {
    // Candidates are collected first, so that lanes do not wait on each other's rare full tests.
    var candidates = 0u;
    var bit = 1u;
    for (var i = first; i < min(first + 32u * spread, end); i += spread) {
      candidates |= select(bit, 0u, _passesClear(heading, _outlineOf(ray.origin, _load_items(i))));
      bit <<= 1u;
    }
    for (; candidates != 0u; candidates &= candidates - 1u) {
      let i = first + spread * firstTrailingBit(candidates);
      let t = _distanceTo(ray, _load_items(i), _bits_items(i));
      if t < nearest.t {
        nearest = _Nearest(_params.firstItem + i, t);
      }
    }
  }
  _store_nearest(invocation, nearest);
}

// The nearest among the results at `first` and at every `step` after it.
fn _nearestOf(first: u32, step: u32) -> _Nearest {
  var nearest = _Nearest(0xffffffffu, F32_MAX);
  for (var i = first; i < _params.shares * _count(); i += step) {
    let next = _load_nearest(i);
    if next.t < nearest.t || (next.t == nearest.t && next.index < nearest.index) {
      nearest = next;
    }
  }
  return nearest;
}

// Merges the shares into the first `_params.kept`, in place: no two invocations touch the same result.
// @param shares: u32
// @param kept: u32
// @write nearest: _Nearest
fn _raycastFold(group: u32, lane: u32) {
  let invocation = group * _WORKGROUP_SIZE + lane;
  if invocation < _params.kept * _count() {
    _store_nearest(invocation, _nearestOf(invocation, _params.kept * _count()));
  }
}

// Writes the nearest of each ray's results.
// @param shares: u32
// @read nearest: _Nearest
// @write index: u32
// @write t: f32
fn _raycastFinish(group: u32, lane: u32) {
  let rayIndex = group * _WORKGROUP_SIZE + lane;
  if rayIndex < _count() {
    let nearest = _nearestOf(rayIndex, _count());
    _store_index(rayIndex, nearest.index);
    _store_t(rayIndex, nearest.t);
  }
}
