// Culls and ray casts hold over the whole range of f32.

import * as bulk from 'twinmath/bulk';
import * as math from 'twinmath/f64';
import { domains, Random } from 'twinmath/parity';
import { expect, test } from 'vitest';
import { compute } from '../support/gpu.ts';

const { F32_MAX } = math;
const COUNT = 512;

const huge = (random) =>
  Math.fround(F32_MAX * random.pick([1, -1, 0, random.between(-1, 1), random.between(-1, 1)]));
const sphereOf = (random) => [huge(random), huge(random), huge(random), Math.abs(huge(random))];
function boxOf(random) {
  const pairs = [0, 1, 2].map(() => [huge(random), huge(random)]);
  return [...pairs.map((pair) => Math.min(...pair)), ...pairs.map((pair) => Math.max(...pair))];
}

test.each([
  ['cullSpheres', sphereOf, math.frustumIntersectsSphere],
  [
    'cullAabbs',
    boxOf,
    (frustum, box) => math.frustumIntersectsAabb(frustum, { min: box, max: box.slice(3) }),
  ],
])(
  '%s keeps the huge items that f64 keeps, in long and short batches and on the GPU',
  async (name, draw, isVisible) => {
    const random = new Random(1, name);
    for (let round = 0; round < 8; round++) {
      const plane = [...domains.unitVec3s(random), F32_MAX * random.between(-0.9, 0.9)].map(Math.fround);
      const frustum = { planes: [plane, ...Array.from({ length: 5 }, () => [0, 0, 0, F32_MAX])] };
      const items = Array.from({ length: COUNT }, () => draw(random));
      const visible = items.flatMap((item, i) => (isVisible(frustum, item) ? i : []));
      const packed = Float32Array.from(items.flat());
      expect([...bulk[name](frustum, packed)]).toEqual(visible);
      expect(
        items.flatMap((item, i) => (bulk[name](frustum, Float32Array.from(item)).length ? i : [])),
      ).toEqual(visible);
      expect([...(await compute[name](frustum, packed))]).toEqual(visible);
    }
  },
);

test('a sphere with a radius over half of the range is kept', async () => {
  const frustum = math.frustumFromMatrix(math.mat4PerspectiveDegWebGPU(60, 1, 0.1, 100));
  const sphere = Float32Array.of(0, 0, 2e38, 3e38);
  expect([...bulk.cullSpheres(frustum, sphere)]).toEqual([0]);
  expect([...(await compute.cullSpheres(frustum, sphere))]).toEqual([0]);
});

test.each([
  ['raycastSpheres', sphereOf, math.rayIntersectSphere],
  ['raycastAabbs', boxOf, (ray, box) => math.rayIntersectAabb(ray, { min: box, max: box.slice(3) })],
])('the filter of bulk.%s drops no hit on a huge item', (name, draw, intersect) => {
  const random = new Random(2, name);
  const items = Array.from({ length: 64 }, () => draw(random));
  const rays = Array.from({ length: COUNT }, () => [
    ...sphereOf(random).slice(0, 3),
    ...domains.unitVec3s(random).map(Math.fround),
    0,
    F32_MAX,
  ]);
  const nearest = rays.map((ray) =>
    Math.fround(Math.min(...items.map((item) => intersect(math.rayCreate(ray, ray.slice(3)), item).t))),
  );
  expect([...bulk[name](Float32Array.from(rays.flat()), Float32Array.from(items.flat())).t]).toEqual(nearest);
});
