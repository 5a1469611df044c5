// The CPU time of scenes that change: edits, uploads and draws.

import * as three from 'three';
import type { Quat, Vec3 } from 'twinmath';
import { createScene } from 'twinmath/compute';
import { requestDevice } from 'twinmath/node';
import { RENDER_ATTACHMENT } from '../../../src/compute/flags.ts';
import { race } from '../race.ts';
import { timeOf } from '../timing.ts';
import { Cloud, cullerOf, LEVELS } from './cloud.ts';
import { randomFloats } from '../../tests/support/data.ts';
import { figure, printTable } from '../table.ts';

/** It gives its own time, so that what it sets up first is not counted. */
type Timed = () => Promise<number>;

const EDITS = 100_000;
const ROUNDS = 7;
const INDEX = 0x10;
const MESH = { bounds: [0, 0, 0, 1], levels: LEVELS } as const;

const positions = Float64Array.from(randomFloats(3 * EDITS, -1e4, 1e4));
const rotations = randomFloats(4 * EDITS, -1, 1);
const scales = randomFloats(3 * EDITS, 0.5, 2);

/** Each kind of edit in one call, in one call for each instance, and as three.js's InstancedMesh takes it. */
function edits(): Record<string, Record<'many' | 'single' | 'three', Timed>> {
  const whole = {
    position: [0.5, 0, 0] as Vec3,
    rotation: [0.5, 0, 0, 0] as Quat,
    scale: [0.5, 0, 0] as Vec3,
  };
  const moved = { position: whole.position };
  function fill(i: number, all: boolean): typeof moved {
    for (let k = 0; k < 3; k++) whole.position[k] = positions[3 * i + k];
    if (!all) return moved;
    for (let k = 0; k < 3; k++) whole.scale[k] = scales[3 * i + k];
    for (let k = 0; k < 4; k++) whole.rotation[k] = rotations[4 * i + k];
    return whole;
  }
  const each = (edit: (i: number) => unknown) => (): void => {
    for (let i = 0; i < EDITS; i++) edit(i);
  };
  const timed = (work: () => unknown) => async () => timeOf(work);

  let scene = createScene([MESH], { capacity: EDITS });
  const ids = Uint32Array.from({ length: EDITS }, (_, id) => id);
  const inNewScene = (work: () => unknown) => async () => {
    scene.destroy();
    scene = createScene([MESH], { capacity: EDITS });
    return timeOf(work);
  };

  const mesh = new three.InstancedMesh(undefined, undefined, EDITS);
  const [matrix, position, rotation, scale] = [
    new three.Matrix4(),
    new three.Vector3(),
    new three.Quaternion(),
    new three.Vector3(),
  ];
  const compose = each((i) => {
    rotation.fromArray(rotations, 4 * i).normalize();
    mesh.setMatrixAt(
      i,
      matrix.compose(position.fromArray(positions, 3 * i), rotation, scale.fromArray(scales, 3 * i)),
    );
  });
  const move = each((i) => {
    mesh.getMatrixAt(i, matrix);
    mesh.setMatrixAt(i, matrix.setPosition(position.fromArray(positions, 3 * i)));
  });
  return {
    Add: {
      many: inNewScene(() => scene.addMany(0, { positions, rotations, scales })),
      single: inNewScene(each((i) => scene.add(0, fill(i, true)))),
      three: timed(compose),
    },
    'Update every part': {
      many: timed(() => scene.updateMany(ids, { positions, rotations, scales })),
      single: timed(each((i) => scene.update(i, fill(i, true)))),
      three: timed(compose),
    },
    Move: {
      many: timed(() => scene.updateMany(ids, { positions })),
      single: timed(each((i) => scene.update(i, fill(i, false)))),
      three: timed(move),
    },
  };
}

/** The `cull` that follows an edit, and uploads it. The cull itself is never submitted. */
function cullAfter(device: GPUDevice, cloud: Cloud, edit: (cloud: Cloud) => void): Timed {
  const [culler, output] = cullerOf(device, cloud.scene);
  const views = [cloud.viewFrom(0)];
  return async () => {
    edit(cloud);
    device.queue.submit([]);
    await device.queue.onSubmittedWorkDone();
    return timeOf(() => culler.cull(device.createCommandEncoder(), views, output));
  };
}

/** 10,000 meshes, of which every hundredth has an instance. */
function manyMeshes(device: GPUDevice): Record<'draw' | 'replay', Timed> {
  const scene = createScene(Array(10_000).fill(MESH), { capacity: 10_000 });
  for (let mesh = 0; mesh < 10_000; mesh += 100) scene.add(mesh);
  const [culler, output] = cullerOf(device, scene);
  const format = 'rgba8unorm';
  const view = device.createTexture({ size: [1, 1], format, usage: RENDER_ATTACHMENT }).createView();
  const module = device.createShaderModule({
    code: `@vertex fn place() -> @builtin(position) vec4f { return vec4f(); }
      @fragment fn shade() -> @location(0) vec4f { return vec4f(); }`,
  });
  const pipeline = device.createRenderPipeline({
    layout: 'auto',
    vertex: { module },
    fragment: { module, targets: [{ format }] },
  });
  const indices = device.createBuffer({ size: 12, usage: INDEX });
  function draw<Pass extends GPURenderPassEncoder | GPURenderBundleEncoder>(pass: Pass): Pass {
    pass.setPipeline(pipeline);
    pass.setIndexBuffer(indices, 'uint32');
    culler.draw(pass, output, { slot: 0 });
    return pass;
  }
  const bundle = draw(device.createRenderBundleEncoder({ colorFormats: [format] })).finish();
  const inPass = (work: (pass: GPURenderPassEncoder) => unknown) => async () => {
    const pass = device
      .createCommandEncoder()
      .beginRenderPass({ colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }] });
    return timeOf(() => (work(pass), pass.end()));
  };
  return { draw: inPass(draw), replay: inPass((pass) => pass.executeBundles([bundle])) };
}

export default async function run(): Promise<void> {
  const rows = [];
  for (const [work, contenders] of Object.entries(edits())) {
    const times = await race(contenders, ROUNDS);
    rows.push({
      Work: work,
      'One call, ms': figure(times.many),
      'A call each, ms': figure(times.single),
      'three.js, ms': figure(times.three),
    });
  }
  printTable('Edits of 100,000 instances', rows);

  const device = await requestDevice();
  const [count, meshes] = [1_000_000, 100];
  const replace = (cloud: Cloud): void => cloud.replace(1000);
  const { draw, replay } = manyMeshes(device);
  const times = await race(
    {
      'cull of 1,000,000, after 10,000 scattered updates': cullAfter(
        device,
        new Cloud({ count }),
        ({ scene }) => {
          for (let i = 0; i < 10_000; i++) scene.update((102_947 * i) % count, { position: [i, 0, 0] });
        },
      ),
      'cull of 1,000,000 of one mesh, after 1,000 are replaced': cullAfter(
        device,
        new Cloud({ count }),
        replace,
      ),
      'The same, of 100 meshes that have churned': cullAfter(
        device,
        new Cloud({ count, meshes, turnover: 1 }),
        replace,
      ),
      'cull of 20,000 of 10,000 meshes, after 1,000 are replaced': cullAfter(
        device,
        new Cloud({ count: 20_000, meshes: 10_000 }),
        replace,
      ),
      'draw of 10,000 meshes × 3 levels, 100 in use': draw,
      'The same from a render bundle': replay,
    },
    3 * ROUNDS,
  );
  printTable(
    'The CPU time of a frame',
    Object.entries(times).map(([work, time]) => ({ Work: work, ms: figure(time) })),
  );
  device.destroy();
}
