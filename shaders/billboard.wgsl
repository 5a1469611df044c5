// The right, up and front axes of a billboard that stands on `axis`, as columns.
fn _lockedBasis(toEye: vec3f, axis: vec3f) -> mat3x3f {
  // A look-at keeps its view direction and adjusts its up. So the axis is given as the view, and the way to the
  // eye as the up.
  let view = _lookBasis(select(axis, vec3f(0.0, 1.0, 0.0), all(axis == vec3f())), toEye);
  return mat3x3f(-view[0], view[2], view[1]);
}

fn _alignedBasis(view: mat4x4f) -> mat3x3f {
  // The rows of a view matrix are the camera's axes.
  let rows = transpose(view);
  return _lookBasis(rows[2].xyz, rows[1].xyz);
}

fn _rotorOfBasis(basis: mat3x3f) -> vec4f {
  return rotor3FromQuat(_quatFromAxes(basis[0], basis[1], basis[2]));
}

fn billboardRotation(center: vec3f, eye: vec3f, up: vec3f) -> vec4f {
  return _rotorOfBasis(_lookBasis(eye - center, up));
}

fn billboardRotationLocked(center: vec3f, eye: vec3f, axis: vec3f) -> vec4f {
  return _rotorOfBasis(_lockedBasis(eye - center, axis));
}

fn billboardRotationAligned(view: mat4x4f) -> vec4f {
  return _rotorOfBasis(_alignedBasis(view));
}

fn billboardCorner(center: vec3f, eye: vec3f, up: vec3f, corner: vec2f) -> vec3f {
  return center + _lookBasis(eye - center, up) * vec3f(corner, 0.0);
}

fn billboardCornerLocked(center: vec3f, eye: vec3f, axis: vec3f, corner: vec2f) -> vec3f {
  return center + _lockedBasis(eye - center, axis) * vec3f(corner, 0.0);
}

fn billboardCornerAligned(center: vec3f, view: mat4x4f, corner: vec2f) -> vec3f {
  return center + _alignedBasis(view) * vec3f(corner, 0.0);
}
