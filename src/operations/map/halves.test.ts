// The codes of half floats may be in a Uint16Array, on both sides.

import * as math from 'twinmath';
import * as bulk from 'twinmath/bulk';
import * as shader from 'twinmath/wgsl';
import { describe, expect, test } from 'vitest';
import { randomFloats } from '../../../harness/tests/support/data.ts';
import { compute } from '../../../harness/tests/support/gpu.ts';

describe.each([
  { name: 'bulk', run: async (name, args, out) => bulk[name](...args, out) },
  { name: 'map', run: (name, args, out) => compute.map(shader[name], args, out) },
])('$name', ({ run }) => {
  test.each([1, 5, 20_003])('converts %i halves each way, at an odd offset', async (count) => {
    const values = randomFloats(count, -100, 100);
    const codes = Uint16Array.from(values, math.floatToHalf);
    const arena = bulk.createArena(2 * count + 4);
    for (const whole of [new Uint16Array(count + 2), arena.uint16(count + 2)]) {
      const out = whole.fill(7).subarray(1);
      expect(await run('floatToHalf', [values], out)).toBe(out);
      expect(whole).toEqual(Uint16Array.from([7, ...codes, 7]));
      expect(await run('halfToFloat', [out.subarray(0, count)])).toEqual(
        Float32Array.from(codes, math.halfToFloat),
      );
    }
  });

  test.each([2, 40])('writes halves beside floats in a vertex buffer of %i words', async (stride) => {
    const count = 203;
    const arena = bulk.createArena(4 * stride * count);
    for (const floats of [new Float32Array(stride * count), arena.float32(stride * count)]) {
      floats.set(randomFloats(floats.length, -100, 100));
      const data = new Uint16Array(floats.buffer, floats.byteOffset, 2 * floats.length);
      const expected = data.map((item, i) =>
        i % (2 * stride) === 3 ? math.floatToHalf(floats[(i - 3) / 2]) : item,
      );
      const halves = { data, stride: 2 * stride, offset: 3 };
      await run('floatToHalf', [{ data: floats, stride }], halves);
      expect(data).toEqual(expected);
      expect(await run('halfToFloat', [halves])).toEqual(
        new Float32Array(count).map((_, i) => math.halfToFloat(data[2 * stride * i + 3])),
      );
    }
  });

  test('tells halves that overlap their floats from those just before them', async () => {
    const floats = new Float32Array(96).fill(1);
    const halves = new Uint16Array(floats.buffer, 0, 64);
    await expect(run('floatToHalf', [floats.subarray(31, 95)], halves)).rejects.toThrow('out overlaps x;');
    expect(await run('floatToHalf', [floats.subarray(32)], halves)).toEqual(new Uint16Array(64).fill(0x3c00));
  });

  test('refuses a Uint16Array for a code that would not fit', async () => {
    await expect(run('packHalf2', [[1, 2]], new Uint16Array(2))).rejects.toThrow(
      'packHalf2: out is a Uint16Array of length 2; it must be a Uint32Array',
    );
    await expect(run('floatToHalf', [1], new Int16Array(1))).rejects.toThrow(
      'it must be a Uint32Array or a Uint16Array',
    );
  });
});
