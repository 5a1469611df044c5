// Thousands of seeded edits, on the CPU and the GPU, against a map from each id to its placement.

import { createScene, createSceneCuller } from 'twinmath/compute';
import * as math from 'twinmath/f64';
import { expect, test } from 'vitest';
import { device as shared } from '../../../harness/tests/support/gpu.ts';
import { outputFor, readLists, twinLists } from '../../../harness/tests/support/scenes.ts';
import { deviceFor } from '../../../harness/tests/support/settings.ts';
import { Random } from '../../../parity/runner/random.ts';
import { readBack, submitChecked } from '../../../parity/runner/read-back.ts';
import { COPY_DST, STORAGE } from '../../compute/flags.ts';
import { Records } from './records.ts';

// Centres and radii are whole numbers and the views' faces are not, so rounding decides nothing.
const SITE = [6_400_000, -1000, 77];
const CAPACITY = 1500;
const TURNS = [
  [0, 0, 0, 1],
  [0, 1, 0, 0],
  [0, 0, 1, 0],
];
const HALVES = [200.5, 400.5, 100.5];
const VIEWS = HALVES.map((half, i) => ({
  viewProj: math.mat4OrthographicWebGPU(-half, half, -half, half, -half, half),
  origin: math.vec3Add(SITE, [90 * i, 0, 0]),
}));

function meshOf(index, capacity) {
  const count = [3, 1, 8, 2][index % 4];
  const levels = Array.from({ length: count }, (_, level) => ({
    indexCount: 3,
    minSize: 0.0031 * (count - level),
  }));
  return { bounds: [5 * (index % 3), 0, 0, 1], capacity, levels };
}

function expectedLists(meshes, model) {
  const ids = [...model.keys()].sort((a, b) => a - b);
  return HALVES.map((half, view) => {
    const lists = meshes.map(({ levels }) => levels.map(() => []));
    for (const id of ids) {
      const { mesh, position, rotation, scale } = model.get(id);
      const radius = Math.max(...scale.map(Math.abs));
      const center = math.vec3Subtract(position, VIEWS[view].origin);
      center[0] += meshes[mesh].bounds[0] * scale[0] * (rotation[3] === 1 ? 1 : -1);
      if (center.some((x) => Math.abs(x) > half + radius)) continue;
      lists[mesh][meshes[mesh].levels.findIndex(({ minSize }) => radius / half >= minSize)]?.push(id);
    }
    return lists.flat();
  });
}

const compatible = () => deviceFor({ hardware: true, subgroups: false, compatibility: true });
const withSubgroups = () => deviceFor({ hardware: true, subgroups: true });

test.each([
  ['shared room', CAPACITY, () => shared, undefined],
  ['shared room, tuned for hardware, in compatibility mode', CAPACITY, compatible, undefined],
  [
    'room for each mesh, in odd striped tiles',
    undefined,
    withSubgroups,
    { workgroupSize: 72, elementsPerInvocation: 3 },
  ],
])('a scene with %s matches the model at every frame', async (name, capacity, deviceOf, tuning) => {
  const device = await deviceOf();
  const random = new Random(17, name);
  const meshes = [0, 1, 2].map((i) => meshOf(i, capacity ? undefined : CAPACITY / 3));
  const scene = createScene(meshes, { capacity });
  const culler = createSceneCuller(device, scene, tuning);
  let output = outputFor(culler, VIEWS.length, device);
  // The CPU does not hear of the GPU's placements, so each side has a model.
  const [onCpu, onGpu] = [new Map(), new Map()];

  const whole = (most) => random.integer(-most, most);
  const draws = {
    position: () => SITE.map((x) => x + whole(350)),
    rotation: () => random.pick(TURNS),
    scale: () => [whole(4), whole(4), whole(4)].map((x) => x || 1),
    data: () => random.integer(0, 1e9),
  };
  const someParts = () => [random.pick(Object.keys(draws)), random.pick(Object.keys(draws))];
  const placementOf = (parts) => Object.fromEntries(parts.map((part) => [part, draws[part]()]));
  const columnsOf = (rows, convert = (_, flat) => flat) =>
    Object.fromEntries(
      Object.keys(rows[0]).map((part) => [
        part === 'data' ? part : `${part}s`,
        convert(
          part,
          rows.flatMap((row) => row[part]),
        ),
      ]),
    );
  const someIds = (most) => {
    const all = [...onCpu.keys()];
    return [
      ...new Set(Array.from({ length: all.length && random.integer(1, most) }, () => random.pick(all))),
    ];
  };
  const change = (models, id, parts) =>
    models.forEach((model) => model.set(id, { ...model.get(id), ...parts }));
  const bufferOf = (data) => {
    const buffer = device.createBuffer({ size: data.byteLength, usage: STORAGE | COPY_DST });
    device.queue.writeBuffer(buffer, 0, data);
    return buffer;
  };

  function add(inBulk) {
    const mesh = random.integer(0, meshes.length - 1);
    const held = capacity ? onCpu.size : [...onCpu.values()].filter((each) => each.mesh === mesh).length;
    const count = Math.min((capacity ?? CAPACITY / 3) - held, random.integer(1, inBulk ? 300 : 30));
    if (count === 0) return expect(() => scene.add(mesh)).toThrow('which is its capacity');
    const parts = ['position', ...someParts()];
    const rows = Array.from({ length: count }, () => placementOf(parts));
    const ids = inBulk ? scene.addMany(mesh, columnsOf(rows)) : rows.map((row) => scene.add(mesh, row));
    expect(ids.some((id) => onCpu.has(id))).toBe(false);
    ids.forEach((id, i) =>
      change([onCpu, onGpu], id, { mesh, rotation: TURNS[0], scale: [1, 1, 1], data: 0, ...rows[i] }),
    );
  }
  function update(inBulk) {
    const [ids, parts] = [someIds(inBulk ? 300 : 30), someParts()];
    const rows = ids.map(() => placementOf(parts));
    if (inBulk && ids.length > 0) scene.updateMany(ids, columnsOf(rows));
    else ids.forEach((id, i) => scene.update(id, rows[i]));
    ids.forEach((id, i) => change([onCpu, onGpu], id, rows[i]));
  }
  function remove(inBulk) {
    const ids = someIds(inBulk ? 200 : 30);
    if (inBulk) scene.removeMany(ids);
    else ids.forEach((id) => scene.remove(id));
    for (const id of ids) for (const model of [onCpu, onGpu]) model.delete(id);
  }
  function place(encoder) {
    // These two sets of parts are two pipelines.
    const [ids, parts] = [[...someIds(200), 2 ** 31], random.pick([['position'], Object.keys(draws)])];
    const rows = ids.map(() => placementOf(parts));
    const buffers = columnsOf(rows, (part, flat) =>
      bufferOf(
        (part === 'data' ? Uint32Array : Float32Array).from(flat, (x, i) =>
          part === 'position' ? x - SITE[i % 3] : x,
        ),
      ),
    );
    culler.place(encoder, bufferOf(Uint32Array.from(ids)), buffers, { origin: SITE });
    ids.slice(0, -1).forEach((id, i) => change([onGpu], id, rows[i]));
  }

  let [fullest, listed] = [0, 0];
  for (let frame = 0; frame < 24; frame++) {
    if (capacity && frame % 5 === 4) {
      expect(scene.addMesh(meshes[meshes.push(meshOf(meshes.length)) - 1])).toBe(meshes.length - 1);
      output = outputFor(culler, VIEWS.length, device);
    }
    for (let edit = 0; edit < 8; edit++) {
      random.pick([add, add, update, remove])(random.pick([true, false]));
      fullest = Math.max(fullest, scene.count);
    }
    await submitChecked(device, (encoder) => {
      // The first frames take the path of a culler that has never placed.
      if (frame > 4 && frame % 3 > 0) place(encoder);
      culler.cull(encoder, VIEWS, output);
    });

    const lists = await readLists(culler, scene, output, VIEWS, device);
    expect(JSON.stringify(lists), `frame ${frame}`).toBe(JSON.stringify(expectedLists(meshes, onGpu)));
    expect(JSON.stringify(twinLists(scene, VIEWS))).toBe(JSON.stringify(expectedLists(meshes, onCpu)));
    const records = new Records(new Float32Array(await readBack(device, culler.instances)));
    // A shader's square root need not be exact.
    const text = ({ mesh, position, rotation, scale, data }) =>
      [mesh, position, rotation.map((x) => x.toFixed(5)), scale, data].join();
    expect([...onGpu].filter(([id, each]) => text(records.get(id)) !== text(each))).toEqual([]);
    expect([...onCpu].filter(([id, each]) => text(scene.get(id)) !== text(each))).toEqual([]);
    expect(scene.count).toBe(onCpu.size);
    listed += lists.flat(2).length;
  }
  expect(fullest).toBe(CAPACITY);
  expect(listed).toBeGreaterThan(10_000);
  if (device !== shared) device.destroy();
});
