struct Camera4d {
  position: vec4f,
  rotation: vec4f,
  pitch: f32,
}

// Applies `turn` about the camera's own level axes. Normalising each time keeps error from building up.
fn _camera4dTurned(camera: Camera4d, turn: vec4f) -> Camera4d {
  return Camera4d(camera.position, rotor3Normalize(rotor3Multiply(camera.rotation, turn)), camera.pitch);
}

fn mat4SkipY(m: mat3x3f) -> mat4x4f {
  return mat4x4f(
    vec4f(m[0].x, 0.0, m[0].yz),
    vec4f(0.0, 1.0, 0.0, 0.0),
    vec4f(m[1].x, 0.0, m[1].yz),
    vec4f(m[2].x, 0.0, m[2].yz),
  );
}

fn camera4dYaw(camera: Camera4d, angle: f32) -> Camera4d {
  return _camera4dTurned(camera, vec4f(_sinCos(0.5 * angle).yx, 0.0, 0.0));
}

fn camera4dPitch(camera: Camera4d, angle: f32) -> Camera4d {
  let pitch = clamp(camera.pitch + angle, -1.5707963267948966, 1.5707963267948966);
  return Camera4d(camera.position, camera.rotation, pitch);
}

fn camera4dRotateW(camera: Camera4d, angle: f32) -> Camera4d {
  let sinCos = _sinCos(0.5 * angle);
  return _camera4dTurned(camera, vec4f(sinCos.y, 0.0, 0.0, sinCos.x));
}

fn camera4dRotateXw(camera: Camera4d, angle: f32) -> Camera4d {
  let sinCos = _sinCos(0.5 * angle);
  return _camera4dTurned(camera, vec4f(sinCos.y, 0.0, -sinCos.x, 0.0));
}

fn camera4dMove(camera: Camera4d, input: vec4f, walkSpeed: f32, wSpeed: f32) -> Camera4d {
  let moved = mat4SkipY(rotor3ToMat3(camera.rotation)) * vec4f(input.xyz * walkSpeed, input.w * wSpeed);
  return Camera4d(camera.position + moved, camera.rotation, camera.pitch);
}

fn camera4dMatrix(camera: Camera4d) -> mat4x4f {
  return mat4RotateX(mat4SkipY(rotor3ToMat3(camera.rotation)), camera.pitch);
}

fn camera4dViewPoint(camera: Camera4d, p: vec4f) -> vec4f {
  return (p - camera.position) * camera4dMatrix(camera);
}
