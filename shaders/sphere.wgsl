fn sphereFromAabb(box: Aabb) -> vec4f {
  if aabbIsEmpty(box) {
    return vec4f(0.0, 0.0, 0.0, -1.0);
  }
  return vec4f(aabbCenter(box), 2.0 * min(vec3Length(0.5 * _aabbHalfExtents(box)), 0.5 * F32_MAX));
}

fn sphereUnion(a: vec4f, b: vec4f) -> vec4f {
  let large = select(b, a, a.w >= b.w);
  let small = select(a, b, a.w >= b.w);
  let offset = small.xyz - large.xyz;
  // The large sphere moves toward the small one by as much as it grows.
  let growth = select(max(0.5 * (vec3Length(offset) + (small.w - large.w)), 0.0), 0.0, small.w < 0.0);
  // An unbounded radius stays as it is, since a sum that is rounded up from F32_MAX overflows.
  return large + growth * vec4f(_normalize3(offset), f32(large.w < F32_MAX));
}

fn sphereExpandPoint(sphere: vec4f, p: vec3f) -> vec4f {
  return sphereUnion(sphere, vec4f(p, 0.0));
}

fn sphereContainsPoint(sphere: vec4f, p: vec3f) -> bool {
  return _isWithin(p - sphere.xyz, sphere.w);
}

fn sphereIntersectsSphere(a: vec4f, b: vec4f) -> bool {
  // Halved, so that two radii of F32_MAX can be added.
  return min(a.w, b.w) >= 0.0 && _isWithin(0.5 * (b.xyz - a.xyz), 0.5 * a.w + 0.5 * b.w);
}

fn sphereIntersectsPlane(sphere: vec4f, plane: vec4f) -> bool {
  return abs(planeSignedDistance(plane, sphere.xyz)) <= sphere.w;
}

fn sphereClosestPoint(sphere: vec4f, p: vec3f) -> vec3f {
  if sphere.w < 0.0 || sphereContainsPoint(sphere, p) {
    return p;
  }
  return sphere.xyz + sphere.w * _normalize3(p - sphere.xyz);
}

fn sphereTransform(m: mat4x4f, sphere: vec4f) -> vec4f {
  let scale = _linearScale(m);
  let a = m[0].xyz * scale;
  let b = m[1].xyz * scale;
  let c = m[2].xyz * scale;
  // The squared stretch is the largest eigenvalue of MᵀM, which Gershgorin's row sums bound. The shear terms
  // are rounded up, because a shear that meets the bound exactly would be cut short by rounding.
  let shear = 0x1.00001p0f * abs(vec3f(dot(a, b), dot(b, c), dot(c, a)));
  let stretch = sqrt(_largest3(vec3f(dot(a, a), dot(b, b), dot(c, c)) + shear + shear.zxy));
  // The scaled stretch is under 16.
  let radius = _scaleWithinRange(0.0625 * sphere.w * stretch, _inverseScale(scale));
  return vec4f(
    (m * vec4f(sphere.xyz, 1.0)).xyz,
    select(16.0 * clamp(radius, 0.0, 0.0625 * F32_MAX), sphere.w, sphere.w < 0.0),
  );
}
