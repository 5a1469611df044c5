// What a scene culler is to its user.

import type { BufferInput } from '../../../compute/buffers.ts';
import type { BufferPlacements, PlaceOptions } from './place.ts';
import type { SceneView } from '../view.ts';

/** Your buffers for a cull's results. `culler.outputDescriptors` says how to make them. */
export interface SceneOutput {
  /** Instance ids, as u32: a list for each view and draw. They ascend, unless the view has an `order`. */
  readonly lists: GPUBuffer;
  /** The arguments of `drawIndexedIndirect` for each view and draw. `firstInstance` is always 0. */
  readonly draws: GPUBuffer;
}

/** Where one view's results for one of `scene.draws` are, in bytes. */
export interface DrawLocation {
  /**
   * Where the list starts in `lists`. It is a multiple of 256, so the list can be bound as a vertex or a storage
   * buffer.
   */
  readonly listOffset: number;
  /** The room that the list has. */
  readonly listSize: number;
  /** Where the arguments of `drawIndexedIndirect` are in `draws`. */
  readonly drawOffset: number;
}

/** What a cull found for one view and one of `scene.draws`. */
export interface DrawCount {
  /** How many instances were visible at that level. */
  readonly visible: number;
  /** How many of those were left out, because the level's `maxVisible` was exceeded. */
  readonly dropped: number;
}

/** The options of `culler.draw`. */
export interface DrawOptions {
  /** The vertex buffer slot for the instance ids: `uint32`, with `stepMode: 'instance'`. */
  readonly slot: number;
  /** The index of the view among those that were culled. The default is 0. */
  readonly view?: number;
  /** Draws just this mesh, for when meshes need different pipelines or buffers. */
  readonly mesh?: number;
  /** Draws just this level, as for impostors. */
  readonly level?: number;
}

/** Culls one scene on the GPU, and records its draws. `createSceneCuller` makes one. */
export interface SceneCuller {
  /** A `SceneInstance` for each id, to bind as a read-only storage buffer. */
  readonly instances: GPUBuffer;
  /**
   * What to pass to `device.createBuffer` to make an output for that many views, or for one. The output lasts until a
   * mesh is added.
   *
   * Where each mesh has its own capacity, the lists take 4 bytes × `maxVisible` for each view and level. With a shared
   * capacity, each view takes at most 6 bytes × `capacity` × the most levels that a mesh has, plus 256 bytes for each
   * level of each mesh.
   */
  outputDescriptors(views?: number): Record<keyof SceneOutput, GPUBufferDescriptor>;
  /**
   * Uploads what has changed in the scene, and records the cull of each view. Other views in `output` are emptied.
   *
   * The upload goes through the queue, so a cull that is submitted after it sees the change, even if it was recorded
   * before. Such a cull lists only as many of a mesh's instances as there was room for when it was recorded, and may
   * leave out what is added together with new meshes.
   */
  cull(encoder: GPUCommandEncoder, views: readonly SceneView[], output: SceneOutput): void;
  /**
   * Records the moves of the instances whose ids, as u32, are in a buffer. Each may be listed once. An id that is not in
   * use has no effect, and nor has a placement that is not finite or is out of range.
   */
  place(
    encoder: GPUCommandEncoder,
    ids: BufferInput<number>,
    placements: BufferPlacements,
    options?: PlaceOptions,
  ): void;
  /** Records a view's indirect draws, for the meshes that have instances. Set the pipeline and its buffers first. */
  draw(pass: GPURenderPassEncoder | GPURenderBundleEncoder, output: SceneOutput, options: DrawOptions): void;
  /**
   * A number that changes when a cull moves the lists in `output`, which happens only if the scene has a `capacity`.
   * That is in the first cull after `addMesh`, or after a mesh gains more instances than its lists have room for.
   * Render bundles that draw from `output` must then be recorded again. WebGPU refuses a stale bundle from `draw`, but
   * draws that you record from `locate` have no such guard.
   */
  layoutVersion(output: SceneOutput): number;
  /** For those who record their own draws: where the last cull put a list. Its size is 0 if it has no room. */
  locate(view: number, draw: number): DrawLocation;
  /** For each view that `output` has room for and each of `scene.draws`, the counts of the last cull submitted. */
  readCounts(output: SceneOutput): Promise<DrawCount[][]>;
  /** Frees everything that the culler made. */
  destroy(): void;
}
