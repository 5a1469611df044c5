import { describe, expect, test } from 'vitest';
import { halfToFloat } from 'twinmath';
import * as l from 'twinmath/layout';
import { array, f32, readStruct, struct, u32, vec3f, writeField, writeStruct } from 'twinmath/layout';

const Light = struct('Light', { color: vec3f, id: u32 });
const Scene = struct('Scene', { gain: l.f16, bias: l.i32, normal: l.mat3x3f, lights: array(Light, 2) });
const scene = () => ({
  gain: 0.5,
  bias: -7,
  normal: Float32Array.of(1, 2, 3, 4, 5, 6, 7, 8, 9),
  lights: [
    { color: [1, 2, 3], id: 4 },
    { color: [5, 6, 7], id: 0xffffffff },
  ],
});
const SIZE = l.layoutOf(Scene).size;
const poisoned = (size = SIZE) => new Uint8Array(size).fill(0xab);

describe('padding', () => {
  test('a 9-float identity lands at floats 0, 5 and 10', () => {
    const floats = new Float32Array(12);
    writeStruct(struct('S', { m: l.mat3x3f }), floats, { m: Float32Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1) });
    expect([...floats]).toEqual([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0]);
  });

  test('vec3 arrays are padded, from lists or from packed floats, with zeros', () => {
    const lists = [Float64Array.of(1, 2, 3), [4, 5, 6]];
    for (const value of [lists, Float32Array.of(1, 2, 3, 4, 5, 6)]) {
      const floats = new Float32Array(8).fill(9);
      writeStruct(array(vec3f, 2), floats, value);
      expect([...floats]).toEqual([1, 2, 3, 0, 4, 5, 6, 0]);
    }
  });

  test('std140 spreads columns and elements', () => {
    const S = struct('S', { m: l.mat2x2f, a: array(f32, 2) });
    const floats = new Float32Array(16);
    const value = { m: Float32Array.of(1, 2, 3, 4), a: [5, 6] };
    writeStruct(S, floats, value, { rules: 'std140' });
    expect([...floats]).toEqual([1, 2, 0, 0, 3, 4, 0, 0, 5, 0, 0, 0, 6, 0, 0, 0]);
    expect(readStruct(S, floats, { rules: 'std140' })).toEqual(value);
    expect(() => writeStruct(S, floats, value, { rules: 'uniform' })).toThrow('not a portable uniform');
  });
});

test('a view and an offset are honoured at any alignment', () => {
  const bytes = poisoned(SIZE + 20);
  writeStruct(Scene, bytes.subarray(3), scene(), { offset: 7 });
  expect(readStruct(Scene, bytes.buffer, { offset: 10 })).toEqual(scene());
  expect([...bytes.subarray(0, 10), ...bytes.subarray(10 + SIZE)]).toEqual([...poisoned(20)]);
});

test('fields may come in any order, or from the getters of a class', () => {
  class Lamp {
    id = 4;
    get color() {
      return [1, 2, 3];
    }
  }
  for (const value of [{ id: 4, color: [1, 2, 3] }, new Lamp()]) {
    const bytes = new SharedArrayBuffer(16);
    writeStruct(Light, bytes, value);
    expect(readStruct(Light, bytes)).toEqual({ color: [1, 2, 3], id: 4 });
  }
});

test('one field or one element is written in place', () => {
  const [bytes, whole] = [poisoned(), poisoned()];
  const value = scene();
  writeStruct(Scene, bytes, value);
  writeField(Scene, bytes, 'gain', (value.gain = 2));
  writeField(Scene, bytes, ['lights', 1, 'color'], (value.lights[1].color = [8, 8, 8]));
  const options = { offset: l.layoutOf(Scene).offsets.lights };
  l.writeElement(Scene.fields.lights, bytes, 0, (value.lights[0] = { color: [0, 1, 0], id: 1 }), options);
  writeStruct(Scene, whole, value);
  expect(bytes).toEqual(whole);
  expect(l.readField(Scene, bytes, ['lights', 1, 'id'])).toBe(0xffffffff);
  expect(l.readElement(Scene.fields.lights, bytes, 0, options)).toEqual(value.lights[0]);
});

test('a runtime-sized array takes what it is given, and reads what the buffer holds', () => {
  const S = struct('S', { count: u32, points: array(vec3f) });
  const bytes = new ArrayBuffer(l.byteLengthOf(S, 3));
  writeStruct(S, bytes, { count: 2, points: Float32Array.of(1, 2, 3, 4, 5, 6) });
  writeField(S, bytes, ['points', 2], [7, 8, 9]);
  expect(readStruct(S, bytes).points.flat()).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9]);
  expect(() => writeStruct(S, bytes, { count: 4, points: new Float32Array(12) })).toThrow(
    'needs bytes 0 to 80',
  );
  expect(() => writeField(S, bytes, ['points', 3], [0, 0, 0])).toThrow('S.points[3] needs bytes 64 to 76');
  expect(() => writeField(S, bytes, 'points', new Float32Array(4))).toThrow('a multiple of 3 numbers');
});

test('a reader fills the arrays and objects of out', () => {
  const bytes = poisoned();
  const out = readStruct(Scene, new ArrayBuffer(SIZE));
  const parts = () => [out.normal, out.lights, out.lights[1], out.lights[1].color];
  const before = parts();
  writeStruct(Scene, bytes, scene());
  expect(readStruct(Scene, bytes, undefined, out)).toBe(out);
  expect(out).toEqual(scene());
  parts().forEach((part, i) => expect(part).toBe(before[i]));
  expect(() => readStruct(Scene, bytes, undefined, { ...out, normal: new Float32Array(4) })).toThrow(
    'Scene.normal is a Float32Array of length 4 in out',
  );
  expect(() => readStruct(Scene, bytes.subarray(1))).toThrow(`the buffer has only ${SIZE - 1}`);
});

test('the structs of an array may be written in a mix of styles', () => {
  const Item = struct('Item', { m: l.mat4x4f, v: l.vec2f, w: l.mat2x4f, x: f32, n: l.i32, id: u32 });
  const count = (length, from) => Array.from({ length }, (_, i) => from + i);
  const items = count(8, 0).map((i) => ({
    m: count(16, i),
    v: [i, 0.5],
    w: count(8, -i),
    x: i / 4,
    n: ~i,
    id: i,
  }));
  const styled = items.map(({ m, v, w, ...rest }, i) => {
    const as = (list) => [list, Float32Array.from(list), Float64Array.from(list), list][i % 4];
    return i === 3 ? { ...rest, m, v, w } : { m: as(m), v: as(v), w: as(w), ...rest };
  });
  const bytes = new ArrayBuffer(8 * l.layoutOf(Item).size);
  writeStruct(array(Item), bytes, styled);
  expect(readStruct(array(Item), bytes).map((item) => ({ ...item, m: [...item.m], w: [...item.w] }))).toEqual(
    items,
  );
  styled[7].n = 2 ** 31;
  expect(() => writeStruct(array(Item), bytes, styled)).toThrow('array<Item>[7].n is 2147483648');
});

describe('an origin', () => {
  const Draw = struct('Draw', { model: l.worldMat4x4f, view: l.mat4x4f });
  const translation = (x) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 2, 3, 1];
  const options = { origin: [1e9, 0, 1] } as const;

  test('is subtracted from world matrices before they narrow, and from no others', () => {
    const far = translation(1e9 + 0.25);
    for (const model of [far, Float64Array.from(far)]) {
      const floats = new Float32Array(32);
      writeStruct(Draw, floats, { model, view: Float64Array.from(translation(0.1)) }, options);
      expect([...floats.subarray(12, 16)]).toEqual([0.25, 2, 2, 1]);
      expect(floats.subarray(16)).toEqual(Float32Array.from(translation(0.1)));
      writeField(Draw, floats, 'model', Float32Array.from(translation(1e9)), options);
      expect([...floats.subarray(12, 16)]).toEqual([0, 2, 2, 1]);
    }
  });

  test('reaches each matrix of a packed array', () => {
    const floats = new Float32Array(32);
    const packed = Float64Array.from([...translation(1e9 + 1), ...translation(1e9 - 2)]);
    writeStruct(array(l.worldMat4x4f), floats, packed, options);
    expect([floats[12], floats[28]]).toEqual([1, -2]);
  });

  test('is refused where it would do nothing, or is not a point', () => {
    const [bytes, m] = [new ArrayBuffer(64), translation(0)];
    expect(() => writeStruct(Draw, bytes, { model: m, view: m })).toThrow('needs the option origin');
    expect(() => writeField(Draw, bytes, 'model', m, {})).toThrow('Draw.model holds a worldMat4x4f');
    expect(() => writeField(Draw, new ArrayBuffer(128), 'view', m)).not.toThrow();
    expect(() => writeStruct(l.mat4x4f, bytes, m, options)).toThrow('as worldMat4x4f');
    expect(() => writeStruct(l.worldMat4x4f, bytes, m, { origin: [NaN, 0, 0] })).toThrow('3 finite numbers');
  });
});

test('a value may be a view of the bytes that it replaces', () => {
  const floats = Float32Array.of(1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 0, 0);
  writeStruct(l.mat3x3f, floats, floats.subarray(0, 9));
  expect([...floats]).toEqual([1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9, 0]);
});

test('a getter may write another struct', () => {
  const [outer, inner] = [new ArrayBuffer(16), new ArrayBuffer(16)];
  writeStruct(Light, outer, {
    color: [1, 2, 3],
    get id() {
      writeStruct(Light, inner, { color: [5, 6, 7], id: 8 });
      return 4;
    },
  });
  expect(readStruct(Light, outer)).toEqual({ color: [1, 2, 3], id: 4 });
  expect(readStruct(Light, inner)).toEqual({ color: [5, 6, 7], id: 8 });
});

test.each([0, 1, 1023, 1024, 1025, 3001])('%d halves are written, and no byte beside them', (count) => {
  const halves = new Uint16Array(count + 2).fill(7);
  const codes = Array.from({ length: count }, (_, i) => 0x3c00 + i);
  writeStruct(array(l.f16), halves, codes.map(halfToFloat), { offset: 2 });
  expect([...halves]).toEqual([7, ...codes, 7]);
});

test('a fault at the end of a very large array leaves its start unwritten', () => {
  const values = new Int32Array(5_000_000).fill(1);
  const target = new Int32Array(values.length);
  values[values.length - 1] = -1;
  expect(() => writeStruct(array(u32), target, values)).toThrow('array<u32>[4999999] is -1');
  expect(target.includes(1)).toBe(false);
  writeStruct(array(l.i32), target, values);
  expect(Buffer.compare(Buffer.from(target.buffer), Buffer.from(values.buffer))).toBe(0);
});

describe('a fault throws with its path before any byte changes', () => {
  test.each<[(value) => unknown, string]>([
    [
      (v) => (v.normal = new Float32Array(12)),
      'Scene.normal is a Float32Array of length 12; it must be 9 numbers',
    ],
    [(v) => v.lights[1].color.push(1), 'Scene.lights[1].color is an Array of length 4'],
    [(v) => v.lights.pop(), 'Scene.lights is an Array of length 1; it must be an array of length 2'],
    [(v) => delete v.lights[1].id, 'Scene.lights[1].id is missing'],
    [(v) => (v.lights[1].colour = [1, 2, 3]), 'Scene.lights[1].colour is not a field; Light has color, id'],
    [(v) => (v.lights[1].id = 2 ** 32), 'Scene.lights[1].id is 4294967296; it must be an integer from 0'],
    [(v) => (v.lights[1].id = -1), 'Scene.lights[1].id is -1'],
    [(v) => (v.lights[1].id = 0.5), 'Scene.lights[1].id is 0.5'],
    [(v) => (v.bias = 2 ** 31), 'Scene.bias is 2147483648'],
    [(v) => (v.bias = NaN), 'Scene.bias is NaN'],
    [(v) => (v.gain = '1'), 'Scene.gain is "1"; it must be a number'],
    [(v) => (v.lights[1].color[2] = null), 'Scene.lights[1].color[2] is null'],
    [(v) => (v.lights[1].color = 'rgb'), 'Scene.lights[1].color is "rgb"'],
    [(v) => (v.lights[1].color = new BigInt64Array(3)), 'Scene.lights[1].color[0] is a bigint'],
    [(v) => (v.lights[1] = null), 'Scene.lights[1] is null'],
  ])('%#', (spoil, message) => {
    const [bytes, value] = [poisoned(), scene()];
    spoil(value);
    expect(() => writeStruct(Scene, bytes, value)).toThrow(message);
    expect(bytes).toEqual(poisoned());
  });

  test.each<[(bytes) => unknown, string]>([
    [(b) => writeStruct(Scene, b.subarray(0, SIZE - 4), scene()), `Scene needs bytes 0 to ${SIZE}`],
    [(b) => writeStruct(Scene, b, scene(), { offset: 4 }), `the buffer has only ${SIZE}`],
    [(b) => writeStruct(Scene, b, scene(), { offset: -4 }), 'offset is -4'],
    [(b) => writeStruct(Scene, b, scene(), 16 as never), 'options is 16'],
    [() => writeStruct(Scene, [] as never, scene()), 'target is an Array of length 0'],
    [(b) => writeField(Scene, b, ['lights', 2, 'id'], 1), 'Scene.lights[2].id: the index is 2'],
    [(b) => writeStruct(l.vec2u, b, Float32Array.of(1, -1)), 'vec2u[1] is -1'],
  ])('of the call, %#', (call, message) => {
    const bytes = poisoned();
    expect(() => call(bytes)).toThrow(message);
    expect(bytes).toEqual(poisoned());
  });
});
