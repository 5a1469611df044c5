// What users see of a crowd.

import type { AnimationClip, BufferGeometry, Camera, Matrix4, Mesh, Object3D } from 'three/webgpu';

/**
 * A clip with the scene of the file that it came from. A bare `AnimationClip` finds its nodes by name, as in a mixer.
 * With its scene, they are matched by hierarchy too, so those with no name or the same name are told apart.
 */
export interface CrowdClipSource {
  /** It is not retargeted, so it must have been made for joints with the model's rest pose. */
  readonly clip: AnimationClip;
  /** The other file's `gltf.scene`. */
  readonly scene: Object3D;
}

/** One level of detail of a crowd. */
export interface CrowdLevel {
  /**
   * What to draw at this level. The default is the model's own geometry. For a model with several meshes, give a
   * function, which is called once with each of them. It returns that mesh's geometry, or `null` to leave the mesh out.
   * A geometry must have the units, the joints and the morph targets of its mesh's own, as a simplified copy does. It
   * may have no morph targets at all.
   */
  readonly geometry?: BufferGeometry | ((mesh: Mesh) => BufferGeometry | null);
  /**
   * The least projected diameter, as a fraction of the view's height, at which this level is used. It falls from level
   * to level. The last level's default is 0; above that, smaller characters are not drawn. A character counts as at
   * least as large as it is at rest, so that its level does not change with each step.
   */
  readonly minSize?: number;
}

/** The options of `createCrowd`. */
export interface CrowdOptions {
  /**
   * How many characters there is room for. Each takes 64 bytes for each node of the model, and they must all fit the
   * device's `maxStorageBufferBindingSize`. By default that is about 35,000 characters of 60 nodes.
   */
  readonly count: number;
  /** From 1 to 8 levels of detail, from finest to coarsest. The default is the model's own geometry alone. */
  readonly levels?: readonly CrowdLevel[];
  /**
   * The farthest that a material's `positionNode` moves a vertex, in the crowd's own space. It is needed if one does.
   * As on an `InstancedMesh`, that node runs after the character is posed and placed.
   */
  readonly maxDisplacement?: number;
  /** Whether to drop the characters that are hidden, as `cullInstancedMesh` does. The default is false. */
  readonly occlusion?: boolean;
}

/** The options of `crowd.play`. */
export interface CrowdPlayOptions {
  /** Where in the clip to start, in seconds. The default is 0, or the end if it plays once and backwards. */
  readonly time?: number;
  /** How fast it plays. 0 holds it, and a negative speed plays it backwards. The default is 1. */
  readonly speed?: number;
  /**
   * How many seconds it takes to fade in over what the character shows. What is below goes on playing, and on fading,
   * so the character does not jump. Four clips can be blended in this way, and a fifth drops the faintest of them.
   * The default is 0.
   */
  readonly fade?: number;
  /** Whether it starts again after its `duration`. If not, it plays once and holds its last pose. The default is true. */
  readonly loop?: boolean;
}

/**
 * Many copies of one animated model, from `createCrowd`. Add it to a scene like any other object. Every character starts
 * in the model's rest pose, at the crowd's origin.
 *
 * It has a child for each mesh of the model, with that mesh's name, `material`, `visible`, `renderOrder`, `castShadow`
 * and `receiveShadow`. Those may be changed, but the child may not be moved. To set one of the last three on the crowd
 * sets it on all of them. The children share the crowd's `layers`, unless their meshes had layers of their own. In a node
 * material, `instanceIndex` is the character's index.
 *
 * The poses are only on the GPU, so ray casts do not hit a crowd, and `Box3.setFromObject` measures each character at
 * rest. Transparent characters are not sorted by depth. It throws if
 * it is cloned, drawn by another renderer or drawn in a `BundleGroup`.
 */
export interface Crowd extends Object3D {
  /** How many characters are animated and drawn, from 0 to `capacity`. The others' clips keep time, and cost nothing. */
  count: number;
  /** The `count` that it was created with. */
  readonly capacity: number;
  /** The clips that it can play, in the order in which they were given. */
  readonly clips: readonly AnimationClip[];
  /**
   * Places a character in the crowd's space. The matrix goes on top of the transform of the model's root, and may scale,
   * shear or mirror. No `needsUpdate` is needed. While any character is mirrored, each mesh takes a second draw.
   */
  setMatrixAt(index: number, matrix: Matrix4): void;
  /** Copies a character's matrix into `matrix`, and returns that. */
  getMatrixAt(index: number, matrix: Matrix4): Matrix4;
  /**
   * Starts a clip on a character, even if it is playing that clip already. `clip` is one of `clips`, its index or its
   * name, or `null` for the rest pose. A name that several clips have throws.
   */
  play(index: number, clip: AnimationClip | number | string | null, options?: CrowdPlayOptions): void;
  /** Changes the speed of a character's newest clip, which goes on from where it is. */
  setSpeedAt(index: number, speed: number): void;
  /** The clip that a character was last told to play, or `null` for the rest pose. */
  getClipAt(index: number): AnimationClip | null;
  /** Where a character is in that clip, from 0 to its `duration`. A clip that plays once stays at its end. */
  getTimeAt(index: number): number;
  /**
   * Moves the clock on by the seconds that have passed, as `mixer.update` does. It does no work for any character: the
   * next render works out their times and poses on the GPU. Times are as exact after days as they were at first.
   */
  update(seconds: number): void;
  /**
   * For statistics: how many characters were drawn at each level, the last time that the crowd was drawn for this
   * camera, which may be a light's `shadow.camera`. It is `null` if there was no such time, or no cull.
   */
  readCounts(camera: Camera): Promise<number[] | null>;
  /** Frees all that the crowd made, after which it draws nothing. The model, its materials and its clips are left alone. */
  dispose(): void;
}
