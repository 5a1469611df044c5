struct Decomposition {
  translation: vec3f,
  rotation: vec4f,
  scale: vec3f,
}

fn mat4Decompose(m: mat4x4f) -> Decomposition {
  return Decomposition(mat4GetTranslation(m), quatFromRotationMatrix(m), mat4GetScale(m));
}

fn mat4GetTranslation(m: mat4x4f) -> vec3f {
  return m[3].xyz;
}

// −1 for a mirror, or else 1.
fn _handedness(m: mat4x4f) -> f32 {
  let volume = mat3Determinant(mat3x3f(_rescale3(m[0].xyz), _rescale3(m[1].xyz), _rescale3(m[2].xyz)));
  return select(1.0, -1.0, volume < 0.0);
}

fn mat4GetScale(m: mat4x4f) -> vec3f {
  return vec3f(vec3Length(m[0].xyz) * _handedness(m), vec3Length(m[1].xyz), vec3Length(m[2].xyz));
}

fn mat4GetRight(m: mat4x4f) -> vec3f {
  return _normalize3(m[0].xyz);
}

fn mat4GetUp(m: mat4x4f) -> vec3f {
  return _normalize3(m[1].xyz);
}

fn mat4GetForward(m: mat4x4f) -> vec3f {
  return -_normalize3(m[2].xyz);
}
