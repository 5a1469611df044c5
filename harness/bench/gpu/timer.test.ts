// The clocks of GPUs and browsers that the tests do not have are modelled here, so nothing is timed.

import { describe, expect, test } from 'vitest';
import { requestAdapter, requestDevice } from 'twinmath/node';
import { chooseClock } from './clock.ts';
import { DeviceLost, withDevice } from './device.ts';
import { spanOf } from './stamps.ts';
import { growBatch, Rig } from './timer.ts';

/** A GPU that takes `each` ms a repeat. Timestamps tick every 66 µs, and the end is seen at the next poll. */
function model({ each, poll = 0.5, scale = 1, compile = 3000 }) {
  const busy = [];
  async function submit(repeats) {
    const time = each * repeats;
    const wall = poll * Math.ceil((time + 0.1) / poll) + (busy.length === 0 ? compile : 0);
    busy.push(time);
    return { repeats, wall, stamped: scale ? scale * 0.066 * Math.floor(time / 0.066) : undefined };
  }
  return { busy, submit };
}

describe.each([0.5, 100])('where finished work is seen every %d ms', (poll) => {
  test.each([0.02, 0.3, 7, 150, 900])(
    'work of %d ms is batched for the clock, and no further',
    async (each) => {
      const { busy, submit } = model({ each, poll });
      const { repeats, stamped } = await growBatch(submit, 20);
      expect(stamped / repeats / each).toBeCloseTo(1, 2);
      expect(Math.max(...busy)).toBeLessThanOrEqual(Math.max(each, 50));
    },
  );

  test.each([
    ['in nanoseconds', 1, true],
    ['in ticks of 10 ns', 0.1, false],
    ['all zero', 0, false],
  ])('timestamps that are %s (scale %d) are trusted: %s', async (_, scale, trusted) => {
    const device = await requestDevice({ requiredFeatures: ['timestamp-query'] });
    const { busy, submit } = model({ each: 0.3, poll, scale });
    const rig = Object.assign(new Rig(device), {
      wait: async () => poll,
      submit: (_, count) => submit(count),
    });
    expect((await chooseClock(rig)).stamps).toBe(trusted);
    expect(Math.max(...busy)).toBeLessThan(1000);
    device.destroy();
  });
});

test.each([
  [[1e6, 2e6, 3e6, 6e6], 5],
  [[5e6, 5e6], 0],
  [[], undefined],
  [[0, 6e6], undefined],
  [[9e6, 1e6], undefined],
  [[1e6, 90e6], undefined],
])('the stamps %j of a batch of 10 ms span %s', (stamps, span) => {
  expect(spanOf(BigUint64Array.from(stamps, BigInt), 10)).toBe(span);
});

test.each([[[]], [['timestamp-query']]])(
  'a lost device gives no time, with features %j',
  async (features) => {
    const timing = withDevice(await requestAdapter(), features, (device) => {
      const rig = new Rig(device);
      device.destroy();
      return rig.time(() => {}, 1);
    });
    await expect(timing).rejects.toThrow(DeviceLost);
  },
);

test('work that is invalid gives no time, and leaves the rig usable', async () => {
  await withDevice(await requestAdapter(), ['timestamp-query'], async (device) => {
    const rig = new Rig(device);
    const buffer = rig.buffer(16);
    await expect(rig.time((encoder) => encoder.clearBuffer(buffer, 0, 32), 1)).rejects.toThrow(/size/);
    expect(await rig.submit((encoder) => encoder.clearBuffer(buffer), 2)).toMatchObject({ repeats: 2 });
  });
});
