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
  if tEnter <= tExit && tEnter < F32_MAX && tExit > -F32_MAX {
    return RaySpan(true, tEnter, tExit);
  }
  return RaySpan(false, F32_MAX, F32_MAX);
}
