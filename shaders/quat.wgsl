fn quatMultiply(a: vec4f, b: vec4f) -> vec4f {
  return vec4f(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

fn quatNormalize(q: vec4f) -> vec4f {
  let unit = _normalize4(q);
  return select(unit, vec4f(0.0, 0.0, 0.0, 1.0), all(unit == vec4f()));
}

fn quatRotateVec3(q: vec4f, v: vec3f) -> vec3f {
  let t = 2.0 * cross(q.xyz, v);
  return v + q.w * t + cross(q.xyz, t);
}
