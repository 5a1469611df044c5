fn packUnorm4x8(v: vec4f) -> u32 {
  return _joinFields(_toNorm(saturate(v), vec4f(256.0)), vec4u(8u));
}

fn unpackUnorm4x8(code: u32) -> vec4f {
  return _fromNorm(vec4f(_unsignedFields(code, vec4u(0u, 8u, 16u, 24u), vec4u(8u))), vec4f(255.0));
}

fn packSnorm4x8(v: vec4f) -> u32 {
  return _joinFields(_toNorm(clamp(v, vec4f(-1.0), vec4f(1.0)), vec4f(128.0)), vec4u(8u));
}

fn unpackSnorm4x8(code: u32) -> vec4f {
  return _fromNorm(vec4f(_signedFields(code, vec4u(0u, 8u, 16u, 24u), 8u)), vec4f(127.0));
}

fn packUnorm2x16(v: vec2f) -> u32 {
  return _joinFields(_toNorm(saturate(v).xyxy, vec4f(65536.0)), vec4u(16u, 16u, 0u, 0u));
}

fn unpackUnorm2x16(code: u32) -> vec2f {
  return _fromNorm(vec4f(_unsignedFields(code, vec2u(0u, 16u).xyxy, vec4u(16u))), vec4f(65535.0)).xy;
}

fn packSnorm2x16(v: vec2f) -> u32 {
  return _joinFields(_toNorm(clamp(v, vec2f(-1.0), vec2f(1.0)).xyxy, vec4f(32768.0)), vec4u(16u, 16u, 0u, 0u));
}

fn unpackSnorm2x16(code: u32) -> vec2f {
  return _fromNorm(vec4f(_signedFields(code, vec2u(0u, 16u).xyxy, 16u)), vec4f(32767.0)).xy;
}

fn packRgb10a2(rgba: vec4f) -> u32 {
  return _joinFields(_toNorm(saturate(rgba), vec4f(vec3f(1024.0), 4.0)), vec4u(vec3u(10u), 2u));
}

fn unpackRgb10a2(code: u32) -> vec4f {
  let fields = _unsignedFields(code, vec4u(0u, 10u, 20u, 30u), vec4u(10u));
  return _fromNorm(vec4f(fields), vec4f(vec3f(1023.0), 3.0));
}
