// A ray's range includes its ends, and a box its edges, however a GPU rounds a division.

import * as math from 'twinmath';
import * as shader from 'twinmath/wgsl';
import { describe, expect, test } from 'vitest';
import { compute } from '../../harness/tests/support/gpu.ts';

/** The helpers that turn a way into a time, each with its quotient and that quotient's two operands. */
const QUOTIENTS = {
  _divide: ['(a * shrink) / (b * shrink)', 'a', 'b'],
  _arrival: ['way / speed', 'way', 'speed'],
};

/** The snippet, with another way to take those quotients. */
function dividingBy(divide, snippet) {
  const dependencies = snippet.dependencies.map((other) => dividingBy(divide, other));
  if (!(snippet.name in QUOTIENTS)) return { ...snippet, dependencies };
  const [quotient, a, b] = QUOTIENTS[snippet.name];
  expect(snippet.code).toContain(quotient);
  return { ...snippet, dependencies, code: snippet.code.replace(quotient, divide(a, b)) };
}

const byReciprocal = (a, b) => `${a} * bitcast<f32>(bitcast<u32>(1.0 / ${b}) | u32(${a} == 0.0))`;
/** The quotient, moved by a number of ULP, of which WGSL allows 2.5. */
const moved = (ulps) => (a, b) =>
  `select(bitcast<f32>(bitcast<i32>(${a} / ${b}) + ${ulps}), 0.0, ${a} == 0.0)`;
const onGpu = (divide) => (name, rays, shapes) =>
  compute.map(dividingBy(divide, shader[name]), [rays, ...shapes]);

function onCpu(name, rays, shapes) {
  const hits = Array.from({ length: rays.length / 8 }, (_, i) => {
    const ray = rays.subarray(8 * i);
    return math[name](math.rayCreate(ray, ray.subarray(3), ray[6], ray[7]), ...shapes);
  });
  return { hit: hits.map(({ hit }) => +hit), t: hits.map(({ t }) => t) };
}

const BOX = { min: [0, -8, -8], max: [4096, 8, 8] };
/** Shapes whose surface passes through the origin, and whose inside is toward +X. */
const SHAPES = [
  ['rayIntersectPlane', [1, 0, 0, 0]],
  ['rayIntersectAabb', BOX],
  ['rayIntersectObb', { center: [4, 0, 0], halfExtents: [4, 4, 4], rotation: [0.5, 0.5, 0.5, 0.5] }],
  ['rayIntersectSphere', [3, 0, 0, 3]],
  ['rayIntersectSphere', [1000, 0, 0, 1000]],
  ['rayIntersectTriangle', [0, -1, -1], [0, 3, -1], [0, -1, 3]],
  ['rayIntersectTriangle', [-1, -1, -1], [2, 2, -1], [-1, -1, 2]],
];

/** Each speed from 1 to 64, with each time from 1 to 64. */
const PAIRS = Array.from({ length: 4096 }, (_, i) => [(i % 64) + 1, (i >> 6) + 1]);
const raysOf = (make) => Float32Array.from(PAIRS.flatMap(([speed, t]) => make(speed, t)));
const TIMES = PAIRS.map(([, t]) => t);

describe.each([
  ['the CPU', onCpu],
  ['a GPU that multiplies by a reciprocal', onGpu(byReciprocal)],
  ['a GPU whose quotients are too large', onGpu(moved(2))],
  ['a GPU whose quotients are too small', onGpu(moved(-2))],
])('on %s', (_, cast) => {
  test.each(SHAPES)(
    '%s hits at either end of the range, and not just past it (%#)',
    async (name, ...shapes) => {
      const arriving = await cast(
        name,
        raysOf((speed, t) => [-speed * t, 0, 0, speed, 0, 0, 0, t]),
        shapes,
      );
      const leaving = await cast(
        name,
        raysOf((speed, t) => [speed * t, 0, 0, -speed, 0, 0, t, 2 * t]),
        shapes,
      );
      const short = await cast(
        name,
        raysOf((speed, t) => [-speed * t, 0, 0, speed, 0, 0, 0, t - 2 ** -8]),
        shapes,
      );
      expect(TIMES.filter((t, i) => !(arriving.t[i] <= t && arriving.t[i] > t - 1e-3))).toEqual([]);
      expect(TIMES.filter((t, i) => !(leaving.t[i] >= t && leaving.t[i] < t + 1e-3))).toEqual([]);
      expect([...short.hit]).not.toContain(1);
    },
  );

  test('a ray that only touches the edge of a box hits it', async () => {
    const rays = raysOf((speed, t) => [-speed * t, 8 - 5 * t, 0, speed, 5, 0, 0, math.F32_MAX]);
    expect([...(await cast('rayIntersectAabb', rays, [BOX])).hit]).not.toContain(0);
  });
});
