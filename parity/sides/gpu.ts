import { COPY_DST, COPY_SRC, MAP_MODE_READ, MAP_READ, STORAGE, UNIFORM } from '../../src/compute/flags.ts';
import type { WordArray } from '../../src/arrays/packing.ts';
import { POISON } from './side.ts';

/**
 * Submits what `record` does with the inputs, in buffers so that the compiler can fold nothing, and with
 * `words` of poison. Gives what that buffer then holds.
 */
export async function submitAndRead(
  device: GPUDevice,
  inputs: readonly WordArray[],
  words: number,
  record: (encoder: GPUCommandEncoder, inputs: GPUBuffer[], output: GPUBuffer) => void,
): Promise<Uint32Array> {
  device.pushErrorScope('internal');
  device.pushErrorScope('validation');
  const [output, ...buffers] = [new Uint32Array(words).fill(POISON), ...inputs].map((data) => {
    const buffer = device.createBuffer({
      size: data.byteLength,
      usage: STORAGE | UNIFORM | COPY_SRC | COPY_DST,
    });
    device.queue.writeBuffer(buffer, 0, data);
    return buffer;
  });
  const readback = device.createBuffer({ size: output.size, usage: MAP_READ | COPY_DST });
  try {
    let scopes: Promise<(GPUError | null)[]>;
    try {
      const encoder = device.createCommandEncoder();
      record(encoder, buffers, output);
      encoder.copyBufferToBuffer(output, 0, readback, 0, output.size);
      device.queue.submit([encoder.finish()]);
    } finally {
      scopes = Promise.all([device.popErrorScope(), device.popErrorScope()]);
    }
    const error = (await scopes).find(Boolean);
    if (error) throw new Error(error.message);
    await readback.mapAsync(MAP_MODE_READ);
    return new Uint32Array(readback.getMappedRange().slice(0));
  } finally {
    for (const buffer of [output, ...buffers, readback]) buffer.destroy();
  }
}
