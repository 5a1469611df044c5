import { requestDevice } from 'twinmath/node';
import { expect, test } from 'vitest';
import { readBack, submitChecked } from '../../parity/runner/read-back.ts';
import { packedStream } from './buffers.ts';
import { Context } from './context.ts';
import { COPY_DST, COPY_SRC, STORAGE } from './flags.ts';
import { record } from './record.ts';
import { u32 } from '../layout/primitives.ts';
import { scanTotals } from './totals.ts';

const device = await requestDevice({ requiredFeatures: ['subgroups'] });

test.each([
  { striped: false, subgroups: false },
  { striped: false, subgroups: true },
  { striped: true, subgroups: false },
  { striped: true, subgroups: true },
])('totals are scanned in place, in one level or in two, under %o', async (tuning) => {
  const context = new Context('test', device, tuning);
  for (const count of [0, 1, 129, 4096, 4097, 20_001]) {
    // The totals, a word that must be left alone, and the sum.
    const words = Uint32Array.from({ length: count + 2 }, (_, i) => Math.imul(i + 1, 0x9e3779b1));
    const buffer = device.createBuffer({ size: words.byteLength, usage: STORAGE | COPY_SRC | COPY_DST });
    device.queue.writeBuffer(buffer, 0, words);
    const scan = scanTotals(
      packedStream(u32, buffer, 0, count + 1),
      count,
      packedStream(u32, buffer, count + 1, 1),
    );
    await submitChecked(device, (encoder) => record(context, encoder, 'test', () => [scan]));
    let sum = 0;
    for (let i = 0; i < count; i++) [words[i], sum] = [sum, (sum + words[i]) >>> 0];
    words[count + 1] = sum;
    const actual = new Uint32Array(await readBack(device, buffer));
    expect(
      actual.findIndex((word, i) => word !== words[i]),
      `${count} totals`,
    ).toBe(-1);
  }
});
