const FRUSTUM_OUTSIDE: u32 = 0u;

const FRUSTUM_CROSSING: u32 = 1u;

const FRUSTUM_INSIDE: u32 = 2u;

// The plane with a unit normal, or one that accepts everything if it is at infinity.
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

fn frustumFromMatrixGL(viewProj: mat4x4f) -> Frustum {
  let rows = transpose(viewProj);
  var frustum = frustumFromMatrix(viewProj);
  frustum.planes[4] = _frustumPlane(rows[3] + rows[2]);
  return frustum;
}

fn frustumContainsPoint(frustum: Frustum, p: vec3f) -> bool {
  return frustumIntersectsSphere(frustum, vec4f(p, 0.0));
}

// Bounds grow by this fraction of their coordinates before a plane test. It is more than the rounding of
// the plane to f32 and of the test itself, in any order, so nothing visible is dropped.
const _CULL_SLACK: f32 = 0x1p-20f;

// The center and the radius are at a quarter of their size, so that no sum of finite numbers overflows.
fn _sphereBehind(plane: vec4f, center: vec3f, radius: f32) -> bool {
  return dot(plane.xyz, center) + 0.25 * plane.w < -radius;
}

fn frustumIntersectsSphere(frustum: Frustum, sphere: vec4f) -> bool {
  let center = 0.25 * sphere.xyz;
  let radius = 0.25 * sphere.w + dot(abs(sphere), vec4f(0.25 * _CULL_SLACK));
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

fn frustumIntersectsObb(frustum: Frustum, obb: Obb) -> bool {
  let center = 0.25 * obb.center;
  let halfExtents = 0.25 * obb.halfExtents;
  // The extents get twice the slack, because the normals are also rotated.
  let slack = dot(abs(center) + 2.0 * halfExtents, vec3f(_CULL_SLACK));
  var planes = frustum.planes;
  var behind = false;
  for (var i = 0; i < 6; i++) {
    let reach = dot(abs(_toObbAxes(obb, planes[i].xyz)), halfExtents);
    behind = behind | _sphereBehind(planes[i], center, reach + slack);
  }
  return !behind;
}

fn _frustumRelation(visible: bool, crossing: bool) -> u32 {
  return select(FRUSTUM_OUTSIDE, select(FRUSTUM_INSIDE, FRUSTUM_CROSSING, crossing), visible);
}

fn frustumClassifySphere(frustum: Frustum, sphere: vec4f) -> u32 {
  var planes = frustum.planes;
  var crossing = false;
  for (var i = 0; i < 6; i++) {
    crossing = crossing | _sphereBehind(planes[i], 0.25 * sphere.xyz, -0.25 * sphere.w);
  }
  return _frustumRelation(frustumIntersectsSphere(frustum, sphere), crossing);
}

fn frustumClassifyAabb(frustum: Frustum, box: Aabb) -> u32 {
  var planes = frustum.planes;
  var crossing = false;
  for (var i = 0; i < 6; i++) {
    // With the corners swapped, the test takes the one that is farthest out.
    crossing = crossing | _aabbBehind(planes[i], 0.25 * box.max, 0.25 * box.min);
  }
  return _frustumRelation(frustumIntersectsAabb(frustum, box), crossing);
}
