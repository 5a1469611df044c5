// A full shared capacity whose meshes keep taking ids from each other. These count work, which must stay near a fresh scene's.

import { cullScene } from 'twinmath/bulk';
import { createScene, createSceneCuller } from 'twinmath/compute';
import * as math from 'twinmath/f64';
import { afterEach, expect, test, vi } from 'vitest';
import { device } from '../../../harness/tests/support/gpu.ts';
import { outputFor } from '../../../harness/tests/support/scenes.ts';
import { Random } from '../../../parity/runner/random.ts';
import { Chunks } from './gpu/chunks.ts';
import { ALL_CHANGED, CHUNK_BITS, CHUNK_IDS, CHUNK_RUN, CHUNK_WORDS, SCATTERED } from './offsets.ts';

const MESH = { bounds: [0, 0, 0, 1], levels: [{ indexCount: 3 }] };
const views = [{ viewProj: math.mat4Identity() }];

afterEach(() => vi.restoreAllMocks());

function fullScene(meshes, each) {
  const scene = createScene(Array(meshes).fill(MESH), { capacity: meshes * each });
  for (let mesh = 0; mesh < meshes; mesh++) scene.addMany(mesh, { data: new Uint32Array(each) });
  const random = new Random(3, 'churn');
  const churn = (count, idOf = () => random.integer(0, meshes * each - 1)) => {
    for (let i = 0; i < count; i++) {
      scene.remove(idOf());
      scene.add(random.integer(0, meshes - 1));
    }
  };
  return [scene, churn];
}

/** The ids in use that the kernels would read from a mesh's chunks. */
function listed({ words, byMesh }, scene, mesh) {
  return byMesh[mesh].flatMap((chunk) => {
    const at = CHUNK_WORDS * chunk;
    const run = words[at + CHUNK_RUN];
    return [...Array(32).keys()]
      .filter((bit) => words[at + CHUNK_BITS] & (1 << bit))
      .map((bit) => (run === SCATTERED ? words[at + CHUNK_IDS + bit] : 32 * run + bit))
      .filter((id) => scene.ids.isLive(id));
  });
}

test.each([
  ['at random', undefined],
  ['upwards', 1],
  ['downwards', 6399],
])('chunks stay few and right, and few change, as ids are replaced %s', (_, step) => {
  const [scene, churn] = fullScene(20, 320);
  const [chunks, changes] = [new Chunks(scene.ids, 20), scene.watch(ALL_CHANGED)];
  const fresh = chunks.takeChanged();
  expect(fresh.map((chunk) => chunks.words[CHUNK_WORDS * chunk + CHUNK_RUN])).toEqual([...Array(200).keys()]);
  let [id, changed] = [0, 0];
  for (let frame = 1; frame <= 4000; frame++) {
    churn(4, step && (() => (id = (id + step) % 6400)));
    chunks.follow(changes);
    changes.clear();
    changed += chunks.takeChanged().length;
    if (frame % 500 > 0) continue;
    expect(chunks.count).toBeLessThanOrEqual(1.6 * fresh.length);
    cullScene(scene, views)[0].forEach(({ instances }, mesh) =>
      expect(listed(chunks, scene, mesh).join()).toBe(instances.join()),
    );
  }
  expect(changed / 16_000).toBeLessThan(3);
});

test("after churn, a culler dispatches a fresh scene's workgroups, and uploads only what changes", () => {
  const [scene, churn] = fullScene(50, 1000);
  const culler = createSceneCuller(device, scene);
  const output = outputFor(culler);
  const pass = Object.getPrototypeOf(device.createCommandEncoder().beginComputePass());
  const dispatches = vi.spyOn(pass, 'dispatchWorkgroups');
  const writes = vi.spyOn(Object.getPrototypeOf(device.queue), 'writeBuffer');
  function work() {
    vi.clearAllMocks();
    culler.cull(device.createCommandEncoder(), views, output);
    return {
      workgroups: dispatches.mock.calls.reduce((sum, [x, y = 1]) => sum + x * y, 0),
      words: writes.mock.calls.reduce((sum, [, , data, , words = data.length]) => sum + words, 0),
    };
  }
  work();
  const fresh = work();
  churn(100_000);
  work();
  expect(work().workgroups).toBe(fresh.workgroups);
  churn(20);
  // The ids alone are 50,000 words.
  expect(work().words - fresh.words).toBeLessThan(5000);
});

test('after churn, the CPU passes over the runs once for a view', () => {
  const [scene, churn] = fullScene(50, 64);
  churn(10_000);
  const { workspace } = scene.memory.block;
  const { load } = workspace;
  const runs = [];
  vi.spyOn(workspace, 'load').mockImplementation(
    (kernel) =>
      (count, ...rest) => (runs.push(count), load(kernel)(count, ...rest)),
  );
  expect(cullScene(scene, views)[0].reduce((sum, { visible }) => sum + visible, 0)).toBe(3200);
  expect(runs).toEqual([100]);
});

test('meshes of a few instances each come and go with no change of layout', () => {
  const [scene, churn] = fullScene(300, 2);
  const culler = createSceneCuller(device, scene);
  const output = outputFor(culler);
  const versions = new Set();
  for (let frame = 0; frame < 20; frame++) {
    churn(50);
    culler.cull(device.createCommandEncoder(), views, output);
    versions.add(culler.layoutVersion(output));
  }
  expect(versions.size).toBe(1);
});
