import * as bulk from 'twinmath/bulk';
import { createCompute } from 'twinmath/compute';
import { describe, expect, test } from 'vitest';
import { bufferOf, compute, device, readBuffer, submit } from '../../../harness/tests/support/gpu.ts';

const words = (...values) => Uint32Array.from(values);
const wordsIn = async (buffer) => new Uint32Array(await readBuffer(buffer));
const firstDifference = (actual, expected) =>
  actual.length === expected.length ? actual.findIndex((word, i) => word !== expected[i]) : 'the length';
const scrambled = (length) =>
  new Uint32Array(length).map((_, i) => (Math.imul(i, 0x9e3779b1) < 0 ? Math.imul(i, 0x85ebca6b) : 0));

describe.each([
  ['bulk', bulk],
  ['compute', compute],
])('%s', (_, side) => {
  test('sums start at 0, end with the total and wrap around', async () => {
    expect(await side.prefixSum(words(3, 0, 4, 1))).toEqual(words(0, 3, 3, 7, 8));
    expect(await side.prefixSum(words(0xffffffff, 2))).toEqual(words(0, 0xffffffff, 1));
    expect(await side.prefixSum(words(5))).toEqual(words(0, 5));
    expect(await side.prefixSum(words(), words(9, 9))).toEqual(words(0, 9));
  });

  test('sums may be interleaved, and need room for the total', async () => {
    const data = new Uint32Array(6).fill(9);
    await side.prefixSum({ data: words(1, 7, 2, 7), stride: 2 }, { data, stride: 2, offset: 1 });
    expect(data).toEqual(words(9, 0, 9, 1, 9, 3));
    await expect(async () => side.prefixSum(words(1, 2), words(0, 0))).rejects.toThrow(
      'prefixSum: out has room for 2 elements; it must have room for 3',
    );
  });

  test('any bit keeps a flag, and the rest of out is left alone', async () => {
    const out = new Uint32Array(5).fill(9);
    expect(await side.compact(words(0, 0x80000000, 0, 1, 0), out)).toEqual(words(1, 3));
    expect(out).toEqual(words(1, 3, 9, 9, 9));
    expect(await side.compact(words(0, 0))).toEqual(words());
    expect(await side.compact(words())).toEqual(words());
  });

  test.each(['prefixSum', 'compact'])('%s refuses floats', async (name) => {
    await expect(async () => side[name](new Float32Array(2))).rejects.toThrow('is a Float32Array');
  });
});

test('the pieces of a long call carry their sums and indices on', async () => {
  const values = scrambled(4_300_000);
  expect(firstDifference(await compute.prefixSum(values), bulk.prefixSum(values))).toBe(-1);
  expect(firstDifference(await compute.compact(values), bulk.compact(values))).toBe(-1);
});

// Tiles of 24 make more totals than one workgroup scans. The counts fall, so each call finds the last one's totals.
describe.each([false, true])('on buffers, with striped %s', (striped) => {
  const { encode } = createCompute(device, { workgroupSize: 8, elementsPerInvocation: 3, striped });
  const values = scrambled(100_000);
  const COUNTS = [0xffffffff, 99_000, 25, 24, 1, 0];
  const sevens = () => new Uint32Array(values.length + 1).fill(7);

  test('a countBuffer ends the sums, with the total at its index', async () => {
    for (const count of COUNTS) {
      const out = bufferOf(sevens());
      const countBuffer = bufferOf(words(count));
      await submit((encoder) => encode.prefixSum(encoder, bufferOf(values), out, { countBuffer }));
      const expected = bulk.prefixSum(values.subarray(0, count), sevens());
      expect(firstDifference(await wordsIn(out), expected), `count ${count}`).toBe(-1);
    }
  });

  test('a compaction may replace its countBuffer with its own count', async () => {
    for (const count of COUNTS) {
      const out = { indices: bufferOf(sevens()), count: bufferOf(words(count)) };
      await submit((encoder) => encode.compact(encoder, bufferOf(values), out, { countBuffer: out.count }));
      const expected = sevens();
      expect(await wordsIn(out.count)).toEqual(
        words(bulk.compact(values.subarray(0, count), expected).length),
      );
      expect(firstDifference(await wordsIn(out.indices), expected), `count ${count}`).toBe(-1);
    }
  });
});

test('no values on buffers give one sum and no indices', async () => {
  const [values, sums, indices, count] = [0, 1, 2, 3].map(() => bufferOf(words(7, 7)));
  await submit((encoder) => {
    compute.encode.prefixSum(encoder, values, sums, { count: 0 });
    compute.encode.compact(encoder, values, { indices, count }, { count: 0 });
  });
  expect(await Promise.all([sums, indices, count].map(wordsIn))).toEqual([
    words(0, 7),
    words(7, 7),
    words(0, 7),
  ]);
});

test('sums may not cover their countBuffer', async () => {
  const out = bufferOf(12);
  await expect(
    submit((encoder) => compute.encode.prefixSum(encoder, bufferOf(8), out, { countBuffer: out })),
  ).rejects.toThrow('out overlaps countBuffer');
});
