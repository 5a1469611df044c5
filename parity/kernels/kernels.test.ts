import { describe, expect, test } from 'vitest';
import {
  assertParity,
  defineKernelMirror,
  domains,
  poison,
  reportPage,
  scales,
  tolerances,
} from 'twinmath/parity';
import { watchDevice } from '../../harness/tests/support/gpu.ts';
import {
  exact,
  fails,
  floats,
  list,
  passes,
  rounded,
  run,
  shader,
  tripled,
} from '../../harness/tests/support/kernels.ts';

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
      /output += 16 elements\n/,
      'output[9] still holds poison',
      'with 2 random dispatches each from seed 1',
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
  test('takes a tolerance by fields', () =>
    passes({ ...appended('3 * x'), tolerance: tolerances.fields({ count: exact, items: rounded }) }));
  test('fails in order', () => fails({ ...appended('3 * x'), unordered: [] }, 'in output.items['));
  test('fails if one element stands in for the others', () =>
    fails(appended('3 * max(input[0], x)'), "in any order, output.items lacks the reference's element"));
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
