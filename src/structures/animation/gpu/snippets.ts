// WGSL for the vertex shaders that draw a skinned mesh. Each function does to one vertex what `skinVertices` does.

import * as shader from '../../../wgsl/index.ts';
import type { Snippet } from '../../../wgsl/index.ts';

/** What the skinning snippets give: a `position` and a unit `normal`. */
export const SkinnedVertex: Snippet = {
  name: 'SkinnedVertex',
  code: `struct SkinnedVertex {
  position: vec3f,
  normal: vec3f,
}`,
  dependencies: [],
};

const applySkin: Snippet = {
  name: '_applySkin',
  code: `fn _applySkin(m: mat4x4f, position: vec3f, normal: vec3f) -> SkinnedVertex {
  return SkinnedVertex((m * vec4f(position, 1.0)).xyz, mat4TransformNormal(m, normal));
}`,
  dependencies: [SkinnedVertex, shader.mat4TransformNormal],
};

/** `skinLinear(a, b, c, d, weights, position, normal)`: a vertex, moved by the skin matrices of its four joints. */
export const skinLinear: Snippet = {
  name: 'skinLinear',
  code: `fn skinLinear(a: mat4x4f, b: mat4x4f, c: mat4x4f, d: mat4x4f, weights: vec4f, position: vec3f, normal: vec3f) -> SkinnedVertex {
  return _applySkin(mat4Blend4(a, b, c, d, weights), position, normal);
}`,
  dependencies: [SkinnedVertex, applySkin, shader.mat4Blend4],
};

const rigidPart: Snippet = {
  name: '_rigidPart',
  code: `fn _rigidPart(m: mat4x4f) -> DualQuat {
  let x = mat4GetRight(m);
  let z = cross(x, mat4GetUp(m));
  return dualQuatFromRotationTranslation(quatFromMat3(mat3x3f(x, cross(z, x), z)), m[3].xyz);
}`,
  dependencies: [
    shader.mat4GetRight,
    shader.mat4GetUp,
    shader.quatFromMat3,
    shader.dualQuatFromRotationTranslation,
  ],
};

const stretchPart: Snippet = {
  name: '_stretchPart',
  code: `fn _stretchPart(m: mat4x4f, rotation: vec4f) -> mat4x4f {
  return mat4WithTranslation(transpose(mat4FromQuat(rotation)) * m, vec3f());
}`,
  dependencies: [shader.mat4WithTranslation, shader.mat4FromQuat],
};

/**
 * `skinDualQuat(a, b, c, d, weights, position, normal)`: a vertex, moved by the skin matrices of its four joints so
 * that a joint which twists keeps its volume. It blends each matrix's rigid motion as a dual quaternion, and its scale
 * and shear linearly.
 */
export const skinDualQuat: Snippet = {
  name: 'skinDualQuat',
  code: `fn skinDualQuat(a: mat4x4f, b: mat4x4f, c: mat4x4f, d: mat4x4f, weights: vec4f, position: vec3f, normal: vec3f) -> SkinnedVertex {
  let rigid = array(_rigidPart(a), _rigidPart(b), _rigidPart(c), _rigidPart(d));
  let stretch = mat4Blend4(_stretchPart(a, rigid[0].real), _stretchPart(b, rigid[1].real), _stretchPart(c, rigid[2].real), _stretchPart(d, rigid[3].real), weights);
  return _applySkin(dualQuatToMat4(dualQuatBlend4(rigid[0], rigid[1], rigid[2], rigid[3], weights)) * stretch, position, normal);
}`,
  dependencies: [
    SkinnedVertex,
    applySkin,
    rigidPart,
    stretchPart,
    shader.mat4Blend4,
    shader.dualQuatBlend4,
    shader.dualQuatToMat4,
  ],
};
