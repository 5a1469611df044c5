// Culls of scenes of many shapes and histories: on the CPU beside a three.js loop, and on the GPU.

import * as three from 'three';
import { cullScene, type VisibleList } from 'twinmath/bulk';
import type { SceneView } from 'twinmath/compute';
import { requestDevice } from 'twinmath/node';
import { formatAdapter, summarizeAdapter } from 'twinmath/parity';
import { chosenOf } from '../filter.ts';
import { recordingTime, Rig, timeAll } from '../gpu/timer.ts';
import { type Cell, type Contender, measure, type Measured, printMatrix } from '../matrix.ts';
import { checkAgreement } from '../race.ts';
import { Cloud, type CloudOptions, cullerOf, FOV_DEG, LEVELS } from './cloud.ts';
import { figure, printTable, type Row } from '../table.ts';

const SCENES: Readonly<Record<string, CloudOptions>> = {
  '100 instances': { count: 100 },
  '100,000 fresh': { count: 100_000, meshes: 100 },
  '100,000 churned': { count: 100_000, meshes: 100, turnover: 2 },
  '1,000 left of 100,000': { count: 100_000, meshes: 10, kept: 0.01 },
  '20,000 of 10,000 meshes': { count: 20_000, meshes: 10_000 },
  '1,000,000, far out': { count: 1_000_000, center: [6.4e6, 0, 0] },
};

/** A run culls at least this many instances, so that the clock can see it and V8 has warmed up. */
const LEAST_INSTANCES = 100_000;

type View = ReturnType<Cloud['viewFrom']>;

/** As three.js's BatchedMesh does: it transforms and tests each instance's bounds, and sorts objects that it keeps. */
function threeCull({ scene, ids }: Cloud, { viewProj, origin, order }: View): () => number {
  const [matrix, eye] = [new three.Matrix4(), new three.Vector3(...origin)];
  const matrices = new Float32Array(16 * ids.length);
  const firstDraws = ids.map((id, i) => {
    const { mesh, position, scale } = scene.get(id);
    matrix.makeScale(...scale).setPosition(new three.Vector3(...position).sub(eye));
    matrix.toArray(matrices, 16 * i);
    return mesh * LEVELS.length;
  });
  matrix.fromArray(viewProj);
  const frustum = new three.Frustum().setFromProjectionMatrix(matrix, three.WebGPUCoordinateSystem);
  const forward = new three.Vector3(viewProj[3], viewProj[7], viewProj[11]);
  const magnification = 1 / Math.tan(three.MathUtils.degToRad(FOV_DEG / 2));
  const [bounds, sphere] = [new three.Sphere(new three.Vector3(), 1), new three.Sphere()];
  const pool = ids.map(() => ({ id: 0, draw: 0, depth: 0.5 }));
  const lists = scene.draws.map((): number[] => []);
  return () => {
    let found = 0;
    for (const list of lists) if (list.length > 0) list.length = 0;
    for (let i = 0; i < ids.length; i++) {
      if (!frustum.intersectsSphere(sphere.copy(bounds).applyMatrix4(matrix.fromArray(matrices, 16 * i))))
        continue;
      const size = (sphere.radius * magnification) / sphere.center.length();
      let level = 0;
      while (size < LEVELS[level].minSize) level++;
      const item = pool[found++];
      if (order) {
        item.id = ids[i];
        item.draw = firstDraws[i] + level;
        item.depth = sphere.center.dot(forward);
      } else lists[firstDraws[i] + level].push(ids[i]);
    }
    if (order)
      for (const { id, draw } of pool.slice(0, found).sort((a, b) => a.depth - b.depth)) lists[draw].push(id);
    return found;
  };
}

const totalOf = (lists: readonly { visible: number }[]): number =>
  lists.reduce((sum, { visible }) => sum + visible, 0);

function cellOf(work: string, cloud: Cloud, view: View): Cell {
  const count = Math.ceil(LEAST_INSTANCES / cloud.scene.count);
  const repeated =
    (cull: () => number): Contender =>
    () =>
      Array.from({ length: count }, cull);
  const out: VisibleList[][] = [];
  return {
    work,
    count,
    twinmath: repeated(() => totalOf(cullScene(cloud.scene, [view], out)[0])),
    peers: { 'three.js': repeated(threeCull(cloud, view)) },
  };
}

async function measureGpu(rig: Rig, name: string, cloud: Cloud): Promise<Row> {
  const [culler, output] = cullerOf(rig.device, cloud.scene);
  const view = cloud.viewFrom(0);
  const culling = (each: SceneView) => (encoder: GPUCommandEncoder) => culler.cull(encoder, [each], output);
  const times = await timeAll(
    rig,
    { plain: culling(view), sorted: culling({ ...view, order: 'nearFirst' }) },
    3,
  );
  const [[onGpu], [onCpu]] = [await culler.readCounts(output), cullScene(cloud.scene, [view])];
  checkAgreement('The scene cull', [totalOf(onGpu)], [totalOf(onCpu)], 1e-3);
  const recording = await recordingTime(rig, culling(view));
  culler.destroy();
  return {
    Scene: name,
    'Recording, CPU µs': figure(recording),
    'Kernels, ms': figure(times.plain),
    'With an order, ms': figure(times.sorted),
  };
}

export default async function run(filter = ''): Promise<void> {
  const rig = new Rig(await requestDevice());
  const [cells, rows]: [Measured[], Row[]] = [[], []];
  for (const [name, options] of chosenOf(SCENES, filter)) {
    const cloud = new Cloud(options);
    for (const [seen, view] of Object.entries({ 'A tenth': cloud.viewFrom(0), All: cloud.viewFrom(400) })) {
      cells.push(await measure(name, cellOf(`${seen} in view`, cloud, view)));
      cells.push(
        await measure(name, cellOf(`${seen} in view, sorted`, cloud, { ...view, order: 'nearFirst' })),
      );
    }
    rows.push(await measureGpu(rig, name, cloud));
    cloud.scene.destroy();
  }
  printMatrix('bulk.cullScene of one view, with three levels', cells);
  printTable(
    `culler.cull, with a tenth in view, on ${formatAdapter(summarizeAdapter(rig.device.adapterInfo))}`,
    rows,
  );
  rig.device.destroy();
}
