// Floats to the fields of a packed word, and back.

// floor(0.5 + (power - 1) * v), exactly, for v in [-1, 1] and a power of two from 4 to 65536. In f32 the
// product would round, and now and then cross a boundary. Here power * v is exact, and the rest is in
// fixed point.
fn _toNorm(v: vec4f, power: vec4f) -> vec4i {
  let scaled = v * power;
  let whole = round(scaled);
  let rest = vec4i((scaled - whole) * 0x1p28f) - vec4i(ceil(v * 0x1p28f));
  return vec4i(whole) + ((rest + 0x8000000) >> vec4u(28u));
}

// A division may be 2.5 ULP off, so the ends are set apart to be exactly 1 and -1.
fn _fromNorm(codes: vec4f, steps: vec4f) -> vec4f {
  return select(codes / steps, sign(codes), abs(codes) >= steps);
}

// The low bits of each code, side by side, with x lowest. A field of no bits is left out.
fn _joinFields(codes: vec4i, bits: vec4u) -> u32 {
  let fields = bitcast<vec4u>(codes) & ((vec4u(1u) << bits) - 1u);
  return fields.x | ((fields.y | ((fields.z | (fields.w << bits.z)) << bits.y)) << bits.x);
}

fn _unsignedFields(code: u32, starts: vec4u, bits: vec4u) -> vec4u {
  return (vec4u(code) >> starts) & ((vec4u(1u) << bits) - 1u);
}

fn _signedFields(code: u32, starts: vec4u, bits: u32) -> vec4i {
  return bitcast<vec4i>(vec4u(code) << (32u - bits - starts)) >> vec4u(32u - bits);
}

// The nearest float with a 5-bit exponent and no sign, ties to even, from the bits of a positive f32.
// The caller limits what overflows.
fn _toSmallFloat(magnitude: u32, fractionBits: u32) -> u32 {
  let exponent = magnitude >> 23u;
  // A normal result keeps the top of the fraction under a rebiased exponent. A subnormal one keeps fewer
  // bits, of the significand.
  let normal = exponent >= 113u;
  let wide = select((magnitude & 0x7fffffu) | 0x800000u, magnitude - (112u << 23u), normal);
  let shift = select(min(136u - fractionBits - exponent, 31u), 23u - fractionBits, normal);
  return (wide + (1u << (shift - 1u)) - 1u + ((wide >> shift) & 1u)) >> shift;
}
