// From each character's clips and times to its skin matrices and bounds. src/structures/animation/offsets.ts describes
// the table of a clip, which `headers`, `keyTimes` and `keyValues` all read.

// Each part is a whole vector, so that it is one load.
struct _JointPose {
  rotation: vec4f,
  translation: vec4f,
  scale: vec4f,
}

fn _keyValue(word: u32) -> vec4f {
  return _load_keyValues(word / _ANIMATION_VECTOR_WORDS);
}

// A channel's value at that time, by Appendix C of glTF 2.0. The clip's table starts at word `start`.
fn _sampleChannel(start: u32, index: u32, time: f32, isRotation: bool) -> vec4f {
  let channel = _load_headers((start + index * _ANIMATION_CHANNEL_WORDS) / _ANIMATION_VECTOR_WORDS);
  let interpolation = channel[_ANIMATION_CHANNEL_INTERPOLATION];
  let column = start + channel[_ANIMATION_CHANNEL_VALUE];
  if interpolation == _ANIMATION_CONSTANT {
    return _keyValue(column);
  }
  let timeline = start + channel[_ANIMATION_CHANNEL_TIMELINE];
  let header = _load_headers(timeline / _ANIMATION_VECTOR_WORDS);
  let keyCount = header[_ANIMATION_TIMELINE_KEYS];
  let rowWords = header[_ANIMATION_TIMELINE_ROW_WORDS];
  let times = timeline + _ANIMATION_TIMELINE_TIMES;
  // A binary search for the last key that is not after the time, or else the first. It does without the cells, since
  // a GPU may round a time into another cell than the CPU does.
  var key = 0u;
  for (var remaining = keyCount; remaining > 1u; remaining -= remaining / 2u) {
    key += select(0u, remaining / 2u, _load_keyTimes(times + key + remaining / 2u) <= time);
  }
  let row = column + key * rowWords;
  let a = _keyValue(row);
  if interpolation == _ANIMATION_STEP {
    return a;
  }
  let next = min(key + 1u, keyCount - 1u);
  let nextRow = column + next * rowWords;
  let b = _keyValue(nextRow);
  let before = _load_keyTimes(times + key);
  let span = _load_keyTimes(times + next) - before;
  var t = 0.0;
  if span > 0.0 && time > before {
    t = (time - before) / span;
  }
  if interpolation == _ANIMATION_CUBIC {
    let aTangent = span * _keyValue(row + _ANIMATION_VECTOR_WORDS);
    let bTangent = span * _keyValue(nextRow - _ANIMATION_VECTOR_WORDS);
    let value = vec4f(vec3Hermite(a.xyz, aTangent.xyz, bTangent.xyz, b.xyz, t), vec3Hermite(a.www, aTangent.www, bTangent.www, b.www, t).x);
    return select(value, quatNormalize(value), isRotation);
  }
  if isRotation {
    return quatSlerpShortest(a, b, t);
  }
  return a + t * (b - a);
}

fn _sampleJoint(start: u32, joint: u32, time: f32) -> _JointPose {
  return _JointPose(
    _sampleChannel(start, joint, time, true),
    _sampleChannel(start, _params.joints + joint, time, false),
    _sampleChannel(start, 2u * _params.joints + joint, time, false),
  );
}

// Blends one layer over the pose so far, with an invocation for each joint of each character.
// @param joints: u32
// @param lastClip: u32
// @param layer: u32 - the first goes over the rest pose
// @read starts: u32 - the word at which each clip's table starts
// @read rest: _JointPose
// @read headers: vec4u - of channels and of timelines
// @read keyTimes: f32
// @read keyValues: vec4f
// @read clips: u32
// @read times: f32
// @read weights: f32
// @read jointWeights: f32
// @write poses: _JointPose
fn _animationLayer(group: u32, lane: u32) {
  let index = group * _WORKGROUP_SIZE + lane;
  if index >= _count() {
    return;
  }
  let character = index / _params.joints;
  let joint = index % _params.joints;
  var pose: _JointPose;
  if _params.layer == 0u {
    pose = _load_rest(joint);
  } else {
    pose = _load_poses(index);
  }
  let weight = _load_weights(character) * _load_jointWeights(index);
  if weight != 0.0 {
    let over = _sampleJoint(_load_starts(min(_load_clips(character), _params.lastClip)), joint, _load_times(character));
    if weight == 1.0 {
      pose = over;
    } else {
      pose.rotation = quatSlerpShortest(pose.rotation, over.rotation, weight);
      pose.translation = vec4Lerp(pose.translation, over.translation, weight);
      pose.scale = vec4Lerp(pose.scale, over.scale, weight);
    }
  }
  _store_poses(index, pose);
}

// Skeletons are shallow, so each joint climbs to its root by itself, and no invocation waits for another.
// @param joints: u32
// @read links: vec2u - a joint's parent and its depth
// @read inverseBinds: mat4x4f
// @read poses: _JointPose
// @read transforms: mat4x4f
// @write matrices: mat4x4f
fn _animationMatrices(group: u32, lane: u32) {
  let index = group * _WORKGROUP_SIZE + lane;
  if index >= _count() {
    return;
  }
  let character = index / _params.joints;
  var joint = index % _params.joints;
  var product = _load_inverseBinds(joint);
  while joint < _params.joints {
    let pose = _load_poses(character * _params.joints + joint);
    product = mat4FromRotationTranslationScale(pose.rotation, pose.translation.xyz, pose.scale.xyz) * product;
    joint = _load_links(joint).x;
  }
  _store_matrices(index, _load_transforms(character) * product);
}

// A linearly skinned vertex is a weighted mean of its images under its joints, so it is in any box that holds them.
// @param joints: u32
// @read boxes: Aabb - for each joint, the box around the vertices that it moves
// @read matrices: mat4x4f
// @write bounds: Aabb
fn _animationBounds(group: u32, lane: u32) {
  let character = group * _WORKGROUP_SIZE + lane;
  if character >= _count() {
    return;
  }
  var whole = aabbEmpty();
  for (var joint = 0u; joint < _params.joints; joint++) {
    let box = _load_boxes(joint);
    if !aabbIsEmpty(box) {
      let m = _load_matrices(character * _params.joints + joint);
      let moved = aabbTransform(m, box);
      // Skinning rounds each of its terms, and the box must hold the rounded vertex.
      let terms = mat3x3f(abs(m[0].xyz), abs(m[1].xyz), abs(m[2].xyz)) * max(abs(box.min), abs(box.max)) + abs(m[3].xyz);
      whole = aabbUnion(whole, Aabb(moved.min - 0x1p-19f * terms, moved.max + 0x1p-19f * terms));
    }
  }
  _store_bounds(character, whole);
}
