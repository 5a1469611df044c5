// Where three.js's mixer and a rig each put a mesh's vertices, in world space.

import { type AnimationClip, AnimationMixer, type Mesh, type Object3D, Vector3 } from 'three';
import {
  type Clip,
  sampleClip,
  type Skeleton,
  type SkinnedMesh,
  skinMatrices,
  skinVertices,
} from 'twinmath/bulk';

/** It leaves the scene in that pose. */
export function playWithThree(
  scene: Object3D,
  animation: AnimationClip,
  time: number,
  meshes: readonly Mesh[],
): number[] {
  const mixer = new AnimationMixer(scene);
  mixer.clipAction(animation).play();
  mixer.setTime(time);
  scene.updateWorldMatrix(true, false);
  scene.updateMatrixWorld(true);
  return meshes.flatMap((mesh) =>
    Array.from({ length: mesh.geometry.attributes.position.count }, (_, i) =>
      mesh.getVertexPosition(i, new Vector3()).applyMatrix4(mesh.matrixWorld).toArray(),
    ).flat(),
  );
}

export function playRig(
  skeleton: Skeleton,
  clip: Clip,
  time: number,
  meshes: readonly SkinnedMesh[],
): number[] {
  const pose = sampleClip(clip, Float32Array.of(time), undefined, { loop: true });
  const matrices = skinMatrices(skeleton, pose);
  return meshes.flatMap((mesh) => [
    ...skinVertices(mesh, matrices, undefined, { morphWeights: pose.morphWeights }).positions,
  ]);
}
