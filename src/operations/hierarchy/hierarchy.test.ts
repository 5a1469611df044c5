// composeHierarchy has the same promises on the CPU and the GPU. Rounding is judged in parity/operations.

import * as bulk from 'twinmath/bulk';
import { createCompute, createHierarchy, NO_PARENT } from 'twinmath/compute';
import { Random } from 'twinmath/parity';
import { describe, expect, test } from 'vitest';
import { shuffledParents } from '../../../parity/operations/hierarchy.ts';
import { expectClose } from '../../../harness/tests/support/close.ts';
import { bufferOf, compute, readBuffer, submit, watchDevice } from '../../../harness/tests/support/gpu.ts';

const STILL = [0, 0, 0, 1];
const ONES = [1, 1, 1];

async function composeOnBuffers(rotations, translations, scales, parents) {
  const hierarchy = createHierarchy(parents);
  const locals = [rotations, translations, scales].map((data) =>
    Array.isArray(data) ? data : bufferOf(data),
  );
  const out = bufferOf(64 * hierarchy.count);
  await submit((encoder) => compute.encode.composeHierarchy(encoder, ...locals, hierarchy, out));
  const worlds = new Float32Array(await readBuffer(out));
  out.destroy();
  return worlds;
}

describe.each([
  ['bulk', async (...args) => bulk.composeHierarchy(...args)],
  ['GPU arrays', (...args) => compute.composeHierarchy(...args)],
  ['GPU buffers', composeOnBuffers],
])('composeHierarchy: %s', (_, compose) => {
  test('puts the parent on the left, wherever it is in the list', async () => {
    // The root is node 1. It turns X to Y, Y to Z and Z to X.
    const worlds = await compose(
      Float32Array.from([...STILL, 0.5, 0.5, 0.5, 0.5]),
      Float32Array.of(1, 0, 0, 10, 20, 30),
      Float32Array.of(1, 1, 5, 2, 3, 4),
      Uint32Array.of(1, NO_PARENT),
    );
    expectClose(worlds.subarray(0, 16), [0, 2, 0, 0, 0, 0, 3, 0, 20, 0, 0, 0, 10, 22, 30, 1]);
    expectClose(worlds.subarray(16), [0, 2, 0, 0, 0, 0, 3, 0, 4, 0, 0, 0, 10, 20, 30, 1]);
  });

  test('takes no nodes, and one transform for all', async () => {
    expect(await compose(STILL, ONES, ONES, [])).toHaveLength(0);
    const worlds = await compose(STILL, ONES, ONES, [2, -1, 1]);
    expect([worlds[12], worlds[28], worlds[44]]).toEqual([3, 1, 2]);
  });

  test.each([
    ['one chain', 1],
    ['a bushy tree', 140_000],
  ])('sums whole steps exactly down %s of 140,000 shuffled nodes', async (_shape, choice) => {
    const parents = shuffledParents(new Random(1), 140_000, choice, 0);
    const steps = new Float32Array(3 * parents.length).map((_step, i) => (i % 11) - 3);
    const worlds = await compose(STILL, steps, ONES, parents);
    const isWrong = (parent, node) =>
      [0, 1, 2].some(
        (k) => worlds[16 * node + 12 + k] !== steps[3 * node + k] + (worlds[16 * parent + 12 + k] ?? 0),
      );
    expect(parents.findIndex(isWrong)).toBe(-1);
  });

  test('keeps a NaN to its own descendants', async () => {
    const worlds = await compose(
      STILL,
      Float32Array.of(1, 1, 1, NaN, 0, 0, 1, 1, 1, 1, 1, 1),
      ONES,
      [-1, 0, 1, 0],
    );
    expect([worlds[12], worlds[60]]).toEqual([1, 2]);
  });

  test.each([
    [[0], 'parents has a cycle, 0 → 0'],
    [[-1, 2, 3, 4, 2], 'parents has a cycle, 2 → 3 → 4 → 2'],
    [new Int32Array(100_000).map((_parent, i) => (i + 1) % 100_000), '6 → 7 → … → 0'],
    [[-1, 2], 'parents[1] is 2; it must be an index from 0 to 1, or NO_PARENT'],
    [Int32Array.of(-2), 'parents[0] is -2'],
    [[-1, 0.5], 'parents[1] is 0.5'],
    [new Float32Array(1), 'parents is a Float32Array of length 1'],
    [undefined, 'parents is undefined'],
  ])('refuses bad parents, case %#', async (parents, message) => {
    await expect(compose(STILL, ONES, ONES, parents)).rejects.toThrow(message);
  });

  test('refuses transforms for another number of nodes', async () => {
    await expect(compose(STILL, new Float32Array(6), ONES, [-1, 0, 0])).rejects.toThrow(
      'translations has 2 elements, but there are 3 nodes',
    );
  });
});

test('a hierarchy keeps its own copy of the parents, and writes among other data', async () => {
  const parents = Int32Array.of(1, -1);
  const hierarchy = createHierarchy(parents);
  parents.fill(0);
  expect(hierarchy).toEqual({ count: 2, depth: 1 });
  for (const side of [bulk, compute]) {
    const data = new Float32Array(40).fill(7);
    await side.composeHierarchy(STILL, ONES, ONES, hierarchy, { data, stride: 20, offset: 4 });
    expect([data[3], data[16], data[20], data[36]]).toEqual([7, 2, 7, 1]);
  }
});

test('recording refuses unchecked parents, and more nodes than a binding holds', async () => {
  const out = bufferOf(64 * 65);
  const small = createCompute(watchDevice({ maxStorageBufferBindingSize: 64 * 64 }).device);
  const record = (hierarchy) =>
    submit((encoder) => small.encode.composeHierarchy(encoder, STILL, ONES, ONES, hierarchy, out));
  await expect(record(bufferOf(4))).rejects.toThrow('it must come from createHierarchy');
  await expect(record({ count: 1, depth: 0 })).rejects.toThrow('it must come from createHierarchy');
  await expect(record(createHierarchy(Array(65).fill(-1)))).rejects.toThrow('the matrices of at most 64');
});
