fn floatToHalf(x: f32) -> u32 {
  let bits = bitcast<u32>(x);
  let magnitude = bits & 0x7fffffffu;
  if magnitude > 0x7f800000u {
    return 0x7e00u;
  }
  let exponent = magnitude >> 23u;
  // A normal half keeps 10 bits under a rebiased exponent. A subnormal one keeps fewer, of the significand.
  let normal = exponent >= 113u;
  let wide = select((magnitude & 0x7fffffu) | 0x800000u, magnitude - (112u << 23u), normal);
  let shift = select(min(126u - exponent, 31u), 13u, normal);
  let rounded = (wide + (1u << (shift - 1u)) - 1u + ((wide >> shift) & 1u)) >> shift;
  return ((bits >> 16u) & 0x8000u) | min(rounded, 0x7c00u);
}

fn halfToFloat(code: u32) -> f32 {
  let magnitude = code & 0x7fffu;
  let rebiased = (magnitude << 13u) + select(112u << 23u, 224u << 23u, magnitude >= 0x7c00u);
  let bits = select(rebiased, bitcast<u32>(f32(magnitude) * 0x1p-24f), magnitude < 0x400u);
  return bitcast<f32>(bits | ((code & 0x8000u) << 16u));
}
