fn mat4TransformPoint(m: mat4x4f, p: vec3f) -> vec3f {
  let h = m * vec4f(p, 1.0);
  return h.xyz / select(h.w, 1.0, h.w == 0.0);
}

fn mat4TransformDirection(m: mat4x4f, v: vec3f) -> vec3f {
  return mat3FromMat4(m) * v;
}

fn mat4TransformNormal(m: mat4x4f, normal: vec3f) -> vec3f {
  let a = mat3FromMat4(m) * _linearScale(m);
  // The cofactors are the inverse transpose times the determinant.
  let cofactors = mat3x3f(cross(a[1], a[2]), cross(a[2], a[0]), cross(a[0], a[1]));
  return _normalize3(cofactors * _rescale3(normal)) * _handedness(mat3FromMat4(m));
}

fn mat4TransformVec4(m: mat4x4f, v: vec4f) -> vec4f {
  return m * v;
}

// The right, up and back axes of a view along `-back`, as columns.
fn _lookBasis(back: vec3f, up: vec3f) -> mat3x3f {
  let z = _normalize3(back);
  if all(z == vec3f()) {
    return mat3Identity();
  }
  let u = _rescale3(up);
  var x = cross(u, z);
  // If `up` is along the view to within rounding, the direction of their cross product is noise.
  if vec3Length(x) <= 1e-6 * vec3Length(u.yzx * z.zxy) {
    x = select(vec3f(z.y, -z.x, 0.0), vec3f(z.z, 0.0, -z.x), abs(z.z) > 0.9);
  }
  // Rounding tilts a short cross product, so it is made perpendicular to the view again.
  x = _normalize3(x - dot(x, z) * z);
  return mat3x3f(x, cross(z, x), z);
}

fn mat4LookAt(eye: vec3f, center: vec3f, up: vec3f) -> mat4x4f {
  let view = transpose(_lookBasis(eye - center, up));
  return mat4WithTranslation(mat4FromMat3(view), -(view * eye));
}

fn mat4TargetTo(eye: vec3f, center: vec3f, up: vec3f) -> mat4x4f {
  return mat4WithTranslation(mat4FromMat3(_lookBasis(eye - center, up)), eye);
}
