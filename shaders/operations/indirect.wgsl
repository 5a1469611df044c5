// Each invocation writes the arguments of one indirect dispatch, which then covers only the elements before the limit.
//
// A dispatch is described by two vectors. The first has its first element, its count and its `limitUnit`. The second
// has its `invocationsEach`, and the product of its `workgroupSize` and `perInvocation`. src/compute/launch.ts says what
// those mean.
// @param dispatches: array<vec4u, 12>
// @read used: u32 - the limit
// @write workgroups: vec3u
fn _countWorkgroups(group: u32, lane: u32) {
  if lane >= _count() {
    return;
  }
  let range = _params.dispatches[2u * lane];
  let shape = _params.dispatches[2u * lane + 1u];
  // The limit is rounded up to whole elements without a sum that could overflow.
  let end = _load_used(0u) / range.z + min(_load_used(0u) % range.z, 1u);
  let count = min(range.y, max(end, range.x) - range.x);
  _store_workgroups(lane, vec3u((count * shape.x + shape.y - 1u) / shape.y, 1u, 1u));
}
