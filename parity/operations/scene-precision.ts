import {
  createCompute,
  createScene,
  createSceneCuller,
  SceneInstance,
  sceneInstancePoint,
} from '../../src/entries/compute.ts';
import * as math from '../../src/math/f64.ts';
import { defineSnippet } from '../../src/wgsl/index.ts';
import { near, unitVec3s } from '../domains/index.ts';
import { readBack, submitChecked } from '../runner/read-back.ts';
import { defineCheck } from '../runner/check.ts';
import { outputFor, PLANET_RADIUS } from './shared/scenes.ts';

const gapBetween = /* @__PURE__ */ defineSnippet`
fn gapBetween(a: ${SceneInstance}, b: SceneInstance, cell: vec3i, offset: vec3f) -> vec3f {
  return ${sceneInstancePoint}(b, cell, offset, vec3f()) - sceneInstancePoint(a, cell, offset, vec3f());
}`;

export default defineCheck({
  name: 'sceneInstancePoint',
  rule: 'two instances 1 cm apart, 6,400 km from the origin, stay so to within 0.1 mm',
  reason: 'Cells are subtracted as integers, so only offsets of up to a cell are rounded.',
  async run({ device, resources, random, cases }) {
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

    const culler = resources.keep(createSceneCuller(device, scene));
    const compute = resources.keep(createCompute(device));
    const output = outputFor(resources, culler);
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
  },
});
