// The corners in the same winding, starting with the two ends of the longest side.
fn _longestSideFirst(a: vec3f, b: vec3f, c: vec3f) -> mat3x3f {
  let ab = vec3Length(b - a);
  let bc = vec3Length(c - b);
  let ca = vec3Length(a - c);
  if ab >= max(bc, ca) {
    return mat3x3f(a, b, c);
  }
  if bc >= ca {
    return mat3x3f(b, c, a);
  }
  return mat3x3f(c, a, b);
}

fn triangleNormal(a: vec3f, b: vec3f, c: vec3f) -> vec3f {
  // The two shorter sides, because the long sides of a needle are nearly parallel.
  let corners = _longestSideFirst(a, b, c);
  return _normalize3(_unfusedCross(_rescale3(corners[0] - corners[2]), _rescale3(corners[1] - corners[2])));
}

fn triangleArea(a: vec3f, b: vec3f, c: vec3f) -> f32 {
  let corners = _longestSideFirst(a, b, c);
  return 0.5 * vec3Length(_unfusedCross(corners[0] - corners[2], corners[1] - corners[2]));
}

fn triangleBarycentric(a: vec3f, b: vec3f, c: vec3f, p: vec3f) -> vec3f {
  let normal = triangleNormal(a, b, c);
  // Each weight is p's height over the opposite side, as a share of the corner's.
  let towardB = cross(_rescale3(c - a), normal);
  let towardC = cross(_rescale3(b - a), normal);
  let heights = vec2f(dot(b - a, towardB), dot(c - a, towardC));
  if any(heights == vec2f()) {
    return vec3f(1.0, 0.0, 0.0);
  }
  let u = _divide(dot(p - a, towardB), heights.x);
  let v = _divide(dot(p - a, towardC), heights.y);
  return vec3f(1.0 - u - v, u, v);
}

// `ab` is the longest side, so the angles at `a` and `b` are acute.
fn _closestOverBase(a: vec3f, b: vec3f, c: vec3f, p: vec3f) -> vec3f {
  // In the triangle's plane, x runs along the base and y toward c. They stay perpendicular on any sliver.
  let along = _normalize3(b - a);
  let axes = mat2x3f(along, _normalize3(cross(_unfusedCross(_rescale3(a - c), _rescale3(b - c)), along)));
  let point = (p - a) * axes;
  let toC = (c - a) * axes;
  if point.y <= 0.0 || toC.y <= 0.0 {
    return segmentClosestPoint(a, b, p);
  }
  let base = dot(b - a, along);
  let scale = _unitScale(base);
  let apex = vec3f(toC, base - toC.x) * scale;
  let pastAc = point.y * apex.x > point.x * apex.y;
  let pastBc = point.y * apex.z > (base - point.x) * apex.y;
  let beyondC = dot(p - c, _rescale3(c - a)) > 0.0;
  if pastAc || pastBc {
    return segmentClosestPoint(select(b, a, pastAc && !(pastBc && beyondC)), c, p);
  }
  return a + axes * point;
}

fn triangleClosestPoint(a: vec3f, b: vec3f, c: vec3f, p: vec3f) -> vec3f {
  let corners = _longestSideFirst(a, b, c);
  return _closestOverBase(corners[0], corners[1], corners[2], p);
}
