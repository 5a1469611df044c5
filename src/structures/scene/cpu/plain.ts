// The CPU's cull in f64, where Wasm cannot run.

import {
  frustumIntersectsSphere,
  type Quat,
  quatRotateVec3,
  type ReadonlyVec3,
  type Sphere,
  SPLIT_CELL_SIZE,
  type Vec3,
  vec3Subtract,
} from '../../../math/index.ts';
import { CELL, MESH, OFFSET, RADIUS, ROTATION, SCALE, STRIDE } from '../offsets.ts';
import type { SceneStore } from '../scene.ts';
import type { ResolvedView } from '../view.ts';

/** Finds instances' bounds, relative to an origin. */
export class InstanceSpheres {
  readonly #store: SceneStore;
  readonly #origin: ReadonlyVec3;
  // A −0 makes V8 store these as doubles from the start.
  readonly #rotation: Quat = [-0, -0, -0, -0];
  readonly #center: Vec3 = [-0, -0, -0];
  readonly #sphere: Sphere = [-0, -0, -0, -0];

  constructor(store: SceneStore, origin: ReadonlyVec3) {
    this.#store = store;
    this.#origin = origin;
  }

  /** The next call overwrites the result. */
  of(id: number): Sphere {
    const { memory, meshes } = this.#store;
    const { floats, integers } = memory.records;
    const origin = this.#origin;
    const center = this.#center;
    const sphere = this.#sphere;
    const at = id * STRIDE;
    const { bounds } = meshes[integers[at + MESH]];
    for (let i = 0; i < 3; i++) center[i] = bounds[i] * floats[at + SCALE + i];
    if (center[0] !== 0 || center[1] !== 0 || center[2] !== 0) {
      for (let i = 0; i < 4; i++) this.#rotation[i] = floats[at + ROTATION + i];
      quatRotateVec3(this.#rotation, center, center);
    }
    for (let i = 0; i < 3; i++)
      sphere[i] = integers[at + CELL + i] * SPLIT_CELL_SIZE - origin[i] + floats[at + OFFSET + i] + center[i];
    sphere[3] = floats[at + RADIUS];
    return sphere;
  }
}

/** Fills the scene's `found` with what the view sees. */
export function findPlainly(store: SceneStore, { frustum, origin, lens, sortAxis }: ResolvedView): void {
  const { meshes, draws, ids } = store;
  const { found } = store.memory;
  const spheres = new InstanceSpheres(store, origin);
  const eye = vec3Subtract(lens.eye, origin);
  found.count = 0;
  found.drawCounts.fill(0, 0, draws.length);
  ids.forEachLive((id) => {
    const sphere = spheres.of(id);
    if (!frustumIntersectsSphere(frustum, sphere)) return;
    const x = sphere[0] - eye[0];
    const y = sphere[1] - eye[1];
    const z = sphere[2] - eye[2];
    const distance = lens.perspective ? Math.sqrt(x * x + y * y + z * z) : 1;
    const size = sphere[3] * lens.magnification;
    const { firstDraw, levelCount } = meshes[ids.meshOf[id]];
    let level = 0;
    while (level < levelCount && size < draws[firstDraw + level].minSize * distance) level++;
    if (level === levelCount) return;
    const at = found.count++;
    found.ids[at] = id;
    found.draws[at] = firstDraw + level;
    found.drawCounts[firstDraw + level]++;
    if (sortAxis)
      found.depths[at] = sortAxis[0] * sphere[0] + sortAxis[1] * sphere[1] + sortAxis[2] * sphere[2];
  });
}
