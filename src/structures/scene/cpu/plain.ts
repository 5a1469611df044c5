// The CPU's cull of one mesh, in f64, where Wasm cannot run or the scene is small.

import {
  frustumIntersectsSphere,
  type Quat,
  quatRotateVec3,
  type ReadonlyVec3,
  type Sphere,
  SPLIT_CELL_SIZE,
  type Vec3,
} from '../../../math/index.ts';
import { RUN } from '../ids.ts';
import type { GrowingList } from '../lists.ts';
import { CELL, MESH, OFFSET, RADIUS, ROTATION, SCALE, STRIDE } from '../records.ts';
import type { SceneStore } from '../scene.ts';
import type { ResolvedView } from '../view.ts';

/** Appends the ids that a view sees of one mesh to `lists`, which has a list for each of the scene's draws. */
export type MeshCull = (
  store: SceneStore,
  mesh: number,
  view: ResolvedView,
  lists: readonly GrowingList[],
) => void;

const rotation: Quat = [-0, -0, -0, -0];
const center: Vec3 = [-0, -0, -0];
const sphere: Sphere = [-0, -0, -0, -0];

/** An instance's bounds, relative to `origin`. The next call overwrites them. */
export function sphereOf({ records, meshes }: SceneStore, id: number, origin: ReadonlyVec3): Sphere {
  const { floats, integers } = records;
  const at = id * STRIDE;
  const { bounds } = meshes[integers[at + MESH]];
  for (let i = 0; i < 3; i++) center[i] = bounds[i] * floats[at + SCALE + i];
  if (center[0] !== 0 || center[1] !== 0 || center[2] !== 0) {
    for (let i = 0; i < 4; i++) rotation[i] = floats[at + ROTATION + i];
    quatRotateVec3(rotation, center, center);
  }
  for (let i = 0; i < 3; i++)
    sphere[i] = integers[at + CELL + i] * SPLIT_CELL_SIZE - origin[i] + floats[at + OFFSET + i] + center[i];
  sphere[3] = floats[at + RADIUS];
  return sphere;
}

export const cullPlainly: MeshCull = (store, mesh, { frustum, origin, lens }, lists) => {
  const { firstDraw, levelCount } = store.meshes[mesh];
  const { chunks } = store.ids.meshes[mesh];
  const [eyeX, eyeY, eyeZ] = [0, 1, 2].map((i) => lens.eye[i] - origin[i]);

  for (let chunk = 0; chunk < chunks.length; chunk += 2) {
    const run = chunks[chunk];
    for (let ids = chunks[chunk + 1] & store.ids.live[run]; ids !== 0; ids &= ids - 1) {
      const id = run * RUN + 31 - Math.clz32(ids & -ids);
      sphereOf(store, id, origin);
      if (!frustumIntersectsSphere(frustum, sphere)) continue;

      const x = sphere[0] - eyeX;
      const y = sphere[1] - eyeY;
      const z = sphere[2] - eyeZ;
      const distance = lens.perspective ? Math.sqrt(x * x + y * y + z * z) : 1;
      const size = sphere[3] * lens.magnification;
      let level = 0;
      while (level < levelCount && size < store.draws[firstDraw + level].minSize * distance) level++;
      if (level < levelCount) lists[firstDraw + level].push(id);
    }
  }
};
