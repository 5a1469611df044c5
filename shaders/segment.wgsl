struct SegmentPair {
  s: f32,
  t: f32,
  pointA: vec3f,
  pointB: vec3f,
  distanceSquared: f32,
}

// How far `offset` reaches along `edge`, from 0 to 1. A zero edge gives 0.
fn _fractionAlong(offset: vec3f, edge: vec3f) -> f32 {
  let direction = _rescale3(edge);
  let along = dot(offset, direction);
  let whole = dot(edge, direction);
  if along <= 0.0 {
    return 0.0;
  }
  return select(min(_divide(along, whole), 1.0), 1.0, along >= whole);
}

// The point at `t` along a segment, which is exactly `b` at 1.
fn _segmentAt(a: vec3f, b: vec3f, t: f32) -> vec3f {
  return select(a + t * (b - a), b, t == 1.0);
}

fn segmentClosestPoint(a: vec3f, b: vec3f, p: vec3f) -> vec3f {
  return _segmentAt(a, b, _fractionAlong(p - a, b - a));
}

fn segmentClosestPoints(a0: vec3f, a1: vec3f, b0: vec3f, b1: vec3f) -> SegmentPair {
  let a = a1 - a0;
  let b = b1 - b0;
  let offset = b0 - a0;
  // Lumelsky's method: solve for the lines, then clamp and project each way. The lines are solved with cross
  // products, which lose half as many digits near parallel as the usual determinant of dot products.
  let direction = _rescale3(b);
  var s = _fractionAlong(cross(offset, direction), _unfusedCross(a, direction));
  let t = _fractionAlong(s * a - offset, b);
  if t == 0.0 || t == 1.0 {
    s = _fractionAlong(offset + t * b, a);
  }
  let gap = offset + t * b - s * a;
  // Squares that are each subnormal may all be flushed, though their sum is not. So a tiny gap is scaled up.
  let scales = select(vec2f(1.0), vec2f(0x1p32f, 0x1p-64f), _largest3(gap) < 0x1p-50f);
  let scaled = gap * scales.x;
  return SegmentPair(s, t, _segmentAt(a0, a1, s), _segmentAt(b0, b1, t), dot(scaled, scaled) * scales.y);
}
