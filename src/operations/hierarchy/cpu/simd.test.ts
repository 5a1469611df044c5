import * as bulk from 'twinmath/bulk';
import { expect, test } from 'vitest';
import { randomFloats } from '../../../../harness/tests/support/data.ts';

const COUNT = 2503;
const parents = Int32Array.from(randomFloats(COUNT, 0, 1), (pick, node) =>
  node % 1200 ? Math.floor(pick * node) : -1,
);
const locals = [
  bulk.quatNormalize(randomFloats(4 * COUNT, -1, 1)),
  randomFloats(3 * COUNT, -1, 1, 2),
  randomFloats(3 * COUNT, 0.9, 1.1, 3),
];
const expected = bulk.composeHierarchy(...locals, parents);

/** The elements from the last to the first. */
const reversed = (packed) => {
  const width = packed.length / COUNT;
  return packed.map((_, at) => packed[(COUNT - 1 - Math.floor(at / width)) * width + (at % width)]);
};

test('the f32 matrices are within rounding of the f64 ones, and exactly affine', () => {
  const precise = bulk.composeHierarchy(...locals.map((local) => Float64Array.from(local)), parents);
  expect(expected.findIndex((value, at) => !(Math.abs(value - precise[at]) < 2e-5))).toBe(-1);
  expect(expected.findIndex((value, at) => at % 4 === 3 && !Object.is(value, at % 16 === 15 ? 1 : 0))).toBe(
    -1,
  );
});

test.each([
  ['an ordinary array', (length) => new Float32Array(length)],
  ['an arena', (length) => bulk.createArena(4 * length).float32(length)],
])(
  'in %s, a node gets the same bits whether parents come first or last, and gaps are left alone',
  (_, make) => {
    const backwards = reversed(parents).map((parent) => (parent < 0 ? parent : COUNT - 1 - parent));
    for (const [args, matrices] of [
      [[...locals, parents], expected],
      [[...locals.map(reversed), backwards], reversed(expected)],
    ]) {
      const data = make(19 * COUNT).fill(7);
      bulk.composeHierarchy(...args, { data, stride: 19, offset: 3 });
      const wanted = data.map((_, at) =>
        at % 19 < 3 ? 7 : matrices[16 * Math.floor(at / 19) + (at % 19) - 3],
      );
      expect(data.findIndex((value, at) => value !== wanted[at])).toBe(-1);
    }
  },
);
