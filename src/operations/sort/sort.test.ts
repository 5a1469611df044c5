import * as bulk from 'twinmath/bulk';
import { createCompute } from 'twinmath/compute';
import { describe, expect, test } from 'vitest';
import { randomFloats } from '../../../harness/tests/support/data.ts';
import {
  bufferOf,
  compute,
  device,
  readBuffer,
  submit,
  watchDevice,
} from '../../../harness/tests/support/gpu.ts';
import { faultInOrder } from '../../../parity/operations/sort.ts';
import { runOnBuffers } from '../../../parity/runner/levels.ts';
import { bitsOf, flipOf, SORT_F32, SORT_I32, SORT_U32, sortCall } from './description.ts';
import { sortPlainly } from './cpu/plain.ts';

const SORTS = { Float32Array: SORT_F32, Uint32Array: SORT_U32, Int32Array: SORT_I32 };
const randomWords = (count, seed) =>
  Uint32Array.from(randomFloats(count, 0, 2 ** 32, seed), (x, i) => x + ((i * 7919) % 256));

/** The buffer has room to spare, and is read back as far as it was written. */
const onBuffers = (keys, options, side = compute) =>
  runOnBuffers(device, side, SORTS[keys.constructor.name], [keys], keys.length + 2000, options);

function withoutWasm(keys, options) {
  const input = sortCall('cpu', keys).input(0);
  const ceiling = 2 ** bitsOf(input.type, options) - 1;
  return sortPlainly({
    keys: input,
    areDoubles: keys instanceof Float64Array,
    flip: flipOf(input.type, options),
    ceiling,
  });
}

const striped = createCompute(watchDevice({ maxComputeWorkgroupsPerDimension: 3 }).device, { striped: true });
// Every call has a countBuffer, so that the large tile, which a software adapter is slow to compile, has one variant.
const ALL = { countBuffer: bufferOf(Uint32Array.of(2 ** 32 - 1)) };

// The counts are at the ends of each side's groups and tiles. harness/tests/stacks has more, up to a million.
describe.each([
  ['bulk', async (keys, options) => bulk.sortIndices(keys, undefined, options), [15, 16, 17]],
  ['the plain loop', async (keys, options) => withoutWasm(keys, options), [0, 1, 65_537]],
  ['GPU arrays', (keys, options) => compute.sortIndices(keys, undefined, options), [505]],
  ['GPU buffers', onBuffers, [503, 504, 505]],
  [
    'GPU buffers, striped, in many dispatches',
    (keys, options) => onBuffers(keys, { ...ALL, ...options }, striped),
    [0, 1, 1151, 1152, 1153, 8000],
  ],
])('%s', (_, sort, counts) => {
  const both = async (keys) => [[...(await sort(keys))], [...(await sort(keys, { descending: true }))]];

  test('signed keys are in the order of their values', async () => {
    expect(await both(Float32Array.of(0.5, -2, 3, -0.25, -Infinity, 1e-40))).toEqual([
      [4, 1, 3, 5, 0, 2],
      [2, 0, 5, 3, 1, 4],
    ]);
    expect([...(await sort(Int32Array.of(1, -1, -(2 ** 31), 2 ** 31 - 1, 0)))]).toEqual([2, 1, 4, 0, 3]);
    expect([...(await sort(Uint32Array.of(1, -1, -(2 ** 31), 2 ** 31 - 1, 0)))]).toEqual([4, 0, 3, 2, 1]);
  });

  test('−0 ties with +0, ties go to the lower index, and NaN is last, either way', async () => {
    const keys = Float32Array.of(NaN, 0, -0, Infinity, 0, NaN, -Infinity);
    new Uint32Array(keys.buffer)[5] = 0xffc00001;
    expect(await both(keys)).toEqual([
      [6, 1, 2, 4, 3, 0, 5],
      [3, 1, 2, 4, 6, 0, 5],
    ]);
  });

  test.each(counts)('takes no padding for one of %i keys, and writes nothing past them', async (count) => {
    const keys = randomWords(count).map((key, i) => (i % 5 ? key : 0xffffffff));
    expect(faultInOrder(await sort(keys), keys)).toBeUndefined();
  });
});

// The CPU deals keys into buckets by their range, so these have ranges and crowds of every kind.
test.each([
  ['all equal', () => 7],
  ['two values', (x) => Math.sign(x)],
  ['one crowd and two far keys', (x, i) => (i < 2 ? x * 1e38 : 1 + 1e-4 * x)],
  ['every magnitude', (x) => x * 2 ** (300 * Math.abs(x) - 150)],
  ['falling', (_, i) => -i],
  ['a narrow range', (x) => 1 + Math.round(300 * x) * 2 ** -23],
  ['even in their low digit', (x) => 1.5 + x / 64],
  ['crowded into one low digit', (x, i) => 1.5 + (i % 2 ? x : Math.round(1000 * x) / 1024) / 64],
  ['unlike the sample that sizes the buckets', (x, i) => (i % 124 < 4 ? 1 + x : 1.99 + x / 100)],
  ['partly NaN', (x, i) => (i % 9 ? x : NaN)],
])('bulk gives the stable order of keys that are %s', (_, map) => {
  for (const count of [3, 40, 32_768, 32_769, 100_003]) {
    const keys = randomFloats(count, -1, 1).map(map);
    for (const descending of [false, true])
      expect(
        faultInOrder(bulk.sortIndices(keys, undefined, { descending }), keys, descending),
      ).toBeUndefined();
  }
});

test('the high digit leaves room for an index of 21 bits', () => {
  const keys = new Uint32Array(2 ** 20 + 1).map((_, i) => Math.imul(i, 0x9e3779b1) >>> 6);
  expect(faultInOrder(bulk.sortIndices(keys), keys)).toBeUndefined();
});

test('f64 keys and plain numbers keep all their digits on the CPU', () => {
  const keys = [1 + 2 ** -52, 1, NaN, -1, -1 - 2 ** -52, 0, -0, 5e-324, Infinity, -1e300];
  expect([...bulk.sortIndices(keys)]).toEqual([9, 4, 3, 5, 6, 7, 1, 0, 8, 2]);
  const doubles = new Float64Array(randomWords(80_000).buffer).map((x, i) =>
    i % 2 ? x : keys[i % 9] + i * 1e-13,
  );
  for (const descending of [false, true])
    expect(
      faultInOrder(bulk.sortIndices(doubles, undefined, { descending }), doubles, descending),
    ).toBeUndefined();
});

// The CPU sorts f64 keys by the highest bits in which they differ, so these leave ties in runs of every length.
test.each([
  ['uniform', (x, i) => x + 1e-12 * i],
  ['times of day', (x) => 1.7e12 + 1e4 * x],
  ['a crowd far from one key', (x, i) => (i === 1 ? -1e300 : 6.4e6 + x)],
  ['crowds of about 24', (x, i, count) => Math.round((x * count) / 48) + 1e-11 * ((i * 7919) % 101)],
  ['equal but for a NaN', (_, i) => (i === 2 ? NaN : 0.1)],
  ['a few units apart', (x) => 1 + Math.round(300 * x) * 2 ** -52],
  ['of every magnitude', (x) => x * 2 ** (2100 * Math.abs(x) - 1070)],
])('the CPU gives the stable order of f64 keys that are %s', (_, map) => {
  for (const count of [1, 17, 1000, 40_001]) {
    const keys = Float64Array.from(randomFloats(count, -1, 1), (x, i) => map(x, i, count));
    for (const descending of [false, true]) {
      const order = bulk.sortIndices(keys, undefined, { descending });
      expect(faultInOrder(order, keys, descending)).toBeUndefined();
      if (count <= 1000) expect(withoutWasm(keys, { descending })).toEqual(order);
    }
  }
});

test.each([1, 9, 31, 32])(
  'on the CPU, a key of more than %i bits ties with the greatest that fits',
  (bits) => {
    const keys = randomWords(40_001).map((key, i) => key >>> (i % 32));
    const fitted = keys.map((key) => Math.min(key, 2 ** bits - 1));
    for (const descending of [false, true]) {
      const options = { bits, descending };
      expect(faultInOrder(bulk.sortIndices(keys, undefined, options), fitted, descending)).toBeUndefined();
      expect(faultInOrder(withoutWasm(keys, options), fitted, descending)).toBeUndefined();
    }
  },
);

test('keys and indices may be interleaved with other data', async () => {
  for (const side of [bulk, compute]) {
    const out = { data: new Uint32Array(6).fill(9), stride: 2, offset: 1 };
    expect(await side.sortIndices({ data: Int32Array.of(3, 0, -1, 0, 2, 0), stride: 2 }, out)).toBe(out);
    expect([...out.data]).toEqual([9, 1, 9, 2, 9, 0]);
  }
});

test('countBuffer leaves keys out, whatever an earlier sort left behind', async () => {
  const keys = randomFloats(5000, -1, 1);
  for (const side of [compute, striped]) {
    for (const used of [2 ** 32 - 1, 3457, 1152, 1, 0]) {
      const order = await onBuffers(keys, { count: 4000, countBuffer: bufferOf(Uint32Array.of(used)) }, side);
      expect(faultInOrder(order, keys.subarray(0, Math.min(used, 4000)))).toBeUndefined();
    }
  }
});

test('two sorts on one encoder keep their own options', async () => {
  const [keys, out] = [bufferOf(Int32Array.of(1, -1, 2)), bufferOf(24)];
  await submit((encoder) => {
    compute.encode.sortIndices(encoder, keys, out, { type: 'i32' });
    compute.encode.sortIndices(encoder, keys, { buffer: out, offset: 12 }, { type: 'u32', descending: true });
  });
  expect([...new Uint32Array(await readBuffer(out))]).toEqual([1, 0, 2, 1, 2, 0]);
});

test('bad options are refused', async () => {
  const out = bufferOf(8);
  const record = (options) =>
    submit((encoder) => compute.encode.sortIndices(encoder, bufferOf(8), out, options));
  await expect(record()).rejects.toThrow('sortIndices: type is undefined; it must be "f32", "u32" or "i32"');
  await expect(record({ type: 'f64' })).rejects.toThrow('type is "f64"');
  await expect(record({ type: 'u32', countBuffer: out })).rejects.toThrow('overlaps countBuffer');
  for (const side of [bulk, compute]) {
    const sort = async (...args) => side.sortIndices([], ...args);
    await expect(sort(undefined, { descending: 1 })).rejects.toThrow('descending is 1; it must be a boolean');
    await expect(sort(undefined, { descend: true })).rejects.toThrow('the nearest is "descending"');
    await expect(sort({ descending: true })).rejects.toThrow('out has the unknown key "descending"');
  }
});

test('narrow keys are refused by the name of the array that holds them', () => {
  expect(() => bulk.sortIndices(new Uint16Array(2))).toThrow('it must be a Uint32Array');
  expect(() => bulk.sortIndices(new Int8Array(2))).toThrow('Int32Array');
});

test('more keys than fit one binding are refused before any buffer is made', async () => {
  const watched = watchDevice({ maxStorageBufferBindingSize: 1 << 14 });
  const small = createCompute(watched.device);
  const message = 'sortIndices: keys has 4097 elements; this device sorts at most 4096';
  await expect(small.sortIndices(new Float32Array(4097))).rejects.toThrow(message);
  await expect(onBuffers(new Float32Array(4097), undefined, small)).rejects.toThrow(message);
  expect(watched.made.createBuffer).toBeUndefined();
  const keys = randomWords(4096);
  expect(faultInOrder(await small.sortIndices(keys), keys)).toBeUndefined();
});
