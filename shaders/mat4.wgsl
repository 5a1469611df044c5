fn mat4Identity() -> mat4x4f {
  return mat4x4f(1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0);
}

fn mat4FromMat3(m: mat3x3f) -> mat4x4f {
  return mat4x4f(vec4f(m[0], 0.0), vec4f(m[1], 0.0), vec4f(m[2], 0.0), vec4f(0.0, 0.0, 0.0, 1.0));
}

fn mat4Multiply(a: mat4x4f, b: mat4x4f) -> mat4x4f {
  return a * b;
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
