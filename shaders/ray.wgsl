// A miss unless the distances hold a `t` that f32 can reach.
fn _settleSpan(tEnter: f32, tExit: f32) -> RaySpan {
  if tEnter <= tExit && tEnter < F32_MAX && tExit > -F32_MAX {
    return RaySpan(true, tEnter, tExit);
  }
  return RaySpan(false, F32_MAX, F32_MAX);
}

fn rayCreate(origin: vec3f, direction: vec3f, tMin: f32, tMax: f32) -> Ray {
  return Ray(origin, direction, tMin, tMax);
}

fn rayAt(ray: Ray, t: f32) -> vec3f {
  return ray.origin + t * ray.direction;
}

fn rayTransform(m: mat4x4f, ray: Ray) -> Ray {
  return Ray((m * vec4f(ray.origin, 1.0)).xyz, (m * vec4f(ray.direction, 0.0)).xyz, ray.tMin, ray.tMax);
}

fn rayIntersectPlane(ray: Ray, plane: vec4f) -> RayHit {
  let height = planeSignedDistance(plane, ray.origin);
  let climb = dot(plane.xyz, ray.direction);
  let inPlane = height == 0.0 && climb == 0.0;
  let t = select(_divide(-height, climb), ray.tMin, inPlane);
  let hit = t >= ray.tMin && t <= ray.tMax && (inPlane || abs(t) < F32_MAX);
  return RayHit(hit, select(F32_MAX, t, hit));
}

fn rayIntersectAabb(ray: Ray, box: Aabb) -> RaySpan {
  var tEnter = ray.tMin;
  var tExit = ray.tMax;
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
  return _settleSpan(tEnter, tExit);
}

fn rayIntersectObb(ray: Ray, obb: Obb) -> RaySpan {
  let turned = Ray(_toObbAxes(obb, ray.origin - obb.center), _toObbAxes(obb, ray.direction), ray.tMin, ray.tMax);
  return rayIntersectAabb(turned, Aabb(-obb.halfExtents, obb.halfExtents));
}

fn rayIntersectSphere(ray: Ray, sphere: vec4f) -> RaySpan {
  let offset = sphere.xyz - ray.origin;
  if all(ray.direction == vec3f()) {
    return _settleSpan(select(F32_MAX, ray.tMin, _isWithin(offset, sphere.w)), ray.tMax);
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
  return _settleSpan(
    max(ray.tMin, _divide(along - halfChord, speed)),
    min(ray.tMax, _divide(along + halfChord, speed)),
  );
}

fn rayIntersectTriangle(ray: Ray, a: vec3f, b: vec3f, c: vec3f) -> TriangleHit {
  return _intersectSheared(_shearRay(ray), a, b, c);
}
