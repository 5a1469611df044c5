// The CPU time of scenes that change: edits, uploads, draws and the CPU's own cull.
// `scene-frames:<folder>` sets each beside twinmath 0.1.0, built in that folder, which is what the targets are against.

import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { computeViewProjMatrix, type Quat, type Vec3 } from 'twinmath';
import { cullScene, type VisibleList } from 'twinmath/bulk';
import {
  createScene,
  createSceneCuller,
  type Scene,
  type SceneCuller,
  type SceneOutput,
} from 'twinmath/compute';
import { requestDevice } from 'twinmath/node';
import { RENDER_ATTACHMENT } from '../../src/compute/flags.ts';
import { checkAgreement, race } from './race.ts';
import { randomFloats, shuffledSpheres } from './scene.ts';
import { figure, printTable, versus } from './table.ts';

const ours = { createScene, createSceneCuller, cullScene };
type Library = typeof ours;
/** It gives its own time, so that what it sets up first is not counted. */
type Timed = () => Promise<number>;

const INSTANCES = 1_000_000;
const EDITS = 100_000;
const ROUNDS = 7;
const INDEX = 0x10;
const levels = [0.05, 0.01, 0].map((minSize) => ({ indexCount: 3, minSize }));
const meshOf = (capacity: number) => ({ bounds: [0, 0, 0, 1], capacity, levels }) as const;
const camera = {
  position: [0, 0, 0],
  target: [1, 0.2, -2],
  fovYDeg: 60,
  aspect: 16 / 9,
  near: 0.1,
  far: 1000,
} as const;
const views = [{ viewProj: computeViewProjMatrix(camera) }];

function timeOf(work: () => unknown): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

async function loadRelease(folder: string): Promise<Library> {
  const load = (entry: string): Promise<Library> =>
    import(pathToFileURL(join(resolve(folder), 'dist/src', entry, 'index.js')).href);
  return { ...(await load('bulk')), ...(await load('compute')) };
}

const positions = Float64Array.from(randomFloats(3 * EDITS, -1e4, 1e4));
const rotations = randomFloats(4 * EDITS, -1, 1);
const scales = randomFloats(3 * EDITS, 0.5, 2);

/** One call for each instance, with one placement that is filled each time. */
function singleEdits(library: Library): Record<'add' | 'update' | 'move', Timed> {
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
  let scene: Scene;
  const update = (all: boolean) => async () =>
    timeOf(() => {
      for (let i = 0; i < EDITS; i++) scene.update(i, fill(i, all));
    });
  async function add(): Promise<number> {
    scene = library.createScene([meshOf(EDITS)]);
    return timeOf(() => {
      for (let i = 0; i < EDITS; i++) scene.add(0, fill(i, true));
    });
  }
  return { add, update: update(true), move: update(false) };
}

function bulkEdits(): ReturnType<typeof singleEdits> {
  let scene: Scene;
  let ids: Uint32Array;
  return {
    async add() {
      scene = createScene([meshOf(EDITS)]);
      return timeOf(() => (ids = scene.addMany(0, { positions, rotations, scales })));
    },
    update: async () => timeOf(() => scene.updateMany(ids, { positions, rotations, scales })),
    move: async () => timeOf(() => scene.updateMany(ids, { positions })),
  };
}

function cullerOf(library: Library, device: GPUDevice, scene: Scene): [SceneCuller, SceneOutput] {
  const culler = library.createSceneCuller(device, scene);
  const { lists, draws } = culler.outputDescriptors();
  return [culler, { lists: device.createBuffer(lists), draws: device.createBuffer(draws) }];
}

function largeScene(library: Library, device: GPUDevice) {
  const spheres = shuffledSpheres(INSTANCES);
  const scene = library.createScene([meshOf(INSTANCES)]);
  for (let at = 0; at < spheres.length; at += 4)
    scene.add(0, { position: spheres.subarray(at, at + 3), scale: spheres[at + 3] });
  const [culler, output] = cullerOf(library, device, scene);
  const out: VisibleList[][] = [];
  return {
    ids: library.cullScene(scene, views)[0][1].instances,
    twin: async () => timeOf(() => library.cullScene(scene, views, out)),
    scattered: async () => {
      for (let i = 0; i < 10_000; i++) scene.update((102_947 * i) % INSTANCES, { position: [i, 0, 0] });
      device.queue.submit([]);
      await device.queue.onSubmittedWorkDone();
      return timeOf(() => culler.cull(device.createCommandEncoder(), views, output));
    },
  };
}

/** 10,000 meshes, of which every hundredth has an instance. */
function manyMeshes(library: Library, device: GPUDevice): Record<'draw' | 'replay', Timed> {
  const scene = library.createScene(Array(10_000).fill(meshOf(32)), { capacity: 10_000 });
  for (let mesh = 0; mesh < 10_000; mesh += 100) scene.add(mesh);
  const [culler, output] = cullerOf(library, device, scene);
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

export default async function run(folder?: string): Promise<void> {
  const release = folder ? await loadRelease(folder) : undefined;
  const rows: Record<string, string>[] = [];
  async function measure(work: string, now: Timed, before?: Timed, target?: number): Promise<void> {
    const times = await race({ now, before: before ?? (async () => NaN) }, ROUNDS);
    const ratio = times.before / times.now;
    rows.push({
      Work: work,
      ms: figure(times.now),
      [release ? '0.1.0, ms' : 'One call each, ms']: before ? figure(times.before) : '',
      Ratio: !before ? '' : release && target ? versus(ratio, target) : ratio.toFixed(2),
    });
  }

  const [many, single] = [bulkEdits(), singleEdits(release ?? ours)];
  await measure('addMany of 100,000', many.add, single.add, 4);
  await measure('updateMany of 100,000, every part', many.update, single.update, 4);
  await measure('updateMany of 100,000, positions', many.move, single.move, 4);

  const device = await requestDevice();
  const [large, largeBefore] = [largeScene(ours, device), release && largeScene(release, device)];
  if (largeBefore) checkAgreement('cullScene', large.ids, largeBefore.ids, 0);
  await measure('cullScene of 1,000,000', large.twin, largeBefore?.twin, 4);
  await measure(
    'cull of 1,000,000, after 10,000 scattered updates',
    large.scattered,
    largeBefore?.scattered,
    20,
  );
  const [meshes, meshesBefore] = [manyMeshes(ours, device), release && manyMeshes(release, device)];
  await measure('draw of 10,000 meshes × 3 levels, 100 in use', meshes.draw, meshesBefore?.draw);
  await measure('The same from a render bundle', meshes.replay, meshesBefore?.replay);
  printTable('The CPU time of a scene that changes', rows);
  device.destroy();
}
