fn aabbFromObb(obb: Obb) -> Aabb {
  let m = mat4FromRotationTranslationScale(obb.rotation, obb.center, obb.halfExtents);
  let reach = abs(m[0].xyz) + abs(m[1].xyz) + abs(m[2].xyz);
  return Aabb(obb.center - reach, obb.center + reach);
}

fn obbContainsPoint(obb: Obb, p: vec3f) -> bool {
  return all(abs(_toObbAxes(obb, p - obb.center)) <= obb.halfExtents);
}

fn obbClosestPoint(obb: Obb, p: vec3f) -> vec3f {
  let turned = _toObbAxes(obb, p - obb.center);
  let nearest = min(max(turned, -obb.halfExtents), obb.halfExtents);
  return select(obb.center + quatRotateVec3(obb.rotation, nearest), p, all(nearest == turned));
}

fn obbIntersectsSphere(obb: Obb, sphere: vec4f) -> bool {
  return _isWithin(max(abs(_toObbAxes(obb, sphere.xyz - obb.center)) - obb.halfExtents, vec3f()), sphere.w);
}

// Whether the cross product of `edge` with any of the world's axes parts an axis-aligned box from a second
// box, which reaches `reach` along each of those products.
fn _edgeSeparates(halfExtents: vec3f, offset: vec3f, edge: vec3f, reach: vec3f) -> bool {
  let size = abs(edge);
  return any(abs(cross(offset, edge)) > halfExtents.yzx * size.zxy + halfExtents.zxy * size.yzx + reach);
}

fn obbIntersectsObb(a: Obb, b: Obb) -> bool {
  // The second box in the frame of the first.
  let offset = _toObbAxes(a, b.center - a.center);
  let turn = quatMultiply(vec4f(-a.rotation.xyz, a.rotation.w), b.rotation);
  let m = mat4FromRotationTranslationScale(turn, offset, vec3f(1.0));
  let axes = mat3x3f(m[0].xyz, m[1].xyz, m[2].xyz);
  let sizes = mat3x3f(abs(axes[0]), abs(axes[1]), abs(axes[2]));
  let ha = a.halfExtents;
  let hb = b.halfExtents;
  let slack = dot(ha + hb, vec3f(0x1p-19f));
  return !(
    any(abs(offset) > ha + sizes * hb) |
    any(abs(offset * axes) > hb + ha * sizes) |
    _edgeSeparates(ha, offset, axes[0], hb.y * sizes[2] + hb.z * sizes[1] + slack) |
    _edgeSeparates(ha, offset, axes[1], hb.z * sizes[0] + hb.x * sizes[2] + slack) |
    _edgeSeparates(ha, offset, axes[2], hb.x * sizes[1] + hb.y * sizes[0] + slack)
  );
}

fn obbTransform(m: mat4x4f, obb: Obb) -> Obb {
  var axes = mat3FromMat4(m) * mat3FromQuat(obb.rotation);
  var lengths = obb.halfExtents * vec3f(vec3Length(axes[0]), vec3Length(axes[1]), vec3Length(axes[2]));
  let first = select(select(2, 1, lengths.y >= lengths.z), 0, lengths.x >= max(lengths.y, lengths.z));
  let next = (first + 1) % 3;
  let last = (first + 2) % 3;
  let isInOrder = lengths[next] >= lengths[last];
  // Its Z is along the longest edge, and its Y toward the second longest.
  let look = _lookBasis(axes[first], axes[select(last, next, isInOrder)]);
  var frame: array<vec3f, 3>;
  frame[first] = look[2];
  frame[next] = select(look[0], look[1], isInOrder);
  frame[last] = select(look[1], -look[0], isInOrder);
  let shadows = mat3x3f(abs(frame[0] * axes), abs(frame[1] * axes), abs(frame[2] * axes));
  return Obb(
    (m * vec4f(obb.center, 1.0)).xyz,
    obb.halfExtents * shadows,
    _quatFromAxes(frame[0], frame[1], frame[2]),
  );
}
