import { describe, expect, test } from 'vitest';
import * as l from 'twinmath/layout';
import {
  array,
  assertLayout,
  checkUniforms,
  f32,
  layoutOf,
  struct,
  structFromWgsl,
  u32,
  vec3f,
  WgslError,
} from 'twinmath/layout';
import { declareWithAttributes, randomStruct } from '../../../harness/tests/support/schemas.ts';
import { Random } from '../../../parity/runner/random.ts';

const Light = struct('Light', { position: vec3f, range: f32 });
const Scene = struct('Scene', { view: l.mat4x4f, count: u32, lights: array(Light, 4) });
const CLEAN = `struct Light {
  position: vec3f,
  range: f32,
}
struct Scene {
  view: mat4x4f,
  count: u32,
  lights: array<Light, 4>,
}
@group(0) @binding(0) var<uniform> scene: Scene;
`;
const countOf = (expression, more = '') =>
  (structFromWgsl(`struct S { a: array<f32, ${expression}> }\n${more}`, 'S').fields.a as l.ArraySchema).count;

describe('files as people save them', () => {
  test.each<[string, string]>([
    ['clean', CLEAN],
    ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
    ['CR after comments', CLEAN.replaceAll('\n', ' // }\r')],
    ['a BOM', `\ufeff${CLEAN}`],
    ['nested comments', CLEAN.replace('count', '/* a /* struct Light { */ b: f32, // */ count')],
    ['minified', CLEAN.replace(/,\n}/g, '};').replace(/\s*([{}:,])\s*/g, '$1')],
    ['long type names', CLEAN.replace('vec3f', 'vec3 < f32, >').replace('mat4x4f', 'mat4x4<f32>')],
    [
      'aliases used early',
      `alias Ls = array<L, 4>; alias L = Light; ${CLEAN.replace('array<Light, 4>', 'Ls').replace('vec3f', 'vec3<real>')} alias real = f32;`,
    ],
    ['a constant size', `${CLEAN.replace(', 4>', ', 2*HALF,>')} const HALF: u32 = ONE+1; const ONE = 0x1u;`],
    [
      'a local constant of the same name',
      `fn f() { const N = 9; } ${CLEAN.replace(', 4>', ', N>')} const N = 4;`,
    ],
    ['interface attributes', CLEAN.replace('range', '@location((1)) @interpolate(flat) range')],
    [
      'what wgsl_reflect cannot parse',
      `enable f16; const W = 4; @compute @workgroup_size(W*2) fn main() { const_assert W > 1; let v = vec2f(); _ = v[0]-1.0; } ${CLEAN}`,
    ],
    ['broken neighbours', `#include "x"\nstruct Other { a: Unknown, b: bool; }\nfn f() { {\n${CLEAN}`],
  ])('%s', (name, source) => {
    expect(structFromWgsl(source, 'Scene')).toEqual(Scene);
    assertLayout(Scene, source, 'uniform');
    expect(checkUniforms(source)).toMatchObject(name === 'broken neighbours' ? [{ kind: 'unreadable' }] : []);
  });

  test('non-ASCII names', () => {
    const source = 'const 数 = 2; struct Größe { 位置: array<vec3f, 数>, 𐰓: f32, résumé: u32 }';
    expect(structFromWgsl(source, 'Größe')).toEqual(
      struct('Größe', { 位置: array(vec3f, 2), 𐰓: f32, résumé: u32 }),
    );
  });

  test('a module may redefine a predeclared name, or use a name that objects inherit', () => {
    const schema = structFromWgsl(
      'alias vec3f = vec2<f32>; struct S { constructor: vec3f, valueOf: f32 }',
      'S',
    );
    expect(Object.entries(layoutOf(schema).offsets)).toEqual([
      ['constructor', 0],
      ['valueOf', 8],
    ]);
    expect(l.readStruct(schema, Float32Array.of(1, 2, 3, 0))).toMatchObject({
      constructor: [1, 2],
      valueOf: 3,
    });
  });
});

test.each<[string, number]>([
  ['7/2', 3],
  ['2+3*4', 14],
  ['10-2-3', 5],
  ['-7 % 4 + 9', 6],
  ['1<<4', 16],
  ['(256u>>2u)', 64],
  ['(5|2)&~1', 6],
  ['~4294967290u', 5],
  ['0x1f', 31],
  ['0x1e-1', 29],
  ['((1<<62)+3) % 4', 3],
  ['u32(2.5*3)', 7],
  ['i32(1e1f)', 10],
  ['u32(ceil(10/4.0))', 3],
  ['max(2, min(9u, 5))', 5],
  ['clamp(abs(-9), 1, 8)', 8],
  ['TILE.x * TILE.g', 32],
  ['(TILE*2).yx[0]', 8],
  ['vec3<u32>(6).z', 6],
  ['vec3(vec2(1, 2), 3).z', 3],
  ['Index(HALF/2*4)', 10],
])('the count %s is %d', (expression, count) => {
  expect(countOf(expression, 'const TILE = vec2u(8, 4); alias Index = u32; const HALF: f32 = 5;')).toBe(
    count,
  );
});

test.each<[string, string]>([
  ['struct S {\n a: Missing }', 'Missing is not a type that is declared here'],
  ['struct S {\r\n a: vec2<bool> }', 'a bool cannot be in a buffer'],
  ['struct S {\n a: f32; b: f32 }', "expected ',' or '}', found ';'"],
  ['struct S { a: f32,\n a: f32 }', 'S has two fields named a'],
  ['struct S { a: f32 }\nstruct S { a: u32 }', 'S is declared twice; the first is on line 1'],
  ['struct T { s: S }\nstruct S { t: T }', 'S is defined in terms of itself'],
  ['override N = 4;\nstruct S { a: array<f32, N> }', 'N is an override'],
  ['struct S {\n a: array<f32, u32(pow(2, 3))> }', 'pow(…) cannot be worked out'],
  ['struct S {\n a: array<f32, 1/0> }', 'divides by zero'],
  ['struct S {\n a: array<f32, 1u-2u> }', '-1 does not fit in u32'],
  ['struct S {\n a: array<f32, 1u+1i> }', 'mixes u32 and i32'],
  ['struct S {\n a: array<f32, 2.0> }', 'expected an integer'],
  ['struct S {\n a: array<f32, 010> }', "found '010'"],
  ['struct S {\n a: array<f32, 0> }', 'count is 0'],
  ['struct S { a: f32,\n @size(2) b: f32 }', 'S.b has size 2, but f32 needs 4'],
  ['struct S { a: f32,\n @if(x) b: f32 }', '@if is not an attribute of a field'],
  ['struct S {\n a: mat2x2<i32> }', 'mat2x2 cannot be made of i32'],
  ['struct S {\n a: f32,', 'found the end of the source'],
  ['struct S { a: f32 }\n\0', 'NUL character'],
])('refuses %j with the line and the cause', (source, cause) => {
  const error = expect.objectContaining({
    name: 'WgslError',
    line: 2,
    cause: expect.stringContaining(cause),
  });
  expect(() => structFromWgsl(source, 'S')).toThrow(error);
});

describe('assertLayout', () => {
  test('prints both layouts side by side', () => {
    expect(() => assertLayout(Light, 'struct Light { range: f32, position: vec3f }')).toThrow(
      [
        'Light differs from its WGSL:',
        '',
        'schema Light                     |  WGSL Light',
        'offset    size  field            |  offset    size  field',
        '     0      12  position: vec3f  ≠       0       4  range: f32',
        '    12       4  range: f32       ≠      16      12  position: vec3f',
        'size 16                          ≠  size 32',
      ].join('\n'),
    );
  });

  test.each([
    ['count', 'total'],
    ['count: u32', 'count: i32'],
    ['count: u32', 'count: atomic<u32>'],
    ['count: u32', 'count: u32, spare: u32'],
    ['count: u32', '_pad0: u32, count: u32'],
    ['count: u32,', ''],
    ['range: f32', 'range: u32'],
    ['range: f32', '@size(20) range: f32'],
    ['lights', '@align(32) lights'],
    ['lights', '@size(80) lights'],
    [', 4>', ', 5>'],
    [', 4>', '>'],
  ])('notices %j changed to %j', (before, after) => {
    expect(() => assertLayout(Scene, CLEAN.replace(before, after))).toThrow(/differs from its WGSL[^]*≠/);
  });

  test('notices std140 bytes going to a WGSL uniform', () => {
    const S = struct('S', { m: l.mat2x2f });
    expect(() => assertLayout(S, 'struct S { @size(32) m: mat2x2f }', 'std140')).toThrow(
      /stride 16.*≠.*stride 8/,
    );
  });

  test('names the structs that there are', () => {
    expect(() => assertLayout(struct('Lamp', { a: f32 }), CLEAN)).toThrow(
      'no struct named Lamp; it has Light, Scene',
    );
  });

  test('random structs are read back from attributes, and match their padded declaration', () => {
    const random = new Random(1, 'read');
    for (let i = 0; i < 400; i++) {
      const schema = randomStruct(random, { f16: true, attributes: true, runtimeSized: i % 4 === 0 });
      const source = declareWithAttributes(schema);
      expect(declareWithAttributes(structFromWgsl(source, schema.name))).toBe(source);
      assertLayout(schema, source);
      assertLayout(schema, l.declareWgsl(schema));
    }
  });
});

test('checkUniforms gives the line of each field at fault, and ignores storage', () => {
  const source = `struct Inner { x: f32 }
struct U {
  inner: Inner,
  after: f32,
  weights: array<f32, 4>,
}
var<uniform> u: U;
var<uniform> again: U;
var<storage, read_write> s: array<f32>;
var<uniform> bare: array<vec2f, 2>;
var<uniform> flag: bool;
var<uniform> other: Elsewhere;`;
  expect(checkUniforms(source).map(({ kind, line, cause }) => `${kind} ${line} ${cause}`)).toEqual([
    expect.stringMatching(/^unportable 4 var<uniform> u: U.after: .*pad up to byte 16/),
    expect.stringMatching(/^unportable 5 .*array stride of 4/),
    expect.stringMatching(/^unportable 5 .*starts at byte 8/),
    expect.stringMatching(/^unportable 10 .*array stride of 8/),
    expect.stringMatching(/^unportable 11 .*bool/),
    expect.stringMatching(/^unreadable 12 .*Elsewhere/),
  ]);
});

describe('limits', () => {
  const chain = (length, link) => Array.from({ length }, (_, i) => link(i)).join('\n');

  test.each<[string, string]>([
    [' '.repeat(2 ** 22 + 1), 'the limit is 4194304'],
    [`struct S { a: ${'array<'.repeat(1e5)} }`, 'limit of 200 levels'],
    [`struct S { a: ${'array<'.repeat(64)}f32${', 1>'.repeat(64)} }`, 'limit of 64 levels'],
    [`struct S { a: array<f32, ${'(-'.repeat(1e5)}`, 'limit of 200 levels'],
    [`struct S { a: A0 } ${chain(1e4, (i) => `alias A${i} = A${i + 1};`)}`, 'limit of 200 levels'],
    [
      `struct S { @size(C0) a: f32 } ${chain(1e4, (i) => `const C${i} = max(1, C${i + 1});`)}`,
      'limit of 200 levels',
    ],
    [`struct S { ${chain(16_384, (i) => `m${i}: f32,`)} }`, 'from 1 to 16383'],
    ['struct S { a: array<array<f32, 65536>, 65536> }', 'the limit is 2^31 − 1'],
    [`struct S { a: array<f32, ${'9'.repeat(1e6)}> }`, 'too many digits'],
  ])('passing one is refused: %#', (source, message) => {
    expect(() => structFromWgsl(source, 'S')).toThrow(message);
  });

  test('a struct with 2^28 leaves is read one declaration at a time', () => {
    const source = `alias S28 = f32; ${chain(28, (i) => `struct S${i} { a: S${i + 1}, b: S${i + 1} }`)} var<uniform> u: S0;`;
    const schema = structFromWgsl(source, 'S0');
    expect(layoutOf(schema).size).toBe(2 ** 30);
    assertLayout(schema, l.declareWgsl(schema));
    expect(checkUniforms(source).length).toBeGreaterThan(0);
  });
});

test('a mangled file is read, or refused with a line', () => {
  const random = new Random(2, 'mangle');
  const original = `const T = vec2u(2, 0x2); const N: i32 = i32(ceil(1.5e0)) << max(T.x / 2u, T[1] % 1); alias V = vec3<f32>;
    ${CLEAN.replace(', 4>', ', N>').replace('range', '/* r */ @size(N * 5) @location(0) range').replace('vec3f', 'V')}`;
  expect(layoutOf(structFromWgsl(original, 'Scene')).size).toBe(208);
  const pieces = [
    ...original.match(/\w+|\S/g)!,
    '/*',
    '//',
    '-',
    '~',
    '>>',
    '1e999',
    '\ud800',
    '__proto__',
    'bool',
    'atomic',
  ];
  let read = 0;
  for (let i = 0; i < 6000; i++) {
    let source = original;
    for (let edits = random.integer(1, 3); edits > 0; edits--) {
      const at = random.integer(0, source.length);
      const cut = random.pick([0, 0, 1, 1, 4, 30, 1000]);
      source = source.slice(0, at) + (random.chance(0.6) ? random.pick(pieces) : '') + source.slice(at + cut);
    }
    const lines = source.split('\n').length;
    for (const { line } of checkUniforms(source)) expect(line).toBeLessThanOrEqual(lines);
    try {
      structFromWgsl(source, 'Scene');
      read++;
    } catch (error) {
      if (!(error instanceof WgslError)) expect(String(error), source).toContain('no struct named Scene');
      else expect(error.cause, source).not.toMatch(/undefined|has a bug|call stack/);
    }
  }
  expect(read).toBeGreaterThan(100);
  expect(read).toBeLessThan(3000);
});
