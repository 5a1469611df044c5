// near and far, each over far − near.
fn _depthRatios(near: f32, far: f32) -> vec2f {
  if far < F32_MAX {
    return vec2f(_divide(near, far - near), _divide(far, far - near));
  }
  return vec2f(0.0, 1.0);
}

fn _perspectiveMatrix(zoom: vec2f, shift: vec2f, near: f32, far: f32, nearDepth: f32, farDepth: f32) -> mat4x4f {
  let ratios = _depthRatios(near, far);
  return mat4x4f(
    vec4f(zoom.x, 0.0, 0.0, 0.0),
    vec4f(0.0, zoom.y, 0.0, 0.0),
    vec4f(shift, nearDepth * ratios.x - farDepth * ratios.y, -1.0),
    vec4f(0.0, 0.0, (nearDepth - farDepth) * near * ratios.y, 0.0),
  );
}

fn _perspective(fovY: f32, aspect: f32, near: f32, far: f32, nearDepth: f32, farDepth: f32) -> mat4x4f {
  let halfHeight = scalarTan(0.5 * fovY);
  if halfHeight == 0.0 || aspect == 0.0 || near == far {
    return mat4Identity();
  }
  return _perspectiveMatrix(1.0 / vec2f(halfHeight * aspect, halfHeight), vec2f(), near, far, nearDepth, farDepth);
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

fn _orthographic(low: vec2f, high: vec2f, near: f32, far: f32, nearDepth: f32, farDepth: f32) -> mat4x4f {
  if any(low == high) || near == far {
    return mat4Identity();
  }
  let size = high - low;
  let ratios = _depthRatios(near, far);
  return mat4x4f(
    vec4f(2.0 / size.x, 0.0, 0.0, 0.0),
    vec4f(0.0, 2.0 / size.y, 0.0, 0.0),
    vec4f(0.0, 0.0, select(0.0, _divide(nearDepth - farDepth, far - near), far < F32_MAX), 0.0),
    vec4f(-(high + low) / size, nearDepth * ratios.y - farDepth * ratios.x, 1.0),
  );
}

fn mat4OrthographicWebGPU(left: f32, right: f32, bottom: f32, top: f32, near: f32, far: f32) -> mat4x4f {
  return _orthographic(vec2f(left, bottom), vec2f(right, top), near, far, 0.0, 1.0);
}

fn mat4OrthographicReverseZ(left: f32, right: f32, bottom: f32, top: f32, near: f32, far: f32) -> mat4x4f {
  return _orthographic(vec2f(left, bottom), vec2f(right, top), near, far, 1.0, 0.0);
}

fn mat4OrthographicGL(left: f32, right: f32, bottom: f32, top: f32, near: f32, far: f32) -> mat4x4f {
  return _orthographic(vec2f(left, bottom), vec2f(right, top), near, far, -1.0, 1.0);
}

fn _offAxis(low: vec2f, high: vec2f, near: f32, far: f32, nearDepth: f32, farDepth: f32) -> mat4x4f {
  if any(low == high) || near == far {
    return mat4Identity();
  }
  let size = high - low;
  return _perspectiveMatrix(2.0 * near / size, (high + low) / size, near, far, nearDepth, farDepth);
}

fn mat4OffAxisWebGPU(left: f32, right: f32, bottom: f32, top: f32, near: f32, far: f32) -> mat4x4f {
  return _offAxis(vec2f(left, bottom), vec2f(right, top), near, far, 0.0, 1.0);
}

fn mat4OffAxisReverseZ(left: f32, right: f32, bottom: f32, top: f32, near: f32, far: f32) -> mat4x4f {
  return _offAxis(vec2f(left, bottom), vec2f(right, top), near, far, 1.0, 0.0);
}

fn mat4OffAxisGL(left: f32, right: f32, bottom: f32, top: f32, near: f32, far: f32) -> mat4x4f {
  return _offAxis(vec2f(left, bottom), vec2f(right, top), near, far, -1.0, 1.0);
}

fn mat4DepthFromGL(m: mat4x4f) -> mat4x4f {
  let rows = transpose(m);
  return transpose(mat4x4f(rows[0], rows[1], 0.5 * rows[2] + 0.5 * rows[3], rows[3]));
}
