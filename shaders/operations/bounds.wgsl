// The bounds of points in two dispatches: a box for each workgroup, then the box around those.
//
// Floats are handled as integer keys in the same order, which is exact for subnormals too. A box is the
// largest inverted key and the largest key on each axis, so all zeros is the empty box.

var<workgroup> _extremes: array<atomic<u32>, 6>;

fn _keysOf(bits: vec3u) -> vec3u {
  return bits ^ select(vec3u(0x80000000u), vec3u(0xffffffffu), bits >= vec3u(0x80000000u));
}

fn _bitsOfKeys(keys: vec3u) -> vec3u {
  return keys ^ select(vec3u(0xffffffffu), vec3u(0x80000000u), keys >= vec3u(0x80000000u));
}

// The box around the boxes of all the workgroup's invocations.
fn _workgroupBounds(low: vec3u, high: vec3u) -> array<vec3u, 2> {
  for (var axis = 0u; axis < 3u; axis++) {
    atomicMax(&_extremes[axis], low[axis]);
    atomicMax(&_extremes[axis + 3u], high[axis]);
  }
  workgroupBarrier();
  return array<vec3u, 2>(
    vec3u(atomicLoad(&_extremes[0]), atomicLoad(&_extremes[1]), atomicLoad(&_extremes[2])),
    vec3u(atomicLoad(&_extremes[3]), atomicLoad(&_extremes[4]), atomicLoad(&_extremes[5])),
  );
}

// The box around the finite points of one workgroup.
// @read points: vec3u per element - the bits of their floats
// @write boxes: array<vec3u, 2> per workgroup
fn _boundsOfGroup(group: u32, lane: u32) {
  let size = _WORKGROUP_SIZE * _ELEMENTS_PER_INVOCATION;
  let end = min((group + 1u) * size, _count());
  var low = vec3u();
  var high = vec3u();
  for (var i = group * size + lane; i < end; i += _WORKGROUP_SIZE) {
    let bits = _load_points(i);
    if all((bits & vec3u(0x7fffffffu)) < vec3u(0x7f800000u)) {
      low = max(low, ~_keysOf(bits));
      high = max(high, _keysOf(bits));
    }
  }
  let box = _workgroupBounds(low, high);
  if lane == 0u {
    _store_boxes(group, box);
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
  let box = _workgroupBounds(low, high);
  if lane == 0u {
    _store_min(0u, _bitsOfKeys(~box[0]));
    _store_max(0u, _bitsOfKeys(box[1]));
  }
}
