struct SweepHit {
  hit: bool,
  t: f32,
  point: vec3f,
  normal: vec3f,
}

fn sweepSphereTriangle(sphere: vec4f, motion: vec3f, a: vec3f, b: vec3f, c: vec3f) -> SweepHit {
  return sweepCapsuleTriangle(Capsule(sphere.xyz, sphere.xyz, sphere.w), motion, a, b, c);
}

fn sweepCapsuleTriangle(capsule: Capsule, motion: vec3f, a: vec3f, b: vec3f, c: vec3f) -> SweepHit {
  // Measured from the corner between them, the short sides of a needle keep their directions.
  let apex = _longestSideFirst(a, b, c)[2];
  let offsets = mat3x3f(a - apex, b - apex, c - apex);
  let reach = max(_largestOfCorners(offsets), _largest3(max(abs(capsule.a - apex), abs(capsule.b - apex))));
  // The floor keeps a motion or a radius that dwarfs the shapes from overflowing.
  let scale = _unitScale(max(reach, 0x1p-100f * max(_largest3(motion), abs(capsule.radius))));
  let corners = offsets * scale;
  let start = (capsule.a - apex) * scale;
  let end = (capsule.b - apex) * scale;
  let travel = motion * scale;
  // A gap of this size is rounding error, and counts as contact.
  let contact = 0x1p-21f * (reach * scale);
  var normal = triangleNormal(a, b, c);
  normal = select(normal, -normal, dot(normal, travel) > 0.0);
  // Mirtich's conservative advancement. The gap is convex in t, so Newton's steps never pass the contact.
  var t = 0.0;
  var before = 0.0;
  var point = vec3f();
  var hit = capsule.radius >= 0.0;
  for (var turn = 0; turn < 32; turn++) {
    let nearest = _nearestOfSegmentAndTriangle(start + t * travel, end + t * travel, corners);
    let apart = vec3Length(nearest.gap);
    point = nearest.point;
    normal = select(normal, _normalize3(nearest.gap), apart > contact);
    let gap = apart - capsule.radius * scale;
    let closing = -dot(normal, travel);
    hit = hit && gap <= max(closing * (1.0 - t), 0.0) + contact;
    if !hit || abs(gap) <= contact || (gap < 0.0 && (t == 0.0 || closing <= 0.0)) {
      break;
    }
    // In f32 a glancing step may go a little too far. The next then comes back, by half of the way at most.
    before = select(before, t, gap > 0.0);
    t = min(max(t + _divide(gap, closing), 0.5 * (before + t)), 1.0);
  }
  if hit {
    return SweepHit(true, t, apex + point * _inverseScale(scale), normal);
  }
  return SweepHit(false, F32_MAX, vec3f(), vec3f());
}
