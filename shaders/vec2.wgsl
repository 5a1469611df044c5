fn vec2Add(a: vec2f, b: vec2f) -> vec2f {
  return a + b;
}

fn vec2Subtract(a: vec2f, b: vec2f) -> vec2f {
  return a - b;
}

fn vec2Multiply(a: vec2f, b: vec2f) -> vec2f {
  return a * b;
}

fn vec2Divide(a: vec2f, b: vec2f) -> vec2f {
  return vec2f(_divide(a.x, b.x), _divide(a.y, b.y));
}

fn vec2Scale(v: vec2f, factor: f32) -> vec2f {
  return v * factor;
}

fn vec2AddScaled(a: vec2f, b: vec2f, factor: f32) -> vec2f {
  return a + b * factor;
}

fn vec2Negate(v: vec2f) -> vec2f {
  return -v;
}

fn vec2Min(a: vec2f, b: vec2f) -> vec2f {
  return min(a, b);
}

fn vec2Max(a: vec2f, b: vec2f) -> vec2f {
  return max(a, b);
}

fn vec2Clamp(v: vec2f, low: vec2f, high: vec2f) -> vec2f {
  return min(max(v, low), high);
}

fn vec2Abs(v: vec2f) -> vec2f {
  return abs(v);
}

fn vec2Floor(v: vec2f) -> vec2f {
  return floor(v);
}

fn vec2Ceil(v: vec2f) -> vec2f {
  return ceil(v);
}

fn vec2Round(v: vec2f) -> vec2f {
  let below = floor(v);
  return select(below, below + 1.0, v - below >= vec2f(0.5));
}

fn vec2Dot(a: vec2f, b: vec2f) -> f32 {
  return dot(a, b);
}

fn vec2Length(v: vec2f) -> f32 {
  let scale = _unitScale(max(abs(v.x), abs(v.y)));
  return length(v * scale) * _inverseScale(scale);
}

fn vec2LengthSquared(v: vec2f) -> f32 {
  return dot(v, v);
}

fn vec2Distance(a: vec2f, b: vec2f) -> f32 {
  return vec2Length(a - b);
}

fn vec2DistanceSquared(a: vec2f, b: vec2f) -> f32 {
  return vec2LengthSquared(a - b);
}

fn vec2Normalize(v: vec2f) -> vec2f {
  return _normalize3(vec3f(v, 0.0)).xy;
}

fn vec2WithLength(v: vec2f, newLength: f32) -> vec2f {
  return vec2Normalize(v) * newLength;
}

fn vec2ClampLength(v: vec2f, maxLength: f32) -> vec2f {
  let limit = max(maxLength, 0.0);
  return select(v, vec2WithLength(v, limit), vec2Length(v) > limit);
}

fn vec2Lerp(a: vec2f, b: vec2f, t: f32) -> vec2f {
  return select(b, a, t < 0.5) + (b - a) * select(t - 1.0, t, t < 0.5);
}

fn vec2Equals(a: vec2f, b: vec2f, tolerance: f32) -> bool {
  return scalarEquals(a.x, b.x, tolerance) && scalarEquals(a.y, b.y, tolerance);
}
