// Which objects a tree can answer for. three.js's classes are found from the objects themselves, so nothing of it is
// imported, and any copy or release of it will do.

import type { BatchedMesh, InstancedMesh, LOD, Mesh, Object3D, SkinnedMesh } from 'three';

/** An object of the kind `own` is left to its own `raycast`. One of the kind `none` has nothing to hit. */
export type Kind = 'none' | 'own' | 'lod' | 'mesh' | 'instanced' | 'batched';

/** The methods by which three.js finds a hit. An object that replaces one of them may be hit anywhere. */
const CASTING_METHODS = [
  'raycast',
  'getVertexPosition',
  'getVertexAttribute',
  'applyBoneTransform',
  'getMatrixAt',
];

/** The prototype of the first class in an object's ancestry to have that method. */
function introducerOf(object: object, method: string): object {
  let found = object;
  for (let next: object | null = object; next; next = Object.getPrototypeOf(next))
    if (Object.hasOwn(next, method)) found = next;
  return found;
}

/** The `Mesh` class of the copy of three.js that made a mesh. */
export function meshClassOf(mesh: Mesh): new () => Mesh {
  return introducerOf(mesh, 'updateMorphTargets').constructor as new () => Mesh;
}

export function kindOf(object: Object3D): Kind {
  const ifUnchanged = (kind: Kind, methodOfClass: string): Kind => {
    const prototype = introducerOf(object, methodOfClass);
    const isKept = (name: string): boolean =>
      !(name in prototype) || Reflect.get(object, name) === Reflect.get(prototype, name);
    return CASTING_METHODS.every(isKept) ? kind : 'own';
  };
  if ((object as LOD).isLOD) return ifUnchanged('lod', 'getObjectForDistance');
  if (!(object as Mesh).isMesh) return ifUnchanged('none', 'raycast');
  if ((object as InstancedMesh).isInstancedMesh) return ifUnchanged('instanced', 'setMatrixAt');
  if ((object as SkinnedMesh).isSkinnedMesh) return ifUnchanged('mesh', 'normalizeSkinWeights');
  if (!(object as BatchedMesh).isBatchedMesh) return ifUnchanged('mesh', 'updateMorphTargets');
  // Before three.js 0.170, a batch does not tell what it holds.
  const isReadable = 'getGeometryRangeAt' in object && 'instanceCount' in object;
  return isReadable ? ifUnchanged('batched', 'addGeometry') : 'own';
}
