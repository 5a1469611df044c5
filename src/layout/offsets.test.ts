import { describe, expect, test } from 'vitest';
import * as l from 'twinmath/layout';
import {
  aligned,
  array,
  byteLengthOf,
  f16,
  f32,
  layoutOf,
  sized,
  struct,
  u32,
  vec2f,
  vec3f,
} from 'twinmath/layout';

const offsetsOf = (schema, rules?) => Object.values(layoutOf(schema, rules).offsets);

describe('the four rule sets', () => {
  test('a mat2x2f between floats is silently unlike std140 in a WGSL uniform', () => {
    const S = struct('S', { a: f32, m: l.mat2x2f, b: f32 });
    for (const rules of ['storage', 'std430', 'uniform']) expect(offsetsOf(S, rules)).toEqual([0, 8, 24]);
    expect(offsetsOf(S, 'std140')).toEqual([0, 16, 48]);
  });

  test.each([
    [f32, 4],
    [vec2f, 8],
  ])('the stride of an array of narrow elements', (element, stride) => {
    const A = array(element, 3);
    expect(layoutOf(A, 'storage').stride).toBe(stride);
    expect(layoutOf(A, 'std430').stride).toBe(stride);
    expect(layoutOf(A, 'std140').stride).toBe(16);
    expect(() => layoutOf(A, 'uniform')).toThrow(`array stride of ${stride}`);
  });

  test('a small struct between floats', () => {
    const S = struct('S', { a: f32, s: struct('Inner', { x: f32 }), b: f32 });
    expect(offsetsOf(S, 'storage')).toEqual([0, 4, 8]);
    expect(offsetsOf(S, 'std430')).toEqual([0, 4, 8]);
    expect(offsetsOf(S, 'std140')).toEqual([0, 16, 32]);
    expect(() => layoutOf(S, 'uniform')).toThrow(/S\.s: it starts at byte 4.*\n.*S\.b: it starts at byte 8/);
  });

  test.each(['storage', 'std430', 'std140', 'uniform'] as const)('vec3f and mat3x3f in %s', (rules) => {
    expect(offsetsOf(struct('S', { v: vec3f, w: f32 }), rules)).toEqual([0, 12]);
    expect(layoutOf(l.mat3x3f, rules).size).toBe(48);
  });

  test('nested arrays after a matrix', () => {
    const S = struct('S', { a: f32, b: vec3f, c: u32, d: l.mat3x3f, e: array(array(vec3f, 2), 2), f: vec2f });
    expect(layoutOf(S)).toEqual({
      size: 160,
      align: 16,
      offsets: { a: 0, b: 16, c: 28, d: 32, e: 80, f: 144 },
    });
  });

  test("the WGSL specification's alignment and size of each type", () => {
    const table = `f16 2 2,atomicU32 4 4,atomicI32 4 4,vec2i 8 8,vec2h 4 4,vec3u 16 12,vec3h 8 6,vec4f 16 16,vec4h 8 8,
      mat2x2f 8 16,mat2x2h 4 8,mat3x2f 8 24,mat3x2h 4 12,mat4x2f 8 32,mat4x2h 4 16,mat2x3f 16 32,mat2x3h 8 16,
      mat3x3h 8 24,mat4x3f 16 64,mat4x3h 8 32,mat2x4f 16 32,mat2x4h 8 16,mat3x4f 16 48,mat3x4h 8 24,mat4x4h 8 32`;
    for (const [name, align, size] of table.split(',').map((row) => row.trim().split(' ')))
      expect(layoutOf(l[name]), name).toMatchObject({ align: +align, size: +size });
  });

  test('explicit sizes and alignments', () => {
    const S = struct('S', { a: sized(10, f32), h: f16, b: aligned(64, sized(8, f32)), c: f32 });
    expect(layoutOf(S)).toEqual({ size: 128, align: 64, offsets: { a: 0, h: 10, b: 64, c: 72 } });
    expect(() => layoutOf(struct('S', { a: sized(8, vec3f) }))).toThrow('S.a has size 8, but vec3f needs 12');
    expect(() => layoutOf(struct('S', { a: aligned(4, vec3f) }))).toThrow('S.a has alignment 4');
    expect(() => layoutOf(struct('S', { m: sized(16, l.mat2x2f) }), 'std140')).toThrow('in std140 needs 32');
  });

  test('a uniform holds no atomic and no runtime-sized array, at any depth', () => {
    const Counters = struct('Counters', { n: array(l.atomicU32, 4) });
    expect(() => layoutOf(array(Counters, 2), 'uniform')).toThrow(
      'Counters.n: a uniform cannot hold atomic<u32>',
    );
    expect(() => layoutOf(struct('S', { v: array(l.vec4f) }), 'uniform')).toThrow('runtime-sized');
    const Padded = struct('S', { a: f32, s: aligned(16, sized(16, struct('Inner', { x: f32 }))), b: f32 });
    expect(offsetsOf(Padded, 'uniform')).toEqual([0, 16, 32]);
  });
});

test('byteLengthOf gives the count back as arrayLength, and never less than can be bound', () => {
  const S = struct('S', { head: l.vec4f, items: array(f32) });
  expect([0, 1, 5].map((count) => byteLengthOf(S, count))).toEqual([32, 32, 36]);
  expect(byteLengthOf(array(f16), 3)).toBe(8);
  expect(() => byteLengthOf(f32, 3)).toThrow('no runtime-sized array');
  expect(() => byteLengthOf(S, -1)).toThrow('count is -1');
});

test.each([
  [() => struct('S', {}), 'S has 0 fields'],
  [() => struct('a b', { x: f32 }), 'must be a WGSL identifier'],
  [() => struct('S', { 'x: f32 } fn f() {': f32 }), 'must be a WGSL identifier'],
  [() => struct('S', { 0: f32 }), 'must be a WGSL identifier'],
  [() => struct('S', { x: 'f32' } as never), 'S.x is "f32"; it must be a schema'],
  [() => struct('S', { x: array(f32), y: f32 }), 'S.x has no fixed size'],
  [() => struct('S', { x: struct('T', { x: array(f32) }) }), 'S.x has no fixed size'],
  [() => array(array(f32), 2), 'no fixed size'],
  [() => array(f32, 0), 'count is 0'],
  [() => array(f32, 1.5), 'count is 1.5'],
  [() => array(sized(8, f32) as never, 2), "only a struct's field"],
  [() => aligned(12, f32), 'power of two'],
  [() => sized(16, array(f32)), 'cannot be given a fixed size'],
  [() => layoutOf(f32, 'std150' as never), 'rules is "std150"'],
])('a bad schema is refused: %#', (make, message) => {
  expect(make).toThrow(message);
});

test('each limit is reached, and refused one past it', () => {
  const nested = (depth) => (depth === 0 ? f32 : array(nested(depth - 1), 1));
  expect(layoutOf(nested(64)).size).toBe(4);
  expect(() => nested(65)).toThrow('limit of 64 levels');

  const wide = (count) =>
    struct('S', Object.fromEntries(Array.from({ length: count }, (_, i) => [`f${i}`, f32])));
  expect(layoutOf(wide(16_383)).size).toBe(65_532);
  expect(() => wide(16_384)).toThrow('from 1 to 16383');

  expect(layoutOf(array(f32, 2 ** 29 - 1)).size).toBe(2 ** 31 - 4);
  expect(() => layoutOf(array(f32, 2 ** 29))).toThrow('the limit is 2^31 − 1');
});
