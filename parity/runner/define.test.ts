import {
  defineMirror,
  domains,
  formatReport,
  reportPage,
  runParity,
  scales,
  tolerances,
} from 'twinmath/parity';
import { defineSnippet } from 'twinmath/wgsl';
import { describe, expect, test } from 'vitest';
import { device } from '../../harness/tests/support/gpu.ts';

const tolerance = tolerances.floats({ k: 8, scale: scales.result, reason: 'Nothing should cancel.' });
const alone = (snippet, domain = domains.args(domains.magnitudes(1, 1e4))) =>
  defineMirror({ snippet, domain, tolerance });
const stable = alone(defineSnippet`fn stable(x: f32) -> f32 { return 1.0 / (sqrt(x + 1.0) + sqrt(x)); }`);
const unstable = alone(defineSnippet`fn unstable(x: f32) -> f32 { return sqrt(x + 1.0) - sqrt(x); }`);

describe('a mirror with no reference', () => {
  test.each([
    ['a device', device, false],
    ['the worst-case GPUs', null, true],
  ])('tells a stable formula from an equal one that cancels, on %s', async (_, gpu, worstCase) => {
    const { results } = await runParity(gpu, [stable, unstable], { cases: 256, worstCase });
    expect(results.map(({ passed }) => passed)).toEqual([true, false]);
  });

  test('keeps the matrices of its result in f64', () => {
    const { reference } = alone(
      defineSnippet`fn frame(x: f32) -> Frame { return Frame(mat2x2f(x / 3.0, 0, 0, x)); } struct Frame { basis: mat2x2f }`,
    );
    expect(reference(1)).toEqual({ basis: Float64Array.of(1 / 3, 0, 0, 1) });
  });

  test.each([stable, unstable])('says in each report what it shows: $name', async (mirror) => {
    const report = await runParity(device, [mirror], { cases: 16 });
    for (const text of [formatReport(report), JSON.stringify(report), reportPage(report)])
      expect(text).toMatch(/stable in f32 on .*, not that its formula is right/);
  });

  test('says none of that once it is given a reference', async () => {
    const reference = (x) => 1 / (Math.sqrt(x + 1) + Math.sqrt(x));
    const report = await runParity(device, [defineMirror({ ...stable, reference })], { cases: 16 });
    expect(report.passed).toBe(true);
    expect(formatReport(report) + reportPage(report)).not.toContain('stable in f32');
  });

  test.each([
    ['fn edge(x: f32) -> f32 {\n  return dpdx(x);\n}', /needs a reference.*\n.*dpdx.*\n.*line 2/],
    ['fn half(x: f32) -> f32 { return f32(f16(x)); }', /needs a reference.*\n.*f16/],
    ['fn bump(p: ptr<function, f32>) -> f32 { return *p; }', /^bump cannot run over arrays/],
    ['fn typo(x: f32) -> f32 { return y; }', /needs a reference.*\n.*\by\b/],
  ])('is refused when it is defined, for %j', (code, message) => {
    expect(() => alone(defineSnippet(code))).toThrow(message);
  });
});
