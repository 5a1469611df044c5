// The built-ins that random programs do not reach, because WGSL lets them round.

import * as bulk from 'twinmath/bulk';
import { compileSnippet } from 'twinmath/compile';
import { defineSnippet } from 'twinmath/wgsl';
import { expect, test } from 'vitest';
import { randomFloats } from '../../../harness/tests/support/data.ts';
import { compute } from '../../../harness/tests/support/gpu.ts';
import { simdOnly, withoutWasm } from '../../../harness/tests/support/simd.ts';

const inputs = [randomFloats(99, 1, 20), randomFloats(99, 1, 5, 2)];

/** Each expression's results from Dawn, and from SIMD, JavaScript in f32 and JavaScript in f64. */
async function resultsOf(type, expressions, args = inputs) {
  const snippet = defineSnippet(`fn f(a: vec3f, b: vec3f) -> All { return All(${expressions.join(', ')}); }
    struct All { ${expressions.map((_, i) => `r${i}: ${type}`).join(', ')} }`);
  const compiled = compileSnippet(snippet);
  const expected = await compute.map(snippet, args);
  const forms = [
    bulk.map(simdOnly(compiled), args),
    bulk.map(withoutWasm(compiled), args),
    bulk.map(
      compiled,
      args.map((arg) => Float64Array.from(arg)),
    ),
  ];
  return expressions.flatMap((text, i) =>
    forms.map((form) => [text, [...form[`r${i}`]], [...expected[`r${i}`]]]),
  );
}

async function expectClose(tolerance, expressions) {
  for (const [text, actual, expected] of await resultsOf('vec3f', expressions)) {
    const errors = actual.map((x, i) => Math.abs(x - expected[i]) / (10 + Math.abs(expected[i])));
    expect(Math.max(...errors), text).toBeLessThan(tolerance);
  }
}

test("arithmetic is within rounding of Dawn's", () =>
  expectClose(1e-6, [
    'a / b',
    'a % (b + 7)',
    'sqrt(a) * inverseSqrt(b)',
    'inverseSqrt(a)',
    'vec3(length(a), distance(a, b), length(-a.x))',
    'normalize(a)',
    'reflect(a, b)',
    'refract(normalize(a - 10), normalize(b), b.x / 3)',
    'smoothstep(-a, b, a - b)',
    'degrees(a) + radians(b)',
    '(mat2x3(a, b) * mat2x2(a.xy, b.yz) - 2 * mat2x3(b, a))[1]',
    'mat3x3(1, 2, 3, 4, 5, 6, 7, 8, 9) * vec3(1.0, 2, 3) + a',
    'vec3(determinant(mat3x3(a / 20, b, b.zxy)), determinant(mat4x4(b.xyzx, a.zyxx / 20, b.zzyx / 5, vec4(1))), 0)',
    'frexp(a).fract + vec3f(frexp(-b).exp)',
    'unpack4x8snorm(bitcast<u32>(a.x)).xyz + unpack4x8unorm(bitcast<u32>(a.y)).wzy',
    'vec3(unpack2x16snorm(bitcast<u32>(-a.x)) + unpack2x16unorm(bitcast<u32>(a.y)), 0)',
    'vec3(unpack2x16float(bitcast<u32>(a.x) & 0xfbfffbff) * 1e4, 0)',
  ]));

// WGSL allows a GPU far more error in these. simd/elementary.test.ts holds them to a few ULP.
test("each elementary function is Dawn's function of that name", () =>
  expectClose(1e-3, [
    ...['exp', 'exp2', 'log', 'log2', 'sin', 'cos', 'atan', 'sinh', 'cosh', 'tanh', 'asinh', 'acosh'].map(
      (name) => `${name}(b)`,
    ),
    ...['tan', 'asin', 'acos', 'atanh'].map((name) => `${name}(b / 4 - 0.8)`),
    'pow(a, b)',
    'atan2(a - 10, b - 3)',
    'quantizeToF16(a)',
  ]));

test("packed codes and saturated conversions are Dawn's", async () => {
  const results = await resultsOf('u32', [
    ...['snorm', 'unorm'].flatMap((format) => [
      `pack4x8${format}(a.xyzx / 8 - 1.25)`,
      `pack2x16${format}(floor(a.xy * 8) / 64 - 1.25)`,
    ]),
    'u32(a.x * 1e20) + u32(-a.x)',
    'u32(i32(a.x * 1e20)) + u32(i32(a.x * -1e20))',
  ]);
  for (const [text, actual, expected] of results) expect(actual, text).toEqual(expected);
});

test('half floats are the nearest, with ties to even', () => {
  const halves = compileSnippet(
    defineSnippet('fn f(v: vec2f) -> vec2f { return unpack2x16float(pack2x16float(v)); }'),
  );
  const values = Float32Array.from(
    { length: 6000 },
    (_, i) => (i % 2 ? -1 : 1) * (2040 + (i % 75) / 2) * 2 ** ((i % 43) - 37),
  );
  const expected = bulk.unpackHalf2(bulk.packHalf2(values));
  expect(bulk.map(simdOnly(halves), [values])).toEqual(expected);
  expect(bulk.map(withoutWasm(halves), [values])).toEqual(expected);
});
