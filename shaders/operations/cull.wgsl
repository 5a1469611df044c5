// What a cull writes to buffers.
struct _Visible {
  indices: u32,
  visibleCount: u32,
}

var<private> _frustum: Frustum;

// The first step of a compaction whose `_isKept` tests an item against `_frustum`.
// @param planes: array<vec4f, 6>
// @read items per element
// @write marks: vec2u per invocation
// @write totals: u32 per workgroup
fn _cullMark(group: u32, lane: u32) {
  _frustum = Frustum(_params.planes);
  _compactMark(group, lane);
}
