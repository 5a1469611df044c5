import type { Compute } from '../../src/entries/compute.ts';
import { packingOf } from '../../src/arrays/packing.ts';
import type { Mirror } from '../runner/mirror.ts';
import { submitAndRead } from './gpu.ts';
import type { Side } from './side.ts';

/** Runs a mirror through the public `map`. */
export function computeSide(device: GPUDevice, compute: Compute, { snippet, signature }: Mirror): Side {
  const { width } = packingOf(signature.result);
  return {
    names: ['compute'],
    run: async (batch) => [
      await submitAndRead(device, [batch.rows], batch.count * width, (encoder, [rows], output) =>
        compute.encode.map(encoder, snippet, batch.viewsOf(rows), output, { count: batch.count }),
      ),
    ],
  };
}
