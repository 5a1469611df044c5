import { packQuatSmallestThree, quatAngle, quatNormalize } from 'twinmath';
import { domains, Random } from 'twinmath/parity';
import { describe, expect, test } from 'vitest';
import { batchSides, differences, largestOf, listOf } from '../../harness/tests/support/batches.ts';
import { expectClose } from '../../harness/tests/support/close.ts';

const random = new Random(1);
// The restored component is least certain where all four are equal.
const rotations = listOf(20_000, (i) =>
  i % 2 ? domains.unitQuats(random) : quatNormalize(listOf(4, () => random.sign() * random.between(0.97, 1))),
);

describe.each(batchSides)('on the $name', ({ each }) => {
  test.each([
    [[0.2, 0.4, 0.4, 0.8], 0x12148491, 1],
    [[1, 2, 7, -3], 0x6ef2d85b, 1],
    [[1, -6, 2, 3], 0xacdcd39a, -1],
    [[-0.8, 0.4, -0.2, 0.4], 0xedf246df, -1],
    [[0.5, -0.5, 0.5, -0.5], 0x2975a697, -1],
  ])('%j has its known code', async (q, code, sign) => {
    expect(await each('packQuatSmallestThree', [q])).toEqual([code]);
    expectClose(
      await each('unpackQuatSmallestThree', [code]),
      quatNormalize(q).map((x) => sign * x),
      2e-3,
    );
  });

  test('the identity and zero are the code 0, which is the identity', async () => {
    expect(
      await each('packQuatSmallestThree', [
        [0, 0, 0, 1],
        [0, 0, 0, 0],
      ]),
    ).toEqual([0, 0]);
    expectClose(await each('unpackQuatSmallestThree', [0]), [0, 0, 0, 1], 3e-7);
  });

  test('the error comes close to 0.0049 radians and no further', async () => {
    const restored = await each('unpackQuatSmallestThree', await each('packQuatSmallestThree', rotations));
    const worst = largestOf(restored, (q, i) => quatAngle(q, rotations[i]));
    expect(worst).toBeLessThan(0.0049);
    expect(worst).toBeGreaterThan(0.0044);
  });

  test('every code is a unit quaternion, even one that no packer writes', async () => {
    const decoded = await each('unpackQuatSmallestThree', [0xe0080200, ...listOf(2000, () => random.u32())]);
    expect(largestOf(decoded, (q) => Math.abs(Math.hypot(...q) - 1))).toBeLessThan(1e-6);
  });
});

test.each([-1, 2 ** -900, 2 ** 1023])('scaling by %d changes no code', (scale) => {
  const codesAt = (factor) => rotations.map((q) => packQuatSmallestThree(q.map((x) => x * factor)));
  expect(differences(codesAt(scale), codesAt(1))).toEqual([]);
});
