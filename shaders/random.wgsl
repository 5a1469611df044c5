fn u32ToUnitFloat(bits: u32) -> f32 {
  return f32(bits >> 8u) * 0x1p-24f;
}

fn hashU32(value: u32) -> u32 {
  var bits = value + 0x9e3779b9u;
  bits = (bits ^ (bits >> 16u)) * 0x7feb352du;
  bits = (bits ^ (bits >> 15u)) * 0x846ca68bu;
  return bits ^ (bits >> 16u);
}

fn hashCombine(a: u32, b: u32) -> u32 {
  return hashU32(hashU32(a) + b);
}

fn sampleUnitDisk(u: vec2f) -> vec2f {
  return sqrt(saturate(u.x)) * _sinCos(6.283185307179586 * saturate(u.y)).yx;
}

fn sampleUnitSphere(u: vec2f) -> vec3f {
  let depth = saturate(u.x);
  return vec3f(2.0 * sampleUnitDisk(vec2f(depth * (1.0 - depth), u.y)), 1.0 - 2.0 * depth);
}

fn sampleQuat(u: vec3f) -> vec4f {
  return vec4f(sampleUnitDisk(u.xy), sampleUnitDisk(vec2f(1.0 - u.x, u.z)).yx);
}
