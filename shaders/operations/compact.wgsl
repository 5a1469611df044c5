// Stable compaction in three steps: mark, scan the workgroups' totals, scatter.

// What `compact` writes to buffers.
struct _Compacted {
  indices: u32,
  count: u32,
}

// Tests a tile's items with the operation's `_isKept`. A mark is about a run of consecutive items: it has a bit for each,
// and how many the workgroup kept before the run.
// @read items per element
// @write marks: vec2u per invocation
// @write totals: u32 per workgroup
fn _compactMark(group: u32, lane: u32) {
  let count = _count();
  var mask = 0u;
  for (var step = 0u; step < _ELEMENTS_PER_INVOCATION; step++) {
    let kept = _isKept(_load_items(_clampedItemOf(group, lane, step, count)));
    mask |= u32(kept & (_itemOf(group, lane, step) < count)) << step;
  }
  mask = _inRunOrder(lane, mask, 1u);
  let before = _workgroupPrefix(lane, countOneBits(mask));
  _store_marks(group * _WORKGROUP_SIZE + lane, vec2u(mask, before));
  if lane == _WORKGROUP_SIZE - 1u {
    _store_totals(group, before + countOneBits(mask));
  }
}

var<workgroup> _tileMarks: array<vec2u, _WORKGROUP_SIZE>;

// Writes the index of each marked item. The kept items of a stripe go to neighbouring words.
// @read marks: vec2u per invocation
// @read totals: u32 per workgroup - how many the earlier workgroups kept
// @write indices: u32
fn _compactScatter(group: u32, lane: u32) {
  let start = _load_totals(group);
  var mark = _load_marks(group * _WORKGROUP_SIZE + lane);
  // A lane that takes a run has all of it in its own mark, so it visits only the steps that were kept. One that takes
  // stripes needs the marks of other lanes, and would wait for each if it loaded them between its stores.
  var steps = mark.x;
  if _STRIPED {
    steps = 0xffffffffu >> (32u - _ELEMENTS_PER_INVOCATION);
    _tileMarks[lane] = mark;
    workgroupBarrier();
  }
  for (; steps != 0u; steps &= steps - 1u) {
    let i = _itemOf(group, lane, firstTrailingBit(steps));
    if _STRIPED {
      mark = _tileMarks[i % _TILE_SIZE / _ELEMENTS_PER_INVOCATION];
    }
    let bit = 1u << (i % _ELEMENTS_PER_INVOCATION);
    if bool(mark.x & bit) {
      _store_indices(start + mark.y + countOneBits(mark.x & (bit - 1u)), _params.first + i);
    }
  }
}
