// Sorts the visible instances of several views into a list for each view, mesh and level.
//
// The first kernel passes over the instances once, in the order of the ids, and marks their levels in every view.
// The others walk the shares, which are in the order of the meshes and then of the ids. So one sum serves every list:
// an instance's place in its list is the count before it, less the count before its mesh.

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
  firstShare: u32,
  endShare: u32,
}

// The ids that one mesh has in one run of 32, as bits.
struct _SceneShare {
  run: u32,
  ids: u32,
  firstDraw: u32,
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

// The centre of the instance's bounds relative to its position, and in w the size of the terms that no view changes.
fn _sceneLocal(mesh: _SceneMesh, instance: SceneInstance) -> vec4f {
  let scaled = instance.scale * mesh.bounds.xyz;
  let terms = abs(instance.offset) + abs(scaled);
  return vec4f(quatRotateVec3(instance.rotation, scaled), terms.x + terms.y + terms.z + min(instance.radius, _UNBOUNDED_RADIUS));
}

// That centre relative to a point, and in w more than its error.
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

// The marks of a run are a vec4u. That of its id i is the four bits from i - i % 4 on, in word i % 4.
// This gives a bit for each id that they put at `level`.
fn _sceneAtLevel(marks: vec4u, level: u32) -> u32 {
  let differs = marks ^ vec4u((level + 1u) * 0x11111111u);
  let pairs = differs | (differs >> vec4u(1u));
  let same = (~(pairs | (pairs >> vec4u(2u))) & vec4u(0x11111111u)) << vec4u(0u, 1u, 2u, 3u);
  return same.x | same.y | same.z | same.w;
}

// The marks of a striped tile's runs, for each of 16 views. A software adapter is slow to clear workgroup memory, so a
// tile that is not striped has none to speak of.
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

// A share, with its run's marks in a view. One past the last has no ids.
struct _SceneMarkedShare {
  share: _SceneShare,
  marks: vec4u,
}

fn _sceneShare(view: u32, index: u32) -> _SceneMarkedShare {
  let share: _SceneShare = _load_shares(min(index, _params.count - 1u));
  return _SceneMarkedShare(share, _load_marks(view * _params.runs + share.run));
}

// Counts one share's ids at each level, in the view that is `group.y`. Two levels are summed at once, in 16 bits each.
// @param runs: u32
// @param groups: u32
// @param levels: u32
// @read shares: _SceneShare
// @read marks: vec4u
// @write before: vec4u - for each view and share, how many the workgroup's earlier shares have at each level
// @write totals: u32 - for each view, level and workgroup
fn _sceneCount(group: vec2u, lane: u32) {
  let own = _sceneShare(group.y, group.x * _WORKGROUP_SIZE + lane);
  var before = vec4u();
  for (var level = 0u; level < _params.levels; level += 2u) {
    let ids = vec2u(_sceneAtLevel(own.marks, level), _sceneAtLevel(own.marks, level + 1u)) & vec2u(own.share.ids);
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

// A running count of a view's instances at `level`, up to a share.
fn _sceneBefore(view: u32, level: u32, share: u32) -> u32 {
  let before = _load_before(view * _params.groups * _WORKGROUP_SIZE + share);
  let total = _load_totals((view * _params.levels + level) * _params.groups + share / _WORKGROUP_SIZE);
  return total + ((before[level / 2u] >> (16u * (level % 2u))) & 0xffffu);
}

// Writes those ids of a share at one level that are among `mine`. `found` holds all those ids, the first id of their
// run, where in `lists` they go, and where their list ends.
fn _sceneWrite(found: vec4u, mine: u32) {
  for (var ids = found.x & mine; ids != 0u; ids &= ids - 1u) {
    let bit = firstTrailingBit(ids);
    let at = found.z + countOneBits(found.x & ((1u << bit) - 1u));
    if at < found.w {
      _store_lists(at, found.y + bit);
    }
  }
}

// What each lane of a striped tile found.
var<workgroup> _sceneFound: array<vec4u, 1u + u32(_STRIPED) * _WORKGROUP_SIZE>;

// Writes each list's draw arguments, and each marked id to its list. A tile is 32 ids for each lane. If it is striped,
// 32 lanes write one share's ids side by side. If not, each lane writes those of its own share.
// @param runs: u32
// @param groups: u32
// @param levels: u32
// @param drawCount: u32
// @param listWords: u32
// @read draws: _SceneDraw
// @read shares: _SceneShare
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
    let visible = _sceneBefore(view, draw.level, draw.endShare) - _sceneBefore(view, draw.level, draw.firstShare);
    let drawn = min(visible, draw.listLength);
    _store_arguments(view * _params.drawCount + index, _SceneDrawArguments(draw.indexCount, drawn, draw.firstIndex, draw.baseVertex, 0u, visible));
  }
  if group.x >= _params.groups {
    return;
  }
  let own = _sceneShare(view, index);
  for (var level = 0u; level < _params.levels; level++) {
    let ids = _sceneAtLevel(own.marks, level) & own.share.ids;
    var span = vec2u();
    if ids != 0u {
      let draw: _SceneDraw = _load_draws(own.share.firstDraw + level);
      let rank = _sceneBefore(view, level, index) - _sceneBefore(view, level, draw.firstShare);
      span = view * _params.listWords + draw.listStart + vec2u(rank, draw.listLength);
    }
    let found = vec4u(ids, 32u * own.share.run, span);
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
