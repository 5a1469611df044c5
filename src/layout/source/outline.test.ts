import { array, checkUniforms, layoutOf, mat4x4f } from 'twinmath/layout';
import { weslBundle } from 'twinmath/wesl';
import { expect, test } from 'vitest';

test.each([
  ['/* see shaders/*.wgsl */\nvar<uniform> u: array<f32, 4>;', 'a comment is never closed'],
  ['uniform x: f32;', "expected a declaration, found 'uniform'"],
  ['@group(0) @binding(0) var<unifrom> x: f32;', "found 'unifrom'"],
  ['@group(0) @binding(0) var x: array<f32, 4>;', 'x has no address space'],
  ['#include "common.wgsl"', "found '#'"],
  ['${uniforms}', "found '$'"],
  ['Struct S { a: f32 }', "found 'Struct'"],
  ['const N = 4 uniform x: f32;', "expected ';'"],
  ['fn f() { if true {\n}', "this '{' is never closed"],
  ['fn f() { (] }', "this ']' closes nothing"],
  ['import a::*;', 'a name to import'],
])('a source with %j is not passed as checked', (text, cause) => {
  expect(checkUniforms(`const A = 1;\n${text}`)).toMatchObject([
    { kind: 'unreadable', line: 2, cause: expect.stringContaining(cause) },
  ]);
});

test('every kind of declaration is accounted for', () => {
  const source = `enable f16; requires a, b; diagnostic(off, derivative_uniformity);;
    alias T = texture_2d<f32>; @group(0) @binding(0) var t: T; var s: sampler;
    var<storage, read_write> b: array<u32>; var<private> p = array(1, 2); @id(0) override o: f32 = 1;
    const_assert 1 < 2; struct S { a: f32, }; @fragment fn f(@location(0) a: f32) -> @location(0) vec4f {}
    /* /* */ */ // /*`;
  for (const text of [source, '', weslBundle.modules['lib.wgsl']]) expect(checkUniforms(text)).toEqual([]);
});

test('a uniform over 65,536 bytes is not portable', () => {
  expect(checkUniforms('var<uniform> u: array<mat4x4f, 1024>;')).toEqual([]);
  expect(checkUniforms('struct S { m: array<mat4x4f, 2000> }\nvar<uniform> u: S;')).toMatchObject([
    { kind: 'unportable', line: 2, cause: expect.stringContaining('128000 bytes') },
  ]);
  expect(() => layoutOf(array(mat4x4f, 1025), 'uniform')).toThrow('may take 65536');
});
