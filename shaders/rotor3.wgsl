fn vec3Wedge(a: vec3f, b: vec3f) -> vec3f {
  return a.xxy * b.yzz - a.yzz * b.xxy;
}

fn rotor3Identity() -> vec4f {
  return vec4f(1.0, 0.0, 0.0, 0.0);
}

fn rotor3FromQuat(q: vec4f) -> vec4f {
  return vec4f(q.w, -q.z, q.y, -q.x);
}

fn rotor3ToQuat(r: vec4f) -> vec4f {
  return vec4f(-r.w, r.z, -r.y, r.x);
}

fn rotor3FromPlaneAngle(plane: vec3f, angle: f32) -> vec4f {
  return rotor3FromQuat(quatFromAxisAngle(vec3f(plane.z, -plane.y, plane.x), angle));
}

fn rotor3FromTo(start: vec3f, end: vec3f) -> vec4f {
  return rotor3FromQuat(quatFromTo(start, end));
}

fn rotor3FromProduct(a: vec3f, b: vec3f) -> vec4f {
  return vec4f(dot(a, b), vec3Wedge(a, b));
}

fn rotor3FromYawPitch(yaw: f32, pitch: f32) -> vec4f {
  let yawSinCos = _sinCos(0.5 * yaw);
  let pitchSinCos = _sinCos(0.5 * pitch);
  return yawSinCos.yxxy * vec4f(pitchSinCos.yxy, -pitchSinCos.x);
}

fn rotor3Multiply(a: vec4f, b: vec4f) -> vec4f {
  return rotor3FromQuat(quatMultiply(rotor3ToQuat(a), rotor3ToQuat(b)));
}

fn rotor3Reverse(r: vec4f) -> vec4f {
  return vec4f(r.x, -r.yzw);
}

fn rotor3Normalize(r: vec4f) -> vec4f {
  return rotor3FromQuat(quatNormalize(rotor3ToQuat(r)));
}

fn rotor3RotateVec3(r: vec4f, v: vec3f) -> vec3f {
  return quatRotateVec3(rotor3ToQuat(r), v);
}

fn rotor3Slerp(a: vec4f, b: vec4f, t: f32) -> vec4f {
  return quatSlerpShortest(a, b, t);
}

fn rotor3ToMat3(r: vec4f) -> mat3x3f {
  return mat3FromQuat(rotor3ToQuat(r));
}
