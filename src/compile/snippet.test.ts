// Calls on single values. src/compile/random-programs.test.ts checks what the code means against Dawn.

import * as math from 'twinmath';
import { compileSnippet } from 'twinmath/compile';
import * as shader from 'twinmath/wgsl';
import { describe, expect, test } from 'vitest';

const { defineSnippet } = shader;
const compile = (source, options) => compileSnippet(defineSnippet(source), options);

describe('values', () => {
  const advance = compile(`fn advance(body: Body, dt: f32) -> Body {
      var next = body;
      next.position += body.velocity * dt;
      next.trail[1] = body.position.xy;
      next.steps++;
      next.moving = any(body.velocity != vec3f());
      return next;
    }
    struct Body { position: vec3f, velocity: vec3f, trail: array<vec2f, 2>, steps: u32, moving: bool }`);
  const body = () => ({
    position: [1, 2, 3],
    velocity: Float32Array.of(2, 0, -2),
    trail: [
      [7, 8],
      [0, 0],
    ],
    steps: 2 ** 32 - 1,
    moving: false,
  });
  const after = {
    position: [2, 2, 2],
    trail: [
      [7, 8],
      [1, 2],
    ],
    steps: 0,
    moving: true,
  };

  test('structs are objects, and no argument is changed', () => {
    const given = body();
    expect(advance(given, 0.5)).toEqual({ ...after, velocity: [2, 0, -2] });
    expect(given).toEqual(body());
  });

  test('out is written in place, and may be an argument', () => {
    const given = body();
    const { position } = given;
    expect(advance(given, 0.5, given)).toBe(given);
    expect(given).toMatchObject(after);
    expect(given.position).toBe(position);
  });

  test.each([
    [[body()], 'advance: dt is undefined; it must be a number'],
    [
      [{ ...body(), position: [1, 2] }, 1],
      'advance: body.position is an Array of length 2; it must be an array of length 3',
    ],
    [[{ ...body(), steps: -1 }, 1], 'advance: body.steps is -1; it must be an integer from 0'],
    [
      [body(), 1, { ...body(), trail: [[0, 0], 1] }],
      'advance: out.trail[1] is 1; it must be an array of length 2',
    ],
  ])('a wrong argument is refused before anything is written: %#', (args, message) => {
    expect(() => advance(...args)).toThrow(message);
    expect(args[2]?.position ?? [1, 2, 3]).toEqual([1, 2, 3]);
  });

  test('a matrix is in f32 unless a matrix among the inputs is in f64', () => {
    const multiply = compileSnippet(shader.mat4Multiply);
    const matrix = math.mat4FromTranslation([1, 2, 3]);
    expect(multiply(matrix, matrix)).toEqual(math.mat4Multiply(matrix, matrix));
    expect(multiply(matrix, Float64Array.from(matrix))).toBeInstanceOf(Float64Array);
  });

  test('a result never shares a constant', () => {
    const table = compile('fn table() -> array<vec2f, 1> { return T; } const T = array(vec2f(1, 2));');
    table()[0][0] = 9;
    expect(table()).toEqual([[1, 2]]);
  });
});

test("a snippet may call twinmath's", () => {
  const aim = compileSnippet(
    defineSnippet`fn aim(q: vec4f) -> vec3f { return ${shader.quatRotateVec3}(q, vec3f(0, 0, -1)); }`,
  );
  const q = math.quatNormalize([1, 2, 3, 4]);
  expect(aim(q)).toEqual(math.quatRotateVec3(q, [0, 0, -1]).map((x) => expect.closeTo(x, 14)));
  expect(aim.name).toBe('aim');
});

test('floats are doubles, or are rounded at each step if asked', () => {
  const source = 'fn f(x: f32, y: f32) -> f32 { return (x + y) - x; }';
  expect(compile(source)(2 ** 24, 1)).toBe(1);
  expect(compile(source, { precision: 'f32' })(2 ** 24, 1)).toBe(0);
  expect(compile(source, { precision: 'f32' })(0, 0.1)).toBe(Math.fround(0.1));
  expect(() => compile(source, { precision: 'f16' })).toThrow(
    `precision is "f16"; it must be 'f64' or 'f32'`,
  );
});

test('a private variable is shared within a call, and starts afresh at the next', () => {
  const draw = compile(`fn draw(seed: u32) -> vec3u { state += seed; return vec3u(state, next(), twice()); }
    var<private> state = 10u;
    var<private> calls: array<u32, 2>;
    fn next() -> u32 { bump(&state); calls[1]++; return state; }
    fn twice() -> u32 { return next() + next() + 100 * calls[1]; }
    fn bump(p: ptr<private, u32>) { *p += 1; }`);
  expect([draw(1), draw(1)]).toEqual([
    [11, 12, 327],
    [11, 12, 327],
  ]);
});

test.each([
  ...[
    'Math',
    'arguments',
    'eval',
    'function',
    'in',
    'undefined',
    'Infinity',
    'NaN',
    'constructor',
    'toString',
  ],
  ...['hasOwnProperty', 'prototype', 'name', 'forms', 'value', 'void', 'größe', '変数', '𐐀', 'single', 'out'],
])('%s may name a function, a parameter, a local or a field', (name) => {
  const field = `struct S { ${name}: f32 }`;
  const asFunction = compile(`fn ${name}(x: f32) -> f32 { return abs(x); }`);
  const asHelper =
    compile(`fn f(x: f32) -> f32 { { let ${name} = x; } let ${name} = ${name}(x); return ${name}; }
    fn ${name}(x: f32) -> f32 { return abs(x); }`);
  const asField = compile(`fn f(${name}: S) -> S { return S(abs(${name}.${name})); } ${field}`);
  expect([asFunction(-2), asHelper(-2), asField({ [name]: -2 })[name]]).toEqual([2, 2, 2]);
});

test('a field cannot be named __proto__, and comments never reach the JavaScript', () => {
  expect(() => compile('fn f(s: S) -> S { return s; } struct S { __proto__: f32 }')).toThrow(
    'f cannot run on the CPU',
  );
  expect(
    compile('fn f() -> i32 { // */ throw 1; `${x}` </script>\n /* \\u000a throw 2; */ return 1; }')(),
  ).toBe(1);
});

describe('refusals', () => {
  test.each([
    ['return x * gain;', 'gain is a binding'],
    ['return tile[0];', 'tile is shared by a workgroup'],
    ['return dpdx(x);', 'dpdx is not supported'],
    ['return f32(f16(x));', 'f16 is not supported'],
    ['return constructor(x);', 'constructor is not declared'],
    ['return x +;', 'Expected'],
  ])('%s', (body, cause) => {
    const source = `fn f(x: f32) -> f32 { return g(x); }
      fn g(x: f32) -> f32 { ${body} }
      @group(0) @binding(0) var<uniform> gain: f32;
      var<workgroup> tile: array<f32, 4>;`;
    expect(() => compile(source)).toThrow(
      RegExp(
        `^f cannot run on the CPU: ${cause}.*\n  at line 2 of the code given at .*snippet.test.ts:\\d+\n  fn g`,
      ),
    );
  });

  test.each([
    ['fn f(p: ptr<function, f32>) -> f32 { return *p; }', 'p is a pointer'],
    ['fn f(x: f32) {}', 'f returns nothing'],
    ['fn f(x: f32) -> f32 { if x > 0 { return x; } }', 'f can reach its end without a return'],
    ['fn f(x: f32) -> f32 { if x > 0 { break; } return x; }', 'f has a break outside any loop'],
    ['fn f() -> f32 { loop { break; continuing { continue; } } return 1; }', 'f has a continue outside'],
    ['struct S { x: f32 }', 'S is not a function'],
  ])('%s', (source, cause) => {
    expect(() => compile(source)).toThrow(cause);
  });

  const chain = (count, link) => Array.from({ length: count }, (_, i) => link(i)).join('\n');
  test.each([
    ['brackets', `return ${'('.repeat(5000)}x${')'.repeat(5000)}; }`, 'nested too deeply'],
    [
      'calls',
      `return g0(x); } ${chain(999, (i) => `fn g${i}(x: f32) -> f32 { return g${i + 1}(x); }`)}`,
      'limit of 600 levels',
    ],
    [
      'constants',
      `return c40; } const c0 = sin(1f); ${chain(40, (i) => `const c${i + 1} = c${i} - c${i};`)}`,
      'limit of 200000',
    ],
  ])('too many %s', (_, rest, cause) => {
    expect(() => compile(`fn f(x: f32) -> f32 { ${rest}`)).toThrow(cause);
  });
});
