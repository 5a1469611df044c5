import fc from 'fast-check';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { createBvh } from 'twinmath/bulk';
import { expect, test } from 'vitest';
import { randomFloats } from '../../harness/tests/support/data.ts';

// A copy of its own, whose pools hold nothing of other test files.
const { allocate, borrow } = await import('./allocator.ts?alone');

const MIB = 2 ** 20;
/** What a loop drops in all, which is three times what it may keep. */
const DROPPED_BYTES = 210 * MIB;

setFlagsFromString('--expose-gc');
const gc = runInNewContext('gc');

function heldBytes() {
  // The second collection waits for the first to finish freeing buffers.
  gc();
  gc();
  return process.memoryUsage().external;
}

test('live blocks never overlap, whatever the order of taking and releasing', () => {
  const steps = fc.array(fc.tuple(fc.nat(3 * MIB), fc.option(fc.nat(), { freq: 2 })), { maxLength: 60 });
  fc.assert(
    fc.property(steps, (list) => {
      const live = [];
      for (const [bytes, dropped] of list) {
        const block = allocate(bytes);
        const end = block.start + block.byteLength;
        expect([block.start % 128, block.byteLength >= bytes, end <= block.buffer.byteLength]).toEqual([
          0,
          true,
          true,
        ]);
        const neighbours = live.filter(({ buffer }) => buffer === block.buffer);
        expect(
          neighbours.some(({ start, byteLength }) => start < end && block.start < start + byteLength),
        ).toBe(false);
        live.push(block);
        // The second release must not free the range again.
        for (const gone of dropped === null ? [] : live.splice(dropped % live.length, 1)) {
          gone.release();
          gone.release();
        }
      }
      for (const block of live) block.release();
    }),
    { seed: 1, numRuns: 30 },
  );
});

test('small blocks share a few memories', () => {
  const blocks = Array.from({ length: 2000 }, () => allocate(10_000));
  expect(blocks.every(({ workspace }) => workspace)).toBe(true);
  expect(new Set(blocks.map(({ buffer }) => buffer)).size).toBeLessThan(6);
  for (const block of blocks) block.release();
});

test.each([
  ['allocate', allocate],
  ['borrow', borrow],
])('%s reuses a released block at once, small or large', (_, take) => {
  for (const bytes of [5 * MIB, 40 * MIB]) {
    const buffers = new Set();
    for (let i = 0; i < 20; i++) {
      const block = take(bytes + 1000 * i);
      buffers.add(block.buffer);
      block.release();
    }
    expect(buffers.size).toBeLessThanOrEqual(2);
  }
});

test.each([MIB / 10, 10 * MIB])('a loop that drops blocks of %d bytes keeps few of them', (bytes) => {
  const before = heldBytes();
  for (let total = 0; total < DROPPED_BYTES; total += bytes) {
    allocate(bytes);
    borrow(bytes).release();
  }
  expect(heldBytes() - before).toBeLessThan(70 * MIB);
});

test('so does a loop that drops trees', () => {
  const spheres = randomFloats(4 * 100_000, 0, 1);
  const packed = createBvh({ spheres }).pack();
  const before = heldBytes();
  for (let total = 0; total < DROPPED_BYTES; total += packed.byteLength) createBvh({ packed });
  expect(heldBytes() - before).toBeLessThan(70 * MIB);
});

test('a dropped block is used again, though its neighbour lives on', async () => {
  const kept = Array.from({ length: 8 }, () => [allocate(128), allocate(8 * MIB)][0]);
  const before = heldBytes();
  // Each slab hears of its collected blocks in a task of its own.
  for (let turn = 0; turn < 50; turn++) await new Promise((resolve) => setTimeout(resolve));
  const again = Array.from({ length: 6 }, () => allocate(8 * MIB));
  expect(heldBytes() - before).toBeLessThan(20 * MIB);
  for (const block of [...kept, ...again]) block.release();
});
