fn mat2Identity() -> mat2x2f {
  return mat2x2f(1.0, 0.0, 0.0, 1.0);
}

fn mat2FromRotation(angle: f32) -> mat2x2f {
  let sinCos = _sinCos(angle);
  return mat2x2f(sinCos.y, sinCos.x, -sinCos.x, sinCos.y);
}

fn mat2FromScale(scale: vec2f) -> mat2x2f {
  return mat2x2f(scale.x, 0.0, 0.0, scale.y);
}

fn mat2Add(a: mat2x2f, b: mat2x2f) -> mat2x2f {
  return a + b;
}

fn mat2MultiplyScalar(m: mat2x2f, factor: f32) -> mat2x2f {
  return m * factor;
}

fn mat2Multiply(a: mat2x2f, b: mat2x2f) -> mat2x2f {
  return a * b;
}

fn mat2Transpose(m: mat2x2f) -> mat2x2f {
  return transpose(m);
}

fn mat2Determinant(m: mat2x2f) -> f32 {
  return m[0].x * m[1].y - m[0].y * m[1].x;
}

fn mat2Inverse(m: mat2x2f) -> mat2x2f {
  let x = _invert2(m).value;
  return mat2x2f(x[0].xy, x[1].xy);
}

fn mat2IsInvertible(m: mat2x2f) -> bool {
  return _invert2(m).exists;
}

fn mat2Equals(a: mat2x2f, b: mat2x2f, tolerance: f32) -> bool {
  return vec2Equals(a[0], b[0], tolerance) &&
    vec2Equals(a[1], b[1], tolerance);
}

fn mat2TransformVec2(m: mat2x2f, v: vec2f) -> vec2f {
  return m * v;
}
