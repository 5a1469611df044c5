import * as math from 'twinmath';
import * as bulk from 'twinmath/bulk';
import { createCompute } from 'twinmath/compute';
import { describe, expect, test } from 'vitest';
import { randomFloats } from '../../../harness/tests/support/data.ts';
import { numbersIn } from '../../../harness/tests/support/close.ts';
import { bufferOf, compute, readBuffer, submit, watchDevice } from '../../../harness/tests/support/gpu.ts';

async function boundsOnBuffers(dispatcher, points) {
  const [buffer, out] = [bufferOf(points), bufferOf(24)];
  await submit((encoder) => dispatcher.encode.boundsOfPoints(encoder, buffer, out));
  const box = new Float32Array(await readBuffer(out));
  buffer.destroy();
  return box;
}

const narrow = createCompute(watchDevice({ maxStorageBufferBindingSize: 1 << 20 }).device, {
  workgroupSize: 8,
});

describe.each([
  ['bulk', (points) => bulk.boundsOfPoints(points)],
  ['GPU arrays', (points) => compute.boundsOfPoints(points)],
  ['GPU buffers', (points) => boundsOnBuffers(compute, points)],
  ['GPU buffers of many bindings', (points) => boundsOnBuffers(narrow, points)],
])('boundsOfPoints: %s', (_, boundsOf) => {
  test.each([3, 4097, 1_500_001])('finds the first, middle and last of %i', async (count) => {
    const points = randomFloats(3 * count, -1, 1);
    points.set([-2, 3, 0], 0);
    points.set([0, -4, 5], 3 * (count >> 1));
    points.set([6, 0, -7], 3 * count - 3);
    expect(numbersIn(await boundsOf(points))).toEqual([-2, -4, -7, 6, 3, 5]);
  });

  test('leaves out a point that is not finite, and gives the empty box for none', async () => {
    const bad = [NaN, 9, 9, 9, Infinity, 9, -9, -9, -Infinity];
    expect(numbersIn(await boundsOf(Float32Array.from([...bad, -1, 2, 3])))).toEqual([-1, 2, 3, -1, 2, 3]);
    for (const points of [bad, []])
      expect(numbersIn(await boundsOf(Float32Array.from(points)))).toEqual(numbersIn(math.aabbEmpty()));
  });
});

test('boundsOfPoints reads a vertex buffer, and writes either form of out', async () => {
  const positions = { data: Float32Array.of(99, 1, 2, 3, 99, -4, 5, 0), stride: 4, offset: 1 };
  for (const side of [bulk, compute]) {
    for (const out of [new Float32Array(6), { min: new Float32Array(3), max: new Float32Array(3) }]) {
      expect(await side.boundsOfPoints(positions, out)).toBe(out);
      expect(numbersIn(out)).toEqual([-4, 2, 0, 1, 5, 3]);
    }
  }
});
