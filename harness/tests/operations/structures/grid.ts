import { createPointGrid } from 'twinmath/compute';
import { randomFloats } from '../../support/data.ts';
import { bufferOf } from '../../support/gpu.ts';
import type { Frames } from './sample.ts';

/** A build has no `out`, so a grid has only the tests that need no more than a frame. */
export function gridOn(device: GPUDevice): Frames {
  const grid = createPointGrid(device, { capacity: 1000 });
  const points = bufferOf(randomFloats(3000, -1, 1));
  return { record: (encoder) => grid.build(encoder, points, 0.1), destroy: () => grid.destroy() };
}
