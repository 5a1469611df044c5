fn planeFromPointNormal(point: vec3f, normal: vec3f) -> vec4f {
  let unit = _normalize3(normal);
  return vec4f(unit, -dot(unit, point));
}

fn planeFromPoints(a: vec3f, b: vec3f, c: vec3f) -> vec4f {
  let normal = triangleNormal(a, b, c);
  return vec4f(normal, -dot(normal, a));
}

fn planeNormalize(plane: vec4f) -> vec4f {
  let unit = _normalize3(plane.xyz);
  return vec4f(unit, select(_divide(plane.w, dot(unit, plane.xyz)), 0.0, all(unit == vec3f())));
}

fn planeSignedDistance(plane: vec4f, p: vec3f) -> f32 {
  return dot(plane.xyz, p) + plane.w;
}

fn planeProjectPoint(plane: vec4f, p: vec3f) -> vec3f {
  return p - planeSignedDistance(plane, p) * plane.xyz;
}

fn planeReflectPoint(plane: vec4f, p: vec3f) -> vec3f {
  return p - 2.0 * planeSignedDistance(plane, p) * plane.xyz;
}

fn planeTransform(m: mat4x4f, plane: vec4f) -> vec4f {
  let scale = _linearScale(m);
  let a = m[0].xyz * scale;
  let b = m[1].xyz * scale;
  let c = m[2].xyz * scale;
  // The cofactors are the inverse transpose times the determinant, and exist for any matrix.
  let cofactors = mat3x3f(_unfusedCross(b, c), _unfusedCross(c, a), _unfusedCross(a, b));
  let volume = dot(a, cofactors[0]);
  let turned = planeNormalize(select(1.0, -1.0, volume < 0.0) * vec4f(cofactors * plane.xyz, volume));
  return vec4f(turned.xyz, plane.w * (turned.w / scale) - dot(turned.xyz, m[3].xyz));
}

fn planeIntersectSegment(plane: vec4f, a: vec3f, b: vec3f) -> RayHit {
  let heightA = planeSignedDistance(plane, a);
  let heightB = planeSignedDistance(plane, b);
  let hit = min(heightA, heightB) <= 0.0 && max(heightA, heightB) >= 0.0;
  return RayHit(hit, select(F32_MAX, min(_divide(heightA, heightA - heightB), 1.0), hit));
}
