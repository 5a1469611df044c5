// The shape of a kernel, its loops and its limits. src/compile/random-programs.test.ts checks what it means against Dawn.

import binaryen from 'binaryen';
import * as bulk from 'twinmath/bulk';
import { compileSnippet } from 'twinmath/compile';
import { defineSnippet } from 'twinmath/wgsl';
import { describe, expect, test } from 'vitest';
import { runOnSimd } from '../../../harness/tests/support/simd.ts';
import { TypedModule } from '../../wgsl/tree/module.ts';
import { kernelOfEntry } from '../entry.ts';

const kernelOf = (source) => kernelOfEntry(new TypedModule(source).function('f'));

test('lanes that are not on the path do not keep a loop going', () => {
  const source = `fn f(n: u32) -> u32 { if n % 2 == 1 { return 99; } return halve(n); }
    fn halve(n: u32) -> u32 { var k = 0u; while 2 * k != n { k++; } return k; }`;
  expect([...runOnSimd(source, [Uint32Array.of(1, 8, 3, 0, 6)])]).toEqual([99, 4, 99, 0, 3]);
});

test('lanes past the last element do not keep a loop going', () => {
  const source = 'fn f(x: f32) -> f32 { var a = x; while a < 1.0 { a *= 2.0; } return a; }';
  // This leaves zeros in the window.
  bulk.vec4Add(new Float32Array(16_384), new Float32Array(16_384));
  const values = Float32Array.of(0.75, 0.5, 3, 0.375, 0.25);
  expect([...runOnSimd(source, [values])]).toEqual([1.5, 1, 3, 1.5, 1]);
  const picked = { data: Float32Array.of(0, 0.75), indices: [1, 1, 1, 1, 1] };
  expect([...runOnSimd(source, [picked])]).toEqual([1.5, 1.5, 1.5, 1.5, 1.5]);
});

test('an index that is out of range reaches the last element, in every form', () => {
  const source =
    'fn f(i: i32) -> vec2i { var a = array(1, 2, 3); let old = a[i]; a[i] = 9; return vec2(old, a[2]); }';
  expect([...runOnSimd(source, [Int32Array.of(0, 3, -1)])]).toEqual([1, 3, 3, 9, 3, 9]);
  expect([3, -1].flatMap((i) => compileSnippet(defineSnippet(source))(i))).toEqual([3, 9, 3, 9]);
});

test("a function whose name starts with pack keeps its NaN, unlike twinmath's own", () => {
  expect(runOnSimd('fn packed(x: f32) -> f32 { return x + 1; }', [Float32Array.of(NaN)])[0]).toBeNaN();
});

describe('the code', () => {
  const textOf = (body, parameters = 'v: vec4f') =>
    binaryen
      .readBinary(Buffer.from(kernelOf(`fn f(${parameters}) -> vec4f { ${body} }`).kernel.base64, 'base64'))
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

  test('work on one argument alone is behind a test of whether that is broadcast', () => {
    const indentOf = (text, name) => RegExp(`( *)\\(local.set \\S+\\s+\\(${name}`).exec(text)[1].length;
    const text = textOf('let s = length(w); return v * (s + s);', 'v: vec4f, w: vec4f');
    expect(indentOf(text, 'f32x4.add')).toBeGreaterThan(/( *)\(br_if/.exec(text)[1].length);
  });
});

describe('a function that is past a limit runs as JavaScript', () => {
  const repeated = (count, part) => Array.from({ length: count }, (_, i) => part(i)).join('\n');
  test.each([
    [
      '64 elements under a computed index',
      'var a: array<u32, 1024>; for (var i = 0u; i < 1024; i++) { a[i] = i * i; } return a[n];',
      [4, 9],
    ],
    [
      '256 levels',
      `switch n { ${repeated(999, (i) => `case ${i} { return ${2 * i}; }`)} default { return 0; } }`,
      [4, 6],
    ],
    ['256 levels', `${repeated(999, (i) => `if n == ${i} { return n * ${i}; }`)} return 0;`, [4, 9]],
    [
      '1000000 steps',
      `if n > 9 { return g0(n); } return n; } ${repeated(40, (i) => `fn g${i}(n: u32) -> u32 { return g${i + 1}(n) + g${i + 1}(n); }`)}
      fn g40(n: u32) -> u32 { return n;`,
      [2, 3],
    ],
  ])('%s', (limit, body, expected) => {
    const source = `fn f(n: u32) -> u32 { ${body} }`;
    expect(kernelOf(source).reason).toContain(`limit of ${limit}`);
    expect([...bulk.map(compileSnippet(defineSnippet(source)), [Uint32Array.of(2, 3)])]).toEqual(expected);
  });

  test('an element that does not fit in the window', () => {
    const last = compileSnippet(defineSnippet('fn f(a: array<f32, 5000>) -> f32 { return a[4999]; }'));
    expect([...bulk.map(last, [Float32Array.from({ length: 10_000 }, (_, i) => i)])]).toEqual([4999, 9999]);
  });
});

test.each(['6u', 'n'])('five nested loops up to %s run on SIMD', (limit) => {
  const loops = Array.from('abcde', (name) => `for (var ${name} = 0u; ${name} < ${limit}; ${name}++) {`);
  const source = `fn f(n: u32) -> u32 { var sum = 0u; ${loops.join(' ')} sum += n; }}}}} return sum; }`;
  expect([...runOnSimd(source, [Uint32Array.of(6, 0)])]).toEqual([6 ** 6, 0]);
});
