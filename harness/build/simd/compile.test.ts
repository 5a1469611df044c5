// What random programs do not reach: inexact built-ins, refusals, and the shape of the code.

import binaryen from 'binaryen';
import { defineSnippet } from 'twinmath/wgsl';
import { expect, test } from 'vitest';
import { randomFloats } from '../../bench/scene.ts';
import { compute } from '../../tests/support/gpu.ts';
import { runOnSimd } from '../../tests/support/simd.ts';
import { compileKernel, NoSimdError } from './compile.ts';

test.each([
  'a / b',
  'a % (b + 7)',
  'sqrt(a) * inverseSqrt(b)',
  'inverseSqrt(a)',
  'vec3(length(a), distance(a, b), length(-a.x))',
  'normalize(a)',
  'reflect(a, b)',
  'smoothstep(-a, b, a - b)',
  'degrees(a) + radians(b)',
  '(mat2x3(a, b) * mat2x2(a.xy, b.yz) - 2 * mat2x3(b, a))[1]',
])("%s is within rounding of Dawn's", async (expression) => {
  const source = `fn f(a: vec3f, b: vec3f) -> vec3f { return ${expression}; }`;
  const inputs = [randomFloats(99, 1, 20), randomFloats(99, 1, 5, 2)];
  const expected = await compute.map(defineSnippet(source), inputs);
  const errors = runOnSimd(source, inputs).map(
    (x, i) => Math.abs(x - expected[i]) / (10 + Math.abs(expected[i])),
  );
  expect(Math.max(...errors)).toBeLessThan(1e-6);
});

test('a float that is too large for an integer stops at the largest that is also an f32', () => {
  const source = 'fn f(x: f32) -> vec2u { return vec2u(u32(x), u32(i32(x))); }';
  expect([...runOnSimd(source, [Float32Array.of(1e20, -1e20)])]).toEqual([
    0xffffff00,
    0x7fffff80,
    0,
    2 ** 31,
  ]);
});

test('lanes that are not on the path do not keep a loop going', () => {
  const source = `fn f(n: u32) -> u32 { if n % 2 == 1 { return 99; } return halve(n); }
    fn halve(n: u32) -> u32 { var k = 0u; while 2 * k != n { k++; } return k; }`;
  expect([...runOnSimd(source, [Uint32Array.of(1, 8, 3, 0, 6)])]).toEqual([99, 4, 99, 0, 3]);
});

const textOf = (body) =>
  binaryen
    .readBinary(Buffer.from(compileKernel(`fn f(v: vec4f) -> vec4f { ${body} }`, 'f'), 'base64'))
    .emitText();

test('a costly branch is skipped when no lane takes it, and a cheap one is not worth the test', () => {
  expect(textOf('if v.x < 0 { return sqrt(v) / v.w; } return v;')).toMatch(/any_true[^]*sqrt/);
  expect(textOf('if v.x < 0 { return -v; } return v;')).not.toMatch(/any_true/);
});

test('a short loop is unrolled, so that its indices cost nothing', () => {
  const text = textOf('var w = v; for (var i = 1; i < 4; i++) { w[i] += w[i - 1]; } return w;');
  expect(text.match(/\(loop|f32x4\.\w+|bitselect/g)).toEqual([
    '(loop',
    'f32x4.add',
    'f32x4.add',
    'f32x4.add',
  ]);
});

test.each([
  ['pow(x, x)', 'pow'],
  ['f32(f16(x))', 'f16'],
])('%s is refused with its line', (expression, missing) => {
  const compile = () =>
    compileKernel(`fn f(x: f32) -> f32 { return g(x); }\nfn g(x: f32) -> f32 { return ${expression}; }`, 'f');
  expect(compile).toThrow(NoSimdError);
  expect(compile).toThrow(`line 2: g needs ${missing}, which has no SIMD form`);
});
