// The axis and angle between two directions, accurate however nearly parallel they are.

fn _significands(v: vec3f) -> vec3u {
  return (bitcast<vec3u>(v) & vec3u(0x7fffffu)) | vec3u(0x800000u);
}

fn _exponents(v: vec3f) -> vec3u {
  return bitcast<vec3u>(abs(v)) >> vec3u(23u);
}

// The cross product of the rescaled vectors. Each component has the right sign, and is zero only if it
// should be. A plain cross product of nearly parallel vectors is only rounding error.
fn _turnNormal(start: vec3f, end: vec3f) -> vec3f {
  let a = _rescale3(start);
  let b = _rescale3(end);
  let first = a.yzx * b.zxy;
  let rough = first - a.zxy * b.yzx;
  let cancelled = (abs(rough) < 0x1p-18f * abs(first)) & (abs(first) > vec3f(0x1p-100f));
  if !any(cancelled) {
    return rough;
  }
  // Two 48-bit products whose top 18 bits cancel have their exact difference in the low 32.
  let aBits = _significands(a);
  let bBits = _significands(b);
  let firstExponent = _exponents(a.yzx) + _exponents(b.zxy);
  let secondExponent = _exponents(a.zxy) + _exponents(b.yzx);
  let lower = min(firstExponent, secondExponent);
  let firstBits = aBits.yzx << (firstExponent - lower);
  let secondBits = aBits.zxy << (secondExponent - lower);
  let difference = vec3f(bitcast<vec3i>(firstBits * bBits.zxy - secondBits * bBits.yzx));
  return select(rough, first * (difference / (vec3f(firstBits) * vec3f(bBits.zxy))), cancelled);
}

struct _Turn {
  // It is a unit vector, and perpendicular to the start.
  axis: vec3f,
  // The sine and cosine of the angle, times a factor that is 0 if either direction is zero.
  sinCos: vec2f,
}

// The shortest turn from one direction to another.
fn _turnBetween(start: vec3f, end: vec3f) -> _Turn {
  let normal = _turnNormal(start, end);
  let sinCos = vec2f(vec3Length(normal), dot(_rescale3(start), _rescale3(end)));
  if all(normal == vec3f()) {
    return _Turn(vec3Perpendicular(start), sinCos);
  }
  // Rounding tilts a short cross product, so it is made perpendicular to `start` again.
  return _Turn(_normalize3(vec3ProjectOnPlane(_rescale3(normal), start)), sinCos);
}
