import { describe, expect, test } from 'vitest';
import {
  assertParity,
  defineKernelMirror,
  defineMirror,
  domains,
  formatReport,
  poison,
  reportPage,
  runParity,
  scales,
  tolerances,
} from 'twinmath/parity';
import { defineSnippet } from 'twinmath/wgsl';
import { device, watchDevice } from '../../harness/tests/support/gpu.ts';

const exact = tolerances.exact('They are integers.');
const rounded = tolerances.floats({ k: 4, scale: scales.result, reason: 'One product.' });
const list = (length, draw) => Array.from({ length }, draw);
const shader = (input, output, body) => `
  @group(0) @binding(0) var<storage> input: ${input};
  @group(0) @binding(1) var<storage, read_write> output: ${output};
  @compute @workgroup_size(16) fn main(@builtin(global_invocation_id) id: vec3u) { let i = id.x; ${body} }`;
const floats = (body) => shader('array<f32>', 'array<f32>', body);

const tripled = {
  code: floats('output[i] = 3 * input[i];'),
  bindings: (random) => ({ input: list(16, () => random.between(1, 2)) }),
  workgroups: 1,
  reference: ({ input }) => ({ output: input.map((x) => 3 * x) }),
  tolerance: rounded,
};
const run = (changes, options) =>
  runParity(device, [defineKernelMirror({ ...tripled, ...changes })], { cases: 256, ...options });
const passes = async (changes) => expect(formatReport(await run(changes))).toMatch(/^1 of 1 agree/);
async function fails(changes, ...texts) {
  const report = await run(changes);
  expect(report.passed).toBe(false);
  for (const text of texts) expect(formatReport(report)).toMatch(text);
}

describe('buffers', () => {
  test('structs, matrices, fixed arrays and attributes lie where the compiler puts them', () =>
    passes({
      code: `const N = 2; alias Pair = array<vec3i, N>;
        struct Inner { m: mat3x3f, @align(32) pair: Pair, @size(12) length: u32, v: vec2f }
        struct Outer { tag: u32, items: array<Inner> }
        ${shader('Outer', 'Outer', 'if (i == 0) { output.tag = arrayLength(&input.items); } if (i < 3) { let a = input.items[i]; output.items[i] = Inner(transpose(a.m), Pair(a.pair[1], a.pair[0]), a.length, a.v.yx); }')}`,
      bindings: (random) => ({
        input: {
          tag: 0,
          items: list(3, () => ({
            m: list(9, () => random.gaussian()),
            pair: list(2, () => list(3, () => random.integer(-9, 9))),
            length: random.u32(),
            v: domains.vec2s()(random),
          })),
        },
      }),
      reference: ({ input }) => ({
        output: {
          tag: 3,
          items: input.items.map(({ m, pair, length, v }) => ({
            m: m.map((_, k) => m[3 * (k % 3) + Math.floor(k / 3)]),
            pair: pair.toReversed(),
            length,
            v: v.toReversed(),
          })),
        },
      }),
      tolerance: exact,
    }));

  test('a typed array holds vectors tightly packed', () =>
    passes({
      code: shader('array<vec3f>', 'array<vec3f>', 'output[i] = 3 * input[i];'),
      bindings: (random) => ({ input: Float32Array.from(list(48, () => random.between(1, 2))) }),
    }));

  test('groups may have gaps, and what an entry point does not use needs no value', () =>
    passes({
      code: `const GROUP = 1 + 2;
        @group(GROUP) @binding(7) var<storage> input: array<f32>;
        @binding(0) @group(1) var<storage, read_write> output: array<f32>;
        @group(1) @binding(0) var<storage, read_write> other: array<u32>;
        @group(0) @binding(0) var depth: texture_depth_2d;
        @id(5) override factor: f32; override size = 4u; override negate = true;
        fn scaled(depth: f32) -> f32 { let other = depth * factor; return select(other, -other, negate); }
        @compute @workgroup_size(1) fn clear() { other[0] = 0; }
        @fragment fn show() -> @location(0) vec4f { return vec4f(textureLoad(depth, vec2u(), 0)); }
        @compute @workgroup_size(size) fn main(@builtin(local_invocation_index) i: u32) { output[i] = scaled(input[i]); }`,
      entryPoint: 'main',
      overrides: { factor: 3, size: 16, negate: false },
    }));

  test('entry points run in order', () =>
    passes({
      code: `${floats('output[i] = input[i];')}
        @compute @workgroup_size(1) fn triple(@builtin(workgroup_id) id: vec3u) { output[id.x] *= 3; }`,
      entryPoint: ['main', 'triple'],
      workgroups: (_, entryPoint) => (entryPoint === 'main' ? 1 : 16),
    }));

  test('an element that is never written fails, even where the answer is zero', () =>
    fails(
      {
        code: floats('if (i != 9) { output[i] = 3 * input[i]; }'),
        reference: ({ input }) => ({ output: input.map((x, i) => (i === 9 ? 0 : 3 * x)) }),
      },
      '2 of 32 elements disagree',
      'output[9] still holds poison',
    ));

  test('an output that the kernel never names fails', () =>
    fails({ code: floats('_ = input[i];') }, 'output[0] still holds poison'));

  test('a named case runs, and a replay reaches the first failure', async () => {
    const code = floats('output[i] = select(3 * input[i], 0, input[i] > 1.995);');
    await fails({ code, cases: { large: { input: list(16, () => 5) } } }, 'case "large"');
    const [{ replay, mismatches }] = (await run({ code }, { cases: 8192, seed: 3 })).results;
    const cases = Number(/cases: (\d+)/.exec(replay)[1]);
    expect(cases).toBeGreaterThan(1);
    expect((await run({ code }, { cases, seed: 3 })).results[0].mismatches[0]).toEqual(mismatches[0]);
    expect((await run({ code }, { cases: cases - 1, seed: 3 })).passed).toBe(true);
  });

  test('everything that it makes on the device is destroyed', async () => {
    const watched = watchDevice();
    await assertParity(watched.device, [defineKernelMirror(tripled)], { cases: 256 });
    expect([watched.alive.size, watched.made.createComputePipeline]).toEqual([0, 1]);
  });
});

describe('nothing goes unchecked', () => {
  const code = `@group(0) @binding(2) var<storage, read_write> scratch: u32;
    ${floats('output[i] = 3 * input[i]; if (i == 0) { scratch = 7; }')}`;

  test('an output that the reference leaves out', () => fails({ code }, 'The kernel can write scratch'));

  test('a binding that must stay as it is', () =>
    fails(
      { code, bindings: (random) => ({ ...tripled.bindings(random), scratch: 1 }) },
      'scratch was written, but the reference leaves it alone',
    ));

  test('elements past the end of the result', () =>
    fails(
      {
        bindings: (random) => ({ ...tripled.bindings(random), output: poison(16) }),
        reference: ({ input }) => ({ output: input.slice(0, 15).map((x) => 3 * x) }),
      },
      'output[15] was written',
    ));

  test('a field that the reference leaves out', async () => {
    const changes = (body) => ({
      code: `struct S { a: f32, pad: f32 } ${shader('array<f32>', 'array<S>', body)}`,
      reference: ({ input }) => ({ output: input.map((x) => ({ a: 3 * x })) }),
    });
    await passes(changes('output[i].a = 3 * input[i];'));
    await fails(changes('output[i] = S(3 * input[i], 0);'), 'output[0].pad was written');
  });

  test('unless the user says so, which the report repeats', async () => {
    const report = await run({ code, unchecked: { scratch: 'It is <b>scratch</b>.' } });
    expect(report.passed).toBe(true);
    expect(reportPage(report)).toContain('scratch: not checked');
    expect(reportPage(report)).not.toContain('<b>scratch');
  });
});

describe('unordered output', () => {
  const appended = (value) => ({
    code: `struct Queue { count: atomic<u32>, items: array<f32> }
      ${shader('array<f32>', 'Queue', `let x = input[15 - i]; if (x > 1.3) { output.items[atomicAdd(&output.count, 1)] = ${value}; }`)}`,
    bindings: (random) => ({ ...tripled.bindings(random), output: { count: 0, items: poison(16) } }),
    reference({ input }) {
      const items = input.filter((x) => x > Math.fround(1.3)).map((x) => 3 * x);
      return { output: { count: items.length, items } };
    },
    tolerance: { output: rounded, 'output.count': exact },
    unordered: ['output.items'],
  });

  test('passes in any order', () => passes(appended('3 * x')));
  test('fails in order', () => fails({ ...appended('3 * x'), unordered: [] }, 'in output.items['));
  test('fails if one element stands in for the others', () =>
    fails(appended('3 * max(input[0], x)'), "in any order, output.items lacks the reference's element"));
});

describe('textures', () => {
  const copy = (
    format,
    type,
    channels,
    draw,
    size = { width: 3, height: 5 },
    shape = '2d',
    at = 'id.xy',
  ) => ({
    code: `@group(0) @binding(0) var input: texture_${shape}<${type}>;
      @group(0) @binding(1) var output: texture_storage_${shape}<${format}, write>;
      @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
        textureStore(output, ${at}, textureLoad(input, ${at}, 0));
      }`,
    bindings(random) {
      const texel = () => (channels === 1 ? draw(random) : list(channels, () => draw(random)));
      return {
        input: {
          format,
          ...size,
          texels: list(
            Object.values(size).reduce((a, b) => a * b),
            texel,
          ),
        },
      };
    },
    workgroups: Object.values(size),
    reference: ({ input }) => ({ output: input }),
    tolerance: exact,
  });
  const volume = { width: 2, height: 3, depthOrArrayLayers: 4 };

  test.each([
    ['rgba8snorm', 'f32', 4, domains.between(-1, 1)],
    ['rgba16float', 'f32', 4, domains.floats(0.01, 100)],
    ['r32float', 'f32', 1, domains.floats()],
    ['rgba8sint', 'i32', 4, domains.integers(-128, 127)],
    ['rg32uint', 'u32', 2, domains.u32s],
    ['r32sint', 'i32', 1, domains.integers(-9, 9), { width: 70 }, '1d', 'id.x'],
    ['rgba16uint', 'u32', 4, domains.integers(0, 65535), volume, '3d', 'id'],
    ['rgba8unorm', 'f32', 4, domains.between(0, 1), volume, '2d_array', 'id.xy, id.z'],
  ])('a copy in %s passes, and fails where it stops short', async (...args) => {
    const changes = copy(...args);
    await passes(changes);
    await fails(
      { ...changes, workgroups: changes.workgroups.with(0, 1) },
      /output\(1, 0(, 0)?\).* still holds poison/,
    );
  });

  test('rounding to the format is allowed for, and one step more is not', async () => {
    const changes = copy('rgba8unorm', 'f32', 4, domains.between(0, 1));
    const brightened = (bias) => ({
      ...changes,
      code: changes.code.replace('0));', `0) * 1.37 + ${bias});`),
      reference: ({ input }) => ({
        output: { ...input, texels: input.texels.map((texel) => texel.map((c) => c * 1.37)) },
      }),
      tolerance: rounded,
    });
    await passes(brightened('0'));
    await fails(brightened('0.5 / 255'), /error .* in output\(\d, \d\)\[\d]/);
  });

  test('a linear sampler filters', () =>
    passes({
      code: `@group(0) @binding(0) var image: texture_2d<f32>; @group(0) @binding(1) var linear: sampler;
        @group(0) @binding(2) var<storage, read_write> output: f32;
        @compute @workgroup_size(1) fn main() { output = textureSampleLevel(image, linear, vec2f(0.5), 0).r; }`,
      bindings: (random) => ({
        image: { format: 'r8unorm', width: 2, texels: list(2, () => random.between(0.5, 1)) },
        linear: { magFilter: 'linear', minFilter: 'linear' },
      }),
      reference: ({ image: { texels } }) => ({ output: (texels[0] + texels[1]) / 2 }),
      tolerance: tolerances.floats({
        k: 1,
        precision: 2 ** -8,
        scale: scales.unit,
        reason: 'Filters have 8 bits.',
      }),
    }));
});

describe('tolerances', () => {
  const within = (scale, k = 4) => tolerances.floats({ k, scale, reason: 'Rounding.' });

  test('terms covers cancellation between elements, and inputs names a binding', async () => {
    const changes = {
      code: floats('output[i] = 3 * input[i] - 3.001 * input[(i + 1) % 16];'),
      reference: ({ input }) => ({
        output: input.map((x, i) => 3 * x - Math.fround(3.001) * input[(i + 1) % 16]),
      }),
    };
    await fails(changes, 'where the bound is');
    await passes({ ...changes, tolerance: within(scales.terms) });
    await passes({ ...changes, tolerance: within(scales.inputs('input'), 8) });
  });

  test('a margin gets the bindings and the index', async () => {
    const changes = {
      code: shader('array<f32>', 'array<u32>', 'output[i] = u32(input[i] >= 1.5);'),
      reference: ({ input }) => ({ output: input.map((x) => Number(x > 1.5)) }),
      cases: { 'on the boundary': { input: list(16, (_, i) => 1 + i / 16) } },
    };
    const margin = ({ input }, i) => input[i] - 1.5;
    await fails({ ...changes, tolerance: exact }, 'output[8]');
    await passes({
      ...changes,
      tolerance: tolerances.decision({ margin, k: 2, scale: scales.terms, reason: 'A tie.' }),
    });
  });

  test('one that is too wide is refused', () =>
    fails(
      {
        code: floats('output[i] = 1e-4 * input[i];'),
        reference: ({ input }) => ({ output: input.map((x) => 1e-4 * x) }),
        tolerance: within(scales.unit, 64),
      },
      'output: The tolerance is too wide',
    ));

  test('one that a kernel could meet by doing nothing is refused', () =>
    fails(
      {
        code: floats('output[i] += 1e-7 * input[i];'),
        bindings: (random) => ({ ...tripled.bindings(random), output: tripled.bindings(random).input }),
        reference: ({ input, output }) => ({ output: output.map((x, i) => x + 1e-7 * input[i]) }),
      },
      'left as it was',
    ));

  test('a registration that cannot fail is refused', async () => {
    await fails({ unchecked: { output: 'None.' } }, 'so nothing can fail');
    await fails({ bindings: () => ({ input: list(16, () => 1) }) }, 'Every random case has the same result');
  });
});

describe('faults of use', () => {
  test("a compile error is at the user's line", () =>
    fails(
      { code: floats('output[i] = 3 * inptu[i];') },
      /main does not compile: .*inptu/,
      'at line 4 of main',
      /defined at .*kernels\.test\.ts:\d+/,
    ));

  test.each([
    [{ code: 'struct S { a: f32' }, 'does not compile'],
    [{ code: 'fn f() {}' }, 'no @compute entry point'],
    [
      { code: `${tripled.code} @compute @workgroup_size(1) fn b() {}` },
      'entryPoint is undefined; it must be main or b',
    ],
    [{ overrides: { size: 1 } }, 'overrides has the unknown key "size"'],
    [{ bindings: () => ({}) }, 'bindings.input is missing'],
    [{ bindings: () => ({ inptu: [1] }) }, 'bindings has the unknown key "inptu"'],
    [{ bindings: () => ({ input: [] }) }, 'bindings.input has 0 elements; it must have 1'],
    [{ bindings: () => ({ input: [1, '2'] }) }, 'bindings.input[1] is "2"'],
    [{ bindings: () => ({ input: poison(2) }) }, 'bindings.input[0] is missing'],
    [{ reference: () => undefined }, "the reference's result is undefined"],
    [{ reference: ({ input }) => ({ input }) }, 'gives input, which the shader cannot write'],
    [{ workgroups: 1.5 }, 'A count of workgroups is 1.5'],
    [{ workgroups: 1e6 }, 'the device refuses it'],
    [{ unordered: ['outptu'] }, 'unordered names "outptu"'],
    [{ tolerance: { input: exact } }, 'tolerance names "input"'],
    [
      {
        code: shader('array<f32>', 'array<atomic<u32>>', 'atomicAdd(&output[i], u32(input[i]));'),
        reference: () => ({ output: [1] }),
      },
      'output[0] has an atomic',
    ],
  ])('%#: %j', (changes, text) => fails(changes, text));

  test.each([
    [{ code: 5 }, 'code is 5'],
    [{ name: 'a; b' }, 'it must be one word'],
    [{ bindings: {} }, 'bindings is an Object'],
    [{ tolerance: { output: 1 } }, 'tolerance.output is 1'],
    [{ unchecked: { output: '' } }, 'the reason why'],
  ])('defineKernelMirror refuses %j', (changes, text) =>
    expect(() => defineKernelMirror({ ...tripled, ...changes })).toThrow(text),
  );

  test.each([
    [tripled.code, 'main is a whole compute shader'],
    [`struct S { a: f32 } ${tripled.code}`, 'the snippet is a whole compute shader'],
    [
      '@group(0) @binding(0) var<storage> table: array<f32>; fn at(i: u32) -> f32 { return table[i]; }',
      'at uses the binding table',
    ],
    [
      'fn at(i: u32) -> vec4f { return textureLoad(image, i, 0); } @group(0) @binding(0) var image: texture_1d<f32>;',
      'at uses the binding image',
    ],
  ])('defineMirror points to defineKernelMirror: %#', (code, text) => {
    const registration = {
      snippet: defineSnippet(code),
      reference: () => 0,
      domain: () => [],
      tolerance: exact,
    };
    expect(() => defineMirror(registration)).toThrow(new RegExp(`${text}.* use defineKernelMirror`));
  });
});

test('a kernel is never said to pass at worst', async () => {
  const report = await run({}, { worstCase: true });
  expect(report.results[0]).toMatchObject({ passed: true, notRunOn: 'worst case' });
  expect(formatReport(report)).toMatch(/0 of them on the worst-case side too[^]*was not simulated/);
  await expect(assertParity(null, [defineKernelMirror(tripled)], { worstCase: true })).rejects.toThrow(
    'needs a device',
  );
});

test('assertParity throws the report, and refuses an empty list', async () => {
  const wrong = { code: floats('output[i] = input[i];') };
  const report = await run(wrong);
  await expect(
    assertParity(device, [defineKernelMirror({ ...tripled, ...wrong })], { cases: 256 }),
  ).rejects.toThrow(formatReport(report).split('\n').slice(2).join('\n'));
  await expect(assertParity(device, [])).rejects.toThrow('assertParity: mirrors is an Array of length 0');
});
