// Writes the arguments of an indirect dispatch over the elements that come before the limit.
// @param each: u32 - the invocations that an element takes
// @param size: u32 - the elements that a workgroup takes, if each takes one invocation
// @write workgroups: vec3u
fn _countWorkgroups(group: u32, lane: u32) {
  _store_workgroups(0u, vec3u((_count() * _params.each + _params.size - 1u) / _params.size, 1u, 1u));
}
