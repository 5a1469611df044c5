import { createCompute } from 'twinmath/compute';
import { describe, expect, test } from 'vitest';
import { bufferOf, compute, device, readBuffer, submit } from '../../../../harness/tests/support/gpu.ts';
import { faultInOrder } from '../../../../parity/operations/sort.ts';
import { collectors } from '../../../compute/record.ts';

const striped = createCompute(device, { striped: true });

describe.each([
  ['runs', compute],
  ['stripes', striped],
])('in %s', (_, side) => {
  // On both sides of half a digit, and of each whole one.
  test.each([1, 4, 5, 8, 9, 16, 20, 25, 32])(
    'keys of %i bits are in order, and larger ones tie',
    async (bits) => {
      const greatest = 2 ** bits - 1;
      const keys = new Uint32Array(2500).map((__, i) => Math.imul(i, 0x9e3779b1) >>> (i % 9 ? 32 - bits : 0));
      const fitted = keys.map((key) => Math.min(key, greatest));
      const out = bufferOf(keys.byteLength);
      for (const descending of [false, true]) {
        const options = { type: 'u32', bits, descending };
        await submit((encoder) => side.encode.sortIndices(encoder, bufferOf(keys), out, options));
        expect(faultInOrder(new Uint32Array(await readBuffer(out)), fitted, descending)).toBeUndefined();
      }
    },
  );
});

test('the passes that go through a strided out leave its gaps alone, and the keys beside it', async () => {
  const buffer = bufferOf(Uint32Array.of(3 << 24, 1 << 16, 2 << 8, 9, 9, 9, 9, 9));
  const [keys, out] = [
    { buffer, size: 12 },
    { buffer, offset: 12, stride: 8 },
  ];
  await submit((encoder) => compute.encode.sortIndices(encoder, keys, out, { type: 'u32' }));
  expect([...new Uint32Array(await readBuffer(buffer))]).toEqual([3 << 24, 1 << 16, 2 << 8, 2, 9, 1, 9, 0]);
});

test('plain numbers that round to one f32 keep their own order', async () => {
  const keys = [
    1.7e12 + 2,
    NaN,
    1.7e12,
    1e300,
    Infinity,
    1.7e12 + 2,
    1e-60,
    -0,
    -1e-60,
    0,
    Infinity,
    1e299,
    NaN,
  ];
  const indices = keys.map((_, i) => (5 * i) % keys.length);
  for (const descending of [false, true]) {
    const sort = (given) => compute.sortIndices(given, undefined, { descending });
    expect(faultInOrder(await sort(keys), keys, descending)).toBeUndefined();
    const selected = indices.map((i) => keys[i]);
    expect(faultInOrder(await sort({ data: keys, indices }), selected, descending)).toBeUndefined();
  }
});

test('each eight bits of 2^20 keys take three dispatches', () => {
  const [keys, out] = [bufferOf(4 << 20), bufferOf(4 << 20)];
  const encoder = device.createCommandEncoder();
  const counts = [];
  collectors.set(encoder, (_, __, dispatches) => counts.push(dispatches.length));
  for (const bits of [8, 9, 32]) striped.encode.sortIndices(encoder, keys, out, { type: 'u32', bits });
  expect(counts).toEqual([3, 6, 12]);
});

test('bits must be from 1 to 32, and the keys unsigned', async () => {
  const record = (options) =>
    submit((encoder) => compute.encode.sortIndices(encoder, bufferOf(8), bufferOf(8), options));
  for (const bits of [0, 33, 1.5, '8'])
    await expect(record({ type: 'u32', bits })).rejects.toThrow('it must be a whole number from 1 to 32');
  await expect(record({ type: 'i32', bits: 8 })).rejects.toThrow('bits is only for u32 keys');
  await expect(compute.sortIndices([1, 2], undefined, { bits: 8 })).rejects.toThrow('only for u32 keys');
});
