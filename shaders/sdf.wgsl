// The signed distance to a box, given how far the point is beyond each pair of faces.
fn _beyondFaces(beyond: vec3f) -> f32 {
  return vec3Length(max(beyond, vec3f())) + min(max(max(beyond.x, beyond.y), beyond.z), 0.0);
}

fn sdfSphere(p: vec3f, radius: f32) -> f32 {
  return vec3Length(p) - radius;
}

fn sdfBox(p: vec3f, halfExtents: vec3f) -> f32 {
  return _beyondFaces(abs(p) - halfExtents);
}

fn sdfRoundBox(p: vec3f, halfExtents: vec3f, radius: f32) -> f32 {
  let r = max(min(min(radius, halfExtents.x), min(halfExtents.y, halfExtents.z)), 0.0);
  return _beyondFaces(abs(p) - halfExtents + r) - r;
}

fn sdfCapsule(p: vec3f, a: vec3f, b: vec3f, radius: f32) -> f32 {
  let axis = _normalize3(b - a);
  let along = max(min(dot(p - a, axis), dot(b - a, axis)), 0.0);
  return vec3Length((p - a) - along * axis) - radius;
}

fn sdfCylinder(p: vec3f, halfHeight: f32, radius: f32) -> f32 {
  let beyond = vec2f(vec2Length(p.xz) - radius, abs(p.y) - halfHeight);
  return vec2Length(max(beyond, vec2f())) + min(max(beyond.x, beyond.y), 0.0);
}

fn sdfCone(p: vec3f, halfHeight: f32, radius: f32) -> f32 {
  let fromTip = vec2f(vec2Length(p.xz), halfHeight - p.y);
  let rim = vec2f(radius, 2.0 * halfHeight);
  let side = vec2Normalize(rim);
  let along = max(min(dot(fromTip, side), dot(rim, side)), 0.0);
  let toSide = vec2Length(fromTip - along * side);
  let toBase = vec2Length(vec2f(max(fromTip.x - radius, 0.0), p.y + halfHeight));
  let inside = p.y > -halfHeight && fromTip.x * side.y < fromTip.y * side.x;
  return select(1.0, -1.0, inside) * min(toSide, toBase);
}

fn sdfTorus(p: vec3f, majorRadius: f32, minorRadius: f32) -> f32 {
  return vec2Length(vec2f(vec2Length(p.xz) - majorRadius, p.y)) - minorRadius;
}

fn sdfPlane(p: vec3f, plane: vec4f) -> f32 {
  return planeSignedDistance(plane, p);
}

fn sdfUnion(a: f32, b: f32) -> f32 {
  return min(a, b);
}

fn sdfSubtract(a: f32, b: f32) -> f32 {
  return max(a, -b);
}

fn sdfIntersect(a: f32, b: f32) -> f32 {
  return max(a, b);
}

fn sdfSmoothUnion(a: f32, b: f32, blend: f32) -> f32 {
  // In halves, so that F32_MAX can stand for no shape yet.
  let halfOverlap = max(0.5 * max(blend, 0.0) - abs(0.5 * a - 0.5 * b), 0.0);
  return min(a, b) - halfOverlap * _divide(halfOverlap, blend);
}

fn sdfSmoothSubtract(a: f32, b: f32, blend: f32) -> f32 {
  return -sdfSmoothUnion(-a, b, blend);
}

fn sdfSmoothIntersect(a: f32, b: f32, blend: f32) -> f32 {
  return -sdfSmoothUnion(-a, -b, blend);
}
