import { hashU32, quatRotateVec3 } from 'twinmath';
import { Random } from 'twinmath/parity';
import { describe, expect, test } from 'vitest';
import { batchSides, largestOf, listOf } from '../../harness/tests/support/batches.ts';
import { expectClose } from '../../harness/tests/support/close.ts';

const random = new Random(1);
const uniforms = (size) => listOf(20_000, () => listOf(size, () => random.between(0, 1)));

/** Kolmogorov and Smirnov's test that values are uniform in [low, high], at a level of 0.1%. */
function expectUniform(values, low, high) {
  const sorted = values.toSorted((a, b) => a - b);
  const distance = largestOf(sorted, (x, i) => Math.abs((x - low) / (high - low) - i / sorted.length));
  expect(distance).toBeLessThan(1.95 / Math.sqrt(sorted.length));
}

describe.each(batchSides)('on the $name', ({ each }) => {
  test('a random float never reaches 1', async () => {
    expect(await each('u32ToUnitFloat', [0xff, 0x100, 0x80000000, 0xffffffff])).toEqual([
      0,
      2 ** -24,
      0.5,
      Math.fround(0.99999994),
    ]);
  });

  test('known hashes', async () => {
    expect(await each('hashU32', [0, 1, 42, 0xffffffff])).toEqual([
      0x01fce552, 0x9f505634, 0xee467f55, 0xa4f7896c,
    ]);
    expect(await each('hashCombine', [1], 2)).toEqual([0xbc4f45c9]);
  });

  test('known samples', async () => {
    expectClose(await each('sampleUnitDisk', [[0.25, 0.25]]), [0, 0.5]);
    expectClose(
      await each('sampleUnitSphere', [
        [0.1, 0.5],
        [7, -1],
      ]),
      [-0.6, 0, 0.8, 0, 0, -1],
    );
    expectClose(
      await each('sampleQuat', [
        [0.36, 0.25, 0.5],
        [0, 0, 0],
      ]),
      [0, 0.6, 0, -0.8, 0, 0, 0, 1],
    );
  });

  test('disk samples are uniform in area and angle', async () => {
    const points = await each('sampleUnitDisk', uniforms(2));
    expectUniform(
      points.map(([x, y]) => x * x + y * y),
      0,
      1,
    );
    expectUniform(
      points.map(([x, y]) => Math.atan2(y, x)),
      -Math.PI,
      Math.PI,
    );
  });

  // By Archimedes' theorem, uniform directions are uniform along any axis.
  test.each([
    ['sampleUnitSphere', 2, (direction) => direction],
    ['sampleQuat', 3, (q) => quatRotateVec3(q, [0.36, 0.48, 0.8])],
  ])('%s is unit and uniform', async (name, size, directionOf) => {
    const samples = await each(name, uniforms(size));
    expect(largestOf(samples, (sample) => Math.abs(Math.hypot(...sample) - 1))).toBeLessThan(1e-6);
    for (const axis of [0, 1, 2])
      expectUniform(
        samples.map((sample) => directionOf(sample)[axis]),
        -1,
        1,
      );
  });
});

test('each bit of a counter flips each bit of its hash half of the time', () => {
  for (let bit = 0; bit < 32; bit++) {
    const flips = listOf(8192, (i) => hashU32(i) ^ hashU32((i ^ (1 << bit)) >>> 0));
    const shares = listOf(32, (k) => flips.filter((flip) => (flip >>> k) & 1).length / flips.length);
    expect(largestOf(shares, (share) => Math.abs(share - 0.5))).toBeLessThan(0.035);
  }
});
