import * as math from 'twinmath';
import { Random } from 'twinmath/parity';
import { describe, expect, test } from 'vitest';
import { batchSides, differences, largestOf, listOf } from '../../harness/tests/support/batches.ts';
import { expectClose } from '../../harness/tests/support/close.ts';

const FORMATS = [
  { format: 'Unorm4x8', lowest: 0, steps: [255, 255, 255, 255], bits: [8, 8, 8, 8] },
  { format: 'Snorm4x8', lowest: -1, steps: [127, 127, 127, 127], bits: [8, 8, 8, 8] },
  { format: 'Unorm2x16', lowest: 0, steps: [65535, 65535], bits: [16, 16] },
  { format: 'Snorm2x16', lowest: -1, steps: [32767, 32767], bits: [16, 16] },
  { format: 'Rgb10a2', lowest: 0, steps: [1023, 1023, 1023, 3], bits: [10, 10, 10, 2] },
];

/** floor(0.5 + steps × x) in integers, for an f32 that is a multiple of 2^-64. */
const exactCode = (x, steps) => (BigInt(x * 2 ** 64) * BigInt(steps) + 2n ** 63n) >> 64n;

describe.each(batchSides)('on the $name', ({ each }) => {
  test.each([
    ['Unorm4x8', [0.25, 0.999, -3, 0.5], 0x8000ff40, [64 / 255, 1, 0, 128 / 255]],
    ['Snorm4x8', [-0.5, 0.5, -7, 1], 0x7f8140c1, [-63 / 127, 64 / 127, -1, 1]],
    ['Unorm2x16', [0.25, 2], 0xffff4000, [16384 / 65535, 1]],
    ['Snorm2x16', [-0.5, 0.5], 0x4000c001, [-16383 / 32767, 16384 / 32767]],
    ['Rgb10a2', [1, 0.5, 0.25, 0.5], 0x900803ff, [1, 512 / 1023, 256 / 1023, 2 / 3]],
  ])('%s has its known code', async (format, value, code, restored) => {
    expect(await each(`pack${format}`, [value])).toEqual([code]);
    expectClose(await each(`unpack${format}`, [code]), restored);
  });

  test('the ends are exact, and the lowest signed code is −1', async () => {
    expect(await each('unpackSnorm4x8', [0x7f008180])).toEqual([[-1, -1, 0, 1]]);
    expect(await each('unpackSnorm2x16', [0x7fff8000])).toEqual([[-1, 1]]);
    expect(await each('unpackUnorm4x8', [0xff0000ff])).toEqual([[1, 0, 0, 1]]);
    expect(await each('unpackUnorm2x16', [0xffff])).toEqual([[1, 0]]);
    expect(await each('unpackRgb10a2', [0xffffffff])).toEqual([[1, 1, 1, 1]]);
  });

  describe.each(FORMATS)('$format', ({ format, lowest, steps, bits }) => {
    const count = (1 - lowest) * steps[0];
    /** One vector for each code, moved `offset` steps up. */
    const levels = (offset) =>
      listOf(count, (i) =>
        steps.map((m, k) => Math.fround(lowest + (((i + k) % ((1 - lowest) * m)) + offset) / m)),
      );

    test('the f32 nearest to every boundary rounds as exact arithmetic does', async () => {
      const inputs = levels(0.5);
      const expected = inputs.map((v) =>
        v.reduceRight(
          (word, x, k) => (word << BigInt(bits[k])) | BigInt.asUintN(bits[k], exactCode(x, steps[k])),
          0n,
        ),
      );
      expect(differences(await each(`pack${format}`, inputs), expected)).toEqual([]);
    });

    test('the error is at most half a step, and repacking changes nothing', async () => {
      const random = new Random(1, format);
      const inputs = listOf(4000, () => steps.map(() => Math.fround(random.between(lowest, 1))));
      const codes = await each(`pack${format}`, inputs);
      const restored = await each(`unpack${format}`, codes);
      const excess = (v, i) => largestOf(v, (x, k) => Math.abs(x - inputs[i][k]) - 0.5 / steps[k]);
      expect(largestOf(restored, excess)).toBeLessThan(3 * 2 ** -23);
      expect(differences(await each(`pack${format}`, restored), codes)).toEqual([]);
    });
  });
});

test.each(FORMATS)('$format packs NaN as 0, and keeps its neighbours', ({ format, steps }) => {
  const pack = math[`pack${format}`];
  expect(pack(steps.map((_, k) => (k === 0 ? NaN : 1)))).toBe(pack(steps.map((_, k) => (k === 0 ? 0 : 1))));
});
