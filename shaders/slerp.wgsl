fn quatSlerpShortest(a: vec4f, b: vec4f, t: f32) -> vec4f {
  let signedCosine = dot(a, b);
  let cosine = abs(signedCosine);
  var weights = vec2f(1.0 - t, t);
  // The weights are smooth in the cosine, so a small angle that is poorly known does them no harm.
  if cosine < 1.0 {
    let sine = sqrt((1.0 - cosine) * (1.0 + cosine));
    let sinCos = _sinCos(t * scalarAtan2(sine, cosine));
    weights.y = sinCos.x / sine;
    weights.x = sinCos.y - cosine * weights.y;
  }
  return weights.x * a + weights.y * select(b, -b, signedCosine < 0.0);
}

fn quatNlerpShortest(a: vec4f, b: vec4f, t: f32) -> vec4f {
  return quatNormalize((1.0 - t) * a + t * _quatAlign(b, a));
}

// `q` or `-q`, whichever is nearer to `anchor`.
fn _quatAlign(q: vec4f, anchor: vec4f) -> vec4f {
  return select(q, -q, dot(q, anchor) < 0.0);
}

fn quatRotateTowards(a: vec4f, b: vec4f, maxAngle: f32) -> vec4f {
  let turn = quatToAxisAngle(quatMultiply(quatConjugate(a), b));
  let limit = max(maxAngle, 0.0);
  if turn.angle <= limit {
    return b;
  }
  return quatRotate(a, turn.axis, limit);
}

// The axis times half the angle. With no axis, it takes +X.
fn _quatLogVector(q: vec4f) -> vec3f {
  let axis = select(_normalize3(q.xyz), vec3f(1.0, 0.0, 0.0), all(q.xyz == vec3f()));
  return axis * scalarAtan2(vec3Length(q.xyz), q.w);
}

fn quatLog(q: vec4f) -> vec4f {
  let size = vec4Length(q);
  return vec4f(_quatLogVector(q), log(select(size, 1.0, size == 0.0)));
}

// The unit quaternion for an axis times half an angle.
fn _quatExpVector(v: vec3f) -> vec4f {
  let sinCos = _sinCos(vec3Length(v));
  return vec4f(_normalize3(v) * sinCos.x, sinCos.y);
}

fn quatExp(q: vec4f) -> vec4f {
  return _quatExpVector(q.xyz) * exp(q.w);
}

fn quatPow(q: vec4f, t: f32) -> vec4f {
  return _quatExpVector(t * _quatLogVector(q));
}

// The logarithm of the turn from `start` to `end`, which may be the long way round.
fn _quatTangent(start: vec4f, end: vec4f) -> vec3f {
  let turn = quatMultiply(quatConjugate(start), end);
  // Between opposites the axis is free, and the rounding error of the product must not choose it.
  return _quatLogVector(vec4f(select(turn.xyz, vec3f(), all(start == -end)), turn.w));
}

// A slerp that keeps the signs of its ends, and so may go the long way round.
fn _quatArc(start: vec4f, end: vec4f, t: f32) -> vec4f {
  return quatMultiply(start, _quatExpVector(t * _quatTangent(start, end)));
}

fn quatSquad(a: vec4f, aControl: vec4f, bControl: vec4f, b: vec4f, t: f32) -> vec4f {
  let end = _quatAlign(b, a);
  let inner = _quatArc(_quatAlign(aControl, a), _quatAlign(bControl, end), t);
  return _quatArc(_quatArc(a, end, t), inner, 2.0 * t * (1.0 - t));
}

fn quatSquadControl(previous: vec4f, current: vec4f, next: vec4f) -> vec4f {
  let behind = _quatTangent(current, _quatAlign(previous, current));
  let ahead = _quatTangent(current, _quatAlign(next, current));
  return quatMultiply(current, _quatExpVector(-0.25 * (behind + ahead)));
}
