import { expect, test } from 'vitest';
import { minify } from './minify.ts';

test.each([
  [
    'fn _f(low: vec3u) -> u32 {\n  let x = low.x;\n  return x + _params.low;\n}',
    'fn _f(a:vec3u)->u32{let b=a.x;return b+_params.low;}',
  ],
  ['fn _f(b: f32, a: f32) { let c = a - -b - 1.0 / *p; }', 'fn _f(a:f32,b:f32){let c=b- -a- 1.0/ *p;}'],
  [
    'fn _f(v: f32) { { let min = 0x1p-19f; } _ = min(v, a); }',
    'fn _f(b:f32){{let min=0x1p-19f;}_=min(b,a);}',
  ],
  ['fn _f() { var all: array<u32, 2> = _g(); }', 'fn _f(){var a:array<u32,2> =_g();}'],
  ['struct _S {\n  index: u32,\n  t: f32,\n}', 'struct _S{index:u32,t:f32,}'],
])('%j becomes %j', (code, expected) => {
  expect(minify(code)).toBe(expected);
});
