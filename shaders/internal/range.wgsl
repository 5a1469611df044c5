// Arithmetic that stays inside the range of f32, where an overflow may give any value.

// The power of two that takes `magnitude` to between 1 and 4. Scaling by it is exact.
fn _unitScale(magnitude: f32) -> f32 {
  return _inverseScale(bitcast<f32>(clamp(bitcast<u32>(magnitude) & 0x7f800000u, 0x800000u, 0x7e800000u)));
}

// The exact reciprocal of a power of two from 2^-126 to 2^126, which a division need not give.
fn _inverseScale(scale: f32) -> f32 {
  return bitcast<f32>(0x7f000000u - bitcast<u32>(scale));
}

// `x` times such a power of two, or ±F32_MAX where that would overflow.
fn _scaleWithinRange(x: f32, scale: f32) -> f32 {
  let limit = F32_MAX * min(_inverseScale(scale), 1.0);
  return clamp(x, -limit, limit) * scale;
}

fn _largest3(v: vec3f) -> f32 {
  return max(max(abs(v.x), abs(v.y)), abs(v.z));
}

// `v` times the power of two that takes its largest component to between 1 and 4.
fn _rescale3(v: vec3f) -> vec3f {
  return v * _unitScale(_largest3(v));
}

// Zero stays zero.
fn _normalize3(v: vec3f) -> vec3f {
  let scaled = _rescale3(v);
  return scaled * inverseSqrt(max(dot(scaled, scaled), 0x1p-60f));
}

// Zero stays zero.
fn _normalize4(v: vec4f) -> vec4f {
  let scaled = v * _unitScale(max(_largest3(v.xyz), abs(v.w)));
  return scaled * inverseSqrt(max(dot(scaled, scaled), 0x1p-60f));
}

// The quotient, or ±F32_MAX where it would overflow. 0 / 0 is 0.
fn _divide(a: f32, b: f32) -> f32 {
  // WGSL bounds the error of a division only for divisors up to 2^126.
  let shrink = select(1.0, 0.25, abs(b) > 0x1p126f);
  if abs(b) < 1.0 && abs(a) >= abs(b) * F32_MAX {
    return sign(a) * select(F32_MAX, -F32_MAX, b < 0.0);
  }
  return (a * shrink) / (b * shrink);
}
