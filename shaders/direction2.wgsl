fn vec2Cross(a: vec2f, b: vec2f) -> f32 {
  return a.x * b.y - a.y * b.x;
}

fn vec2Perpendicular(v: vec2f) -> vec2f {
  return vec2f(-v.y, v.x);
}

fn vec2Rotate(v: vec2f, angle: f32) -> vec2f {
  let sinCos = _sinCos(angle);
  return sinCos.y * v + sinCos.x * vec2Perpendicular(v);
}

fn vec2SignedAngle(a: vec2f, b: vec2f) -> f32 {
  let start = _rescale3(vec3f(a, 0.0));
  let end = _rescale3(vec3f(b, 0.0));
  return scalarAtan2(_turnNormal(vec3f(a, 0.0), vec3f(b, 0.0)).z, dot(start, end));
}

fn vec2Angle(a: vec2f, b: vec2f) -> f32 {
  return abs(vec2SignedAngle(a, b));
}

fn vec2Project(v: vec2f, onto: vec2f) -> vec2f {
  return vec3Project(vec3f(v, 0.0), vec3f(onto, 0.0)).xy;
}

fn vec2Reflect(v: vec2f, normal: vec2f) -> vec2f {
  return v - 2.0 * vec2Project(v, normal);
}
