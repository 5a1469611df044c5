import { expect, test, vi } from 'vitest';
import { device, watchDevice } from '../../../../harness/tests/support/gpu.ts';
import { Context } from '../../../compute/context.ts';
import { SharedMemory } from './shared-memory.ts';

function frames(memory, count, render) {
  for (let frame = 0; frame < count; frame++) {
    render(frame);
    memory.countRender();
    memory.tidy();
  }
}

test('a target for every frame keeps a bounded number of pyramids, and takes none that is in use', () => {
  const memory = new SharedMemory(new Context('test', device));
  const steady = {};
  const kept = memory.pyramidOf(steady, 'WebGPU');
  const alive = new Set();
  let made = 0;
  frames(memory, 600, () => {
    const pyramid = memory.pyramidOf({}, 'WebGPU');
    if (pyramid) {
      made++;
      alive.add(pyramid);
      vi.spyOn(pyramid, 'destroy').mockImplementation(() => alive.delete(pyramid));
    }
    expect(memory.pyramidOf(steady, 'WebGPU')).toBe(kept);
    expect(alive.size).toBeLessThan(32);
  });
  expect(made, 'idle ones made room').toBeGreaterThan(32);
  memory.destroy();
  expect(alive.size).toBe(0);
});

/** Memory on a device that is watched, with the words of the buffers that it holds. */
function watchedMemory(limits) {
  const watched = watchDevice(limits);
  const memory = new SharedMemory(new Context('test', watched.device));
  const words = () => [...watched.alive].reduce((sum, { size }) => sum + size / 4, 0);
  return { memory, words, made: watched.made };
}

test('memory follows what is in use, as meshes come and go or fall idle', () => {
  const { memory, words, made } = watchedMemory();
  const [steady, lasting, size] = [{}, { ended: false }, 50_000];
  frames(memory, 300, () => {
    const passing = { ended: false };
    memory.keep(steady, 20 * size, lasting);
    memory.keep({}, size, passing);
    passing.ended = true;
    expect(words()).toBeLessThan(3 * 21 * size);
  });
  expect(made.createBuffer).toBeLessThan(150);
  const small = {};
  frames(memory, 520, () => memory.keep(small, size, lasting));
  expect(words()).toBeLessThan(2 * size);
  memory.destroy();
  expect(words()).toBe(0);
});

test.each([
  ['one page', {}, 1],
  ['more than a binding holds', { maxStorageBufferBindingSize: 2 ** 18 }, 5],
])('scenes that take turns settle in %s, and no two places overlap', (_, limits, pageCount) => {
  const { memory, made } = watchedMemory(limits);
  const lifetime = { ended: false };
  const scenes = [3, 10, 17].map((length) => Array.from({ length }, () => ({})));
  const render = (frame) => scenes[frame % 3].forEach((key) => memory.keep(key, 9001, lifetime));
  frames(memory, 9, render);
  const { createBuffer } = made;
  frames(memory, 600, render);
  expect(made.createBuffer).toBe(createBuffer);
  const places = scenes.flat().map((key) => memory.keep(key, 9001, lifetime).place);
  expect(new Set(places.map(({ page }) => page)).size).toBe(pageCount);
  for (const place of places) {
    expect(place.start + 9001).toBeLessThanOrEqual(place.page.words);
    const near = places.filter(
      ({ page, start }) => page === place.page && Math.abs(start - place.start) < 9001,
    );
    expect(near).toEqual([place]);
  }
  memory.destroy();
});
