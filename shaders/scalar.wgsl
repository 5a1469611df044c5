fn degToRad(degrees: f32) -> f32 {
  return degrees * 0.017453292519943295;
}

fn radToDeg(radians: f32) -> f32 {
  return radians * 57.29577951308232;
}

fn scalarEquals(a: f32, b: f32, tolerance: f32) -> bool {
  let size = max(1.0, max(abs(a), abs(b)));
  // The difference of two large numbers could overflow.
  let scale = _unitScale(size);
  // On the CPU, an infinity leaves NaN on the left, and so equals only itself.
  return a == b || abs(a * scale - b * scale) - tolerance * (size * scale) <= 0.0;
}

fn scalarClamp(x: f32, low: f32, high: f32) -> f32 {
  return min(max(x, low), high);
}

fn scalarLerp(a: f32, b: f32, t: f32) -> f32 {
  return select(b, a, t < 0.5) + (b - a) * select(t - 1.0, t, t < 0.5);
}

fn scalarInverseLerp(a: f32, b: f32, x: f32) -> f32 {
  return select(_divide(x - a, b - a), 0.0, a == b);
}

fn scalarRemap(x: f32, inStart: f32, inEnd: f32, outStart: f32, outEnd: f32) -> f32 {
  // It measures from the nearer end, since a fraction that is next to 1 has lost the digits of what is left.
  let ends = vec4f(inStart, inEnd, outStart, outEnd);
  let nearFirst = select(ends, ends.yxwz, abs(x - inEnd) < abs(x - inStart));
  return nearFirst.z + (nearFirst.w - nearFirst.z) * scalarInverseLerp(nearFirst.x, nearFirst.y, x);
}

fn scalarSmoothstep(edge0: f32, edge1: f32, x: f32) -> f32 {
  if edge0 == edge1 {
    return select(1.0, 0.0, x < edge0);
  }
  let t = saturate(_divide(x - edge0, edge1 - edge0));
  return t * t * (3.0 - 2.0 * t);
}

fn scalarWrapAngle(angle: f32) -> f32 {
  // This is the largest float below π.
  if abs(angle) <= 0x1.921fb4p+1f {
    return angle;
  }
  let wrapped = f32(bitcast<i32>(_turns(abs(angle)))) * 1.4629180792671596e-9;
  return clamp(wrapped, -0x1.921fb4p+1f, 0x1.921fb4p+1f) * sign(angle);
}

fn scalarLerpAngle(a: f32, b: f32, t: f32) -> f32 {
  return a + scalarWrapAngle(b - a) * t;
}

fn scalarDamp(a: f32, b: f32, rate: f32, seconds: f32) -> f32 {
  let decay = max(rate * seconds, 0.0);
  if decay >= 0.5 {
    return b + (a - b) * exp(-decay);
  }
  // 1 − exp(−decay) would cancel, so it is summed as a series.
  var series = 1.0f;
  for (var n = 8u; n > 1u; n--) {
    series = 1.0 - series * decay / f32(n);
  }
  return a + (b - a) * (decay * series);
}
