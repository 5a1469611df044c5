import type { Compute } from '../../src/compute/index.ts';
import { packingOf } from '../../src/layout/packed/shape.ts';
import type { Mirror } from '../mirror.ts';
import { submitAndRead } from './gpu.ts';
import type { Side } from './side.ts';

/** Runs a mirror through the public `map`. */
export function computeSide(device: GPUDevice, compute: Compute, { snippet, signature }: Mirror): Side {
  const { width } = packingOf(signature.result);
  return {
    names: ['compute'],
    run: async ({ rows, rowWidth, starts, count }) => [
      await submitAndRead(device, [rows], count * width, (encoder, [buffer], output) => {
        const args = starts.map((start) => ({ buffer, offset: 4 * start, stride: 4 * rowWidth }));
        compute.encode.map(encoder, snippet, args, output, { count });
      }),
    ],
  };
}
