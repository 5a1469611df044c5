// An exclusive sum of any length, by reducing and then scanning (Merrill and Grimshaw, 2009): each tile is summed, those
// totals are scanned in the same way, and then each tile is scanned from its total.

// The value that a lane takes at `step`, or 0 past the last.
fn _scanValue(group: u32, lane: u32, step: u32, count: u32) -> u32 {
  return select(0u, _load_values(_clampedItemOf(group, lane, step, count)), _itemOf(group, lane, step) < count);
}

// @read values: u32 per element
// @write totals: u32 per workgroup
fn _scanReduce(group: u32, lane: u32) {
  let count = _count();
  var sum = 0u;
  for (var step = 0u; step < _ELEMENTS_PER_INVOCATION; step++) {
    sum += _scanValue(group, lane, step, count);
  }
  sum += _workgroupPrefix(lane, sum);
  if lane == _WORKGROUP_SIZE - 1u {
    _store_totals(group, sum);
  }
}

// Each round scans as many items as lie in the order of the lanes: a stripe, or the whole tile if it is in runs.
// @param inclusive: u32 - 1 if each sum takes in its own value
// @read values: u32 per element
// @read totals: u32 per workgroup - the sum of the earlier tiles
// @write sums: u32 per element - it may be `values`
// @write sum: u32 - of all the values, if there is only one tile
fn _scanTile(group: u32, lane: u32) {
  let count = _count();
  let run = select(_ELEMENTS_PER_INVOCATION, 1u, _STRIPED);
  var carry = _load_totals(group);
  var values: array<u32, _ELEMENTS_PER_INVOCATION>;
  for (var step = 0u; step < _ELEMENTS_PER_INVOCATION; step++) {
    values[step] = _scanValue(group, lane, step, count);
  }
  // The stores may overwrite what other lanes have read: the last value, and the count. Only this barrier orders storage.
  storageBarrier();
  for (var first = 0u; first < _ELEMENTS_PER_INVOCATION && _itemOf(group, 0u, first) < _params.count; first += run) {
    var sum = 0u;
    for (var step = first; step < first + run; step++) {
      sum += values[step];
    }
    sum = carry + _workgroupPrefix(lane, sum);
    carry += _workgroupTotal();
    for (var step = first; step < first + run; step++) {
      let i = _itemOf(group, lane, step);
      if i < count {
        _store_sums(i, sum + values[step] * _params.inclusive);
      }
      sum += values[step];
    }
    workgroupBarrier();
  }
  if lane == 0u {
    _store_sum(0u, carry);
  }
}
