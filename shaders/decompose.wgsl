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

fn mat4GetScale(m: mat4x4f) -> vec3f {
  return vec3f(vec3Length(m[0].xyz) * _handedness(mat3FromMat4(m)), vec3Length(m[1].xyz), vec3Length(m[2].xyz));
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
