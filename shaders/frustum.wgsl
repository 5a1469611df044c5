fn _frustumPlane(plane: vec4f) -> vec4f {
  let unit = planeNormalize(plane);
  let unbounded = all(unit.xyz == vec3f()) || abs(unit.w) >= F32_MAX;
  return select(unit, vec4f(0.0, 0.0, 0.0, F32_MAX), unbounded);
}

fn frustumFromMatrix(viewProj: mat4x4f) -> Frustum {
  let rows = transpose(viewProj);
  return Frustum(array<vec4f, 6>(
    _frustumPlane(rows[3] + rows[0]),
    _frustumPlane(rows[3] - rows[0]),
    _frustumPlane(rows[3] + rows[1]),
    _frustumPlane(rows[3] - rows[1]),
    _frustumPlane(rows[2]),
    _frustumPlane(rows[3] - rows[2]),
  ));
}

// Bounds grow by this share of their coordinates before a plane test. It is more than the rounding of
// the plane to f32 and of the test itself, in any order, so nothing visible is dropped.
const _CULL_SLACK: f32 = 0x1p-20f;

fn _sphereBehind(plane: vec4f, center: vec3f, radius: f32) -> bool {
  return dot(plane.xyz, center) + plane.w < -radius;
}

fn frustumIntersectsSphere(frustum: Frustum, sphere: vec4f) -> bool {
  let center = sphere.xyz;
  // Capped so that a radius of F32_MAX does not overflow.
  let radius = min(sphere.w, 0x1p127f) + dot(abs(sphere), vec4f(_CULL_SLACK));
  // Constant indices keep the planes in registers.
  return !(
    _sphereBehind(frustum.planes[0], center, radius) | _sphereBehind(frustum.planes[1], center, radius) |
    _sphereBehind(frustum.planes[2], center, radius) | _sphereBehind(frustum.planes[3], center, radius) |
    _sphereBehind(frustum.planes[4], center, radius) | _sphereBehind(frustum.planes[5], center, radius)
  );
}

// The corners are at a quarter of their size, so that a box from -F32_MAX to F32_MAX does not overflow.
fn _aabbBehind(plane: vec4f, low: vec3f, high: vec3f) -> bool {
  return dot(plane.xyz, select(low, high, plane.xyz > vec3f())) < -0.25 * plane.w;
}

fn frustumIntersectsAabb(frustum: Frustum, box: Aabb) -> bool {
  let low = 0.25 * box.min - (0.25 * _CULL_SLACK) * abs(box.min);
  let high = 0.25 * box.max + (0.25 * _CULL_SLACK) * abs(box.max);
  return !(
    any(box.min > box.max) |
    _aabbBehind(frustum.planes[0], low, high) | _aabbBehind(frustum.planes[1], low, high) |
    _aabbBehind(frustum.planes[2], low, high) | _aabbBehind(frustum.planes[3], low, high) |
    _aabbBehind(frustum.planes[4], low, high) | _aabbBehind(frustum.planes[5], low, high)
  );
}
