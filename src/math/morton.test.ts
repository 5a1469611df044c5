import { Random } from 'twinmath/parity';
import { describe, expect, test } from 'vitest';
import { batchSides, listOf } from '../../harness/tests/support/batches.ts';

/** One bit at a time. */
function interleave(cell, bits) {
  const digits = listOf(
    bits * cell.length,
    (i) => (cell[i % cell.length] >> Math.floor(i / cell.length)) & 1,
  );
  return digits.reduce((code, digit, i) => code + digit * 2 ** i, 0);
}

describe.each(batchSides)('on the $name', ({ each }) => {
  test('known codes, and wrapping', async () => {
    expect(
      await each('mortonEncode2', [
        [5, 3],
        [0, 65535],
        [65537, 0],
      ]),
    ).toEqual([0b011011, 0xaaaaaaaa, 1]);
    expect(
      await each('mortonEncode3', [
        [1, 2, 4],
        [0, 0, 1023],
        [1025, 0, 0],
      ]),
    ).toEqual([0b100010001, 0x24924924, 1]);
    expect(await each('mortonDecode3', [0xc0000001])).toEqual([[1, 0, 0]]);
  });

  test.each([
    [2, 16],
    [3, 10],
  ])('%i axes of %i bits interleave and come back', async (axes, bits) => {
    const random = new Random(axes);
    const cells = listOf(1000, () => listOf(axes, () => random.integer(0, 2 ** bits - 1)));
    const codes = cells.map((cell) => interleave(cell, bits));
    expect(await each(`mortonEncode${axes}`, cells)).toEqual(codes);
    expect(await each(`mortonDecode${axes}`, codes)).toEqual(cells);
  });
});
