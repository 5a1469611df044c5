import { ALIGNMENT_WORDS } from '../../src/compute/bindings.ts';
import { COPY_DST, STORAGE } from '../../src/compute/flags.ts';
import { HARDWARE, SOFTWARE } from '../../src/compute/tuning.ts';
import { cullScene } from '../../src/entries/bulk.ts';
import {
  createCompute,
  createScene,
  createSceneCuller,
  type Placement,
  type Scene,
  type SceneCuller,
  SceneInstance,
  sceneInstancePoint,
  type SceneMesh,
  type SceneOutput,
  type SceneView,
} from '../../src/entries/compute.ts';
import * as math from '../../src/math/f64.ts';
import { RADIUS, Records, STRIDE } from '../../src/operations/scene/records.ts';
import { defineSnippet } from '../../src/wgsl/index.ts';
import { near, unitQuats, unitVec3s } from '../domains/index.ts';
import { Random } from '../runner/random.ts';
import { readBack, submitChecked } from '../runner/read-back.ts';
import type { Operation } from '../runner/operation.ts';
import { packed } from '../runner/twin.ts';

const PLANET_RADIUS = 6_400_000;
const FRAMES = 8;

/** Meshes with 1, 3 and 8 levels, whose bounds are off centre. */
function meshesFor(): SceneMesh[] {
  return [1, 3, 8].map((count) => ({
    bounds: [0.3 * count, -0.5, 0.1, 1.5],
    levels: Array.from({ length: count }, (_, level) => ({
      indexCount: 3,
      minSize: 0.2 * 1e-3 ** ((level + 1) / count),
    })),
  }));
}

interface Frame {
  readonly camera: math.Camera & { readonly fovY: number };
  readonly views: readonly SceneView[];
}

/** A camera that descends on `site`, and two shadow views that take their levels from it. */
function frameAt(random: Random, site: math.Vec3, frame: number): Frame {
  const distance = 1e6 * 1e-5 ** (frame / (FRAMES - 1));
  const position = math.vec3AddScaled(site, unitVec3s(random), distance);
  const far = frame & 2 ? Infinity : 3 * distance;
  const camera = {
    position,
    target: site,
    fovY: 0.8,
    aspect: 1.5,
    near: distance / 100,
    far,
    depth: frame & 1 ? 'ReverseZ' : 'WebGPU',
  } as const;
  const main = { origin: position, viewProj: math.computeViewProjMatrix(camera, position) };
  const shadows = [math.mat4OrthographicWebGPU, math.mat4OrthographicReverseZ].map((project, i) => {
    const half = distance * 4 ** i;
    const view = math.mat4LookAt([0, 0, 0], unitVec3s(random), [0, 1, 0]);
    return {
      origin: site,
      viewProj: math.mat4Multiply(project(-half, half, -half, half, -half, half), view),
      levelsFrom: main,
    };
  });
  return { camera, views: [main, ...shadows] };
}

function boundsOf(
  scene: Scene,
  meshes: readonly SceneMesh[],
  id: number,
): { mesh: number; center: math.Vec3; radius: number } {
  const { mesh, position, rotation, scale } = scene.get(id);
  const [x, y, z, size] = meshes[mesh].bounds as math.Sphere;
  const center = math.mat4TransformPoint(math.mat4FromRotationTranslationScale(rotation, position, scale), [
    x,
    y,
    z,
  ]);
  const radius = size * Math.max(...scale.map(Math.abs));
  return { mesh, center, radius };
}

/** Leaves an instance just touching one of the view's planes from outside, where only the kernel's margin keeps it. */
function moveOntoPlane(
  random: Random,
  scene: Scene,
  meshes: readonly SceneMesh[],
  id: number,
  view: SceneView,
): void {
  const { center, radius } = boundsOf(scene, meshes, id);
  const plane = random.pick(
    math.frustumFromMatrix(view.viewProj).planes.filter(([, , , d]) => d < math.F32_MAX),
  );
  const gap = math.planeSignedDistance(plane, math.vec3Subtract(center, view.origin!)) + radius;
  scene.update(id, {
    position: math.vec3AddScaled(scene.get(id).position, [plane[0], plane[1], plane[2]], -gap),
  });
}

/** Whether an instance is within rounding of a plane, and of a change of level. It shares no code with the cullers. */
function boundariesNear(
  scene: Scene,
  meshes: readonly SceneMesh[],
  id: number,
  { camera }: Frame,
  view: SceneView,
): { plane: boolean; level: boolean } {
  const { mesh, center, radius } = boundsOf(scene, meshes, id);
  const band = (distance: number): number =>
    64 * 2 ** -23 * (distance + 3 * radius + 2 * math.SPLIT_CELL_SIZE);
  const relative = math.vec3Subtract(center, view.origin!);
  const margin =
    Math.min(
      ...math
        .frustumFromMatrix(view.viewProj)
        .planes.map((plane) => math.planeSignedDistance(plane, relative)),
    ) + radius;
  const distance = math.vec3Distance(center, camera.position);
  const switches = meshes[mesh].levels.map(({ minSize }) => radius / Math.tan(camera.fovY / 2) / minSize!);
  return {
    plane: Math.abs(margin) <= band(math.vec3Length(relative)),
    level: switches.some((at) => Math.abs(distance - at) <= band(distance)),
  };
}

/** Culls, and reads back the list of each view and draw. */
export async function cullOnGpu(
  device: GPUDevice,
  culler: SceneCuller,
  output: SceneOutput,
  scene: Scene,
  views: readonly SceneView[],
): Promise<Uint32Array[][]> {
  await submitChecked(device, (encoder) => culler.cull(encoder, views, output));
  const [lists, draws] = [await readBack(device, output.lists), await readBack(device, output.draws)];
  return views.map((_, view) =>
    scene.draws.map((__, draw) => {
      const { listOffset, drawOffset } = culler.locate(view, draw);
      return new Uint32Array(lists, listOffset, new Uint32Array(draws, drawOffset)[1]);
    }),
  );
}

function drawOfEachId(lists: readonly Uint32Array[]): Map<number, number> {
  return new Map(lists.flatMap((ids, draw) => Array.from(ids, (id): [number, number] => [id, draw])));
}

const sceneCull: Operation = {
  name: 'cullScene',
  rule: 'ascending lists with nothing missing; an extra instance or a finer level only within 64 × 2^-23 × its distance and cell of a boundary',
  reason: 'The kernel moves each boundary outward by more than its own rounding.',
  async check(device, seed, cases) {
    const random = new Random(seed, 'cullScene');
    const capacity = Math.min(Math.max(cases, 1000), 100_000);
    const meshes = meshesFor();
    const scene = createScene(meshes, { capacity: 3 * capacity });
    const site = math.vec3Scale(unitVec3s(random), PLANET_RADIUS);
    const place = (): { position: math.Vec3; rotation: math.Quat; scale: math.Vec3 } => {
      const spread = random.magnitude(1, 2e6);
      return {
        position: near(random, site, spread),
        rotation: unitQuats(random),
        scale: near(random, [0, 0, 0], spread * random.magnitude(1e-3, 0.3)),
      };
    };
    const ids = Array.from({ length: 3 * capacity }, (_, i) => scene.add(i % 3, place()));
    const cullers = [SOFTWARE, HARDWARE].map((tuning) => createSceneCuller(device, scene, tuning));
    const { lists, draws } = cullers[0].outputDescriptors(3);
    const output = { lists: device.createBuffer(lists), draws: device.createBuffer(draws) };
    const problems: string[] = [];
    const reached = new Set<number>();
    try {
      for (let i = 0; i < FRAMES; i++) {
        for (const id of ids.splice(random.integer(0, ids.length), 40)) scene.remove(id);
        for (let moved = 0; moved < 40; moved++) scene.update(random.pick(ids), place());
        while (scene.count < 3 * capacity - 10) ids.push(scene.add(random.integer(0, 2), place()));
        // Each tuning gets both depth directions, with a finite and an infinite far plane.
        const culler = cullers[(i ^ (i >> 2)) & 1];
        const frame = frameAt(random, site, i);
        for (let moved = 0; moved < 100; moved++)
          moveOntoPlane(random, scene, meshes, random.pick(ids), random.pick(frame.views));
        const twin = cullScene(scene, frame.views);
        (await cullOnGpu(device, culler, output, scene, frame.views)).forEach((found, view) => {
          const where = `In frame ${i}, view ${view}`;
          const expected = drawOfEachId(twin[view].map(({ instances }) => instances));
          const actual = drawOfEachId(found);
          if (actual.size !== found.reduce((sum, list) => sum + list.length, 0))
            problems.push(`${where} lists an instance twice.`);
          if (found.some((list) => list.some((id, k) => k > 0 && id <= list[k - 1])))
            problems.push(`${where} has a list out of order.`);
          for (const [id, draw] of expected) {
            reached.add(draw);
            if (!(actual.get(id)! <= draw))
              problems.push(`${where} misses instance ${id}, or draws it too coarsely.`);
          }
          for (const [id, draw] of actual) {
            if (expected.get(id) === draw) continue;
            const { plane, level } = boundariesNear(scene, meshes, id, frame, frame.views[view]);
            if (!level && (expected.has(id) || !plane))
              problems.push(`${where} has instance ${id} in draw ${draw}, and the CPU does not.`);
          }
        });
      }
    } finally {
      for (const owned of [...cullers, output.lists, output.draws]) owned.destroy();
    }
    if (reached.size < scene.draws.length) problems.push('The camera path does not reach every level.');
    return problems.slice(0, 5);
  },
};

const gapBetween = /* @__PURE__ */ defineSnippet`
fn gapBetween(a: ${SceneInstance}, b: SceneInstance, cell: vec3i, offset: vec3f) -> vec3f {
  return ${sceneInstancePoint}(b, cell, offset, vec3f()) - sceneInstancePoint(a, cell, offset, vec3f());
}`;

const scenePrecision: Operation = {
  name: 'sceneInstancePoint',
  rule: 'two instances 1 cm apart, 6,400 km from the origin, stay so to within 0.1 mm',
  reason: 'Cells are subtracted as integers, so only offsets of up to a cell are rounded.',
  async check(device, seed, cases) {
    const random = new Random(seed, 'sceneInstancePoint');
    const count = Math.min(cases, 100_000);
    const scene = createScene([{ bounds: [0, 0, 0, 1], capacity: 2 * count, levels: [{ indexCount: 3 }] }]);
    const eyes: number[] = [];
    const gaps = Array.from({ length: count }, (_, i) => {
      const position = math.vec3Scale(unitVec3s(random), PLANET_RADIUS);
      // Every other pair lies across the face of a cell.
      if (i & 1)
        position[i % 3] =
          (Math.floor(position[i % 3] / math.SPLIT_CELL_SIZE) + 0.5) * math.SPLIT_CELL_SIZE - 1e-3;
      const gap = math.vec3Scale(unitVec3s(random), 0.01);
      scene.add(0, { position });
      scene.add(0, { position: math.vec3Add(position, gap) });
      eyes.push(...near(random, position, random.magnitude(0.1, 100)));
      return gap;
    });

    const culler = createSceneCuller(device, scene);
    const compute = createCompute(device);
    const { lists, draws } = culler.outputDescriptors();
    const output = { lists: device.createBuffer(lists), draws: device.createBuffer(draws) };
    try {
      // A cull of no views only uploads.
      await submitChecked(device, (encoder) => culler.cull(encoder, [], output));
      const data = new Uint32Array(await readBack(device, culler.instances), 0, 32 * count);
      const { cells, offsets } = math.splitPositions(eyes);
      const found = (await compute.map(gapBetween, [
        { data, stride: 32 },
        { data, stride: 32, offset: 16 },
        cells,
        offsets,
      ])) as Float32Array;
      const worst = gaps.reduce(
        (most, gap, i) => Math.max(most, math.vec3Distance(gap, found.subarray(3 * i))),
        0,
      );
      return worst <= 1e-4 ? [] : [`A gap of 1 cm is off by ${1000 * worst} mm.`];
    } finally {
      for (const owned of [culler, compute, output.lists, output.draws]) owned.destroy();
    }
  },
};

/** Numbers at and past the ends of what a position, a rotation and a scale may hold, with whether each is taken. */
const EXTREMES = [39, 124, 39].flatMap((exponent, part) =>
  [NaN, -Infinity, 2 ** exponent, -0.75 * 2 ** exponent].flatMap((value, kind) =>
    Array.from({ length: part === 1 ? 4 : 3 }, (_, axis) => ({ part, axis, value, isTaken: kind === 3 })),
  ),
);

const scenePlace: Operation = {
  name: 'culler.place',
  rule: 'the records of updateMany: positions to within 3e-5, and rotations and radii to within 4 × 2^-23; each edit keeps the parts that it is not given',
  reason: 'An offset of up to a cell is rounded once more, and the rest is computed in f32.',
  async check(device, seed, cases) {
    const random = new Random(seed, 'culler.place');
    const count = math.scalarClamp(cases, 200, 100_000) - 1;
    const origin = math.vec3Scale(unitVec3s(random), PLANET_RADIUS);
    const drawParts = (): Float32Array[] => [
      packed(count, () => near(random, [0, 0, 0], random.magnitude(1e-3, 1e7))),
      packed(count, () => math.vec4Scale(unitQuats(random), random.magnitude(1e-9, 1e9))),
      packed(count, () => near(random, [0, 0, 0], random.magnitude(1e-3, 1e3))),
    ];
    // The second scene has every edit made on the CPU.
    const [scene, twin] = [0, 1].map(() => createScene(meshesFor(), { capacity: count }));
    const [ids] = [scene, twin].map((each) => each.addMany(1, { data: new Uint32Array(count) }).reverse());
    const culler = createSceneCuller(device, scene);
    const made: GPUBuffer[] = [];
    function upload(data: Float32Array | Uint32Array): GPUBuffer {
      const buffer = device.createBuffer({ size: data.byteLength, usage: STORAGE | COPY_DST });
      device.queue.writeBuffer(buffer, 0, data);
      return made[made.push(buffer) - 1];
    }
    const placementOf = ([positions, rotations, scales]: Float32Array[], i: number): Placement => ({
      position: math.vec3Add(positions.subarray(3 * i), origin),
      rotation: rotations.subarray(4 * i, 4 * i + 4),
      scale: scales.subarray(3 * i, 3 * i + 3),
      data: ids[i],
    });
    try {
      const first = drawParts();
      EXTREMES.forEach(({ part, axis, value }, i) => (first[part][(part === 1 ? 4 : 3) * i + axis] = value));
      const [positions, rotations, scales] = first.map(upload);
      const all = { positions, rotations, scales, data: upload(ids) };
      await submitChecked(device, (encoder) => culler.place(encoder, upload(ids), all, { origin }));
      ids.forEach((id, i) => (EXTREMES[i]?.isTaken ?? true) && twin.update(id, placementOf(first, i)));

      // Then one part of some instances changes on the CPU, and two parts of others on the GPU.
      const second = drawParts();
      const later = ids.map((id, i) => (i < EXTREMES.length || i % 6 < 5 ? 0xffffffff : id));
      for (let i = EXTREMES.length; i < count; i++) {
        const { position, rotation, scale } = placementOf(second, i);
        const edit = [{ position }, { rotation }, { scale }, { data: 1 }, {}, { position, scale }][i % 6];
        for (const each of i % 6 < 5 ? [scene, twin] : [twin]) each.update(ids[i], edit);
      }
      const some = { positions: upload(second[0]), scales: upload(second[2]) };
      await submitChecked(device, (encoder) => culler.place(encoder, upload(later), some, { origin }));
      // These would be beyond the last cell, so nothing changes.
      const beyond = { ...some, positions: upload(second[0].map((x, i) => (i % 3 ? x : 2 ** 38))) };
      await submitChecked(device, (encoder) =>
        culler.place(encoder, upload(ids), beyond, { origin: [1.5 * 2 ** 38, 0, 0] }),
      );

      const placed = new Records(new Float32Array(await readBack(device, culler.instances)));
      const apart = (a: readonly number[], b: readonly number[]): number =>
        Math.max(...a.map((x, i) => Math.abs(x - b[i])));
      const wrong = ids.filter((id) => {
        const [actual, expected] = [placed.get(id), twin.get(id)];
        const radius = 1.5 * Math.max(...expected.scale.map(Math.abs));
        // So far out, f64 itself is coarser than the bound.
        const rounding = 2 ** -51 * math.vec3Length(expected.position);
        return !(
          apart(actual.position, expected.position) <= Math.max(3e-5, rounding) &&
          apart(actual.rotation, expected.rotation) <= 4 * 2 ** -23 &&
          apart([...actual.scale, actual.data, actual.mesh], [...expected.scale, expected.data, 1]) === 0 &&
          Math.abs(placed.floats[id * STRIDE + RADIUS] / radius - 1) <= 4 * 2 ** -23
        );
      });
      return Array.from(
        wrong.subarray(0, 5),
        (id) => `Instance ${id} is placed as ${JSON.stringify(placed.get(id))}.`,
      );
    } finally {
      for (const owned of [culler, ...made]) owned.destroy();
    }
  },
};

const sceneDraws: Operation = {
  name: 'scene draws',
  rule: "the lists and counts of cullScene, id for id, with each level's arguments; a view that is not culled draws nothing",
  reason:
    'Positions and sizes are whole numbers, so none is within rounding of a plane, or of a change of level that it is not at.',
  async check(device, seed) {
    const random = new Random(seed, 'scene draws');
    const levels = [8, 4, 2].map((radius, i) => ({
      minSize: radius / 16,
      indexCount: 3 + i,
      firstIndex: 10 + i,
      baseVertex: -1 - i,
      maxVisible: 3,
    }));
    // There are more draws than a workgroup has lanes, and the most levels that a mesh has is odd. The first mesh is
    // unbounded, and the last starts empty.
    const meshes = Array.from({ length: 70 }, (_, i): SceneMesh => ({
      bounds: [0, 0, 0, i === 0 ? 2 ** 62 : 1],
      levels: [levels, levels.slice(0, 2), levels.slice(2)][i % 3],
    }));
    const spare = meshes.length - 1;
    const scene = createScene(meshes, { capacity: 1120 });
    for (let i = 0; i < 1120; i++) {
      const position = [random.integer(-40, 40), random.integer(-20, 20), -50] as const;
      scene.add(random.integer(0, spare - 1), { position, scale: random.integer(1, 9) });
    }
    const views = [-16.5, -8.5, 0.5, 8.5, 16.5].map((x) => ({
      viewProj: math.mat4OrthographicWebGPU(x - 16, x + 16, -15.5, 16.5, 0, 100),
    }));
    const culler = createSceneCuller(device, scene);
    const { lists, draws } = culler.outputDescriptors(views.length);
    const output = { lists: device.createBuffer(lists), draws: device.createBuffer(draws) };

    /** Between the cull's recording and its run, the `moved` ids go to a mesh that it has no room for. It must drop them. */
    async function checkCull(culled: SceneView[], moved: Uint32Array): Promise<string[]> {
      const encoder = device.createCommandEncoder();
      culler.cull(encoder, culled, output);
      const places = views.flatMap((_, view) =>
        scene.draws.map((level, draw) => ({ view, draw, ...level, ...culler.locate(view, draw) })),
      );
      scene.removeMany(moved);
      const expected = cullScene(scene, culled);
      scene.addMany(spare, { positions: packed(moved.length, () => [0, 0, -50]), scales: 9 });
      culler.cull(device.createCommandEncoder(), [], output);
      device.queue.submit([encoder.finish()]);
      const [ids, words] = [await readBack(device, output.lists), await readBack(device, output.draws)];
      return places.flatMap(({ view, draw, indexCount, firstIndex, baseVertex, listOffset, drawOffset }) => {
        const where = `Draw ${draw} of view ${view}`;
        const [given, written] = [new Int32Array(words, drawOffset, 6), new Uint32Array(ids, listOffset)];
        if (written.subarray(levels[0].maxVisible, ALIGNMENT_WORDS).some(Boolean))
          return `${where} has an id past the end of its list.`;
        const actual = [given, written.subarray(0, given[1])].join();
        const list = expected[view]?.[draw];
        const right = list
          ? [
              indexCount,
              list.instances.length,
              firstIndex,
              baseVertex,
              0,
              list.visible,
              list.instances,
            ].join()
          : '0,0,0,0,0,0,';
        return actual === right ? [] : `${where} and its list are ${actual}, not ${right}.`;
      });
    }
    try {
      const [none, some] = [0, 100].map((length) => Uint32Array.from({ length }, (_, i) => 11 * i));
      return [...(await checkCull(views, none)), ...(await checkCull(views.slice(2), some))].slice(0, 5);
    } finally {
      for (const owned of [culler, output.lists, output.draws]) owned.destroy();
    }
  },
};

export default [sceneCull, sceneDraws, scenePrecision, scenePlace] as readonly Operation[];
