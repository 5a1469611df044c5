import { DataUtils } from 'three';
import { floatToHalf, halfToFloat } from 'twinmath';
import { describe, expect, test } from 'vitest';
import { batchSides, differences, largestOf, listOf } from '../../harness/tests/support/batches.ts';

const codes = listOf(65536, (code) => code);
// three.js decodes by lookup tables, which share nothing with our arithmetic.
const values = codes.map((code) => DataUtils.fromHalfFloat(code));

/** The f32 that is `steps` further from zero. */
function nudge(x, steps) {
  const float = Float32Array.of(x);
  new Uint32Array(float.buffer)[0] += steps;
  return float[0];
}

/** Each finite code, and the point halfway to the next one out. After the largest, that would be 2^16. */
const finite = codes.filter((code) => Number.isFinite(values[code]));
const midpoints = finite.map(
  (code) => (values[code] + Math.max(Math.min(values[code + 1], 65536), -65536)) / 2,
);

describe.each(batchSides)('on the $name', ({ each }) => {
  test('all 65,536 codes decode to the values of three.js', async () => {
    expect(differences(await each('halfToFloat', codes), values)).toEqual([]);
  });

  test('all 65,536 values encode to their own codes, and NaN to one code', async () => {
    const expected = codes.map((code) => (Number.isNaN(values[code]) ? 0x7e00 : code));
    expect(differences(await each('floatToHalf', values), expected)).toEqual([]);
  });

  test.each([
    ['just short of halfway rounds in', -1, (code) => code],
    ['halfway rounds to even', 0, (code) => code + (code & 1)],
    ['just past halfway rounds out', 1, (code) => code + 1],
  ])('between every two codes, %s', async (_, steps, expected) => {
    const inputs = midpoints.map((midpoint) => nudge(midpoint, steps));
    expect(differences(await each('floatToHalf', inputs), finite.map(expected))).toEqual([]);
  });

  test('known codes', async () => {
    expect(await each('floatToHalf', [0.3, 1 + 3 * 2 ** -11, 1.5 * 2 ** -25, -2, 65504, 1e9])).toEqual([
      0x34cd, 0x3c02, 0x0001, 0xc000, 0x7bff, 0x7c00,
    ]);
    expect(
      await each('packHalf2', [
        [1, -2],
        [1e9, 0.3],
      ]),
    ).toEqual([0xc0003c00, 0x34cd7c00]);
    expect(await each('unpackHalf2', [0xc0003c00, 0x00017bff])).toEqual([
      [1, -2],
      [65504, 2 ** -24],
    ]);
  });
});

test('the error is at most 2^-11 of the value, or 2^-25', () => {
  const share = (x) => Math.abs(halfToFloat(floatToHalf(x)) - x) / Math.max(Math.abs(x) * 2 ** -11, 2 ** -25);
  expect(
    largestOf(
      midpoints.filter((x) => Math.abs(x) < 65520),
      share,
    ),
  ).toBe(1);
});

test('an f64 is rounded once, not through f32', () => {
  expect(floatToHalf(1 + 2 ** -11 + 2 ** -40)).toBe(0x3c01);
});

test('zero keeps its sign', () => {
  expect(halfToFloat(0x8000)).toBe(-0);
});
