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
  return _invert(m, 4).value;
}

fn mat4InverseUnchecked(m: mat4x4f) -> mat4x4f {
  // Laplace's expansion by pairs of rows. Read as planes, each pair meets in a line. A camera's last two rows are
  // nearly equal, and pairing those lets them cancel once, for the cofactors and the determinant alike.
  let rows = transpose(m);
  let upper = _planesMeet(rows[0], rows[1]);
  let lower = _planesMeet(rows[2], rows[3]);
  let volume = dot(upper.direction, lower.moment) + dot(upper.moment, lower.direction);
  if abs(volume) < _LEAST_MINOR {
    return mat4Identity();
  }
  return mat4x4f(
    _lineMeetsPlane(lower, rows[1]),
    -_lineMeetsPlane(lower, rows[0]),
    _lineMeetsPlane(upper, rows[3]),
    -_lineMeetsPlane(upper, rows[2]),
  ) * (1.0 / volume);
}

fn mat4InverseAffine(m: mat4x4f) -> mat4x4f {
  return _invert(mat4WithTranslation(mat4FromMat3(mat3FromMat4(m)), m[3].xyz), 3).value;
}

fn mat4IsInvertible(m: mat4x4f) -> bool {
  return _invert(m, 4).exists;
}

fn mat4Equals(a: mat4x4f, b: mat4x4f, tolerance: f32) -> bool {
  return vec4Equals(a[0], b[0], tolerance) &&
    vec4Equals(a[1], b[1], tolerance) &&
    vec4Equals(a[2], b[2], tolerance) &&
    vec4Equals(a[3], b[3], tolerance);
}
