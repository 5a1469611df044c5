// GPU culling for a three.js InstancedMesh, in one call.

import type { Camera, InstancedMesh, WebGPURenderer } from 'three/webgpu';
import { mustBe } from '../../../core/describe.ts';
import { CulledMesh } from './culled-mesh.ts';
import { type InstanceSet, NAME } from '../draw.ts';
import { faultInRenderer } from '../internals.ts';
import { type InstancedCullingOptions, readOptions, type ResolvedOptions } from './options.ts';
import { RendererCulling } from './renderer-culling.ts';
import { NEWEST_TESTED, revision, VERSION_FAULT } from '../version.ts';

/** What `cullInstancedMesh` gives, to read statistics and to stop culling. */
export interface InstancedCulling {
  /**
   * For statistics: how many instances were drawn at each level, the last time that the mesh was drawn for this
   * camera, which may be a light's `shadow.camera`. It is `null` if there was no such time or no cull, and may
   * be if the culling is disposed of before the answer comes.
   */
  readCounts(camera: Camera): Promise<number[] | null>;
  /**
   * Stops the culling, so that three.js draws the mesh as before. Disposing of the mesh does this too. The memory that
   * the renderer's culled meshes share is freed with the last of them.
   */
  dispose(): void;
}

const cullings = /* @__PURE__ */ new WeakMap<WebGPURenderer, RendererCulling>();

function cullingOf(renderer: WebGPURenderer): RendererCulling {
  const known = cullings.get(renderer);
  if (known) return known;
  if (revision() > NEWEST_TESTED)
    console.warn(
      `${NAME}: three.js r${revision()} is newer than r${NEWEST_TESTED}, the newest that was tested. The culling uses its internals, so compare a frame with and without it.`,
    );
  const culling = new RendererCulling(renderer);
  cullings.set(renderer, culling);
  return culling;
}

/** Whether a renderer that has culled a mesh is in the middle of a render, as it is in an `onBeforeRender`. */
export const isRendering = (renderer: WebGPURenderer): boolean =>
  cullings.get(renderer)?.isRendering ?? false;

/**
 * From now on, each render of the mesh by this renderer culls its instances on the GPU and picks their levels of detail.
 * Neither the mesh nor its material is changed. All the meshes that a renderer culls share one submit for each view.
 *
 * The matrices may reflect or shear, and a compute shader may write them. Instanced attributes and TSL's
 * `instanceIndex` stay with their instances. `renderer.info` does not count the triangles of a culled draw.
 *
 * It throws if the mesh has something that cannot be culled safely. If that turns up later, or shows only once three.js
 * has built the shader, the renders that it affects draw every instance with the mesh's own geometry, and a warning says
 * why. These cannot be culled:
 *
 * - Anything that no bounds can place: vertices that move, with no `maxDisplacement`; a `vertexNode`; a material for
 *   sprites, points or wide lines; a `matrixWorld` that is a projection.
 * - A shader that reads `instanceIndex` and already uses all of the device's vertex buffers or attributes, which are 8
 *   and 16 by default. The list of instances takes one more of each. Interleaving attributes frees buffers.
 * - Matrices, or an instanced attribute, larger than `maxStorageBufferBindingSize`. That is 2,097,152 matrices by default.
 * - A render with an `ArrayCamera`, as in WebXR, which draws all of its views from one list.
 * - A render whose camera is more than 2^38 units from the origin along an axis.
 * - A mesh in a `BundleGroup`, whose draws are replayed without a cull.
 * - A `BatchedMesh`, a `geometry.indirect` or an `occlusionTest`, which need three.js's own draw.
 * - A node material from a second copy of three.js.
 *
 * It keeps one copy of the matrices, colours and instanced attributes on the GPU, and a view takes another for each
 * level. Views and shadow maps reuse the same memory. What 256 renders have not needed is freed.
 *
 * three.js has no public way to change an instanced draw, so this uses some of its internals, and looks for each first.
 * If one is missing, it warns and every instance is drawn. The same goes for the WebGL fallback, and for a renderer from
 * a second copy of three.js. On a revision that is newer than any that was tested, it culls, and warns once.
 */
export function cullInstancedMesh(
  renderer: WebGPURenderer,
  mesh: InstancedMesh,
  options?: InstancedCullingOptions,
): InstancedCulling {
  if (VERSION_FAULT) throw new Error(VERSION_FAULT);
  const resolved = readOptions(options);
  if (!renderer?.isWebGPURenderer)
    throw new TypeError(mustBe(`${NAME}: renderer`, renderer, 'a WebGPURenderer'));
  if (!mesh?.isInstancedMesh) throw new TypeError(mustBe(`${NAME}: mesh`, mesh, 'an InstancedMesh'));
  if (!renderer.hasInitialized())
    throw new Error(`${NAME}: the renderer is not ready; await renderer.init() first`);
  return cullMesh(renderer, mesh, resolved);
}

/** `cullInstancedMesh` after its checks. Meshes that are given the same set share their lists. */
export function cullMesh(
  renderer: WebGPURenderer,
  mesh: InstancedMesh,
  options: ResolvedOptions,
  set: InstanceSet = {},
): InstancedCulling {
  const fault = faultInRenderer(renderer, mesh);
  if (fault) {
    console.warn(`${NAME}: every instance is drawn, because ${fault}`);
    return { readCounts: () => Promise.resolve(null), dispose() {} };
  }
  const shared = cullingOf(renderer);
  if (shared.has(mesh))
    throw new Error(`${NAME}: this renderer culls the mesh already; dispose of that culling first`);
  let culled: CulledMesh | undefined = new CulledMesh(shared, mesh, options, set);

  function dispose(): void {
    if (!culled) return;
    mesh.removeEventListener('dispose', dispose);
    culled.destroy();
    shared.delete(mesh);
    culled = undefined;
  }

  shared.add(mesh, culled);
  mesh.addEventListener('dispose', dispose);
  return { readCounts: (camera) => culled?.readCounts(camera) ?? Promise.resolve(null), dispose };
}
