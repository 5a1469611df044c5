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
  ['SIMD', simdOnly],
  ['JavaScript', withoutWasm],
])('%s', (_, only) => {
  const compiled = only(place);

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

  test('a mixed struct inside a result has an array for each field, which the next call takes', async () => {
    const nest =
      shader.defineSnippet(`fn nest(x: f32) -> Outer { return Outer(x, Inner(vec2(x, 2), -3), -x); }
      struct Inner { at: vec2f, id: i32 }
      struct Outer { first: f32, inner: Inner, last: f32 }`);
    const same = shader.defineSnippet('fn same(outer: Outer) -> Outer { return outer; }', [nest]);
    const xs = Float32Array.of(0.5, 4);
    const inner = { at: Float32Array.of(0.5, 2, 4, 2), id: Int32Array.of(-3, -3) };
    const expected = { first: xs, inner, last: Float32Array.of(-0.5, -4) };
    const run = (source, ...rest) => bulk.map(only(compileSnippet(source)), ...rest);
    expect(run(nest, [xs])).toEqual(expected);
    expect(run(same, [expected])).toEqual(expected);
    expect(await compute.map(nest, [xs])).toEqual(expected);
    expect(run(nest, [xs], { last: new Float32Array(2) }).last).toEqual(expected.last);
    expect(run(nest, [xs], { inner: { id: new Int32Array(2) } }).inner.id).toEqual(inner.id);
    expect(() => run(nest, [xs], { inner: new Uint32Array(6) })).toThrow('an array for each field');
  });

  test('an array of mixed structs comes back as the words that the next call takes', async () => {
    const pair =
      shader.defineSnippet(`fn pair(x: f32) -> array<Item, 2> { return array(Item(x, 1), Item(-x, 7)); }
      struct Item { x: f32, id: u32 }`);
    const sum = shader.defineSnippet('fn sum(a: array<Item, 2>) -> f32 { return a[1].x + f32(a[1].id); }', [
      pair,
    ]);
    const words = bulk.map(only(compileSnippet(pair)), [Float32Array.of(0.5, 4)]);
    expect(words).toEqual(await compute.map(pair, [Float32Array.of(0.5, 4)]));
    expect(bulk.map(only(compileSnippet(sum)), [words])).toEqual(Float32Array.of(6.5, 3));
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

test("a user's own Ray gets no range by default", () => {
  const start = shader.defineSnippet(
    'fn f(r: Ray) -> f32 { return r.tMin; } struct Ray { o: f32, tMin: f32, tMax: f32 }',
  );
  expect(() => bulk.map(compileSnippet(start), [{ o: Float32Array.of(1, 2) }])).toThrow(
    'f: r.tMin is undefined',
  );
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

describe('in f64, a struct of floats and integers keeps the values of both', () => {
  const total = compileSnippet(
    shader.defineSnippet(`fn total(a: Outer, scale: f32) -> f32 { return (a.x + a.inner.y + f32(a.inner.id)) * scale; }
      struct Inner { y: f32, id: i32 }
      struct Outer { x: f32, inner: Inner }`),
  );
  const x = 6_400_000.13;
  const [xs, ones] = [Float64Array.of(x, x), Float64Array.of(1, 1)];
  const bitsOfQuarter = new Uint32Array(Float32Array.of(0.25).buffer)[0];
  test.each([
    ['arrays', { x: xs, inner: { y: Float32Array.of(0.25, 0.25), id: Int32Array.of(-3, -3) } }],
    ['one value', { x, inner: { y: 0.25, id: -3 } }],
    ['plain numbers', [x, 0.25, -3, x, 0.25, -3]],
    ['plain numbers that are chosen', { data: [0, 0, 0, x, 0.25, -3], indices: [1, 1] }],
    ['a field of plain numbers', { x: xs, inner: [0.25, -3] }],
    ['a field of raw words', { x: xs, inner: Uint32Array.of(bitsOfQuarter, -3, bitsOfQuarter, -3) }],
  ])('given as %s', (_, argument) => {
    expect(bulk.map(total, [argument, ones])).toEqual(xs.map(() => x + 0.25 - 3));
  });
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
