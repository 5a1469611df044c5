// GPU culling for a three.js InstancedMesh, in one call.

import type { Camera, InstancedMesh, Object3D, WebGPURenderer } from 'three/webgpu';
import { mustBe } from '../../core/describe.ts';
import { CulledMesh } from './culled-mesh.ts';
import { faultInRenderer, supportStandIns } from './internals.ts';
import { NAME } from './draw.ts';
import { type InstancedCullingOptions, readOptions } from './options.ts';
import { NEWEST_TESTED, revision, VERSION_FAULT } from './version.ts';

/** What `cullInstancedMesh` gives, to read statistics and to stop culling. */
export interface InstancedCulling {
  /**
   * For statistics: how many instances were drawn at each level, the last time that the mesh was drawn for this
   * camera, which may be a light's `shadow.camera`. It is `null` if there was no such time, or no cull.
   */
  readCounts(camera: Camera): Promise<number[] | null>;
  /** Frees what the culling made. three.js then draws the mesh as before. Disposing of the mesh does this too. */
  dispose(): void;
}

const culledBy = /* @__PURE__ */ new WeakMap<WebGPURenderer, WeakMap<Object3D, CulledMesh>>();

/** The meshes that the renderer culls. Every pass, a shadow map's included, draws through its `renderObject`. */
function meshesOf(renderer: WebGPURenderer): WeakMap<Object3D, CulledMesh> {
  const known = culledBy.get(renderer);
  if (known) return known;
  const meshes = new WeakMap<Object3D, CulledMesh>();
  culledBy.set(renderer, meshes);
  if (revision() > NEWEST_TESTED)
    console.warn(
      `${NAME}: three.js r${revision()} is newer than r${NEWEST_TESTED}, the newest that was tested. The culling uses its internals, so compare a frame with and without it.`,
    );
  supportStandIns(renderer);
  const renderObject = renderer.renderObject.bind(renderer);
  let current: Camera | undefined;
  renderer.renderObject = (...call) => {
    const outer = current;
    current = call[2];
    try {
      const culled = meshes.get(call[0]);
      if (culled) culled.render(call, renderObject, outer);
      else renderObject(...call);
    } finally {
      current = outer;
    }
  };
  return meshes;
}

/**
 * From now on, each render of the mesh by this renderer culls its instances on the GPU and picks their levels of detail.
 * Neither the mesh nor its material is changed. On the WebGL fallback, or on a three.js that lacks the internals that it
 * needs, it warns and every instance is drawn.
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
  const fault = faultInRenderer(renderer, mesh);
  if (fault) {
    console.warn(`${NAME}: every instance is drawn, because ${fault}`);
    return { readCounts: () => Promise.resolve(null), dispose() {} };
  }
  const meshes = meshesOf(renderer);
  if (meshes.has(mesh))
    throw new Error(`${NAME}: this renderer culls the mesh already; dispose of that culling first`);
  let culled: CulledMesh | undefined = new CulledMesh(renderer, mesh, resolved);

  function dispose(): void {
    if (!culled) return;
    mesh.removeEventListener('dispose', dispose);
    meshes.delete(mesh);
    culled.destroy();
    culled = undefined;
  }

  meshes.set(mesh, culled);
  mesh.addEventListener('dispose', dispose);
  return { readCounts: (camera) => culled?.readCounts(camera) ?? Promise.resolve(null), dispose };
}
