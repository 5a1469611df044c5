var<workgroup> _partialSums: array<u32, _WORKGROUP_SIZE>;

// The sum of `value` over the earlier invocations of the workgroup. Runs of eight are summed in two
// levels, which takes two barriers where a doubling scan takes a dozen.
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

// Replaces each of `totals` by the sum of those before it, and stores the sum of all. It runs as one
// workgroup, because workgroups may not wait for each other.
// @write totals: u32
// @write sum: u32
fn _scanTotals(group: u32, lane: u32) {
  let run = (_count() + _WORKGROUP_SIZE - 1u) / _WORKGROUP_SIZE;
  let end = min((lane + 1u) * run, _count());
  var sum = 0u;
  for (var i = lane * run; i < end; i++) {
    sum += _load_totals(i);
  }
  var prefix = _workgroupPrefix(lane, sum);
  for (var i = lane * run; i < end; i++) {
    let total = _load_totals(i);
    _store_totals(i, prefix);
    prefix += total;
  }
  if lane == _WORKGROUP_SIZE - 1u {
    _store_sum(0u, prefix);
  }
}
