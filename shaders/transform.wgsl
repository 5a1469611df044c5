fn mat4FromRotationTranslationScale(rotation: vec4f, translation: vec3f, scale: vec3f) -> mat4x4f {
  let x = 2.0 * rotation.x * rotation;
  let y = 2.0 * rotation.y * rotation;
  let z = 2.0 * rotation.z * rotation;
  return mat4x4f(
    vec4f(vec3f(1.0 - (y.y + z.z), x.y + z.w, x.z - y.w) * scale.x, 0.0),
    vec4f(vec3f(x.y - z.w, 1.0 - (x.x + z.z), y.z + x.w) * scale.y, 0.0),
    vec4f(vec3f(x.z + y.w, y.z - x.w, 1.0 - (x.x + y.y)) * scale.z, 0.0),
    vec4f(translation, 1.0),
  );
}

fn mat4TransformPoint(m: mat4x4f, p: vec3f) -> vec3f {
  let h = m * vec4f(p, 1.0);
  return h.xyz / select(h.w, 1.0, h.w == 0.0);
}

// The right, up and back axes of a view along `-back`, as columns.
fn _lookBasis(back: vec3f, up: vec3f) -> mat3x3f {
  let z = _normalize3(back);
  if all(z == vec3f()) {
    return mat3x3f(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
  }
  let u = _rescale3(up);
  var x = cross(u, z);
  // What is left of a cross product that cancelled to rounding error points nowhere.
  if _largest3(x) <= 0x1p-21f * _largest3(u.yzx * z.zxy) {
    x = select(vec3f(z.y, -z.x, 0.0), vec3f(z.z, 0.0, -z.x), abs(z.z) > 0.9);
  }
  // A short cross product is not quite perpendicular to the view.
  x = _normalize3(x - dot(x, z) * z);
  return mat3x3f(x, cross(z, x), z);
}

fn mat4LookAt(eye: vec3f, center: vec3f, up: vec3f) -> mat4x4f {
  let view = transpose(_lookBasis(eye - center, up));
  return mat4x4f(vec4f(view[0], 0.0), vec4f(view[1], 0.0), vec4f(view[2], 0.0), vec4f(-(view * eye), 1.0));
}
