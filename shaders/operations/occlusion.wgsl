// Builds a depth pyramid (Greene, Kass and Miller, 1993), and culls a scene's marks against it in two phases (Haar and
// Aaltonen, 2015).
//
// The pyramid holds nearness: 1 at the near plane and 0 at the far one, whichever way depth runs. So a texture that has
// not been written hides nothing. Each texel has the least nearness of the pixels under it.
//
// Each dispatch writes one level, and leaves the values of the next in a buffer, since a compatibility-mode device cannot
// bind two levels of one texture. For the same device's sake, depth is bound as floats.

// The least nearness of a pixel's samples. With one sample, the same index names the texture's only mip level.
fn _pixelNearness(pixel: vec2u) -> f32 {
  var least = 1.0;
  for (var i = 0u; i < _params.samples; i++) {
    let depth = textureLoad(_depth, pixel, i).x;
    least = min(least, select(1.0 - depth, depth, _params.reverseZ != 0u));
  }
  return max(least - _params.slack, 0.0);
}

// In workgroups of 8 × 8, each invocation writes the texels of `level` that are under one texel of the next level.
// A level's size is rounded down, so its last row and column also take what is left over.
// @param fromDepth: u32 - 1 for the first level, which is read from `depth` and not from `values`
// @param reverseZ: u32
// @param slack: f32 - more than the rounding of the depth format and of the subtraction from 1
// @param samples: u32
// @texture depth: texture_2d<f32>
// @texture level: texture_storage_2d<r32float, write>
// @read values: f32 - the texels of `level`, row by row
// @write coarser: f32 - those of the next level
fn _pyramidLevel(group: vec2u, lane: u32) {
  let size = textureDimensions(_level);
  let coarserSize = max(size / 2u, vec2u(1u));
  let texel = 8u * group + vec2u(lane % 8u, lane / 8u);
  if any(texel >= coarserSize) {
    return;
  }
  let end = select(2u * texel + 2u, size, texel + 1u == coarserSize);
  var least = 1.0;
  for (var y = 2u * texel.y; y < end.y; y++) {
    for (var x = 2u * texel.x; x < end.x; x++) {
      var nearness: f32;
      if _params.fromDepth != 0u {
        nearness = _pixelNearness(vec2u(x, y));
      } else {
        nearness = _load_values(y * size.x + x);
      }
      textureStore(_level, vec2u(x, y), vec4f(nearness));
      least = min(least, nearness);
    }
  }
  _store_coarser(texel.y * coarserSize.x + texel.x, least);
}

// A word of history has four bits for each of eight ids, as a word of marks does. The lowest says that the last late
// phase found the instance visible, and the next that an early phase has drawn it since.
const _EACH_ID: u32 = 0x11111111u;

// The lowest of the four bits of each id that is marked.
fn _markedIds(marks: u32) -> u32 {
  let pairs = marks | (marks >> 1u);
  return (pairs | (pairs >> 2u)) & _EACH_ID;
}

// Clears the history of ids whose instances were added or removed, so that a new one does not inherit an old one's.
// @read ids: u32 per element
// @atomic history: u32
fn _occlusionForget(group: u32, lane: u32) {
  let i = group * _WORKGROUP_SIZE + lane;
  if i < _count() {
    let id = _load_ids(i);
    _atomicAnd_history(id / _SCENE_RUN * 4u + id % 4u, ~(15u << (id & 28u)));
  }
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
    let instance = _load_instances(word / 4u * _SCENE_RUN + bit + word % 4u);
    let center = _sceneCenter(instance, _sceneLocal(_load_meshes(instance.mesh), instance), _params.cell, _params.offset);
    let radius = min(instance.radius, _UNBOUNDED_RADIUS) + center.w;
    if !sphereOccluded(_pyramid, _params.viewProj, vec4f(center.xyz, radius), _params.reverseZ != 0u) {
      visible |= 1u << bit;
    }
  }
  _store_marks(i, marks & (15u * (visible & ~(_load_earlier(i) >> 1u))));
  _store_history(i, visible);
}
