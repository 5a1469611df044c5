// Sorts the visible instances of several views into a list for each view, mesh and level. This file finds their levels, and
// scene-lists.wgsl writes the lists.
//
// Ids come in runs of 32, and a chunk is up to 32 of one mesh's ids. The first kernel passes over the instances once, in
// the order of the ids, and marks their levels in every view. The others walk the chunks in the order of the meshes and
// then of the ids. So one prefix sum serves every list: an instance's place in its list is the count before it, less the
// count before its mesh.

struct _SceneMesh {
  bounds: vec4f,
  firstDraw: u32,
  levelCount: u32,
}

struct _SceneDraw {
  minSize: f32,
  mesh: u32,
  level: u32,
  indexCount: u32,
  firstIndex: u32,
  baseVertex: i32,
  listStart: u32,
  listLength: u32,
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

// Whether a view's frustum may hold some of an instance. Rounding can only keep it.
fn _sceneIsInside(view: _SceneView, instance: SceneInstance, local: vec4f) -> bool {
  if instance.radius >= _UNBOUNDED_RADIUS {
    return true;
  }
  let center = _sceneCenter(instance, local, view.originCell, view.originOffset);
  return frustumIntersectsSphere(Frustum(view.planes), vec4f(center.xyz, instance.radius + center.w));
}

// The mark of an instance that is inside a view: 0 if it is too small to draw, and else its level plus 1. Rounding can
// only make the level finer.
fn _sceneMark(view: _SceneView, mesh: _SceneMesh, instance: SceneInstance, local: vec4f) -> u32 {
  if instance.radius >= _UNBOUNDED_RADIUS {
    return 1u;
  }
  // Measured from the eye alone, so that views which share one choose the very same level.
  let fromEye = _sceneCenter(instance, local, view.eyeCell.xyz, view.eyeOffset.xyz);
  let eyeDistance = select(1.0 - 0x1p-19f, length(fromEye.xyz) - fromEye.w, view.perspective != 0u);
  for (var level = 0u; level < min(mesh.levelCount, _SCENE_MAX_LEVELS); level++) {
    let draw: _SceneDraw = _load_draws(mesh.firstDraw + level);
    if instance.radius * view.magnification >= draw.minSize * eyeDistance {
      return level + 1u;
    }
  }
  return 0u;
}

// The marks of a run are a vec4u, in which its id i has the four bits from i - i % 4 on, in word i % 4.

// The marks of a striped tile's runs, for each view. A software adapter is slow to clear workgroup memory, so for
// a tile that is not striped the array has a single element.
var<workgroup> _sceneMarks: array<atomic<u32>, 1u + u32(_STRIPED) * 4u * _SCENE_MOST_VIEWS * _TILE_SIZE / _SCENE_RUN>;

// A run's ids are spread over 32 lanes, which gather their marks in workgroup memory. Each instance is loaded once.
fn _sceneMarkStripes(group: u32, lane: u32) {
  let tileRuns = _TILE_SIZE / _SCENE_RUN;
  for (var step = 0u; step < _ELEMENTS_PER_INVOCATION; step++) {
    let i = _itemOf(group, lane, step);
    if i >= _params.count || ((_load_live((_params.first + i) / _SCENE_RUN) >> (i % _SCENE_RUN)) & 1u) == 0u {
      continue;
    }
    let instance = _load_instances(i);
    let mesh: _SceneMesh = _load_meshes(instance.mesh);
    let local = _sceneLocal(mesh, instance);
    for (var view = 0u; view < _params.viewCount; view++) {
      // The view is loaded for each step, since all of it at once does not fit a Mali's registers.
      if _sceneIsInside(_params.views[view], instance, local) {
        let mark = _sceneMark(_params.views[view], mesh, instance, local);
        atomicOr(&_sceneMarks[4u * (view * tileRuns + i / _SCENE_RUN % tileRuns) + i % 4u], mark << (i & 28u));
      }
    }
  }
  workgroupBarrier();
  for (var i = lane; i < _params.viewCount * tileRuns; i += _WORKGROUP_SIZE) {
    let run = _params.first / _SCENE_RUN + group * tileRuns + i % tileRuns;
    if run < _params.runs {
      let low = vec2u(atomicLoad(&_sceneMarks[4u * i]), atomicLoad(&_sceneMarks[4u * i + 1u]));
      let high = vec2u(atomicLoad(&_sceneMarks[4u * i + 2u]), atomicLoad(&_sceneMarks[4u * i + 3u]));
      _store_marks(i / tileRuns * _params.runs + run, vec4u(low, high));
    }
  }
}

// A lane has a whole run, which stays in a CPU's cache from one view to the next.
fn _sceneMarkRun(first: u32) {
  let run = (_params.first + first) / _SCENE_RUN;
  for (var index = 0u; index < _params.viewCount && first < _params.count; index++) {
    let view = _params.views[index];
    var marks = vec4u();
    for (var ids = _load_live(run); ids != 0u; ids &= ids - 1u) {
      let i = firstTrailingBit(ids);
      let instance = _load_instances(first + i);
      let mesh: _SceneMesh = _load_meshes(instance.mesh);
      let local = _sceneLocal(mesh, instance);
      if _sceneIsInside(view, instance, local) {
        let mark = _sceneMark(view, mesh, instance, local);
        marks |= select(vec4u(), vec4u(mark << (i & 28u)), vec4u(0u, 1u, 2u, 3u) == vec4u(i % 4u));
      }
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
