// A judge must be able to fail.

import { describe, expect, test } from 'vitest';
import { callBulk } from './levels.ts';
import { Random } from './random.ts';
import { operations } from '../operations.generated.ts';

const SPOILERS = {
  zeroed: (array) => array.map(() => 0),
  reversed: (array) => array.toReversed(),
  'cut short': (array) => array.slice(0, -1),
  'too long': (array) => array.constructor.from([...array, 1]),
  'slightly larger': (array) =>
    array.map((x) => (array instanceof Float32Array ? x * (1 + 2 ** -12) : x + 1)),
};

describe.each(operations.filter((check) => 'judge' in check))(
  '$name',
  ({ name, operation, options, draw, judge }) => {
    const random = new Random(1, name);
    const calls = [2, 3, 6].map((round) => draw(random, round));
    const results = calls.map((args) => callBulk(operation, args, undefined, options));

    test('accepts the right answer', () => {
      expect(calls.map((args, i) => judge(results[i], ...args)).filter(Boolean)).toEqual([]);
    });

    test.each(Object.entries(SPOILERS))('rejects one that is %s', (_, spoil) => {
      const arrays = Object.keys(results[0]).filter((field) => ArrayBuffer.isView(results[0][field]));
      for (const field of ArrayBuffer.isView(results[0]) ? [''] : arrays) {
        const spoiled = results.map((right) =>
          field ? { ...right, [field]: spoil(right[field]) } : spoil(right),
        );
        expect(
          calls.some((args, i) => judge(spoiled[i], ...args)),
          field,
        ).toBe(true);
      }
    });
  },
);
