import { defineMirror, domains, formatReport, runParity, scales, tolerances } from 'twinmath/parity';
import { defineSnippet } from 'twinmath/wgsl';
import { expect, test } from 'vitest';
import { device } from '../../harness/tests/support/gpu.ts';
import { checkGates } from '../runner/gates.ts';

const { args, between } = domains;
const floats = (k, precision, scale = scales.unit) =>
  tolerances.floats({ k, scale, precision, reason: 'The sine.' });
const wave = (tolerance, body = 'sin(x)') =>
  defineMirror({
    snippet: defineSnippet(`fn wave(x: f32) -> f32 { return ${body}; }`),
    reference: Math.sin,
    domain: args(between(-Math.PI, Math.PI)),
    tolerance,
  });
const run = (mirror, worstCase = false) => runParity(device, [mirror], { cases: 256, worstCase });

test('the built-in sine passes at the precision that WGSL promises, on the adapter and at worst', async () => {
  const report = await run(wave(floats(1, 2 ** -11)), true);
  expect(report.passed, formatReport(report)).toBe(true);
  expect(report.results[0].rule).toBe('error ≤ 1 × 2^-11 × 1');
});

test('without a precision it fails, and the report gives the promise and the way out', async () => {
  expect(formatReport(await run(wave(floats(4))))).toMatch(/FAIL wave.*2\^-11.*scalarSin.*precision/s);
});

test('a wrong answer still fails at that precision', async () => {
  expect((await run(wave(floats(1, 2 ** -11), 'sin(x) * 1.002'))).results[0].mismatchCount).toBeGreaterThan(
    100,
  );
});

test('the gates scale with the precision, and still refuse a wide bound', () => {
  expect(checkGates(wave(floats(16, 2 ** -11)))).toEqual([]);
  expect(checkGates(wave(floats(32, 2 ** -11)))).toEqual([expect.stringContaining('scaled by 1 + 2^-6')]);
  expect(checkGates(wave(floats(64, 2 ** -7))).join()).toContain('zeroed');
});

test("one field's precision does not loosen the gates of another", () => {
  const pair = (tolerance) =>
    defineMirror({
      snippet: defineSnippet`fn pair(x: f32) -> Pair { return Pair(sin(x), x); } struct Pair { wave: f32, x: f32 }`,
      reference: (x) => ({ wave: Math.sin(x), x: x / 64 }),
      domain: args(between(1, 2)),
      tolerance: tolerances.fields({ wave: floats(1, 2 ** -11), x: tolerance }),
    });
  expect(checkGates(pair(floats(1)))).toEqual([]);
  expect(checkGates(pair(floats(64)))).toEqual([expect.stringContaining('x scaled by 1 + 2^-12')]);
});

test('each inexact tolerance takes one', () => {
  const allowance = { k: 1, scale: scales.unit, precision: 2 ** -10, reason: 'Halves.' };
  const boundary = { ...allowance, margin: (x) => x };
  for (const { rule } of [
    tolerances.orientation(allowance),
    tolerances.decision(boundary),
    tolerances.culling(boundary),
    tolerances.exceptAtJump(boundary, tolerances.exact('It is copied.')),
    tolerances.quantised({ ...allowance, fields: [{ bits: 4, steps: 15 }], unrounded: (x) => [x] }),
  ])
    expect(rule).toContain('1 × 2^-10 × 1');
});

test.each([0, 2 ** -24, 2 ** -6, 11, NaN, '0.001', null])('a precision of %s is refused', (precision) => {
  expect(() => floats(1, precision)).toThrow('it must be from 2 ** -23 to 2 ** -7');
});
