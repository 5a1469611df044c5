// An exclusive sum of any length, by reducing and then scanning (Merrill and Grimshaw, 2009): each tile is summed, those
// totals are scanned in the same way, and then each tile is scanned from its total.

// @read values: u32 per element
// @write totals: u32 per workgroup
fn _scanReduce(group: u32, lane: u32) {
  let count = _count();
  var sum = 0u;
  for (var step = 0u; step < _ELEMENTS_PER_INVOCATION && _itemOf(group, lane, step) < count; step++) {
    sum += _load_values(_itemOf(group, lane, step));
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
  for (var step = 0u; step < _ELEMENTS_PER_INVOCATION && _itemOf(group, 0u, step) < _params.count; step += run) {
    let first = _itemOf(group, lane, step);
    let end = min(first + run, count);
    var sum = 0u;
    for (var i = first; i < end; i++) {
      sum += _load_values(i);
    }
    sum = carry + _workgroupPrefix(lane, sum);
    carry += _workgroupTotal();
    for (var i = first; i < end; i++) {
      let value = _load_values(i);
      _store_sums(i, sum + value * _params.inclusive);
      sum += value;
    }
    workgroupBarrier();
  }
  if lane == 0u {
    _store_sum(0u, carry);
  }
}
