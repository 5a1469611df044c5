import { defineMirror, domains, mirrors, scales, tolerances } from 'twinmath/parity';
import { defineSnippet } from 'twinmath/wgsl';
import { expect, test } from 'vitest';
import { Referee } from './mirror.ts';
import { checkGates } from './gates.ts';

const { args, between } = domains;
const floats = (k, scale) => tolerances.floats({ k, scale, reason: 'Rounding.' });
const pair = {
  snippet: defineSnippet`fn pair(a: f32, b: f32) -> vec2f { return vec2f(a, b); }`,
  reference: (a, b) => [a, b],
  domain: args(between(1e6, 1e7), between(1, 2)),
  tolerance: floats(4, scales.result),
};
const below = (domain, k = 1) => ({
  snippet: defineSnippet`fn below(x: f32) -> bool { return x < 1.0; }`,
  reference: (x) => x < 1,
  domain: args(domain),
  tolerance: tolerances.decision({ k, scale: scales.unit, margin: (x) => 1 - x, reason: 'Rounding.' }),
});
const problemsOf = (registration) => checkGates(defineMirror(registration)).join('\n');

test('a tight registration passes', () => {
  expect(problemsOf(pair)).toBe('');
  expect(problemsOf(below(between(0, 2)))).toBe('');
});

test.each([
  [
    'a scale far above the result',
    { ...pair, tolerance: floats(64, scales.product(scales.inputs('a'), scales.inputs('a'))) },
    'the result zeroed',
  ],
  [
    'a bound that suits only the largest scalar',
    { ...pair, tolerance: floats(4, scales.inputs('a')) },
    'with scalar 1 scaled',
  ],
  ['a wide band', below(between(1 - 1e-4, 1 + 1e-4), 64), 'fall in a decision band'],
  ['a domain that hardly crosses the boundary', below(between(0, 1.002)), 'the same outcome'],
  ['a constant result', { ...pair, domain: () => [1, 2] }, 'the same result'],
  [
    'a reference that changes its argument',
    {
      ...pair,
      snippet: defineSnippet`fn flip(v: vec2f) -> vec2f { return v.yx; }`,
      reference: (v) => v.reverse(),
      domain: args(domains.vec2s()),
    },
    'changes its argument v',
  ],
])('the gates refuse %s', (_, registration, problem) => {
  expect(problemsOf(registration)).toContain(problem);
});

/** A registration whose bound accepts anything finite in the first `hopeless` of every 64 cases. */
function partlyHopeless(hopeless) {
  let drawn = 0;
  const scale = { name: 'the result, or far more', of: ({ values: [x] }) => [x < 2 ? 1e30 : x] };
  return {
    snippet: defineSnippet`fn same(x: f32) -> f32 { return x; }`,
    reference: (x) => x,
    domain: (random) => [drawn++ % 64 < hopeless ? random.between(1, 1.5) : random.between(3, 4)],
    tolerance: floats(1, scale),
  };
}

test('a gross error must be rejected in three quarters of the cases', () => {
  expect(problemsOf(partlyHopeless(16))).toBe('');
  expect(checkGates(defineMirror(partlyHopeless(17)))).toEqual(
    ['zeroed', 'taken from another case', 'negated'].map((error) =>
      expect.stringContaining(`accepts the result ${error} in 68 of 256 cases`),
    ),
  );
});

test('hopeless inputs do not count against a registration once they are edges', () => {
  expect(problemsOf({ ...partlyHopeless(0), edges: partlyHopeless(64).domain })).toBe('');
});

test.each([
  ['mat2Inverse', [1, 2, 3, 6]],
  ['mat3Inverse', [1, 2, 3, 6, 5, 4, 7, 7, 7]],
  ['mat4Inverse', [1, 2, 3, 4, 2, 4, 6, 8, 0, 1, 5, 2, 7, 1, 0, 3]],
])('%s of a singular matrix is held to its fallback', (inverse, singular) => {
  const referee = new Referee(mirrors.find(({ name }) => name === inverse));
  const sample = referee.sample([singular], '', 'random');
  const judge = referee.judge(sample);
  expect(judge.check(sample.expected).accepted).toBe(true);
  expect(judge.check(sample.expected.map(() => 0)).accepted).toBe(false);
});

test.each([
  [{ k: 65, scale: scales.unit, reason: 'Rounding.' }, 'at most 64'],
  [{ k: 1, scale: 1e-6, reason: 'Rounding.' }, 'no scale'],
  [{ k: 1, scale: scales.unit, reason: ' ' }, 'no reason'],
])('a tolerance needs a small k, a scale model and a reason (%#)', (allowance, message) => {
  expect(() => tolerances.floats(allowance)).toThrow(message);
});

test('the terms of a sum that cancels are the sizes of its products', () => {
  const referee = new Referee(
    defineMirror({
      snippet: defineSnippet`fn product(a: vec2f, b: vec2f) -> f32 { return dot(a, b); }`,
      reference: (a, b) => a[0] * b[0] + a[1] * b[1],
      domain: args(domains.vec2s(), domains.vec2s()),
      tolerance: floats(1, scales.terms),
    }),
  );
  const sample = referee.sample(
    [
      [3, 2],
      [5, -7],
    ],
    '',
    'named',
  );
  // The result, and each product once for each of its factors.
  expect(referee.judge(sample).check([1]).bound * 2 ** 23).toBeCloseTo(1 + 2 * (15 + 14), 5);
  expect(sample.args).toEqual([
    [3, 2],
    [5, -7],
  ]);
});
