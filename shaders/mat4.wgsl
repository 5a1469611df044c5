fn mat4Identity() -> mat4x4f {
  return mat4x4f(1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0);
}

fn mat4Multiply(a: mat4x4f, b: mat4x4f) -> mat4x4f {
  return a * b;
}
