fn octahedralEncode(direction: vec3f) -> vec2f {
  let size = abs(_rescale3(direction));
  let upper = size.xy / max(size.x + size.y + size.z, 0x1p-60f);
  let folded = select(upper, 1.0 - upper.yx, direction.z < 0.0);
  return select(folded, -folded, direction.xy < vec2f());
}

fn octahedralDecode(point: vec2f) -> vec3f {
  let size = min(abs(point), vec2f(1.0));
  let unfolded = min(size, 1.0 - size.yx);
  let direction = vec3f(select(unfolded, -unfolded, point < vec2f()), 1.0 - size.x - size.y);
  return direction * inverseSqrt(dot(direction, direction));
}

fn packOctahedral(direction: vec3f) -> u32 {
  return packSnorm2x16(octahedralEncode(direction));
}

fn unpackOctahedral(code: u32) -> vec3f {
  return octahedralDecode(unpackSnorm2x16(code));
}
