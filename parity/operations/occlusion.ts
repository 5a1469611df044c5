// Occlusion culling against rays through the pixels, and its two phases against the CPU's.

import * as bulk from '../../src/entries/bulk.ts';
import { createDepthPyramid, createScene, createSceneCuller } from '../../src/entries/compute.ts';
import * as math from '../../src/math/f64.ts';
import { near, unitVec3s } from '../domains/index.ts';
import { defineCheck, MOST_PROBLEMS } from '../runner/check.ts';
import type { Random } from '../runner/random.ts';
import { submitChecked } from '../runner/read-back.ts';
import { drawDepth } from './shared/depth.ts';
import { cullOnGpu, outputFor } from './shared/scenes.ts';

const SPHERES = 512;

/** The distance at each pixel: walls in rectangles, then holes of one pixel, some in the last row or column. */
function drawDistances(random: Random, width: number, height: number): Float64Array {
  const distances = new Float64Array(width * height).fill(random.magnitude(3, 20));
  for (let wall = 0; wall < 6; wall++) {
    const [left, top] = [random.integer(0, width - 1), random.integer(0, height - 1)];
    const [right, bottom] = [random.integer(left + 1, width), random.integer(top + 1, height)];
    const distance = random.magnitude(2, 100);
    for (let y = top; y < bottom; y++) distances.fill(distance, y * width + left, y * width + right);
  }
  const place = (size: number): number => (random.chance(0.3) ? size - 1 : random.integer(0, size - 1));
  for (let hole = 0; hole < Math.min(8, distances.length / 16); hole++)
    distances[place(height) * width + place(width)] = 200;
  return distances;
}

interface Trial {
  readonly viewProj: Float32Array;
  readonly width: number;
  readonly height: number;
  readonly depths: Float32Array<ArrayBuffer>;
  /** Through the centre of each pixel, as far as its depth. */
  readonly rays: readonly math.Ray[];
  readonly spheres: readonly math.Sphere[];
}

function drawTrial(random: Random, depth: 'WebGPU' | 'ReverseZ', perspective: boolean): Trial {
  const [width, height] = [0, 1].map(() =>
    random.chance(0.8) ? 2 * random.integer(2, 32) + 1 : random.integer(1, 32),
  );
  const side = (): number => random.between(0.3, 1.5) * (perspective ? 1 : 20);
  const make = math[`mat4${perspective ? 'OffAxis' : 'Orthographic'}${depth}`];
  const projection = make(
    -side(),
    side(),
    -side(),
    side(),
    1,
    perspective && random.chance(0.5) ? Infinity : 200,
  );
  const view = math.mat4LookAt(near(random, [0, 0, 0], 10), near(random, [0, 0, 0], 100), unitVec3s(random));
  const viewProj = Float32Array.from(math.mat4Multiply(projection, view));
  const depths = Float32Array.from(drawDistances(random, width, height), (distance) =>
    math.scalarClamp(math.mat4TransformPoint(projection, [0, 0, -distance])[2], 0, 1),
  );
  const inverse = math.mat4Inverse(Float64Array.from(viewProj));
  const rays = Array.from(depths, (z, i) => {
    const ndc = math.screenToNdc([(i % width) + 0.5, Math.floor(i / width) + 0.5], [width, height]);
    const ray = math.rayFromViewProj(viewProj, ndc, depth === 'ReverseZ');
    return { ...ray, tMax: math.vec3Distance(ray.origin, math.mat4TransformPoint(inverse, [...ndc, z])) };
  });
  // Most are beside some pixel's ray, and many only just before or behind its end.
  const spheres = Array.from({ length: SPHERES }, (): math.Sphere => {
    const ray = random.pick(rays);
    const radius = ray.tMax * random.magnitude(1e-3, 1);
    if (random.chance(0.3))
      return [
        ...math.rayAt(ray, ray.tMax * (1 + random.sign() * random.magnitude(1e-8, 1e-2)) + radius),
        radius,
      ];
    return [...near(random, math.rayAt(ray, ray.tMax * random.magnitude(0.1, 6)), 1.5 * radius), radius];
  });
  return { viewProj, width, height, depths, rays, spheres };
}

const occlusion = defineCheck({
  name: 'occluders',
  rule: 'no sphere is dropped that a ray through some pixel sees; the GPU keeps all that the CPU does, and drops nine in ten of the rest',
  reason: "Both sides grow a sphere's image by more than their rounding, and the GPU by twice as much.",
  async run({ device, resources, random, cases }) {
    const problems: string[] = [];
    const scene = createScene([{ bounds: [0, 0, 0, 1], capacity: SPHERES, levels: [{ indexCount: 3 }] }]);
    const ids = scene.addMany(0, { data: new Uint32Array(SPHERES) });
    const culler = resources.keep(createSceneCuller(device, scene));
    const output = outputFor(resources, culler);
    const pyramids = (['WebGPU', 'ReverseZ'] as const).map((depth) =>
      resources.keep(createDepthPyramid(device, { depth })),
    );
    const hit = { hit: false, t: 0, tExit: 0 };
    let [hiddenOnCpu, hiddenOnGpu] = [0, 0];
    for (let round = 0; round < Math.max(4, cases / SPHERES) && problems.length < MOST_PROBLEMS; round++) {
      const pyramid = pyramids[round & 1];
      const { viewProj, width, height, depths, rays, spheres } = drawTrial(
        random,
        pyramid.depth,
        !(round & 2),
      );
      spheres.forEach(([x, y, z, scale], i) => scene.update(ids[i], { position: [x, y, z], scale }));
      // With several samples, one of each pixel has its depth, and the others are at the near plane.
      const samples = round === 1 ? [0, 1, 2, 3] : [0];
      const images = samples.map((sample) =>
        depths.map((z, i) => (i % samples.length === sample ? z : Number(pyramid.depth === 'ReverseZ'))),
      );
      const texture = await drawDepth(device, images, width, round & 4 ? 'depth24plus' : 'depth32float');
      await submitChecked(device, (encoder) => pyramid.build(encoder, texture));
      texture.destroy();
      const twin = bulk.createDepthPyramid({ depth: pyramid.depth });
      twin.build(depths, width, height);
      const [[inView], [onCpu]] = bulk.cullScene(scene, [{ viewProj }, { viewProj, occluders: twin }]);
      const [[onGpu]] = await cullOnGpu(device, culler, output, scene, [{ viewProj, occluders: pyramid }]);
      for (const id of inView.instances) {
        const where = `In round ${round}, at ${width} × ${height}, sphere ${id}`;
        const [cpuKeeps, gpuKeeps] = [onCpu.instances.includes(id), onGpu.includes(id)];
        hiddenOnCpu += Number(!cpuKeeps);
        hiddenOnGpu += Number(!gpuKeeps);
        if (cpuKeeps && !gpuKeeps) problems.push(`${where} is dropped by the GPU alone.`);
        if (!cpuKeeps && rays.some((ray) => math.rayIntersectSphere(ray, spheres[ids.indexOf(id)], hit).hit))
          problems.push(`${where} is dropped, and a ray sees it.`);
      }
    }
    if (hiddenOnCpu < SPHERES / 4 || hiddenOnGpu < 0.9 * hiddenOnCpu)
      problems.push(`Too few spheres are hidden: ${hiddenOnCpu} on the CPU, and ${hiddenOnGpu} on the GPU.`);
    return problems;
  },
});

const phases = defineCheck({
  name: 'phase and order',
  rule: 'the lists of cullScene, id for id, in each phase of a wall that moves',
  reason: 'Depths are whole numbers, so neither a test nor the order is within rounding of a tie.',
  async run({ device, resources, random, cases }) {
    // The marks of this many take more than one workgroup.
    const capacity = math.scalarClamp(cases, 1200, 20_000);
    const levels = Array.from({ length: 8 }, (_, level) => ({ indexCount: 3, minSize: 0.02 / 2 ** level }));
    const mesh = { bounds: [0, 0, 0, 0.25], levels } as const;
    const scene = createScene([mesh, mesh, mesh, mesh, mesh, mesh], { capacity });
    // One mesh's lists stay empty.
    const add = (): number =>
      scene.add(random.pick([0, 1, 3, 4, 5]), {
        position: [random.between(-9, 9), 0, -random.integer(1, 99)],
        scale: 2 ** -random.integer(0, 7),
      });
    const ids = Array.from({ length: capacity }, add);
    const viewProj = math.mat4OrthographicWebGPU(-10, 10, -10, 10, 0, 100);
    const [pyramid, twin] = [
      resources.keep(createDepthPyramid(device, { depth: 'WebGPU' })),
      bulk.createDepthPyramid({ depth: 'WebGPU' }),
    ];
    const culler = resources.keep(createSceneCuller(device, scene));
    const output = outputFor(resources, culler);
    const problems: string[] = [];
    for (const [frame, wall] of [0.305, 0.705, 0.505].entries()) {
      const depths = new Float32Array(15).fill(wall);
      const texture = await drawDepth(device, [depths], 5);
      await submitChecked(device, (encoder) => pyramid.build(encoder, texture));
      texture.destroy();
      twin.build(depths, 5, 3);
      // A new instance must not inherit the history of its id.
      const replaced = ids.filter((id) => id % 5 === frame);
      for (const id of replaced) scene.remove(id);
      replaced.forEach(add);
      // A late phase that follows no early one must draw all that is visible.
      for (const phase of (['early', 'late', 'late'] as const).slice(0, frame === 2 ? 3 : 2)) {
        const view = { viewProj, phase, order: phase === 'early' ? 'nearFirst' : 'farFirst' } as const;
        const [expected] = bulk.cullScene(scene, [{ ...view, occluders: twin }]);
        const [found] = await cullOnGpu(device, culler, output, scene, [{ ...view, occluders: pyramid }]);
        if (expected.some(({ instances }, draw) => instances.join() !== found[draw].join()))
          problems.push(`The ${phase} lists of frame ${frame} differ.`);
      }
    }
    return problems;
  },
});

export default [occlusion, phases];
