// WGSL for the shaders that draw a scene. The cull kernel uses the same.

import { declareWgsl } from '../../../layout/declare.ts';
import { INSTANCE } from '../records.ts';
import {
  mat4FromRotationTranslationScale,
  quatRotateVec3,
  type Snippet,
  vec3SplitSubtract,
} from '../../../wgsl/index.ts';

/** The struct in `culler.instances`: `cell`, `offset`, `rotation`, `scale`, `radius`, `mesh` and `data`. */
export const SceneInstance: Snippet = {
  name: 'SceneInstance',
  code: /* @__PURE__ */ declareWgsl(INSTANCE),
  dependencies: [],
};

/**
 * `sceneInstancePoint(instance, originCell, originOffset, p)`: a point of the instance's mesh, relative to a
 * view's origin as `vec3Split` gives it. Multiply it by that view's `viewProj`.
 */
export const sceneInstancePoint: Snippet = {
  name: 'sceneInstancePoint',
  code: `fn sceneInstancePoint(instance: SceneInstance, originCell: vec3i, originOffset: vec3f, p: vec3f) -> vec3f {
  let position = vec3SplitSubtract(instance.cell, instance.offset, originCell, originOffset);
  return position + quatRotateVec3(instance.rotation, instance.scale * p);
}`,
  dependencies: [SceneInstance, vec3SplitSubtract, quatRotateVec3],
};

/**
 * `sceneInstanceMatrix(instance, originCell, originOffset)`: the matrix that does what `sceneInstancePoint` does.
 * Map it over a list, for an engine that takes each instance's matrix as vertex attributes.
 */
export const sceneInstanceMatrix: Snippet = {
  name: 'sceneInstanceMatrix',
  code: `fn sceneInstanceMatrix(instance: SceneInstance, originCell: vec3i, originOffset: vec3f) -> mat4x4f {
  let position = vec3SplitSubtract(instance.cell, instance.offset, originCell, originOffset);
  return mat4FromRotationTranslationScale(instance.rotation, position, instance.scale);
}`,
  dependencies: [SceneInstance, vec3SplitSubtract, mat4FromRotationTranslationScale],
};
