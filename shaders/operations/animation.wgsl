// From each character's clips and times to its matrices, morph weights and bounds. src/structures/animation/offsets.ts describes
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

// The time within a loop of that clip, if the layer loops.
fn _clipTime(clip: u32, time: f32) -> f32 {
  if _params.looping == 0u {
    return time;
  }
  let duration = _load_durations(clip);
  if duration == 0.0 {
    return 0.0;
  }
  // Each half of the duration has 12 bits, so the remainder is exact for the first 4,096 loops.
  let high = bitcast<f32>(bitcast<u32>(duration) & 0xfffff000u);
  let loops = floor(time / duration);
  let remainder = (time - loops * high) - loops * (duration - high);
  // The rounded quotient may be in the loop on either side.
  return remainder + duration * (f32(remainder < 0.0) - f32(remainder >= duration));
}

// The pose that a layer goes over.
fn _poseBelow(index: u32, joint: u32) -> _JointPose {
  if _params.layer == 0u {
    return _load_rest(joint);
  }
  return _load_poses(index);
}

// Where the table of an additive layer's reference starts.
fn _referenceStart(clip: u32) -> u32 {
  return _load_starts(select(clip, _params.referenceClip, _params.referenceClip <= _params.lastClip));
}

// Blends one layer over the pose so far, with an invocation for each joint of each character.
// @param joints: u32
// @param lastClip: u32
// @param layer: u32 - the first goes over the rest pose
// @param looping: u32
// @read starts: u32 - the word at which each clip's table starts
// @read durations: f32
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
  var pose = _poseBelow(index, joint);
  let weight = _load_weights(character) * _load_jointWeights(index);
  if weight != 0.0 {
    let clip = min(_load_clips(character), _params.lastClip);
    let over = _sampleJoint(_load_starts(clip), joint, _clipTime(clip, _load_times(character)));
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

// Adds one layer's difference from its reference to the pose so far. Its streams are those of `_animationLayer`.
// @param joints: u32
// @param lastClip: u32
// @param layer: u32
// @param looping: u32
// @param referenceClip: u32 - one that is too large means the clip that the character plays
// @param referenceTime: f32
// @read starts: u32
// @read durations: f32
// @read rest: _JointPose
// @read headers: vec4u
// @read keyTimes: f32
// @read keyValues: vec4f
// @read clips: u32
// @read times: f32
// @read weights: f32
// @read jointWeights: f32
// @write poses: _JointPose
fn _animationAdd(group: u32, lane: u32) {
  let index = group * _WORKGROUP_SIZE + lane;
  if index >= _count() {
    return;
  }
  let character = index / _params.joints;
  let joint = index % _params.joints;
  var pose = _poseBelow(index, joint);
  let weight = _load_weights(character) * _load_jointWeights(index);
  if weight != 0.0 {
    let clip = min(_load_clips(character), _params.lastClip);
    let over = _sampleJoint(_load_starts(clip), joint, _clipTime(clip, _load_times(character)));
    let reference = _sampleJoint(_referenceStart(clip), joint, _params.referenceTime);
    let turned = quatMultiply(pose.rotation, quatMultiply(quatConjugate(reference.rotation), over.rotation));
    pose.rotation = quatSlerpShortest(pose.rotation, turned, weight);
    pose.translation += weight * (over.translation - reference.translation);
    pose.scale += weight * (over.scale - reference.scale);
  }
  _store_poses(index, pose);
}

// A morph weight is one lane of its channel's vectors.
fn _sampleMorph(start: u32, morph: u32, time: f32) -> f32 {
  let index = 3u * _params.joints + morph;
  let channel = _load_headers((start + index * _ANIMATION_CHANNEL_WORDS) / _ANIMATION_VECTOR_WORDS);
  return _sampleChannel(start, index, time, false)[channel[_ANIMATION_CHANNEL_VALUE] % _ANIMATION_VECTOR_WORDS];
}

// Blends or adds one layer's morph weights, with an invocation for each weight of each character.
// @param joints: u32
// @param morphs: u32
// @param lastClip: u32
// @param layer: u32
// @param looping: u32
// @param additive: u32
// @param referenceClip: u32
// @param referenceTime: f32
// @read starts: u32
// @read durations: f32
// @read restMorphs: f32
// @read morphJoints: u32
// @read headers: vec4u
// @read keyTimes: f32
// @read keyValues: vec4f
// @read clips: u32
// @read times: f32
// @read weights: f32
// @read jointWeights: f32
// @write morphWeights: f32
fn _animationMorphs(group: u32, lane: u32) {
  let index = group * _WORKGROUP_SIZE + lane;
  if index >= _count() {
    return;
  }
  let character = index / _params.morphs;
  let morph = index % _params.morphs;
  var value: f32;
  if _params.layer == 0u {
    value = _load_restMorphs(morph);
  } else {
    value = _load_morphWeights(index);
  }
  let weight = _load_weights(character) * _load_jointWeights(character * _params.joints + _load_morphJoints(morph));
  if weight != 0.0 {
    let clip = min(_load_clips(character), _params.lastClip);
    let over = _sampleMorph(_load_starts(clip), morph, _clipTime(clip, _load_times(character)));
    if _params.additive != 0u {
      value += weight * (over - _sampleMorph(_referenceStart(clip), morph, _params.referenceTime));
    } else {
      value = select(scalarLerp(value, over, weight), over, weight == 1.0);
    }
  }
  _store_morphWeights(index, value);
}

// Skeletons are shallow, so each joint climbs to its root by itself, and no invocation waits for another.
// @param joints: u32
// @read links: vec2u - a joint's parent and its depth
// @read inverseBinds: mat4x4f - or the identity, for world matrices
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

// A weight may be negative or above 1. The margin is for the rounding of this sum, and of the vertex's own.
fn _growByMorph(box: Aabb, reach: Aabb, weight: f32) -> Aabb {
  let low = box.min + min(weight * reach.min, weight * reach.max);
  let high = box.max + max(weight * reach.min, weight * reach.max);
  let margin = 0x1p-21f * max(abs(low), abs(high));
  return Aabb(low - margin, high + margin);
}

// A linearly skinned vertex is a weighted mean of its images under its joints, so it is in any box that holds them.
// @param joints: u32
// @param morphs: u32
// @read boxes: Aabb - for each joint, the box around the vertices that it moves
// @read reachEnds: u32 - where each joint's reaches end
// @read reaches: Aabb - a box around zero and one morph target's offsets of those vertices
// @read reachMorphs: u32 - the morph weight of each reach
// @read morphWeights: f32
// @read matrices: mat4x4f
// @write bounds: Aabb
fn _animationBounds(group: u32, lane: u32) {
  let character = group * _WORKGROUP_SIZE + lane;
  if character >= _count() {
    return;
  }
  var whole = aabbEmpty();
  var reach = 0u;
  for (var joint = 0u; joint < _params.joints; joint++) {
    var box = _load_boxes(joint);
    for (let end = _load_reachEnds(joint); reach < end; reach++) {
      let weight = _load_morphWeights(character * _params.morphs + _load_reachMorphs(reach));
      if weight != 0.0 {
        box = _growByMorph(box, _load_reaches(reach), weight);
      }
    }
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

// One clip that a character plays, as a function of the clock. `since` is a whole second of the clock, and the other
// fields are what they were at that second, so nothing builds up from frame to frame. All zeros is clip 0, held.
struct _Play {
  clip: u32,
  loops: u32,
  since: i32,
  duration: f32,
  // For a clip that loops: how far through a loop it is, and how much further each second takes it, in units of 2^-32
  // of a loop. Their sum wraps as the clip does. `strideRest` is what `stride` leaves out, in loops.
  phase: u32,
  stride: u32,
  strideRest: f32,
  // For one that does not: its time.
  time: f32,
  // Loops for each second or, if it does not loop, seconds of the clip.
  rate: f32,
  // The weight rises by `fadeRate` in each second, and reaches 1 at `fadeEnd` seconds after `since`.
  fadeEnd: f32,
  fadeRate: f32,
}

fn _playTime(play: _Play, seconds: i32, fraction: f32) -> f32 {
  if play.loops == 0u {
    return clamp(play.time + play.rate * (f32(seconds) + fraction), 0.0, play.duration);
  }
  let phase = play.phase + play.stride * bitcast<u32>(seconds);
  let loops = f32(phase) * 0x1p-32f + play.strideRest * f32(seconds) + play.rate * fraction;
  return play.duration * (loops - floor(loops));
}

// Turns each character's plays, the newest first, into the inputs of as many layers.
// @param seconds: i32 - the clock is this plus `fraction`
// @param fraction: f32
// @param capacity: u32 - how far apart one character's layers are in the outputs
// @read plays: _Play
// @write clips: u32
// @write times: f32
// @write weights: f32
fn _animationClock(group: u32, lane: u32) {
  let i = group * _WORKGROUP_SIZE + lane;
  if i >= _count() {
    return;
  }
  let character = _params.first + i;
  var hidden = false;
  for (var depth = 0u; depth < _ANIMATION_MOST_PLAYS; depth++) {
    let play = _load_plays(character * _ANIMATION_MOST_PLAYS + depth);
    let seconds = _params.seconds - play.since;
    let left = max(0.0, play.fadeEnd - (f32(seconds) + _params.fraction));
    let weight = max(0.0, 1.0 - left * play.fadeRate);
    let at = depth * _params.capacity + character;
    _store_clips(at, play.clip);
    _store_times(at, _playTime(play, seconds, _params.fraction));
    // A layer with no weight is not sampled.
    _store_weights(at, select(weight, 0.0, hidden));
    hidden = hidden || weight == 1.0;
  }
}

// The sphere around each character's box. It is never smaller than that of the rest pose, since a size that swung with
// every step would make a character flicker between two levels of detail.
// @read restBox: Aabb
// @read boxes: Aabb per element
// @write spheres: vec4f per element
fn _animationSpheres(group: u32, lane: u32) {
  let i = group * _WORKGROUP_SIZE + lane;
  if i >= _count() {
    return;
  }
  let box = _load_boxes(i);
  let rest = _load_restBox(0u);
  let center = 0.5 * (box.min + box.max);
  // Measuring from the rounded centre covers its error, and the factor covers that of the length.
  let reach = max(box.max - center, center - box.min);
  _store_spheres(i, vec4f(center, (1.0 + 0x1p-19f) * max(length(reach), 0.5 * length(rest.max - rest.min))));
}
