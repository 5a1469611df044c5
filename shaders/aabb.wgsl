fn aabbEmpty() -> Aabb {
  return Aabb(vec3f(F32_MAX), vec3f(-F32_MAX));
}

fn aabbFromCenterHalfExtents(center: vec3f, halfExtents: vec3f) -> Aabb {
  if any(halfExtents < vec3f()) {
    return aabbEmpty();
  }
  return Aabb(center - halfExtents, center + halfExtents);
}

fn aabbIsEmpty(box: Aabb) -> bool {
  return any(box.min > box.max);
}

fn aabbExpandPoint(box: Aabb, p: vec3f) -> Aabb {
  return aabbUnion(box, Aabb(p, p));
}

fn aabbExpandMargin(box: Aabb, margin: f32) -> Aabb {
  if aabbIsEmpty(box) {
    return aabbEmpty();
  }
  return Aabb(box.min - margin, box.max + margin);
}

fn aabbUnion(a: Aabb, b: Aabb) -> Aabb {
  if aabbIsEmpty(a) {
    return b;
  }
  if aabbIsEmpty(b) {
    return a;
  }
  return Aabb(min(a.min, b.min), max(a.max, b.max));
}

fn aabbIntersection(a: Aabb, b: Aabb) -> Aabb {
  return Aabb(max(a.min, b.min), min(a.max, b.max));
}

fn aabbCenter(box: Aabb) -> vec3f {
  return select(0.5 * box.min + 0.5 * box.max, vec3f(), aabbIsEmpty(box));
}

// Half of the size, which cannot overflow. The bounds on each term keep a compiler from factoring out the half.
fn _aabbHalfExtents(box: Aabb) -> vec3f {
  let limit = vec3f(0.5 * F32_MAX);
  return min(0.5 * box.max, limit) - max(0.5 * box.min, -limit);
}

fn aabbSize(box: Aabb) -> vec3f {
  return select(2.0 * clamp(_aabbHalfExtents(box), vec3f(), vec3f(0.5 * F32_MAX)), vec3f(), aabbIsEmpty(box));
}

fn aabbContainsPoint(box: Aabb, p: vec3f) -> bool {
  return all(p >= box.min) && all(p <= box.max);
}

fn aabbContainsAabb(outer: Aabb, inner: Aabb) -> bool {
  return aabbIsEmpty(inner) || (aabbContainsPoint(outer, inner.min) && aabbContainsPoint(outer, inner.max));
}

fn aabbIntersectsAabb(a: Aabb, b: Aabb) -> bool {
  return !aabbIsEmpty(aabbIntersection(a, b));
}

fn aabbIntersectsSphere(box: Aabb, sphere: vec4f) -> bool {
  return !aabbIsEmpty(box) && _isWithin(aabbClosestPoint(box, sphere.xyz) - sphere.xyz, sphere.w);
}

fn aabbIntersectsPlane(box: Aabb, plane: vec4f) -> bool {
  let low = 0.25 * box.min;
  let high = 0.25 * box.max;
  return !(aabbIsEmpty(box) | _aabbBehind(plane, low, high) | _aabbBehind(-plane, low, high));
}

fn aabbClosestPoint(box: Aabb, p: vec3f) -> vec3f {
  return select(min(max(p, box.min), box.max), p, aabbIsEmpty(box));
}

// Adds the range of `axis * x`, for x from `low` to `high`. Each term stops at 2^125, so three cannot overflow.
fn _aabbAddAxis(box: Aabb, axis: vec3f, low: f32, high: f32) -> Aabb {
  let limit = 0x1p125f / max(abs(axis), vec3f(1.0));
  let a = axis * clamp(vec3f(low), -limit, limit);
  let b = axis * clamp(vec3f(high), -limit, limit);
  return Aabb(box.min + min(a, b), box.max + max(a, b));
}

fn aabbTransform(m: mat4x4f, box: Aabb) -> Aabb {
  if aabbIsEmpty(box) {
    return aabbEmpty();
  }
  // At a sixteenth of its size, a sum has room to pass F32_MAX.
  let low = 0.0625 * box.min;
  let high = 0.0625 * box.max;
  var sum = Aabb(0.0625 * m[3].xyz, 0.0625 * m[3].xyz);
  sum = _aabbAddAxis(sum, m[0].xyz, low.x, high.x);
  sum = _aabbAddAxis(sum, m[1].xyz, low.y, high.y);
  sum = _aabbAddAxis(sum, m[2].xyz, low.z, high.z);
  let limit = vec3f(0.0625 * F32_MAX);
  return Aabb(16.0 * clamp(sum.min, -limit, limit), 16.0 * clamp(sum.max, -limit, limit));
}
