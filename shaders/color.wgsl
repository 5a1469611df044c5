// The bits of each channel, clamped to [0, largest]. A clamp may leave the sign on a zero.
fn _channelBits(rgb: vec3f, largest: vec3f) -> vec3u {
  return bitcast<vec3u>(clamp(rgb, vec3f(), largest)) & vec3u(0x7fffffffu);
}

fn packRg11b10(rgb: vec3f) -> u32 {
  let bits = _channelBits(rgb, vec3f(65024.0, 65024.0, 64512.0));
  return _toSmallFloat(bits.r, 6u) | (_toSmallFloat(bits.g, 6u) << 11u) | (_toSmallFloat(bits.b, 5u) << 22u);
}

fn unpackRg11b10(code: u32) -> vec3f {
  return vec3f(
    halfToFloat((code << 4u) & 0x7ff0u),
    halfToFloat((code >> 7u) & 0x7ff0u),
    halfToFloat((code >> 17u) & 0x7fe0u),
  );
}

fn packRgb9e5(rgb: vec3f) -> u32 {
  let bits = _channelBits(rgb, vec3f(65408.0));
  // Half a step, added to the bits, carries into the exponent just where the channel would round to 512.
  let exponent = max((max(max(bits.r, bits.g), bits.b) + 0x4000u) >> 23u, 111u) - 111u;
  let halfSteps = vec3u(bitcast<vec3f>(bits) * bitcast<f32>((152u - exponent) << 23u));
  let channels = (halfSteps + 1u) >> vec3u(1u);
  return channels.r | (channels.g << 9u) | (channels.b << 18u) | (exponent << 27u);
}

fn unpackRgb9e5(code: u32) -> vec3f {
  let channels = _unsignedFields(code, vec4u(0u, 9u, 18u, 27u), vec4u(9u));
  return vec3f(channels.rgb) * bitcast<f32>((channels.a + 103u) << 23u);
}

// The error of pow grows with the size of its result. In both curves, a step of Newton's method removes it.
fn srgbToLinear(x: f32) -> f32 {
  let base = (abs(x) + 0.055) * (1.0 / 1.055);
  let guess = pow(base, 0.4);
  let ratio = base / (guess * guess);
  let power = base * base * (guess + 0.2 * (ratio * ratio - guess));
  return select(sign(x) * power, x * (1.0 / 12.92), abs(x) <= 0.04045);
}

fn linearToSrgb(x: f32) -> f32 {
  let base = max(abs(x), 0.0031308);
  let guess = pow(base, 1.0 / 3.0);
  let cubeRoot = guess + (base / (guess * guess) - guess) * (1.0 / 3.0);
  let power = cubeRoot * sqrt(sqrt(cubeRoot));
  return select(sign(x) * (power + 0.055 * (power - 1.0)), x * 12.92, abs(x) <= 0.0031308);
}
