import * as bulk from 'twinmath/bulk';
import { createCompute } from 'twinmath/compute';
import * as math from 'twinmath/f64';
import { domains, Random } from 'twinmath/parity';
import { describe, expect, test } from 'vitest';
import { randomFloats } from '../../../harness/tests/support/data.ts';
import { expectClose } from '../../../harness/tests/support/close.ts';
import { bufferOf, compute, device, watchDevice } from '../../../harness/tests/support/gpu.ts';
import { runOnBuffers } from '../../../parity/runner/levels.ts';
import { SPHERE_OF_POINTS } from './description.ts';

const { F32_MAX } = math;
const onBuffers = (points, options, side = compute) =>
  runOnBuffers(device, side, SPHERE_OF_POINTS, [points], 2, options);
const pack = (points) => Float32Array.from(points.flat());
const lost = (sphere, points) => points.filter((p) => !math.sphereContainsPoint(sphere, p));

/** The least sphere with up to four points on its surface. Each point moves the centre off the flat of those before. */
function sphereThrough([origin, ...rest]) {
  let center = origin;
  const basis = [];
  for (const p of rest) {
    const edge = math.vec3Subtract(p, origin);
    const normal = math.vec3Normalize(
      basis.reduce((v, axis) => math.vec3AddScaled(v, axis, -math.vec3Dot(v, axis)), edge),
    );
    const excess = math.vec3Distance(p, center) ** 2 - math.vec3Distance(origin, center) ** 2;
    center = math.vec3AddScaled(center, normal, excess / (2 * math.vec3Dot(edge, normal)));
    basis.push(normal);
  }
  return [...center, math.vec3Distance(origin, center)];
}

/** The exact smallest sphere, by Welzl's algorithm. */
function smallestSphere(points, surface = []) {
  let sphere = surface.length > 0 ? sphereThrough(surface) : [0, 0, 0, -1];
  for (let i = 0; i < points.length && surface.length < 4; i++)
    if (math.vec3Distance(points[i], sphere) > sphere[3] * (1 + 1e-9))
      sphere = smallestSphere(points.slice(0, i), [...surface, points[i]]);
  return sphere;
}

/** Few or many points on a sphere, a hemisphere or a flat or long ellipsoid, or in a box, turned at random. */
function cloud(random, round) {
  const turn = domains.unitQuats(random);
  const shape = [
    (p) => p,
    ([x, y, z]) => [x, y, Math.abs(z)],
    ([x, y]) => [x, y, 0],
    ([x, y, z]) => [x, 0.2 * y, 0.1 * z],
    () => [1, 2, 3].map((reach) => random.between(0, reach)),
  ][round % 5];
  return Array.from({ length: Math.floor(random.magnitude(3, 100)) }, () => {
    const p = math.vec3Normalize([0, 1, 2].map(() => random.between(-1, 1)));
    return math.quatRotateVec3(turn, shape(p)).map(Math.fround);
  });
}

describe.each([
  ['bulk', async (points) => bulk.sphereOfPoints(points), 2000],
  ['GPU arrays', (points) => compute.sphereOfPoints(points), 60],
  ['GPU buffers', onBuffers, 30],
])('%s', (_, sphereOf, rounds) => {
  test('is within 4% of the smallest sphere, 1% on average, and never beyond that of the box', async () => {
    const random = new Random(1, 'clouds');
    let sum = 0;
    for (let round = 0; round < rounds; round++) {
      const points = cloud(random, round);
      const sphere = await sphereOf(pack(points));
      const ratio = sphere[3] / smallestSphere(points)[3];
      expect(lost(sphere, points)).toEqual([]);
      expect(ratio).toBeGreaterThan(1 - 1e-8);
      expect(ratio).toBeLessThan(1.04);
      expect(sphere[3] / math.sphereFromAabb(bulk.boundsOfPoints(pack(points)))[3]).toBeLessThan(1 + 2e-6);
      sum += ratio;
    }
    expect(sum / rounds).toBeLessThan(1.01);
  });

  test('leaves out a point that is not finite, and gives the empty sphere for none', async () => {
    const bad = [NaN, 9, 9, 9, Infinity, 9, -9, -9, -Infinity];
    expectClose(await sphereOf(pack([bad, [1, 2, 3], [1, 2, 7]])), [1, 2, 5, 2], 2e-6);
    expectClose(await sphereOf(pack([[1, 2, 3]])), [1, 2, 3, 0], 1e-36);
    for (const points of [bad, []]) expect([...(await sphereOf(pack(points)))]).toEqual([0, 0, 0, -1]);
  });

  test.each([
    [1e-42, 0],
    [1e-37, 0],
    [1, 6.4e6],
    [1e31, 3.4e38],
    [1.9e38, 0],
  ])('holds points within %d of %d', async (reach, offset) => {
    const flat = randomFloats(60, offset - reach, offset + reach);
    const points = Array.from({ length: 20 }, (_, i) => flat.subarray(3 * i, 3 * i + 3));
    const sphere = await sphereOf(flat);
    expect(lost(sphere, points)).toEqual([]);
    expect(sphere[3]).toBeLessThan(4 * reach + 1e-36);
  });

  test('a radius that f32 cannot hold is F32_MAX, which means unbounded', async () => {
    const sphere = await sphereOf(pack([Array(3).fill(F32_MAX), Array(3).fill(-F32_MAX)]));
    expect([...sphere].map(Number.isFinite)).toEqual([true, true, true, true]);
    expect(sphere[3]).toBe(F32_MAX);
  });
});

test('the order of the points, the pieces, the dispatches and the tuning do not show', async () => {
  const few = pack(cloud(new Random(2, 'order'), 1));
  // The rest are copies of one point, so that the first piece and the last both have points that matter.
  const many = new Float32Array(3 * 1_400_000).map((_, i) => few[i % 3]);
  many.set(few.subarray(0, 6));
  many.set(few.subarray(6), many.length - few.length + 6);
  const reversed = {
    data: few,
    indices: Uint32Array.from({ length: 5000 }, (_, i) => (5000 - i) % (few.length / 3)),
  };
  const narrow = createCompute(watchDevice({ maxComputeWorkgroupsPerDimension: 2 }).device, {
    workgroupSize: 8,
    striped: true,
  });
  for (const side of [bulk, compute])
    for (const points of [many, reversed])
      expect(await side.sphereOfPoints(points)).toEqual(await side.sphereOfPoints(few));
  expect(await onBuffers(reversed, undefined, narrow)).toEqual(await compute.sphereOfPoints(few));
});

test('countBuffer leaves points out', async () => {
  const points = Float32Array.of(0, 0, 0, 2, 0, 0, 99, 0, 0);
  const upTo = (count) => onBuffers(points, { countBuffer: bufferOf(Uint32Array.of(count)) });
  expectClose(await upTo(2), [1, 0, 0, 1], 2e-6);
  expect([...(await upTo(0))]).toEqual([0, 0, 0, -1]);
});

test('points in f64 keep their digits, and a sphere that is narrowed to f32 still holds them', () => {
  const points = [
    [6_400_000.1, 0, 0],
    [6_400_000.3, 0, 0],
  ];
  const exact = bulk.sphereOfPoints(Float64Array.from(points.flat()));
  expect(exact[3]).toBeCloseTo(0.1, 8);
  for (const sphere of [exact, bulk.sphereOfPoints(points.flat())]) expect(lost(sphere, points)).toEqual([]);
  expectClose(bulk.sphereOfPoints(Float64Array.of(-1e300, 0, 0, 1e300, 0, 0))[3], 1e300);
});
