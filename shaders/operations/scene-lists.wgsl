// Turns the marks of scene.wgsl into lists and draw arguments. Each invocation takes one chunk in one view.

// A bit for each id that is marked with `level`.
fn _sceneAtLevel(marks: vec4u, level: u32) -> u32 {
  let differs = marks ^ vec4u((level + 1u) * 0x11111111u);
  let pairs = differs | (differs >> vec4u(1u));
  let same = (~(pairs | (pairs >> vec4u(2u))) & vec4u(0x11111111u)) << vec4u(0u, 1u, 2u, 3u);
  return same.x | same.y | same.z | same.w;
}

// The id that one of a chunk's bits stands for. `chunk` is the index of its first word.
fn _sceneIdAt(chunk: u32, run: u32, bit: u32) -> u32 {
  if run == _SCENE_SCATTERED {
    return _load_chunks(chunk + _SCENE_CHUNK_IDS + bit);
  }
  return _SCENE_RUN * run + bit;
}

// The marks of scattered ids, laid out as those of a run are. Four at a time, so that their loads overlap.
fn _sceneGatherMarks(view: u32, chunk: u32, count: u32) -> vec4u {
  var marks = vec4u();
  for (var i = 0u; i < count; i += 4u) {
    let at = chunk + _SCENE_CHUNK_IDS + i;
    let ids = vec4u(_load_chunks(at), _load_chunks(at + 1u), _load_chunks(at + 2u), _load_chunks(at + 3u));
    let words = 4u * (view * _params.runs + ids / _SCENE_RUN) + ids % 4u;
    let found = vec4u(_load_marks(words.x), _load_marks(words.y), _load_marks(words.z), _load_marks(words.w));
    marks |= ((found >> (ids & vec4u(28u))) & vec4u(15u)) << vec4u(i);
  }
  return marks;
}

// The marks of the chunk at that place in the order. Past the last chunk there are none.
fn _sceneChunkMarks(view: u32, place: u32) -> vec4u {
  if place >= _load_index(_SCENE_INDEX_COUNT) {
    return vec4u();
  }
  let chunk = _SCENE_CHUNK_WORDS * _load_order(place);
  let run = _load_chunks(chunk + _SCENE_CHUNK_RUN);
  var bits = _load_chunks(chunk + _SCENE_CHUNK_BITS);
  var marks: vec4u;
  if run == _SCENE_SCATTERED {
    marks = _sceneGatherMarks(view, chunk, countOneBits(bits));
  } else {
    let at = 4u * (view * _params.runs + run);
    marks = vec4u(_load_marks(at), _load_marks(at + 1u), _load_marks(at + 2u), _load_marks(at + 3u));
  }
  // A cull may run after its table has been replaced, and an id may then have gone to another mesh.
  for (var left = bits * _load_index(_SCENE_INDEX_RETIRED); left != 0u; left &= left - 1u) {
    let bit = firstTrailingBit(left);
    bits ^= u32(_load_meshOf(_sceneIdAt(chunk, run, bit)) != _load_chunks(chunk + _SCENE_CHUNK_MESH)) << bit;
  }
  return marks & (15u * ((vec4u(bits) >> vec4u(0u, 1u, 2u, 3u)) & vec4u(0x11111111u)));
}

// Whether a workgroup has any chunk, or the place just past the last. The counts of the others are never read, and what
// stands in their totals cancels out of every difference.
fn _sceneHasChunks(group: u32) -> bool {
  return group * _WORKGROUP_SIZE <= _load_index(_SCENE_INDEX_COUNT);
}

// Counts one chunk's ids at each level, in the view that is `group.y`. Two levels are summed at once, in 16 bits each.
// @param runs: u32
// @param groups: u32
// @param levels: u32
// @read chunks: u32
// @read index: u32
// @read order: u32
// @read meshOf: u32 - for each id
// @read marks: u32
// @write chunkMarks: vec4u - for each view and chunk
// @write before: vec4u - for each view and chunk, how many the workgroup's earlier chunks have at each level
// @write totals: u32 - for each view, level and workgroup
fn _sceneCount(group: vec2u, lane: u32) {
  if !_sceneHasChunks(group.x) {
    return;
  }
  let marks = _sceneChunkMarks(group.y, group.x * _WORKGROUP_SIZE + lane);
  var before = vec4u();
  for (var level = 0u; level < _params.levels; level += 2u) {
    let found = countOneBits(_sceneAtLevel(marks, level)) | (countOneBits(_sceneAtLevel(marks, level + 1u)) << 16u);
    let prefix = _workgroupPrefix(lane, found);
    before = select(before, vec4u(prefix), vec4u(0u, 2u, 4u, 6u) == vec4u(level));
    if lane == _WORKGROUP_SIZE - 1u {
      let at = (group.y * _params.levels + level) * _params.groups + group.x;
      _store_totals(at, (prefix + found) & 0xffffu);
      if level + 1u < _params.levels {
        _store_totals(at + _params.groups, (prefix + found) >> 16u);
      }
    }
    // The next sum reuses the same workgroup memory.
    workgroupBarrier();
  }
  let own = (group.y * _params.groups + group.x) * _WORKGROUP_SIZE + lane;
  _store_chunkMarks(own, marks);
  _store_before(own, before);
}

// A running count of a view's instances at `level`, up to the chunk at that place in the order.
fn _sceneBefore(view: u32, level: u32, place: u32) -> u32 {
  let before = _load_before(view * _params.groups * _WORKGROUP_SIZE + place);
  let total = _load_totals((view * _params.levels + level) * _params.groups + place / _WORKGROUP_SIZE);
  return total + ((before[level / 2u] >> (16u * (level % 2u))) & 0xffffu);
}

// That count up to a mesh's first chunk.
fn _sceneBeforeMesh(view: u32, level: u32, mesh: u32) -> u32 {
  return _sceneBefore(view, level, _load_index(_SCENE_INDEX_MESH_STARTS + mesh));
}

fn _sceneWriteArguments(view: u32, index: u32) {
  let draw: _SceneDraw = _load_draws(index);
  let found = _sceneBeforeMesh(view, draw.level, draw.mesh + 1u) - _sceneBeforeMesh(view, draw.level, draw.mesh);
  // A mesh with no room was empty when the cull was recorded.
  let visible = select(found, 0u, draw.listLength == 0u);
  let drawn = min(visible, draw.listLength);
  _store_arguments(view * _params.drawCount + index, _SceneDrawArguments(draw.indexCount, drawn, draw.firstIndex, draw.baseVertex, 0u, visible));
}

// The ids that a chunk has at one level, and where they go.
struct _SceneFound {
  bits: u32,
  chunk: u32,
  run: u32,
  // In `lists`: the place of the first of them, and the end of their list.
  start: u32,
  listEnd: u32,
}

// Writes those of the ids that are also in `mask`.
fn _sceneWrite(found: _SceneFound, mask: u32) {
  for (var left = found.bits & mask; left != 0u; left &= left - 1u) {
    let bit = firstTrailingBit(left);
    let at = found.start + countOneBits(found.bits & ((1u << bit) - 1u));
    if at < found.listEnd {
      _store_lists(at, _sceneIdAt(found.chunk, found.run, bit));
    }
  }
}

// What each lane of a striped tile found.
var<workgroup> _sceneFound: array<_SceneFound, 1u + u32(_STRIPED) * _WORKGROUP_SIZE>;

// Writes each list's draw arguments, and each marked id to its list. A tile is 32 ids for each lane. If it is striped,
// 32 lanes write one chunk's ids side by side. If not, each lane writes those of its own chunk.
// @param groups: u32
// @param levels: u32
// @param meshCount: u32
// @param drawCount: u32
// @param listWords: u32
// @read meshes: _SceneMesh
// @read draws: _SceneDraw
// @read chunks: u32
// @read index: u32
// @read order: u32
// @read chunkMarks: vec4u
// @read before: vec4u
// @read totals: u32
// @write lists: u32
// @write arguments: _SceneDrawArguments
fn _sceneScatter(group: vec2u, lane: u32) {
  let view = group.y;
  let place = group.x * _WORKGROUP_SIZE + lane;
  if place < _params.drawCount {
    _sceneWriteArguments(view, place);
  }
  if !_sceneHasChunks(group.x) {
    return;
  }
  let marks = _load_chunkMarks(view * _params.groups * _WORKGROUP_SIZE + place);
  // A place past the last chunk has no marks, so any chunk will do for it.
  let chunk = _SCENE_CHUNK_WORDS * _load_order(select(0u, place, any(marks != vec4u())));
  let meshIndex = _load_chunks(chunk + _SCENE_CHUNK_MESH);
  let run = _load_chunks(chunk + _SCENE_CHUNK_RUN);
  for (var level = 0u; level < _params.levels; level++) {
    // A mesh that was added after the cull was recorded has no lists in it.
    let bits = select(0u, _sceneAtLevel(marks, level), meshIndex < _params.meshCount);
    var span = vec2u();
    if bits != 0u {
      let mesh: _SceneMesh = _load_meshes(meshIndex);
      let draw: _SceneDraw = _load_draws(mesh.firstDraw + level);
      let rank = _sceneBefore(view, level, place) - _sceneBeforeMesh(view, level, meshIndex);
      span = view * _params.listWords + draw.listStart + vec2u(rank, draw.listLength);
    }
    let found = _SceneFound(bits, chunk, run, span.x, span.y);
    if _STRIPED {
      _sceneFound[lane] = found;
      workgroupBarrier();
      for (var step = 0u; step < _SCENE_RUN; step++) {
        let item = _itemOf(0u, lane, step);
        _sceneWrite(_sceneFound[item / _SCENE_RUN], 1u << (item % _SCENE_RUN));
      }
      workgroupBarrier();
    } else {
      _sceneWrite(found, 0xffffffffu);
    }
  }
}

// Empties the draws of views that are not culled this time.
// @write arguments: _SceneDrawArguments per element
fn _sceneClear(group: u32, lane: u32) {
  let draw = group * _WORKGROUP_SIZE + lane;
  if draw < _count() {
    _store_arguments(draw, _SceneDrawArguments());
  }
}
