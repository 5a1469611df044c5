// Changes a scene's instances. Each kernel writes only the parts that it is given, so that edits from the CPU and
// placements from the GPU do not undo each other.

// Which of the position, the rotation, the scale and the data are among `parts`.
fn _sceneParts(parts: u32) -> vec4<bool> {
  return (vec4u(parts) & vec4u(1u, 2u, 4u, 8u)) != vec4u();
}

// Copies the changed parts of one record, as raw words.
// @read edits: array<vec4u, 4> per element - the CPU's record
// @read keys: u32 per element - its id in 24 bits, its changed parts in 5, and whether it is in use
// @write instances: array<vec4u, 4>
// @atomic live: u32
fn _sceneEdit(group: u32, lane: u32) {
  let i = group * _WORKGROUP_SIZE + lane;
  if i >= _count() {
    return;
  }
  let key = _load_keys(i);
  let id = key & 0xffffffu;
  let parts = _sceneParts(key >> 24u);
  let addedOrRemoved = (key & 0x10000000u) != 0u;
  let inUse = (key & 0x20000000u) != 0u;
  let old = _load_instances(id);
  let edit = _load_edits(i);
  // The mesh follows the cell, the radius the offset, and the data the scale.
  _store_instances(id, array(
    select(old[0], edit[0], vec4(parts.xxx, addedOrRemoved)),
    select(old[1], edit[1], parts.xxxz),
    select(old[2], edit[2], parts.y),
    select(old[3], edit[3], parts.zzzw),
  ));
  if !inUse {
    _atomicAnd_live(id / 32u, ~(1u << (id % 32u)));
  } else if addedOrRemoved {
    _atomicOr_live(id / 32u, 1u << (id % 32u));
  }
}

// Whether each word is a float below `limit` in size. A NaN can be told only from its bits.
fn _sceneWithin(words: vec4u, limit: f32) -> bool {
  return all((words & vec4u(0x7fffffffu)) < vec4u(bitcast<u32>(limit)));
}

// Moves one instance, and keeps its radius right. An id that is not in use does no harm, since adding sets every part.
// @param cell: vec3i - the origin's
// @param parts: u32
// @param offset: vec3f
// @param idCount: u32
// @read ids: u32 per element
// @read positions: vec3u per element
// @read rotations: vec4u per element
// @read scales: vec3u per element
// @read data: u32 per element
// @read meshes: _SceneMesh
// @write instances - each a SceneInstance
fn _scenePlace(group: u32, lane: u32) {
  let i = group * _WORKGROUP_SIZE + lane;
  if i >= _count() {
    return;
  }
  let id = _load_ids(i);
  if id >= _params.idCount {
    return;
  }
  let positionWords = _load_positions(i);
  let rotationWords = _load_rotations(i);
  let scaleWords = _load_scales(i);
  if !(_sceneWithin(positionWords.xyzz, 0x1p39f) && _sceneWithin(rotationWords, 0x1p124f) && _sceneWithin(scaleWords.xyzz, 0x1p39f)) {
    return;
  }
  let parts = _sceneParts(_params.parts);
  var instance = _load_instances(id);
  if parts.x {
    let position = bitcast<vec3f>(positionWords);
    let cells = round(position * (1.0 / SPLIT_CELL_SIZE));
    let cell = _params.cell + vec3i(cells);
    // The sum has wrapped round if it moved the wrong way.
    if any((cell < _params.cell) != (cells < vec3f())) {
      return;
    }
    instance.cell = cell;
    instance.offset = (position - cells * SPLIT_CELL_SIZE) + _params.offset;
  }
  if parts.y {
    instance.rotation = quatNormalize(bitcast<vec4f>(rotationWords));
  }
  if parts.z {
    instance.scale = bitcast<vec3f>(scaleWords);
    let size = abs(instance.scale);
    let mesh: _SceneMesh = _load_meshes(instance.mesh);
    let largest = max(size.x, max(size.y, size.z));
    // A scale is below 2^39, so this cannot overflow, and a radius that is cut short is still unbounded.
    instance.radius = largest * select(mesh.bounds.w, min(mesh.bounds.w, 0x1p88f), largest > 1.0);
  }
  if parts.w {
    instance.data = _load_data(i);
  }
  _store_instances(id, instance);
}
