// Sorts each of a view's lists by depth. The lists are laid end to end as entries, and those are sorted by depth and then
// by draw. The sort is stable, so that leaves each list where it was, with ties in the order of their ids.

// Makes an entry for each listed id, and finds its depth.
// @param axis: vec3f - the direction in which keys grow
// @param drawCount: u32
// @param cell: vec3i - the origin's
// @param offset: vec3f
// @read starts: u32 - the first entry of each draw
// @read draws: _SceneDraw
// @read meshes: _SceneMesh
// @read instances - each a SceneInstance
// @read lists: u32
// @write entries: vec3u per element - the id, its draw and its place in `lists`
// @write depths: f32 per element
fn _orderEntries(group: u32, lane: u32) {
  let i = group * _WORKGROUP_SIZE + lane;
  if i >= _count() {
    return;
  }
  let entry = _params.first + i;
  // The last draw that starts at or before the entry.
  var index = 0u;
  for (var step = 1u << firstLeadingBit(_params.drawCount); step > 0u; step /= 2u) {
    if index + step < _params.drawCount && _load_starts(index + step) <= entry {
      index += step;
    }
  }
  let draw: _SceneDraw = _load_draws(index);
  let place = draw.listStart + entry - _load_starts(index);
  let id = _load_lists(place);
  let instance = _load_instances(id);
  let center = _sceneCenter(instance, _sceneLocal(_load_meshes(instance.mesh), instance), _params.cell, _params.offset);
  _store_entries(i, vec3u(id, index, place));
  _store_depths(i, dot(_params.axis, center.xyz));
}

// Writes the keys of the second sort: the draw of each entry, in order of depth.
// @read entries: vec3u
// @read byDepth: u32 per element
// @write drawKeys: u32 per element
fn _orderDrawKeys(group: u32, lane: u32) {
  let i = group * _WORKGROUP_SIZE + lane;
  if i < _count() {
    _store_drawKeys(i, _load_entries(_load_byDepth(i)).y);
  }
}

// Writes the sorted ids back to the lists.
// @param regrouped: u32 - 0 if there is only one list, and so no `byDraw`
// @read entries: vec3u
// @read byDepth: u32
// @read byDraw: u32 - indices into `byDepth`
// @write lists: u32
fn _orderLists(group: u32, lane: u32) {
  let i = group * _WORKGROUP_SIZE + lane;
  if i < _count() {
    let entry = _params.first + i;
    let rank = select(entry, _load_byDraw(entry), _params.regrouped != 0u);
    _store_lists(_load_entries(entry).z, _load_entries(_load_byDepth(rank)).x);
  }
}
