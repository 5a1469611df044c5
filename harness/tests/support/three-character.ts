// The demo's character as three.js loads and animates it, for the tests and benchmarks that compare with it.

import { MeshoptDecoder } from 'meshoptimizer/decoder';
import { AnimationMixer, type SkinnedMesh, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { files } from '../../site/demo/crowd/character.ts';

const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
const [model, ...motions] = await Promise.all(files.map((file) => loader.parseAsync(file, '')));

export interface ThreeCharacter {
  readonly meshes: SkinnedMesh[];
  /** Blends the walk, at its time, into the run, and gives the skin matrices. */
  pose(walkTime: number, runTime: number, weight: number): Float32Array;
}

export function createThreeCharacter(): ThreeCharacter {
  const root = clone(model.scene);
  const meshes = root.getObjectsByProperty('isSkinnedMesh', true) as SkinnedMesh[];
  const { skeleton } = meshes[0];
  const mixer = new AnimationMixer(root);
  const [walk, run] = motions.map(({ animations }) => mixer.clipAction(animations[0]).play());
  return {
    meshes,
    pose(walkTime, runTime, weight) {
      walk.time = walkTime;
      walk.weight = 1 - weight;
      run.time = runTime;
      run.weight = weight;
      mixer.update(0);
      root.updateMatrixWorld();
      skeleton.update();
      return skeleton.boneMatrices!;
    },
  };
}

const vertex = new Vector3();

export function skinWithThree(mesh: SkinnedMesh, out: Float32Array): Float32Array {
  const { position } = mesh.geometry.attributes;
  for (let i = 0; i < position.count; i++)
    mesh.applyBoneTransform(i, vertex.fromBufferAttribute(position, i)).toArray(out, 3 * i);
  return out;
}
