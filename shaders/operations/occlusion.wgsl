// Builds a depth pyramid (Greene, Kass and Miller, 1993), and culls a scene's marks against it in two phases (Haar and
// Aaltonen, 2015).
//
// The pyramid holds nearness: 1 at the near plane and 0 at the far one, whichever way depth runs. So a texture that has
// not been written hides nothing. Each texel has the least nearness of the pixels under it.
//
// Each kernel writes one level, and leaves the values of the next in a buffer, since a compatibility-mode device cannot
// bind two levels of one texture. For the same device's sake, depth is bound as floats.

// The texels of a level that are under one texel of the next, and that texel's index, row by row.
struct _PyramidBlock {
  start: vec2u,
  end: vec2u,
  index: u32,
}

// An invocation's block, in workgroups of 8 × 8. It is empty past the edge. A level's size is rounded down, so its last
// row and column also take what is left over.
fn _pyramidBlock(group: vec2u, lane: u32, size: vec2u) -> _PyramidBlock {
  let texel = 8u * group + vec2u(lane % 8u, lane / 8u);
  let coarser = max(size / 2u, vec2u(1u));
  let end = select(2u * texel + 2u, size, texel + 1u == coarser);
  return _PyramidBlock(2u * texel, select(end, vec2u(), texel >= coarser), texel.y * coarser.x + texel.x);
}

// `slack` is more than the rounding of the depth format and of the subtraction.
fn _nearness(depth: f32, reverseZ: u32, slack: f32) -> f32 {
  return max(select(1.0 - depth, depth, reverseZ != 0u) - slack, 0.0);
}

// @param reverseZ: u32
// @param slack: f32
// @texture depth: texture_2d<f32>
// @texture level: texture_storage_2d<r32float, write>
// @write coarser: f32
fn _pyramidCopy(group: vec2u, lane: u32) {
  let under = _pyramidBlock(group, lane, textureDimensions(_level));
  if any(under.start >= under.end) {
    return;
  }
  var least = 1.0;
  for (var y = under.start.y; y < under.end.y; y++) {
    for (var x = under.start.x; x < under.end.x; x++) {
      let nearness = _nearness(textureLoad(_depth, vec2u(x, y), 0).x, _params.reverseZ, _params.slack);
      textureStore(_level, vec2u(x, y), vec4f(nearness));
      least = min(least, nearness);
    }
  }
  _store_coarser(under.index, least);
}

// @param reverseZ: u32
// @param slack: f32
// @param samples: u32
// @texture depth: texture_multisampled_2d<f32>
// @texture level: texture_storage_2d<r32float, write>
// @write coarser: f32
fn _pyramidResolve(group: vec2u, lane: u32) {
  let under = _pyramidBlock(group, lane, textureDimensions(_level));
  if any(under.start >= under.end) {
    return;
  }
  var least = 1.0;
  for (var y = under.start.y; y < under.end.y; y++) {
    for (var x = under.start.x; x < under.end.x; x++) {
      var nearness = 1.0;
      for (var i = 0u; i < _params.samples; i++) {
        nearness = min(nearness, _nearness(textureLoad(_depth, vec2u(x, y), i).x, _params.reverseZ, _params.slack));
      }
      textureStore(_level, vec2u(x, y), vec4f(nearness));
      least = min(least, nearness);
    }
  }
  _store_coarser(under.index, least);
}

// @read values: f32
// @texture level: texture_storage_2d<r32float, write>
// @write coarser: f32
fn _pyramidReduce(group: vec2u, lane: u32) {
  let under = _pyramidBlock(group, lane, textureDimensions(_level));
  if any(under.start >= under.end) {
    return;
  }
  var least = 1.0;
  for (var y = under.start.y; y < under.end.y; y++) {
    for (var x = under.start.x; x < under.end.x; x++) {
      let nearness = _load_values(y * textureDimensions(_level).x + x);
      textureStore(_level, vec2u(x, y), vec4f(nearness));
      least = min(least, nearness);
    }
  }
  _store_coarser(under.index, least);
}

// A word of history has four bits for each of eight ids, as a word of marks does. The lowest says that the last late
// phase found the instance visible, and the next that an early phase has drawn it since.
const _EACH_ID: u32 = 0x11111111u;

// The lowest of the four bits of each id that is marked.
fn _markedIds(marks: u32) -> u32 {
  let pairs = marks | (marks >> 1u);
  return (pairs | (pairs >> 2u)) & _EACH_ID;
}

// Keeps the marks of what was visible last time.
// @write marks: u32 per element
// @write history: u32 per element
fn _occlusionEarly(group: u32, lane: u32) {
  let i = group * _WORKGROUP_SIZE + lane;
  if i >= _count() {
    return;
  }
  let visible = _load_history(i) & _EACH_ID;
  let marks = _load_marks(i) & (15u * visible);
  _store_marks(i, marks);
  _store_history(i, visible | (_markedIds(marks) << 1u));
}

// Keeps the marks of what the pyramid does not hide, unless the early phase has drawn it.
// @param viewProj: mat4x4f
// @param cell: vec3i - the origin's
// @param reverseZ: u32
// @param offset: vec3f
// @texture pyramid: texture_2d<f32>
// @read meshes: _SceneMesh
// @read instances - each a SceneInstance
// @read earlier: u32 per element - the history, or zeros for a view with no phase
// @write marks: u32 per element
// @write history: u32 per element
fn _occlusionLate(group: u32, lane: u32) {
  let i = group * _WORKGROUP_SIZE + lane;
  if i >= _count() {
    return;
  }
  let marks = _load_marks(i);
  let word = _params.first + i;
  var visible = 0u;
  for (var ids = _markedIds(marks); ids != 0u; ids &= ids - 1u) {
    let bit = firstTrailingBit(ids);
    let instance = _load_instances(word / 4u * 32u + bit + word % 4u);
    let center = _sceneCenter(instance, _sceneLocal(_load_meshes(instance.mesh), instance), _params.cell, _params.offset);
    let radius = min(instance.radius, _UNBOUNDED_RADIUS) + center.w;
    if !sphereOccluded(_pyramid, _params.viewProj, vec4f(center.xyz, radius), _params.reverseZ != 0u) {
      visible |= 1u << bit;
    }
  }
  _store_marks(i, marks & (15u * (visible & ~(_load_earlier(i) >> 1u))));
  _store_history(i, visible);
}
