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

fn rayIntersectAabb(ray: Ray, box: Aabb) -> RaySpan {
  var tEnter = -F32_MAX;
  var tExit = F32_MAX;
  for (var axis = 0; axis < 3; axis++) {
    let toMin = box.min[axis] - ray.origin[axis];
    let toMax = box.max[axis] - ray.origin[axis];
    let direction = ray.direction[axis];
    if box.min[axis] > box.max[axis] || (direction == 0.0 && (toMin > 0.0 || toMax < 0.0)) {
      tEnter = F32_MAX;
    } else if direction != 0.0 {
      tEnter = max(tEnter, _divide(select(toMax, toMin, direction > 0.0), direction));
      tExit = min(tExit, _divide(select(toMin, toMax, direction > 0.0), direction));
    }
  }
  return _clipSpan(tEnter, tExit, ray.tMin, ray.tMax);
}

fn rayIntersectObb(ray: Ray, obb: Obb) -> RaySpan {
  let turned = Ray(_toObbAxes(obb, ray.origin - obb.center), _toObbAxes(obb, ray.direction), ray.tMin, ray.tMax);
  return rayIntersectAabb(turned, Aabb(-obb.halfExtents, obb.halfExtents));
}

fn rayIntersectSphere(ray: Ray, sphere: vec4f) -> RaySpan {
  let offset = sphere.xyz - ray.origin;
  if all(ray.direction == vec3f()) {
    return _clipSpan(select(F32_MAX, -F32_MAX, _isWithin(offset, sphere.w)), F32_MAX, ray.tMin, ray.tMax);
  }
  // Powers of two bring the direction, and then the lengths that are squared, close to 1.
  let directionScale = _unitScale(_largest3(ray.direction));
  let direction = ray.direction * directionScale;
  let speedSquared = dot(direction, direction);
  let aside = cross(offset, direction);
  let scale = _unitScale(max(_largest3(aside), abs(sphere.w)));
  let scaled = vec4f(aside, sphere.w) * scale;
  let discriminant = speedSquared * scaled.w * scaled.w - dot(scaled.xyz, scaled.xyz);
  if discriminant < 0.0 || sphere.w < 0.0 {
    return RaySpan(false, F32_MAX, F32_MAX);
  }
  let along = dot(offset, direction) / speedSquared;
  let halfChord = _divide(sqrt(discriminant) / speedSquared, scale);
  let speed = 1.0 / directionScale;
  let tEnter = _divide(along - halfChord, speed);
  let tExit = _divide(along + halfChord, speed);
  let span = _clipSpan(tEnter, tExit, ray.tMin, ray.tMax);
  // Those sums may cancel, so an end of the range that is close to them is tested as a point.
  let end = min(max(tEnter, ray.tMin), ray.tMax);
  let isClose = 0.5 * abs(end) <= max(abs(tEnter), abs(tExit));
  if !span.hit && isClose && _isWithin(offset - end * ray.direction, sphere.w) {
    return _clipSpan(end, end, ray.tMin, ray.tMax);
  }
  return span;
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
