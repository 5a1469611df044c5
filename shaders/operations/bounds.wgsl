// The bounds of points in two dispatches: a box for each workgroup, then the box around those.
//
// Floats are handled as integer keys in the same order, which is exact for subnormals too. A box is the
// largest inverted key and the largest key on each axis, so all zeros is the empty box.

// Sixteen boxes, an axis at a time. Lanes that run together grow different ones, so they seldom wait for each other.
var<workgroup> _extremes: array<array<atomic<u32>, 16>, 6>;

fn _keysOf(bits: vec3u) -> vec3u {
  return bits ^ select(vec3u(0x80000000u), vec3u(0xffffffffu), bits >= vec3u(0x80000000u));
}

fn _bitsOfKeys(keys: vec3u) -> vec3u {
  return keys ^ select(vec3u(0xffffffffu), vec3u(0x80000000u), keys >= vec3u(0x80000000u));
}

fn _offerBox(lane: u32, low: vec3u, high: vec3u) {
  for (var axis = 0u; axis < 3u; axis++) {
    atomicMax(&_extremes[axis][lane % 16u], low[axis]);
    atomicMax(&_extremes[axis + 3u][lane % 16u], high[axis]);
  }
}

// The largest keys that were offered, for the three axes from `first` on.
fn _cornerOfExtremes(first: u32) -> vec3u {
  var keys = vec3u();
  for (var slot = 0u; slot < 16u; slot++) {
    keys = max(keys, vec3u(atomicLoad(&_extremes[first][slot]), atomicLoad(&_extremes[first + 1u][slot]), atomicLoad(&_extremes[first + 2u][slot])));
  }
  return keys;
}

// Whether these are the bits of three finite floats.
fn _isFinitePoint(bits: vec3u) -> bool {
  let sizes = bits & vec3u(0x7fffffffu);
  return max(sizes.x, max(sizes.y, sizes.z)) < 0x7f800000u;
}

// The box around the finite points of one workgroup.
// @read points: vec3u per element - the bits of their floats
// @write boxes: array<vec3u, 2> per workgroup
fn _boundsOfGroup(group: u32, lane: u32) {
  let count = _count();
  var low = vec3u();
  var high = vec3u();
  for (var step = 0u; step < _ELEMENTS_PER_INVOCATION; step++) {
    let bits = _load_points(_clampedItemOf(group, lane, step, count));
    let finite = _isFinitePoint(bits);
    low = max(low, select(vec3u(), ~_keysOf(bits), finite));
    high = max(high, select(vec3u(), _keysOf(bits), finite));
  }
  _offerBox(lane, low, high);
  workgroupBarrier();
  if lane == 0u {
    _store_boxes(group, array(_cornerOfExtremes(0u), _cornerOfExtremes(3u)));
  }
}

// The box around those boxes. It runs as one workgroup.
// @read boxes: array<vec3u, 2>
// @write min: vec3u
// @write max: vec3u
fn _boundsOfBoxes(group: u32, lane: u32) {
  // The keys of the empty box that the library uses, from F32_MAX down to -F32_MAX.
  var low = vec3u(0x00800000u);
  var high = low;
  for (var i = lane; i < _count(); i += _WORKGROUP_SIZE) {
    let box = _load_boxes(i);
    low = max(low, box[0]);
    high = max(high, box[1]);
  }
  _offerBox(lane, low, high);
  workgroupBarrier();
  // The box may overwrite the count, which every lane has read.
  storageBarrier();
  if lane == 0u {
    _store_min(0u, _bitsOfKeys(~_cornerOfExtremes(0u)));
    _store_max(0u, _bitsOfKeys(_cornerOfExtremes(3u)));
  }
}
