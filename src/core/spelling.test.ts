import { expect, test } from 'vitest';
import { didYouMean } from './spelling.ts';

const KNOWN = ['quat', 'quatMultiply', 'mat4FromTranslation', 'mat4FromRotationTranslation', 'half'];

test.each([
  ['qaut', 'quat'],
  ['halv', 'half'],
  ['QUATMULTP', 'quatMultiply'],
  // The letters of "ation" come twice here, and must not count twice for the shorter name.
  ['at4FromRotationTranslation', 'mat4FromRotationTranslation'],
])('%s is taken for %s', (typed, meant) => {
  expect(didYouMean(typed, KNOWN)).toBe(` Did you mean ${meant}?`);
});

test('nothing is suggested where nothing is near', () => {
  expect([didYouMean('albedo', KNOWN), didYouMean('', KNOWN), didYouMean('quat', [])]).toEqual(['', '', '']);
});
