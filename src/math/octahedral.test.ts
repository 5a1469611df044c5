import { octahedralDecode, octahedralEncode, packOctahedral, vec3Angle } from 'twinmath';
import { domains, Random } from 'twinmath/parity';
import { describe, expect, test } from 'vitest';
import { batchSides, largestOf, listOf } from '../../harness/tests/support/batches.ts';
import { expectClose } from '../../harness/tests/support/close.ts';

const random = new Random(1);
// The map stretches most at the middle of each face.
const directions = listOf(20_000, (i) =>
  i % 2 ? domains.unitVec3s(random) : listOf(3, () => random.sign() * random.between(0.99, 1)),
);

describe.each(batchSides)('on the $name', ({ each }) => {
  test.each([
    [[1, 2, 3], 0x2aaa1555],
    [[-1, 2, -3], 0x6aaaaaab],
    [[3, -5, -1], 0xaaab38e3],
    [[-7, -2, 4], 0xec4fbb14],
  ])('%j has its known code', async (direction, code) => {
    expect(await each('packOctahedral', [direction])).toEqual([code]);
    expectClose(
      await each('unpackOctahedral', [code]),
      direction.map((x) => x / Math.hypot(...direction)),
      7e-5,
    );
  });

  test('the axes come back, and zero is +Z', async () => {
    const axes = [
      [1, 0, 0],
      [-1, 0, 0],
      [0, 1, 0],
      [0, -1, 0],
      [0, 0, -1],
      [0, 0, 1],
    ];
    const codes = [0x7fff, 0x8001, 0x7fff0000, 0x80010000, 0x7fff7fff, 0];
    expect(await each('packOctahedral', [...axes, [0, 0, 0]])).toEqual([...codes, 0]);
    expectClose(await each('unpackOctahedral', codes), axes, 3e-7);
  });

  test('the error comes close to 7e-5 radians and no further', async () => {
    const restored = await each('unpackOctahedral', await each('packOctahedral', directions));
    const worst = largestOf(restored, (direction, i) => vec3Angle(direction, directions[i]));
    expect(worst).toBeLessThan(7e-5);
    expect(worst).toBeGreaterThan(6e-5);
  });

  test('every code is a unit vector', async () => {
    const decoded = await each(
      'unpackOctahedral',
      listOf(2000, () => random.u32()),
    );
    expect(largestOf(decoded, (direction) => Math.abs(Math.hypot(...direction) - 1))).toBeLessThan(1e-6);
  });
});

test('decoding undoes encoding', () => {
  expect(largestOf(directions, (v) => vec3Angle(octahedralDecode(octahedralEncode(v)), v))).toBeLessThan(
    2e-15,
  );
});

test('length does not matter, over the whole range of f64', () => {
  for (const scale of [2 ** -1070, 2 ** 1022])
    expect(packOctahedral([-scale, 2 * scale, -3 * scale])).toBe(0x6aaaaaab);
});
