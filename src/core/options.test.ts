import { expect, test } from 'vitest';
import { checkKeys, checkWhole } from './options.ts';

test.each([
  ['byteOffset', ['rules', 'offset', 'origin'], 'offset'],
  ['byteStride', ['data', 'offset', 'stride'], 'stride'],
  ['case', ['snippet', 'exactCases', 'cases'], 'cases'],
  ['COUNT', ['countBuffer', 'count'], 'count'],
  ['index', ['positions', 'indices'], 'indices'],
  ['sigal', ['onProgress', 'signal'], 'signal'],
])('the nearest to %s is suggested', (key, known, nearest) => {
  expect(() => checkKeys('f: options', { [key]: 1 }, known)).toThrow(
    `f: options has the unknown key "${key}"; the nearest is "${nearest}", of ${known.join(', ')}`,
  );
});

test('a key that is like none gets only the list', () => {
  expect(() => checkKeys('positions', { isBufferAttribute: true }, ['data', 'stride'])).toThrow(
    'positions has the unknown key "isBufferAttribute"; it must be one of data, stride',
  );
});

test('an inherited key counts, and so does one that every object has', () => {
  expect(() => checkKeys('options', Object.create({ b: 1 }), ['a'])).toThrow('unknown key "b"');
  expect(() => checkKeys('options', { toString: 1 }, ['a'])).toThrow('unknown key "toString"');
});

test.each([null, 3, 'a', [], new Float32Array(0), () => {}])('%o is no options object', (value) => {
  expect(() => checkKeys('options', value, ['a', 'b'])).toThrow('it must be { a, b }');
});

test('a whole number must be one, and in range', () => {
  expect(checkWhole('n', 3, 3, 3)).toBe(3);
  for (const bad of [2, 5, 3.5, NaN, '3', undefined])
    expect(() => checkWhole('n', bad, 3, 4)).toThrow('it must be a whole number from 3 to 4');
});
