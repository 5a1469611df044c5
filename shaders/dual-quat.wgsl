struct DualQuat {
  real: vec4f,
  dual: vec4f,
}

fn dualQuatIdentity() -> DualQuat {
  return DualQuat(quatIdentity(), vec4f());
}

fn dualQuatFromRotationTranslation(rotation: vec4f, translation: vec3f) -> DualQuat {
  return DualQuat(rotation, quatMultiply(vec4f(0.5 * translation, 0.0), rotation));
}

fn dualQuatGetTranslation(dq: DualQuat) -> vec3f {
  return 2.0 * quatMultiply(dq.dual, quatConjugate(dq.real)).xyz;
}

fn dualQuatMultiply(a: DualQuat, b: DualQuat) -> DualQuat {
  return DualQuat(quatMultiply(a.real, b.real), quatMultiply(a.real, b.dual) + quatMultiply(a.dual, b.real));
}

fn dualQuatInverse(dq: DualQuat) -> DualQuat {
  if all(dq.real == vec4f()) {
    return dualQuatIdentity();
  }
  let real = quatInverse(dq.real);
  return DualQuat(real, -quatMultiply(quatMultiply(real, dq.dual), real));
}

fn dualQuatNormalize(dq: DualQuat) -> DualQuat {
  if all(dq.real == vec4f()) {
    return dualQuatIdentity();
  }
  let size = vec4Length(dq.real);
  let real = dq.real / size;
  return DualQuat(real, (dq.dual - dot(real, dq.dual) * real) / size);
}

fn dualQuatBlend(a: DualQuat, b: DualQuat, t: f32) -> DualQuat {
  let bWeight = select(t, -t, dot(a.real, b.real) < 0.0);
  return dualQuatNormalize(DualQuat((1.0 - t) * a.real + bWeight * b.real, (1.0 - t) * a.dual + bWeight * b.dual));
}

fn dualQuatBlend4(a: DualQuat, b: DualQuat, c: DualQuat, d: DualQuat, weights: vec4f) -> DualQuat {
  let w = max(weights, vec4f());
  let anchor = select(select(a.real, b.real, w.y > w.x), select(c.real, d.real, w.w > w.z), max(w.z, w.w) > max(w.x, w.y));
  let reals = mat4x4f(a.real, b.real, c.real, d.real);
  let normalized = _normalizeWeights(weights);
  let aligned = select(normalized, -normalized, anchor * reals < vec4f());
  return dualQuatNormalize(DualQuat(reals * aligned, mat4x4f(a.dual, b.dual, c.dual, d.dual) * aligned));
}

fn dualQuatTransformPoint(dq: DualQuat, p: vec3f) -> vec3f {
  return quatRotateVec3(dq.real, p) + dualQuatGetTranslation(dq);
}

fn dualQuatToMat4(dq: DualQuat) -> mat4x4f {
  return mat4WithTranslation(mat4FromQuat(dq.real), dualQuatGetTranslation(dq));
}
