// Thousands of animated copies of a three.js model, in one call.

import type { AnimationClip, Object3D, WebGPURenderer } from 'three/webgpu';
import { mustBe } from '../../../core/describe.ts';
import { deviceOf, faultInPreludes } from '../internals.ts';
import { VERSION_FAULT } from '../version.ts';
import { CrowdObject } from './crowd.ts';
import { readClipSources, readModel } from './model.ts';
import { NAME, readCrowdOptions } from './options.ts';
import type { Crowd, CrowdClipSource, CrowdOptions } from './types.ts';

/** Three for the pose, three for the last frame's, and one for the morph targets. */
const VERTEX_STORAGE_BUFFERS = 7;

function checkRenderer(renderer: WebGPURenderer): void {
  if (!renderer?.isWebGPURenderer)
    throw new TypeError(mustBe(`${NAME}: renderer`, renderer, 'a WebGPURenderer'));
  if (!renderer.hasInitialized())
    throw new Error(`${NAME}: the renderer is not ready; await renderer.init() first`);
  const fault = faultInPreludes(renderer);
  if (fault) throw new Error(`${NAME}: a crowd cannot be drawn, because ${fault}`);
  const most = deviceOf(renderer).limits.maxStorageBuffersInVertexStage ?? Infinity;
  if (most < VERTEX_STORAGE_BUFFERS)
    throw new Error(
      `${NAME}: the device's maxStorageBuffersInVertexStage is ${most}, and a crowd needs ${VERTEX_STORAGE_BUFFERS}; ask for that in the renderer's requiredLimits`,
    );
}

/**
 * Draws `count` copies of a model, such as `gltf.scene`, each with its own place, clip, time, speed and cross-fade. They
 * look as copies made by `SkeletonUtils.clone` would, each with a mixer. But they are posed, culled by their animated
 * bounds and given levels of detail on the GPU, so a frame costs the CPU nothing for each character.
 *
 * The model may have any number of skinned meshes, rigid meshes and morph targets. Its materials are used as they are,
 * and its geometries are copied. Its present pose is the rest pose, so call this before a mixer has moved it. The
 * transform of its root counts, and the objects above the root do not. Its lights are left out. As in three.js, a vertex
 * follows at most four joints. `clips` may come from other files, and are read as `readRig` reads them.
 *
 * It throws, and names the cause, for whatever it would draw wrongly:
 * - a renderer that has fallen back to WebGL, or a `count` that the device's buffers cannot hold;
 * - what `readRig` refuses, and a track that sets anything but a transform or morph weights;
 * - a line, points, a sprite, a `LOD`, or an instanced or batched mesh in the model;
 * - a `displacementMap`, morph targets of colours, and a material that `cullInstancedMesh` refuses.
 */
export function createCrowd(
  renderer: WebGPURenderer,
  model: Object3D,
  clips: readonly (AnimationClip | CrowdClipSource)[],
  options: CrowdOptions,
): Crowd {
  if (VERSION_FAULT) throw new Error(VERSION_FAULT);
  const settings = readCrowdOptions(options);
  const sources = readClipSources(clips);
  checkRenderer(renderer);
  return new CrowdObject(renderer, readModel(model, sources, settings.geometries), settings);
}
