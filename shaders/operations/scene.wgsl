// Sorts one view's visible instances into a list for each mesh and level: classify, scan, scatter.
//
// Each mesh has its own range of ids. So one scan per level over all ids is enough: an instance's place in
// its list is the count before it, less the count before its mesh.

struct _SceneMesh {
  center: vec3f,
  firstId: u32,
  endId: u32,
  firstDraw: u32,
  levelCount: u32,
}

struct _SceneDraw {
  minSize: f32,
  indexCount: u32,
  firstIndex: u32,
  baseVertex: i32,
  listStart: u32,
  maxVisible: u32,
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

// What one invocation found.
struct _SceneMark {
  // A bit for each of its ids: in x whether it is drawn, in y, z and w the bits of its level.
  bits: vec4u,
  // 16 bits for each level: how many the workgroup's earlier invocations found.
  before: vec4u,
}

const _SCENE_HIDDEN: u32 = 8u;

// The centre of the instance's bounds relative to a point, and in w more than the error of that centre.
fn _sceneCenter(mesh: _SceneMesh, instance: SceneInstance, cell: vec3i, offset: vec3f) -> vec4f {
  let center = sceneInstancePoint(instance, cell, offset, mesh.center);
  let terms = abs(center) + abs(instance.offset) + abs(offset) + abs(instance.scale * mesh.center);
  return vec4f(center, 0x1p-19f * (terms.x + terms.y + terms.z + instance.radius));
}

// Rounding can only keep an instance, or make its level finer.
fn _sceneLevel(frustum: Frustum, mesh: _SceneMesh, instance: SceneInstance) -> u32 {
  let center = _sceneCenter(mesh, instance, _params.originCell, _params.originOffset);
  if !frustumIntersectsSphere(frustum, vec4f(center.xyz, instance.radius + center.w)) {
    return _SCENE_HIDDEN;
  }
  // Measured from the eye alone, so that views which share one choose the very same level.
  let fromEye = _sceneCenter(mesh, instance, _params.eyeCell, _params.eyeOffset);
  let eyeDistance = select(1.0 - 0x1p-19f, length(fromEye.xyz) - fromEye.w, _params.perspective != 0u);
  for (var level = 0u; level < mesh.levelCount; level++) {
    let draw: _SceneDraw = _load_draws(mesh.firstDraw + level);
    if instance.radius * _params.magnification >= draw.minSize * eyeDistance {
      return level;
    }
  }
  return _SCENE_HIDDEN;
}

// The ids that `bits` puts at `level`.
fn _sceneAtLevel(bits: vec4u, level: u32) -> u32 {
  let matches = select(~bits.yzw, bits.yzw, (vec3u(level) & vec3u(1u, 2u, 4u)) != vec3u());
  return bits.x & matches.x & matches.y & matches.z;
}

// Finds the level of each of a run of ids.
// @param planes: array<vec4f, 6>
// @param originCell: vec3i
// @param idCount: u32
// @param originOffset: vec3f
// @param groups: u32
// @param eyeCell: vec3i
// @param levels: u32
// @param eyeOffset: vec3f
// @param magnification: f32
// @param perspective: u32
// @read meshOfRun: u32
// @read meshes: _SceneMesh
// @read draws: _SceneDraw
// @read instances - each a SceneInstance
// @read live: u32 - a bit for each id that is in use
// @write totals: u32 - for each level and workgroup
// @write marks: _SceneMark
fn _sceneClassify(group: u32, lane: u32) {
  let invocation = group * _WORKGROUP_SIZE + lane;
  let first = invocation * _ELEMENTS_PER_INVOCATION;
  var bits = vec4u();
  if first < _params.idCount {
    let frustum = Frustum(_params.planes);
    let mesh = _load_meshes(_load_meshOfRun(first / 32u));
    let live = (_load_live(first / 32u) >> (first % 32u)) & (0xffffffffu >> (32u - _ELEMENTS_PER_INVOCATION));
    for (var ids = live; ids != 0u; ids &= ids - 1u) {
      let i = firstTrailingBit(ids);
      let level = _sceneLevel(frustum, mesh, _load_instances(first + i));
      bits |= vec4u(u32(level != _SCENE_HIDDEN), level & 1u, (level >> 1u) & 1u, (level >> 2u) & 1u) << vec4u(i);
    }
  }
  var before = vec4u();
  for (var level = 0u; level < _params.levels; level += 2u) {
    let found = countOneBits(_sceneAtLevel(bits, level)) | (countOneBits(_sceneAtLevel(bits, level + 1u)) << 16u);
    let prefix = _workgroupPrefix(lane, found);
    before[level / 2u] = prefix;
    if lane == _WORKGROUP_SIZE - 1u {
      _store_totals(level * _params.groups + group, (prefix + found) & 0xffffu);
      _store_totals((level + 1u) * _params.groups + group, (prefix + found) >> 16u);
    }
    // The next sum reuses the same workgroup memory.
    workgroupBarrier();
  }
  _store_marks(invocation, _SceneMark(bits, before));
}

// A running count of the instances at `level`, up to `id`.
fn _sceneBefore(id: u32, level: u32) -> u32 {
  let invocation = id / _ELEMENTS_PER_INVOCATION;
  var before = _load_marks(invocation).before;
  return _load_totals(level * _params.groups + invocation / _WORKGROUP_SIZE) + ((before[level / 2u] >> (16u * (level % 2u))) & 0xffffu);
}

// Writes each marked id to its list, and each list's draw arguments.
// @param idCount: u32
// @param groups: u32
// @read meshOfRun: u32
// @read meshes: _SceneMesh
// @read draws: _SceneDraw
// @read totals: u32
// @read marks: _SceneMark
// @write lists: u32
// @write arguments: _SceneDrawArguments
fn _sceneScatter(group: u32, lane: u32) {
  let invocation = group * _WORKGROUP_SIZE + lane;
  let first = invocation * _ELEMENTS_PER_INVOCATION;
  if first >= _params.idCount {
    return;
  }
  let mesh: _SceneMesh = _load_meshes(_load_meshOfRun(first / 32u));
  let mark: _SceneMark = _load_marks(invocation);
  if mark.bits.x == 0u && first != mesh.firstId {
    return;
  }
  for (var level = 0u; level < mesh.levelCount; level++) {
    let draw: _SceneDraw = _load_draws(mesh.firstDraw + level);
    let start = _sceneBefore(mesh.firstId, level);
    if first == mesh.firstId {
      let visible = _sceneBefore(mesh.endId, level) - start;
      let drawn = min(visible, draw.maxVisible);
      _store_arguments(mesh.firstDraw + level, _SceneDrawArguments(draw.indexCount, drawn, draw.firstIndex, draw.baseVertex, 0u, visible));
    }
    var at = _sceneBefore(first, level) - start;
    for (var ids = _sceneAtLevel(mark.bits, level); ids != 0u && at < draw.maxVisible; ids &= ids - 1u) {
      _store_lists(draw.listStart + at, first + firstTrailingBit(ids));
      at++;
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
