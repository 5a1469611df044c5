// What the kernels share: which items each lane takes, and sums across a workgroup.
//
// A workgroup takes a tile of consecutive items. Hardware loads fastest when the tile is striped, so that neighbouring
// lanes take neighbouring items. A software adapter is fastest when each lane takes a run of its own.

const _TILE_SIZE: u32 = _WORKGROUP_SIZE * _ELEMENTS_PER_INVOCATION;

// The index of the item that a lane takes at `step`, which is below `_ELEMENTS_PER_INVOCATION`. It rises with `step`.
fn _itemOf(group: u32, lane: u32, step: u32) -> u32 {
  return group * _TILE_SIZE + select(lane * _ELEMENTS_PER_INVOCATION + step, step * _WORKGROUP_SIZE + lane, _STRIPED);
}

// The same, but never past the last of `count` items. A load that stands behind a branch is waited for by itself,
// whereas loads from a clamped index can all be under way at once.
fn _clampedItemOf(group: u32, lane: u32, step: u32, count: u32) -> u32 {
  return min(_itemOf(group, lane, step), max(count, 1u) - 1u);
}

var<workgroup> _stripes: array<u32, _WORKGROUP_SIZE>;

// Takes `bits` bits for each of the lane's items, lowest step first, and gives those of the tile's `lane`th run of
// consecutive items. Sums over runs are in the order of the items, which is what keeps a compaction stable.
// Every lane must call it, and a barrier must come between two calls.
fn _inRunOrder(lane: u32, packed: u32, bits: u32) -> u32 {
  if !_STRIPED {
    return packed;
  }
  _stripes[lane] = packed;
  workgroupBarrier();
  var run = 0u;
  for (var k = 0u; k < _ELEMENTS_PER_INVOCATION; k++) {
    let item = lane * _ELEMENTS_PER_INVOCATION + k;
    run |= extractBits(_stripes[item % _WORKGROUP_SIZE], item / _WORKGROUP_SIZE * bits, bits) << (k * bits);
  }
  return run;
}

var<workgroup> _partialSums: array<u32, _WORKGROUP_SIZE>;

// The sum of `value` over the earlier lanes. Every lane must call it, and a barrier must come between two calls.
// Runs of eight are summed in two levels, which takes two barriers where a doubling scan takes a dozen.
fn _workgroupPrefix(lane: u32, value: u32) -> u32 {
  _partialSums[lane] = value;
  workgroupBarrier();
  if lane < _WORKGROUP_SIZE / 8u {
    var sum = 0u;
    for (var i = 8u * lane; i < 8u * lane + 8u; i++) {
      sum += _partialSums[i];
      _partialSums[i] = sum;
    }
  }
  workgroupBarrier();
  var prefix = _partialSums[lane] - value;
  for (var i = 7u; i < lane; i += 8u) {
    prefix += _partialSums[i];
  }
  return prefix;
}

// The sum over all the lanes, after `_workgroupPrefix` and before the next barrier.
fn _workgroupTotal() -> u32 {
  var total = 0u;
  for (var i = 7u; i < _WORKGROUP_SIZE; i += 8u) {
    total += _partialSums[i];
  }
  return total;
}

// For each lane, the sum of a range of lanes that ends with it, and the length of that range.
var<workgroup> _rangeSums: array<vec2u, _WORKGROUP_SIZE>;

// WGSL promises neither that a subgroup's lanes are consecutive, nor that they are all active again after a branch. So
// the one subgroup operation also reveals which lanes it summed, and its sum is used only if they are consecutive.
// They are if their indices have the mean and the variance of such a range, since any other set is more spread out.
fn _sumOfRange(lane: u32, value: u32) -> vec2u {
  let sums = subgroupInclusiveAdd(vec4u(value, 1u, lane, lane * lane));
  let count = sums.y;
  // The sums of those lanes' distances from this one, and of the squares, against the sums for 0 to count - 1.
  let distances = count * lane - sums.z;
  let squares = sums.w + lane * (distances - sums.z);
  let isRange = 2u * distances == count * (count - 1u) && 3u * squares == distances * (2u * count - 1u);
  return select(vec2u(value, 1u), sums.xy, isRange);
}

// The sum over the lanes before `lane`, a range at a time. Where subgroups are as usual, that is a subgroup at a time.
fn _sumOfLanesBefore(lane: u32) -> u32 {
  var sum = 0u;
  for (var end = lane; end > 0u; end -= _rangeSums[end - 1u].y) {
    sum += _rangeSums[end - 1u].x;
  }
  return sum;
}

fn _workgroupPrefixInSubgroups(lane: u32, value: u32) -> u32 {
  _rangeSums[lane] = _sumOfRange(lane, value);
  workgroupBarrier();
  return _sumOfLanesBefore(lane);
}

fn _workgroupTotalInSubgroups() -> u32 {
  return _sumOfLanesBefore(_WORKGROUP_SIZE);
}
