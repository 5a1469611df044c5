struct SegmentPair {
  s: f32,
  t: f32,
  pointA: vec3f,
  pointB: vec3f,
  distanceSquared: f32,
}

// The point of a shape that is nearest to another point, and the gap from there to the other. On a large shape the
// rounding of `point` may be much of the gap, so the gap's direction comes from the face or the edge instead.
struct _Foot {
  point: vec3f,
  gap: vec3f,
  // The edge that `point` is inside, or else zero.
  edge: vec3f,
  isInFace: bool,
}

// How far `offset` reaches along `edge`, from 0 to 1. A zero edge gives 0.
fn _fractionAlong(offset: vec3f, edge: vec3f) -> f32 {
  // The quarter keeps the divisor in range.
  let direction = 0.25 * _rescale3(edge);
  let along = dot(offset, direction);
  let whole = dot(edge, direction);
  return select(select(min(along / whole, 1.0), 1.0, along >= whole), 0.0, along <= 0.0);
}

// The point at `t` along a segment, which is exactly `b` at 1.
fn _segmentAt(a: vec3f, b: vec3f, t: f32) -> vec3f {
  return select(a + t * (b - a), b, t == 1.0);
}

// The foot of `p`, which is at `t` along the segment.
fn _footAt(a: vec3f, b: vec3f, t: f32, p: vec3f) -> _Foot {
  let point = _segmentAt(a, b, t);
  let isInside = t > 0.0 && t < 1.0;
  // What is left of the gap along the edge is the rounding of `t`. From afar it is only the rounding of the gap.
  let slide = select(vec3f(), vec3Project(p - point, b - a), isInside);
  let isNear = _largest3(p - point) < _largest3(b - a);
  return _Foot(select(point, point + slide, isNear), p - point - slide, select(vec3f(), b - a, isInside), false);
}

fn _footOnSegment(a: vec3f, b: vec3f, p: vec3f) -> _Foot {
  return _footAt(a, b, _fractionAlong(p - a, b - a), p);
}

fn segmentClosestPoint(a: vec3f, b: vec3f, p: vec3f) -> vec3f {
  return _footOnSegment(a, b, p).point;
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
  let pointA = _footAt(a0, a1, s, _segmentAt(b0, b1, t)).point;
  return SegmentPair(s, t, pointA, _footAt(b0, b1, t, pointA).point, dot(scaled, scaled) * scales.y);
}
