fn mortonEncode2(cell: vec2u) -> u32 {
  var bits = cell & vec2u(0xffffu);
  bits = (bits | (bits << vec2u(8u))) & vec2u(0x00ff00ffu);
  bits = (bits | (bits << vec2u(4u))) & vec2u(0x0f0f0f0fu);
  bits = (bits | (bits << vec2u(2u))) & vec2u(0x33333333u);
  bits = (bits | (bits << vec2u(1u))) & vec2u(0x55555555u);
  return bits.x | (bits.y << 1u);
}

fn mortonDecode2(code: u32) -> vec2u {
  var bits = vec2u(code, code >> 1u) & vec2u(0x55555555u);
  bits = (bits | (bits >> vec2u(1u))) & vec2u(0x33333333u);
  bits = (bits | (bits >> vec2u(2u))) & vec2u(0x0f0f0f0fu);
  bits = (bits | (bits >> vec2u(4u))) & vec2u(0x00ff00ffu);
  return (bits | (bits >> vec2u(8u))) & vec2u(0xffffu);
}

fn mortonEncode3(cell: vec3u) -> u32 {
  var bits = cell & vec3u(0x3ffu);
  bits = (bits | (bits << vec3u(16u))) & vec3u(0x030000ffu);
  bits = (bits | (bits << vec3u(8u))) & vec3u(0x0300f00fu);
  bits = (bits | (bits << vec3u(4u))) & vec3u(0x030c30c3u);
  bits = (bits | (bits << vec3u(2u))) & vec3u(0x09249249u);
  return bits.x | (bits.y << 1u) | (bits.z << 2u);
}

fn mortonDecode3(code: u32) -> vec3u {
  var bits = vec3u(code, code >> 1u, code >> 2u) & vec3u(0x09249249u);
  bits = (bits | (bits >> vec3u(2u))) & vec3u(0x030c30c3u);
  bits = (bits | (bits >> vec3u(4u))) & vec3u(0x0300f00fu);
  bits = (bits | (bits >> vec3u(8u))) & vec3u(0x030000ffu);
  return (bits | (bits >> vec3u(16u))) & vec3u(0x3ffu);
}
