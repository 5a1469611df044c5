fn planeFromPointNormal(point: vec3f, normal: vec3f) -> vec4f {
  let unit = _normalize3(normal);
  return vec4f(unit, -dot(unit, point));
}

fn planeNormalize(plane: vec4f) -> vec4f {
  let unit = _normalize3(plane.xyz);
  return vec4f(unit, select(_divide(plane.w, dot(unit, plane.xyz)), 0.0, all(unit == vec3f())));
}

fn planeSignedDistance(plane: vec4f, p: vec3f) -> f32 {
  return dot(plane.xyz, p) + plane.w;
}
