// Stable compaction in three dispatches: mark, scan the workgroups' totals, scatter.

// What a cull writes to buffers.
struct _Visible {
  indices: u32,
  visibleCount: u32,
}

// Tests a run of items with the operation's `_isVisible`. Its mark is a bit for each, and how many the workgroup found
// before the run.
// @param planes: array<vec4f, 6>
// @read items per element
// @write marks: vec2u per invocation
// @write totals: u32 per workgroup
fn _cullMark(group: u32, lane: u32) {
  let frustum = Frustum(_params.planes);
  let invocation = group * _WORKGROUP_SIZE + lane;
  let first = invocation * _ELEMENTS_PER_INVOCATION;
  let end = min(first + _ELEMENTS_PER_INVOCATION, _count());
  var mask = 0u;
  for (var i = first; i < end; i++) {
    mask |= u32(_isVisible(frustum, _load_items(i))) << (i - first);
  }
  let found = countOneBits(mask);
  let before = _workgroupPrefix(lane, found);
  _store_marks(invocation, vec2u(mask, before));
  if lane == _WORKGROUP_SIZE - 1u {
    _store_totals(group, before + found);
  }
}

// Writes the index of each marked item.
// @read marks: vec2u per invocation
// @read totals: u32 per workgroup - how many the earlier workgroups found
// @write indices: u32
fn _cullScatter(group: u32, lane: u32) {
  let invocation = group * _WORKGROUP_SIZE + lane;
  let mark = _load_marks(invocation);
  let first = _params.first + invocation * _ELEMENTS_PER_INVOCATION;
  var at = _load_totals(group) + mark.y;
  for (var mask = mark.x; mask != 0u; mask &= mask - 1u) {
    _store_indices(at, first + firstTrailingBit(mask));
    at++;
  }
}
