// WGSL for the vertex shaders that draw a skinned mesh. Each function does to one vertex what `skinVertices` does.

import { _normalizeWeights } from '../../../wgsl/declarations.generated.ts';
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

/**
 * `skinLinear(a, b, c, d, weights, position, normal)`: a vertex, moved by the skin matrices of its four joints. For a mesh
 * with `moreJoints`, blend each set with `mat4Blend4`, and pass those matrices with the sum of each set's weights.
 */
export const skinLinear: Snippet = {
  name: 'skinLinear',
  code: `fn skinLinear(a: mat4x4f, b: mat4x4f, c: mat4x4f, d: mat4x4f, weights: vec4f, position: vec3f, normal: vec3f) -> SkinnedVertex {
  return _applySkin(mat4Blend4(a, b, c, d, weights), position, normal);
}`,
  dependencies: [SkinnedVertex, applySkin, shader.mat4Blend4],
};

/** Gives a matrix's rigid motion, and adds its share of what is left to `stretch`. The matrix then needs no registers. */
const splitMatrix: Snippet = {
  name: '_splitMatrix',
  code: `fn _splitMatrix(m: mat4x4f, share: f32, stretch: ptr<function, mat3x3f>) -> DualQuat {
  let x = mat4GetRight(m);
  let z = cross(x, mat4GetUp(m));
  let rotation = quatFromMat3(mat3x3f(x, cross(z, x), z));
  *stretch += share * (transpose(mat3FromQuat(rotation)) * mat3FromMat4(m));
  return dualQuatFromRotationTranslation(rotation, m[3].xyz);
}`,
  dependencies: [
    shader.mat4GetRight,
    shader.mat4GetUp,
    shader.quatFromMat3,
    shader.mat3FromQuat,
    shader.mat3FromMat4,
    shader.dualQuatFromRotationTranslation,
  ],
};

/**
 * `skinDualQuat(a, b, c, d, weights, position, normal)`: a vertex, moved by the skin matrices of its four joints so
 * that a joint which twists keeps its volume. It blends each matrix's rigid motion as a dual quaternion, and its scale
 * and shear linearly. If all your joints are rigid, it is quicker to keep them as dual quaternions, and to call
 * `dualQuatBlend4` and `dualQuatTransformPoint`.
 */
export const skinDualQuat: Snippet = {
  name: 'skinDualQuat',
  code: `fn skinDualQuat(a: mat4x4f, b: mat4x4f, c: mat4x4f, d: mat4x4f, weights: vec4f, position: vec3f, normal: vec3f) -> SkinnedVertex {
  let shares = _normalizeWeights(weights);
  var stretch = mat3x3f();
  let rigid = array(_splitMatrix(a, shares.x, &stretch), _splitMatrix(b, shares.y, &stretch), _splitMatrix(c, shares.z, &stretch), _splitMatrix(d, shares.w, &stretch));
  let motion = dualQuatToMat4(dualQuatBlend4(rigid[0], rigid[1], rigid[2], rigid[3], weights));
  return _applySkin(mat4WithTranslation(mat4FromMat3(mat3FromMat4(motion) * stretch), motion[3].xyz), position, normal);
}`,
  dependencies: [
    SkinnedVertex,
    applySkin,
    splitMatrix,
    _normalizeWeights,
    shader.dualQuatBlend4,
    shader.dualQuatToMat4,
    shader.mat3FromMat4,
    shader.mat4FromMat3,
    shader.mat4WithTranslation,
  ],
};
