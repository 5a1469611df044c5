import { describe, expect, test } from 'vitest';
import { assertParity, defineKernelMirror, defineMirror, formatReport, poison } from 'twinmath/parity';
import { defineSnippet } from 'twinmath/wgsl';
import { device } from '../../harness/tests/support/gpu.ts';
import { exact, fails, floats, run, shader, tripled } from '../../harness/tests/support/kernels.ts';

describe('faults of use', () => {
  test("a compile error is at the user's line", () =>
    fails(
      { code: floats('output[i] = 3 * inptu[i];') },
      /main does not compile: .*inptu/,
      'at line 4 of main',
      /defined at .*kernels\.ts:\d+/,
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
    [
      { bindings: () => ({ inptu: [1] }) },
      'bindings has the unknown key "inptu"; its keys are input, output. Did you mean input?',
    ],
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
