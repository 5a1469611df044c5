import { HARDWARE, SOFTWARE } from '../../src/compute/tuning.ts';
import { cullScene } from '../../src/entries/bulk.ts';
import {
  createScene,
  createSceneCuller,
  type Scene,
  type SceneMesh,
  type SceneView,
} from '../../src/entries/compute.ts';
import * as math from '../../src/math/f64.ts';
import { near, unitQuats, unitVec3s } from '../domains/index.ts';
import type { Random } from '../runner/random.ts';
import { defineCheck } from '../runner/check.ts';
import { cullOnGpu, meshesFor, outputFor, PLANET_RADIUS } from './shared/scenes.ts';

const FRAMES = 8;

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

function drawOfEachId(lists: readonly Uint32Array[]): Map<number, number> {
  return new Map(lists.flatMap((ids, draw) => Array.from(ids, (id): [number, number] => [id, draw])));
}

export default defineCheck({
  name: 'cullScene',
  rule: 'ascending lists with nothing missing; an extra instance or a finer level only within 64 × 2^-23 × its distance and cell of a boundary',
  reason: 'The kernel moves each boundary outward by more than its own rounding.',
  async run({ device, resources, random, cases }) {
    const capacity = math.scalarClamp(cases, 1000, 100_000);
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
    const cullers = [SOFTWARE, HARDWARE].map((tuning) =>
      resources.keep(createSceneCuller(device, scene, tuning)),
    );
    const output = outputFor(resources, cullers[0], 3);
    const problems: string[] = [];
    const reached = new Set<number>();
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
    if (reached.size < scene.draws.length) problems.push('The camera path does not reach every level.');
    return problems;
  },
});
