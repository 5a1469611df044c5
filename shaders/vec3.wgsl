fn vec3Add(a: vec3f, b: vec3f) -> vec3f {
  return a + b;
}

fn vec3Subtract(a: vec3f, b: vec3f) -> vec3f {
  return a - b;
}

fn vec3Multiply(a: vec3f, b: vec3f) -> vec3f {
  return a * b;
}

fn vec3Divide(a: vec3f, b: vec3f) -> vec3f {
  return vec3f(_divide(a.x, b.x), _divide(a.y, b.y), _divide(a.z, b.z));
}

fn vec3Scale(v: vec3f, factor: f32) -> vec3f {
  return v * factor;
}

fn vec3AddScaled(a: vec3f, b: vec3f, factor: f32) -> vec3f {
  return a + b * factor;
}

fn vec3Negate(v: vec3f) -> vec3f {
  return -v;
}

fn vec3Min(a: vec3f, b: vec3f) -> vec3f {
  return min(a, b);
}

fn vec3Max(a: vec3f, b: vec3f) -> vec3f {
  return max(a, b);
}

fn vec3Clamp(v: vec3f, low: vec3f, high: vec3f) -> vec3f {
  return min(max(v, low), high);
}

fn vec3Abs(v: vec3f) -> vec3f {
  return abs(v);
}

fn vec3Floor(v: vec3f) -> vec3f {
  return floor(v);
}

fn vec3Ceil(v: vec3f) -> vec3f {
  return ceil(v);
}

fn vec3Round(v: vec3f) -> vec3f {
  let below = floor(v);
  return select(below, below + 1.0, v - below >= vec3f(0.5));
}

fn vec3Dot(a: vec3f, b: vec3f) -> f32 {
  return dot(a, b);
}

fn vec3Length(v: vec3f) -> f32 {
  let scale = _unitScale(_largest3(v));
  return length(v * scale) * _inverseScale(scale);
}

fn vec3LengthSquared(v: vec3f) -> f32 {
  return dot(v, v);
}

fn vec3Distance(a: vec3f, b: vec3f) -> f32 {
  return vec3Length(a - b);
}

fn vec3DistanceSquared(a: vec3f, b: vec3f) -> f32 {
  return vec3LengthSquared(a - b);
}

fn vec3Normalize(v: vec3f) -> vec3f {
  return _normalize3(v);
}

fn vec3WithLength(v: vec3f, newLength: f32) -> vec3f {
  return vec3Normalize(v) * newLength;
}

fn vec3ClampLength(v: vec3f, maxLength: f32) -> vec3f {
  let limit = max(maxLength, 0.0);
  return select(v, vec3WithLength(v, limit), vec3Length(v) > limit);
}

fn vec3Lerp(a: vec3f, b: vec3f, t: f32) -> vec3f {
  return select(b, a, t < 0.5) + (b - a) * select(t - 1.0, t, t < 0.5);
}

fn vec3Equals(a: vec3f, b: vec3f, tolerance: f32) -> bool {
  return scalarEquals(a.x, b.x, tolerance) &&
    scalarEquals(a.y, b.y, tolerance) &&
    scalarEquals(a.z, b.z, tolerance);
}
