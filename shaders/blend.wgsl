fn vec3Hermite(a: vec3f, aTangent: vec3f, bTangent: vec3f, b: vec3f, t: f32) -> vec3f {
  let s = 1.0 - t;
  return s * s * ((1.0 + 2.0 * t) * a + t * aTangent) + t * t * ((1.0 + 2.0 * s) * b - s * bTangent);
}

fn vec3Bezier(a: vec3f, aControl: vec3f, bControl: vec3f, b: vec3f, t: f32) -> vec3f {
  let s = 1.0 - t;
  return s * s * (s * a + 3.0 * t * aControl) + t * t * (t * b + 3.0 * s * bControl);
}

fn mat4Blend4(a: mat4x4f, b: mat4x4f, c: mat4x4f, d: mat4x4f, weights: vec4f) -> mat4x4f {
  let w = _normalizeWeights(weights);
  return w.x * a + w.y * b + w.z * c + w.w * d;
}
