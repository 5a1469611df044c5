fn ndcToScreen(ndc: vec2f, size: vec2f) -> vec2f {
  return vec2f(1.0 + ndc.x, 1.0 - ndc.y) * 0.5 * size;
}

fn screenToNdc(screen: vec2f, size: vec2f) -> vec2f {
  let empty = size == vec2f();
  return select((2.0 * screen - size) * vec2f(1.0, -1.0), vec2f(), empty) / select(size, vec2f(1.0), empty);
}

fn depthToViewDistance(projection: mat4x4f, depth: f32) -> f32 {
  let divisor = projection[2].z - depth * projection[2].w;
  if divisor == 0.0 {
    return F32_MAX;
  }
  return _divide(projection[3].z - depth * projection[3].w, divisor);
}

fn rayFromNdc(inverseViewProj: mat4x4f, ndc: vec2f, reverseZ: bool) -> Ray {
  let atDepth0 = inverseViewProj * vec4f(ndc, 0.0, 1.0);
  let perDepth = inverseViewProj[2];
  // How the point moves with depth. Unprojecting a second point would divide by zero at an infinite far plane.
  let direction = _normalize3(perDepth.xyz * atDepth0.w - perDepth.w * atDepth0.xyz);
  let near = select(atDepth0, atDepth0 + perDepth, reverseZ);
  return Ray(near.xyz / select(near.w, 1.0, near.w == 0.0), select(direction, -direction, reverseZ), 0.0, F32_MAX);
}
