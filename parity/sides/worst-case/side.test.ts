import {
  defineMirror,
  domains,
  formatReport,
  mirrors,
  operations,
  reportPage,
  runParity,
  scales,
  tolerances,
} from 'twinmath/parity';
import { defineSnippet } from 'twinmath/wgsl';
import { describe, expect, test } from 'vitest';
import { device } from '../../../harness/tests/support/gpu.ts';

const { args, between } = domains;
const atWorst = (mirror, on = null) => runParity(on, [mirror], { cases: 64, worstCase: true });
const within = (k, scale = scales.result) => tolerances.floats({ k, scale, reason: 'Rounding.' });
const exact = tolerances.exact('It seems exact.');
const own = (name) => mirrors.find((mirror) => mirror.name === name);

/** A function of one number, which is the first of the named cases or else from 1 to 2. */
function mirrorOf(expression, reference, tolerance, ...named) {
  return defineMirror({
    snippet: defineSnippet(`fn f(x: f32) -> f32 {\n  return ${expression};\n}`),
    reference,
    domain: args(between(1, 2)),
    cases: Object.fromEntries(named.map((x) => [`at ${x}`, [x]])),
    tolerance,
  });
}

describe("twinmath's guards", () => {
  /** The mirror with a change to one of the helpers that it calls. */
  function without(name, helper, guard, replacement) {
    const change = (snippet) => {
      if (snippet.name === helper) expect(snippet.code).toContain(guard);
      const code = snippet.name === helper ? snippet.code.replace(guard, replacement) : snippet.code;
      return { ...snippet, code, dependencies: snippet.dependencies.map(change) };
    };
    return defineMirror({ ...own(name), snippet: change(own(name).snippet) });
  }

  test.each(['rayIntersectTriangle', 'triangleNormal'])(
    'without _unfused, a fused multiply-add breaks %s',
    async (name) => {
      const guard = 'bitcast<vec3f>(bitcast<vec3u>(products) & vec3u(0xfffffffeu))';
      expect((await atWorst(own(name))).passed).toBe(true);
      const report = await atWorst(without(name, '_unfused', guard, 'products'));
      expect(report.passed).toBe(false);
      expect(formatReport(report)).toMatch(/caused by a fused multiply-add, in "-" at line \d+ of _/);
    },
  );

  test.each(['rayIntersectPlane', 'rayIntersectAabb', 'rayIntersectTriangle'])(
    'without the slack in its range, %s misses a surface that the ray ends on',
    async (name) => {
      expect((await atWorst(own(name))).passed).toBe(true);
      const report = await atWorst(without(name, '_isAtMost', '(1.0 - 0x1p-20f)', '1.0'));
      expect(report.passed).toBe(false);
      expect(formatReport(report)).toMatch(
        /at a speed of 7":[^"]*caused by division by a reciprocal, in "\/" at line \d of _(divide|arrival)/,
      );
    },
  );
});

describe('a failure names its liberty', () => {
  test.each([
    ['rounding to the further neighbour, in "+"', 'x + 0x1p-30f', (x) => x, exact],
    ['flushing a subnormal to zero', '(x * 0x1p-100f) * 0x1p100f', (x) => x, exact, 2 ** -30],
    ['a fused multiply-add, in "-"', 'x + 0x1p20f * (x * x - x * x)', (x) => x, within(4)],
    [
      'adding the terms in another order, in dot',
      'dot(vec3f(0x1p30f, -0x1p30f, x), vec3f(1.0))',
      (x) => x,
      exact,
    ],
    ['division by a reciprocal', 'ceil(x / 7.0) + x', (x) => Math.ceil(x / 7) + x, within(2), 21],
    ['the largest error allowed, in exp', 'exp(x)', Math.exp, within(2)],
    ['For sin, WGSL promises an absolute error of 2^-11', 'sin(x)', Math.sin, within(64)],
    ["twinmath's scalarAcos is safe from it", 'acos(x - 1.0)', (x) => Math.acos(x - 1), within(64)],
    ['an arbitrary value, for an overflow', 'min(x * x, 8.0)', (x) => Math.min(x * x, 8), within(2), 1e30],
    ['which is none unless x is positive', 'pow(x, 2.0)', (x) => x * x, within(32), 0],
    ['vec3Length or vec4Length is safe from it', 'length(vec2f(x, 0.0))', (x) => x, within(16), 1e-25],
    ['mat4Determinant is safe from it', 'determinant(mat2x2f(x, 0, 0, 1))', (x) => x, within(64)],
    ['caused by no liberty', 'x + 1.0', (x) => x, within(64)],
  ])('%s', async (cause, ...mirror) => {
    const report = await atWorst(mirrorOf(...mirror));
    expect(report.passed).toBe(false);
    expect(formatReport(report)).toContain(cause);
  });

  test('with its line and a replay, and counts each case once', async () => {
    const [result] = (await atWorst(mirrorOf('sin(x)', Math.sin, within(1)))).results;
    expect(result.mismatches[0].causes).toEqual([
      expect.stringMatching(/in sin at line 2 of the code given at .*side\.test\.ts:\d+\..*scalarSin/),
    ]);
    expect(result.sides).toMatchObject([{ name: 'worst case', mismatchCount: 64 }]);
    expect(result.replay).toContain('worstCase: true');
  });
});

test.each([
  [-126, 2 ** 100, undefined],
  [-127, 2 ** 100, 'flushing a subnormal to zero, in ldexp'],
  [128, 2 ** -100, undefined],
  [129, 2 ** -100, 'an arbitrary value'],
])(
  'ldexp by %i is as sure as WGSL makes it, though the result is in range',
  async (exponent, size, cause) => {
    const expression = `ldexp(x * ${size}, ${exponent} * i32(x > 0.0))`;
    const report = await atWorst(mirrorOf(expression, (x) => x * size * 2 ** exponent, exact));
    expect(report.passed).toBe(!cause);
    expect(formatReport(report)).toContain(cause ?? '1 of 1');
  },
);

describe('what it cannot simulate never passes', () => {
  test.each([
    ['return x + 0.0 * dpdx(x);', 'dpdx is not supported'],
    ['return x + f32(dot4U8Packed(0u, u32(x)));', 'dot4U8Packed is not simulated, at line 2'],
    ['var y = x; while y > 0.0 { y *= 1.0; } return y;', 'its loops take more than the limit'],
  ])('%s', async (body, problem) => {
    const snippet = defineSnippet(`fn f(x: f32) -> f32 {\n${body}\n}`);
    const report = await atWorst(defineMirror({ ...mirrorOf('x', (x) => x, exact), snippet }));
    expect(report.passed).toBe(false);
    expect(report.results[0].problems).toEqual([expect.stringContaining(problem)]);
  });

  test('calls that double at each level', async () => {
    const levels = Array.from(
      { length: 40 },
      (_, i) => `fn g${i}(x: f32) -> f32 { return g${i + 1}(g${i + 1}(x)); }`,
    );
    const snippet = defineSnippet(`${levels.join('\n')}\nfn g40(x: f32) -> f32 { return x; }`);
    const report = await atWorst(defineMirror({ ...mirrorOf('x', (x) => x, exact), snippet }));
    expect(report.results[0].problems).toEqual([expect.stringContaining('more than the limit')]);
  });

  test('a whole operation fails with no device, and is set apart with one', async () => {
    expect(formatReport(await atWorst(operations[0]))).toMatch(/FAIL.*a whole operation needs a device/s);
    const report = await atWorst({ name: 'all', rule: '', reason: '', check: async () => [] }, device);
    expect(formatReport(report)).toContain('1 ran on the adapter alone');
  });
});

test('a report says what ran', async () => {
  const beside = await atWorst(own('vec3Dot'), device);
  expect(beside.results[0].sides.map(({ name }) => name).join()).toBe(
    'compute,vertex,fragment,bulk,worst case',
  );
  expect(formatReport(beside)).toMatch(/^1 of 1 agree on .* and the worst-case side, with/);
  const alone = await atWorst(own('vec3Dot'));
  for (const text of [formatReport(alone), reportPage(alone)]) expect(text).toContain('No adapter ran');
});

test('a run needs a device or the worst-case side', async () => {
  await expect(runParity(null, [own('vec3Dot')])).rejects.toThrow('unless worstCase is true');
  await expect(runParity(device, [own('vec3Dot')], { worstCase: 'no' })).rejects.toThrow('a boolean');
});
