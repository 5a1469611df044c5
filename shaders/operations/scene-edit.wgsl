// Changes a scene's instances. Each kernel writes only the parts that it is given, so that edits from the CPU and
// placements from the GPU do not undo each other.

fn _sceneHas(bits: u32, bit: u32) -> bool {
  return (bits & bit) != 0u;
}

// A bit for each word of a record that belongs to one of `parts`.
fn _sceneWordsOf(parts: u32) -> u32 {
  return select(0u, (7u << _SCENE_CELL) | (7u << _SCENE_OFFSET), _sceneHas(parts, _SCENE_POSITION_CHANGED))
    | select(0u, 15u << _SCENE_ROTATION, _sceneHas(parts, _SCENE_ROTATION_CHANGED))
    | select(0u, (7u << _SCENE_SCALE) | (1u << _SCENE_RADIUS), _sceneHas(parts, _SCENE_SCALE_CHANGED))
    | select(0u, 1u << _SCENE_DATA, _sceneHas(parts, _SCENE_DATA_CHANGED))
    | select(0u, 1u << _SCENE_MESH, _sceneHas(parts, _SCENE_ADDED_OR_REMOVED));
}

// Takes from `edit` the words that have their bit among the lowest four of `changed`.
fn _sceneMerge(old: vec4u, edit: vec4u, changed: u32) -> vec4u {
  return select(old, edit, (vec4u(changed) & vec4u(1u, 2u, 4u, 8u)) != vec4u());
}

// Copies the changed parts of one record, as raw words.
// @read edits: array<vec4u, 4> per element - the CPU's record
// @read keys: u32 per element - its id, its changed parts, and whether it is in use
// @write instances: array<vec4u, 4>
// @atomic live: u32
fn _sceneEdit(group: u32, lane: u32) {
  let i = group * _WORKGROUP_SIZE + lane;
  if i >= _count() {
    return;
  }
  let key = _load_keys(i);
  let id = key & ((1u << _SCENE_ID_BITS) - 1u);
  let parts = key >> _SCENE_ID_BITS;
  let changed = _sceneWordsOf(parts);
  let old = _load_instances(id);
  let edit = _load_edits(i);
  _store_instances(id, array(
    _sceneMerge(old[0], edit[0], changed),
    _sceneMerge(old[1], edit[1], changed >> 4u),
    _sceneMerge(old[2], edit[2], changed >> 8u),
    _sceneMerge(old[3], edit[3], changed >> 12u),
  ));
  if !_sceneHas(key, _SCENE_KEY_IN_USE) {
    _atomicAnd_live(id / _SCENE_RUN, ~(1u << (id % _SCENE_RUN)));
  } else if _sceneHas(parts, _SCENE_ADDED_OR_REMOVED) {
    _atomicOr_live(id / _SCENE_RUN, 1u << (id % _SCENE_RUN));
  }
}

// Copies one word of a changed chunk to its place.
// @read patches: u32
// @write chunks: u32
fn _scenePatchChunks(group: u32, lane: u32) {
  let i = group * _WORKGROUP_SIZE + lane;
  if i < _count() {
    let start = (_params.first + i) / _SCENE_CHUNK_WORDS * _SCENE_PATCH_WORDS;
    let word = (_params.first + i) % _SCENE_CHUNK_WORDS;
    _store_chunks(_load_patches(start + _SCENE_PATCH_TARGET) * _SCENE_CHUNK_WORDS + word, _load_patches(start + word));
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
  var instance = _load_instances(id);
  if _sceneHas(_params.parts, _SCENE_POSITION_CHANGED) {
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
  if _sceneHas(_params.parts, _SCENE_ROTATION_CHANGED) {
    instance.rotation = quatNormalize(bitcast<vec4f>(rotationWords));
  }
  if _sceneHas(_params.parts, _SCENE_SCALE_CHANGED) {
    instance.scale = bitcast<vec3f>(scaleWords);
    let size = abs(instance.scale);
    let mesh: _SceneMesh = _load_meshes(instance.mesh);
    let largest = max(size.x, max(size.y, size.z));
    // A scale is below 2^39, so this cannot overflow, and a radius that is cut short is still unbounded.
    instance.radius = largest * select(mesh.bounds.w, min(mesh.bounds.w, 0x1p88f), largest > 1.0);
  }
  if _sceneHas(_params.parts, _SCENE_DATA_CHANGED) {
    instance.data = _load_data(i);
  }
  _store_instances(id, instance);
}
