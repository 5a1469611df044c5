import { createScene, createSceneCuller, type Placement } from '../../src/entries/compute.ts';
import * as math from '../../src/math/f64.ts';
import { RADIUS, STRIDE } from '../../src/structures/scene/offsets.ts';
import { Records } from '../../src/structures/scene/records.ts';
import { near, unitQuats, unitVec3s } from '../domains/index.ts';
import { readBack, submitChecked } from '../runner/read-back.ts';
import { defineCheck } from '../runner/check.ts';
import { packed } from '../runner/twin.ts';
import { meshesFor, PLANET_RADIUS } from './shared/scenes.ts';

/** Numbers at and past the ends of what a position, a rotation and a scale may hold, with whether each is taken. */
const EXTREMES = [39, 124, 39].flatMap((exponent, part) =>
  [NaN, -Infinity, 2 ** exponent, -0.75 * 2 ** exponent].flatMap((value, kind) =>
    Array.from({ length: part === 1 ? 4 : 3 }, (_, axis) => ({ part, axis, value, isTaken: kind === 3 })),
  ),
);

export default defineCheck({
  name: 'culler.place',
  rule: 'the records of updateMany: positions to within 3e-5, and rotations and radii to within 4 × 2^-23; each edit keeps the parts that it is not given',
  reason: 'An offset of up to a cell is rounded once more, and the rest is computed in f32.',
  async run({ device, resources, random, cases }) {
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
    const culler = resources.keep(createSceneCuller(device, scene));
    const upload = (data: Float32Array | Uint32Array): GPUBuffer => resources.upload(data);
    const placementOf = ([positions, rotations, scales]: Float32Array[], i: number): Placement => ({
      position: math.vec3Add(positions.subarray(3 * i), origin),
      rotation: rotations.subarray(4 * i, 4 * i + 4),
      scale: scales.subarray(3 * i, 3 * i + 3),
      data: ids[i],
    });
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
    return Array.from(wrong, (id) => `Instance ${id} is placed as ${JSON.stringify(placed.get(id))}.`);
  },
});
