// A stable radix sort of keys and their indices, eight bits at a time from the lowest. Each pass counts the digits of
// each tile, scans the counts and scatters the tiles, so no workgroup waits for another. A tile is put in order in
// workgroup memory first, so that its stores are runs (Satish, Harris and Garland, 2009).
//
// `counts` has a row for each digit. A row starts with a zero, and then has a word for each tile.

const _SORT_DIGITS: u32 = 256u;

// A key as a u32 that is in the order wanted. After the first pass, `greatest`, `flip` and `floats` change nothing.
fn _sortKey(i: u32) -> u32 {
  let bits = min(_load_keys(i), _params.greatest);
  let isFloat = _params.floats > 0u;
  // Negating a negative float's magnitude makes it a signed integer, and ties −0 with +0. A NaN comes last.
  let key = select(bits, 0x80000000u - bits, isFloat & (bits >= 0x80000000u)) ^ _params.flip;
  return select(key, 0xffffffffu, isFloat & ((bits << 1u) > 0xff000000u));
}

// The digit that a lane takes at `step`. The last tile is padded with the last digit, so its padding never moves.
fn _digitAt(group: u32, lane: u32, step: u32, count: u32) -> u32 {
  let digit = (_sortKey(_clampedItemOf(group, lane, step, count)) >> _params.shift) % _SORT_DIGITS;
  return select(_SORT_DIGITS - 1u, digit, _itemOf(group, lane, step) < count);
}

// The word of `counts` before that of a tile's digit.
fn _countBefore(group: u32, digit: u32) -> u32 {
  return digit * _params.row + _params.first / _TILE_SIZE + group;
}

var<workgroup> _digitCounts: array<atomic<u32>, _SORT_DIGITS>;

// The padding is counted too. It adds only to the last digit of the last tile, which no key's place depends on.
// @param floats: u32 - 1 if the keys are f32
// @param flip: u32 - the bits to invert, for signed integers and for descending order
// @param greatest: u32 - any key above it ties with it
// @param shift: u32 - to the digit of this pass
// @param row: u32 - the length of a row of `counts`
// @read keys: u32 per element - their bits
// @write counts: u32
fn _sortCount(group: u32, lane: u32) {
  let count = _count();
  for (var step = 0u; step < _ELEMENTS_PER_INVOCATION; step++) {
    atomicAdd(&_digitCounts[_digitAt(group, lane, step, count)], 1u);
  }
  workgroupBarrier();
  for (var digit = lane; digit < _SORT_DIGITS; digit += _WORKGROUP_SIZE) {
    _store_counts(_countBefore(group, digit) + 1u, atomicLoad(&_digitCounts[digit]));
  }
}

// Turns each row into running sums, with a workgroup for each. The launch's elements are the tiles, so the work follows
// how many of those are used.
// @param row: u32
// @write counts: u32
// @write totals: u32 - the keys of each digit
fn _sortSum(digit: u32, lane: u32) {
  let tiles = _count();
  let run = (tiles + _WORKGROUP_SIZE - 1u) / _WORKGROUP_SIZE;
  let start = digit * _params.row + 1u;
  let first = start + lane * run;
  let end = min(first + run, start + tiles);
  var sum = 0u;
  for (var i = first; i < end; i++) {
    sum += _load_counts(i);
  }
  sum = _workgroupPrefix(lane, sum);
  for (var i = first; i < end; i++) {
    sum += _load_counts(i);
    _store_counts(i, sum);
  }
  if lane == _WORKGROUP_SIZE - 1u {
    _store_counts(start - 1u, 0u);
    _store_totals(digit, sum);
  }
}

// Each entry has a key's digit in its low byte, and above that the key's place in the tile.
const _ENTRY_BITS: u32 = 24u;
var<workgroup> _tile: array<u32, _TILE_SIZE>;

// Counters for the 16 values of half a digit, with a column for each lane. A word holds those of two values, 8 apart. A
// spare row makes each lane's part of their scan an odd number of words, so that its neighbours use other memory banks.
const _RANK_ROWS: u32 = 9u;
// Once the tile is in order, the same memory takes an offset for each digit, which lets more tiles fit a core.
var<workgroup> _ranks: array<u32, max(_RANK_ROWS * _WORKGROUP_SIZE, _SORT_DIGITS)>;

// The word of `_ranks` that has a lane's counter for the low four bits of `value`, and the shift to it in that word.
fn _counterOf(lane: u32, value: u32) -> vec2u {
  return vec2u((value & 7u) * _WORKGROUP_SIZE + lane, 2u * (value & 8u));
}

// Puts `_tile` in the stable order of the four bits from `shift` on. Counters for a whole digit would not fit.
fn _orderTile(lane: u32, shift: u32) {
  for (var row = 0u; row < _RANK_ROWS; row++) {
    _ranks[row * _WORKGROUP_SIZE + lane] = 0u;
  }
  // Each lane counts a run of the tile. Above each entry it notes how many earlier ones of the run have the same value.
  var run: array<u32, _ELEMENTS_PER_INVOCATION>;
  for (var step = 0u; step < _ELEMENTS_PER_INVOCATION; step++) {
    run[step] = _tile[lane * _ELEMENTS_PER_INVOCATION + step];
  }
  for (var step = 0u; step < _ELEMENTS_PER_INVOCATION; step++) {
    let counter = _counterOf(lane, run[step] >> shift);
    let ranks = _ranks[counter.x];
    _ranks[counter.x] = ranks + (1u << counter.y);
    run[step] += (ranks >> counter.y) << _ENTRY_BITS;
  }
  workgroupBarrier();
  var earlier: array<u32, _RANK_ROWS>;
  var sum = 0u;
  for (var k = 0u; k < _RANK_ROWS; k++) {
    earlier[k] = sum;
    sum += _ranks[_RANK_ROWS * lane + k];
  }
  sum = _workgroupPrefix(lane, sum);
  // The values that are counted in the high halves come after all those in the low halves.
  sum += _workgroupTotal() << 16u;
  for (var k = 0u; k < _RANK_ROWS; k++) {
    _ranks[_RANK_ROWS * lane + k] = sum + earlier[k];
  }
  workgroupBarrier();
  // Each counter has become the place of the first entry that it counted.
  for (var step = 0u; step < _ELEMENTS_PER_INVOCATION; step++) {
    let counter = _counterOf(lane, run[step] >> shift);
    let place = ((_ranks[counter.x] >> counter.y) & 0xffffu) + (run[step] >> _ENTRY_BITS);
    _tile[place] = run[step] % (1u << _ENTRY_BITS);
  }
  workgroupBarrier();
}

// Puts in `_ranks`, for each digit, what to add to an entry's place in the ordered tile to get its place in the result.
// That is how many keys of other tiles come first: those with a lower digit, and those of earlier tiles with the same.
fn _findDigitOffsets(group: u32, lane: u32) {
  const DIGITS_PER_LANE = _SORT_DIGITS / _WORKGROUP_SIZE;
  var offsets: array<u32, DIGITS_PER_LANE>;
  var lower = 0u;
  for (var k = 0u; k < DIGITS_PER_LANE; k++) {
    let digit = lane * DIGITS_PER_LANE + k;
    let earlier = _load_counts(_countBefore(group, digit));
    let own = _load_counts(_countBefore(group, digit) + 1u) - earlier;
    offsets[k] = lower + earlier;
    lower += _load_totals(digit) - own;
  }
  lower = _workgroupPrefix(lane, lower);
  for (var k = 0u; k < DIGITS_PER_LANE; k++) {
    _ranks[lane * DIGITS_PER_LANE + k] = lower + offsets[k];
  }
  workgroupBarrier();
}

// @param floats: u32
// @param flip: u32
// @param greatest: u32
// @param shift: u32
// @param row: u32
// @param bits: u32 - how many are left to sort by, with this pass's
// @read keys: u32 per element
// @read indices: u32 per element - of those keys. The first pass does not read them.
// @read counts: u32
// @read totals: u32
// @write sortedKeys: u32 - The last pass does not write them.
// @write sortedIndices: u32
fn _sortScatter(group: u32, lane: u32) {
  let count = _count();
  for (var step = 0u; step < _ELEMENTS_PER_INVOCATION; step++) {
    let place = _itemOf(0u, lane, step);
    _tile[place] = place * _SORT_DIGITS + _digitAt(group, lane, step, count);
  }
  workgroupBarrier();
  for (var shift = 0u; shift < min(_params.bits, 8u); shift += 4u) {
    _orderTile(lane, shift);
  }
  // The keys are loaded again, from the cache, since holding them until now would take too many registers.
  var pairs: array<vec2u, _ELEMENTS_PER_INVOCATION>;
  for (var step = 0u; step < _ELEMENTS_PER_INVOCATION; step++) {
    let i = min(group * _TILE_SIZE + _tile[_itemOf(0u, lane, step)] / _SORT_DIGITS, count - 1u);
    let isFirst = _params.shift == 0u;
    pairs[step] = vec2u(_sortKey(i), select(_load_indices(select(i, 0u, isFirst)), _params.first + i, isFirst));
  }
  _findDigitOffsets(group, lane);
  let held = count - group * _TILE_SIZE;
  for (var step = 0u; step < _ELEMENTS_PER_INVOCATION; step++) {
    let place = _itemOf(0u, lane, step);
    if place < held {
      let at = _ranks[_tile[place] % _SORT_DIGITS] + place;
      _store_sortedIndices(at, pairs[step].y);
      if _params.bits > 8u {
        _store_sortedKeys(at, pairs[step].x);
      }
    }
  }
}
