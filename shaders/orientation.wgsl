struct AxisAngle {
  axis: vec3f,
  angle: f32,
}

fn quatFromAxisAngle(axis: vec3f, angle: f32) -> vec4f {
  let sinCos = _sinCos(0.5 * angle);
  return select(vec4f(_normalize3(axis) * sinCos.x, sinCos.y), quatIdentity(), all(axis == vec3f()));
}

fn quatToAxisAngle(q: vec4f) -> AxisAngle {
  if all(q.xyz == vec3f()) {
    return AxisAngle(vec3f(1.0, 0.0, 0.0), 0.0);
  }
  let axis = _normalize3(q.xyz);
  return AxisAngle(select(axis, -axis, q.w < 0.0), 2.0 * scalarAtan2(vec3Length(q.xyz), abs(q.w)));
}

// The rotation with these orthonormal, right-handed axes, by Shepperd's method.
fn _quatFromAxes(x: vec3f, y: vec3f, z: vec3f) -> vec4f {
  // Each branch gives the quaternion times four times a component of at least 1/2.
  var q = vec4f(y.z - z.y, z.x - x.z, x.y - y.x, 1.0 + x.x + y.y + z.z);
  if z.z < 0.0 && x.x > y.y {
    q = vec4f(1.0 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, q.x);
  } else if z.z < 0.0 {
    q = vec4f(x.y + y.x, 1.0 - x.x + y.y - z.z, y.z + z.y, q.y);
  } else if x.x < -y.y {
    q = vec4f(z.x + x.z, y.z + z.y, 1.0 - x.x - y.y + z.z, q.z);
  }
  return select(q, -q, q.w < 0.0) * inverseSqrt(dot(q, q));
}

fn quatFromMat3(m: mat3x3f) -> vec4f {
  let lengths = vec3f(vec3Length(m[0]), vec3Length(m[1]), vec3Length(m[2]));
  // On the CPU, a NaN fails the comparison too.
  if !all(lengths > vec3f(1e-12 * _largest3(lengths))) {
    return quatIdentity();
  }
  let x = _normalize3(m[0]);
  let y = _normalize3(m[1]);
  let z = _normalize3(m[2]);
  return _quatFromAxes(x * _handedness(m), y, z);
}

fn quatFromRotationMatrix(m: mat4x4f) -> vec4f {
  return quatFromMat3(mat3x3f(m[0].xyz, m[1].xyz, m[2].xyz));
}

fn quatFromTo(start: vec3f, end: vec3f) -> vec4f {
  let turn = _turnBetween(start, end);
  let sinCos = turn.sinCos;
  // tan(θ/2) is both sin / (1 + cos) and (1 − cos) / sin. One of them never cancels.
  let ratio = vec2f(sinCos.x, length(sinCos) + abs(sinCos.y));
  let halfSinCos = select(ratio, ratio.yx, sinCos.y < 0.0);
  return quatNormalize(vec4f(turn.axis * halfSinCos.x, halfSinCos.y));
}

fn quatLookRotation(forward: vec3f, up: vec3f) -> vec4f {
  let basis = _lookBasis(-forward, up);
  return _quatFromAxes(basis[0], basis[1], basis[2]);
}

fn quatRotate(q: vec4f, axis: vec3f, angle: f32) -> vec4f {
  return quatMultiply(q, quatFromAxisAngle(axis, angle));
}
