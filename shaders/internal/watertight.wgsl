// The watertight ray-triangle test of Woop, Benthin and Wald (2013). Space is sheared so that the ray runs
// along an axis. Each vertex then lands on the same 2D point whichever triangle it belongs to, so the two
// triangles at an edge agree about the side that the ray passes on.

// A ray, with its axes renamed so that it runs mostly along z. The origin keeps the world's axes.
struct _ShearedRay {
  origin: vec3f,
  zAxis: u32,
  slope: vec2f,
  directionZ: f32,
  tMin: f32,
  tMax: f32,
}

// Cycles the components so that `axis` becomes z.
fn _axisLast(v: vec3f, axis: u32) -> vec3f {
  return select(select(v, v.zxy, axis == 1u), v.yzx, axis == 0u);
}

fn _isOneSided(v: vec3f) -> bool {
  return all(v > vec3f()) | all(v < vec3f());
}

// The part of the test that is done once for each ray.
fn _shearRay(ray: Ray) -> _ShearedRay {
  let size = abs(ray.direction);
  let zAxis = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
  let direction = _axisLast(ray.direction, zAxis);
  // No slope is steeper than 1, so only the divisor needs care.
  let scaled = direction * _unitScale(direction.z);
  let slope = scaled.xy / select(scaled.z, 1.0, scaled.z == 0.0);
  return _ShearedRay(ray.origin, zAxis, slope, direction.z, ray.tMin, ray.tMax);
}

// The part of the test that is done for each triangle.
fn _intersectSheared(ray: _ShearedRay, a: vec3f, b: vec3f, c: vec3f) -> TriangleHit {
  let miss = TriangleHit(false, F32_MAX, 0.0, 0.0);
  // Each column holds one coordinate of all three vertices.
  let corners = transpose(mat3x3f(
    _axisLast(a - ray.origin, ray.zAxis),
    _axisLast(b - ray.origin, ray.zAxis),
    _axisLast(c - ray.origin, ray.zAxis),
  ));
  let z = corners[2];
  // Unfused, a vertex or an edge gets the same bits in every triangle, whatever a compiler does around it.
  var x = corners[0] - _unfused(ray.slope.x * z);
  var y = corners[1] - _unfused(ray.slope.y * z);
  // Besides being quick, the bounds stop a triangle seen edge-on from being hit anywhere along its line.
  if _isOneSided(x) | _isOneSided(y) {
    return miss;
  }
  x = _rescale3(x);
  y = _rescale3(y);
  let weights = _unfusedCross(x, y);
  let total = weights.x + weights.y + weights.z;
  let outside = any(weights < vec3f()) & any(weights > vec3f());
  if outside || total == 0.0 || ray.directionZ == 0.0 {
    return miss;
  }
  let uv = weights.yz / total;
  // Differences of depth keep t exact for a triangle that is square to the ray's main axis.
  let t = _divide(z.x + dot(uv, z.yz - z.x), ray.directionZ);
  let span = _clipSpan(t, t, ray.tMin, ray.tMax);
  if span.hit {
    return TriangleHit(true, span.t, uv.x, uv.y);
  }
  return miss;
}
