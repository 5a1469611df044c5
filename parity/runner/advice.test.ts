import { quatRotateVec3 } from 'twinmath/f64';
import {
  defineMirror,
  domains,
  formatReport,
  reportPage,
  runParity,
  scales,
  tolerances,
} from 'twinmath/parity';
import * as shader from 'twinmath/wgsl';
import { describe, expect, test } from 'vitest';
import { device } from '../../harness/tests/support/gpu.ts';

const { defineSnippet } = shader;
const close = { k: 2, scale: scales.result, reason: 'It is rounded.' };
const signed = domains.between(-2, 2);
const resultOf = async (registration, options = {}) =>
  (await runParity(device, [defineMirror(registration)], { cases: 512, ...options })).results[0];

// oxlint-disable-next-line typescript/no-implied-eval
const pasted = (code) => new Function('tolerances', 'scales', `return ${code}`)(tolerances, scales);

const areaOf = (body) => ({
  snippet: defineSnippet(`fn area(a: vec2f, b: vec2f) -> f32 { ${body} }`),
  reference: (a, b) => 0.5 * (a[0] * b[1] - a[1] * b[0]) + 0.001,
  domain: domains.args(domains.vec2s(0.5, 2), domains.vec2s(0.5, 2)),
  tolerance: tolerances.floats(close),
});
const AREA = '0.5 * (a.x * b.y - a.y * b.x) + 0.001';
const area = areaOf(`return ${AREA};`);

describe('a function that fails only by rounding gets a tolerance that passes on another seed', () => {
  test.each([
    ['where terms cancel', area, /^tolerances.floats\(\{ k: 4, scale: scales.terms, reason/],
    [
      'from a replay of one case',
      { ...area, tolerance: tolerances.exact('A guess.') },
      /terms/,
      { cases: 1 },
    ],
    ['with no reference', { ...area, reference: undefined }, /terms/],
    [
      'when the gates find it too wide',
      { ...area, tolerance: tolerances.floats({ ...close, k: 64, scale: scales.unit, precision: 2 ** -7 }) },
      /terms, reason/,
    ],
    [
      'when the reference has another formula and longer constants',
      {
        snippet: defineSnippet`fn orbit(q: vec4f, v: vec3f) -> vec3f {
          return ${shader.quatRotateVec3}(q, v) * 6.2831853;
        }`,
        reference: (q, v) =>
          quatRotateVec3(
            q,
            v.map((x) => 2 * Math.PI * x),
          ),
        domain: domains.args(domains.unitQuats, domains.vec3s(0.01, 100)),
        tolerance: tolerances.floats(close),
      },
      /^tolerances.floats/,
    ],
    [
      'for each field, keeping a sign free and an integer exact',
      {
        snippet: defineSnippet`
          fn turn(x: f32, y: f32) -> Turn { return Turn(normalize(vec2f(x, y)), u32(x > y), x * x - y); }
          struct Turn { axis: vec2f, side: u32, drop: f32 }`,
        reference: (x, y) => ({
          axis: [-x / Math.hypot(x, y), -y / Math.hypot(x, y)],
          side: Number(x > y),
          drop: x * x - y,
        }),
        domain: domains.args(signed, signed),
        tolerance: tolerances.fields({
          axis: tolerances.orientation(close),
          side: tolerances.exact('It compares the arguments.'),
          drop: tolerances.floats(close),
        }),
      },
      /axis: tolerances.orientation.*\n {2}side: tolerances.exact.*\n {2}drop: tolerances.floats/,
    ],
    [
      'with a precision, for the built-in sine on the worst-case GPUs',
      {
        snippet: defineSnippet`fn wave(x: f32) -> f32 { return sin(x); }`,
        reference: Math.sin,
        domain: domains.args(signed),
        tolerance: tolerances.floats(close),
      },
      /scale: scales.unit, precision: 2 \*\* -11/,
      { worstCase: true },
    ],
  ])('%s', async (_, registration, pattern, options = {}) => {
    const { passed, suggestion } = await resultOf(registration, options);
    expect([passed, suggestion]).toEqual([false, expect.stringMatching(pattern)]);
    const mended = { ...registration, tolerance: pasted(suggestion) };
    expect(await resultOf(mended, { ...options, seed: 9, cases: 2048 })).toMatchObject({ passed: true });
  });

  test('and the text and the page show it', async () => {
    const report = await runParity(device, [defineMirror(area)], { cases: 512 });
    const line = `    tolerance: ${report.results[0].suggestion},\n`;
    expect(formatReport(report)).toContain(line);
    expect(reportPage(report)).toContain(line.replaceAll("'", '&#39;'));
  });
});

describe('nothing is suggested for', () => {
  test.each([
    ['a wrong sign', areaOf('return 0.5 * (a.x * b.y + a.y * b.x) + 0.001;')],
    ['swapped arguments', areaOf('return 0.5 * (b.x * a.y - b.y * a.x) + 0.001;')],
    ['a constant that is 1% off', areaOf('return 0.505 * (a.x * b.y - a.y * b.x) + 0.001;')],
    ['an error in a rare branch', areaOf(`return select(${AREA}, 0.0, a.x > 1.97);`)],
    [
      'an error in a named case alone',
      {
        ...areaOf(`return select(${AREA}, 0.0, a.x == 7.0);`),
        cases: {
          far: [
            [7, 0],
            [0, 1],
          ],
        },
      },
    ],
    [
      'a formula that is right, but unstable in f32',
      {
        ...area,
        snippet: defineSnippet(`fn area(a: vec2f, b: vec2f) -> f32 { return floor(${AREA} + 1e7) - 1e7; }`),
        reference: undefined,
      },
    ],
    [
      'a tolerance with a boundary, which a scale would replace',
      { ...area, tolerance: tolerances.exceptAtJump({ ...close, margin: () => 1 }, area.tolerance) },
    ],
  ])('%s', async (_, registration) => {
    const { mismatchCount, suggestion } = await resultOf(registration);
    expect([mismatchCount > 0, suggestion]).toEqual([true, undefined]);
  });

  test('a mistake so small that a tolerance within the gates would hide it', async () => {
    const slip = areaOf(`return (${AREA}) * 1.000002;`);
    const wide = tolerances.floats({ ...close, k: 64, scale: scales.terms });
    expect((await resultOf({ ...slip, tolerance: wide })).passed).toBe(true);
    const { passed, suggestion } = await resultOf(slip);
    expect([passed, suggestion]).toEqual([false, undefined]);
  });
});
