import { cullScene } from '../../src/entries/bulk.ts';
import { createScene, createSceneCuller } from '../../src/entries/compute.ts';
import * as math from '../../src/math/f64.ts';
import { defineCheck } from '../runner/check.ts';
import { packed } from '../runner/twin.ts';
import { cullOnGpu, outputFor } from './shared/scenes.ts';

const MESHES = 4;
/** With so many, the chunks that a few edits change are far apart, and go to the GPU by a kernel. */
const EACH = 12_000;

export default defineCheck({
  name: 'scene churn',
  rule: 'the lists of cullScene, id for id, while the meshes of a full scene take ids from each other',
  reason:
    'Positions and sizes are whole numbers, so none is within rounding of a plane or of a change of level.',
  async run({ device, resources, random }) {
    const levels = [2.5 / 16, 0].map((minSize) => ({ indexCount: 3, minSize }));
    const scene = createScene(
      Array.from({ length: MESHES }, () => ({ bounds: [0, 0, 0, 1] as const, levels })),
      { capacity: MESHES * EACH },
    );
    resources.keep(scene);
    const position = (): math.Vec3 => [random.integer(-40, 40), 0, -50];
    for (let mesh = 0; mesh < MESHES; mesh++)
      scene.addMany(mesh, { positions: packed(EACH, position), scales: 1 + mesh });
    const views = [-8.5, 8.5].map((x) => ({
      viewProj: math.mat4OrthographicWebGPU(x - 16, x + 16, -16, 16, 0, 100),
    }));
    const culler = resources.keep(createSceneCuller(device, scene));
    const output = outputFor(resources, culler, views.length);
    for (const replaced of [0, 20, 10_000, 20]) {
      for (let i = 0; i < replaced; i++) {
        scene.remove(random.integer(0, MESHES * EACH - 1));
        scene.add(random.integer(0, MESHES - 1), { position: position(), scale: random.integer(1, 4) });
      }
      const actual = (await cullOnGpu(device, culler, output, scene, views)).flat();
      const expected = cullScene(scene, views).flat();
      const wrong = actual.findIndex((ids, i) => ids.join() !== expected[i].instances.join());
      if (wrong >= 0)
        return [`After ${replaced} instances were replaced, list ${wrong} is not that of cullScene.`];
    }
    return [];
  },
});
