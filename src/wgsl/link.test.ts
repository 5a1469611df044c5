import * as math from 'twinmath';
import { expect, test } from 'vitest';
import { device } from '../../harness/tests/support/gpu.ts';
import * as shader from './index.ts';
import { signatureOf } from './signature.ts';
import { isSnippet } from './snippet.ts';

const { defineSnippet, link, wgsl } = shader;

async function errorsIn(code) {
  device.pushErrorScope('validation');
  const module = device.createShaderModule({ code });
  await device.popErrorScope();
  return (await module.getCompilationInfo()).messages.map(({ message }) => message);
}

test('the tag keeps the text in place and adds each dependency once', async () => {
  const code = wgsl`diagnostic(off, derivative_uniformity);
fn f() -> f32 { return ${shader.scalarSin}(${0.5}) + ${shader.scalarCos}(1.0) + ${shader.scalarSin}(2.0); }`;
  expect(code.split('\n')[1]).toBe(
    'fn f() -> f32 { return scalarSin(0.5) + scalarCos(1.0) + scalarSin(2.0); }',
  );
  expect(code.match(/^fn \w+/gm)).toEqual([
    'fn f',
    'fn _turns',
    'fn _sinCos',
    'fn scalarSin',
    'fn scalarCos',
  ]);
  expect(await errorsIn(code)).toEqual([]);
});

test('the whole library compiles, also twice in one module under a prefix', async () => {
  const all = Object.values(shader).filter(isSnippet);
  expect(await errorsIn(link(all) + link(all, { prefix: 'tm_' }))).toEqual([]);
});

test('a prefix leaves members and comments alone', () => {
  const size = defineSnippet`const size = 2.0;`;
  const box = defineSnippet`struct Box { size: f32 }`;
  const grow = defineSnippet`fn grow(b: ${box}) -> f32 { return b.size * ${size}; } // size`;
  expect(link([grow], { prefix: 'my' })).toBe(
    'struct myBox { size: f32 }\nconst mysize = 2.0;\nfn mygrow(b: myBox) -> f32 { return b.size * mysize; } // size\n',
  );
});

test('misuse names its cause', () => {
  expect(() => wgsl`${math.scalarSin}`).toThrow("Import it from 'twinmath/wgsl'");
  expect(() => wgsl`${undefined}`).toThrow('value 1 is undefined');
  expect(() => link([shader.scalarSin], { prefix: 'a b' })).toThrow('prefix is "a b"');
  expect(() => link([shader.scalarSin, defineSnippet`fn scalarSin() {}`])).toThrow(
    'Two different snippets are named scalarSin',
  );
  expect(() => defineSnippet`// fn nothing()`).toThrow('declares nothing');
});

test.each([
  ['fn f(x: f32) {}', 'it returns nothing'],
  ['fn f(x: ptr<function, f32>) -> f32 {}', 'ptr is not a type'],
  ['fn f(x: A) -> f32 {} alias A = B; alias B = A;', 'in terms of itself'],
  ['fn f(x: array<f32, N>) -> f32 {} override N = 6;', 'N is an override'],
  ['fn f(x: array<f32>) -> f32 {}', 'array<f32> must be a fixed number'],
  ['fn f(x: f32) -> S {} struct S { a: vec2h }', 'vec2h must be a fixed number'],
  ['fn f(x: vec3<', 'found the end of the source'],
])('the header of %s is refused', (code, message) => {
  expect(() => signatureOf(defineSnippet(code))).toThrow(message);
});
