fn frustumCorner(frustum: Frustum, index: u32) -> vec3f {
  let a = select(frustum.planes[0], frustum.planes[1], (index & 1u) != 0u);
  let b = select(frustum.planes[2], frustum.planes[3], (index & 2u) != 0u);
  let c = select(frustum.planes[4], frustum.planes[5], (index & 4u) != 0u);
  let volume = dot(a.xyz, cross(b.xyz, c.xyz));
  if volume == 0.0 {
    return vec3f();
  }
  return (a.w * cross(b.xyz, c.xyz) + b.w * cross(c.xyz, a.xyz) + c.w * cross(a.xyz, b.xyz)) / -volume;
}

// Whether a box about the origin is outside a weighted sum of three planes. The frustum is inside any such sum
// whose weights are not negative, so their rounding can drop nothing.
fn _outsidePlaneSum(a: vec4f, b: vec4f, c: vec4f, weights: vec3f, halfExtents: vec3f) -> bool {
  let scaled = _rescale3(abs(weights));
  let plane = scaled.x * a + scaled.y * b + scaled.z * c;
  return plane.w < -dot(abs(plane.xyz), halfExtents);
}

// Tries the three planes through the edge of `a` and `b` that are parallel to an axis.
fn _outsideEdge(a: vec4f, b: vec4f, halfExtents: vec3f) -> bool {
  return _outsidePlaneSum(a, b, vec4f(), vec3f(b.x, a.x, 0.0), halfExtents) |
    _outsidePlaneSum(a, b, vec4f(), vec3f(b.y, a.y, 0.0), halfExtents) |
    _outsidePlaneSum(a, b, vec4f(), vec3f(b.z, a.z, 0.0), halfExtents);
}

// Tries the three planes through the corner of `a`, `b` and `c` that are parallel to a face of the box.
fn _outsideCorner(a: vec4f, b: vec4f, c: vec4f, halfExtents: vec3f) -> bool {
  let axes = transpose(mat3x3f(a.xyz, b.xyz, c.xyz));
  return _outsidePlaneSum(a, b, c, cross(axes[0], axes[1]), halfExtents) |
    _outsidePlaneSum(a, b, c, cross(axes[1], axes[2]), halfExtents) |
    _outsidePlaneSum(a, b, c, cross(axes[2], axes[0]), halfExtents);
}

fn frustumIntersectsAabbExact(frustum: Frustum, box: Aabb) -> bool {
  // Lengths are at 1/64 of their size, so that no weighted sum overflows.
  let center = 0x1p-7f * box.max + 0x1p-7f * box.min;
  let halfExtents = 0x1p-7f * box.max - 0x1p-7f * box.min;
  let slack = dot(abs(center) + halfExtents, vec3f(2.0 * _CULL_SLACK));
  var planes: array<vec4f, 6> = frustum.planes;
  for (var i = 0; i < 6; i++) {
    planes[i] = vec4f(planes[i].xyz, dot(planes[i].xyz, center) + 0x1p-6f * planes[i].w + slack);
  }
  var outside = !frustumIntersectsAabb(frustum, box);
  for (var i = 0; i < 4; i++) {
    let side = planes[i & 1];
    let lid = planes[2 + (i >> 1u)];
    outside = outside | _outsideEdge(side, lid, halfExtents);
    for (var end = 4; end < 6; end++) {
      outside = outside | _outsideEdge(planes[i], planes[end], halfExtents) | _outsideCorner(side, lid, planes[end], halfExtents);
    }
  }
  return !outside;
}

fn sphereIntersectsCone(sphere: vec4f, apex: vec3f, axis: vec3f, halfAngle: f32, range: f32) -> bool {
  // Lengths are scaled to about 1, so that neither a difference nor a square overflows.
  let apart = 0.125 * sphere.xyz - 0.125 * apex;
  let size = max(_largest3(apart), 0.125 * abs(sphere.w));
  let scale = _unitScale(size);
  let center = apart * scale;
  let radius = 0.125 * sphere.w * scale;
  let reach = clamp(0.125 * range, -2.0 * size, 2.0 * size) * scale;
  let unit = _normalize3(axis);
  let along = dot(center, unit);
  let across = length(cross(center, unit));
  let angle = clamp(halfAngle, 0.0, 1.5707964);
  let cosine = scalarCos(angle);
  let sine = scalarSin(angle);
  let slant = along * cosine + across * sine;
  let height = across * cosine - along * sine;
  let toSide = select(length(vec2f(slant - min(max(slant, 0.0), reach), height)), 0.0, height < 0.0);
  return max(toSide, length(center) - reach) <= radius + 2.0 * _CULL_SLACK * length(center);
}

// The least and the greatest of one coordinate over a sphere, less its value at the center. `slope` is the
// coordinate's gradient there, and `nearing` is that of w over w, each times the radius.
fn _projectedSpan(slope: vec3f, nearing: vec3f, clearance: f32) -> vec2f {
  let scale = _unitScale(_largest3(slope));
  let scaled = slope * scale;
  let lean = dot(scaled, nearing);
  let square = dot(scaled, scaled);
  // The root that does not cancel gives the other.
  let sum = abs(lean) + sqrt(max(lean * lean + square * clearance, 0x1p-100f));
  let reaches = vec2f(sum / clearance, square / sum) * select(1.0 / scale, 0.0, square == 0.0);
  return select(reaches.yx, reaches, lean > 0.0) * vec2f(-1.0, 1.0);
}

fn sphereProjectBounds(viewProj: mat4x4f, sphere: vec4f) -> Aabb {
  let rows = transpose(viewProj);
  let clip = viewProj * vec4f(sphere.xyz, 1.0);
  let radius = max(sphere.w, 0.0);
  let unbounded = Aabb(vec3f(-F32_MAX), vec3f(F32_MAX));
  if clip.w <= radius * _largest3(rows[3].xyz) {
    return unbounded;
  }
  let size = radius / clip.w;
  let nearing = size * rows[3].xyz;
  let clearance = 1.0 - dot(nearing, nearing);
  if clearance <= 0.0 {
    return unbounded;
  }
  let center = clip.xyz / clip.w;
  let x = _projectedSpan(size * rows[0].xyz - center.x * nearing, nearing, clearance);
  let y = _projectedSpan(size * rows[1].xyz - center.y * nearing, nearing, clearance);
  let z = _projectedSpan(size * rows[2].xyz - center.z * nearing, nearing, clearance);
  return Aabb(center + vec3f(x.x, y.x, z.x), center + vec3f(x.y, y.y, z.y));
}
