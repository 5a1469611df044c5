// Parity holds the clock's kernel to its formula. These are the cases that it leaves out.

import { expect, test } from 'vitest';
import { device, readBuffer, submit } from '../../../../harness/tests/support/gpu.ts';
import type { BufferView } from '../../../compute/buffers.ts';
import { Context } from '../../../compute/context.ts';
import type { AnimationLayer } from './layers.ts';
import { Playback } from './playback.ts';

const create = () => new Playback(new Context('test', device), [0, 3, 3, 3, 3, 3], 1);
const cue = { clip: 1, time: 0, speed: 1, fade: 0, loop: true };

/** The one character's layers, from the lowest up, each as its clip, time and weight. */
async function read(playback: Playback) {
  let layers: AnimationLayer[] = [];
  await submit((encoder) => void (layers = playback.record(encoder, 'test', 1)));
  const bytes = await readBuffer((layers[0].clips as BufferView).buffer);
  const [words, floats] = [new Uint32Array(bytes), new Float32Array(bytes)];
  const at = (view: unknown) => (view as BufferView).offset! / 4;
  return layers.map(({ clips, times, weights }) => [
    words[at(clips)],
    floats[at(times)],
    floats[at(weights)],
  ]);
}

const close = (layers: number[][]) => layers.map((layer) => layer.map((value) => expect.closeTo(value, 5)));

test('a fifth clip drops the faintest, and a finished fade costs no layer', async () => {
  const playback = create();
  playback.play(0, cue);
  for (const [clip, fade] of [
    [2, 1],
    [3, 100],
    [4, 1],
    [5, 1],
  ]) {
    playback.play(0, { ...cue, clip, fade });
    playback.clock += 0.125;
  }
  expect(await read(playback)).toEqual(
    close([
      [1, 0.5, 1],
      [2, 0.5, 0.5],
      [4, 0.25, 0.25],
      [5, 0.125, 0.125],
    ]),
  );
  playback.clock += 100;
  expect(await read(playback)).toEqual(close([[5, 1.125, 1]]));
});

test('where the faintest is the lowest, the next takes its place and the rest pose does not show', async () => {
  const playback = create();
  playback.play(0, cue);
  playback.play(0, { ...cue, clip: 2, fade: 1 });
  playback.clock = 0.75;
  for (const clip of [3, 4, 5]) {
    playback.play(0, { ...cue, clip, fade: 0.25 });
    playback.clock += 0.0625;
  }
  expect((await read(playback))[0]).toEqual(close([[2, 0.9375, 1]])[0]);
});

test('a change of speed keeps the time and the fade', async () => {
  const playback = create();
  playback.clock = 50_000.5;
  playback.play(0, { ...cue, fade: 4 });
  playback.clock += 2;
  playback.setSpeed(0, -0.5);
  playback.clock += 1;
  expect((await read(playback))[1]).toEqual(close([[1, 1.5, 0.75]])[0]);
});

test('a time that is on a key is never before it, even after a month', async () => {
  const playback = create();
  for (const loop of [true, false]) {
    for (const clock of [0, 1 / 3, 3e6 + 0.7]) {
      playback.clock = clock;
      playback.play(0, { ...cue, loop, time: 0.25 });
      playback.clock += loop ? 3e6 + 0.75 : 0.75;
      const [[, time]] = await read(playback);
      expect(time).toBeGreaterThanOrEqual(1);
      expect(time).toBeLessThan(1 + 1e-5);
    }
  }
});
