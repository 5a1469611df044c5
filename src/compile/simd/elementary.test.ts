import * as bulk from 'twinmath/bulk';
import { compileSnippet } from 'twinmath/compile';
import { defineSnippet } from 'twinmath/wgsl';
import { expect, test } from 'vitest';
import { simdOnly } from '../../../harness/tests/support/simd.ts';
import { Random } from '../../../parity/runner/random.ts';

const EDGES = [
  0,
  1,
  0.5,
  2,
  10,
  Math.PI,
  Math.PI / 2,
  1 - 2 ** -24,
  1 + 2 ** -23,
  88.7,
  89.4,
  103,
  128,
  1e-40,
  3e38,
  Infinity,
  NaN,
];

/** Both signs of the edges, and of numbers whose sizes are spread over all of f32, or are ordinary. */
function samples(seed, largest = Infinity) {
  const random = new Random(seed, 'elementary');
  const unit = () => random.u32() / 2 ** 32;
  const sizes = Array.from({ length: 2000 }, (_, i) => 2 ** ((2 * unit() - 1) * (i % 4 ? 7 : 127)));
  return Float32Array.from([...EDGES, ...sizes].filter((x) => !(x > largest)).flatMap((x) => [x, -x]));
}

/** The greatest error, in units of the last place of the right f32. */
function worstError(expression, reference, x, y = x) {
  const compiled = compileSnippet(defineSnippet(`fn f(x: f32, y: f32) -> f32 { return ${expression}; }`));
  const errors = Array.from(bulk.map(simdOnly(compiled), [x, y]), (actual, i) => {
    const exact = reference(x[i], y[i]);
    if (actual === Math.fround(exact) || (Number.isNaN(actual) && Number.isNaN(exact))) return 0;
    return Math.abs(actual - exact) / Math.max(2 ** -149, 2 ** (Math.floor(Math.log2(Math.abs(exact))) - 23));
  });
  return Math.max(...errors);
}

test.each(['exp', 'log', 'log2', 'asin', 'acos', 'atan', 'sinh', 'cosh', 'tanh', 'asinh', 'acosh', 'atanh'])(
  '%s is within 4 ULP everywhere',
  (name) => expect(worstError(`${name}(x)`, Math[name], samples(1))).toBeLessThan(4),
);

test.each(['sin', 'cos', 'tan'])('%s is within 4 ULP up to 10,000', (name) => {
  expect(worstError(`${name}(x)`, Math[name], samples(2, 1e4))).toBeLessThan(4);
});

test('sin and cos stay on the unit circle for any finite angle', () => {
  expect(
    worstError('length(vec2(sin(x), cos(x)))', (x) => (Number.isFinite(x) ? 1 : NaN), samples(3)),
  ).toBeLessThan(2);
});

test('exp2, atan2 and ldexp', () => {
  const [x, y] = [samples(4, 3.1e38), samples(5, 3.1e38).reverse()];
  expect(worstError('exp2(x)', (a) => 2 ** a, x)).toBeLessThan(2);
  expect(worstError('atan2(x, y)', Math.atan2, x, y)).toBeLessThan(4);
  const exponents = y.map((_, i) => (i % 601) - 300);
  expect(worstError('ldexp(x, i32(y))', (a, b) => a * 2 ** b, x, exponents)).toBeLessThan(1);
  expect(worstError('ldexp(frexp(x).fract, frexp(x).exp)', (a) => a, x)).toBe(0);
});

test('pow of a negative base is the product, for a constant exponent or any other whole one', () => {
  const x = Float32Array.of(-1e-3, -2, -2, -2, 0, 0, 0, 2, 0.3, -0.3);
  const y = Float32Array.of(5, 3, -2, 0.5, 0, 2, -1, 10, 2.2, 0);
  expect(worstError('pow(x, y)', Math.pow, x, y)).toBeLessThan(32);
  expect(worstError('pow(x, 5.0)', (a) => a ** 5, x)).toBeLessThan(3);
  expect(worstError('pow(x, -2.0)', (a) => a ** -2, x)).toBeLessThan(3);
});

test.each([
  ['sin(x) + cos(x) + exp(x) + cosh(x)', 0, 3],
  ['log(x) + acos(x) + acosh(x) + pow(x, 2.2)', 1, 1],
  ['exp2(x) + log2(x) + pow(2, x)', 8, 515],
  ['tanh(x)', 50, 1],
])('%s is exact at %d', (expression, x, expected) => {
  expect(worstError(expression, () => expected, Float32Array.of(x))).toBe(0);
});
