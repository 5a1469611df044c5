import { COPY_DST, COPY_SRC, MAP_MODE_READ, MAP_READ, STORAGE } from '../../src/compute/flags.ts';
import type { Compute } from '../../src/compute/index.ts';
import { packingOf } from '../../src/layout/packed/shape.ts';
import { POISON, type Side } from './side.ts';

/** Runs mirrors through the public `map`, on buffers, so that the compiler can fold nothing. */
export function computeSide(device: GPUDevice, compute: Compute): Side {
  return {
    name: 'compute',
    async run({ snippet, signature }, columns, count) {
      const poison = new Uint32Array(count * packingOf(signature.result).width).fill(POISON);
      device.pushErrorScope('validation');
      const buffers = [poison, ...columns].map((data) => {
        const buffer = device.createBuffer({ size: data.byteLength, usage: STORAGE | COPY_SRC | COPY_DST });
        device.queue.writeBuffer(buffer, 0, data);
        return buffer;
      });
      const [out, ...inputs] = buffers;
      const readback = device.createBuffer({ size: out.size, usage: MAP_READ | COPY_DST });
      try {
        let scope: Promise<GPUError | null>;
        try {
          const encoder = device.createCommandEncoder();
          compute.encode.map(encoder, snippet, inputs, out, { count });
          encoder.copyBufferToBuffer(out, 0, readback, 0, out.size);
          device.queue.submit([encoder.finish()]);
        } finally {
          scope = device.popErrorScope();
        }
        const error = await scope;
        if (error) throw new Error(error.message);
        await readback.mapAsync(MAP_MODE_READ);
        return new Uint32Array(readback.getMappedRange().slice(0));
      } finally {
        for (const buffer of [...buffers, readback]) buffer.destroy();
      }
    },
  };
}
