// A stable radix sort of pairs of a key and an index, four bits at a time from the lowest. Each pass counts the digits
// of each tile, scans the counts and scatters the pairs, so no workgroup waits for another. A tile is put in order in
// workgroup memory first, so that its stores are long runs (Satish, Harris and Garland, 2009).

// Pairs each index with a u32 that is in the order of its key.
// @param floats: u32 - 1 if the keys are f32
// @param flip: u32 - the bits to invert, for signed integers and for descending order
// @param greatest: u32 - any key above it ties with it
// @read keys: u32 per element - their bits
// @write pairs: vec2u per element
fn _sortPair(group: u32, lane: u32) {
  for (var step = 0u; step < _ELEMENTS_PER_INVOCATION; step++) {
    let i = _itemOf(group, lane, step);
    if i < _count() {
      let bits = min(_load_keys(i), _params.greatest);
      var key = bits ^ _params.flip;
      if _params.floats > 0u {
        // Negating a negative float's magnitude makes it a signed integer, and ties −0 with +0.
        key = select(bits, 0x80000000u - bits, bits >= 0x80000000u) ^ _params.flip;
        key = select(key, 0xffffffffu, (bits << 1u) > 0xff000000u);
      }
      _store_pairs(i, vec2u(key, _params.first + i));
    }
  }
}

fn _digitOf(pair: vec2u) -> u32 {
  return (pair.x >> _params.shift) & 15u;
}

// Where a tile's count of a digit is. They go by digit and then by tile, which is the order of the result. Only the
// tiles that are used have a place, so what an earlier call left in the rest comes last and adds to nothing.
fn _totalOf(group: u32, digit: u32) -> u32 {
  let tiles = (min(_load_used(0u), _params.total) + _TILE_SIZE - 1u) / _TILE_SIZE;
  return digit * tiles + _params.first / _TILE_SIZE + group;
}

var<workgroup> _digitCounts: array<atomic<u32>, 16>;

// @param shift: u32 - to the digit of this pass
// @param total: u32 - the keys of the whole call
// @read used: u32 - how many of those are sorted
// @read pairs: vec2u per element
// @write totals: u32
fn _sortCount(group: u32, lane: u32) {
  for (var step = 0u; step < _ELEMENTS_PER_INVOCATION; step++) {
    let i = _itemOf(group, lane, step);
    if i < _count() {
      atomicAdd(&_digitCounts[_digitOf(_load_pairs(i))], 1u);
    }
  }
  workgroupBarrier();
  if lane < 16u && group * _TILE_SIZE < _count() {
    _store_totals(_totalOf(group, lane), atomicLoad(&_digitCounts[lane]));
  }
}

var<workgroup> _pairs: array<vec2u, _TILE_SIZE>;
// A row for each digit, with a column for each lane. A spare row makes each lane's part of the scan an odd number of
// words, so that neighbouring lanes use different memory banks.
var<workgroup> _ranks: array<u32, 17 * _WORKGROUP_SIZE>;

// @param shift: u32
// @param total: u32
// @read used: u32
// @read pairs: vec2u per element
// @read totals: u32 - where each tile's pairs of each digit go
// @write sorted: vec2u - for the next pass
// @write indices: u32 - in the last pass
fn _sortScatter(group: u32, lane: u32) {
  for (var step = 0u; step < _ELEMENTS_PER_INVOCATION; step++) {
    let i = _itemOf(group, lane, step);
    // Padding comes after every key, so it stays at the end of the tile.
    var pair = vec2u(0xffffffffu);
    if i < _count() {
      pair = _load_pairs(i);
    }
    _pairs[i % _TILE_SIZE] = pair;
  }
  workgroupBarrier();
  // Each lane counts the digits of a run of the tile, which it holds last to first.
  var run: array<vec2u, _ELEMENTS_PER_INVOCATION>;
  for (var step = 0u; step < _ELEMENTS_PER_INVOCATION; step++) {
    run[step] = _pairs[(lane + 1u) * _ELEMENTS_PER_INVOCATION - 1u - step];
    _ranks[_digitOf(run[step]) * _WORKGROUP_SIZE + lane]++;
  }
  workgroupBarrier();
  var sum = 0u;
  for (var i = 17u * lane; i < 17u * lane + 17u; i++) {
    sum += _ranks[i];
  }
  sum = _workgroupPrefix(lane, sum);
  for (var i = 17u * lane; i < 17u * lane + 17u; i++) {
    sum += _ranks[i];
    _ranks[i] = sum;
  }
  workgroupBarrier();
  // Each rank counts down from the end of its pairs, which leaves the first of each row at the start of that digit.
  for (var step = 0u; step < _ELEMENTS_PER_INVOCATION; step++) {
    let i = _digitOf(run[step]) * _WORKGROUP_SIZE + lane;
    _ranks[i]--;
    _pairs[_ranks[i]] = run[step];
  }
  workgroupBarrier();
  for (var step = 0u; step < _ELEMENTS_PER_INVOCATION; step++) {
    let i = _itemOf(group, lane, step);
    if i < _count() {
      let pair = _pairs[i % _TILE_SIZE];
      let at = _load_totals(_totalOf(group, _digitOf(pair))) + i % _TILE_SIZE - _ranks[_digitOf(pair) * _WORKGROUP_SIZE];
      if _params.shift < 28u {
        _store_sorted(at, pair);
      } else {
        _store_indices(at, pair.y);
      }
    }
  }
}
