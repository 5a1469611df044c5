// The CPU's share of a frame: recording one GPU cull, against testing each instance in JavaScript.

import * as three from 'three';
import { computeViewProjMatrix } from 'twinmath';
import { cullScene } from 'twinmath/bulk';
import { createScene, createSceneCuller } from 'twinmath/compute';
import { requestDevice } from 'twinmath/node';
import { formatAdapter, summarizeAdapter } from 'twinmath/parity';
import { Rig } from './gpu/timer.ts';
import { checkAgreement, race } from './race.ts';
import { shuffledSpheres } from './scene.ts';
import { figure, printTable } from './table.ts';

const viewProj = computeViewProjMatrix({
  position: [0, 0, 0],
  target: [1, 0.2, -2],
  fovYDeg: 60,
  aspect: 16 / 9,
  near: 0.1,
  far: 1000,
});
const views = [{ viewProj }];
const levels = [0.05, 0.01, 0].map((minSize) => ({ indexCount: 3, minSize }));

/** As three.js's BatchedMesh does for each instance: transform the bounds, then test them. */
function threeCull(spheres: Float32Array): () => number {
  const matrices = new Float32Array(4 * spheres.length);
  const matrix = new three.Matrix4();
  for (let at = 0; at < spheres.length; at += 4) {
    const [x, y, z, size] = spheres.subarray(at, at + 4);
    matrix
      .makeScale(size, size, size)
      .setPosition(x, y, z)
      .toArray(matrices, 4 * at);
  }
  const frustum = new three.Frustum().setFromProjectionMatrix(
    matrix.fromArray(viewProj),
    three.WebGPUCoordinateSystem,
  );
  const [bounds, sphere] = [new three.Sphere(new three.Vector3(), 1), new three.Sphere()];
  const list = new Uint32Array(spheres.length / 4);
  return () => {
    let found = 0;
    for (let i = 0; i < list.length; i++) {
      if (frustum.intersectsSphere(sphere.copy(bounds).applyMatrix4(matrix.fromArray(matrices, 16 * i))))
        list[found++] = i;
    }
    return found;
  };
}

async function measure(rig: Rig, count: number): Promise<Record<string, string | number>> {
  const { device } = rig;
  const spheres = shuffledSpheres(count);
  const scene = createScene([{ bounds: [0, 0, 0, 1], capacity: count, levels }]);
  for (let at = 0; at < spheres.length; at += 4)
    scene.add(0, { position: spheres.subarray(at, at + 3), scale: spheres[at + 3] });
  const culler = createSceneCuller(device, scene);
  const { lists, draws } = culler.outputDescriptors();
  const output = { lists: device.createBuffer(lists), draws: device.createBuffer(draws) };
  const byThree = threeCull(spheres);

  const { adapter } = await race(
    { adapter: () => rig.time((encoder) => culler.cull(encoder, views, output)) },
    3,
  );
  const totals = [await culler.readCounts(output), cullScene(scene, views)].map(([seen]) =>
    seen.reduce((sum, { visible }) => sum + visible, 0),
  );
  checkAgreement('The scene cull', totals, [byThree(), byThree()], 1e-3);
  const reused = cullScene(scene, views);
  const calls = 10;
  const times = await race(
    {
      record() {
        const encoder = device.createCommandEncoder();
        for (let i = 0; i < calls; i++) culler.cull(encoder, views, output);
      },
      twin: () => cullScene(scene, views, reused),
      three: byThree,
    },
    7,
  );
  culler.destroy();
  return {
    Instances: count,
    'culler.cull, CPU ms': figure(times.record / calls),
    'three.js, CPU ms': figure(times.three),
    'bulk.cullScene, CPU ms': figure(times.twin),
    [`Its kernels, ${rig.software ? 'software adapter' : 'GPU'} ms`]: figure(adapter),
  };
}

export default async function run(): Promise<void> {
  const rig = new Rig(await requestDevice());
  const rows = [];
  for (const count of [1000, 10_000, 100_000, 1_000_000]) rows.push(await measure(rig, count));
  printTable(
    `One view of a scene with three levels, on ${formatAdapter(summarizeAdapter(rig.device.adapterInfo))}`,
    rows,
  );
  rig.device.destroy();
}
