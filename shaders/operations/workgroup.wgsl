// What the kernels share: which items each lane takes, and sums across a workgroup.
//
// A workgroup takes a tile of consecutive items. Hardware loads fastest when the tile is striped, so that neighbouring
// lanes take neighbouring items. A software adapter is fastest when each lane takes a run of its own.

const _TILE_SIZE: u32 = _WORKGROUP_SIZE * _ELEMENTS_PER_INVOCATION;

// The index of the item that a lane takes at `step`, which is below `_ELEMENTS_PER_INVOCATION`. It rises with `step`.
fn _itemOf(group: u32, lane: u32, step: u32) -> u32 {
  return group * _TILE_SIZE + select(lane * _ELEMENTS_PER_INVOCATION + step, step * _WORKGROUP_SIZE + lane, _STRIPED);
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

// How many subgroups have claimed lanes, in the high half, and how many lanes, in the low.
var<workgroup> _claimed: atomic<u32>;
var<private> _subgroup: u32;

// WGSL does not say which invocations share a subgroup, nor that subgroups are full. So where subgroups are used, each
// claims a range of consecutive lanes, and the kernel is given that lane in place of the invocation's index.
fn _claimLane() -> u32 {
  let size = subgroupAdd(1u);
  let rank = subgroupExclusiveAdd(1u);
  var claim = 0u;
  if rank == 0u {
    claim = atomicAdd(&_claimed, 0x10000u + size);
  }
  claim = subgroupMax(claim);
  _subgroup = claim >> 16u;
  return (claim & 0xffffu) + rank;
}

fn _sumOfSubgroups(count: u32) -> u32 {
  var sum = 0u;
  for (var i = 0u; i < count; i++) {
    sum += _partialSums[i];
  }
  return sum;
}

fn _workgroupPrefixInSubgroups(lane: u32, value: u32) -> u32 {
  let prefix = subgroupExclusiveAdd(value);
  let sum = subgroupAdd(value);
  if subgroupExclusiveAdd(1u) == 0u {
    _partialSums[_subgroup] = sum;
  }
  workgroupBarrier();
  return prefix + _sumOfSubgroups(_subgroup);
}

fn _workgroupTotalInSubgroups() -> u32 {
  return _sumOfSubgroups(atomicLoad(&_claimed) >> 16u);
}
