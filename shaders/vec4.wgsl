fn vec4Add(a: vec4f, b: vec4f) -> vec4f {
  return a + b;
}

fn vec4Subtract(a: vec4f, b: vec4f) -> vec4f {
  return a - b;
}

fn vec4Multiply(a: vec4f, b: vec4f) -> vec4f {
  return a * b;
}

fn vec4Divide(a: vec4f, b: vec4f) -> vec4f {
  return vec4f(_divide(a.x, b.x), _divide(a.y, b.y), _divide(a.z, b.z), _divide(a.w, b.w));
}

fn vec4Scale(v: vec4f, factor: f32) -> vec4f {
  return v * factor;
}

fn vec4AddScaled(a: vec4f, b: vec4f, factor: f32) -> vec4f {
  return a + b * factor;
}

fn vec4Negate(v: vec4f) -> vec4f {
  return -v;
}

fn vec4Min(a: vec4f, b: vec4f) -> vec4f {
  return min(a, b);
}

fn vec4Max(a: vec4f, b: vec4f) -> vec4f {
  return max(a, b);
}

fn vec4Clamp(v: vec4f, low: vec4f, high: vec4f) -> vec4f {
  return min(max(v, low), high);
}

fn vec4Abs(v: vec4f) -> vec4f {
  return abs(v);
}

fn vec4Floor(v: vec4f) -> vec4f {
  return floor(v);
}

fn vec4Ceil(v: vec4f) -> vec4f {
  return ceil(v);
}

fn vec4Round(v: vec4f) -> vec4f {
  let below = floor(v);
  return select(below, below + 1.0, v - below >= vec4f(0.5));
}

fn vec4Dot(a: vec4f, b: vec4f) -> f32 {
  return dot(a, b);
}

fn vec4Length(v: vec4f) -> f32 {
  let scale = _unitScale(max(_largest3(v.xyz), abs(v.w)));
  return length(v * scale) * _inverseScale(scale);
}

fn vec4LengthSquared(v: vec4f) -> f32 {
  return dot(v, v);
}

fn vec4Distance(a: vec4f, b: vec4f) -> f32 {
  return vec4Length(a - b);
}

fn vec4DistanceSquared(a: vec4f, b: vec4f) -> f32 {
  return vec4LengthSquared(a - b);
}

fn vec4Normalize(v: vec4f) -> vec4f {
  return _normalize4(v);
}

fn vec4WithLength(v: vec4f, newLength: f32) -> vec4f {
  return vec4Normalize(v) * newLength;
}

fn vec4ClampLength(v: vec4f, maxLength: f32) -> vec4f {
  let limit = max(maxLength, 0.0);
  return select(v, vec4WithLength(v, limit), vec4Length(v) > limit);
}

fn vec4Lerp(a: vec4f, b: vec4f, t: f32) -> vec4f {
  return select(b, a, t < 0.5) + (b - a) * select(t - 1.0, t, t < 0.5);
}

fn vec4Equals(a: vec4f, b: vec4f, tolerance: f32) -> bool {
  return scalarEquals(a.x, b.x, tolerance) &&
    scalarEquals(a.y, b.y, tolerance) &&
    scalarEquals(a.z, b.z, tolerance) &&
    scalarEquals(a.w, b.w, tolerance);
}
