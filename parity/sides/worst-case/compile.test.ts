// With no liberties, a simulation must mean what Dawn makes of the same code. With them, it must reach the
// bounds of the WGSL specification and stay within them.

import { createCompute } from 'twinmath/compute';
import { Random } from 'twinmath/parity';
import { defineSnippet } from 'twinmath/wgsl';
import { describe, expect, test } from 'vitest';
import { device } from '../../../harness/tests/support/gpu.ts';
import { TypedModule } from '../../../src/wgsl/tree/module.ts';
import { compile } from './compile.ts';
import { GPUS } from './gpus.ts';

const typed = (code) => new TypedModule(code).function('f');

/** For each expression of `a`, `b` and `c`: Dawn's answers, and those of a GPU that takes no liberty. */
async function bothOf(type, expressions, inputs, helpers = '') {
  const code = `fn f(v: vec3<${type}>) -> array<${type}, ${expressions.length}> {
    let a = v.x; let b = v.y; let c = v.z;
    return array(${expressions.join(',\n')});
  }${helpers}`;
  const compute = createCompute(device);
  const real = await compute.map(defineSnippet(code), [inputs]);
  compute.destroy();
  const run = compile(typed(code), GPUS[0], () => false);
  const simulated = Array.from({ length: inputs.length / 3 }, (_, i) => [...run(inputs.slice(3 * i))]).flat();
  return simulated.map((value, i) => [expressions[i % expressions.length], value, real[i]]);
}

const listOf = (text) => text.trim().split(/\s*;\s*/);

test.each([
  ['u32', Uint32Array],
  ['i32', Int32Array],
])('%s arithmetic and control flow agree with Dawn', async (type, Words) => {
  const random = new Random(1);
  const draw = () => random.pick([0, 1, -1, 2 ** 31, random.integer(0, 40), random.u32(), random.u32()]);
  const expressions =
    listOf(`a + b; a - b; a * b; a / b; a % b; a & b; a | b; a ^ b; ~a; a << u32(b); a >> u32(b);
    abs(a); min(a, b); max(a, b); clamp(a, min(b, c), max(b, c)); dot(v, v.yzx); countLeadingZeros(a); countOneBits(a);
    countTrailingZeros(a); firstLeadingBit(a); firstTrailingBit(a); reverseBits(a);
    extractBits(a, u32(b) % 40u, u32(c) % 40u); insertBits(a, b, u32(b) % 40u, u32(c) % 40u);
    T(a < b || (b <= c && a != c)); T(!(a == b) & any(v > v.yzx)); T(all(v >= v.yzx)); T(all(v.xy < v.zz)); T(all(a < b)); T(bool(a)); flow(a, b); v[u32(a) % 3u]`);
  const helpers = `alias T = ${type};
    struct Row { count: T, items: array<vec2<T>, 3> }
    fn bump(p: ptr<function, T>) -> T { *p += 1; return *p; }
    fn flow(a: T, b: T) -> T {
      var rows: array<Row, 2>;
      var n = a & 7;
      loop {
        let before = n;
        switch bump(&n) & 3 {
          case 0: { continue; }
          case 1, 2: { if b < 5 { break; } rows[n & 1].items[n % 3].y += b; }
          default: { if b == 1 { return before; } }
        }
        rows[1 - (n & 1)].count += before + n * bump(&n);
        continuing { break if n > 12; }
      }
      return rows[0].count ^ rows[b & 1].items[a & 1].y ^ (rows[1].count << 8u);
    }`;
  const answers = await bothOf(type, expressions, Words.from({ length: 900 }, draw), helpers);
  expect(answers.filter(([, simulated, real]) => simulated !== real).slice(0, 5)).toEqual([]);
});

test('the float built-ins agree with Dawn', async () => {
  const random = new Random(1);
  const unary =
    'abs acos asin asinh atan atanh ceil cos cosh degrees exp exp2 floor fract quantizeToF16 radians round saturate sign sin sinh tan tanh trunc';
  const expressions = [
    ...unary.split(' ').map((name) => `${name}(a)`),
    ...['acosh', 'inverseSqrt', 'log', 'log2', 'sqrt'].map((name) => `${name}(a + 2.0)`),
    ...['4x8snorm', '4x8unorm'].map((name) => `unpack${name}(pack${name}(vec4f(v, a))).z`),
    ...['2x16snorm', '2x16unorm', '2x16float'].map((name) => `unpack${name}(pack${name}(v.xy)).y`),
    ...listOf(`atan2(a, b); a % b; clamp(a, b, b + 0.5); fma(a, b, c); mix(a, b, c); pow(a + 2.0, b); step(a, b);
      smoothstep(-0.5, b + 1.0, c); ldexp(a, i32(4.0 * b)); frexp(a).fract; f32(frexp(v).exp.y); modf(9.0 * v).whole.z;
      modf(9.0 * a).fract; cross(v, v.zzx).y; distance(v, v.yzx); length(v); length(a); normalize(v).y; f32(u32(9.0 * a));
      faceForward(v, v.zxy, v.xzz).x; reflect(v, v.yzx).z; refract(v, v.yzx, c + 1.0).y; min(a, b); max(a, b);
      determinant(mat3x3f(v, v.zxx, v.yzy)); (mat2x3f(v, v.zxx) * v.xy).z; (v * mat2x3f(v.yyx, v.zxx)).y;
      (mat2x3f(v, v.zxx) * transpose(mat2x3f(v.yzz, v)))[2].y`),
  ];
  const inputs = Float32Array.from({ length: 300 }, () => random.between(-0.95, 0.95));
  const answers = await bothOf('f32', expressions, inputs);
  expect(answers.filter(([, simulated, real]) => !(Math.abs(simulated - real) < 2e-3)).slice(0, 5)).toEqual(
    [],
  );
});

describe.each([
  ['f32', 2 ** -23],
  ['f16', 2 ** -10],
])('in %s', (type, ulp) => {
  const by = (single, half) => (type === 'f32' ? single : half);
  /** The lowest and the highest answer of all the GPUs. */
  function rangeOf(expression, x) {
    const code = typed(`enable f16; fn f(x: ${type}) -> ${type} { return ${expression}; }`);
    const answers = GPUS.map((gpu) => compile(code, gpu)([x])[0]);
    return [Math.min(...answers), Math.max(...answers)];
  }

  // Each exact result is from 1 to 2, or else has an absolute bound.
  test.each([
    ['x * x', 1 + ulp, (1 + ulp) ** 2, ulp],
    ['x / 3.0', 5, 5 / 3, 2.5 * ulp],
    ['inverseSqrt(x)', 0.375, 0.375 ** -0.5, 2 * ulp],
    ['sin(x)', 1, Math.sin(1), by(2 ** -11, 2 ** -7)],
    ['cos(x)', -3, Math.cos(3), by(2 ** -11, 2 ** -7)],
    ['atan(x)', 3, Math.atan(3), by(4096, 5) * ulp],
    ['atan2(x, 2.0)', 6, Math.atan(3), by(4096, 5) * ulp],
    ['exp(x)', 0.5, Math.exp(0.5), by(4, 2) * ulp],
    ['exp2(x)', 0.75, 2 ** 0.75, by(4.5, 2.5) * ulp],
    ['log(x)', 1.5, Math.log(1.5), by(2 ** -21, 2 ** -7)],
    ['log2(x)', 3, Math.log2(3), 3 * ulp],
  ])('%s goes to the last float within its bound, each way', (expression, x, exact, bound) => {
    const [low, high] = rangeOf(expression, x);
    for (const error of [exact - low, high - exact]) {
      expect(error).toBeLessThanOrEqual(bound);
      expect(error).toBeGreaterThan(bound - ulp);
    }
  });

  test('an exact result is not rounded, and a term too small for a double still is', () => {
    expect(rangeOf('x * 3.0 - 0.25', 1.5)).toEqual([4.25, 4.25]);
    const tiny = by(2 ** -100, 2 ** -14);
    expect(rangeOf('1.5 + x', tiny)).toEqual([1.5, 1.5 + ulp]);
    expect(rangeOf('1.0 - x', tiny)).toEqual([1 - ulp / 2, 1]);
  });

  test('the sine has no bound beyond π', () => {
    const max = by((2 - ulp) * 2 ** 127, 65_504);
    expect(rangeOf('sin(x)', 3.25)).toEqual([-max, max]);
  });
});

test('f16 has the bits of a half', () => {
  const run = compile(
    typed(
      'fn f(x: u32) -> vec2f { let h = bitcast<vec2h>(x); return vec2f(f32(h.y), f32(bitcast<u32>(h.yx))); }',
    ),
    GPUS[0],
    () => false,
  );
  expect(run([0xc000_0000])).toEqual([-2, 0xc000]);
});
