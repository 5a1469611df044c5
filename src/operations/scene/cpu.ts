import { type PlacedMesh, RUN } from './meshes.ts';
import { type Scene, type SceneStore, storeOf } from './scene.ts';
import { type ResolvedView, resolveViews, type SceneView } from './view.ts';
import {
  frustumIntersectsSphere,
  type Quat,
  quatRotateVec3,
  type Sphere,
  SPLIT_CELL_SIZE,
  type Vec3,
} from '../../math/index.ts';

export type { SceneDraw, SceneLevel, SceneMesh } from './meshes.ts';
export { createScene, type Instance, type Placement, type Scene } from './scene.ts';
export type { SceneView } from './view.ts';

/** What one view sees of one of `scene.draws`. */
export interface VisibleList {
  /** Ascending ids, at most the level's `maxVisible` of them. */
  readonly instances: Uint32Array;
  /** How many are visible. If it is more than the list holds, `maxVisible` was exceeded. */
  readonly visible: number;
}

/** The ids that a view sees at each of a mesh's levels. */
function cullMesh(store: SceneStore, mesh: PlacedMesh, { frustum, origin, lens }: ResolvedView): number[][] {
  const { floats, integers, live, stride, fields } = store;
  const { bounds, firstDraw, levelCount } = mesh;
  const minSizes = Float64Array.from(
    { length: levelCount },
    (_, level) => store.draws[firstDraw + level].minSize,
  );
  const lists = Array.from(minSizes, (): number[] => []);
  const [eyeX, eyeY, eyeZ] = [0, 1, 2].map((i) => lens.eye[i] - origin[i]);
  const centered = bounds[0] === 0 && bounds[1] === 0 && bounds[2] === 0;
  const rotation: Quat = [-0, -0, -0, -0];
  const center: Vec3 = [-0, -0, -0];
  const sphere: Sphere = [-0, -0, -0, -0];

  for (let run = mesh.firstId / RUN; run < mesh.endId / RUN; run++) {
    for (let ids = live[run] | 0; ids !== 0; ids &= ids - 1) {
      const id = run * RUN + 31 - Math.clz32(ids & -ids);
      const at = id * stride;
      if (!centered) {
        for (let i = 0; i < 4; i++) rotation[i] = floats[at + fields.rotation + i];
        for (let i = 0; i < 3; i++) center[i] = bounds[i] * floats[at + fields.scale + i];
        quatRotateVec3(rotation, center, center);
      }
      for (let i = 0; i < 3; i++) {
        sphere[i] =
          integers[at + fields.cell + i] * SPLIT_CELL_SIZE -
          origin[i] +
          floats[at + fields.offset + i] +
          center[i];
      }
      sphere[3] = floats[at + fields.radius];
      if (!frustumIntersectsSphere(frustum, sphere)) continue;

      const distance = lens.perspective
        ? Math.sqrt((sphere[0] - eyeX) ** 2 + (sphere[1] - eyeY) ** 2 + (sphere[2] - eyeZ) ** 2)
        : 1;
      let level = 0;
      while (level < levelCount && sphere[3] * lens.magnification < minSizes[level] * distance) level++;
      if (level < levelCount) lists[level].push(id);
    }
  }
  return lists;
}

/** The CPU twin of `createSceneCuller`, computed in f64. For each view, it gives a list for each of `scene.draws`. */
export function cullScene(scene: Scene, views: readonly SceneView[]): VisibleList[][] {
  const store = storeOf('cullScene', scene);
  return resolveViews('cullScene', views).map((view) =>
    store.meshes
      .flatMap((mesh) => cullMesh(store, mesh, view))
      .map((ids, draw) => ({
        instances: new Uint32Array(ids).subarray(0, store.draws[draw].maxVisible),
        visible: ids.length,
      })),
  );
}
