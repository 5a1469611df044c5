fn planeFromPointNormal(point: vec3f, normal: vec3f) -> vec4f {
  let unit = _normalize3(normal);
  return vec4f(unit, -dot(unit, point));
}

fn planeFromPoints(a: vec3f, b: vec3f, c: vec3f) -> vec4f {
  let normal = triangleNormal(a, b, c);
  return vec4f(normal, -dot(normal, a));
}

fn planeNormalize(plane: vec4f) -> vec4f {
  let scale = _unitScale(_largest3(plane.xyz));
  let normal = plane.xyz * scale;
  let squared = dot(normal, normal);
  let shrink = select(inverseSqrt(squared), 0.0, squared == 0.0);
  return vec4f(normal * shrink, _scaleWithinRange(plane.w * shrink, scale));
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
  let linear = mat3FromMat4(m) * scale;
  let cofactors = _cofactors(linear);
  let volume = dot(linear[0], cofactors[0]);
  let turned = planeNormalize(_handedness(mat3FromMat4(m)) * vec4f(cofactors * plane.xyz, volume));
  return vec4f(turned.xyz, plane.w * (turned.w / scale) - dot(turned.xyz, m[3].xyz));
}

fn planeIntersectSegment(plane: vec4f, a: vec3f, b: vec3f) -> RayHit {
  let heightA = planeSignedDistance(plane, a);
  let heightB = planeSignedDistance(plane, b);
  let hit = min(heightA, heightB) <= 0.0 && max(heightA, heightB) >= 0.0;
  return RayHit(hit, select(F32_MAX, min(_divide(heightA, heightA - heightB), 1.0), hit));
}
