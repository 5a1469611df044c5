// Sorts the visible instances of several views into a list for each view, mesh and level.
//
// Ids come in runs of 32, and a chunk is the ids that one mesh has in one run. The first kernel passes over the instances
// once, in the order of the ids, and marks their levels in every view. The others walk the chunks, which are in the order
// of the meshes and then of the ids. So one prefix sum serves every list: an instance's place in its list is the count
// before it, less the count before its mesh.

struct _SceneMesh {
  bounds: vec4f,
  firstDraw: u32,
  levelCount: u32,
}

struct _SceneDraw {
  minSize: f32,
  level: u32,
  indexCount: u32,
  firstIndex: u32,
  baseVertex: i32,
  listStart: u32,
  listLength: u32,
  firstChunk: u32,
  endChunk: u32,
}

struct _SceneChunk {
  run: u32,
  // A bit for each id of the run that belongs to the mesh.
  ids: u32,
  mesh: u32,
}

struct _SceneView {
  planes: array<vec4f, 6>,
  originCell: vec3i,
  perspective: u32,
  originOffset: vec3f,
  magnification: f32,
  eyeCell: vec4i,
  eyeOffset: vec4f,
}

// The arguments of drawIndexedIndirect, then the count before it was limited.
struct _SceneDrawArguments {
  indexCount: u32,
  instanceCount: u32,
  firstIndex: u32,
  baseVertex: i32,
  firstInstance: u32,
  visible: u32,
}

// An instance with a radius this large is always drawn, at its finest level. Sums and products of it could overflow.
const _UNBOUNDED_RADIUS: f32 = 0x1p61f;

// The centre of the instance's bounds relative to its position. In w is the part of the scale of its rounding error that
// is the same for every view.
fn _sceneLocal(mesh: _SceneMesh, instance: SceneInstance) -> vec4f {
  let scaled = instance.scale * mesh.bounds.xyz;
  let terms = abs(instance.offset) + abs(scaled);
  return vec4f(quatRotateVec3(instance.rotation, scaled), terms.x + terms.y + terms.z + min(instance.radius, _UNBOUNDED_RADIUS));
}

// That centre relative to a split point, and in w a bound on its rounding error.
fn _sceneCenter(instance: SceneInstance, local: vec4f, cell: vec3i, offset: vec3f) -> vec4f {
  let center = vec3SplitSubtract(instance.cell, instance.offset, cell, offset) + local.xyz;
  let terms = abs(center) + abs(offset);
  return vec4f(center, 0x1p-19f * (terms.x + terms.y + terms.z + local.w));
}

// An instance's mark in a view: 0 if it is not drawn, and else its level plus 1. Rounding can only keep an instance, or
// make its level finer.
fn _sceneMark(view: _SceneView, mesh: _SceneMesh, instance: SceneInstance, local: vec4f) -> u32 {
  if instance.radius >= _UNBOUNDED_RADIUS {
    return 1u;
  }
  let center = _sceneCenter(instance, local, view.originCell, view.originOffset);
  if !frustumIntersectsSphere(Frustum(view.planes), vec4f(center.xyz, instance.radius + center.w)) {
    return 0u;
  }
  // Measured from the eye alone, so that views which share one choose the very same level.
  let fromEye = _sceneCenter(instance, local, view.eyeCell.xyz, view.eyeOffset.xyz);
  let eyeDistance = select(1.0 - 0x1p-19f, length(fromEye.xyz) - fromEye.w, view.perspective != 0u);
  for (var level = 0u; level < min(mesh.levelCount, 8u); level++) {
    let draw: _SceneDraw = _load_draws(mesh.firstDraw + level);
    if instance.radius * view.magnification >= draw.minSize * eyeDistance {
      return level + 1u;
    }
  }
  return 0u;
}

// A bit for each id of a run that is marked with `level`. The marks of a run are a vec4u, in which its id i has the four
// bits from i - i % 4 on, in word i % 4.
fn _sceneAtLevel(marks: vec4u, level: u32) -> u32 {
  let differs = marks ^ vec4u((level + 1u) * 0x11111111u);
  let pairs = differs | (differs >> vec4u(1u));
  let same = (~(pairs | (pairs >> vec4u(2u))) & vec4u(0x11111111u)) << vec4u(0u, 1u, 2u, 3u);
  return same.x | same.y | same.z | same.w;
}

// The marks of a striped tile's runs, for each of 16 views. A software adapter is slow to clear workgroup memory, so for
// a tile that is not striped the array has a single element.
var<workgroup> _sceneMarks: array<atomic<u32>, 1u + u32(_STRIPED) * 2u * _TILE_SIZE>;

// A run's ids are spread over 32 lanes, which gather their marks in workgroup memory. Each instance is loaded once.
fn _sceneMarkStripes(group: u32, lane: u32) {
  let tileRuns = _TILE_SIZE / 32u;
  for (var step = 0u; step < _ELEMENTS_PER_INVOCATION; step++) {
    let i = _itemOf(group, lane, step);
    if i >= _params.count || ((_load_live((_params.first + i) / 32u) >> (i % 32u)) & 1u) == 0u {
      continue;
    }
    let instance = _load_instances(i);
    let mesh: _SceneMesh = _load_meshes(instance.mesh);
    let local = _sceneLocal(mesh, instance);
    for (var view = 0u; view < _params.viewCount; view++) {
      let mark = _sceneMark(_params.views[view], mesh, instance, local);
      if mark != 0u {
        atomicOr(&_sceneMarks[4u * (view * tileRuns + i / 32u % tileRuns) + i % 4u], mark << (i & 28u));
      }
    }
  }
  workgroupBarrier();
  for (var i = lane; i < _params.viewCount * tileRuns; i += _WORKGROUP_SIZE) {
    let run = _params.first / 32u + group * tileRuns + i % tileRuns;
    if run < _params.runs {
      let low = vec2u(atomicLoad(&_sceneMarks[4u * i]), atomicLoad(&_sceneMarks[4u * i + 1u]));
      let high = vec2u(atomicLoad(&_sceneMarks[4u * i + 2u]), atomicLoad(&_sceneMarks[4u * i + 3u]));
      _store_marks(i / tileRuns * _params.runs + run, vec4u(low, high));
    }
  }
}

// A lane has a whole run, which stays in a CPU's cache from one view to the next.
fn _sceneMarkRun(first: u32) {
  let run = (_params.first + first) / 32u;
  for (var index = 0u; index < _params.viewCount && first < _params.count; index++) {
    let view = _params.views[index];
    var marks = vec4u();
    for (var ids = _load_live(run); ids != 0u; ids &= ids - 1u) {
      let i = firstTrailingBit(ids);
      let instance = _load_instances(first + i);
      let mesh: _SceneMesh = _load_meshes(instance.mesh);
      let mark = _sceneMark(view, mesh, instance, _sceneLocal(mesh, instance));
      marks |= select(vec4u(), vec4u(mark << (i & 28u)), vec4u(0u, 1u, 2u, 3u) == vec4u(i % 4u));
    }
    _store_marks(index * _params.runs + run, marks);
  }
}

// Finds the level of each id of a tile in each view.
// @param views: array<_SceneView, 16>
// @param viewCount: u32
// @param runs: u32
// @read meshes: _SceneMesh
// @read draws: _SceneDraw
// @read instances per element - each a SceneInstance
// @read live: u32 - a bit for each id that is in use
// @write marks: vec4u - for each view and run
fn _sceneClassify(group: u32, lane: u32) {
  if _STRIPED {
    _sceneMarkStripes(group, lane);
  } else {
    _sceneMarkRun(_itemOf(group, lane, 0u));
  }
}

// A chunk, with its run's marks in a view. An index past the end gives the last chunk, which has no ids.
struct _SceneMarkedChunk {
  chunk: _SceneChunk,
  marks: vec4u,
}

// A cull may run after its tables have been replaced. They are then out of date, and an id may have gone to another mesh.
fn _sceneChunk(view: u32, index: u32) -> _SceneMarkedChunk {
  var chunk: _SceneChunk = _load_chunks(min(index, _params.count - 1u));
  for (var ids = chunk.ids * _load_retired(0u); ids != 0u; ids &= ids - 1u) {
    let bit = firstTrailingBit(ids);
    chunk.ids ^= u32(_load_meshOf(32u * chunk.run + bit) != chunk.mesh) << bit;
  }
  return _SceneMarkedChunk(chunk, _load_marks(view * _params.runs + chunk.run));
}

// Counts one chunk's ids at each level, in the view that is `group.y`. Two levels are summed at once, in 16 bits each.
// @param runs: u32
// @param groups: u32
// @param levels: u32
// @read chunks: _SceneChunk
// @read retired: u32 - 1 if the tables have been replaced, and else 0
// @read meshOf: u32 - for each id
// @read marks: vec4u
// @write before: vec4u - for each view and chunk, how many the workgroup's earlier chunks have at each level
// @write totals: u32 - for each view, level and workgroup
fn _sceneCount(group: vec2u, lane: u32) {
  let own = _sceneChunk(group.y, group.x * _WORKGROUP_SIZE + lane);
  var before = vec4u();
  for (var level = 0u; level < _params.levels; level += 2u) {
    let ids = vec2u(_sceneAtLevel(own.marks, level), _sceneAtLevel(own.marks, level + 1u)) & vec2u(own.chunk.ids);
    let found = countOneBits(ids.x) | (countOneBits(ids.y) << 16u);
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
  _store_before((group.y * _params.groups + group.x) * _WORKGROUP_SIZE + lane, before);
}

// A running count of a view's instances at `level`, up to a chunk.
fn _sceneBefore(view: u32, level: u32, chunk: u32) -> u32 {
  let before = _load_before(view * _params.groups * _WORKGROUP_SIZE + chunk);
  let total = _load_totals((view * _params.levels + level) * _params.groups + chunk / _WORKGROUP_SIZE);
  return total + ((before[level / 2u] >> (16u * (level % 2u))) & 0xffffu);
}

// The ids that a chunk has at one level, and where they go.
struct _SceneFound {
  ids: u32,
  firstId: u32,
  // In `lists`: the place of the first of them, and the end of their list.
  start: u32,
  listEnd: u32,
}

// Writes those of the ids that are also in `mask`.
fn _sceneWrite(found: _SceneFound, mask: u32) {
  for (var ids = found.ids & mask; ids != 0u; ids &= ids - 1u) {
    let bit = firstTrailingBit(ids);
    let at = found.start + countOneBits(found.ids & ((1u << bit) - 1u));
    if at < found.listEnd {
      _store_lists(at, found.firstId + bit);
    }
  }
}

// What each lane of a striped tile found.
var<workgroup> _sceneFound: array<_SceneFound, 1u + u32(_STRIPED) * _WORKGROUP_SIZE>;

// Writes each list's draw arguments, and each marked id to its list. A tile is 32 ids for each lane. If it is striped,
// 32 lanes write one chunk's ids side by side. If not, each lane writes those of its own chunk.
// @param runs: u32
// @param groups: u32
// @param levels: u32
// @param drawCount: u32
// @param listWords: u32
// @read meshes: _SceneMesh
// @read draws: _SceneDraw
// @read chunks: _SceneChunk
// @read retired: u32
// @read meshOf: u32
// @read marks: vec4u
// @read before: vec4u
// @read totals: u32
// @write lists: u32
// @write arguments: _SceneDrawArguments
fn _sceneScatter(group: vec2u, lane: u32) {
  let view = group.y;
  let index = group.x * _WORKGROUP_SIZE + lane;
  if index < _params.drawCount {
    let draw: _SceneDraw = _load_draws(index);
    let visible = _sceneBefore(view, draw.level, draw.endChunk) - _sceneBefore(view, draw.level, draw.firstChunk);
    let drawn = min(visible, draw.listLength);
    _store_arguments(view * _params.drawCount + index, _SceneDrawArguments(draw.indexCount, drawn, draw.firstIndex, draw.baseVertex, 0u, visible));
  }
  if group.x >= _params.groups {
    return;
  }
  let own = _sceneChunk(view, index);
  for (var level = 0u; level < _params.levels; level++) {
    let ids = _sceneAtLevel(own.marks, level) & own.chunk.ids;
    var span = vec2u();
    if ids != 0u {
      let mesh: _SceneMesh = _load_meshes(own.chunk.mesh);
      let draw: _SceneDraw = _load_draws(mesh.firstDraw + level);
      let rank = _sceneBefore(view, level, index) - _sceneBefore(view, level, draw.firstChunk);
      span = view * _params.listWords + draw.listStart + vec2u(rank, draw.listLength);
    }
    let found = _SceneFound(ids, 32u * own.chunk.run, span.x, span.y);
    if _STRIPED {
      _sceneFound[lane] = found;
      workgroupBarrier();
      for (var step = 0u; step < 32u; step++) {
        let item = _itemOf(0u, lane, step);
        _sceneWrite(_sceneFound[item / 32u], 1u << (item % 32u));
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
