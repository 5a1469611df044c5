// A tight sphere around points, by the method in src/operations/sphere/description.ts. All is at a quarter of the
// points' scale, so that no difference overflows.
//
// `extents` starts as zeros, and takes the integer keys of 68 maxima: how far the points extend in each direction, and
// then how far they are from each of the two centres.

// A lane's points. They stay in registers while it goes through the directions, which are too many to keep a maximum for.
var<private> _points: array<vec3f, _ELEMENTS_PER_INVOCATION>;

// Loads `_points`, and says whether any is finite. One that is takes the place of the rest, which changes no maximum.
fn _loadPoints(group: u32, lane: u32) -> bool {
  let count = _count();
  var bits: array<vec3u, _ELEMENTS_PER_INVOCATION>;
  var finite = vec3u(0xffffffffu);
  for (var step = 0u; step < _ELEMENTS_PER_INVOCATION; step++) {
    bits[step] = _load_points(_clampedItemOf(group, lane, step, count));
    finite = select(finite, bits[step], _isFinitePoint(bits[step]));
  }
  if !_isFinitePoint(finite) {
    return false;
  }
  for (var step = 0u; step < _ELEMENTS_PER_INVOCATION; step++) {
    _points[step] = 0.25 * bitcast<vec3f>(select(finite, bits[step], _isFinitePoint(bits[step])));
  }
  return true;
}

fn _extent(j: u32) -> f32 {
  return bitcast<f32>(_bitsOfKeys(vec3u(_load_extents(j))).x);
}

// The maxima of one workgroup.
var<workgroup> _ownExtents: array<atomic<u32>, 68>;

// Few lanes have a new maximum, so looking first keeps the rest from contending.
fn _extend(j: u32, value: f32) {
  let key = _keysOf(vec3u(bitcast<u32>(value))).x;
  if key > atomicLoad(&_ownExtents[j]) {
    atomicMax(&_ownExtents[j], key);
  }
}

// Adds the workgroup's maxima from `first` to before `end` to those of all the points. Every lane must call it.
fn _shareExtents(lane: u32, first: u32, end: u32) {
  workgroupBarrier();
  for (var j = first + lane; j < end; j += _WORKGROUP_SIZE) {
    let key = atomicLoad(&_ownExtents[j]);
    if key > _load_extents(j) {
      _atomicMax_extents(j, key);
    }
  }
}

// @param directions: array<vec4f, 66>
// @read points: vec3u per element - the bits of their floats
// @atomic extents: u32
fn _sphereExtents(group: u32, lane: u32) {
  if _loadPoints(group, lane) {
    for (var j = 0u; j < 33u; j++) {
      let direction = _params.directions[j].xyz;
      var least = 0x1p127f;
      var most = -least;
      for (var step = 0u; step < _ELEMENTS_PER_INVOCATION; step++) {
        let along = dot(direction, _points[step]);
        least = min(least, along);
        most = max(most, along);
      }
      _extend(j, most);
      _extend(65u - j, -least);
    }
  }
  _shareExtents(lane, 0u, 66u);
}

const _DIRECTIONS_PER_LANE: u32 = 66u / _WORKGROUP_SIZE;

var<workgroup> _laneTops: array<f32, _WORKGROUP_SIZE>;
var<workgroup> _laneSums: array<vec4f, _WORKGROUP_SIZE>;

// The largest of the lanes' values. Every lane must call it, and a barrier must come between two calls.
fn _largestOfLanes(lane: u32, value: f32) -> f32 {
  _laneTops[lane] = value;
  workgroupBarrier();
  var top = value;
  for (var i = 0u; i < _WORKGROUP_SIZE; i++) {
    top = max(top, _laneTops[i]);
  }
  return top;
}

// The same for their sum.
fn _sumOfLanes(lane: u32, value: vec4f) -> vec4f {
  _laneSums[lane] = value;
  workgroupBarrier();
  var sum = vec4f();
  for (var i = 0u; i < _WORKGROUP_SIZE; i++) {
    sum += _laneSums[i];
  }
  return sum;
}

// The middle of the box, and a better centre. It runs as one workgroup, whose lanes divide the directions evenly.
// @param directions: array<vec4f, 66>
// @read extents: u32
// @write centers: vec4f
fn _sphereCenters(group: u32, lane: u32) {
  // Each is a direction, and how far the points extend in it.
  var planes: array<vec4f, _DIRECTIONS_PER_LANE>;
  var middle = vec3f();
  for (var k = 0u; k < _DIRECTIONS_PER_LANE; k++) {
    let j = lane * _DIRECTIONS_PER_LANE + k;
    planes[k] = vec4f(_params.directions[j].xyz, _extent(j));
    // Only the directions of the box's faces have a component of ±1.
    middle += 0.5 * planes[k].w * trunc(planes[k].xyz);
  }
  middle = _sumOfLanes(lane, vec4f(middle, 0.0)).xyz;
  var center = middle;
  // Each of 24 steps descends a soft maximum of the gaps to the planes. Unlike a hard one, it has no ties that the CPU
  // could break the other way.
  for (var sharpness = 8.0; sharpness < 56.0; sharpness += 2.0) {
    var top = 0.0;
    for (var k = 0u; k < _DIRECTIONS_PER_LANE; k++) {
      top = max(top, abs(planes[k].w - dot(planes[k].xyz, center)));
    }
    top = _largestOfLanes(lane, top);
    let softness = top / sharpness + 0x1p-126f;
    // The weighted sum of the directions, and the sum of the weights.
    var pull = vec4f();
    for (var k = 0u; k < _DIRECTIONS_PER_LANE; k++) {
      pull += exp((planes[k].w - dot(planes[k].xyz, center) - top) / softness) * vec4f(planes[k].xyz, 1.0);
    }
    pull = _sumOfLanes(lane, pull);
    center += 2.0 * softness * (pull.xyz / pull.w);
  }
  if lane == 0u {
    _store_centers(0u, vec4f(middle, 0.0));
    _store_centers(1u, vec4f(clamp(center, vec3f(-0.25 * F32_MAX), vec3f(0.25 * F32_MAX)), 0.0));
  }
}

// @read points: vec3u per element
// @read centers: vec4f
// @atomic extents: u32
fn _sphereRadii(group: u32, lane: u32) {
  let count = _count();
  var most = vec2f(-1.0);
  for (var step = 0u; step < _ELEMENTS_PER_INVOCATION; step++) {
    let bits = _load_points(_clampedItemOf(group, lane, step, count));
    let finite = _isFinitePoint(bits);
    let point = 0.25 * bitcast<vec3f>(select(vec3u(), bits, finite));
    let distances = vec2f(vec3Length(point - _load_centers(0u).xyz), vec3Length(point - _load_centers(1u).xyz));
    most = select(most, max(most, distances), finite);
  }
  _extend(66u, most.x);
  _extend(67u, most.y);
  _shareExtents(lane, 66u, 68u);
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
