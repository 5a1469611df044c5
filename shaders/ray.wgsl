fn rayCreate(origin: vec3f, direction: vec3f, tMin: f32, tMax: f32) -> Ray {
  return Ray(origin, direction, tMin, tMax);
}

fn rayAt(ray: Ray, t: f32) -> vec3f {
  return ray.origin + t * ray.direction;
}

fn rayClosestPoint(ray: Ray, p: vec3f) -> vec3f {
  let direction = _rescale3(ray.direction);
  let along = _divide(dot(p - ray.origin, direction), dot(ray.direction, direction));
  return rayAt(ray, min(max(along, ray.tMin), ray.tMax));
}

fn rayTransform(m: mat4x4f, ray: Ray) -> Ray {
  return Ray((m * vec4f(ray.origin, 1.0)).xyz, (m * vec4f(ray.direction, 0.0)).xyz, ray.tMin, ray.tMax);
}

fn rayIntersectPlane(ray: Ray, plane: vec4f) -> RayHit {
  let height = planeSignedDistance(plane, ray.origin);
  let climb = dot(plane.xyz, ray.direction);
  if height == 0.0 && climb == 0.0 {
    let hit = ray.tMin <= ray.tMax;
    return RayHit(hit, select(F32_MAX, ray.tMin, hit));
  }
  let t = _divide(-height, climb);
  let span = _clipSpan(t, t, ray.tMin, ray.tMax);
  return RayHit(span.hit, span.t);
}

// When a ray reaches a face that is `way` ahead, or ±F32_MAX if that would overflow. A still ray in the face has
// always been there.
fn _arrival(way: f32, speed: f32) -> f32 {
  let isEndless = (abs(way) > min(speed, 1.0) * F32_MAX) | (speed == 0.0);
  return select(way / speed, select(-F32_MAX, F32_MAX, way > 0.0), isEndless);
}

fn _lastArrival(ways: vec3f, speeds: vec3f) -> f32 {
  return max(max(_arrival(ways.x, speeds.x), _arrival(ways.y, speeds.y)), _arrival(ways.z, speeds.z));
}

fn rayIntersectAabb(ray: Ray, box: Aabb) -> RaySpan {
  let belowMin = box.min - ray.origin;
  let aboveMax = ray.origin - box.max;
  let isBackward = ray.direction < vec3f();
  let tEnter = _lastArrival(select(belowMin, aboveMax, isBackward), abs(ray.direction));
  // A ray leaves where it would enter if time ran the other way.
  let tExit = -_lastArrival(select(aboveMax, belowMin, isBackward), abs(ray.direction));
  return _clipSpan(select(tEnter, F32_MAX, aabbIsEmpty(box)), tExit, ray.tMin, ray.tMax);
}

fn rayIntersectObb(ray: Ray, obb: Obb) -> RaySpan {
  let turned = Ray(_toObbAxes(obb, ray.origin - obb.center), _toObbAxes(obb, ray.direction), ray.tMin, ray.tMax);
  return rayIntersectAabb(turned, Aabb(-obb.halfExtents, obb.halfExtents));
}

fn rayIntersectSphere(ray: Ray, sphere: vec4f) -> RaySpan {
  let offset = sphere.xyz - ray.origin;
  // Powers of two bring the direction, and then the lengths that are squared, close to 1.
  let directionScale = _unitScale(_largest3(ray.direction));
  let direction = ray.direction * directionScale;
  let isStill = all(direction == vec3f());
  let speedSquared = select(dot(direction, direction), 1.0, isStill);
  let aside = cross(offset, direction);
  let scale = _unitScale(max(_largest3(aside), abs(sphere.w)));
  let scaled = vec4f(aside, sphere.w) * scale;
  let discriminant = speedSquared * scaled.w * scaled.w - dot(scaled.xyz, scaled.xyz);
  if discriminant < 0.0 || sphere.w < 0.0 {
    return RaySpan(false, F32_MAX, F32_MAX);
  }
  let along = dot(offset, direction) / speedSquared;
  let halfChord = _scaleWithinRange(sqrt(discriminant) / speedSquared, _inverseScale(scale));
  let tEnter = _scaleWithinRange(along - halfChord, directionScale);
  let tExit = _scaleWithinRange(along + halfChord, directionScale);
  var span = select(vec2f(tEnter, tExit), vec2f(F32_MAX), isStill);
  // Those sums may cancel, so an end of the range that just misses them is tested as a point. So is a still ray.
  let end = min(max(span.x, ray.tMin), ray.tMax);
  let isOutside = max(span.x, ray.tMin) >= min(span.y, ray.tMax);
  let isClose = 0.5 * abs(end) <= max(abs(span.x), abs(span.y));
  if isOutside && isClose && _isWithin(offset - end * ray.direction, sphere.w) {
    span = select(vec2f(end), vec2f(-F32_MAX, F32_MAX), isStill);
  }
  return _clipSpan(span.x, span.y, ray.tMin, ray.tMax);
}

// The span from the first entry to the last exit, leaving out a miss.
fn _joinSpans(a: RaySpan, b: RaySpan) -> RaySpan {
  let tExit = max(select(b.tExit, a.tExit, a.hit), select(a.tExit, b.tExit, b.hit));
  return RaySpan(a.hit || b.hit, min(a.t, b.t), tExit);
}

fn rayIntersectCapsule(ray: Ray, capsule: Capsule) -> RaySpan {
  // A capsule is convex, so the ray's spans in its two spheres and its cylinder merge into one.
  let caps = _joinSpans(
    rayIntersectSphere(ray, vec4f(capsule.a, capsule.radius)),
    rayIntersectSphere(ray, vec4f(capsule.b, capsule.radius)),
  );
  let axis = _normalize3(capsule.b - capsule.a);
  let offset = ray.origin - capsule.a;
  let along = Ray(vec3f(dot(offset, axis), 0.0, 0.0), vec3f(dot(ray.direction, axis), 0.0, 0.0), ray.tMin, ray.tMax);
  let slab = rayIntersectAabb(along, Aabb(vec3f(), vec3f(dot(capsule.b - capsule.a, axis), 0.0, 0.0)));
  if !slab.hit || all(axis == vec3f()) {
    return caps;
  }
  // Projected along its axis, the cylinder is a circle, which the sphere test serves.
  let across = Ray(cross(offset, axis), cross(ray.direction, axis), slab.t, slab.tExit);
  return _joinSpans(caps, rayIntersectSphere(across, vec4f(0.0, 0.0, 0.0, capsule.radius)));
}

fn rayIntersectTriangle(ray: Ray, a: vec3f, b: vec3f, c: vec3f) -> TriangleHit {
  return _intersectSheared(_shearRay(ray), a, b, c);
}
