import { expect, test } from 'vitest';
import { Random } from '../runner/random.ts';
import { match } from './match.ts';

/** The most pairs that any order gives. */
function mostPairs(accepts, index, free) {
  if (free.length === 0) return 0;
  return Math.max(
    ...free.map(
      (slot) =>
        Number(accepts[index][slot]) +
        mostPairs(
          accepts,
          index + 1,
          free.filter((other) => other !== slot),
        ),
    ),
  );
}

test('it finds as many pairs as trying every order does, and uses each slot once', () => {
  const random = new Random(1);
  const indices = [0, 1, 2, 3, 4];
  for (let trial = 0; trial < 300; trial++) {
    const accepts = indices.map(() => indices.map(() => random.chance(0.35)));
    const row = () => [random.u32()];
    const pairs = match(indices, row, row, (index, slot) => accepts[index][slot]);
    expect(new Set(pairs.map(([, slot]) => slot))).toEqual(new Set(indices));
    expect(pairs.filter(([index, slot]) => accepts[index][slot])).toHaveLength(
      mostPairs(accepts, 0, indices),
    );
  }
});

test.each([0, 0.5])('a long list takes few comparisons for each element, when off by %d', (error) => {
  const indices = Array.from({ length: 10_000 }, (_, i) => i);
  const actual = (slot) => 9999 - slot + error;
  let comparisons = 0;
  match(
    indices,
    (index) => [index],
    (slot) => [actual(slot)],
    (index, slot) => ++comparisons > 0 && index === actual(slot),
  );
  expect(comparisons).toBeLessThanOrEqual(error ? 2e6 : 1e4);
});
