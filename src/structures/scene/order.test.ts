import { createScene } from 'twinmath/compute';
import * as math from 'twinmath/f64';
import { describe, expect, test } from 'vitest';
import { cullerSides } from '../../../harness/tests/support/cullers.ts';
import { Random } from '../../../parity/runner/random.ts';

const origin = [6.4e6, 0, 0];
const mesh = (z, levels) => ({ bounds: [0, 0, z, 1], levels });
const MESHES = [
  mesh(0, [{ indexCount: 3, minSize: 0.02 }, { indexCount: 3 }]),
  mesh(0, [{ indexCount: 3 }]),
  mesh(-8, [{ indexCount: 3, maxVisible: 300 }]),
];

/** The second mesh stays empty. Depths are whole numbers, so that there are many ties. */
function crowd(meshes, count) {
  const random = new Random(1, 'order');
  const scene = createScene(meshes, { capacity: count });
  const depths = [];
  for (let i = 0; i < count; i++) {
    const [index, z, scale] = [
      random.pick([0, meshes.length - 1]),
      random.integer(-200, 20),
      random.integer(1, 2),
    ];
    const position = [origin[0] + random.between(-30, 30), random.between(-30, 30), z];
    depths[scene.add(index, { position, scale })] = -z - scale * meshes[index].bounds[2];
  }
  return [scene, depths];
}

describe.each(cullerSides)('on the $name', ({ cullerOf, pyramidOf }) => {
  test.each([
    ['several lists', MESHES],
    ['one list', [MESHES[1]]],
  ])('an order is the stable sort of each list by depth, with %s', async (_, meshes) => {
    const [scene, depths] = crowd(meshes, 2500);
    const cull = cullerOf(scene);
    for (const view of [
      { viewProj: math.mat4PerspectiveDegWebGPU(90, 1, 0.1, 150) },
      { viewProj: math.mat4PerspectiveDegReverseZ(90, 1, 0.1, Infinity) },
      { viewProj: math.mat4OrthographicWebGPU(-20, 20, 20, -20, -50, 150), depth: 'WebGPU' },
      {
        viewProj: math.mat4OrthographicReverseZ(-20, 20, -20, 20, -50, 150),
        occluders: pyramidOf('ReverseZ')[0],
      },
    ]) {
      const [nearFirst, plain, farFirst] = await cull(
        ['nearFirst', undefined, 'farFirst'].map((order) => ({ ...view, origin, order })),
      );
      expect(plain.flat().length).toBeGreaterThan(500);
      expect(nearFirst).toEqual(plain.map((ids) => ids.toSorted((a, b) => depths[a] - depths[b])));
      expect(farFirst).toEqual(plain.map((ids) => ids.toSorted((a, b) => depths[b] - depths[a])));
    }
    const away = { viewProj: math.mat4PerspectiveDegWebGPU(90, 1, 0.1, 150), order: 'nearFirst' };
    expect((await cull([away])).flat(2)).toEqual([]);
  });

  test('a view with no origin, 6,400 km out, orders instances that are a centimetre apart', async () => {
    const scene = createScene([MESHES[1]], { capacity: 9 });
    const ids = [3, 1, 2, 0].map((step) => scene.add(0, { position: [0, 0, 6.4e6 - 10 - 0.01 * step] }));
    const views = [
      math.mat4PerspectiveDegWebGPU(90, 1, 0.1, 150),
      math.mat4OrthographicWebGPU(-20, 20, -20, 20, 0, 150),
    ].map((projection) => ({
      viewProj: [...math.mat4Multiply(projection, math.mat4FromTranslation([0, 0, -6.4e6]))],
      order: 'nearFirst',
      depth: 'WebGPU',
    }));
    expect(await cullerOf(scene)(views)).toEqual(Array(2).fill([[3, 1, 2, 0].map((i) => ids[i])]));
  });

  test('cascades are views, and can be ordered', async () => {
    const scene = createScene([MESHES[1]], { capacity: 9 });
    const [low, high] = [0, 200, -200].map((y) => scene.add(0, { position: [10000, y, -10] }));
    for (const depth of ['WebGPU', 'ReverseZ']) {
      const camera = {
        position: [10000, 2, 0],
        target: [10000, 2, -1],
        fovYDeg: 60,
        aspect: 1,
        near: 0.1,
        depth,
      };
      const [cascade] = math.computeCascades(camera, [0, -1, 0], { count: 1, resolution: 512, distance: 30 });
      const lists = await cullerOf(scene)([cascade, { ...cascade, order: 'nearFirst' }]);
      expect(lists).toEqual([[[low, high]], [[high, low]]]);
    }
  });

  test('an order that cannot be known is refused', async () => {
    const cull = cullerOf(crowd(MESHES, 1)[0]);
    const viewProj = math.mat4Identity();
    await expect(cull([{ viewProj, order: 'nearFirst' }])).rejects.toThrow('to order an orthographic view');
    await expect(cull([{ viewProj, order: 'near' }])).rejects.toThrow("'nearFirst' or 'farFirst'");
  });
});
