// Steps that several shapes share.

// Whether `offset` is no longer than `radius`. Squares are compared, so touching is exact on a grid.
fn _isWithin(offset: vec3f, radius: f32) -> bool {
  let scale = _unitScale(max(_largest3(offset), abs(radius)));
  let scaled = vec4f(offset, radius) * scale;
  return radius >= 0.0 && dot(scaled.xyz, scaled.xyz) <= scaled.w * scaled.w;
}

// The power of two that takes the largest entry of the upper 3 × 3 to between 1 and 4.
fn _linearScale(m: mat4x4f) -> f32 {
  return _unitScale(_largest3(max(max(abs(m[0].xyz), abs(m[1].xyz)), abs(m[2].xyz))));
}

// Turns `v` from the world's axes to the box's own.
fn _toObbAxes(obb: Obb, v: vec3f) -> vec3f {
  return quatRotateVec3(vec4f(-obb.rotation.xyz, obb.rotation.w), v);
}

// Clears the last bit of each product. A compiler cannot fuse a multiply with an add across that, and no
// two products change their order.
fn _unfused(products: vec3f) -> vec3f {
  return bitcast<vec3f>(bitcast<vec3u>(products) & vec3u(0xfffffffeu));
}

// A cross product that is exactly zero for parallel vectors, and exactly negated when they are swapped.
fn _unfusedCross(a: vec3f, b: vec3f) -> vec3f {
  return _unfused(a.yzx * b.zxy) - _unfused(a.zxy * b.yzx);
}

// Whether `a <= b`, give or take the error of a division in each. A GPU may make 21 / 7 come to 3.0000002.
fn _isAtMost(a: f32, b: f32) -> bool {
  let shrunk = (1.0 - 0x1p-20f) * vec2f(a, b);
  return min(a, shrunk.x) <= max(b, shrunk.y);
}

// The part of the distances from `tEnter` to `tExit` that lies in a ray's range, if f32 can reach it.
fn _clipSpan(tEnter: f32, tExit: f32, tMin: f32, tMax: f32) -> RaySpan {
  let first = max(tEnter, tMin);
  let last = min(tExit, tMax);
  if _isAtMost(first, last) && tMin <= tMax && first < F32_MAX && last > -F32_MAX {
    let t = min(first, tMax);
    return RaySpan(true, t, max(last, t));
  }
  return RaySpan(false, F32_MAX, F32_MAX);
}
