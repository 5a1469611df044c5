import * as math from 'twinmath/f64';
import { describe, expect, test } from 'vitest';
import { bothWays } from '../../../../../harness/tests/support/trees.ts';
import { near } from '../../../../../parity/domains/basic.ts';
import { Random } from '../../../../../parity/runner/random.ts';
import { packed } from '../../../../../parity/runner/twin.ts';
import { trees } from '../../tree.ts';

const WAYS = await bothWays();
const [[, kernels]] = WAYS;

const random = new Random(30);
const ZERO = [0, 0, 0];

/** A matrix from the images of the three axes, and a translation. */
const affine = (x, y, z, move = ZERO) => [...x, 0, ...y, 0, ...z, 0, ...move, 1];
const scaling = (scale, move) => affine([scale, 0, 0], [0, scale, 0], [0, 0, scale], move);
const IDENTITY = scaling(1);
const TURNED = affine([0.6, 0.8, 0], [-0.48, 0.36, 0.8], [0.64, -0.48, 0.6], [0.1, 0, 0]);

function soup(count, size = () => 0.3) {
  return packed(count, () => {
    const [center, reach] = [near(random, ZERO, 1), size()];
    return [0, 1, 2].flatMap(() => near(random, center, reach));
  });
}

/** Triangles on a coarse lattice, many of which share a plane, an edge or a corner, or have collapsed. */
const lattice = (count) => soup(count).map((x) => Math.round(4 * x) / 4);

function cornersOf(positions, m = IDENTITY) {
  const place = ([x, y, z]) => [0, 1, 2].map((k) => m[k] * x + m[k + 4] * y + m[k + 8] * z + m[k + 12]);
  return Array.from({ length: positions.length / 9 }, (_, i) => {
    const floats = positions.subarray(9 * i, 9 * i + 9);
    return floats.every(Number.isFinite) && [0, 3, 6].map((at) => place(floats.subarray(at)));
  });
}

function expectBruteForce(first, second, bToA) {
  const others = cornersOf(second, bToA);
  const expected = cornersOf(first).flatMap((p, i) =>
    others.flatMap((q, j) => (p && q && math.triangleIntersectsTriangle(...p, ...q) ? [i, j] : [])),
  );
  for (const [way, bulk] of WAYS) {
    const a = bulk.createBvh({ positions: first });
    const b = second === first ? a : bulk.createBvh({ positions: second });
    expect(bulk.intersectBvhs(a, b, bToA).join(), way).toBe(expected.join());
    expect(bulk.intersectBvhsAny(a, b, bToA), way).toBe(expected.length > 0);
  }
  return expected.length / 2;
}

describe('the pairs are those of brute force', () => {
  test.each([
    ['no change', IDENTITY],
    ['a rotation', TURNED],
    ['a shear', affine([1, 0.5, 0], [0, 1, 0], [2, 0, 0.25])],
    ['a mirror', affine([-1, 0, 0], [0, 1, 0], [0, 0, 1], [0.25, 0, 0])],
    ['a flattening', affine([1, 0, 0], [0, 0, 0], [0, 0, 1])],
    ['a flattening to a line', affine([1, 1, 0], [0, 0, 0], [0.5, 0.5, 0])],
    ['a shrinking', scaling(0.25)],
    ['a growth', scaling(4)],
  ])('under %s', (_, bToA) => {
    const mixed = soup(150, () => 10 ** random.between(-2, 0.5));
    expect(expectBruteForce(mixed, soup(130), bToA)).toBeGreaterThan(0);
    const coarse = lattice(140);
    expect(expectBruteForce(coarse, coarse, bToA)).toBeGreaterThan(0);
  });

  test.each([2 ** -140, 2 ** -70, 2 ** -44, 2 ** 42, 2 ** 50, 2 ** 120])('at a scale of %d', (scale) => {
    const [first, second] = [lattice(80), lattice(80)];
    const scaled = (positions) => positions.map((x) => x * scale);
    expect(expectBruteForce(scaled(first), scaled(second), IDENTITY)).toBeGreaterThan(0);
    expect(expectBruteForce(scaled(first), second, scaling(scale))).toBeGreaterThan(0);
    expect(expectBruteForce(first, scaled(second), scaling(1 / scale))).toBeGreaterThan(0);
  });

  test('where f32 would round a contact away', () => {
    const far = lattice(120).map((x) => 3 * x + 3e5);
    expect(expectBruteForce(lattice(120), far, scaling(1 / 3, [-1e5, -1e5, -1e5]))).toBeGreaterThan(0);
    expect(expectBruteForce(far, lattice(120), scaling(3, [3e5, 3e5, 3e5]))).toBeGreaterThan(0);
    const rough = soup(120);
    for (const nudge of [0, 1e-9, -1e-12]) expectBruteForce(rough, rough, scaling(1, [nudge, nudge, 0]));
  });

  test('with triangles that are not finite, or are huge', () => {
    const spoil = (x) => (random.between(0, 1) < 0.02 ? random.pick([NaN, Infinity, -1e15]) : x);
    expect(expectBruteForce(soup(120).map(spoil), soup(120).map(spoil), TURNED)).toBeGreaterThan(0);
  });

  test('for every small count', () => {
    for (let count = 0; count < 20; count++)
      expectBruteForce(
        soup(count),
        soup(19 - count, () => 1),
        TURNED,
      );
  });
});

test.each([
  ['overlap in one plane', [0.25, 0.25, 0], [0, 0]],
  ['share only a corner', [1, 0, 0], [0, 0]],
  ['are a hair apart', [0, 0, 1e-12], []],
])('two triangles that %s', (_, move, pairs) => {
  const bvh = kernels.createBvh({ positions: Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0) });
  expect([...kernels.intersectBvhs(bvh, bvh, scaling(1, move))]).toEqual(pairs);
});

test('trees in different memories give the same pairs for the same work', () => {
  const positions = soup(300);
  const [a, b] = [kernels.createBvh({ positions }), kernels.createBvh({ positions })];
  const tree = trees.get(a);
  // A tree this large has a memory to itself. All but its first triangles are nowhere.
  const padded = new Float32Array(9 * 200_000).fill(NaN);
  padded.set(positions);
  const large = kernels.createBvh({ positions: padded });
  expect(trees.get(large).workspace).not.toBe(tree.workspace);
  const expected = kernels.intersectBvhs(a, b, TURNED);
  const { visits } = tree;
  expect(kernels.intersectBvhs(a, large, TURNED)).toEqual(expected);
  expect(tree.visits - visits).toBeLessThan(3 * visits);
  expect(kernels.intersectBvhs(large, b, TURNED)).toEqual(expected);
});

describe('the work follows the contact', () => {
  const SIDE = 100;
  const corners = [0, 0, 1, 0, 0, 1, 1, 0, 1, 1, 0, 1];
  /** 20,000 triangles from −1 to 1, on the slope z = x. */
  const positions = packed(SIDE * SIDE, (_, i) =>
    [0, 2, 4, 6, 8, 10].flatMap((at) => {
      const [x, y] = [(i % SIDE) + corners[at], Math.floor(i / SIDE) + corners[at + 1]];
      return [x, y, x].map((place) => (2 * place) / SIDE - 1);
    }),
  );
  const slope = kernels.createBvh({ positions });
  const ramp = kernels.createBvh({ positions: Float32Array.of(-9, -9, -9, 9, -9, 9, 0, 9, 0) });

  function visitsOf(query, a, b, bToA) {
    const before = trees.get(a).visits;
    query(a, b, bToA);
    return trees.get(a).visits - before;
  }

  test.each([
    ['a small mesh near a large one', slope, slope, scaling(0.01, [0, 0, 0.1])],
    ['a large mesh near a small one', slope, slope, scaling(100, [0, 0, 10])],
    ['a mesh over one tilted triangle', ramp, slope, scaling(1, [0, 0, 0.5])],
    ['one tilted triangle over a mesh', slope, ramp, scaling(1, [0, 0, 0.5])],
  ])('%s', (_, a, b, bToA) => {
    expect(visitsOf(kernels.intersectBvhs, a, b, bToA)).toBeLessThan(200);
  });

  test('the first contact ends a search for any', () => {
    expect(visitsOf(kernels.intersectBvhs, slope, slope, IDENTITY)).toBeGreaterThan(10_000);
    expect(visitsOf(kernels.intersectBvhsAny, slope, slope, IDENTITY)).toBeLessThan(30);
  });
});

describe('arguments', () => {
  const mesh = kernels.createBvh({ positions: soup(20, () => 1) });

  test('a matrix that is not finite, or scales to zero, hides b', () => {
    for (const bToA of [scaling(0), scaling(NaN), scaling(1, [Infinity, 0, 0])])
      expect(kernels.intersectBvhs(mesh, mesh, bToA)).toHaveLength(0);
  });

  test('what is not two live meshes and an affine matrix is refused', () => {
    const { intersectBvhs, intersectBvhsAny, createBvh, createInstanceBvh } = kernels;
    const spheres = createBvh({ spheres: [0, 0, 0, 1] });
    const instances = createInstanceBvh([mesh], { meshes: 0, matrices: IDENTITY });
    expect(() => intersectBvhs(spheres, mesh, IDENTITY)).toThrow('a is a tree of spheres');
    expect(() => intersectBvhsAny(mesh, instances, IDENTITY)).toThrow('b is a tree of instances');
    expect(() => intersectBvhs(mesh, mesh)).toThrow('bToA is undefined');
    expect(() => intersectBvhs(mesh, mesh, IDENTITY.with(11, -1))).toThrow('it must be affine');
    expect(() => intersectBvhs(mesh, mesh, new Float32Array(32))).toThrow('bToA has 2 matrices');
    spheres.destroy();
    expect(() => intersectBvhs(mesh, spheres, IDENTITY)).toThrow('has been destroyed');
  });
});
