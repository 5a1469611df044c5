fn mat4FromTranslation(translation: vec3f) -> mat4x4f {
  return mat4WithTranslation(mat4Identity(), translation);
}

fn mat4FromScale(scale: vec3f) -> mat4x4f {
  return mat4Scale(mat4Identity(), scale);
}

fn mat4FromBasis(x: vec3f, y: vec3f, z: vec3f) -> mat4x4f {
  return mat4FromMat3(mat3x3f(x, y, z));
}

fn mat4FromQuat(q: vec4f) -> mat4x4f {
  return mat4FromMat3(mat3FromQuat(q));
}

fn mat4FromAxisAngle(axis: vec3f, angle: f32) -> mat4x4f {
  return mat4FromQuat(quatFromAxisAngle(axis, angle));
}

fn mat4FromRotationX(angle: f32) -> mat4x4f {
  return mat4RotateX(mat4Identity(), angle);
}

fn mat4FromRotationY(angle: f32) -> mat4x4f {
  return mat4RotateY(mat4Identity(), angle);
}

fn mat4FromRotationZ(angle: f32) -> mat4x4f {
  return mat4RotateZ(mat4Identity(), angle);
}

fn mat4FromRotationTranslation(rotation: vec4f, translation: vec3f) -> mat4x4f {
  return mat4WithTranslation(mat4FromQuat(rotation), translation);
}

fn mat4FromRotationTranslationScale(rotation: vec4f, translation: vec3f, scale: vec3f) -> mat4x4f {
  return mat4Scale(mat4FromRotationTranslation(rotation, translation), scale);
}

fn mat4WithTranslation(m: mat4x4f, translation: vec3f) -> mat4x4f {
  return mat4x4f(m[0], m[1], m[2], vec4f(translation, m[3].w));
}

fn mat4Translate(m: mat4x4f, translation: vec3f) -> mat4x4f {
  return mat4x4f(m[0], m[1], m[2], m * vec4f(translation, 1.0));
}

fn mat4Scale(m: mat4x4f, scale: vec3f) -> mat4x4f {
  return mat4x4f(m[0] * scale.x, m[1] * scale.y, m[2] * scale.z, m[3]);
}

fn mat4Rotate(m: mat4x4f, axis: vec3f, angle: f32) -> mat4x4f {
  let turned = mat3x4f(m[0], m[1], m[2]) * mat3FromQuat(quatFromAxisAngle(axis, angle));
  return mat4x4f(turned[0], turned[1], turned[2], m[3]);
}

fn mat4RotateX(m: mat4x4f, angle: f32) -> mat4x4f {
  let turned = mat2x4f(m[1], m[2]) * mat2FromRotation(angle);
  return mat4x4f(m[0], turned[0], turned[1], m[3]);
}

fn mat4RotateY(m: mat4x4f, angle: f32) -> mat4x4f {
  let turned = mat2x4f(m[2], m[0]) * mat2FromRotation(angle);
  return mat4x4f(turned[1], m[1], turned[0], m[3]);
}

fn mat4RotateZ(m: mat4x4f, angle: f32) -> mat4x4f {
  let turned = mat2x4f(m[0], m[1]) * mat2FromRotation(angle);
  return mat4x4f(turned[0], turned[1], m[2], m[3]);
}
