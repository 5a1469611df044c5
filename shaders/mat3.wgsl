fn mat3Identity() -> mat3x3f {
  return mat3x3f(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
}

fn _mat3FromMat2(m: mat2x2f) -> mat3x3f {
  return mat3x3f(vec3f(m[0], 0.0), vec3f(m[1], 0.0), vec3f(0.0, 0.0, 1.0));
}

fn mat3FromQuat(q: vec4f) -> mat3x3f {
  let x = 2.0 * q.x * q;
  let y = 2.0 * q.y * q;
  let z = 2.0 * q.z * q;
  return mat3x3f(
    vec3f(1.0 - (y.y + z.z), x.y + z.w, x.z - y.w),
    vec3f(x.y - z.w, 1.0 - (x.x + z.z), y.z + x.w),
    vec3f(x.z + y.w, y.z - x.w, 1.0 - (x.x + y.y)),
  );
}

fn mat3FromMat4(m: mat4x4f) -> mat3x3f {
  return mat3x3f(m[0].xyz, m[1].xyz, m[2].xyz);
}

fn mat3NormalFromMat4(m: mat4x4f) -> mat3x3f {
  let linear = mat3FromMat4(m);
  if _volumeSign(linear) != 0.0 {
    return transpose(mat3Inverse(linear));
  }
  let cofactors = _cofactors(linear * _linearScale(m));
  let size = vec3Length(vec3f(vec3Length(cofactors[0]), vec3Length(cofactors[1]), vec3Length(cofactors[2])));
  if size < 0x1p-126f {
    return mat3Identity();
  }
  return cofactors * (1.0 / size);
}

fn mat3NormalFromMat4Unchecked(m: mat4x4f) -> mat3x3f {
  return transpose(mat3InverseUnchecked(mat3FromMat4(m)));
}

fn mat3Add(a: mat3x3f, b: mat3x3f) -> mat3x3f {
  return a + b;
}

fn mat3MultiplyScalar(m: mat3x3f, factor: f32) -> mat3x3f {
  return m * factor;
}

fn mat3Multiply(a: mat3x3f, b: mat3x3f) -> mat3x3f {
  return a * b;
}

fn mat3Transpose(m: mat3x3f) -> mat3x3f {
  return transpose(m);
}

fn mat3Determinant(m: mat3x3f) -> f32 {
  return dot(m[0], cross(m[1], m[2]));
}

fn mat3Inverse(m: mat3x3f) -> mat3x3f {
  return mat3FromMat4(_invert(mat4FromMat3(m), 3).value);
}

fn mat3InverseUnchecked(m: mat3x3f) -> mat3x3f {
  let volume = mat3Determinant(m);
  if abs(volume) < _LEAST_MINOR {
    return mat3Identity();
  }
  return _adjugate(m) * (1.0 / volume);
}

fn mat3IsInvertible(m: mat3x3f) -> bool {
  return _invert(mat4FromMat3(m), 3).exists;
}

fn mat3Equals(a: mat3x3f, b: mat3x3f, tolerance: f32) -> bool {
  return vec3Equals(a[0], b[0], tolerance) &&
    vec3Equals(a[1], b[1], tolerance) &&
    vec3Equals(a[2], b[2], tolerance);
}

fn mat3TransformVec3(m: mat3x3f, v: vec3f) -> vec3f {
  return m * v;
}

fn mat3FromTranslation(translation: vec2f) -> mat3x3f {
  return mat3x3f(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), vec3f(translation, 1.0));
}

fn mat3FromRotation(angle: f32) -> mat3x3f {
  return _mat3FromMat2(mat2FromRotation(angle));
}

fn mat3FromScale(scale: vec2f) -> mat3x3f {
  return _mat3FromMat2(mat2FromScale(scale));
}

fn mat3Translate(m: mat3x3f, translation: vec2f) -> mat3x3f {
  return mat3x3f(m[0], m[1], m * vec3f(translation, 1.0));
}

fn mat3Rotate(m: mat3x3f, angle: f32) -> mat3x3f {
  return m * mat3FromRotation(angle);
}

fn mat3Scale(m: mat3x3f, scale: vec2f) -> mat3x3f {
  return mat3x3f(m[0] * scale.x, m[1] * scale.y, m[2]);
}

fn mat3TransformPoint(m: mat3x3f, p: vec2f) -> vec2f {
  let h = m * vec3f(p, 1.0);
  return h.xy / select(h.z, 1.0, h.z == 0.0);
}
