import { expect, test, vi } from 'vitest';
import { device } from '../../../harness/tests/support/gpu.ts';
import { RenderMemory } from './render-memory.ts';

test('a camera for every frame keeps a bounded number of pyramids, and takes none that is in use', () => {
  const memory = new RenderMemory(device);
  function render(camera) {
    memory.beginIfNew({});
    return memory.pyramidOf({ camera, target: null, depth: 'WebGPU' });
  }
  const steady = {};
  const kept = render(steady);
  const alive = new Set();
  let made = 0;
  for (let frame = 0; frame < 200; frame++) {
    const pyramid = render({});
    if (pyramid) {
      made++;
      alive.add(pyramid);
      vi.spyOn(pyramid, 'destroy').mockImplementation(() => alive.delete(pyramid));
    }
    expect(render(steady)).toBe(kept);
    expect(alive.size).toBeLessThan(32);
  }
  expect(made, 'idle ones made room').toBeGreaterThan(32);
  memory.destroy();
  expect(alive.size).toBe(0);
});
