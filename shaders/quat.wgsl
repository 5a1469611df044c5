fn quatIdentity() -> vec4f {
  return vec4f(0.0, 0.0, 0.0, 1.0);
}

fn quatMultiply(a: vec4f, b: vec4f) -> vec4f {
  return vec4f(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

fn quatConjugate(q: vec4f) -> vec4f {
  return vec4f(-q.xyz, q.w);
}

fn quatInverse(q: vec4f) -> vec4f {
  let scale = _unitScale(max(_largest3(q.xyz), abs(q.w)));
  let scaled = q * scale;
  let squared = dot(scaled, scaled);
  if squared == 0.0 {
    return quatIdentity();
  }
  return quatConjugate(scaled) / squared * scale;
}

fn quatNormalize(q: vec4f) -> vec4f {
  let unit = _normalize4(q);
  return select(unit, quatIdentity(), all(unit == vec4f()));
}

fn quatDot(a: vec4f, b: vec4f) -> f32 {
  return dot(a, b);
}

fn quatEquals(a: vec4f, b: vec4f, tolerance: f32) -> bool {
  return vec4Equals(a, b, tolerance) || vec4Equals(a, -b, tolerance);
}

fn quatAngle(a: vec4f, b: vec4f) -> f32 {
  // A fused multiply-add could leave the rounding error of a normalisation in the difference.
  if all(a == b) || all(a == -b) {
    return 0.0;
  }
  let unitA = quatNormalize(a);
  let unitB = quatNormalize(b);
  let difference = vec4Length(unitA - unitB);
  let sum = vec4Length(unitA + unitB);
  return 4.0 * scalarAtan2(min(difference, sum), max(difference, sum));
}

fn quatRotateVec3(q: vec4f, v: vec3f) -> vec3f {
  let t = 2.0 * cross(q.xyz, v);
  return v + q.w * t + cross(q.xyz, t);
}
