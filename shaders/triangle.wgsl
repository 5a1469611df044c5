struct SegmentTrianglePair {
  t: f32,
  onSegment: vec3f,
  onTriangle: vec3f,
  distanceSquared: f32,
}

// The point of a triangle that is nearest to another, with the directions in which it could move. Its rounding goes
// with the triangle's size, and may be much of the gap between the two. But the true gap is square to those directions.
struct _Foot {
  point: vec3f,
  // The edge that it is inside, or the longest side if it is inside the face. At a corner it is zero.
  along: vec3f,
  // Inside the face, a unit vector in it that is square to `along`. Elsewhere it is zero.
  across: vec3f,
}

// The place `t` along a segment that is nearest to a triangle, its foot there, and the gap from the foot to it.
struct _Approach {
  t: f32,
  point: vec3f,
  gap: vec3f,
}

struct _Sides {
  first: vec3f,
  second: vec3f,
}

// Whether the longest side is `ab`, and whether it is `bc`.
fn _longestSide(ab: vec3f, bc: vec3f, ca: vec3f) -> vec2<bool> {
  let sides = mat3x3f(ab, bc, ca) * _unitScale(max(_largest3(ab), _largest3(bc)));
  let squares = vec3f(dot(sides[0], sides[0]), dot(sides[1], sides[1]), dot(sides[2], sides[2]));
  let isFirst = squares.x >= max(squares.y, squares.z);
  return vec2(isFirst, !isFirst & (squares.y >= squares.z));
}

// The corners in the same winding, starting with the two ends of the longest side.
fn _longestSideFirst(a: vec3f, b: vec3f, c: vec3f) -> mat3x3f {
  let longest = _longestSide(b - a, c - b, a - c);
  if longest.x {
    return mat3x3f(a, b, c);
  }
  if longest.y {
    return mat3x3f(b, c, a);
  }
  return mat3x3f(c, a, b);
}

// Two sides whose cross product is along the normal. They are the shorter two, as a needle's long sides
// are nearly parallel.
fn _shortSides(a: vec3f, b: vec3f, c: vec3f) -> _Sides {
  let longest = _longestSide(b - a, c - b, a - c);
  return _Sides(select(b - a, c - a, longest.x), select(c - b, c - a, longest.y));
}

fn triangleNormal(a: vec3f, b: vec3f, c: vec3f) -> vec3f {
  let sides = _shortSides(a, b, c);
  return _normalize3(_unfusedCross(_rescale3(sides.first), _rescale3(sides.second)));
}

fn triangleArea(a: vec3f, b: vec3f, c: vec3f) -> f32 {
  let sides = _shortSides(a, b, c);
  return 0.5 * vec3Length(_unfusedCross(sides.first, sides.second));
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

fn _footOnEdge(a: vec3f, b: vec3f, p: vec3f) -> _Foot {
  let t = _fractionAlong(p - a, b - a);
  return _Foot(_segmentAt(a, b, t), select(vec3f(), b - a, t > 0.0 && t < 1.0), vec3f());
}

// `ab` is the longest side, so the angles at `a` and `b` are acute.
fn _footOverBase(a: vec3f, b: vec3f, c: vec3f, p: vec3f) -> _Foot {
  // In the triangle's plane, x runs along the base and y toward c. They stay perpendicular on any sliver.
  let along = _normalize3(b - a);
  let axes = mat2x3f(along, _normalize3(cross(_unfusedCross(_rescale3(a - c), _rescale3(b - c)), along)));
  let point = (p - a) * axes;
  let toC = (c - a) * axes;
  let base = dot(b - a, along);
  let scale = _unitScale(base);
  let apex = vec3f(toC, base - toC.x) * scale;
  let pastAb = point.y <= 0.0 || toC.y <= 0.0;
  let pastAc = point.y * apex.x > point.x * apex.y;
  let pastBc = point.y * apex.z > (base - point.x) * apex.y;
  let beyondC = dot(p - c, _rescale3(c - a)) > 0.0;
  if pastAb || pastAc || pastBc {
    return _footOnEdge(select(b, a, pastAb || (pastAc && !(pastBc && beyondC))), select(c, b, pastAb), p);
  }
  return _Foot(a + axes * point, b - a, axes[1]);
}

fn _footOnTriangle(a: vec3f, b: vec3f, c: vec3f, p: vec3f) -> _Foot {
  let corners = _longestSideFirst(a, b, c);
  return _footOverBase(corners[0], corners[1], corners[2], p);
}

fn triangleClosestPoint(a: vec3f, b: vec3f, c: vec3f, p: vec3f) -> vec3f {
  let foot = _footOnTriangle(a, b, c, p);
  let gap = p - foot.point;
  // From afar, what is left of the gap along the triangle is only the gap's own rounding.
  if _largest3(gap) >= _largest3(foot.along) {
    return foot.point;
  }
  return foot.point + (vec3Project(gap, foot.along) + dot(gap, foot.across) * foot.across);
}

// The gap from a foot to `p`, without the foot's rounding. `free` is a unit direction in which `p` could move, or zero.
fn _gapFrom(foot: _Foot, p: vec3f, free: vec3f) -> vec3f {
  if any(foot.across != vec3f()) {
    return vec3Project(p - foot.point, cross(foot.along, foot.across));
  }
  let gap = vec3ProjectOnPlane(p - foot.point, foot.along);
  if all(free == vec3f()) {
    return gap;
  }
  // Where `free` is nearly along the edge, what is left of it is noise.
  let aside = vec3ProjectOnPlane(free, foot.along);
  return gap - aside * (dot(gap, aside) / max(dot(aside, aside), 0x1p-10f));
}

// For shapes that are near the origin, and about 1 in size.
fn _nearestOfSegmentAndTriangle(start: vec3f, end: vec3f, corners: mat3x3f) -> _Approach {
  // There are four candidates on the segment: its point nearest to the triangle's plane, and to each edge.
  let normal = triangleNormal(corners[0], corners[1], corners[2]);
  let fall = dot(start - end, normal);
  let tPlane = select(_divide(dot(start - corners[0], normal), fall), -1.0, fall == 0.0);
  var t = clamp(tPlane, 0.0, 1.0);
  var p = _segmentAt(start, end, t);
  if t == tPlane && all(triangleBarycentric(corners[0], corners[1], corners[2], p) >= vec3f()) {
    return _Approach(t, p, vec3f());
  }
  let along = _normalize3(end - start);
  var least = F32_MAX;
  var tNearest = t;
  var nearest = _Foot();
  var turned = corners;
  for (var edge = 0; edge < 4; edge++) {
    let foot = _footOnTriangle(corners[0], corners[1], corners[2], p);
    // The distance is flat at its minimum, so comparing distances alone would place the point to only half of its
    // digits. The score adds how steeply the distance still falls along the segment, which is zero at the minimum.
    let slope = dot(p - foot.point, along);
    let descent = max(max(select(0.0, slope, t > 0.0), select(0.0, -slope, t < 1.0)), 0.0);
    let score = vec3Length(p - foot.point) + descent;
    if score < least {
      // A later point must win by more than rounding, so that a tie keeps the first.
      least = score - 0x1p-21f;
      tNearest = t;
      nearest = foot;
    }
    if edge == 3 || all(along == vec3f()) {
      break;
    }
    t = segmentClosestPoints(start, end, turned[0], turned[1]).s;
    p = _segmentAt(start, end, t);
    turned = mat3x3f(turned[1], turned[2], turned[0]);
  }
  let free = select(vec3f(), along, tNearest > 0.0 && tNearest < 1.0);
  return _Approach(tNearest, nearest.point, _gapFrom(nearest, _segmentAt(start, end, tNearest), free));
}

fn _largestOfCorners(corners: mat3x3f) -> f32 {
  return _largest3(max(max(abs(corners[0]), abs(corners[1])), abs(corners[2])));
}

fn segmentTriangleClosestPoints(start: vec3f, end: vec3f, a: vec3f, b: vec3f, c: vec3f) -> SegmentTrianglePair {
  // Measured from the corner between them, the short sides of a needle keep their directions.
  let apex = _longestSideFirst(a, b, c)[2];
  let corners = mat3x3f(a - apex, b - apex, c - apex);
  let scale = _unitScale(max(_largestOfCorners(corners), _largest3(max(abs(start - apex), abs(end - apex)))));
  let nearest = _nearestOfSegmentAndTriangle((start - apex) * scale, (end - apex) * scale, corners * scale);
  let gap = nearest.gap * _inverseScale(scale);
  let onSegment = _segmentAt(start, end, nearest.t);
  return SegmentTrianglePair(nearest.t, onSegment, onSegment - gap, dot(gap, gap));
}

// Whether `axis` separates the triangle from a box about the origin.
fn _isSeparatedBy(axis: vec3f, corners: mat3x3f, halfExtents: vec3f) -> bool {
  let heights = axis * corners;
  let reach = vec3f(dot(abs(axis), halfExtents));
  return all(heights > reach) || all(heights < -reach);
}

// The same, for the cross products of `edge` with the box's three axes.
fn _isSeparatedAcross(edge: vec3f, corners: mat3x3f, halfExtents: vec3f) -> bool {
  let e = 0.25 * _rescale3(edge);
  return _isSeparatedBy(vec3f(0.0, e.z, -e.y), corners, halfExtents)
    || _isSeparatedBy(vec3f(-e.z, 0.0, e.x), corners, halfExtents)
    || _isSeparatedBy(vec3f(e.y, -e.x, 0.0), corners, halfExtents);
}

fn triangleIntersectsAabb(a: vec3f, b: vec3f, c: vec3f, box: Aabb) -> bool {
  // Only the part of the box within the triangle's bounds matters, so a huge box costs no digits.
  let low = max(box.min, min(min(a, b), c));
  let high = min(box.max, max(max(a, b), c));
  if any(low > high) {
    return false;
  }
  let halfExtents = 0.5 * (high - low);
  let corners = mat3x3f(a - low - halfExtents, b - low - halfExtents, c - low - halfExtents);
  // The normal is not made a unit, so that touching is exact on a grid.
  let sides = _shortSides(a, b, c);
  let normal = _unfusedCross(_rescale3(sides.first), _rescale3(sides.second));
  return !(_isSeparatedBy(0.25 * _rescale3(normal), corners, halfExtents)
    || _isSeparatedAcross(b - a, corners, halfExtents)
    || _isSeparatedAcross(c - b, corners, halfExtents)
    || _isSeparatedAcross(a - c, corners, halfExtents));
}

// Two triangles, measured from a point within the bounds of both, and about 1 in size.
struct _TrianglePair {
  first: mat3x3f,
  second: mat3x3f,
  // How much a gap between their shadows may round, for each axis. Each end rounds four times, by 2^-23 of the reach.
  rounding: vec3f,
}

// Any axis gives a valid test, however inexact it is. The least gap allows for products that underflow.
fn _isPairSeparatedBy(axis: vec3f, pair: _TrianglePair) -> bool {
  let first = axis * pair.first;
  let second = axis * pair.second;
  let below = min(min(second.x, second.y), second.z) - max(max(first.x, first.y), first.z);
  let above = min(min(first.x, first.y), first.z) - max(max(second.x, second.y), second.z);
  return max(below, above) > dot(abs(axis), pair.rounding) + 0x1p-120f;
}

// The cross product of two unit vectors cancels as they near parallel. That of their sum and difference does not.
fn _isPairSeparatedAcross(u: vec3f, v: vec3f, pair: _TrianglePair) -> bool {
  return _isPairSeparatedBy(cross(u + v, u - v), pair);
}

// Triangles in one plane or on one line may have a gap that only a view along x, y or z shows.
fn _isPairSeparatedInViews(edge: vec3f, pair: _TrianglePair) -> bool {
  return _isPairSeparatedBy(vec3f(0.0, edge.z, -edge.y), pair)
    || _isPairSeparatedBy(vec3f(-edge.z, 0.0, edge.x), pair)
    || _isPairSeparatedBy(vec3f(edge.y, -edge.x, 0.0), pair);
}

fn _unitEdges(corners: mat3x3f) -> mat3x3f {
  return mat3x3f(_normalize3(corners[1] - corners[0]), _normalize3(corners[2] - corners[1]), _normalize3(corners[0] - corners[2]));
}

fn triangleIntersectsTriangle(a: vec3f, b: vec3f, c: vec3f, d: vec3f, e: vec3f, f: vec3f) -> bool {
  let low = max(min(min(a, b), c), min(min(d, e), f));
  if any(low > min(max(max(a, b), c), max(max(d, e), f))) {
    return false;
  }
  let first = mat3x3f(a - low, b - low, c - low);
  let second = mat3x3f(d - low, e - low, f - low);
  let reach = max(max(max(abs(first[0]), abs(first[1])), abs(first[2])), max(max(abs(second[0]), abs(second[1])), abs(second[2])));
  let scale = _unitScale(_largest3(reach));
  let pair = _TrianglePair(first * scale, second * scale, 0x1p-20f * (reach * scale));
  var edges = _unitEdges(pair.first);
  var others = _unitEdges(pair.second);
  if _isPairSeparatedAcross(edges[0], edges[1], pair) || _isPairSeparatedAcross(others[0], others[1], pair) {
    return false;
  }
  for (var turn = 0; turn < 3; turn++) {
    if _isPairSeparatedAcross(edges[0], others[0], pair)
      || _isPairSeparatedAcross(edges[0], others[1], pair)
      || _isPairSeparatedAcross(edges[0], others[2], pair)
      || _isPairSeparatedInViews(edges[0], pair)
      || _isPairSeparatedInViews(others[0], pair) {
      return false;
    }
    edges = mat3x3f(edges[1], edges[2], edges[0]);
    others = mat3x3f(others[1], others[2], others[0]);
  }
  return true;
}
