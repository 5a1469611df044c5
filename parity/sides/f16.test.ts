import {
  defineMirror,
  domains,
  formatReport,
  reportPage,
  runParity,
  scales,
  tolerances,
} from 'twinmath/parity';
import { defineSnippet, scalarLerp } from 'twinmath/wgsl';
import { expect, test } from 'vitest';
import { create } from 'webgpu';
import { device } from '../../harness/tests/support/gpu.ts';
import { wrapInF32 } from './f16.ts';

const { args, between } = domains;
const half = (k) => tolerances.floats({ k, scale: scales.terms, precision: 2 ** -10, reason: 'Rounding.' });
const atWorst = (mirrors, on = null) => runParity(on, mirrors, { cases: 256, worstCase: true });
const colors = args(between(0, 1), between(0, 1), between(0, 1));

const tint = (body = 'color * gain') =>
  defineMirror({
    snippet: defineSnippet(`enable f16;\nfn tint(color: vec3h, gain: f16) -> vec3h { return ${body}; }`),
    reference: (color, gain) => color.map((channel) => channel * gain),
    domain: args(colors, between(0, 4)),
    cases: { 'a subnormal result': [[2 ** -10, 0, 1], 2 ** -6], unbounded: [[Infinity, 0, 0], 0.5] },
    tolerance: half(1),
  });

const nested = defineMirror({
  snippet: defineSnippet`
    fn turn(light: Light, m: mat2x2h) -> Light {
      return Light(light.id, array(m * light.ends[0], light.ends[1]), ${scalarLerp}(light.range, 0.0, 0.5));
    }
    struct Light { id: u32, ends: array<vec2h, 2>, range: f32 }`,
  reference: ({ id, ends: [[x, y], end], range }, m) => ({
    id,
    ends: [[m[0] * x + m[2] * y, m[1] * x + m[3] * y], end],
    range: range / 2,
  }),
  domain: (random) => {
    const draw = (length) => Array.from({ length }, () => random.between(0.1, 2));
    return [{ id: random.u32(), ends: [draw(2), draw(2)], range: random.between(1, 1e6) }, draw(4)];
  },
  tolerance: tolerances.fields({
    id: tolerances.exact('It is copied.'),
    ends: half(1),
    range: tolerances.floats({ k: 2, scale: scales.result, reason: 'A halving.' }),
  }),
});

const inside = defineMirror({
  snippet: defineSnippet`fn square(x: f32) -> f32 { return f32(f16(x) * f16(x) * 1.0h); }`,
  reference: (x) => x * x,
  domain: args(between(0.5, 2)),
  tolerance: half(2),
});

test('f16 runs on the worst-case side: in vectors, matrices, arrays and structs, or only inside', async () => {
  const report = await atWorst([tint(), nested, inside]);
  expect(report.passed, formatReport(report)).toBe(true);
  expect(report.results[0].worst).toBeGreaterThan(0.2);
});

test('a wrong f16 function fails', async () => {
  expect((await atWorst([tint('color * gain * 1.01')])).results[0].mismatchCount).toBeGreaterThan(200);
});

test('both sides get inputs that are rounded to f16', async () => {
  const same = defineMirror({
    snippet: defineSnippet`fn same(x: f16) -> f16 { return x * 1.0; }`,
    reference: (x) => x,
    domain: args(between(1, 2)),
    tolerance: tolerances.exact('Nothing is rounded.'),
  });
  expect((await atWorst([same])).passed).toBe(true);
});

test('a device without the feature is named, and its silence is no agreement', async () => {
  const alone = await runParity(device, [tint()], { cases: 8 });
  expect(alone.passed).toBe(false);
  expect(formatReport(alone)).toMatch(/the device lacks the feature shader-f16.*0 of 1 agree/s);
  const beside = await atWorst([tint()], device);
  expect(beside).toMatchObject({ passed: true, results: [{ notRunOn: 'adapter' }] });
  for (const text of [formatReport(beside), reportPage(beside)])
    expect(text).toMatch(/0 of 1 agree.*1 passed on the worst-case side alone.*shader-f16/s);
});

test('the function that a device runs gives the same answers', async () => {
  const { snippet, signature, reference, domain, tolerance } = nested;
  const wrapped = defineMirror({
    snippet: wrapInF32(snippet, signature.declared),
    reference,
    domain,
    tolerance,
  });
  const report = await atWorst([wrapped]);
  expect(report.passed, formatReport(report)).toBe(true);
});

// No software adapter here has f16. Dawn's null back end has it, and compiles and validates but runs nothing.
// The instance is kept for good, since collecting it would free its devices.
const gpu = (globalThis.nullDawn = create(['backend=null']));

test('on a device with the feature, every stage compiles and is judged', async () => {
  const silent = await (await gpu.requestAdapter()).requestDevice({ requiredFeatures: ['shader-f16'] });
  const { results } = await runParity(silent, [tint(), nested, inside, tint('colour')], { cases: 1 });
  silent.destroy();
  expect(results.pop().problems).toEqual([expect.stringMatching(/does not compile.*colour.*line 2/s)]);
  for (const { passed, problems, sides } of results) {
    expect({ passed, problems }).toEqual({ passed: false, problems: [] });
    expect(sides.map(({ name }) => name)).toEqual(['compute', 'vertex', 'fragment']);
  }
});
