// Every kind of noise, against its definition: a plain sum or search over all the lattice points nearby.

import * as math from 'twinmath';
import { Random } from 'twinmath/parity';
import { describe, expect, test } from 'vitest';
import { batchSides, largestOf, listOf } from '../../harness/tests/support/batches.ts';
import { expectClose } from '../../harness/tests/support/close.ts';

const sum = (values) => values.reduce((a, b) => a + b, 0);
const dot = (a, b) => sum(a.map((x, i) => x * b[i]));
const minus = (a, b) => a.map((x, i) => x - b[i]);

function hashOf(point, seed) {
  const key = math.hashU32(seed);
  return point.reduce((hash, coordinate) => math.hashU32(((hash ^ key) + coordinate) >>> 0), 0);
}

const jitterOf = (hash, size) => listOf(size, (axis) => (((hash >>> (10 * axis)) % 1024) + 0.5) / 1024);

function gradientOf(hash, size) {
  const angle = ((hash & 4 ? 3 : 1) * Math.PI) / 8;
  const sizes =
    size === 2
      ? [Math.cos(angle), Math.sin(angle)]
      : [1, 1, 1].with(Math.floor(((hash >>> 16) * 3) / 65536), 0);
  return sizes.map((x, axis) => ((hash >> axis) & 1 ? -x : x));
}

/** The integer points from `below` under the cell of `p` to `above` over it. */
function cellsAround(p, below, above) {
  return p.reduce(
    (cells, x) =>
      cells.flatMap((cell) => listOf(below + above + 1, (i) => [...cell, Math.floor(x) - below + i])),
    [[]],
  );
}

function blend(p, valueAt) {
  const quintic = (t) => 6 * t ** 5 - 15 * t ** 4 + 10 * t ** 3;
  return sum(
    cellsAround(p, 0, 1).map((corner) =>
      minus(p, corner).reduce((product, x) => product * quintic(1 - Math.abs(x)), valueAt(corner)),
    ),
  );
}

function simplex(position, seed, slopeOf = (hash, offset) => dot(gradientOf(hash, offset.length), offset)) {
  const shift = jitterOf(math.hashU32(seed), position.length);
  const p = position.map((x, axis) => x + shift[axis]);
  const flat = p.length === 2;
  // Rows of triangles, or the corners and centres of cubes.
  const points = cellsAround(p, 1, 1).flatMap((cell) =>
    flat ? [[cell[0] + (cell[1] & 1) / 2, cell[1]]] : [cell, cell.map((x) => x + 0.5)],
  );
  const terms = points.map((point) => {
    const offset = minus(p, point);
    const hash = hashOf(flat ? [2 * point[0], point[1]] : point.map((x) => 2 * x), seed);
    return Math.max((flat ? 0.8 : 0.5) - dot(offset, offset), 0) ** 4 * slopeOf(hash, offset);
  });
  return (flat ? 11.565 : 76.88) * sum(terms);
}

function perlin(p, seed, slopeOf = (hash, offset) => dot(gradientOf(hash, offset.length), offset)) {
  return (
    (p.length === 2 ? 1.513 : 0.9649) * blend(p, (corner) => slopeOf(hashOf(corner, seed), minus(p, corner)))
  );
}

function worley(p, seed, reach = 2) {
  const distanceTo = (cell) => Math.hypot(...minus(minus(p, cell), jitterOf(hashOf(cell, seed), p.length)));
  return Math.min(...cellsAround(p, reach, reach).map(distanceTo));
}

const DEFINITIONS = {
  Value: (p, seed) => blend(p, (corner) => ((hashOf(corner, seed) >>> 9) + 0.5) / 2 ** 22 - 1),
  Perlin: perlin,
  Simplex: simplex,
  Worley: worley,
  Fbm: (p, seed, octaves, gain) =>
    sum(
      listOf(
        octaves,
        (i) =>
          gain ** i *
          simplex(
            p.map((x) => x * 2 ** i),
            (seed + i * 0x632be5ab) >>> 0,
          ),
      ),
    ) / sum(listOf(octaves, (i) => gain ** i)),
};

// Users' saved worlds rest on these. They never change.
const PINNED_INPUTS = [
  [[0.25, 0.75, 0.5], 0],
  [[-3.375, 12.125, -7.75], 42],
  [[1000000.5, -65536.25, 4096.125], 0xffffffff],
];
const PINNED = {
  noiseValue2: [-0.644548482532, 0.632511296887, 0.651570324786],
  noiseValue3: [-0.307569404045, 0.084551844838, -0.188198842393],
  noisePerlin2: [-0.110639357841, -0.448813510475, 0.54727360198],
  noisePerlin3: [-0.319287896013, -0.26192456104, 0.480064625026],
  noiseSimplex2: [-0.360477449021, 0.54908855941, 0.490856869104],
  noiseSimplex3: [0.21967155903, -0.202953643558, -0.588419810229],
  noiseWorley2: [0.14329370143, 0.694989075609, 0.609644512341],
  noiseWorley3: [0.344800903258, 0.491655092049, 0.445846237756],
  noiseFbm2: [0.025997684604, 0.175921328445, 0.270210279964],
  noiseFbm3: [0.277433801047, -0.145876608211, -0.188368777777],
};

const KINDS = Object.keys(DEFINITIONS).flatMap((kind) =>
  [2, 3].map((size) => ({
    kind,
    size,
    noise: `noise${kind}${size}`,
    options: kind === 'Fbm' ? [5, 0.5] : [],
  })),
);

function pointsIn(size, count, extent) {
  const random = new Random(size, String(extent));
  return listOf(count, () => listOf(size, () => Math.fround(random.between(-extent, extent))));
}

describe.each(batchSides)('on the $name', ({ name, each }) => {
  const tolerance = name === 'CPU' ? 1e-12 : 1e-5;

  describe.each(KINDS)('$noise', ({ kind, size, noise, options }) => {
    test('has its pinned values', async () => {
      for (const [i, [p, seed]] of PINNED_INPUTS.entries())
        expectClose(await each(noise, [p.slice(0, size)], seed, ...options), PINNED[noise][i], tolerance);
    });

    test('follows its definition, near the origin and far from it', async () => {
      const points = [...pointsIn(size, 150, 5), ...pointsIn(size, 50, 1e6), ...pointsIn(size, 20, 1e10)];
      const expected = points.map((p) => DEFINITIONS[kind](p, 7, ...options));
      expectClose(await each(noise, points, 7, ...options), expected, tolerance);
    });

    test('has no seam where two coordinates are equal, or at the border of a cell', async () => {
      const step = 2 ** -18;
      const onSeams = pointsIn(size, 1000, 8).flatMap((p) => [p.with(0, p[1]), p.with(0, Math.round(p[0]))]);
      const side = (sign) =>
        each(
          noise,
          onSeams.map((p) => p.with(0, p[0] + sign * step)),
          3,
          ...options,
        );
      const before = await side(-1);
      expect(largestOf(await side(1), (value, i) => Math.abs(value - before[i]))).toBeLessThan(40 * step);
    });
  });

  test.each([
    [[0, 0], 4005],
    [[63 / 64, 63 / 64], 3823],
    [[0, 0, 0], 1793],
    [[63 / 64, 63 / 64, 63 / 64], 1433],
  ])('Worley noise at %j finds a nearest point that is two cells away', async (point, seed) => {
    expect(worley(point, seed, 1) - worley(point, seed)).toBeGreaterThan(0.005);
    expectClose(await each(`noiseWorley${point.length}`, [point], seed), worley(point, seed), tolerance);
  });
});

describe.each(KINDS)('$noise', ({ kind, size, noise, options }) => {
  const points = pointsIn(size, 10_000, 500);
  const valuesAt = (seed) => points.map((p) => math[noise](p, seed, ...options));

  test('stays in its range, and uses it', () => {
    const values = valuesAt(1);
    expect(largestOf(values, Math.abs)).toBeLessThanOrEqual(kind === 'Worley' ? Math.sqrt(size) : 1);
    expect(largestOf(values, Math.abs)).toBeGreaterThan(0.6);
    if (kind !== 'Worley') expect(Math.abs(sum(values) / values.length)).toBeLessThan(0.02);
  });

  test('gives unrelated values for neighbouring seeds', () => {
    const [a, b] = [1, 2]
      .map(valuesAt)
      .map((values) => minus(values, Array(values.length).fill(sum(values) / values.length)));
    expect(Math.abs(dot(a, b)) / Math.sqrt(dot(a, a) * dot(b, b))).toBeLessThan(0.04);
  });

  test('is finite at the largest f64', () => {
    expect(Number.isFinite(math[noise](Array(size).fill(-Number.MAX_VALUE), 1, ...options))).toBe(true);
  });
});

test.each([
  ['Perlin', 2, perlin],
  ['Perlin', 3, perlin],
  ['simplex', 2, simplex],
  ['simplex', 3, simplex],
])('the best gradient at every corner takes %s noise in %i dimensions just short of 1', (_, size, noise) => {
  const gradients = listOf(24, (i) => gradientOf((i % 8) + (i >> 3) * 0x60000000, size));
  const ceiling = (p) =>
    noise(p, 0, (_, offset) => largestOf(gradients, (gradient) => dot(gradient, offset)));
  const random = new Random(size);
  let [best] = pointsIn(size, 300, 1)
    .map((p) => ({ p, value: ceiling(p) }))
    .sort((a, b) => b.value - a.value);
  for (let reach = 0.2; reach > 1e-3; reach *= 0.98) {
    const p = best.p.map((x) => x + reach * random.gaussian());
    if (ceiling(p) > best.value) best = { p, value: ceiling(p) };
  }
  expect(best.value).toBeLessThan(1);
  expect(best.value).toBeGreaterThan(0.999);
});

test('fractal noise starts as simplex noise, and limits its octaves and gain', () => {
  const p = [0.3, -1.7];
  expect(math.noiseFbm2(p, 9, 0, 0.5)).toBe(0);
  expect(math.noiseFbm2(p, 9, 1, 0.5)).toBe(math.noiseSimplex2(p, 9));
  expect(math.noiseFbm2(p, 9, 5, -1)).toBe(math.noiseSimplex2(p, 9));
  expect(math.noiseFbm2(p, 9, Infinity, 2)).toBe(math.noiseFbm2(p, 9, 24, 1));
});
