import * as math from 'twinmath';
import * as bulk from 'twinmath/bulk';
import { compileSnippet } from 'twinmath/compile';
import * as shader from 'twinmath/wgsl';
import { describe, expect, test } from 'vitest';
import { compute } from '../../../harness/tests/support/gpu.ts';
import { simdOnly, withoutWasm } from '../../../harness/tests/support/simd.ts';

const COUNT = 42;
const snippet = shader.defineSnippet(`fn place(m: mat4x4f, p: vec3f, tag: Tag) -> Placed {
    return Placed((m * vec4(p, 1)).xyz * tag.weight, tag.id - 1, tag.on && p.x > 0);
  }
  struct Tag { weight: f32, id: i32, on: bool }
  struct Placed { position: vec3f, id: i32, shown: bool }`);
const place = compileSnippet(snippet);

/** Small whole numbers, so that every form is exact. */
const floats = (length) => Float32Array.from({ length }, (_, i) => ((i * 7) % 11) - 5);
const tag = { weight: 0.5, id: -3, on: true };
const tags = {
  weight: floats(COUNT),
  id: Int32Array.from(floats(COUNT)),
  on: Uint32Array.from(floats(COUNT), (x) => x & 1),
};
const indices = Uint16Array.from({ length: COUNT }, (_, i) => (i * i) % 6);

describe.each([
  ['SIMD', simdOnly(place)],
  ['JavaScript', withoutWasm(place)],
])('%s', (_, compiled) => {
  test.each([
    ['packed', [floats(16 * COUNT), floats(3 * COUNT), tags]],
    ['broadcast', [floats(16), floats(3 * COUNT), tag]],
    ['interleaved', [floats(16), { data: floats(8 * COUNT), stride: 8, offset: 2 }, tag]],
    ['indexed', [{ data: floats(16 * 6), indices }, { data: floats(3 * 6), indices }, tags]],
    ['each and repeat', [{ data: floats(16 * 7), each: 6 }, { data: floats(3 * 6), repeat: true }, tags]],
    ['empty', [floats(16), floats(0), tag]],
  ])('%s arguments give what compute.map gives', async (_form, args) => {
    const plain = (result) => Object.entries(result).map(([key, array]) => [key, array.map((x) => x + 0)]);
    expect(plain(bulk.map(compiled, args))).toEqual(plain(await compute.map(snippet, args)));
  });

  test('it works in place in an arena, on the fields that are asked for', () => {
    const points = bulk.createArena(4096).float32(3 * COUNT);
    points.set(floats(3 * COUNT));
    const { position } = bulk.map(compiled, [floats(16), floats(3 * COUNT), tag]);
    const out = { position: points };
    expect(bulk.map(compiled, [floats(16), points, tag], out)).toBe(out);
    expect(points).toEqual(position);
  });

  test('a bad call is refused by name', () => {
    expect(() => bulk.map(compiled, [floats(16)])).toThrow(
      'place: the argument list is an Array of length 1',
    );
    expect(() => bulk.map(compiled, [floats(16), floats(4), tag])).toThrow('place: p has length 4');
  });
});

test('a field may be named length or data', () => {
  const swap = shader.defineSnippet(
    'fn f(s: S) -> S { return S(s.data, s.length); } struct S { length: f32, data: f32 }',
  );
  expect(bulk.map(compileSnippet(swap), [{ length: Float32Array.of(1, 2), data: 3 }])).toEqual({
    length: Float32Array.of(3, 3),
    data: Float32Array.of(1, 2),
  });
});

test('a snippet must be compiled first', () => {
  expect(() => bulk.map(snippet, [])).toThrow('it must be one from compileSnippet');
});

test('the arrays decide the precision, with Wasm and without', () => {
  const source = shader.defineSnippet('fn f(x: f32) -> f32 { return (x + 1) - x; }');
  const lost = compileSnippet(source);
  expect(bulk.map(lost, [Float64Array.of(2 ** 24)])).toEqual(Float64Array.of(1));
  expect(bulk.map(lost, [Float32Array.of(2 ** 24)])).toEqual(Float32Array.of(0));
  expect(bulk.map(withoutWasm(lost), [Float32Array.of(2 ** 24)])).toEqual(Float32Array.of(0));
  expect(bulk.map(compileSnippet(source, { precision: 'f32' }), [Float64Array.of(2 ** 24)])).toEqual(
    Float64Array.of(0),
  );
});

test('a function with no arguments fills out', () => {
  const out = new Float32Array(10);
  bulk.map(compileSnippet(shader.defineSnippet('fn f() -> vec2f { return vec2(exp2(1f), 3); }')), [], out);
  expect([...out]).toEqual([2, 3, 2, 3, 2, 3, 2, 3, 2, 3]);
});

test('half floats may come in a Uint16Array', () => {
  const codes = Uint16Array.of(math.floatToHalf(1.5), math.floatToHalf(-2));
  expect(bulk.map(compileSnippet(shader.halfToFloat), [codes])).toEqual(Float32Array.of(1.5, -2));
});
