fn mat4Identity() -> mat4x4f {
  return mat4x4f(1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0);
}

fn mat4FromMat3(m: mat3x3f) -> mat4x4f {
  return mat4x4f(vec4f(m[0], 0.0), vec4f(m[1], 0.0), vec4f(m[2], 0.0), vec4f(0.0, 0.0, 0.0, 1.0));
}

fn mat4Add(a: mat4x4f, b: mat4x4f) -> mat4x4f {
  return a + b;
}

fn mat4MultiplyScalar(m: mat4x4f, factor: f32) -> mat4x4f {
  return m * factor;
}

fn mat4Multiply(a: mat4x4f, b: mat4x4f) -> mat4x4f {
  return a * b;
}

fn mat4Transpose(m: mat4x4f) -> mat4x4f {
  return transpose(m);
}

fn mat4Determinant(m: mat4x4f) -> f32 {
  // Laplace's expansion by the 2×2 minors of the upper two rows and of the lower two.
  let r = transpose(m);
  let upperFirst = r[0].x * r[1].yzw - r[0].yzw * r[1].x;
  let lowerFirst = r[2].x * r[3].yzw - r[2].yzw * r[3].x;
  return dot(upperFirst, cross(r[2].yzw, r[3].yzw)) + dot(lowerFirst, cross(r[0].yzw, r[1].yzw));
}

fn mat4Inverse(m: mat4x4f) -> mat4x4f {
  return _invert4(m).value;
}

fn mat4InverseAffine(m: mat4x4f) -> mat4x4f {
  return _invertAffine(m).value;
}

fn mat4IsInvertible(m: mat4x4f) -> bool {
  return _invert4(m).exists;
}

fn mat4Equals(a: mat4x4f, b: mat4x4f, tolerance: f32) -> bool {
  return vec4Equals(a[0], b[0], tolerance) &&
    vec4Equals(a[1], b[1], tolerance) &&
    vec4Equals(a[2], b[2], tolerance) &&
    vec4Equals(a[3], b[3], tolerance);
}
