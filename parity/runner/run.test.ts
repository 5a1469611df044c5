import { readFileSync } from 'node:fs';
import { requestAdapter, requestDevice } from 'twinmath/node';
import {
  defineMirror,
  domains,
  formatReport,
  mirrors,
  Random,
  reportPage,
  runParity,
  scales,
  tolerances,
} from 'twinmath/parity';
import { defineSnippet, vec3Cross } from 'twinmath/wgsl';
import { describe, expect, test } from 'vitest';
import { packColor, place } from '../../harness/tests/parity/example.ts';
import { compute, device } from '../../harness/tests/support/gpu.ts';
import { samplesOf } from '../../harness/tests/support/cases.ts';

const close = tolerances.floats({ k: 4, scale: scales.result, reason: 'It is rounded.' });
const scalar = (snippet, reference, more = {}) =>
  defineMirror({
    snippet,
    reference,
    domain: domains.args(domains.between(1, 2)),
    tolerance: close,
    ...more,
  });
const triple = scalar(defineSnippet`fn triple(x: f32) -> f32 { return 3.0 * x; }`, (x) => 3 * x);
const resultOf = async (mirror, options = { cases: 64 }) =>
  (await runParity(device, [mirror], options)).results[0];

/** The text of the line that a message points at. */
function lineAt(message) {
  const [, file, line] = /at (\S+):(\d+)/.exec(message);
  return readFileSync(file, 'utf8').split('\n')[line - 1];
}

describe('a failure', () => {
  test('of a truncating packer is reduced to one channel, and leads to its source', async () => {
    const report = await runParity(device, [place, packColor]);
    const [good, bad] = report.results;
    expect([report.passed, good.passed, bad.passed]).toEqual([false, true, false]);
    expect(bad.mismatches[0].reduced).toMatchObject({
      expected: '0x40000000',
      actual: '0x3f000000',
      input: { color: '[0, 0, 0, 0.25]' },
    });
    expect(bad.sides.map(({ name, mismatchCount }) => [name, mismatchCount > 0])).toEqual([
      ['compute', true],
      ['vertex', true],
      ['fragment', true],
    ]);
    expect(lineAt(formatReport(report))).toContain('snippet: shader.defineSnippet');
  });

  test('that is rare comes back with the count that its replay names, and not with one less', async () => {
    const rare = scalar(
      defineSnippet`fn rare(x: f32) -> f32 { return select(x, 0.0, x > 1.9999); }`,
      (x) => x,
    );
    const { replay, mismatches } = await resultOf(rare, { seed: 5, cases: 100_000, command: 'check' });
    const cases = Number(/^check --filter rare --seed 5 --cases (\d+)$/.exec(replay)[1]);
    expect((await resultOf(rare, { seed: 5, cases })).mismatches).toEqual([mismatches[0]]);
    expect((await resultOf(rare, { seed: 5, cases: cases - 1 })).passed).toBe(true);
  });

  test('of a reference that throws names the case, and spares the other functions', async () => {
    const refuse = (x) => (x === 0 ? null : 3 * x);
    const { results } = await runParity(
      device,
      [scalar(triple.snippet, refuse, { cases: { zero: [0] } }), triple],
      { cases: 1 },
    );
    expect(results.map(({ problems }) => problems)).toEqual([
      [`In case "zero": The result of triple's reference is null; it must be a number`],
      [],
    ]);
  });

  test('inside a decision band is excused, but not in an exact case', async () => {
    const registration = {
      snippet: defineSnippet`fn reaches(a: f32, b: f32) -> bool { return a > b; }`,
      reference: (a, b) => a >= b,
      domain: domains.args(domains.floats(), domains.floats()),
      tolerance: tolerances.decision({
        k: 1,
        scale: scales.terms,
        margin: (a, b) => a - b,
        reason: 'Rounding.',
      }),
    };
    const banded = await resultOf(defineMirror({ ...registration, cases: { equal: [1, 1] } }));
    expect([banded.passed, banded.spread.excused]).toEqual([true, 1]);
    const exact = await resultOf(defineMirror({ ...registration, exactCases: { equal: [1, 1] } }));
    expect(exact.mismatches).toMatchObject([{ label: 'equal', expected: 'true', actual: 'false' }]);
  });

  test('of the device rejects the run', async () => {
    const doomed = await requestDevice();
    doomed.destroy();
    await expect(runParity(doomed, [triple])).rejects.toThrow('the device was lost');
  });
});

describe('a compile error', () => {
  const broken = defineSnippet`
    fn broken(x: f32) -> f32 {
      let side = ${vec3Cross}(vec3f(x), vec3f(1.0));
      return side.x + missing;
    }`;

  test('points at its line, once, and fails no other function', async () => {
    const { results } = await runParity(device, [scalar(broken, (x) => x), triple], { cases: 1 });
    expect(results.map(({ problems }) => problems.length)).toEqual([1, 0]);
    expect(results[0].problems[0]).toMatch(/^broken does not compile: .*missing/);
    expect(lineAt(results[0].problems[0])).toContain('return side.x + missing;');
  });

  test('from map points into the dependency that holds it', async () => {
    const caller = defineSnippet`fn caller(x: f32) -> f32 { return ${broken}(x); }`;
    const { message } = await compute.map(caller, [1]).catch((error) => error);
    expect(lineAt(message)).toContain('return side.x + missing;');
    expect(message).toMatch(/\n( +)return side.x \+ missing;\n\1 {16}\^{7}$/);
  });

  test('in code from a file counts the lines of that code', async () => {
    const loaded = defineSnippet(
      '\ufeff// Saved on Windows.\r\nfn loaded(x: f32) -> f32 {\r\n\treturn 1u;\r\n}',
    );
    await expect(compute.map(loaded, [1])).rejects.toThrow(/at line 3 of the code given at \S+run\.test\.ts/);
  });
});

describe('a run', () => {
  test('carries long and mixed results, and keeps helpers of the same name apart', async () => {
    const wide = defineMirror({
      snippet: defineSnippet`
        fn wide(n: i32, x: f32) -> Wide {
          var out = Wide(n < 0, array<i32, 37>(), helper(x));
          for (var i = 0; i < 37; i++) { out.steps[i] = n + i; }
          return out;
        }
        struct Wide { negative: bool, steps: array<i32, 37>, x: f32 }
        fn helper(x: f32) -> f32 { return -x; }`,
      reference: (n, x) => ({ negative: n < 0, steps: Array.from({ length: 37 }, (_, i) => n + i), x: -x }),
      domain: domains.args(domains.integers(-1e6, 1e6), domains.floats()),
      tolerance: tolerances.exact('Nothing is rounded.'),
    });
    const other = scalar(
      defineSnippet`fn other(x: f32) -> f32 { return helper(x); } fn helper(x: f32) -> f32 { return x; }`,
      (x) => x,
    );
    const report = await runParity(device, [wide, other], { cases: 9000 });
    expect(report.passed, formatReport(report)).toBe(true);
  });

  test('reports the true worst error, and counts every case once', async () => {
    const { worst, spread, cases } = await resultOf(triple, { cases: 10_000 });
    const shares = samplesOf(triple, 1, 10_000).map(
      ({ expected: [y] }) => Math.abs(Math.fround(y) - y) / (4 * 2 ** -23 * y),
    );
    expect(worst).toBeCloseTo(Math.max(...shares), 12);
    expect(spread.exact).toBe(shares.filter((share) => share === 0).length);
    expect([cases, spread.bins.reduce((a, b) => a + b, spread.exact)]).toEqual([10_000, 10_000]);
  });

  test("holds twinmath's own functions to the bulk form too", async () => {
    const { sides } = await resultOf(mirrors.find(({ name }) => name === 'vec3Cross'));
    expect(sides.map(({ name }) => name)).toEqual(['compute', 'vertex', 'fragment', 'bulk']);
  });

  test('takes whole operations, and fails one that complains or throws', async () => {
    const operation = (check) => ({ name: 'whole', rule: 'sorted', reason: 'By design.', check });
    const checks = [
      async () => [],
      async (_, seed, cases) => [`${seed} ${cases}`],
      () => Promise.reject(new Error('lost')),
    ];
    const { results } = await runParity(device, checks.map(operation), { seed: 3, cases: 9 });
    expect(results.map(({ passed, problems }) => [passed, ...problems])).toEqual([
      [true],
      [false, '3 9'],
      [false, 'lost'],
    ]);
  });

  test.each([
    [[], {}, 'at least one registration'],
    [[triple.snippet], {}, 'must come from defineMirror'],
    [[triple], { seed: -1 }, 'seed is -1'],
    [[triple], { cases: 0.5 }, 'cases is 0.5'],
  ])('refuses bad arguments (%#)', async (list, options, message) => {
    await expect(runParity(device, list, options)).rejects.toThrow(message);
  });

  test('gives a page in which names and reasons stay text', async () => {
    const evil = '"><img src=x onerror=alert(1)>';
    const tolerance = tolerances.floats({ k: 4, scale: { ...scales.result, name: evil }, reason: evil });
    const report = await runParity(
      device,
      [scalar(triple.snippet, (x) => x, { tolerance, cases: { [evil]: [1] } })],
      { cases: 1 },
    );
    const page = reportPage({
      ...report,
      adapter: { name: evil, software: true },
      results: [{ ...report.results[0], name: evil }],
    });
    expect(page).not.toContain('<img');
    expect(page).toContain('<h3>&#34;&#62;&#60;img src=x');
  });
});

test('a compatibility-mode device passes a right mirror and fails a wrong one, in all three stages', async () => {
  const compatible = await (await requestAdapter({ featureLevel: 'compatibility' })).requestDevice();
  expect(compatible.limits.maxStorageBuffersInVertexStage).toBe(0);
  const own = mirrors.find(({ name }) => name === 'mat4Multiply');
  const { results } = await runParity(compatible, [place, own, packColor], { cases: 600 });
  compatible.destroy();
  expect(results.flatMap(({ problems }) => problems)).toEqual([]);
  const stages = (fails) => ['compute', 'vertex', 'fragment'].map((name) => [name, fails]);
  expect(
    results.map(({ sides }) => sides.slice(0, 3).map(({ name, mismatchCount }) => [name, mismatchCount > 0])),
  ).toEqual([stages(false), stages(false), stages(true)]);
});

test('nothing in a registration is passed over', async () => {
  const { snippet, reference } = triple;
  expect(() => scalar(snippet, reference, { case: {} })).toThrow('the nearest is "cases"');
  expect(() => scalar(snippet, reference, { cases: new Map([['one', [1]]]) })).toThrow('cases is a Map');
  await expect(runParity(device, [{ ...triple, edge: triple.domain }])).rejects.toThrow('unknown key "edge"');
  const drawsNaN = scalar(snippet, reference, { edges: (random) => [random.magnitude(0, 1)] });
  expect((await resultOf(drawsNaN)).problems.join()).toContain('magnitude: the range is 0 to 1');
  const boxed = scalar(
    defineSnippet`fn boxed(x: f32) -> Box { return Box(x); } struct Box { size: f32 }`,
    (size) => ({ size }),
    { tolerance: tolerances.fields({ size: close, weight: close }) },
  );
  expect((await resultOf(boxed)).problems.join()).toContain('unknown key "weight"');
});

test('a scale may name a field at any depth', async () => {
  const scaledBy = (...names) =>
    scalar(
      defineSnippet`fn sum(o: Outer) -> f32 { return o.inner.a + o.inner.b; }
        struct Inner { a: f32, b: f32 } struct Outer { id: u32, inner: Inner }`,
      ({ inner }) => inner.a + inner.b,
      {
        domain: (random) => [
          { id: random.u32(), inner: { a: random.between(-1, 1), b: random.between(0, 1) } },
        ],
        tolerance: tolerances.floats({ k: 2, scale: scales.inputs(...names), reason: 'One sum.' }),
      },
    );
  expect((await resultOf(scaledBy('o.inner'))).passed).toBe(true);
  expect((await resultOf(scaledBy('o.inner.a', 'o.inner.b'))).passed).toBe(true);
  expect((await resultOf(scaledBy('o.inner.c'))).problems.join()).toContain('sum has no field o.inner.c');
});

test.each(['floats', 'orientation'])(
  'an infinite reference fails under %s, and the report says why',
  async (kind) => {
    const pole = scalar(defineSnippet`fn pole(x: f32) -> f32 { return 1.0 / max(x, 0.5); }`, (x) => 1 / x, {
      cases: { zero: [0] },
      tolerance: tolerances[kind]({ k: 4, scale: scales.result, reason: 'One division.' }),
    });
    const { mismatches } = await resultOf(pole);
    expect(mismatches).toMatchObject([
      { label: 'zero', note: expect.stringContaining('the reference is not finite') },
    ]);
  },
);

test.each([
  [() => domains.floats(0, 1), 'use domains.between'],
  [() => domains.magnitudes(-1, 1), 'above 0'],
  [() => domains.vec2s(0, 1), 'domains.vec2s'],
  [() => domains.vec3s(1, Infinity), 'finite'],
  [() => domains.vec4s(NaN), 'finite'],
  [() => domains.vec3Pairs(0), 'domains.vec3Pairs'],
  [() => domains.between(1), '1 to undefined'],
  [() => domains.between(2, 1), 'the lower first'],
  [() => domains.integers(0.2, 0.8), 'whole'],
  [() => domains.oneOf(), 'argument 1 is undefined'],
  [() => domains.args([domains.u32s]), 'argument 1 is an Array'],
  [() => domains.together(), 'argument 1 is undefined'],
  [() => domains.denseMatrices(), 'size is undefined'],
  [() => domains.unevenMatrices(0), 'size is 0'],
  [() => domains.singularMatrices(1), 'size is 1'],
  [() => domains.args(domains.floats)(new Random(1)), 'domains.floats makes a domain, so it must be called'],
  [() => scales.inputs(), 'one or more parameters'],
  [() => scales.product(), 'argument 1 is undefined'],
  [() => scales.larger(scales.unit, 2), 'argument 2 is 2'],
  [() => tolerances.decision({ k: 1, scale: scales.unit, reason: 'None.' }), 'margin is undefined'],
  [() => tolerances.fields({ size: 4 }), 'size is 4'],
  [() => tolerances.fields(), 'byName is undefined'],
  [() => tolerances.floats(), 'it must be { k, scale, precision, reason }'],
  [() => tolerances.floats({ k: '4', scale: scales.unit, reason: 'None.' }), 'k = "4"'],
  [() => tolerances.floats({ k: 4, scale: scales.unit, reason: 4 }), 'has no reason'],
  [() => tolerances.exact(1e-6), 'has no reason'],
])('%s is refused', (make, message) => {
  expect(make).toThrow(message);
});
