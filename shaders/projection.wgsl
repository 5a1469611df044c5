fn _perspective(fovY: f32, aspect: f32, near: f32, far: f32, nearDepth: f32, farDepth: f32) -> mat4x4f {
  let halfHeight = scalarTan(0.5 * fovY);
  if halfHeight == 0.0 || aspect == 0.0 || near == far {
    return mat4Identity();
  }
  var excess = 0.0;
  var stretch = 1.0;
  if far < F32_MAX {
    excess = _divide(near, far - near);
    stretch = _divide(far, far - near);
  }
  return mat4x4f(
    vec4f(1.0 / (halfHeight * aspect), 0.0, 0.0, 0.0),
    vec4f(0.0, 1.0 / halfHeight, 0.0, 0.0),
    vec4f(0.0, 0.0, nearDepth * excess - farDepth * stretch, -1.0),
    vec4f(0.0, 0.0, (nearDepth - farDepth) * near * stretch, 0.0),
  );
}

fn mat4PerspectiveRadWebGPU(fovY: f32, aspect: f32, near: f32, far: f32) -> mat4x4f {
  return _perspective(fovY, aspect, near, far, 0.0, 1.0);
}

fn mat4PerspectiveRadReverseZ(fovY: f32, aspect: f32, near: f32, far: f32) -> mat4x4f {
  return _perspective(fovY, aspect, near, far, 1.0, 0.0);
}

fn mat4PerspectiveRadGL(fovY: f32, aspect: f32, near: f32, far: f32) -> mat4x4f {
  return _perspective(fovY, aspect, near, far, -1.0, 1.0);
}

fn mat4PerspectiveDegWebGPU(fovY: f32, aspect: f32, near: f32, far: f32) -> mat4x4f {
  return _perspective(radians(fovY), aspect, near, far, 0.0, 1.0);
}

fn mat4PerspectiveDegReverseZ(fovY: f32, aspect: f32, near: f32, far: f32) -> mat4x4f {
  return _perspective(radians(fovY), aspect, near, far, 1.0, 0.0);
}

fn mat4PerspectiveDegGL(fovY: f32, aspect: f32, near: f32, far: f32) -> mat4x4f {
  return _perspective(radians(fovY), aspect, near, far, -1.0, 1.0);
}
