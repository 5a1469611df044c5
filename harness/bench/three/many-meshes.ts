// The CPU time of `render()` with many culled meshes, against the same scene with no culling. Their draw ranges are
// empty: the CPU records the same commands, and a software adapter is spared millions of triangles.

import * as three from 'three/webgpu';
import { cullInstancedMesh, type InstancedCullingOptions } from 'twinmath/three';
import { createStage, look, scatter } from '../../tests/support/three-field.ts';
import { race } from '../race.ts';
import { figure, printTable } from '../table.ts';
import { createRenderer, describeSetting, timeFrame } from './frame.ts';

const INSTANCES = 2000;
const ROUNDS = 10;
const WARM_UP_FRAMES = 150;

interface Workload {
  readonly meshes: number;
  readonly name: string;
  readonly shadows?: number;
  readonly moves?: boolean;
  readonly options?: InstancedCullingOptions;
}

const WORKLOADS: readonly Workload[] = [
  ...[1, 30, 300].flatMap((meshes) => [
    { meshes, name: 'No shadows' },
    { meshes, name: 'One shadow map', shadows: 1 },
  ]),
  { meshes: 30, name: 'Three shadow maps', shadows: 3 },
  { meshes: 30, name: 'All matrices uploaded in every frame', moves: true },
  { meshes: 30, name: 'Occlusion', options: { occlusion: true } },
  { meshes: 30, name: 'Three levels', options: { levels: [{ minSize: 0.1 }, { minSize: 0.02 }, {}] } },
];

/** A program renders thousands of frames, so the engine is given some to optimise for. They have little to cull. */
async function warmUp(
  renderer: three.WebGPURenderer,
  camera: three.Camera,
  shown: three.InstancedMesh[],
): Promise<void> {
  const meshes = shown.map(({ geometry, material }) =>
    scatter(three, new three.InstancedMesh(geometry, material, 2)),
  );
  const { scene } = createStage(three, 20, 64);
  scene.add(...meshes);
  meshes.forEach((mesh, i) => cullInstancedMesh(renderer, mesh, { occlusion: i === 0 }));
  for (let frame = 0; frame < WARM_UP_FRAMES; frame++) await timeFrame(renderer, scene, camera);
  for (const mesh of meshes) mesh.dispose();
}

export default async function run(filter = ''): Promise<void> {
  const [plain, culled] = [await createRenderer(), await createRenderer()];
  const geometry = new three.TetrahedronGeometry(0.8);
  geometry.setDrawRange(0, 0);
  const material = new three.MeshLambertMaterial();
  const camera = look(new three.PerspectiveCamera(50, 4 / 3, 0.5, 40), [0, 12, 25], [0, 0, 0]);
  const chosen = WORKLOADS.filter(({ meshes, name }) => `${meshes} ${name}`.includes(filter));
  const all = Array.from({ length: Math.max(...chosen.map(({ meshes }) => meshes)) }, (_, i) =>
    scatter(three, new three.InstancedMesh(geometry, material, INSTANCES), i + 1, 6),
  );
  await warmUp(culled, camera, all.slice(0, 30));
  const rows = [];
  for (const { meshes: count, name, shadows = 0, moves, options } of chosen) {
    const meshes = all.slice(0, count);
    const { scene, sun } = createStage(three, 20, 64);
    sun.castShadow = shadows > 0;
    for (let i = 1; i < shadows; i++) scene.add(sun.clone());
    scene.add(...meshes);
    const cullings = meshes.map((mesh) => cullInstancedMesh(culled, mesh, options));
    const frameOf = (renderer: three.WebGPURenderer) => async (): Promise<number> => {
      if (moves) for (const mesh of meshes) mesh.instanceMatrix.needsUpdate = true;
      return (await timeFrame(renderer, scene, camera)).cpu;
    };
    const times = await race({ plain: frameOf(plain), culled: frameOf(culled) }, ROUNDS);
    for (const culling of cullings) {
      const counts = await culling.readCounts(camera);
      if (!counts?.some((drawn) => drawn > 0 && drawn < INSTANCES))
        throw new Error(`${name}: a mesh was not culled`);
    }
    for (const culling of cullings) culling.dispose();
    rows.push({
      Meshes: count,
      Frame: name,
      'Not culled, ms': figure(times.plain),
      'Culled, ms': figure(times.culled),
      Ratio: (times.culled / times.plain).toFixed(2),
    });
  }
  printTable(
    `CPU time of render(), with ${INSTANCES} instances in each mesh, ${await describeSetting()}`,
    rows,
  );
}
