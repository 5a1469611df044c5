import { ALIGNMENT_WORDS } from '../../src/compute/bindings.ts';
import { cullScene } from '../../src/entries/bulk.ts';
import { createScene, createSceneCuller, type SceneMesh, type SceneView } from '../../src/entries/compute.ts';
import * as math from '../../src/math/f64.ts';
import { readBack } from '../runner/read-back.ts';
import { defineCheck } from '../runner/check.ts';
import { packed } from '../runner/twin.ts';
import { outputFor } from './shared/scenes.ts';

export default defineCheck({
  name: 'scene draws',
  rule: "the lists and counts of cullScene, id for id, with each level's arguments; a view that is not culled draws nothing",
  reason:
    'Positions and sizes are whole numbers, so none is within rounding of a plane, or of a change of level that it is not at.',
  async run({ device, resources, random }) {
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
    let spare = meshes.length - 1;
    const scene = createScene(meshes, { capacity: 1120 });
    for (let i = 0; i < 1120; i++) {
      const position = [random.integer(-40, 40), random.integer(-20, 20), -50] as const;
      scene.add(random.integer(0, spare - 1), { position, scale: random.integer(1, 9) });
    }
    const views = [-16.5, -8.5, 0.5, 8.5, 16.5].map((x) => ({
      viewProj: math.mat4OrthographicWebGPU(x - 16, x + 16, -15.5, 16.5, 0, 100),
    }));
    const culler = resources.keep(createSceneCuller(device, scene));
    let output = outputFor(resources, culler, views.length);

    /**
     * After the cull is recorded and before it runs, the `moved` ids go to a mesh that it has no room for, or to a new
     * mesh. The cull must drop them.
     */
    async function checkCull(culled: SceneView[], moved: Uint32Array, newMeshes = 0): Promise<string[]> {
      const encoder = device.createCommandEncoder();
      culler.cull(encoder, culled, output);
      const places = views.flatMap((_, view) =>
        scene.draws.map((level, draw) => ({ view, draw, ...level, ...culler.locate(view, draw) })),
      );
      scene.removeMany(moved);
      const expected = cullScene(scene, culled);
      for (let i = 0; i < newMeshes; i++) spare = scene.addMesh(meshes[1]);
      scene.addMany(spare, { positions: packed(moved.length, () => [0, 0, -50]), scales: 9 });
      culler.cull(device.createCommandEncoder(), [], output);
      device.queue.submit([encoder.finish()]);
      const [ids, words] = [await readBack(device, output.lists), await readBack(device, output.draws)];
      if (newMeshes > 0) output = outputFor(resources, culler, views.length);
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
    const hundredFrom = (first: number): Uint32Array =>
      Uint32Array.from({ length: 100 }, (_, i) => first + 11 * i);
    return [
      ...(await checkCull(views, new Uint32Array())),
      ...(await checkCull(views.slice(2), hundredFrom(0))),
      ...(await checkCull(views.slice(2), hundredFrom(1), 1)),
      // With more than twice the meshes, the culler replaces its table of chunks.
      ...(await checkCull(views.slice(2), hundredFrom(2), meshes.length)),
    ];
  },
});
