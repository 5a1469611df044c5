fn vec3Cross(a: vec3f, b: vec3f) -> vec3f {
  return cross(a, b);
}

fn vec3Perpendicular(v: vec3f) -> vec3f {
  if all(v.xz == vec2f()) {
    return vec3f(1.0, 0.0, 0.0);
  }
  let unit = _normalize3(v);
  let heading = vec2Normalize(v.xz);
  return vec3f(-unit.y * heading.x, dot(unit.xz, heading), -unit.y * heading.y);
}

fn vec3Angle(a: vec3f, b: vec3f) -> f32 {
  let sinCos = _turnBetween(a, b).sinCos;
  return scalarAtan2(sinCos.x, sinCos.y);
}

fn vec3SignedAngle(a: vec3f, b: vec3f, axis: vec3f) -> f32 {
  let aSide = _turnNormal(axis, a);
  let bSide = _turnNormal(axis, b);
  let sine = dot(_normalize3(axis), _turnNormal(aSide, bSide));
  let cosine = dot(_rescale3(aSide), _rescale3(bSide));
  // A GPU need not round x and -x alike, so the sides of opposite vectors may be a hair short of opposite.
  let isHalfTurn = cosine < 0.0 && all(_turnNormal(a, b) == vec3f());
  return scalarAtan2(select(sine, 0.0, isHalfTurn), cosine);
}

fn vec3Slerp(a: vec3f, b: vec3f, t: f32) -> vec3f {
  let start = _normalize3(select(a, b, all(a == vec3f())));
  let turn = _turnBetween(a, b);
  let sinCos = _sinCos(t * scalarAtan2(turn.sinCos.x, turn.sinCos.y));
  let direction = sinCos.y * start + sinCos.x * cross(turn.axis, start);
  return direction * scalarLerp(vec3Length(a), vec3Length(b), t);
}

fn vec3Project(v: vec3f, onto: vec3f) -> vec3f {
  let axis = _rescale3(onto);
  return axis * (dot(v, axis) / max(dot(axis, axis), 0x1p-60f));
}

fn vec3ProjectOnPlane(v: vec3f, normal: vec3f) -> vec3f {
  return v - vec3Project(v, normal);
}

fn vec3Reflect(v: vec3f, normal: vec3f) -> vec3f {
  return v - 2.0 * vec3Project(v, normal);
}

fn vec3Refract(v: vec3f, normal: vec3f, eta: f32) -> vec3f {
  if all(normal == vec3f()) {
    return v;
  }
  let unit = _normalize3(normal);
  let size = vec3Length(v);
  let tangent = eta * vec3ProjectOnPlane(v, normal);
  // With no change of medium there is no critical angle, though a GPU's division may make the sine exceed 1.
  if eta == 1.0 {
    return tangent - abs(dot(v, unit)) * unit;
  }
  let sine = _divide(vec3Length(tangent), size);
  if sine > 1.0 {
    return vec3f();
  }
  return tangent - sqrt((1.0 - sine) * (1.0 + sine)) * size * unit;
}

fn vec3FromSpherical(spherical: vec3f) -> vec3f {
  let polar = spherical.x * _sinCos(spherical.y);
  let level = polar.x * _sinCos(spherical.z);
  return vec3f(level.x, polar.y, level.y);
}

fn vec3ToSpherical(v: vec3f) -> vec3f {
  return vec3f(vec3Length(v), scalarAtan2(vec2Length(v.xz), v.y), scalarAtan2(v.x, v.z));
}
