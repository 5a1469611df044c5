fn floatToHalf(x: f32) -> u32 {
  let bits = bitcast<u32>(x);
  let magnitude = bits & 0x7fffffffu;
  if magnitude > 0x7f800000u {
    return 0x7e00u;
  }
  return ((bits >> 16u) & 0x8000u) | min(_toSmallFloat(magnitude, 10u), 0x7c00u);
}

fn halfToFloat(code: u32) -> f32 {
  let magnitude = code & 0x7fffu;
  let rebiased = (magnitude << 13u) + select(112u << 23u, 224u << 23u, magnitude >= 0x7c00u);
  let bits = select(rebiased, bitcast<u32>(f32(magnitude) * 0x1p-24f), magnitude < 0x400u);
  return bitcast<f32>(bits | ((code & 0x8000u) << 16u));
}

fn packHalf2(v: vec2f) -> u32 {
  return floatToHalf(v.x) | (floatToHalf(v.y) << 16u);
}

fn unpackHalf2(code: u32) -> vec2f {
  return vec2f(halfToFloat(code), halfToFloat(code >> 16u));
}
