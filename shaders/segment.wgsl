struct SegmentPair {
  s: f32,
  t: f32,
  pointA: vec3f,
  pointB: vec3f,
  distanceSquared: f32,
}

// How far `offset` reaches along `edge`, and how far `edge` itself does, in a unit that makes the latter a safe divisor.
fn _reachAlong(offset: vec3f, edge: vec3f) -> vec2f {
  let direction = 0.25 * _rescale3(edge);
  return vec2f(dot(offset, direction), dot(edge, direction));
}

// How far `offset` reaches along `edge`, from 0 to 1. A zero edge gives 0.
fn _fractionAlong(offset: vec3f, edge: vec3f) -> f32 {
  let reach = _reachAlong(offset, edge);
  return select(select(min(reach.x / reach.y, 1.0), 1.0, reach.x >= reach.y), 0.0, reach.x <= 0.0);
}

// The point at `t` along a segment, which is exactly `b` at 1.
fn _segmentAt(a: vec3f, b: vec3f, t: f32) -> vec3f {
  return select(a + t * (b - a), b, t == 1.0);
}

// The point at `t`, which is nearest to `p`. On a long segment, the rounding of `t` may be much of the gap between them.
// So this also takes out what is left of the gap along the segment, if that keeps the point inside.
fn _segmentOpposite(a: vec3f, b: vec3f, t: f32, p: vec3f) -> vec3f {
  let point = _segmentAt(a, b, t);
  let left = _reachAlong(p - point, b - a);
  return point + select(0.0, left.x / left.y, abs(left.x) < min(t, 1.0 - t) * left.y) * (b - a);
}

fn segmentClosestPoint(a: vec3f, b: vec3f, p: vec3f) -> vec3f {
  return _segmentOpposite(a, b, _fractionAlong(p - a, b - a), p);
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
  let pointA = _segmentOpposite(a0, a1, s, _segmentAt(b0, b1, t));
  return SegmentPair(s, t, pointA, _segmentOpposite(b0, b1, t, pointA), dot(scaled, scaled) * scales.y);
}
